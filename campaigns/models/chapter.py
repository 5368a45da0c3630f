from django.db import models

from rules.core.profiles import MAX_NAME

from .campaign import Campaign


class ChapterText(models.Model):
    """What an organizer wrote for a chapter, which can be erased. Its plan is in the campaign's log."""

    campaign = models.ForeignKey(Campaign, on_delete=models.CASCADE, related_name="+", db_index=False)
    round = models.PositiveIntegerField()
    title = models.CharField(max_length=MAX_NAME, blank=True)
    briefing = models.TextField(blank=True)
    held_back = models.BooleanField(default=False, help_text="Only organizers read it until the round opens.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "round"], name="one_text_a_chapter")]

    def __str__(self) -> str:
        return self.title
