"""A campaign's webhook, for its organizers."""

from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.services.webhooks import webhooks
from campaigns.services.webhooks.webhooks import NewWebhook, WebhookStatus

from ..schema import documented
from .base import CampaignView


class CampaignWebhook(CampaignView):
    open_reads = False

    @documented(
        "Read how the webhook is doing, without its URL", responses={200: WebhookStatus}, refusals=[403]
    )
    def get(self, request: Request, campaign_id: str) -> Response:
        return Response(webhooks.status(self.seen(campaign_id)))

    @documented("Set or replace the webhook", request=NewWebhook, responses={200: WebhookStatus})
    def put(self, request: Request, campaign_id: str) -> Response:
        return Response(webhooks.save(self.user, campaign_id, request.data))

    @documented("Remove the webhook", responses={204: None})
    def delete(self, request: Request, campaign_id: str) -> Response:
        webhooks.remove(self.user, campaign_id)
        return Response(status=204)


class WebhookTest(CampaignView):
    @documented("Have a worker post a test message", responses={202: WebhookStatus}, refusals=[409])
    def post(self, request: Request, campaign_id: str) -> Response:
        return Response(webhooks.send_test(self.user, campaign_id), status=202)


class WebhookRetry(CampaignView):
    @documented("Try a failing webhook again", responses={202: WebhookStatus}, refusals=[409])
    def post(self, request: Request, campaign_id: str) -> Response:
        return Response(webhooks.retry(self.user, campaign_id), status=202)


_WEBHOOK = "campaigns/<str:campaign_id>/webhook/"
urlpatterns = [
    path(_WEBHOOK, CampaignWebhook.as_view(), name="campaign-webhook"),
    path(f"{_WEBHOOK}test/", WebhookTest.as_view(), name="campaign-webhook-test"),
    path(f"{_WEBHOOK}retry/", WebhookRetry.as_view(), name="campaign-webhook-retry"),
]
