"""What a unit, and an army, cost in a campaign that has adopted costs of its own."""

import re
from typing import Literal, NamedTuple

from .state import Campaign, Enrolled, EnrolledUnit

Basis = Literal["adopted", "scaled", "published"]

_NUMBERING = re.compile(r"( \([0-9]+\))+$")


class Price(NamedTuple):
    published: int
    cost: int
    basis: Basis


def plain_name(name: str) -> str:
    """Returns a unit's name without the number that tells repeats apart, or stray spaces."""
    return _NUMBERING.sub("", " ".join(name.split()))


def cost_key(name: str) -> str:
    return plain_name(name).casefold()


def price(campaign: Campaign, name: str, published: int) -> Price:
    """Returns the cost adopted for this name at this published cost.

    Failing that, it scales by the name's nearest published cost, the dearer of two that are as near.
    """
    named = campaign.costs.get(cost_key(name)) if campaign.costs else None
    costs = dict(named.costs) if named else {}
    if published in costs:
        return Price(published, costs[published], "adopted")
    scaled = [
        (abs(base - published), (2 * published * cost + base) // (2 * base))
        for base, cost in costs.items()
        if base > 0 and published > 0
    ]
    if not scaled:
        return Price(published, published, "published")
    return Price(published, min(scaled, key=lambda one: (one[0], -one[1]))[1], "scaled")


def price_of(campaign: Campaign, card: EnrolledUnit) -> Price:
    return price(campaign, card.key, card.points)


def published_total(army: Enrolled) -> int:
    """Returns what its list claims, or what its units add up to if that is more."""
    return max(army.points, sum(card.points for card in army.cards))


def total_of(campaign: Campaign, army: Enrolled) -> int:
    """Returns the army's points here. Those that its list spends on no unit stay as published."""
    if not campaign.costs:
        return army.points
    return published_total(army) + sum(price_of(campaign, card).cost - card.points for card in army.cards)
