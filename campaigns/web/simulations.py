"""A player's simulations: the list, and each one's progress and result."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from campaigns.models.job import Job
from campaigns.services import jobs, workers
from campaigns.services.errors import Conflict
from campaigns.services.simulations import KIND
from rules.ruleset import STANDARD
from rules.scenario import Scenario, read_scenario
from rules.shapes import plain

from .access import signed_in, user_of
from .outcomes import simulated
from .scenario_form import ScenarioForm

PAGE_SIZE = 50


@signed_in
@require_safe
@never_cache
def simulation_list(request: HttpRequest) -> HttpResponse:
    page = Paginator(jobs.owned_by(user_of(request), KIND), PAGE_SIZE).get_page(request.GET.get("page"))
    active = next((job for job in page if job.is_active), None)
    context = {"page": page, "active": active, "warning": _warning(active) if active else ""}
    return render(request, "lab/simulations.html", context)


@signed_in
@require_safe
@never_cache
def simulation(request: HttpRequest, job_id: str) -> HttpResponse:
    job = jobs.get(user_of(request), KIND, job_id)
    warning = _warning(job)
    state = f"{job.status}-{job.merged}-{bool(warning):d}"
    polling = request.headers.get("HX-Target") == "progress"
    if polling and request.GET.get("seen") == state:
        return HttpResponse(status=204)
    inputs, result = jobs.inputs_of(job), jobs.result_of(job)
    scenario = read_scenario(inputs["scenario"])
    context = inputs | {
        "job": job,
        "warning": warning,
        "state": state,
        "scenario": scenario,
        "circumstances": _circumstances(scenario),
        "result": result,
        "outcome": simulated(scenario, result) if result else None,
    }
    return render(request, "lab/progress.html" if polling else "lab/simulation.html", context)


def _warning(job: Job) -> str:
    return workers.NO_WORKER if jobs.lacks_worker(job) else ""


def _circumstances(scenario: Scenario) -> list[tuple[str, str]]:
    """(label, value) of whatever is not a default, in the calculator's words where it has them."""
    standard = plain(STANDARD)
    given = plain(scenario.attack) | {k: v for k, v in plain(scenario.ruleset).items() if v != standard[k]}
    del given["kind"]
    if not given.pop("morale", True):
        given["no_morale"] = True
    if "weapons" in given:
        given["weapons"] = ", ".join(choice["name"] for choice in given["weapons"])
    listed = []
    for name, value in given.items():
        field = ScenarioForm.base_fields.get(name)
        label = str(field.label) if field else name.replace("_", " ").capitalize()
        words = {True: "Yes"} if value is True else dict(getattr(field, "choices", ()))
        listed.append((label, "Changed" if isinstance(value, dict) else str(words.get(value, value))))
    return listed


@signed_in
@require_POST
def cancel(request: HttpRequest, job_id: str) -> HttpResponse:
    try:
        jobs.cancel(user_of(request), KIND, job_id)
    except Conflict as error:
        messages.info(request, error.message)
    return redirect("simulation", job_id)


@signed_in
@require_POST
def delete(request: HttpRequest, job_id: str) -> HttpResponse:
    jobs.delete(user_of(request), KIND, job_id)
    messages.success(request, "The simulation is deleted.")
    return redirect("simulations")


urlpatterns = [
    path("lab/simulations/", simulation_list, name="simulations"),
    path("lab/simulations/<str:job_id>/", simulation, name="simulation"),
    path("lab/simulations/<str:job_id>/cancel/", cancel, name="simulation-cancel"),
    path("lab/simulations/<str:job_id>/delete/", delete, name="simulation-delete"),
]
