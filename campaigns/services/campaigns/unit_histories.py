"""One unit's campaign: how it looks, its record, and its games with the attacks that made them."""

from functools import lru_cache
from typing import NamedTuple

from campaigns import store
from campaigns.ledger.replay import BATTLE
from campaigns.models.picture import Picture
from rules.campaign.exploits import ArmyUnit, Exploit, exploits_in
from rules.campaign.records import RANKS, ServiceRecord, UnitDeeds, service_records
from rules.core.profiles import Unit

from .. import turns
from ..errors import NotFound
from . import careers, looks, members
from .access import Seen

GAMES_WITH_ATTACKS = 20
"""Each takes a replay, so older games lead only to their logs."""


class ServingUnit(NamedTuple):
    position: int
    """In the present list. Units that have left it come after."""
    record: ServiceRecord
    nickname: str
    picture: Picture | None
    profile: Unit | None
    """None once it has left the list."""

    @property
    def key(self) -> str:
        return self.record.unit

    @property
    def name(self) -> str:
        return self.nickname or self.key

    @property
    def next_rank(self) -> tuple[int, str] | None:
        """The experience that it takes, and its name."""
        return next((rank for rank in RANKS if rank[0] > self.record.experience), None)


class UnitGame(NamedTuple):
    fixture: careers.Fixture
    deeds: UnitDeeds
    battle: str | None
    attacks: list[Exploit]


def units_of(seen: Seen, seat: str) -> list[ServingUnit]:
    army, records = seen.player(seat).army, service_records(seen.campaign, seat)
    profiles = members.frozen(seen, army, "").units if army else ()
    known = looks.of_units(seen, seat) if records else {}
    return [
        ServingUnit(
            position,
            record,
            look.nickname if look else "",
            look.picture if look else None,
            profiles[position] if position < len(profiles) else None,
        )
        for position, record in enumerate(records)
        for look in [known.get(record.unit)]
    ]


def unit_at(seen: Seen, seat: str, position: int) -> ServingUnit:
    units = units_of(seen, seat)
    if position >= len(units):
        raise NotFound("This player has no such unit.")
    return units[position]


def games_of(seen: Seen, seat: str, unit: ServingUnit) -> list[UnitGame]:
    """Returns the unit's games, the latest first."""
    games: list[UnitGame] = []
    for deeds in reversed(unit.record.history):
        game = seen.game(deeds.game)
        facts, attacks = game.settled and game.settled.result.facts, []
        if facts and len(games) < GAMES_WITH_ATTACKS:
            side = game.side_of(seat)
            fielded = ArmyUnit(side, game.sides[side].index(seat), deeds.unit)
            attacks = _exploits(facts.battle, facts.seq, facts.head).get(fielded, [])
        games.append(
            UnitGame(careers.fixture_of(game, seat), deeds, facts.battle if facts else None, attacks)
        )
    return games


@lru_cache(maxsize=256)
def _exploits(battle_id: str, seq: int, head: str) -> dict[ArmyUnit, list[Exploit]]:
    """Returns each unit's exploits in a battle. `head` is there only as part of the cache's key."""
    turns.take()
    return exploits_in(store.events(BATTLE, battle_id, seq))
