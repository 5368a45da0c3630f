"""Jobs of every kind, as their owner sees them. Nobody else does, unless given a link."""

from time import monotonic
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from campaigns.jobs import leases, workers
from campaigns.jobs.work import as_text
from campaigns.models import User
from campaigns.models.base import new_id
from campaigns.models.job import ACTIVE, Job, Status
from rules.errors import BadInput
from rules.lab.figures import Work

from ..errors import Conflict, NotFound, TooMany
from .job_kinds import work_of

MAX_ACTIVE = 10
MAX_KEPT = 1000
HEAD_START_SECONDS = 2.0
MAX_TITLE = 200


def submit(user: User, kind: str, title: str, inputs: dict[str, Any], *, head_start: bool = False) -> Job:
    """With a head start, a small job is done on return, and workers only get what is left of a large one."""
    frozen = as_text(inputs)
    work = work_of(kind, frozen)
    job = Job(owner=user, kind=kind, title=title, inputs=frozen, chunk_count=work.chunk_count())
    if head_start:
        _begin(job, work)
    with transaction.atomic():
        User.objects.select_for_update().get(pk=user.pk)  # Two requests at once count one another.
        if job.is_active and user.jobs.filter(status__in=ACTIVE).count() >= MAX_ACTIVE:
            raise TooMany(
                f"An account has at most {MAX_ACTIVE} jobs under way, counting studies, simulations and"
                " audits. Wait for one, or cancel it."
            )
        if user.jobs.count() >= MAX_KEPT:
            raise TooMany(
                f"An account keeps at most {MAX_KEPT:,} results, counting studies, simulations and audits."
                " Delete one in the lab first."
            )
        job.save(force_insert=True)
        if job.is_active:
            transaction.on_commit(lambda: workers.wake(job.chunk_count - job.merged), robust=True)
    return job


def _begin(job: Job, work: Work) -> None:
    deadline, tally = monotonic() + HEAD_START_SECONDS, None
    while job.merged < job.chunk_count and monotonic() < deadline:
        output = msgspec.json.decode(as_text(work.run(job.merged)))  # As a worker would hand it in.
        tally = work.merge(tally, output) if job.merged else output
        job.handed_out = job.merged = job.merged + 1
    if job.merged:
        job.tally, job.result = as_text(tally), as_text(work.summarise(tally))
    if job.merged == job.chunk_count:
        job.status, job.tally, job.finished_at = Status.DONE, "", timezone.now()


def owned_by(user: User, *kinds: str) -> QuerySet[Job]:
    """Newest first, and without the bulky fields."""
    return user.jobs.filter(kind__in=kinds).defer("inputs", "tally", "result")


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


def rename(user: User, kind: str, job_id: str, title: str) -> Job:
    job, title = get(user, kind, job_id), " ".join(title.replace("\x00", "").split())
    if not 0 < len(title) <= MAX_TITLE:
        raise BadInput("title", f"must have from 1 to {MAX_TITLE} characters")
    user.jobs.filter(pk=job.pk).update(title=title)  # A worker may be writing the rest of the row.
    job.title = title
    return job


def share(user: User, kind: str, job_id: str) -> Job:
    """Sharing twice gives the same link."""
    user.jobs.filter(kind=kind, pk=job_id, share_token="").update(share_token=new_id())
    return get(user, kind, job_id)


def unshare(user: User, kind: str, job_id: str) -> Job:
    user.jobs.filter(kind=kind, pk=job_id).update(share_token="")
    return get(user, kind, job_id)


def shared(token: str) -> Job:
    job = Job.objects.filter(share_token=token).first() if token else None
    if job is None:
        raise NotFound("This link is wrong, or its owner has stopped sharing it.")
    return job


def inputs_of(job: Job) -> dict[str, Any]:
    return msgspec.json.decode(job.inputs, type=dict[str, Any])


def result_of(job: Job) -> dict[str, Any] | None:
    """The whole result of a job that is done, and otherwise that of the chunks so far, if any."""
    return msgspec.json.decode(job.result, type=dict[str, Any]) if job.result else None


def lacks_worker(job: Job) -> bool:
    return job.is_active and not workers.slots()
