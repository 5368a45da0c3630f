"""A campaign's log and its archive, as files to download."""

from django.http import StreamingHttpResponse
from django.urls import path
from rest_framework.request import Request

from campaigns.http.callers import account_of
from campaigns.http.downloads import JSON_LINES, ZIP, log_file, zip_file
from campaigns.services.campaigns import archives, logs

from ..schema import documented
from .base import CampaignView


class CampaignLog(CampaignView):
    @documented(
        "Export a campaign's log, then each of its battles'",
        responses={(200, JSON_LINES): str},
        refusals=[429],
    )
    def get(self, request: Request, campaign_id: str) -> StreamingHttpResponse:
        seen = self.seen(campaign_id)
        return log_file(logs.export(account_of(request), seen.id), seen.row.name)


class CampaignArchive(CampaignView):
    @documented(
        "Export a campaign with its pictures, to move it", responses={(200, ZIP): bytes}, refusals=[429]
    )
    def get(self, request: Request, campaign_id: str) -> StreamingHttpResponse:
        seen = self.seen(campaign_id)
        return zip_file(archives.export(account_of(request), seen.id), seen.row.name)


urlpatterns = [
    path("campaigns/<str:campaign_id>/log/", CampaignLog.as_view(), name="campaign-log"),
    path("campaigns/<str:campaign_id>/archive/", CampaignArchive.as_view(), name="campaign-archive"),
]
