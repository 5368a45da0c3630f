"""The demo's league: three rounds played, a fourth under way, and a dispute that waits for the organizer."""

from datetime import timedelta
from itertools import cycle
from random import Random
from typing import Any

from django.utils import timezone

from campaigns.models import User
from rules.battle.autoplay import next_command
from rules.battle.events import AttackResolved
from rules.shapes import plain

from . import battles
from .leagues import acts, founding, games, members

REGULARS = ("castellan", "herald", "outrider", "sapper", "seneschal", "vizier")
NO_ACCOUNT = "The Hermit"
TERRITORIES = ("Cinder Gate", "Glass Flats", "The Relay", "Saltmarsh Docks", "Hollow Spire", "Kiln Nine")
TERMS = {
    "name": "The Marrow Reach League",
    "description": "Six rounds for the Reach. Casualties carry over, and the winner takes what was staked.",
    "public": True,
    "attrition": True,
}
ROUNDS_PLAYED = 3
TURNS = 1
"""Of a logged game. Whole battles would slow the first start."""


class _Season:
    def __init__(self, organizer: User) -> None:
        self.organizer, self.rng = organizer, Random(0)
        self.seen = founding.create(organizer, TERMS)

    def user(self, seat: str | None) -> User:
        """The organizer acts for a seat with no account."""
        return (self.seen.member(seat).user if seat else None) or self.organizer

    def do(self, kind: str, by: str | None = None, **fields: Any) -> None:
        self.seen = acts.act(self.user(by), self.seen.id, {"kind": kind, **fields})[0]

    def muster(self, player: User, army_ids: list[str]) -> list[str]:
        """The seats, `player`'s first. The regulars have no password, so nobody can log in as them."""
        regulars = [User.objects.named(name).first() or User.objects.create_user(name) for name in REGULARS]
        for user in (player, *regulars):
            members.join(user, self.seen.row.live_invite)
        members.fill_seat(self.organizer, self.seen.id, NO_ACCOUNT)
        self.do("add_territory", name=TERRITORIES[0])
        seats = list(self.seen.league.players)
        for seat, army_id in zip(seats, cycle(army_ids)):
            members.enrol(self.organizer, self.seen.id, army_id, seat)
        for name, holder in zip(TERRITORIES[1:], seats[1:], strict=False):
            self.do("add_territory", name=name, holder=holder)
        return seats

    def open_round(self, **fields: Any) -> list[int]:
        """Its games. Each has a territory at stake, if either player holds one or one is unclaimed."""
        self.do("open_round", **fields)
        league = self.seen.league
        drawn = [game for game in league.games.values() if game.round == league.round]
        free = list(league.territories.values())
        for game in drawn:
            if land := next((land for land in free if land.holder in (None, *game.seats)), None):
                free.remove(land)
                self.do("stake", game=game.id, territory=land.id)
        return [game.id for game in drawn]

    def score(self) -> list[int]:
        return [self.rng.randint(2, 12), self.rng.randint(2, 12)]

    def report(self, number: int) -> None:
        seat = next(seat for seat in self.seen.game(number).seats if self.seen.member(seat).user_id)
        self.do("report", seat, game=number, points=self.score())

    def confirm(self, number: int) -> None:
        game = self.seen.game(number)
        if game.report:
            other = next(seat for seat in game.seats if seat != game.report.by)
            self.do("confirm", other, game=number, report=game.report.seq)

    def fight(self, number: int) -> int:
        """Logs and settles a game. Gives the first player's bloodiest attack."""
        seats = self.seen.game(number).seats
        players = [self.user(seat) for seat in seats]
        battle_id = games.begin(players[0], self.seen.id, number).id
        battle, attacks = battles.get(players[0], battle_id).battle, []
        while battle.board.clock.game_turn <= TURNS and (command := next_command(battle, self.rng)):
            side = battle.board.clock.side
            viewed = battles.act(players[side], battle_id, plain(command))
            battle = viewed.battle
            if side == 0 and isinstance(viewed.event, AttackResolved):
                attacks.append((viewed.event.casualties, viewed.event.seq))
        battles.act(players[0], battle_id, {"kind": "finish", "points": self.score()})
        self.do("report", seats[1], game=number)
        return max(attacks)[1]


def found(organizer: User, player: User, army_ids: list[str]) -> None:
    """`army_ids` are the organizer's. `player` has a service record, and a game still to play."""
    season = _Season(organizer)
    hero, *_, hermit = season.muster(player, army_ids)
    for number in range(1, ROUNDS_PLAYED + 1):
        drawn = season.open_round()
        with_accounts = [game for game in drawn if hermit not in season.seen.game(game).seats]
        logged = max(with_accounts, key=lambda game: hero in season.seen.game(game).seats)
        for game in drawn:
            if game != logged:
                season.report(game)
                season.confirm(game)
        attack = season.fight(logged)
        if number == 2:
            season.do("award", seat=hermit, points=1, reason="A fully painted army.")
    reason = "I think that unit was behind the ruin, and we gave it no cover."
    season.do("dispute", season.seen.game(logged).seats[1], game=logged, attack=attack, reason=reason)
    deadline = f"{timezone.now() + timedelta(days=7):%Y-%m-%d}T22:00:00Z"
    first, second, *_ = (
        g for g in season.open_round(deadline=deadline) if hero not in season.seen.game(g).seats
    )
    season.report(first)
    season.confirm(first)
    season.report(second)
