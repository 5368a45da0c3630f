"""What a player calls a unit in a campaign, and its picture. Both can be erased."""

from django.db import models

from .campaign import Member
from .picture import Picture

MAX_NICKNAME = 60


class UnitLook(models.Model):
    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="+", db_index=False)
    key = models.TextField(help_text="The unit's key in the log.")
    seq = models.PositiveIntegerField(default=0, help_text="The event at which it had that key.")
    nickname = models.CharField(max_length=MAX_NICKNAME, blank=True)
    picture = models.ForeignKey(Picture, null=True, on_delete=models.SET_NULL, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "key", "seq"], name="one_look_a_unit")]

    def __str__(self) -> str:
        return self.nickname or self.key
