"""A campaign's receipts and its audit."""

from datetime import datetime
from typing import Annotated

from django.urls import path
from msgspec import Meta, Struct
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.jobs import workers
from campaigns.ledger.audit.report import Report
from campaigns.models.job import Job, Status
from campaigns.services.battles.audits import Receipts
from campaigns.services.campaigns import audits
from campaigns.services.campaigns.access import Seen
from campaigns.services.errors import NotFound
from campaigns.services.lab import jobs
from rules.errors import BadInput

from ..battles.audit import FRESH
from ..queries import flag_in
from ..schema import documented
from .base import CampaignView


class CampaignAudit(Struct):
    status: Status
    progress: Annotated[float, Meta(ge=0, le=1)]
    result: Annotated[Report | None, Meta(description="Null until the status is `done`.")]
    error: Annotated[str | None, Meta(description="Why it could not be carried out.")]
    warning: Annotated[str | None, Meta(description="Set if no worker is running.")]
    created_at: datetime


def _shown(job: Job, seen: Seen) -> CampaignAudit:
    warning = workers.NO_WORKER if jobs.lacks_worker(job) else None
    report = audits.report_of(job, seen)
    return CampaignAudit(Status(job.status), job.progress, report, job.error or None, warning, job.created_at)


class CampaignReceipts(CampaignView):
    @documented("Get receipts for a campaign and its battles as they are now", responses={200: Receipts})
    def get(self, request: Request, campaign_id: str) -> Response:
        return Response(Receipts(audits.receipts(self.seen(campaign_id))))


class Auditing(CampaignView):
    open_reads = False

    @documented(
        "Start an audit of a campaign", request=Receipts, responses={202: CampaignAudit}, parameters=[FRESH]
    )
    def post(self, request: Request, campaign_id: str) -> Response:
        seen = self.seen(campaign_id)
        receipts = self.body(Receipts).receipts if request.data else []
        fresh = flag_in(request, "fresh")
        try:
            job = audits.start(self.user, seen.id, receipts, fresh=fresh)
        except BadInput as error:
            raise BadInput("receipts", error.message) from None
        return Response(_shown(job, seen), status=202, headers={"Location": request.path})

    @documented("Read your latest audit of a campaign", responses={200: CampaignAudit}, refusals=[429])
    def get(self, request: Request, campaign_id: str) -> Response:
        seen = self.seen(campaign_id)
        if (job := audits.latest(self.user, seen)) is None:
            raise NotFound("You have not audited this campaign. POST here to start.")
        return Response(_shown(job, seen))


urlpatterns = [
    path("campaigns/<str:campaign_id>/receipts/", CampaignReceipts.as_view(), name="campaign-receipts"),
    path("campaigns/<str:campaign_id>/audit/", Auditing.as_view(), name="campaign-audit"),
]
