"""A mission that someone wrote. A battle pins its own copy, so changing this row changes no game."""

import msgspec
from django.db import models
from django.utils import timezone

from rules.core.missions import MAX_SLUG, Mission
from rules.core.profiles import MAX_NAME

from .account import User
from .base import Record


class SavedMission(Record):
    owner = models.ForeignKey(User, on_delete=models.CASCADE, related_name="missions")
    slug = models.CharField(max_length=MAX_SLUG, unique=True)
    name = models.CharField(max_length=MAX_NAME)
    data = models.TextField(help_text="The whole mission as JSON.")
    saved_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-saved_at", "id"]

    def __str__(self) -> str:
        return self.name

    @property
    def mission(self) -> Mission:
        return msgspec.json.decode(self.data, type=Mission)
