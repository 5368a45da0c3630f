"""Deleting an empty campaign, from its settings."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST

from campaigns.services.campaigns import deletion
from campaigns.services.errors import Conflict

from ..access import signed_in, user_of


@signed_in
@require_POST
def delete(request: HttpRequest, campaign_id: str) -> HttpResponse:
    try:
        deletion.delete(user_of(request), campaign_id)
    except Conflict as refusal:
        messages.warning(request, refusal.message)
        return redirect("campaign-settings", campaign_id)
    messages.success(request, "The campaign is deleted.")
    return redirect("campaigns")


urlpatterns = [path("campaigns/<str:campaign_id>/delete/", delete, name="campaign-delete")]
