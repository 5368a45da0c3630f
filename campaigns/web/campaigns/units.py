"""One unit's page in a campaign."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path

from campaigns.narration.names import listed
from campaigns.services.campaigns import careers, pictures, unit_histories

from ..access import uploads_up_to, watching
from ..army_colours import sheet_for_seat
from .frame import page, reads_and_posts, seen_of
from .looks import UnitLookForm


@watching
@reads_and_posts
@uploads_up_to(pictures.MAX_BYTES)
def unit_page(request: HttpRequest, campaign_id: str, seat: str, unit: int) -> HttpResponse:
    seen = seen_of(request, campaign_id)
    serving = unit_histories.unit_at(seen, seat, unit)
    form = UnitLookForm(request, seen, seat, serving)
    if request.method == "POST" and form.save():
        messages.success(request, "The unit is saved.")
        return redirect("campaign-unit", campaign_id, seat, unit)
    games = unit_histories.games_of(seen, seat, serving)
    context = {
        "tab": "campaign-players",
        "seat": seat,
        "member": seen.member(seat),
        "unit": serving,
        "strength": next((one for one in careers.strengths_of(seen, seat) if one.position == unit), None),
        "games": [(one, listed(map(seen.name, one.fixture.game.opponents_of(seat)))) for one in games],
        "form": form if seen.acts_for(seat) else None,
        "colour_sheet": sheet_for_seat(seen, seat),
    }
    return page(request, seen, "campaigns/units/page.html", context, status=form.status)


urlpatterns = [
    path("campaigns/<str:campaign_id>/player/<str:seat>/units/<int:unit>/", unit_page, name="campaign-unit")
]
