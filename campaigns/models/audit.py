"""What the audit last found in a battle, so that it need not play the same events again."""

from django.db import models

from .event import Stream


class KeptAudit(models.Model):
    """Only a cache, and it holds no names."""

    stream = models.ForeignKey(Stream, on_delete=models.CASCADE, related_name="+", db_index=False)
    with_campaign = models.BooleanField(help_text="Whether the battle was held against its campaign's log.")
    signed = models.TextField(help_text="Signed with the server's key, which is not in the database.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["stream", "with_campaign"], name="one_kept_audit")]

    def __str__(self) -> str:
        return f"Audit of {self.stream_id}"
