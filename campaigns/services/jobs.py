"""Jobs of every kind, as their owner sees them. Nobody else does."""

from typing import Any

import msgspec
from django.db import transaction
from django.db.models import QuerySet

from campaigns.models import User
from campaigns.models.job import ACTIVE, Job, Status

from . import leases, workers
from .errors import Conflict, NotFound, TooMany
from .job_kinds import as_text, work_of

MAX_ACTIVE = 10
MAX_KEPT = 1000


def submit(user: User, kind: str, title: str, inputs: dict[str, Any]) -> Job:
    frozen = as_text(inputs)
    chunk_count = work_of(kind, frozen).chunk_count()
    with transaction.atomic():
        User.objects.select_for_update().get(pk=user.pk)  # Two requests at once count one another.
        if user.jobs.filter(status__in=ACTIVE).count() >= MAX_ACTIVE:
            raise TooMany(
                f"An account has at most {MAX_ACTIVE} simulations under way. Wait for one, or cancel it."
            )
        if user.jobs.count() >= MAX_KEPT:
            raise TooMany(f"An account keeps at most {MAX_KEPT:,} simulations. Delete one first.")
        job = user.jobs.create(kind=kind, title=title, inputs=frozen, chunk_count=chunk_count)
        transaction.on_commit(lambda: workers.wake(chunk_count), robust=True)
    return job


def owned_by(user: User, kind: str) -> QuerySet[Job]:
    """Newest first, and without the bulky fields."""
    return user.jobs.filter(kind=kind).defer("inputs", "tally", "result")


def get(user: User, kind: str, job_id: str) -> Job:
    job = user.jobs.filter(kind=kind, pk=job_id).first()
    if job is None:
        raise NotFound(f"You have no such {kind}.")
    return job


def cancel(user: User, kind: str, job_id: str) -> Job:
    """What was counted so far is kept. Cancelling twice is no error."""
    leases.close(get(user, kind, job_id).pk, Status.CANCELLED)
    job = get(user, kind, job_id)
    if job.status != Status.CANCELLED:
        raise Conflict(f"That {kind} has already ended.")
    return job


def delete(user: User, kind: str, job_id: str) -> None:
    with transaction.atomic():
        job = get(user, kind, job_id)
        leases.close(job.pk, Status.CANCELLED)  # Or a worker could add a chunk as the job goes.
        job.delete()


def inputs_of(job: Job) -> dict[str, Any]:
    return msgspec.json.decode(job.inputs, type=dict[str, Any])


def result_of(job: Job) -> dict[str, Any] | None:
    """The whole result of a job that is done, and otherwise that of the chunks so far, if any."""
    return msgspec.json.decode(job.result, type=dict[str, Any]) if job.result else None


def lacks_worker(job: Job) -> bool:
    return job.is_active and not workers.slots()
