"""A campaign's names and people, which can change or be erased. All that is played is in its stream."""

from datetime import datetime

from django.db import models
from django.urls import reverse
from django.utils import timezone

from rules.core.profiles import MAX_NAME

from .account import User
from .army import Army
from .base import Record
from .event import Stream

ARMY_FIELDS = ("army", "army_name", "proposed_army", "proposed_army_name")
"""What changes in a member's row when an army is enrolled or approved."""


class Campaign(Record):
    stream = models.OneToOneField(Stream, on_delete=models.PROTECT, help_text="It has the campaign's id.")
    name = models.CharField(max_length=MAX_NAME)
    description = models.TextField(blank=True)
    time_zone = models.CharField(max_length=64)
    public = models.BooleanField(default=False)
    ruleset_name = models.CharField(max_length=MAX_NAME, blank=True)
    invite_token = models.CharField(max_length=32, blank=True, db_index=True)
    invite_expires_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        ordering = ["-created_at", "id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("campaign", args=[self.pk])

    def rounds_url(self) -> str:
        return reverse("campaign-rounds", args=[self.pk])

    def game_url(self, number: int) -> str:
        return reverse("campaign-game", args=[self.pk, number])

    @property
    def live_invite(self) -> str:
        return _while_live(self.invite_token, self.invite_expires_at)


class Member(Record):
    """Its id is the seat that events name. It plays if the log has seated it, and otherwise watches."""

    campaign = models.ForeignKey(Campaign, on_delete=models.CASCADE, related_name="members")
    user = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="memberships")
    former_user = models.ForeignKey(
        User,
        null=True,
        on_delete=models.SET_NULL,
        related_name="+",
        help_text="Whose name it may still bear.",
    )
    name = models.CharField(max_length=MAX_NAME, blank=True)
    organizer = models.BooleanField(default=False)
    army_name = models.CharField(max_length=MAX_NAME, blank=True)
    proposed_army_name = models.CharField(max_length=MAX_NAME, blank=True)
    # The log holds the units. These lead to the texts of their rules, which it never holds.
    army = models.ForeignKey(Army, null=True, on_delete=models.SET_NULL, related_name="+")
    proposed_army = models.ForeignKey(Army, null=True, on_delete=models.SET_NULL, related_name="+")
    colour = models.CharField(max_length=7, blank=True, help_text="The army's own, as #rrggbb.")
    badge = models.ForeignKey("Picture", null=True, on_delete=models.SET_NULL, related_name="+")
    claim_token = models.CharField(max_length=32, blank=True, db_index=True)
    claim_expires_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        ordering = ["created_at", "id"]
        constraints = [models.UniqueConstraint(fields=["campaign", "user"], name="one_seat_a_campaign")]

    def __str__(self) -> str:
        return self.name or f"Former player {self.pk[:4]}"

    @property
    def badge_url(self) -> str:
        return reverse("campaign-picture", args=[self.campaign_id, self.badge_id]) if self.badge_id else ""

    @property
    def live_claim(self) -> str:
        return _while_live(self.claim_token, self.claim_expires_at)


def _while_live(token: str, expires_at: datetime | None) -> str:
    return token if expires_at and timezone.now() < expires_at else ""
