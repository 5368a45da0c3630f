"""A campaign's audit, its receipts and its export."""

from typing import Any

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.dateparse import parse_datetime
from django.views.decorators.http import require_safe

from campaigns.http.callers import account_of
from campaigns.http.downloads import log_file
from campaigns.jobs import workers
from campaigns.ledger.audit.report import TITLES, Report
from campaigns.ledger.chain import receipts_in
from campaigns.services.battles.audits import with_kept
from campaigns.services.campaigns import audits, logs
from campaigns.services.lab import jobs
from rules.errors import BadInput

from ..access import user_of, watching
from .frame import REFUSALS, Refused, page, reads_and_posts, seen_of

MAX_PASTED = 100_000


@watching
@reads_and_posts
def audit_page(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seen, user, refused = seen_of(request, campaign_id), account_of(request), None
    if request.method == "POST":
        pasted = request.POST.get("receipts", "")
        try:
            if len(pasted) > MAX_PASTED:
                raise BadInput("receipts", f"paste at most {MAX_PASTED:,} characters")
            receipts = with_kept(receipts_in(pasted), request.POST.get("kept", ""))
            audits.start(user_of(request), seen.id, receipts, fresh="fresh" in request.POST)
            return redirect("campaign-audit", seen.id)
        except REFUSALS as error:
            refused = Refused.by(error)
    job = audits.latest(user, seen) if user else None
    report = audits.report_of(job, seen) if job else None
    context = {
        "tab": "campaign-more",
        "job": job,
        "warning": workers.NO_WORKER if job and jobs.lacks_worker(job) else "",
        "receipts": "\n".join(audits.receipts(seen)),
    }
    return page(request, seen, "campaigns/audit.html", context | (_shown(report) if report else {}), refused)


def _shown(report: Report) -> dict[str, Any]:
    streams = {stream.stream: stream for stream in report.streams}
    return {
        "report": report,
        "kept_at": parse_datetime(report.kept_at or ""),
        "kept_battles": sum(bool(stream.kept_at) for stream in report.streams),
        "events": sum(stream.events for stream in report.streams),
        "battles": report.streams[1:],
        "checks": [(TITLES[name], check) for name, check in report.checks.items()],
        "findings": [(streams.get(finding.stream), finding) for finding in report.findings],
        "players": [
            one for one in report.players if one.overrides or one.adjustments or one.undos or one.flags
        ],
    }


@watching
@require_safe
def export(request: HttpRequest, campaign_id: str) -> StreamingHttpResponse:
    name = seen_of(request, campaign_id).row.name
    return log_file(logs.export(account_of(request), campaign_id), name)


urlpatterns = [
    path("campaigns/<str:campaign_id>/audit/", audit_page, name="campaign-audit"),
    path("campaigns/<str:campaign_id>/export/", export, name="campaign-export"),
]
