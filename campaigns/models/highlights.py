"""What a game's recap needs from its battle, so that the chronicle reads no battle twice."""

from django.db import models

from .event import Stream


class KeptHighlights(models.Model):
    """Only a cache: one that is missing, or is of another head, is worked out again."""

    stream = models.OneToOneField(Stream, primary_key=True, on_delete=models.CASCADE, related_name="+")
    head = models.CharField(max_length=64, help_text="The hash of the last event that they cover.")
    highlights = models.JSONField()

    def __str__(self) -> str:
        return f"Highlights of {self.stream_id}"
