"""The catalogues that a player has loaded. An army copies what it picks, so these rows are free to go."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from rules.core.profiles import MAX_NAME

from .account import User
from .base import Record


class Catalogue(Record):
    owner = models.ForeignKey(User, on_delete=models.CASCADE, related_name="catalogues")
    name = models.CharField(max_length=MAX_NAME)
    left_out = models.JSONField(default=list)
    guesses = models.JSONField(default=list)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    model_count = models.PositiveIntegerField()
    weapon_count = models.PositiveIntegerField()
    left_out_count = models.PositiveIntegerField()

    class Meta:
        ordering = ["name", "-created_at"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("catalogue", args=[self.pk])


class ArmouryEntry(Record):
    catalogue = models.ForeignKey(Catalogue, on_delete=models.CASCADE, related_name="entries")
    kind = models.CharField(max_length=6)
    words = models.TextField(help_text="Its name as it is searched, the same on every database.")
    unit_type = models.CharField(max_length=40, blank=True)
    data = models.JSONField(help_text="The model or weapon as an army file spells it.")

    class Meta:
        verbose_name_plural = "armoury entries"

    def __str__(self) -> str:
        return str(self.data["name"])
