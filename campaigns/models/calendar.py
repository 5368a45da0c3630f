"""When games are to be played, and the feeds that put that in players' calendars."""

from django.db import models

from .base import ID_LENGTH
from .campaign import Campaign, Member


class GameDate(models.Model):
    """A game's date.

    It affects no result, so it is not in the log. An agreed date stands while another is proposed.
    """

    campaign = models.ForeignKey(Campaign, on_delete=models.CASCADE, related_name="+", db_index=False)
    game = models.PositiveIntegerField()
    seats = models.CharField(max_length=64, help_text="The pair that it is for. It lapses if they change.")
    agreed = models.DateTimeField(null=True)
    proposed = models.DateTimeField(null=True)
    proposed_by = models.CharField(max_length=ID_LENGTH, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "game"], name="one_date_a_game")]

    def __str__(self) -> str:
        return f"Game {self.game}"


class CalendarFeed(models.Model):
    member = models.OneToOneField(Member, on_delete=models.CASCADE, related_name="+")
    token = models.CharField(max_length=32, blank=True, db_index=True)
    versions = models.JSONField(default=dict, help_text="By UID: a hash, its SEQUENCE, and when it changed.")

    def __str__(self) -> str:
        return self.member_id
