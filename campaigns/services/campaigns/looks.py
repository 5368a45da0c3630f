"""An army's colour and badge, and its units' nicknames and pictures. Its player or an organizer sets them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from django.db.models import QuerySet

from campaigns import store
from campaigns.models.campaign import Member
from campaigns.models.unit_look import MAX_NICKNAME, UnitLook
from rules.errors import BadInput

from ..errors import Forbidden, TooMany
from . import pictures
from .access import Seen

MAX_UNIT_LOOKS = 300
"""For one player, counting units that have left the list."""

_COLOUR = re.compile("#[0-9a-f]{6}")


def must_own(seen: Seen, seat: str) -> Member:
    member = seen.member(seen.player(seat).id)
    if not seen.acts_for(seat):
        raise Forbidden("Only this army's player or an organizer can change how it looks.")
    return member


def read_colour(text: str) -> str:
    if text and not _COLOUR.fullmatch(text.lower()):
        raise BadInput("colour", "must be # and six hexadecimal digits, such as #2f7bd9")
    return text.lower()


def read_nickname(text: str) -> str:
    nickname = " ".join(text.replace("\x00", " ").split())
    if len(nickname) > MAX_NICKNAME:
        raise BadInput("nickname", f"is past the limit of {MAX_NICKNAME} characters")
    return nickname


def set_colour(seen: Seen, seat: str, colour: str) -> None:
    """Sets an army's own colour. With an empty one, the campaign chooses its colour again."""
    member = must_own(seen, seat)
    member.colour = read_colour(colour)
    with store.atomic():
        Member.objects.filter(pk=seat).update(colour=member.colour)


def set_badge(seen: Seen, seat: str, file: IO[bytes] | None, field: str = "file") -> None:
    """Sets an army's badge, or removes it if `file` is None."""
    member = must_own(seen, seat)
    prepared = None
    if file is not None:
        prepared = pictures.prepare(seen, file, "badge", field=field, replacing=member.badge_id)
    with store.locking(seen.id):  # Or two uploads at once could leave one picture behind.
        row = Member.objects.filter(pk=seat)
        pictures.discard(*row.values_list("badge", flat=True))
        member.badge = pictures.keep(seen, prepared) if prepared else None
        row.update(badge=member.badge)


def by_unit(seen: Seen, rows: QuerySet[UnitLook]) -> dict[tuple[str, str], UnitLook]:
    """Returns them by seat and present key, since a new list may have renamed a unit. The latest wins."""
    players = seen.campaign.players
    return {
        (one.member_id, players[one.member_id].present_key(one.key, seq=one.seq)): one
        for one in rows.order_by("seq", "pk")
        if one.member_id in players
    }


def of_units(seen: Seen, seat: str) -> dict[str, UnitLook]:
    """Returns the looks of a seat's units, by each unit's present key."""
    rows = UnitLook.objects.filter(member=seat).select_related("picture")
    return {key: look for (_, key), look in by_unit(seen, rows).items()}


@contextmanager
def _unit_look(seen: Seen, seat: str, key: str) -> Iterator[UnitLook]:
    with store.locking(seen.id):
        held = {name: one for name, one in of_units(seen, seat).items() if one.nickname or one.picture_id}
        unseen = UnitLook.objects.filter(member=seat).exclude(pk__in=[one.pk for one in held.values()])
        pictures.discard(*unseen.values_list("picture", flat=True))
        unseen.delete()
        look = held.get(key) or UnitLook(member_id=seat, key=key, seq=seen.campaign.seq)
        if look.pk is None and len(held) >= MAX_UNIT_LOOKS:
            raise TooMany(f"At most {MAX_UNIT_LOOKS} of a player's units can have a nickname or a picture.")
        yield look
        look.save()


def set_nickname(seen: Seen, seat: str, key: str, nickname: str) -> None:
    must_own(seen, seat)
    with _unit_look(seen, seat, key) as look:
        look.nickname = read_nickname(nickname)


def set_unit_picture(seen: Seen, seat: str, key: str, file: IO[bytes] | None, field: str = "file") -> None:
    """Sets a unit's picture, or removes it if `file` is None."""
    must_own(seen, seat)
    prepared = None
    if file is not None:
        old = of_units(seen, seat).get(key, UnitLook()).picture_id
        prepared = pictures.prepare(seen, file, "unit", field=field, replacing=old)
    with _unit_look(seen, seat, key) as look:
        pictures.discard(look.picture_id)
        look.picture = pictures.keep(seen, prepared) if prepared else None
