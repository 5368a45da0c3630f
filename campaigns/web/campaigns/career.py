"""One player's page in a campaign, where they reinforce their army and choose how it looks."""

from itertools import zip_longest

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path

from campaigns.narration.names import listed
from campaigns.services.campaigns import careers, growth, pictures, unit_histories
from rules.campaign.records import RANKS

from ..access import uploads_up_to, watching
from ..army_colours import sheet_for_seat
from .frame import carry_out, page, reads_and_posts, seen_of
from .looks import ArmyLookForm


@watching
@reads_and_posts
@uploads_up_to(pictures.MAX_BYTES)
def player_page(request: HttpRequest, campaign_id: str, seat: str) -> HttpResponse:
    seen, refused = seen_of(request, campaign_id), None
    career = careers.of(seen, seat)
    form = ArmyLookForm(request, seen, seat)
    if form.is_bound and form.save():
        messages.success(request, "The army's colour and badge are saved.")
        return redirect("campaign-player", campaign_id, seat)
    if request.method == "POST" and not form.is_bound:
        refused = carry_out(request, campaign_id, kind="reinforce", seat=seat)
        if not refused:
            messages.success(request, "The reinforcements have arrived.")
            return redirect("campaign-player", campaign_id, seat)
    player, member = seen.campaign.players[seat], seen.member(seat)
    commands, colour_sheet = seen.acts_for(seat), sheet_for_seat(seen, seat)
    has_banner = bool(player.army or colour_sheet or member.badge_id or seen.campaign.territories)
    fixtures = [(one, listed(map(seen.name, one.game.opponents_of(seat)))) for one in career.fixtures]
    context = {
        "tab": "campaign-players",
        "name": seen.name(seat),
        "member": member,
        "player": player,
        "career": career,
        "has_banner": has_banner,
        "colour_sheet": colour_sheet,
        "form": form if commands and (has_banner or form.is_bound) else None,
        "units": list(
            zip_longest(unit_histories.units_of(seen, seat), career.strengths, growth.army(seen, seat).units)
        ),
        "fixtures": fixtures,
        "next_game": next(
            (pair for pair in fixtures if pair[0].game.status in ("unplayed", "playing")), None
        ),
        "reinforces": commands and player.dropped is None and not (seen.campaign.ended or career.fighting),
        "ranks": RANKS[1:],
    }
    return page(request, seen, "campaigns/career.html", context, refused, status=form.status)


urlpatterns = [path("campaigns/<str:campaign_id>/player/<str:seat>/", player_page, name="campaign-player")]
