"""A campaign's territories as one viewer sees them: on the map, in its legend, and as a list."""

from collections import Counter
from typing import Any, NamedTuple

from campaigns.narration.maps import gifts_in_words
from campaigns.services.campaigns import map_pictures, territories
from campaigns.services.campaigns.access import Seen
from campaigns.services.campaigns.liveries import Livery, livery_of
from campaigns.services.campaigns.territories import Holding
from rules.campaign.maps.attacks import targets
from rules.campaign.state import Game, Territory

from .map_board import Board, Spot


class Holder(NamedTuple):
    name: str
    """With their team's."""
    party: str
    """The key of their line in the legend: their team's, or their own."""
    party_name: str
    livery: Livery


class ShownTerritory(NamedTuple):
    holding: Holding
    holder: Holder | None
    then: Holder | None
    """After the round that is shown."""
    spot: Spot | None
    gifts: str
    neighbours: list[Territory]
    pair: str
    """The sides of the game in which it is at stake."""
    attacks: list[tuple[Game, str]]
    """The viewer's games in which they may attack it, and their opponents there."""


class MapView:
    def __init__(self, seen: Seen, as_of: int | None = None, *, whole: bool = False) -> None:
        campaign, self._seen = seen.campaign, seen
        self.latest = campaign.round
        self.round = self.latest if as_of is None else as_of
        self.is_past = self.round < self.latest
        self.board = Board(campaign, map_pictures.of(seen), whole=whole) if campaign.map else None
        holdings = territories.holdings(seen) if campaign.territories else []
        seats = {seat for one in holdings for seat in one.past.holders.values()}
        self._holders = {seat: self._holder(seat) for seat in campaign.players if seat in seats}
        attacks = self._attacks()
        self.lands = [self._shown(one, attacks.get(one.territory.id, [])) for one in holdings]
        self.may_attack = bool(attacks)
        self.unplaced = [one.holding.territory for one in self.lands if one.spot is None]

    def _holder(self, seat: str) -> Holder:
        name, livery = self._seen.name(seat), livery_of(self._seen, seat)
        if team := livery.team:
            return Holder(f"{name} ({team.name})", f"team-{team.id}", team.name, livery)
        return Holder(name, seat, name, livery)

    def _attacks(self) -> dict[int, list[tuple[Game, str]]]:
        seen = self._seen
        found: dict[int, list[tuple[Game, str]]] = {}
        if seen.me:
            for game in seen.campaign.games_of(seen.me.pk):
                for land in targets(seen.campaign, game, seen.me.pk):
                    opponents = seen.sides(game)[1 - game.side_of(seen.me.pk)]
                    found.setdefault(land.id, []).append((game, opponents))
        return found

    def _shown(self, holding: Holding, attacks: list[tuple[Game, str]]) -> ShownTerritory:
        land, lands = holding.territory, self._seen.campaign.territories
        return ShownTerritory(
            holding=holding,
            holder=self._holders.get(land.holder or ""),
            then=self._holders.get(holding.past.holder_after(self.round) or ""),
            spot=self.board.spots.get(land.id) if self.board else None,
            gifts=gifts_in_words(land),
            neighbours=[lands[number] for number in land.neighbours],
            pair=self._seen.title(holding.staked_in) if holding.staked_in else "",
            attacks=attacks,
        )

    @property
    def legend(self) -> list[tuple[Holder, int]]:
        """Each party that has ever held ground, and how much it holds, the most first."""
        counts = Counter(one.then.party for one in self.lands if one.then)
        parties = {holder.party: holder for holder in self._holders.values()}
        return sorted(((one, counts[key]) for key, one in parties.items()), key=lambda line: -line[1])

    @property
    def unclaimed(self) -> int:
        return sum(one.then is None for one in self.lands)

    @property
    def staked(self) -> list[ShownTerritory]:
        return [one for one in self.lands if one.pair]

    @property
    def has_supply(self) -> bool:
        return any(one.holding.territory.supply for one in self.lands)

    @property
    def has_rules(self) -> bool:
        return any(one.holding.territory.rule for one in self.lands)

    @property
    def replay(self) -> dict[str, Any]:
        """All that the slider needs, so that moving it asks nothing of the server."""
        return {
            "holders": {
                seat: {
                    "name": name,
                    "party": party,
                    "colour": look.colour,
                    "ink": look.ink,
                    "mark": look.mark,
                }
                for seat, (name, party, _, look) in self._holders.items()
            },
            "lands": {one.holding.territory.id: list(one.holding.past.holders.items()) for one in self.lands},
        }
