"""The organizer's page for the club's chat: its webhook, and how posting goes."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path

from campaigns.services.errors import Conflict
from campaigns.services.webhooks import webhooks

from ..access import signed_in, user_of
from ..forms import Form, post_of
from .frame import page, reads_and_posts, seen_of

BUTTONS = {"test": webhooks.send_test, "retry": webhooks.retry, "remove": webhooks.remove}


class SecretInput(forms.URLInput):
    """A box that is always drawn empty."""

    def format_value(self, value: Any) -> None:
        return None


class WebhookForm(Form):
    url = forms.CharField(
        label="Webhook URL",
        widget=SecretInput({"autocomplete": "off", "spellcheck": "false"}),
        help_text="Whoever has it can post to your channel, so it is never shown again.",
    )
    service = forms.ChoiceField(
        label="Service",
        required=False,
        choices=[
            ("", "Work it out from the URL"),
            ("discord", "Discord"),
            ("slack", "Slack"),
            ("other", "Other"),
        ],
    )


@signed_in
@reads_and_posts
def webhook_page(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seen = seen_of(request, campaign_id)
    seen.must_organize()
    if press := BUTTONS.get(request.POST.get("do", "")):
        try:
            press(user_of(request), campaign_id)
        except Conflict as refusal:
            messages.warning(request, refusal.message)
        return redirect("campaign-webhook", campaign_id)
    form = WebhookForm(post_of(request))
    if form.is_valid():
        with form.showing_refusals():
            typed = form.cleaned_data
            webhooks.save(user_of(request), campaign_id, typed | {"service": typed["service"] or None})
            messages.success(request, "The webhook is saved. Send a test to see it work.")
            return redirect("campaign-webhook", campaign_id)
    context = {
        "tab": "campaign-more",
        "form": form,
        "hook": webhooks.status(seen),
        "other_hosts": bool(settings.WEBHOOK_HOSTS),
    }
    template = "webhook_status" if "HX-Request" in request.headers else "webhook"
    return page(request, seen, f"campaigns/{template}.html", context, status=form.status)


urlpatterns = [path("campaigns/<str:campaign_id>/webhook/", webhook_page, name="campaign-webhook")]
