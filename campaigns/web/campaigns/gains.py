"""One army's honours, scars and items: picking, rolling, removing and buying."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.http import url_has_allowed_host_and_scheme

from campaigns.narration.growth import gains_in_words
from campaigns.narration.names import listed
from campaigns.services.campaigns import acts, growth
from campaigns.services.campaigns.access import Seen

from ..access import user_of, watching
from ..fields import command_data
from .frame import REFUSALS, Refused, page, reads_and_posts, seen_of


def _carry_out(request: HttpRequest, seen: Seen, seat: str) -> HttpResponse:
    """Says what came of the posted command, on the page from which it was sent."""
    data = command_data(request.POST.lists(), acts.DIRECT) | {"seat": seat}
    after, event = acts.act(user_of(request), seen.id, data)
    faces = getattr(event, "rolled", ())
    rolled = [f"Rolled {listed(map(str, faces))}."] if faces else []
    messages.info(request, " ".join([*rolled, *gains_in_words(seen.campaign, after.campaign, seen.name)]))
    back = request.POST.get("_back", "")
    is_ours = back.startswith(f"/campaigns/{seen.id}/") and url_has_allowed_host_and_scheme(back, None)
    return redirect(back if is_ours else request.path)


@watching
@reads_and_posts
def gains_page(request: HttpRequest, campaign_id: str, seat: str) -> HttpResponse:
    seen, refused = seen_of(request, campaign_id), None
    army = growth.army(seen, seat)
    if request.method == "POST":
        try:
            return _carry_out(request, seen, seat)
        except REFUSALS as error:
            refused = Refused.by(error)
    context = {
        "tab": "campaign-players",
        "seat": seat,
        "name": seen.name(seat),
        "army": army,
        "units": sorted(army.units, key=lambda unit: (not unit.owes, not unit.held)),
        "commands": growth.may_command(seen, army),
    }
    return page(request, seen, "campaigns/growth/army.html", context, refused)


urlpatterns = [
    path("campaigns/<str:campaign_id>/player/<str:seat>/honours/", gains_page, name="campaign-gains")
]
