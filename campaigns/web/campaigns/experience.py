"""The experience that organizers have given to one player's units, or taken from them."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path

from campaigns.services.battles.battle_logs import texts_of
from campaigns.services.campaigns import careers

from ..access import watching
from .frame import carry_out, page, reads_and_posts, seen_of
from .terms_form import MAX_REASON


@watching
@reads_and_posts
def experience_page(request: HttpRequest, campaign_id: str, seat: str) -> HttpResponse:
    seen, refused = seen_of(request, campaign_id), None
    records, army = careers.of(seen, seat).records, seen.campaign.players[seat].army
    if request.method == "POST" and not (refused := carry_out(request, campaign_id, kind="award", seat=seat)):
        messages.success(request, "The award is entered.")
        return redirect("campaign-experience", campaign_id, seat)
    awards = [award for award in reversed(seen.campaign.awards) if award.seat == seat and award.unit]
    reasons = texts_of(seen.id, (award.reason for award in awards))
    context = {
        "tab": "campaign-players",
        "seat": seat,
        "name": seen.name(seat),
        "records": records[: len(army.cards)] if army else [],
        "awards": [(award, reasons[award.reason]) for award in awards],
        "max_reason": MAX_REASON,
    }
    return page(request, seen, "campaigns/debriefs/experience.html", context, refused)


urlpatterns = [
    path(
        "campaigns/<str:campaign_id>/player/<str:seat>/experience/",
        experience_page,
        name="campaign-experience",
    )
]
