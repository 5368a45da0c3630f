"""One command being worked out: who asks, and the campaign as it is being changed."""

from collections.abc import Callable
from typing import Any

from ..battle.state import Seat
from ..errors import BadInput, Impossible, NotYours
from ..revisions import Fix
from .commands import Command
from .evolve import apply
from .state import Campaign, Change, Facts, Game, Player, Territory


class Decision:
    def __init__(
        self, campaign: Campaign, seat: Seat, facts: Facts | None, dice: Callable[[int], int]
    ) -> None:
        self.before = self.campaign = campaign
        self.seq = campaign.seq + 1
        self.seat = seat
        self.facts = facts
        self.rolled: list[int] = []
        self._dice = dice

    def has(self, fix: Fix) -> bool:
        return self.campaign.rulebook.has(fix)

    def write(self, **change: Any) -> None:
        self.campaign = apply(self.campaign, Change(**change))

    def change(self) -> Change:
        was, now = self.before, self.campaign

        def new(name: str) -> tuple[Any, ...]:
            return tuple(
                value for key, value in getattr(now, name).items() if getattr(was, name).get(key) != value
            )

        return Change(
            revision=None if now.revision == was.revision else now.revision,
            terms=None if now.terms == was.terms else now.terms,
            ended=None if now.ended == was.ended else now.ended,
            teams=new("teams"),
            removed_teams=tuple(number for number in was.teams if number not in now.teams),
            map=None if now.map == was.map else now.map,
            removed_territories=tuple(number for number in was.territories if number not in now.territories),
            growth=None if now.growth == was.growth else now.growth,
            chapters=new("chapters"),
            removed_chapters=tuple(number for number in was.chapters if number not in now.chapters),
            costs=new("costs"),
            removed_costs=tuple(sorted(was.costs.keys() - now.costs.keys())),
            awards=now.awards[len(was.awards) :],
            proposed=tuple(one for one in now.proposals if one.seq == self.seq),
            answered=tuple(one.seq for one in was.proposals if not now.proposal(one.seq)),
            **{name: new(name) for name in ("players", "rounds", "games", "territories")},
        )

    def roll(self) -> int:
        seed = self.campaign.seed
        if seed is None or seed.revealed:
            raise Impossible(
                "no_seed", "The server cannot roll these dice, because the round's seed is no longer secret."
            )
        self.rolled.append(self._dice(seed.drawn + len(self.rolled)))
        return self.rolled[-1]

    def check_supply(self, seat: str, cost: int) -> None:
        if cost > max(0, supply := self.campaign.supply_of(seat)):
            raise Impossible("no_supply", f"That costs {cost:,} supply, and the army has {supply:,}.")

    def organizer_only(self) -> None:
        if not self.seat.organizer:
            raise NotYours("not_an_organizer", "Only an organizer can do that.")

    def only_for(self, *seats: str) -> None:
        if not (self.seat.organizer or self.seat.id in seats):
            raise NotYours("not_your_seat", "Only the player concerned, or an organizer, can do that.")

    def player(self, seat: str) -> Player:
        if seat not in self.campaign.players:
            raise Impossible("unknown_seat", "There is no such player in this campaign.")
        return self.campaign.players[seat]

    def active_player(self, seat: str) -> Player:
        if self.player(seat).dropped is not None:
            raise Impossible("dropped", "That player has dropped out.")
        return self.player(seat)

    def game(self, number: int) -> Game:
        """Returns a game that is not a bye, if the seat plays in it or is an organizer."""
        game = self.campaign.games.get(number)
        if game is None or game.withdrawn:
            raise Impossible("unknown_game", f"There is no game {number} in this campaign.")
        self.only_for(*game.players)
        if game.is_bye:
            raise Impossible("bye", f"Game {number} is a bye.")
        return game

    def unsettled_game(self, number: int) -> Game:
        if (game := self.game(number)).settled:
            raise Impossible("already_settled", f"Game {number} is settled. Dispute it, or ask for a ruling.")
        return game

    def territory(self, number: int) -> Territory:
        if number not in self.campaign.territories:
            raise Impossible("unknown_territory", f"There is no territory {number} in this campaign.")
        return self.campaign.territories[number]


def reason_of(command: Command) -> str:
    if command.reason is None:
        raise BadInput("reason", "is required")
    return command.reason


def check_room(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise Impossible("limit", f"A campaign holds at most {limit:,} {things}.")
