"""Agreeing a game's date, and a member's calendar feed."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from campaigns.http.callers import public_address
from campaigns.services.campaigns import calendars, game_dates
from rules.errors import BadInput

from ..access import public, signed_in, user_of
from ..qr_codes import link_with_qr_code
from .fixtures import fixture
from .frame import REFUSALS, Refused, page, reads_and_posts, seen_of


def _arrange(request: HttpRequest, campaign_id: str, number: int) -> None:
    user, do, at = user_of(request), request.POST.get("do"), request.POST.get("at", "")
    if do == "call_off":
        game_dates.call_off(user, campaign_id, number)
    elif do == "accept":
        game_dates.accept(user, campaign_id, number, at)
    else:
        game_dates.propose(user, campaign_id, number, at, ruling=do == "set")


@signed_in
@reads_and_posts
def date_page(request: HttpRequest, campaign_id: str, number: int) -> HttpResponse:
    """The game's page posts here, and a refused date stays here to be mended."""
    seen = seen_of(request, campaign_id)
    game = seen.game(number)
    try:
        if request.method == "POST":
            _arrange(request, campaign_id, number)
        return redirect("campaign-game", campaign_id, number)
    except REFUSALS as error:
        refused = Refused.by(BadInput("date", error.message) if isinstance(error, BadInput) else error)
    context = {"tab": "campaign-rounds", "game": game, "shown": fixture(seen, game)}
    return page(request, seen, "campaigns/chapters/date_page.html", context, refused)


@signed_in
@never_cache
@reads_and_posts
def calendar_page(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seen = seen_of(request, campaign_id)
    if request.method == "POST":
        token = calendars.renew(user_of(request), seen.id, working=request.POST.get("do") != "revoke")
        messages.success(request, "Your link is ready." if token else "The link no longer works.")
        return redirect("campaign-calendar", seen.id)
    shared = None
    if token := calendars.token_of(seen):
        shared = link_with_qr_code(request, reverse("calendar-feed", args=[token]))
        shared["webcal"] = f"webcal:{shared['link'].partition(':')[2]}"
    return page(request, seen, "campaigns/chapters/calendar.html", {"tab": "campaign-more", "shared": shared})


@public
@never_cache
@require_safe
def feed(request: HttpRequest, token: str) -> HttpResponse:
    content = calendars.feed(token, lambda page: public_address(request, reverse(page.route, args=page.ids)))
    headers = {"Content-Disposition": 'inline; filename="campaign.ics"', "X-Robots-Tag": "noindex"}
    return HttpResponse(content, content_type="text/calendar; charset=utf-8", headers=headers)


urlpatterns = [
    path("campaigns/<str:campaign_id>/games/<int:number>/date/", date_page, name="campaign-game-date"),
    path("campaigns/<str:campaign_id>/calendar/", calendar_page, name="campaign-calendar"),
    path("calendar/<str:token>/", feed, name="calendar-feed"),
]
