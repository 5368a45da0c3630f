"""One player's page in a campaign, where they reinforce their army."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path

from campaigns.services.leagues import careers
from rules.league.records import RANKS

from ..access import watching
from .frame import carry_out, page, reads_and_posts, seen_of


@watching
@reads_and_posts
def player_page(request: HttpRequest, campaign_id: str, seat: str) -> HttpResponse:
    seen, refused = seen_of(request, campaign_id), None
    career = careers.of(seen, seat)
    if request.method == "POST":
        refused = carry_out(request, campaign_id, kind="reinforce", seat=seat)
        if not refused:
            messages.success(request, "The reinforcements have arrived.")
            return redirect("campaign-player", campaign_id, seat)
    player, member = seen.league.players[seat], seen.members.get(seat)
    commands = seen.organizes or (member is not None and member == seen.me)
    context = {
        "tab": "campaign-players",
        "name": seen.name(seat),
        "member": member,
        "player": player,
        "career": career,
        "fixtures": [(one, seen.name(one.opponent)) for one in career.fixtures],
        "reinforces": commands and player.dropped is None and not (seen.league.ended or career.fighting),
        "ranks": RANKS[1:],
    }
    return page(request, seen, "leagues/career.html", context, refused)


urlpatterns = [path("campaigns/<str:campaign_id>/player/<str:seat>/", player_page, name="campaign-player")]
