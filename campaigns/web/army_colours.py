"""Armies' own colours as a style sheet, since the content security policy allows no style inside a page.

The colours are in its address, so it reads no row, and a browser may keep it.
"""

import re
from collections.abc import Mapping
from itertools import combinations
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.urls import path, reverse
from django.views.decorators.http import require_safe

from campaigns import colours
from campaigns.services.campaigns.access import Seen
from rules.campaign.state import Game

from .access import public

USUAL = {
    "0-0": "#1d5688",
    "0-1": "#0d6360",
    "0-2": "#5a429c",
    "1-0": "#9a400c",
    "1-1": "#9c2350",
    "1-2": "#6c5700",
}
"""By side and place, as in theme.css."""

_HEX = re.compile("[0-9a-f]{6}")


def _chosen(seen: Seen, seat: str, game: Game | None = None) -> str:
    """Returns the army's own colour, or else its team's, or nothing."""
    team = seen.campaign.team_of(seat, game)
    return (seen.members[seat].colour if seat in seen.members else "") or (team.colour if team else "")


def _address(chosen: Mapping[str, str]) -> str:
    query = urlencode({place: colour[1:].lower() for place, colour in chosen.items() if colour})
    return f"{reverse('army-colours')}?{query}" if query else ""


def sheet_for_seat(seen: Seen, seat: str) -> str:
    """Returns the address of a sheet that gives `.side-0` this player's colour, or nothing."""
    return _address({"0-0": _chosen(seen, seat)})


def sheet_for_game(seen: Seen, game: Game) -> str:
    """Returns its address, or nothing if no colour was chosen, or two enemies would look alike."""
    chosen = {
        f"{side}-{place}": _chosen(seen, seat, game)
        for side, seats in enumerate(game.sides)
        for place, seat in enumerate(seats)
    }
    if not any(chosen.values()):
        return ""
    for one, other in combinations(chosen, 2):
        if one[0] != other[0] and colours.alike(chosen[one] or USUAL[one], chosen[other] or USUAL[other]):
            return ""
    return _address(chosen)


def _rules(chosen: Mapping[str, str], within: tuple[float, float]) -> str:
    rules = []
    for place, given in chosen.items():
        colour = colours.toned(given, within)
        rules.append(f".colour-{place} {{ --army: {colour}; }}")
        if place.endswith("0"):
            soft = f"color-mix(in srgb, {colour} 12%, var(--paper))"
            rules.append(f".side-{place[0]} {{ --side: {colour}; --side-soft: {soft}; }}")
    return "\n".join(rules)


@public
@require_safe
def style_sheet(request: HttpRequest) -> HttpResponse:
    chosen = {place: f"#{given}" for place in USUAL if _HEX.fullmatch(given := request.GET.get(place, ""))}
    light, dark = _rules(chosen, colours.ON_LIGHT), _rules(chosen, colours.ON_DARK)
    text = f"{light}\n@media screen and (prefers-color-scheme: dark) {{\n{dark}\n}}\n"
    return HttpResponse(text, content_type="text/css", headers={"Cache-Control": "max-age=604800"})


urlpatterns = [path("army-colours/", style_sheet, name="army-colours")]
