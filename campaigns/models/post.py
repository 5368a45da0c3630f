"""The chronicle's posts. They can be erased, so they are no part of the log."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from .account import User
from .base import Record
from .campaign import Campaign, Member
from .picture import Picture

MAX_TITLE = 120
MAX_CAPTION = 200


class Post(Record):
    campaign = models.ForeignKey(Campaign, on_delete=models.CASCADE, related_name="posts")
    member = models.ForeignKey(Member, null=True, on_delete=models.SET_NULL, related_name="+")
    author = models.ForeignKey(
        User, null=True, on_delete=models.CASCADE, related_name="+", help_text="Null after an import."
    )
    title = models.CharField(max_length=MAX_TITLE)
    text = models.TextField(blank=True, help_text="Markdown.")
    game = models.PositiveIntegerField(null=True, help_text="The number of the game that it is about.")
    round = models.PositiveIntegerField(help_text="The latest when it was written.")
    seq = models.PositiveIntegerField(help_text="The campaign's latest event when it was written.")
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    edited_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-created_at", "id"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("campaign-post", args=[self.campaign_id, self.pk])


class Photograph(models.Model):
    """A picture in a post."""

    picture = models.OneToOneField(Picture, primary_key=True, on_delete=models.CASCADE, related_name="+")
    post = models.ForeignKey(Post, on_delete=models.CASCADE, related_name="photographs")
    caption = models.CharField(max_length=MAX_CAPTION, blank=True)
    position = models.PositiveIntegerField()

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return self.caption
