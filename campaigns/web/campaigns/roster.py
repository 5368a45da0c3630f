"""Who is in a campaign, and the link that lets more in."""

from typing import NamedTuple

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from campaigns.models.campaign import Member
from campaigns.services.campaigns import members
from rules.campaign.state import Player
from rules.core.profiles import MAX_NAME
from rules.errors import Refusal

from ..access import signed_in, user_of, watching
from ..forms import Form, post_of
from ..qr_codes import link_with_qr_code
from .frame import page, reads_and_posts, seen_of


class NameForm(Form):
    name = forms.CharField(max_length=MAX_NAME)


class Person(NamedTuple):
    member: Member
    player: Player | None


@watching
@never_cache
@reads_and_posts
def roster(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Posting a name fills a seat."""
    seen, form = seen_of(request, campaign_id), NameForm(post_of(request))
    if form.is_bound:
        seen.must_organize()
    if form.is_valid():
        try:
            with form.showing_refusals():
                member = members.fill_seat(user_of(request), campaign_id, form.cleaned_data["name"])
                messages.success(request, f"{member} has a seat.")
                return redirect("campaign-players", campaign_id)
        except Refusal as refusal:
            form.add_error(None, refusal.message)
    people = [Person(member, seen.campaign.players.get(member.pk)) for member in seen.people]
    people.sort(
        key=lambda one: (bool(one.player and one.player.dropped is not None), str(one.member).casefold())
    )
    token = seen.row.live_invite if seen.organizes else ""
    context = {
        "form": form,
        "players": [one for one in people if one.player],
        "others": [one for one in people if not one.player],
        "invite": token and link_with_qr_code(request, reverse("campaign-join", args=[token])),
    }
    return page(request, seen, "campaigns/setup/roster.html", context, status=form.status)


@signed_in
@require_POST
def renew(request: HttpRequest, campaign_id: str, *, working: bool) -> HttpResponse:
    members.renew_invite(user_of(request), campaign_id, working=working)
    done = "Here is the new link. No earlier one works." if working else "The link is revoked."
    messages.success(request, done)
    return redirect("campaign-players", campaign_id)


urlpatterns = [
    path("campaigns/<str:campaign_id>/players/", roster, name="campaign-players"),
    path("campaigns/<str:campaign_id>/invite/renew/", renew, {"working": True}, name="campaign-invite-renew"),
    path(
        "campaigns/<str:campaign_id>/invite/revoke/", renew, {"working": False}, name="campaign-invite-revoke"
    ),
]
