"""Honours, scars and items in a campaign's pages."""

from typing import Any

from django import template

from campaigns.services.campaigns import growth
from campaigns.services.campaigns.access import Seen
from campaigns.web.charts import amounts
from rules.campaign.costs import published_total
from rules.campaign.growth.standing import LOPSIDED_PERCENT, worth_of
from rules.campaign.state import Enrolled, Game

register = template.Library()


@register.filter
def signed(points: int) -> str:
    return amounts.signed(points, places=0)


@register.simple_tag
def army_worth(seen: Seen, seat: str) -> str:
    """Returns words to follow an army's points, or nothing if its honours are worth none."""
    worth = worth_of(seen.campaign, seat)
    return f", {signed(worth)} in honours and scars" if worth else ""


@register.inclusion_tag("campaigns/growth/unit.html", takes_context=True)
def unit_growth(context: template.Context, seen: Seen, seat: str, key: str) -> dict[str, Any]:
    """Draws one unit's honours, scars and items, with their buttons. It is empty while units do not grow."""
    army = growth.army(seen, seat)
    return {
        "seen": seen,
        "army": army,
        "unit": next((unit for unit in army.units if unit.unit == key), None),
        "commands": growth.may_command(seen, army),
        "back": context["request"].path,
    }


def _armies(seen: Seen, seats: tuple[str, ...]) -> list[Enrolled]:
    return [army for seat in seats if (army := seen.campaign.players[seat].army)]


@register.inclusion_tag("campaigns/growth/game.html")
def game_worth(seen: Seen, game: Game) -> dict[str, Any]:
    """Draws both sides' points and worth, for a game that is still to be settled."""
    if not seen.campaign.grows or game.settled or game.withdrawn or game.is_bye:
        return {}
    worth, owing = growth.game_worth(seen, game), growth.owing_scars(seen, game)
    if not (owing or any(side.worth for side in worth.sides)):
        return {}
    return {
        "seen": seen,
        "game": game,
        "worth": worth,
        "sides": list(zip(seen.sides(game), worth.sides, strict=True)),
        "ahead": max(zip((one.points + one.worth for one in worth.sides), seen.sides(game), strict=True))[1],
        "published": [f"{sum(map(published_total, _armies(seen, seats))):,}" for seats in game.sides],
        "percent": LOPSIDED_PERCENT,
        "owing": [(seat, seen.name(seat)) for seat in owing],
    }
