"""An organizer's page for making the map, and for editing its territories."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse

from campaigns.services.campaigns import map_pictures, pictures
from campaigns.services.campaigns.access import Seen
from rules.campaign import commands as c
from rules.campaign.maps.drawing import staked_ever
from rules.campaign.maps.geometry import hex_gap, pin_gap
from rules.campaign.state import Campaign, Territory
from rules.core.profiles import MAX_NAME, MAX_POINTS
from rules.errors import BadInput

from ..access import signed_in, uploads_up_to, user_of
from ..fields import as_shown, whole_number
from .fixtures import by_name
from .frame import REFUSALS, Refused, carry_out, page, reads_and_posts, seen_of
from .map_view import MapView

NEAREST = 8
"""So many are offered as neighbours. Any other is picked from a list."""


def _nearest_first(campaign: Campaign, land: Territory) -> list[Territory]:
    gap = hex_gap if campaign.map and campaign.map.layout == "hexes" else pin_gap

    def distance(other: Territory) -> tuple[bool, bool, int]:
        return other.id not in land.neighbours, not other.at, gap(land.at or (0, 0), other.at or (0, 0))

    return sorted((other for other in campaign.territories.values() if other is not land), key=distance)


def _chosen(request: HttpRequest, campaign: Campaign, land: Territory | None) -> dict[str, Any]:
    if land is None:
        return {}
    others, offered = _nearest_first(campaign, land), max(NEAREST, len(land.neighbours))
    retyped = request.POST.get("kind") == "edit_territory"
    ticked = request.POST.getlist("neighbours") if retyped else [str(n) for n in land.neighbours]
    library = campaign.library
    return {
        "chosen": land,
        "near": [(other, str(other.id) in ticked) for other in others[:offered]],
        "far": sorted(others[offered:], key=lambda other: other.name),
        "was_neighbours": as_shown(land.neighbours),
        "removable": land.id not in staked_ever(campaign),
        "rule_names": sorted(rule.name for rule in library.rules if library.status_of(rule.name) == "played"),
    }


def _form(request: HttpRequest, land: Territory | None) -> dict[str, object]:
    """Returns what the territory's fields show: what was typed and refused, or else what is saved."""
    saved: dict[str, object] = {}
    if land:
        across, down = land.at or ("", "")
        saved = {"name": land.name, "across": across, "down": down}
        saved |= {"supply": land.supply, "rule": land.rule or ""}
    return saved | {name.removeprefix("_"): value for name, value in request.POST.items()}


def _save(request: HttpRequest, seen: Seen) -> Refused | None:
    posted = request.POST
    try:
        if posted.get("kind") == "picture":
            if "file" not in request.FILES:
                raise BadInput("file", "choose a picture first")
            map_pictures.upload(user_of(request), seen.id, request.FILES["file"])  # type: ignore[arg-type]
            return None
        if posted.get("kind") == "no_picture":
            if picture := map_pictures.of(seen):
                pictures.delete(seen, picture.pk)
            return None
        at = [whole_number(posted, name) for name in ("_across", "_down")]
        if at.count(None) == 1:
            raise BadInput("at", "give both of its numbers, or neither")
    except REFUSALS as error:
        return Refused.by(error)
    more: dict[str, Any] = {} if None in at else {"at": at}
    return carry_out(request, seen.id, **more)


@signed_in
@reads_and_posts
@uploads_up_to(pictures.MAX_BYTES)
def map_editor(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seen, refused = seen_of(request, campaign_id), None
    seen.must_organize()
    campaign, kind = seen.campaign, request.POST.get("kind")
    land = campaign.territories.get(whole_number(request.GET, "territory") or 0)
    if request.method == "POST" and not (refused := _save(request, seen)):
        if kind == "generate_map":
            return redirect("campaign", campaign_id)
        messages.success(request, "The map is saved.")
        stays = land and kind in ("edit_territory", "set_gifts", "grant_territory")
        query = f"?territory={land.id}" if land and stays else ""
        return redirect(reverse("campaign-map", args=[campaign_id]) + query)
    grid = campaign.map
    context = {
        "tab": "campaign-more",
        "map": MapView(seen, whole=True),
        "grid": grid,
        "form": _form(request, land),
        "hexes": grid and grid.layout == "hexes",
        "players": by_name(seen, campaign.active),
        "size": min(c.MAX_TERRITORIES, max(len(campaign.territories), 24, 4 * len(campaign.active))),
        "limits": {
            "name": MAX_NAME,
            "size": c.MAX_TERRITORIES,
            "attacks": c.MAX_ATTACKS,
            "supply": MAX_POINTS,
        },
        "accept": pictures.ACCEPT,
    }
    return page(
        request, seen, "campaigns/maps/editor.html", context | _chosen(request, campaign, land), refused
    )


urlpatterns = [path("campaigns/<str:campaign_id>/map/", map_editor, name="campaign-map")]
