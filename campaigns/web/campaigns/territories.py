"""A campaign's territories: who holds them, staking them, and an organizer's grants."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse

from rules.core.profiles import MAX_NAME

from ..access import watching
from ..fields import whole_number
from .fixtures import by_name
from .frame import carry_out, page, reads_and_posts, seen_of
from .map_view import MapView


@watching
@reads_and_posts
def territories_page(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seen, refused = seen_of(request, campaign_id), None
    if request.method == "POST" and not (refused := carry_out(request, campaign_id)):
        if seen.campaign.map and request.POST.get("kind") == "stake":
            return redirect(reverse("campaign", args=[campaign_id]) + "#map")
        return redirect("campaign-territories", campaign_id)
    as_of = whole_number(request.GET, "as_of")
    seen.check_round(as_of)
    campaign, shown, me = seen.campaign, MapView(seen, as_of), seen.me and seen.me.pk
    free = [one.holding.territory for one in shown.lands if not one.pair]
    unplayed = [game for game in campaign.games.values() if game.status == "unplayed"]
    context = {
        "tab": "campaign-more",
        "map": shown,
        "free": free,
        "stakeable": [land for land in free if seen.organizes or land.holder in (None, me)],
        "games": [(game, seen.title(game)) for game in unplayed if seen.organizes or me in game.players],
        "players": by_name(seen, campaign.active),
        "longest": MAX_NAME,
    }
    return page(request, seen, "campaigns/territories.html", context, refused)


urlpatterns = [
    path("campaigns/<str:campaign_id>/territories/", territories_page, name="campaign-territories")
]
