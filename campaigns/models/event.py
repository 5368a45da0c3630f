"""The log, and what is kept beside it. Only `campaigns.store` writes these."""

from django.db import models

from .account import User
from .base import Record

MAX_KEY_LENGTH = 200


class Stream(Record):
    """One chain of events. Writers queue on this row. All but `secret` can be rebuilt from the log."""

    kind = models.CharField(max_length=20)
    seq = models.PositiveIntegerField(default=0)
    head = models.CharField(max_length=64)
    origin = models.CharField(max_length=64, help_text="The hash of its first event.")
    snapshot = models.TextField()
    secret = models.CharField(max_length=64, blank=True, editable=False, help_text="The live dice seed.")

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"


class Event(models.Model):
    """Append-only: see `campaigns.triggers`."""

    stream = models.ForeignKey(Stream, on_delete=models.PROTECT, related_name="+", db_index=False)
    seq = models.PositiveIntegerField()
    type = models.CharField(max_length=60)
    line = models.TextField(help_text="The exact text that is hashed, which a JSON column would rewrite.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["stream", "seq"], name="one_event_a_place")]

    def __str__(self) -> str:
        return f"{self.stream_id}:{self.seq}"


class Checkpoint(models.Model):
    """A stream's snapshot just after an earlier event."""

    stream = models.ForeignKey(Stream, on_delete=models.CASCADE, related_name="+", db_index=False)
    seq = models.PositiveIntegerField()
    snapshot = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["stream", "seq"], name="one_checkpoint_a_place")]

    def __str__(self) -> str:
        return f"{self.stream_id}:{self.seq}"


class IdempotencyKey(models.Model):
    """A request that has been carried out, and the events that it made."""

    stream = models.ForeignKey(Stream, on_delete=models.CASCADE, related_name="+", db_index=False)
    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    key = models.CharField(max_length=MAX_KEY_LENGTH)
    fingerprint = models.CharField(max_length=64)
    seq = models.PositiveIntegerField(help_text="The event that it asked for.")
    last_seq = models.PositiveIntegerField(help_text="The last of any that followed from it.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["stream", "user", "key"], name="one_answer_a_key")]

    def __str__(self) -> str:
        return self.key
