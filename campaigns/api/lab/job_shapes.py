"""How the API shows a job of the lab, and the routes that studies and simulations have alike."""

from datetime import datetime
from typing import Annotated, Any, ClassVar

from django.http import HttpResponse
from django.urls import URLPattern, path
from msgspec import Meta, Struct
from msgspec.structs import asdict
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.http.callers import account_of
from campaigns.http.downloads import attachment
from campaigns.jobs import workers
from campaigns.models.job import Job, Status
from campaigns.services.lab import jobs, lab_files, studies
from rules.core.shapes import read

from ..base import ApiView
from ..links import Link, link_to
from ..schema import documented, download

MEDIA_TYPES = {"csv": "text/csv", "json": "application/json"}
STUDY_MEDIA_TYPES = MEDIA_TYPES | dict.fromkeys(lab_files.OF_CHANGES, "text/csv")


class JobSummary(Struct):
    id: str
    title: str
    status: Status
    progress: Annotated[float, Meta(ge=0, le=1)]
    error: Annotated[str | None, Meta(description="Why it failed.")]
    created_at: datetime
    finished_at: datetime | None


class JobState(JobSummary):
    result: Annotated[dict[str, Any] | None, Meta(description="Null until the status is `done`.")]
    partial_result: Annotated[dict[str, Any] | None, Meta(description="Until then, of the work so far.")]
    workers: Annotated[int, Meta(description="How many worker processes are there.")]
    warning: Annotated[str | None, Meta(description="Why it is not moving, if it is not.")]


def summary_of(job: Job) -> JobSummary:
    return JobSummary(
        job.pk,
        job.title,
        Status(job.status),
        job.progress,
        job.error or None,
        job.created_at,
        job.finished_at,
    )


def state_of(job: Job) -> dict[str, Any]:
    """The fields of a `JobState`."""
    assert job.owner  # Only a battle's audit is nobody's.
    result, done, slots = studies.result_for(job.owner, job), job.status == Status.DONE, workers.slots()
    return asdict(summary_of(job)) | {
        "result": result if done else None,
        "partial_result": None if done else result,
        "workers": slots,
        "warning": workers.NO_WORKER if job.is_active and not slots else None,
    }


class _JobView(ApiView):
    kind: ClassVar[str] = ""


class JobExport(_JobView):
    @download("Download the figures so far", STUDY_MEDIA_TYPES, refusals=[409])
    def get(self, request: Request, job_id: str, format: str) -> HttpResponse:
        return attachment(*lab_files.of_job(self.user, jobs.get(self.user, self.kind, job_id), format))


class JobShare(_JobView):
    @documented("Read the read-only link to the result", responses={200: Link})
    def get(self, request: Request, job_id: str) -> Response:
        return link_to(request, "lab-shared", jobs.get(self.user, self.kind, job_id).share_token)

    @documented("Make a read-only link to the result, in place of any earlier one", responses={201: Link})
    def post(self, request: Request, job_id: str) -> Response:
        jobs.unshare(self.user, self.kind, job_id)
        return link_to(request, "lab-shared", jobs.share(self.user, self.kind, job_id).share_token)

    @documented("Revoke the link to the result", responses={204: None})
    def delete(self, request: Request, job_id: str) -> Response:
        jobs.unshare(self.user, self.kind, job_id)
        return Response(status=204)


class NewTitle(Struct, forbid_unknown_fields=True):
    title: Annotated[str, Meta(min_length=1, max_length=jobs.MAX_TITLE)]


class JobRename(_JobView):
    @documented("Give the result a title of your own", request=NewTitle, responses={200: JobSummary})
    def post(self, request: Request, job_id: str) -> Response:
        jobs.get(self.user, self.kind, job_id)
        title = read(request.data, NewTitle).title
        return Response(summary_of(jobs.rename(self.user, self.kind, job_id, title)))


class SharedExport(ApiView):
    access = "public"

    @download("Download a shared simulation or study, by its link's token", STUDY_MEDIA_TYPES, refusals=[409])
    def get(self, request: Request, share_token: str, format: str) -> HttpResponse:
        return attachment(*lab_files.of_job(account_of(request), jobs.shared(share_token), format))


def job_routes(prefix: str, kind: str) -> list[URLPattern]:
    return [
        path(
            f"{prefix}/<str:job_id>/export/<slug:format>/",
            JobExport.as_view(kind=kind),
            name=f"{kind}-export",
        ),
        path(f"{prefix}/<str:job_id>/share/", JobShare.as_view(kind=kind), name=f"{kind}-share"),
        path(f"{prefix}/<str:job_id>/rename/", JobRename.as_view(kind=kind), name=f"{kind}-rename"),
    ]


urlpatterns = [
    path("shared/<str:share_token>/export/<slug:format>/", SharedExport.as_view(), name="shared-export")
]
