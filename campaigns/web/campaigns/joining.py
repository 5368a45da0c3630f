"""The two links into a campaign. Both open without an account, and lead back here from signing up."""

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache

from campaigns.http.callers import account_of
from campaigns.models.campaign import Campaign, Member
from campaigns.services.campaigns import access, members
from campaigns.services.campaigns.access import Seen
from rules.campaign.terms import PAIRINGS

from ..access import public
from .frame import REFUSALS, Refused, reads_and_posts
from .terms_form import rules_label


def _welcome(request: HttpRequest, seen: Seen) -> HttpResponse:
    """A player with no army goes straight on to enrol one."""
    messages.success(request, f"Welcome to {seen.row.name}.")
    player = seen.campaign.players.get(seen.me.pk) if seen.me else None
    if player and not (player.army or player.proposed or seen.campaign.ended):
        return redirect("campaign-seat", seen.id, player.id)
    return redirect(seen.row)


def _invitation_page(request: HttpRequest, token: str, row: Campaign, offered: Member | None) -> HttpResponse:
    user, refused = account_of(request), None
    seen = access.seen_by(user, row)
    if seen.plays and offered is None:
        return redirect(row)
    if request.method == "POST":
        if user is None:
            return redirect_to_login(request.path)
        try:
            if offered:
                return _welcome(request, members.claim_seat(user, token))
            return _welcome(request, members.join(user, token, play=request.POST.get("as") != "spectator"))
        except REFUSALS as error:
            refused = Refused.by(error)
    context = {
        "seen": seen,
        "offered": offered,
        "refused": refused,
        "pairing": PAIRINGS[seen.campaign.terms.pairing],
        "rules": rules_label(seen),
        "namesake": members.namesake(seen, user.username) if user and not seen.me else None,
        "empty_seats": any(one.name and not one.user_id for one in seen.members.values()),
    }
    return render(request, "campaigns/setup/join.html", context, status=refused.status if refused else 200)


@public
@never_cache
@reads_and_posts
def join(request: HttpRequest, token: str) -> HttpResponse:
    return _invitation_page(request, token, members.invitation(token), None)


@public
@never_cache
@reads_and_posts
def claim(request: HttpRequest, token: str) -> HttpResponse:
    offered = members.offered_seat(token)
    return _invitation_page(request, token, offered.campaign, offered)


urlpatterns = [
    path("invite/<str:token>/", join, name="campaign-join"),
    path("seat/<str:token>/", claim, name="campaign-claim"),
]
