from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from campaigns.services.armies import armies

from .access import public, user_of
from .campaigns.duties import summaries

CAMPAIGNS_SHOWN = 4

# Step, working, the number needed, faces.
EXAMPLE_ATTACK = (
    ("Hit on", "8 boltgun shots at BS 4", 3, (6, 5, 5, 4, 3, 3, 2, 1)),
    ("Wound on", "S 4 against T 4", 4, (6, 5, 4, 4, 3, 1)),
    ("Save on", "AV 5 - Pen 2 = 3", 4, (5, 4, 2, 1)),
)


@public
@require_safe
def home(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        return render(request, "home/welcome.html", {"example": EXAMPLE_ATTACK})
    user = user_of(request)
    context = {"has_armies": armies.owned_by(user).exists(), "mine": summaries(user, 0, CAMPAIGNS_SHOWN)}
    return render(request, "home/player.html", context)


urlpatterns = [path("", home, name="home")]
