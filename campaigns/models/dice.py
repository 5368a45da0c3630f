"""A battle's dice, counted, so that a season's statistics read no events."""

from django.db import models

from .event import Stream


class DiceCount(models.Model):
    """Only a cache: one that is missing or behind its stream is counted again from the log."""

    stream = models.OneToOneField(Stream, primary_key=True, on_delete=models.CASCADE, related_name="+")
    head = models.CharField(max_length=64, help_text="The hash of the last event counted.")
    sides = models.JSONField()

    def __str__(self) -> str:
        return f"Dice of {self.stream_id}"
