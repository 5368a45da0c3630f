"""How each player's dice have fallen."""

from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.views.decorators.http import require_safe

from campaigns.services.campaigns import dice

from ..access import watching
from .frame import page, seen_of


@watching
@require_safe
def statistics(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seen = seen_of(request, campaign_id)
    players = dice.statistics(seen).players
    context = {
        "tab": "campaign-more",
        "rolled": [player for player in players if player.server or player.typed],
        "others": [player.name for player in players if not (player.server or player.typed)],
    }
    return page(request, seen, "campaigns/dice.html", context)


urlpatterns = [path("campaigns/<str:campaign_id>/dice/", statistics, name="campaign-dice")]
