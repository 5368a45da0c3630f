"""Who plays a battle, and what a list shows of it. The battle itself is its stream of events."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from rules.core.profiles import MAX_NAME

from .account import User
from .army import Army
from .base import Record
from .campaign import Campaign, Member
from .event import Stream


class Battle(Record):
    class Status(models.TextChoices):
        WAITING = "waiting"
        DECLINED = "declined"
        PLAYING = "playing"
        FINISHED = "finished"
        ABANDONED = "abandoned"

    stream = models.OneToOneField(
        Stream, null=True, on_delete=models.PROTECT, help_text="It has the battle's id, once play starts."
    )
    host = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="+")
    campaign = models.ForeignKey(Campaign, null=True, on_delete=models.PROTECT, related_name="battles")
    game = models.PositiveIntegerField(null=True, help_text="Its number in the campaign.")
    dice = models.CharField(max_length=10)
    ruleset = models.TextField(help_text="As JSON, for the first event to pin.")
    ruleset_name = models.CharField(max_length=MAX_NAME, blank=True)
    mission = models.TextField(blank=True, default="", help_text="As JSON, for the first event to pin.")
    join_token = models.CharField(max_length=32, blank=True, db_index=True)
    watch_token = models.CharField(max_length=32, blank=True, db_index=True, help_text="For spectators.")
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    # Once play starts these follow the log, so that a list of battles replays none of them.
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    turn = models.PositiveIntegerField(default=1)
    first_points = models.IntegerField(default=0)
    second_points = models.IntegerField(default=0)
    winner = models.PositiveSmallIntegerField(null=True)

    class Meta:
        ordering = ["-created_at", "id"]

    def __str__(self) -> str:
        return f"Battle {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("battle", args=[self.pk])

    @property
    def points(self) -> tuple[int, int]:
        return self.first_points, self.second_points


class Seat(Record):
    """Events name a seat and never a person, so that it can be emptied or handed over."""

    battle = models.ForeignKey(Battle, on_delete=models.CASCADE, related_name="seats", db_index=False)
    side = models.PositiveSmallIntegerField()
    place = models.PositiveSmallIntegerField(default=0, help_text="0 for a side's first army, then allies.")
    user = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="seats")
    member = models.ForeignKey(Member, null=True, on_delete=models.PROTECT, related_name="+")
    army = models.ForeignKey(Army, null=True, on_delete=models.SET_NULL, related_name="+")
    army_name = models.CharField(max_length=MAX_NAME, blank=True)
    army_copy = models.JSONField(null=True, help_text="Its points and units, while the challenge waits.")
    accepted = models.BooleanField(default=False)
    delegated = models.BooleanField(default=False, help_text="Other players may act for this army too.")

    class Meta:
        ordering = ["side", "place"]
        constraints = [models.UniqueConstraint(fields=["battle", "side", "place"], name="one_seat_an_army")]

    def __str__(self) -> str:
        return f"Side {self.side} of {self.battle_id}"
