"""Units' nicknames and pictures."""

from collections import Counter
from typing import Annotated, Any

from django.db.models import QuerySet
from msgspec import Meta, Struct

from campaigns.models.campaign import Member
from campaigns.models.picture import Picture
from campaigns.models.unit_look import UnitLook
from rules.campaign.commands import MAX_PLAYERS
from rules.core.profiles import MAX_NAME
from rules.errors import BadInput

from .. import looks
from ..access import Seen
from ..extras import Arrival, Kind


class ExportedUnitLook(Struct, omit_defaults=True):
    member: str
    unit: Annotated[str, Meta(max_length=2 * MAX_NAME)]
    nickname: str = ""
    picture: str | None = None


def _export(seen: Seen) -> list[ExportedUnitLook]:
    rows = UnitLook.objects.filter(member__campaign=seen.id).exclude(nickname="", picture=None)
    return [
        ExportedUnitLook(seat, key, row.nickname, row.picture_id)
        for (seat, key), row in looks.by_unit(seen, rows).items()
    ]


def _arrive(arrival: Arrival, given: list[ExportedUnitLook]) -> list[UnitLook]:
    distinct = {(one.member, one.unit): one for one in given if one.member in arrival.campaign.players}
    if max(Counter(member for member, _ in distinct).values(), default=0) > looks.MAX_UNIT_LOOKS:
        raise BadInput("", f"is past the limit of {looks.MAX_UNIT_LOOKS} for one player")
    return [
        UnitLook(
            member_id=one.member,
            key=one.unit,
            seq=arrival.campaign.seq,
            nickname=looks.read_nickname(one.nickname),
            picture_id=arrival.picture(one.picture),
        )
        for one in distinct.values()
    ]


def _of_member(member: Member) -> list[QuerySet[Any]]:
    rows = UnitLook.objects.filter(member=member)
    return [
        Picture.objects.filter(pk__in=list(rows.exclude(picture=None).values_list("picture", flat=True))),
        rows,
    ]


KIND = Kind(
    name="unit_looks",
    shape=ExportedUnitLook,
    limit=MAX_PLAYERS * looks.MAX_UNIT_LOOKS,
    export=_export,
    arrive=_arrive,
    of_campaign=lambda campaign_id: [UnitLook.objects.filter(member__campaign=campaign_id)],
    of_member=_of_member,
)
