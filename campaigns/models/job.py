"""Long work, and the workers that do it. These rows are the queue: the broker only carries wake-ups."""

from django.db import models
from django.utils import timezone

from .account import User
from .base import ID_LENGTH, Record


class Status(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


ACTIVE = (Status.QUEUED, Status.RUNNING)


class Job(Record):
    """Inputs, tally and result are JSON kept as text, since jsonb would reorder keys and respell numbers."""

    owner = models.ForeignKey(User, null=True, on_delete=models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=40)
    title = models.TextField()
    inputs = models.TextField()
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED, db_index=True)
    chunk_count = models.PositiveIntegerField()
    handed_out = models.PositiveIntegerField(default=0, help_text="Chunks from this index on are untouched.")
    merged = models.PositiveIntegerField(default=0, help_text="Chunks below this index are in the tally.")
    chunk_seconds = models.FloatField(null=True, help_text="How long a chunk has lately taken.")
    tally = models.TextField(blank=True)
    result = models.TextField(blank=True)
    share_token = models.CharField(
        max_length=ID_LENGTH, blank=True, db_index=True, help_text="Whoever has it may read the job."
    )
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    served_at = models.DateTimeField(null=True, help_text="When a worker last took some of it.")
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-created_at", "id"]

    def __str__(self) -> str:
        return self.title

    @property
    def is_active(self) -> bool:
        return self.status in ACTIVE

    @property
    def progress(self) -> float:
        return self.merged / self.chunk_count


class Chunk(models.Model):
    """Exists only from being handed out to being merged, so a job of any size has a handful."""

    job = models.ForeignKey(Job, on_delete=models.CASCADE, related_name="chunks")
    index = models.PositiveIntegerField()
    holder = models.TextField(blank=True, help_text="The process that has it on lease, if any.")
    renewed_at = models.DateTimeField()
    losses = models.PositiveIntegerField(default=0, help_text="How many of its leases ran out.")
    output = models.TextField(blank=True, help_text="Kept until the chunks before it are in.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "index"], name="one_chunk_an_index")]

    def __str__(self) -> str:
        return f"{self.job_id}:{self.index}"


class Worker(models.Model):
    name = models.CharField(primary_key=True, max_length=300)
    slots = models.PositiveIntegerField(help_text="How many chunks it works on at once.")
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name
