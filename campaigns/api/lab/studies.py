"""The caller's studies."""

import operator
from functools import reduce
from typing import Annotated, Any

from django.urls import path, reverse
from msgspec import Meta, defstruct
from msgspec.structs import fields
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.models.job import Job
from campaigns.services.lab import jobs, studies, study_kinds
from campaigns.services.lab.house_rules import Change
from campaigns.services.lab.studies import KIND
from rules.lab.compare import CompareInputs
from rules.lab.inputs import RulesetInput

from ..base import ApiView
from ..paging import BY_OFFSET, by_offset
from ..schema import documented
from .job_shapes import JobState, JobSummary, job_routes, state_of, summary_of


class Study(JobState):
    kind: str
    inputs: Annotated[dict[str, Any], Meta(description="With armies, rulesets and seed filled in.")]
    rules: Annotated[list[str], Meta(description="The name of its ruleset, or of both.")]
    differences: Annotated[
        list[Change],
        Meta(description="Between the two, or from the standard rules. For a re-pricing, read its result's."),
    ]


def _as_sent(kind: str, inputs: Any) -> Any:
    """A kind's inputs as a request gives them: tagged, with a seed that may be left out."""
    loosened: dict[str, Any] = {"ruleset": RulesetInput, "seed": int | None}
    own = [field for field in fields(inputs) if field.name not in ("kind", *loosened)]
    described: list[Any] = [(field.name, field.type) for field in own if field.required]
    for field in own:
        if not field.required:
            made = field.default_factory
            described.append((field.name, field.type, made() if callable(made) else field.default))
    described += [(name, shape, None) for name, shape in loosened.items() if name in inputs.__struct_fields__]
    rename = {field.name: field.encode_name for field in own}
    return defstruct(f"New{kind.capitalize()}Study", described, tag_field="kind", tag=kind, rename=rename)


NEW_STUDY = reduce(
    operator.or_,
    [*(_as_sent(name, kind.work.Inputs) for name, kind in study_kinds.KINDS.items()), CompareInputs],
)


def _whole(job: Job) -> Study:
    question = studies.question_of(job)
    return Study(
        **state_of(job),
        kind=question.inputs["kind"],
        inputs=question.inputs,
        rules=question.rules,
        differences=question.differences(),
    )


class Studies(ApiView):
    @documented("List your studies, newest first", responses={200: list[JobSummary]}, parameters=BY_OFFSET)
    def get(self, request: Request) -> Response:
        return by_offset(request, jobs.owned_by(self.user, KIND), summary_of)

    @documented(
        "Start a study, which is done at once if exact and small", request=NEW_STUDY, responses={202: Study}
    )
    def post(self, request: Request) -> Response:
        job = studies.start(self.user, request.data)
        return Response(_whole(job), status=202, headers={"Location": reverse("api:study", args=[job.pk])})


class OneStudy(ApiView):
    @documented("Read a study's progress and result", responses={200: Study})
    def get(self, request: Request, job_id: str) -> Response:
        return Response(_whole(jobs.get(self.user, KIND, job_id)))

    @documented("Delete a study, stopping it if need be", responses={204: None})
    def delete(self, request: Request, job_id: str) -> Response:
        jobs.delete(self.user, KIND, job_id)
        return Response(status=204)


class CancelStudy(ApiView):
    @documented("Stop a study, and keep its partial result", responses={200: Study}, refusals=[409])
    def post(self, request: Request, job_id: str) -> Response:
        return Response(_whole(jobs.cancel(self.user, KIND, job_id)))


urlpatterns = [
    path("studies/", Studies.as_view(), name="studies"),
    path("studies/<str:job_id>/", OneStudy.as_view(), name="study"),
    path("studies/<str:job_id>/cancel/", CancelStudy.as_view(), name="study-cancel"),
    *job_routes("studies", KIND),
]
