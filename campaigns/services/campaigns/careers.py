"""One player's campaign: their games, their units' records and, with attrition, the state of their army."""

from typing import Literal

from msgspec import Struct

from rules.campaign import attrition
from rules.campaign.records import ServiceRecord, service_records
from rules.campaign.standings import Row, standings
from rules.campaign.state import Campaign, EnrolledUnit, Game
from rules.core.effects import LABELS

from .access import Seen


class Fixture(Struct):
    game: Game
    opponent: str | None
    """The first of the other side, or null for a bye."""
    outcome: Literal["won", "drew", "lost", "void"] | None = None
    points: tuple[int, int] | None = None
    """This player's first."""
    by: Literal["concession", "forfeit"] | None = None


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
    campaign, seat = seen.campaign, seen.player(seat).id
    return Career(
        standing=next((row for row in standings(campaign) if row.seat == seat), None),
        fixtures=[fixture_of(game, seat) for game in campaign.games_of(seat)],
        records=service_records(campaign, seat),
        strengths=strengths_of(seen, seat),
        supply=campaign.supply_of(seat),
        fighting=attrition.is_fighting(campaign, seat),
        territories=[land.name for land in campaign.territories.values() if land.holder == seat],
    )


def strengths_of(seen: Seen, seat: str) -> list[Strength]:
    army, supply = seen.campaign.players[seat].army, seen.campaign.supply_of(seat)
    cards = army.cards if army and seen.campaign.terms.attrition else ()
    return [_strength(seen.campaign, position, card, supply) for position, card in enumerate(cards)]


def fixture_of(game: Game, seat: str) -> Fixture:
    side = game.side_of(seat)
    fixture = Fixture(game, None if game.is_bye else game.seats[1 - side])
    if game.settled is None:
        return fixture
    result = game.settled.result
    scored = result.how in ("logged", "score_only")
    if scored or (result.how == "forfeit" and result.facts):
        fixture.points = result.points[side], result.points[1 - side]
    fixture.by = "forfeit" if result.how == "forfeit" else "concession" if result.conceded else None
    if result.how == "void":
        fixture.outcome = "void"
    elif scored and result.winner is None:
        fixture.outcome = "drew"
    else:
        fixture.outcome = "won" if result.winner == side else "lost"
    return fixture


def _strength(campaign: Campaign, position: int, card: EnrolledUnit, supply: int) -> Strength:
    size, gaps, cost = len(card.full), len(attrition.gaps_in(card)), attrition.cost_of_a_model(campaign, card)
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
