from django.db import models
from django.utils import timezone

from .account import User


class SentForm(models.Model):
    """A form that is being carried out, or lately was. In the database, so that every process knows of it."""

    key = models.CharField(primary_key=True, max_length=64, help_text="A keyed hash of all that was sent.")
    user = models.ForeignKey(User, null=True, on_delete=models.CASCADE, related_name="+")
    browser = models.CharField(max_length=64, db_index=True, help_text="A keyed hash of its cookies.")
    browser_after = models.CharField(max_length=64, blank=True, help_text="As the answer left them.")
    sent_at = models.DateTimeField(default=timezone.now, db_index=True)
    answered_at = models.DateTimeField(null=True)
    answer = models.BinaryField(default=b"", help_text="Encrypted, so that only a repeat can read it.")

    def __str__(self) -> str:
        return f"Form sent at {self.sent_at}"
