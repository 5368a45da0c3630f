"""A campaign's territories: who holds them, staking them, and an organizer's grants."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path

from campaigns.services.leagues import territories
from campaigns.services.leagues.access import Seen
from rules.league.state import Game
from rules.profiles import MAX_NAME

from ..access import watching
from .frame import carry_out, page, reads_and_posts, seen_of


def _pair(seen: Seen, game: Game) -> str:
    return " against ".join(map(seen.name, game.seats))


@watching
@reads_and_posts
def territories_page(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seen, refused = seen_of(request, campaign_id), None
    if request.method == "POST" and not (refused := carry_out(request, campaign_id)):
        return redirect("campaign-territories", campaign_id)
    league, holdings, me = seen.league, territories.holdings(seen), seen.me and seen.me.pk
    free = [one.territory for one in holdings if not one.staked_in]
    unplayed = [game for game in league.games.values() if game.status == "unplayed"]
    context = {
        "tab": "campaign-more",
        "holdings": [
            (one, seen.name(one.territory.holder), one.staked_in and _pair(seen, one.staked_in))
            for one in holdings
        ],
        "free": free,
        "stakeable": [land for land in free if seen.organizes or land.holder in (None, me)],
        "games": [(game, _pair(seen, game)) for game in unplayed if seen.organizes or me in game.seats],
        "players": [(seat, seen.name(seat)) for seat in league.active],
        "longest": MAX_NAME,
    }
    return page(request, seen, "leagues/territories.html", context, refused)


urlpatterns = [
    path("campaigns/<str:campaign_id>/territories/", territories_page, name="campaign-territories")
]
