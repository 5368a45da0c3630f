"""Sharing a battle: the spectators' link, and handing a side over to another player."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from campaigns.services.battles import sharing

from ..access import WATCHED, public, signed_in, user_of
from ..qr_codes import link_with_qr_code
from .page import BattlePage

LINKS_KEPT = 50


@signed_in
@require_safe
@never_cache
def share_page(request: HttpRequest, battle_id: str) -> HttpResponse:
    token = sharing.watch_token(user_of(request), battle_id)
    link = link_with_qr_code(request, reverse("battle-watch", args=[token])) if token else {}
    return render(request, "battles/share.html", BattlePage.of(request, battle_id).frame() | link)


@signed_in
@require_POST
def renew(request: HttpRequest, battle_id: str) -> HttpResponse:
    sharing.renew_link(user_of(request), battle_id)
    return redirect("battle-share", battle_id)


@signed_in
@require_POST
def revoke(request: HttpRequest, battle_id: str) -> HttpResponse:
    sharing.revoke_link(user_of(request), battle_id)
    messages.success(request, "The link is revoked, so nobody can watch with it any more.")
    return redirect("battle-share", battle_id)


@signed_in
@require_POST
def hand_over(request: HttpRequest, battle_id: str, *, delegated: bool) -> HttpResponse:
    return redirect(sharing.delegate(user_of(request), battle_id, delegated=delegated).row)


@public
@require_safe
@never_cache
def watch(request: HttpRequest, token: str) -> HttpResponse:
    battle_id = sharing.watched(token)
    others = [held for held in request.session.get(WATCHED, []) if held != token]
    request.session[WATCHED] = [token, *others][:LINKS_KEPT]
    return redirect("battle", battle_id)


urlpatterns = [
    path("battles/<str:battle_id>/share/", share_page, name="battle-share"),
    path("battles/<str:battle_id>/share/renew/", renew, name="battle-share-renew"),
    path("battles/<str:battle_id>/share/revoke/", revoke, name="battle-share-revoke"),
    path("battles/<str:battle_id>/hand-over/", hand_over, {"delegated": True}, name="battle-hand-over"),
    path("battles/<str:battle_id>/take-back/", hand_over, {"delegated": False}, name="battle-take-back"),
    path("watch/<str:token>/", watch, name="battle-watch"),
]
