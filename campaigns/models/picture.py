"""A campaign's pictures. They are in the database, so that a backup carries them."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from .account import User
from .base import Record
from .campaign import Campaign, Member


class Picture(Record):
    """A picture is deleted with its uploader's account, so a row that shows one must use SET_NULL."""

    campaign = models.ForeignKey(
        Campaign,
        null=True,
        on_delete=models.CASCADE,
        related_name="pictures",
        help_text="Null while its campaign is being imported.",
    )
    member = models.ForeignKey(Member, null=True, on_delete=models.SET_NULL, related_name="+")
    uploader = models.ForeignKey(
        User, null=True, on_delete=models.CASCADE, related_name="+", help_text="Null after an import."
    )
    kind = models.CharField(max_length=16)
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    size = models.PositiveIntegerField(help_text="In bytes.")
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        ordering = ["created_at", "id"]

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("campaign-picture", args=[self.campaign_id, self.pk])

    @property
    def small_url(self) -> str:
        return f"{self.get_absolute_url()}?small=true"


class PictureFile(models.Model):
    """The bytes, in a table of their own so that no list of pictures loads them."""

    picture = models.OneToOneField(Picture, primary_key=True, on_delete=models.CASCADE, related_name="+")
    small = models.BinaryField()
    full = models.BinaryField()

    def __str__(self) -> str:
        return str(self.pk)
