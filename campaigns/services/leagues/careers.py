"""One player's campaign: their games, their units' records and, with attrition, the state of their army."""

from typing import Literal

from msgspec import Struct

from rules.effects import LABELS
from rules.league import musters
from rules.league.records import ServiceRecord, service_records
from rules.league.standings import Row, standings
from rules.league.state import Card, Game

from ..errors import NotFound
from .access import Seen


class Fixture(Struct):
    game: Game
    opponent: str | None
    """Null for a bye."""
    outcome: Literal["won", "drew", "lost", "void"] | None = None
    points: tuple[int, int] | None = None
    """This player's first."""


class Strength(Struct):
    position: int
    unit: str
    left: int
    size: int
    wounds_lost: int
    """By the models that are left."""
    damage: list[str]
    gaps: int
    cost: int
    """Supply for one model."""
    affordable: int

    @property
    def offers(self) -> list[tuple[int, int]]:
        """(models, supply) for each reinforcement that can be paid for."""
        return [(models, models * self.cost) for models in range(1, self.affordable + 1)]


class Career(Struct):
    standing: Row | None
    fixtures: list[Fixture]
    records: list[ServiceRecord]
    strengths: list[Strength]
    """Empty without attrition."""
    supply: int
    fighting: bool
    territories: list[str]


def of(seen: Seen, seat: str) -> Career:
    league = seen.league
    if seat not in league.players:
        raise NotFound("There is no such player in this campaign.")
    army, supply = league.players[seat].army, league.supply_of(seat)
    cards = army.cards if army and league.terms.attrition else ()
    return Career(
        standing=next((row for row in standings(league) if row.seat == seat), None),
        fixtures=[_fixture(game, seat) for game in league.games_of(seat)],
        records=service_records(league, seat),
        strengths=[_strength(position, card, supply) for position, card in enumerate(cards)],
        supply=supply,
        fighting=musters.is_fighting(league, seat),
        territories=[land.name for land in league.territories.values() if land.holder == seat],
    )


def _fixture(game: Game, seat: str) -> Fixture:
    side = game.seats.index(seat)
    fixture = Fixture(game, None if game.is_bye else game.seats[1 - side])
    if game.settled is None:
        return fixture
    result = game.settled.result
    scored = result.how in ("logged", "score_only")
    if scored:
        fixture.points = result.points[side], result.points[1 - side]
    if result.how == "void":
        fixture.outcome = "void"
    elif scored and result.winner is None:
        fixture.outcome = "drew"
    else:
        fixture.outcome = "won" if result.winner == side else "lost"
    return fixture


def _strength(position: int, card: Card, supply: int) -> Strength:
    size, gaps, cost = len(card.full), len(musters.gaps_in(card)), musters.cost_of_a_model(card)
    return Strength(
        position=position,
        unit=card.key,
        left=size - card.wounds.count(0),
        size=size,
        wounds_lost=sum(full - left for left, full in zip(card.wounds, card.full, strict=True) if left),
        damage=[f"No. {(one.model or 0) + 1}: " * (size > 1) + LABELS[one.name] for one in card.damage],
        gaps=gaps,
        cost=cost,
        affordable=min(gaps, max(0, supply) // cost) if cost else gaps,
    )
