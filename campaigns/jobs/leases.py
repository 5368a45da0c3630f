"""Handing chunks out and taking them back.

Whoever changes a job locks its row first. Times are the database's, so workers' clocks need not agree.
"""

from datetime import timedelta
from typing import Any, NamedTuple

import msgspec
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Now

from campaigns.models.job import ACTIVE, Chunk, Job, Status
from rules.lab.figures import Work

from .work import as_text

LEASE = timedelta(seconds=5)
MAX_LOSSES = 5
# Quick chunks are leased several at a time, so that the database is a small share of the work.
BATCH_SECONDS = 0.5
MAX_BATCH = 200

_REQUEUED = Q(holder="", output="")


class Lease(NamedTuple):
    job: Job
    indexes: list[int]
    holder: str


def any_active() -> bool:
    return Job.objects.filter(status__in=ACTIVE).exists()


def waiting() -> QuerySet[Job]:
    """Jobs with chunks that nobody is working on."""
    requeued = Chunk.objects.filter(_REQUEUED, job=OuterRef("pk"))
    return Job.objects.filter(Q(handed_out__lt=F("chunk_count")) | Exists(requeued), status__in=ACTIVE)


def take(holder: str) -> Lease | None:
    """Jobs take turns, so a small one never waits for a large one to end."""
    in_turn = waiting().order_by(F("served_at").asc(nulls_first=True), "created_at")
    while job_id := in_turn.values_list("pk", flat=True).first():
        with transaction.atomic():
            if (job := _locked(job_id)) and (indexes := _hand_out(job, holder)):
                return Lease(job, indexes, holder)
    return None


def _locked(job_id: str) -> Job | None:
    return Job.objects.select_for_update().filter(pk=job_id, status__in=ACTIVE).first()


def _hand_out(job: Job, holder: str) -> list[int]:
    size = int(BATCH_SECONDS / job.chunk_seconds) if job.chunk_seconds else 1
    # Batches shrink towards the end, so that workers finish together.
    size = max(1, min(size, MAX_BATCH, (job.chunk_count - job.handed_out) // 4))
    indexes = list(job.chunks.filter(_REQUEUED).order_by("index").values_list("index", flat=True)[:size])
    if indexes:
        job.chunks.filter(index__in=indexes).update(holder=holder, renewed_at=Now())
    else:
        indexes = list(range(job.handed_out, min(job.handed_out + size, job.chunk_count)))
        Chunk.objects.bulk_create(Chunk(job=job, index=i, holder=holder, renewed_at=Now()) for i in indexes)
        job.handed_out += len(indexes)
    Job.objects.filter(pk=job.pk).update(status=Status.RUNNING, handed_out=job.handed_out, served_at=Now())
    return indexes


def renew(lease: Lease) -> None:
    with transaction.atomic():
        if job := _locked(lease.job.pk):
            job.chunks.filter(index__in=lease.indexes, holder=lease.holder).update(renewed_at=Now())


def deliver(lease: Lease, work: Work, outputs: list[Any], seconds: float) -> None:
    """Counts each chunk once, even if its lease ran out and another worker has run it too."""
    fresh = {index: as_text(output) for index, output in zip(lease.indexes, outputs, strict=True)}
    with transaction.atomic():
        job = _locked(lease.job.pk)
        if job is None:
            return
        job.chunk_seconds = seconds / len(outputs)
        _merge(job, work, fresh | dict(job.chunks.exclude(output="").values_list("index", "output")))
        job.save(update_fields=["chunk_seconds", "merged", "tally", "result"])
        job.chunks.filter(index__lt=job.merged).delete()
        early = list(job.chunks.filter(index__in=fresh))
        for chunk in early:
            chunk.holder, chunk.output = "", fresh[chunk.index]
        Chunk.objects.bulk_update(early, ["holder", "output"])
        if job.merged == job.chunk_count:
            close(job.pk, Status.DONE)


def _merge(job: Job, work: Work, outputs: dict[int, str]) -> None:
    """In order of index, so that even sums of floats come out the same on any number of workers."""
    if job.merged not in outputs:
        return
    tally = msgspec.json.decode(job.tally) if job.merged else None
    while job.merged in outputs:
        output = msgspec.json.decode(outputs[job.merged])
        tally = work.merge(tally, output) if job.merged else output
        job.merged += 1
    job.tally, job.result = as_text(tally), as_text(work.summarise(tally))


def start_again(job_id: str, chunk_count: int) -> None:
    """For a job that an earlier release cut into another number of chunks. Asking twice is harmless."""
    with transaction.atomic():
        if (job := _locked(job_id)) and job.chunk_count != chunk_count:
            job.chunks.all().delete()
            Job.objects.filter(pk=job_id).update(
                chunk_count=chunk_count, handed_out=0, merged=0, chunk_seconds=None, tally="", result=""
            )


def close(job_id: str, status: Status, error: str = "") -> None:
    """Does nothing to a job that has ended."""
    with transaction.atomic():
        if job := _locked(job_id):
            Job.objects.filter(pk=job_id).update(status=status, error=error, tally="", finished_at=Now())
            job.chunks.all().delete()


def requeue_expired() -> None:
    expired = Chunk.objects.exclude(holder="").filter(renewed_at__lt=Now() - LEASE)
    for job_id in set(expired.values_list("job", flat=True)):
        with transaction.atomic():
            if job := _locked(job_id):
                expired.filter(job=job).update(holder="", losses=F("losses") + 1)
                if job.chunks.filter(losses__gte=MAX_LOSSES).exists():
                    cause = (
                        f"A worker stopped {MAX_LOSSES} times at the same point. It may be short of memory."
                    )
                    close(job_id, Status.FAILED, cause)


def excuse(lease: Lease) -> None:
    """For a worker that outlived these chunks and only lost the database, so they are not what kills one."""
    Chunk.objects.filter(job=lease.job.pk, index__in=lease.indexes).update(losses=0)


def give_back(holder: str) -> None:
    """For a worker that is asked to stop, which is no fault of its chunks."""
    Chunk.objects.filter(holder=holder).update(holder="")
