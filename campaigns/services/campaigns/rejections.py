"""Why a player's list was sent back. The log holds it, and the campaign's state does not."""

from campaigns.ledger.replay import CAMPAIGN
from campaigns.models.event import Event
from rules.campaign.commands import Approve
from rules.campaign.events import ArmyChanged

from ..battles.battle_logs import texts_of
from .access import Seen


def rejection(seen: Seen, seat: str) -> str | None:
    """Returns why this seat's latest list was rejected, which may be empty. None if it was not rejected."""
    mentions = Event.objects.filter(stream=seen.id, type="army_changed", line__contains=seat).order_by("-seq")
    for line in mentions.values_list("line", flat=True).iterator(chunk_size=20):
        event = CAMPAIGN.codec.decode(line)
        if isinstance(event, ArmyChanged) and getattr(event.command, "seat", None) == seat:
            if not isinstance(event.command, Approve) or event.command.approved:
                return None
            reason = event.command.reason or ""
            return texts_of(seen.id, [reason])[reason]
    return None
