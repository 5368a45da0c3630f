"""A player's house rules. A battle pins its own copy, so deleting these rows changes no game."""

import msgspec
from django.db import models
from django.urls import reverse
from django.utils import timezone

from rules.core.ruleset import Ruleset

from .account import User
from .base import Record

MAX_RULESET_NAME = 100
MAX_VERSION_NOTE = 500


class SavedRuleset(Record):
    owner = models.ForeignKey(User, on_delete=models.CASCADE, related_name="rulesets")
    name = models.CharField(max_length=MAX_RULESET_NAME)
    latest = models.PositiveIntegerField(default=0, help_text="The number of its newest version.")
    saved_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-saved_at", "id"]

    def __str__(self) -> str:
        return f"{self.name} v{self.latest}"

    def get_absolute_url(self) -> str:
        return reverse("ruleset", args=[self.pk])


class RulesetVersion(models.Model):
    """Written once, and never changed."""

    saved = models.ForeignKey(SavedRuleset, on_delete=models.CASCADE, related_name="versions", db_index=False)
    number = models.PositiveIntegerField()
    data = models.TextField(help_text="The whole ruleset as JSON. Text, as jsonb would reorder its tables.")
    note = models.CharField(max_length=MAX_VERSION_NOTE, blank=True)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["saved", "number"], name="one_version_a_number")]

    def __str__(self) -> str:
        return self.label

    def get_absolute_url(self) -> str:
        return f"{self.saved.get_absolute_url()}?version={self.number}"

    @property
    def label(self) -> str:
        return f"{self.saved.name} v{self.number}"

    @property
    def key(self) -> str:
        """Names this very version in a menu or an address."""
        return f"{self.saved_id}.{self.number}"

    @property
    def ruleset(self) -> Ruleset:
        return msgspec.json.decode(self.data, type=Ruleset)
