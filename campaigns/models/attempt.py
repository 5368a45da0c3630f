from django.db import models
from django.utils import timezone


class Attempt(models.Model):
    """A recent try at something throttled. In the database, so that every server process counts alike."""

    key = models.CharField(max_length=64, db_index=True)
    at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"Attempt at {self.at}"
