from django.db import models

from .account import User
from .event import Stream


class Note(models.Model):
    """The text of a note or a reason. Its event holds only the hash, so deleting this row erases it."""

    stream = models.ForeignKey(Stream, on_delete=models.CASCADE, related_name="+", db_index=False)
    author = models.ForeignKey(User, null=True, on_delete=models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64)
    salt = models.CharField(max_length=32)
    text = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["stream", "digest"], name="one_note_a_digest")]

    def __str__(self) -> str:
        return self.digest
