"""A player's army. A battle pins its own copy, so these rows are free to change."""

import hashlib

import msgspec
from django.db import models
from django.urls import reverse
from django.utils import timezone

from campaigns.rosters.imported import SourceLine
from rules.core import profiles

from .account import User
from .base import Record


class Army(Record):
    owner = models.ForeignKey(User, on_delete=models.CASCADE, related_name="armies")
    name = models.CharField(max_length=profiles.MAX_NAME)
    points = models.FloatField(null=True, help_text="The total that its source states, if it states one.")
    warnings = models.JSONField(default=list, help_text="Guesses that belong to no unit, until checked.")
    rule_texts = models.JSONField(default=dict, help_text="What its list says about each rule, by name.")
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    # Summed from the units when they are written, so that a list of armies reads none of them.
    total_points = models.FloatField()
    unit_count = models.PositiveIntegerField()
    model_count = models.PositiveIntegerField()
    incomplete_count = models.PositiveIntegerField(default=0, help_text="Units that cannot fight yet.")
    warning_count = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["-created_at", "id"]
        verbose_name_plural = "armies"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("army", args=[self.pk])

    def profile(self) -> profiles.Army:
        points = None if self.points is None else whole(self.points)
        units = tuple(unit.profile() for unit in self.units.all())
        return profiles.Army(name=self.name, points=points, units=units, rule_texts=self.rule_texts)


class ArmyUnit(Record):
    army = models.ForeignKey(Army, on_delete=models.CASCADE, related_name="units")
    position = models.PositiveIntegerField()
    data = models.JSONField(help_text="The unit as an army file spells it, already validated.")
    source = models.JSONField(default=list, help_text="Its profiles as the uploaded file had them.")
    warnings = models.JSONField(
        default=list, help_text="Guesses, until fixed or checked. Gaps are not stored."
    )

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["army", "position"], name="one_unit_a_position")]

    def __str__(self) -> str:
        return str(self.data["name"])

    def profile(self) -> profiles.Unit:
        return msgspec.convert(self.data, profiles.Unit)

    def source_lines(self) -> tuple[SourceLine, ...]:
        return msgspec.convert(self.source, tuple[SourceLine, ...])

    @property
    def revision(self) -> str:
        return fingerprint(self.data)


def fingerprint(content: object) -> str:
    """Changes whenever the content does, which is how a stale edit is noticed."""
    return hashlib.sha256(msgspec.json.encode(content, order="sorted")).hexdigest()[:16]


def whole(points: float) -> int | float:
    """The database hands 1845 back as 1845.0."""
    return int(points) if points == int(points) else points
