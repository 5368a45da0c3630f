"""The caller's simulations."""

from typing import Annotated, Any

from django.urls import path, reverse
from msgspec import Meta, Struct
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.models.job import Job
from campaigns.rosters.respelling import respelt_scenario
from campaigns.services.lab import jobs, simulations
from campaigns.services.lab.simulations import DEFAULT_TRIALS, KIND
from rules.core.shapes import read
from rules.errors import BadInput
from rules.odds.simulation import MAX_SEED, MAX_TRIALS
from rules.scenario import Scenario, read_scenario

from ..base import ApiView
from ..paging import BY_OFFSET, by_offset
from ..schema import documented
from .job_shapes import JobState, JobSummary, job_routes, state_of, summary_of


class NewSimulation(Struct, forbid_unknown_fields=True):
    scenario: Scenario
    trials: Annotated[int, Meta(ge=1, le=MAX_TRIALS)] = DEFAULT_TRIALS
    seed: Annotated[int, Meta(ge=0, le=MAX_SEED, description="Drawn at random unless given.")] | None = None


class _Unread(NewSimulation):
    """A scenario has a reader of its own, which rounds inches and fills in what an army file implies."""

    scenario: Any


class Simulation(JobState):
    scenario: Scenario
    trials: int
    seed: int


def _whole(job: Job) -> Simulation:
    return Simulation(**state_of(job), **jobs.inputs_of(job))


class Simulations(ApiView):
    @documented(
        "List your simulations, newest first", responses={200: list[JobSummary]}, parameters=BY_OFFSET
    )
    def get(self, request: Request) -> Response:
        return by_offset(request, jobs.owned_by(self.user, KIND), summary_of)

    @documented("Start a simulation", request=NewSimulation, responses={202: Simulation})
    def post(self, request: Request) -> Response:
        body = read(request.data, _Unread)
        try:
            scenario = read_scenario(respelt_scenario(body.scenario))
            job = simulations.start(self.user, scenario, body.trials, body.seed)
        except BadInput as error:
            raise (error if error.field in ("trials", "seed") else error.inside("scenario")) from None
        return Response(
            _whole(job), status=202, headers={"Location": reverse("api:simulation", args=[job.pk])}
        )


class OneSimulation(ApiView):
    @documented("Read a simulation's progress and result", responses={200: Simulation})
    def get(self, request: Request, job_id: str) -> Response:
        return Response(_whole(jobs.get(self.user, KIND, job_id)))

    @documented("Delete a simulation, stopping it if need be", responses={204: None})
    def delete(self, request: Request, job_id: str) -> Response:
        jobs.delete(self.user, KIND, job_id)
        return Response(status=204)


class CancelSimulation(ApiView):
    @documented("Stop a simulation, and keep its partial result", responses={200: Simulation}, refusals=[409])
    def post(self, request: Request, job_id: str) -> Response:
        return Response(_whole(jobs.cancel(self.user, KIND, job_id)))


urlpatterns = [
    path("simulations/", Simulations.as_view(), name="simulations"),
    path("simulations/<str:job_id>/", OneSimulation.as_view(), name="simulation"),
    path("simulations/<str:job_id>/cancel/", CancelSimulation.as_view(), name="simulation-cancel"),
    *job_routes("simulations", KIND),
]
