"""A campaign's log in sentences."""

from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.services.campaigns import timeline

from ..paging import BY_EVENT, by_event
from ..schema import documented
from .base import CampaignView


class Timeline(CampaignView):
    @documented("Read the timeline", responses={200: list[timeline.TimelineEntry]}, parameters=BY_EVENT)
    def get(self, request: Request, campaign_id: str) -> Response:
        seen = self.seen(campaign_id)
        return by_event(
            request,
            lambda after, count: timeline.entries(seen, after + 1, after + count),
            lambda entry: entry.seq,
        )


urlpatterns = [path("campaigns/<str:campaign_id>/timeline/", Timeline.as_view(), name="campaign-timeline")]
