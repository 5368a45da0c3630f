"""The routes that `static/js/receipts/` calls to check a browser's receipts against the logs."""

import msgspec
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from campaigns.http.callers import account_of
from campaigns.services import receipts

from .access import public, viewer_of, watching
from .fields import whole_number


def _json(answer: object) -> HttpResponse:
    return HttpResponse(msgspec.json.encode(answer), content_type="application/json")


def _asked(request: HttpRequest) -> tuple[int, bool]:
    return whole_number(request.GET, "from") or 1, "whole" in request.GET


@watching
@require_safe
@never_cache
def battle_chain(request: HttpRequest, battle_id: str) -> HttpResponse:
    return _json(receipts.battle_stretch(viewer_of(request), battle_id, *_asked(request)))


@watching
@require_safe
@never_cache
def campaign_chain(request: HttpRequest, campaign_id: str) -> HttpResponse:
    return _json(receipts.campaign_stretch(account_of(request), campaign_id, *_asked(request)))


@public
@require_safe
@never_cache
def unmatched(request: HttpRequest) -> HttpResponse:
    return _json({"unmatched": receipts.unmatched(request.GET.getlist("receipt"))})


urlpatterns = [
    path("battles/<str:battle_id>/chain/", battle_chain, name="battle-chain"),
    path("campaigns/<str:campaign_id>/chain/", campaign_chain, name="campaign-chain"),
    path("receipts/", unmatched, name="unmatched-receipts"),
]
