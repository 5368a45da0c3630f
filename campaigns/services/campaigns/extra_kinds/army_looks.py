"""Armies' colours and badges. They are fields of the members' rows."""

from django.db.models import Model
from msgspec import Struct

from campaigns.models.picture import Picture
from rules.campaign.commands import MAX_PLAYERS

from .. import looks
from ..access import Seen
from ..extras import Arrival, Kind


class ExportedArmyLook(Struct, omit_defaults=True):
    member: str
    colour: str = ""
    badge: str | None = None


def _export(seen: Seen) -> list[ExportedArmyLook]:
    return [
        ExportedArmyLook(one.pk, one.colour, one.badge_id)
        for one in seen.people
        if one.colour or one.badge_id
    ]


def _arrive(arrival: Arrival, given: list[ExportedArmyLook]) -> list[Model]:
    for one in {one.member: one for one in given}.values():
        if member := arrival.members.get(one.member):
            member.colour, member.badge_id = looks.read_colour(one.colour), arrival.picture(one.badge)
    return []


KIND = Kind(
    name="army_looks",
    shape=ExportedArmyLook,
    limit=MAX_PLAYERS,
    export=_export,
    arrive=_arrive,
    of_campaign=lambda _: [],
    of_member=lambda member: [Picture.objects.filter(pk=member.badge_id or "")],
)
