"""How the API shows a job of the lab, and the routes that studies and simulations have alike."""

from datetime import datetime
from typing import Annotated, Any, ClassVar

from django.http import HttpResponse
from django.urls import URLPattern, path, reverse
from msgspec import Meta, Struct
from msgspec.structs import asdict
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.models.job import Job, Status
from campaigns.services import jobs, lab_files, studies, workers

from .base import ApiView
from .schema import documented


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
    shared_at: Annotated[str | None, Meta(description="The path of its read-only page, if it is shared.")]


class SharedLink(Struct):
    url: Annotated[str, Meta(description="A read-only page, for anyone who has this address.")]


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
    result, done, slots = studies.result_for(job.owner, job), job.status == Status.DONE, workers.slots()
    return asdict(summary_of(job)) | {
        "result": result if done else None,
        "partial_result": None if done else result,
        "workers": slots,
        "warning": workers.NO_WORKER if job.is_active and not slots else None,
        "shared_at": reverse("lab-shared", args=[job.share_token]) if job.share_token else None,
    }


class _JobView(ApiView):
    kind: ClassVar[str] = ""


class JobCsv(_JobView):
    @documented("Download the figures so far", responses={(200, "text/csv"): str})
    def get(self, request: Request, job_id: str) -> HttpResponse:
        return lab_files.of_job(self.user, jobs.get(self.user, self.kind, job_id), "csv")


class JobLink(_JobView):
    @documented("Share a read-only link to the result", responses={200: SharedLink})
    def post(self, request: Request, job_id: str) -> Response:
        token = jobs.share(self.user, self.kind, job_id).share_token
        return Response(SharedLink(request.build_absolute_uri(reverse("lab-shared", args=[token]))))

    @documented("Stop sharing the result", responses={204: None})
    def delete(self, request: Request, job_id: str) -> Response:
        jobs.unshare(self.user, self.kind, job_id)
        return Response(status=204)


def job_routes(prefix: str, kind: str) -> list[URLPattern]:
    return [
        path(f"{prefix}/<str:job_id>/csv/", JobCsv.as_view(kind=kind), name=f"{kind}-csv"),
        path(f"{prefix}/<str:job_id>/share/", JobLink.as_view(kind=kind), name=f"{kind}-share"),
    ]
