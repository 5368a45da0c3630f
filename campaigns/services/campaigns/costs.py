"""A campaign's costs as people read them: every unit that is enrolled or has a cost, and every army."""

from collections.abc import Iterator

from msgspec import Struct

from rules.campaign.costs import Basis, cost_key, plain_name, price, published_total
from rules.campaign.limits import fit
from rules.campaign.state import Campaign, Enrolled

from .access import Seen


class CostSuggestion(Struct, kw_only=True):
    cost: int
    low: int
    high: int
    flags: list[str]
    """Why it may be valued badly."""


Suggestions = dict[tuple[str, int], CostSuggestion]
"""By a unit's cost key and published cost."""


class CampaignUnitCost(Struct, kw_only=True):
    name: str
    published: int
    cost: int
    basis: Basis
    """Its own adopted cost, one scaled from a unit of its name, or its published cost."""
    seats: list[str]
    """Those who list it."""
    suggestion: CostSuggestion | None


class CampaignArmyCost(Struct, kw_only=True):
    seat: str
    proposed: bool
    """True for a list that is not in play yet."""
    published: int
    points: int
    limit: int | None
    over: bool
    suggested: int | None
    """Its points if every suggestion were adopted."""


class CampaignCosts(Struct, kw_only=True):
    adopted: bool
    units: list[CampaignUnitCost]
    armies: list[CampaignArmyCost]


def _lists_of(campaign: Campaign) -> Iterator[tuple[str, Enrolled]]:
    """Yields each active seat with its approved list, and with any that waits."""
    for seat in campaign.active:
        player = campaign.players[seat]
        yield from ((seat, army) for army in (player.army, player.proposed) if army)


def of(seen: Seen, suggestions: Suggestions | None = None) -> CampaignCosts:
    campaign = seen.campaign
    units = _units(campaign, suggestions or {})
    changes = {
        (cost_key(one.name), one.published): one.suggestion.cost - one.cost for one in units if one.suggestion
    }

    def costed(seat: str, army: Enrolled) -> CampaignArmyCost:
        size = fit(campaign, army, army.for_round)
        change = sum(changes.get((cost_key(card.key), card.points), 0) for card in army.cards)
        return CampaignArmyCost(
            seat=seat,
            proposed=army is campaign.players[seat].proposed,
            published=published_total(army),
            points=size.points,
            limit=size.limit,
            over=size.over,
            suggested=size.points + change if suggestions else None,
        )

    armies = [costed(seat, army) for seat, army in _lists_of(campaign)]
    return CampaignCosts(adopted=bool(campaign.costs), units=units, armies=armies)


def _units(campaign: Campaign, suggestions: Suggestions) -> list[CampaignUnitCost]:
    rows: dict[tuple[str, int], CampaignUnitCost] = {}

    def row(name: str, published: int) -> CampaignUnitCost:
        if (key := (cost_key(name), published)) not in rows:
            priced = price(campaign, name, published)
            rows[key] = CampaignUnitCost(
                name=plain_name(name),
                published=published,
                cost=priced.cost,
                basis=priced.basis,
                seats=[],
                suggestion=suggestions.get(key),
            )
        return rows[key]

    for seat, army in _lists_of(campaign):
        # A discount that a list spells as a unit, or a unit with a blank name, can take no cost.
        for card in (card for card in army.cards if card.points >= 0 and cost_key(card.key)):
            if seat not in (seats := row(card.key, card.points).seats):
                seats.append(seat)
    for named in campaign.costs.values():
        for published, _ in named.costs:
            row(named.name, published)
    return [rows[key] for key in sorted(rows)]
