"""What the lab keeps, studies and simulations alike: progress, results, downloads and shared links."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from campaigns.http.callers import account_of, public_address
from campaigns.http.downloads import attachment
from campaigns.jobs import workers
from campaigns.models.job import Job
from campaigns.services.errors import Conflict, NotFound
from campaigns.services.lab import jobs, lab_files, simulations, studies
from rules.errors import BadInput

from ..access import public, signed_in, user_of
from .result_summaries import summary_of
from .simulations import simulation_context
from .studies.answer import study_context

PAGE_SIZE = 50
CONTEXTS = {simulations.KIND: simulation_context, studies.KIND: study_context}


@signed_in
@require_safe
@never_cache
def result_list(request: HttpRequest) -> HttpResponse:
    page = Paginator(jobs.owned_by(user_of(request), *CONTEXTS), PAGE_SIZE).get_page(request.GET.get("page"))
    active = next((job for job in page if job.is_active), None)
    context = {
        "page": page,
        "listed": [(job, summary_of(job.pk)) for job in page],
        "active": active,
        "warning": _warning(active) if active else "",
    }
    return render(request, "lab/results.html", context)


@signed_in
@require_safe
@never_cache
def own(request: HttpRequest, kind: str, job_id: str, format: str = "") -> HttpResponse:
    job = jobs.get(user_of(request), kind, job_id)
    return (
        attachment(*lab_files.of_job(user_of(request), job, format))
        if format
        else _page(request, job, is_own=True)
    )


@public
@require_safe
@never_cache
def shared(request: HttpRequest, token: str, format: str = "") -> HttpResponse:
    job = jobs.shared(token)
    response = (
        attachment(*lab_files.of_job(account_of(request), job, format))
        if format
        else _page(request, job, is_own=False)
    )
    response["X-Robots-Tag"] = "noindex"
    return response


def _page(request: HttpRequest, job: Job, *, is_own: bool) -> HttpResponse:
    warning = _warning(job)
    state = f"{job.status}-{job.merged}-{bool(warning):d}"
    polling = request.headers.get("HX-Target") == "progress"
    if polling and request.GET.get("seen") == state:
        return HttpResponse(status=204)
    try:
        result = studies.result_for(account_of(request), job)
    except NotFound:
        if not is_own:
            raise
        # The page still opens, so that it can be deleted.
        result, warning = None, "This study is of a campaign that you can no longer see."
    link = job.share_token and public_address(request, reverse("lab-shared", args=[job.share_token]))
    context = CONTEXTS[job.kind](job, result) | {
        "job": job,
        "is_own": is_own,
        "max_title": jobs.MAX_TITLE,
        "shared_link": link,
        "warning": warning,
        "state": state,
        "result": result,
    }
    return render(request, "lab/progress.html" if polling else "lab/result.html", context)


def _warning(job: Job) -> str:
    return workers.NO_WORKER if jobs.lacks_worker(job) else ""


@signed_in
@require_POST
def cancel(request: HttpRequest, kind: str, job_id: str) -> HttpResponse:
    try:
        jobs.cancel(user_of(request), kind, job_id)
    except Conflict as error:
        messages.info(request, error.message)
    return redirect(kind, job_id)


@signed_in
@require_POST
def share(request: HttpRequest, kind: str, job_id: str) -> HttpResponse:
    if "stop" in request.POST:
        jobs.unshare(user_of(request), kind, job_id)
        messages.success(request, "The link no longer works.")
    else:
        jobs.share(user_of(request), kind, job_id)
    return redirect(f"{reverse(kind, args=[job_id])}#sharing")


@signed_in
@require_POST
def rename(request: HttpRequest, kind: str, job_id: str) -> HttpResponse:
    try:
        jobs.rename(user_of(request), kind, job_id, request.POST.get("title", ""))
    except BadInput as error:
        messages.error(request, f"The title {error.message}.")
    return redirect(kind, job_id)


@signed_in
@require_POST
def delete(request: HttpRequest, kind: str, job_id: str) -> HttpResponse:
    jobs.delete(user_of(request), kind, job_id)
    messages.success(request, f"The {kind} is deleted.")
    return redirect("lab-results")


def _routes(folder: str, kind: str) -> list[URLPattern]:
    job, given = f"lab/{folder}/<str:job_id>/", {"kind": kind}
    return [
        path(job, own, given, name=kind),
        path(f"{job}export/<slug:format>/", own, given, name=f"{kind}-file"),
        path(f"{job}cancel/", cancel, given, name=f"{kind}-cancel"),
        path(f"{job}share/", share, given, name=f"{kind}-share"),
        path(f"{job}rename/", rename, given, name=f"{kind}-rename"),
        path(f"{job}delete/", delete, given, name=f"{kind}-delete"),
    ]


urlpatterns = [
    path("lab/results/", result_list, name="lab-results"),
    *_routes("simulations", simulations.KIND),
    *_routes("studies", studies.KIND),
    path("lab/shared/<str:token>/", shared, name="lab-shared"),
    path("lab/shared/<str:token>/export/<slug:format>/", shared, name="lab-shared-file"),
]
