"""Keeping, reading and deleting a campaign's pictures.

A picture is added in two steps: `prepare` is slow and holds no lock, and `keep` is quick, so it can share a
transaction with the row that shows the picture. Whoever deletes that row calls `discard`.
"""

from typing import IO, Literal, NamedTuple

from django.db.models import Count, Q, QuerySet, Sum

from campaigns import images, store
from campaigns.models import User
from campaigns.models.campaign import Member
from campaigns.models.picture import Picture, PictureFile
from campaigns.sizes import MEGABYTE, size_in_words
from rules.errors import BadInput

from .. import turns
from ..errors import Forbidden, NotFound, TooMany
from .access import Seen

Kind = Literal["map", "post", "unit", "badge"]

SIDES: dict[Kind, int] = {"map": 2400, "post": 1600, "unit": 1000, "badge": 256}
"""The longest side that is kept, in pixels."""
MAX_BYTES = images.MAX_BYTES
"""A view that takes a picture states this as its limit on uploads."""
MAX_FOR_A_MEMBER = 200
MAX_FOR_A_CAMPAIGN = 2000
MAX_CAMPAIGN_BYTES = 300 * MEGABYTE
"""With its log, they must fit in the archive that another server will take."""
ACCEPT = "image/jpeg,image/png,image/webp,image/gif"
"""For a file input. Given this list, an iPhone sends a HEIC photograph as a JPEG."""

_MISSING = "There is no such picture, or it is private."
_DECODING = turns.Gate()


class Prepared(NamedTuple):
    kind: Kind
    encoded: images.Encoded


class Shown(NamedTuple):
    id: str
    public: bool


def prepare(
    seen: Seen, file: IO[bytes], kind: Kind, *, field: str = "file", replacing: str | None = None
) -> Prepared:
    """Returns the upload re-encoded, if the viewer may add a picture and has room for one."""
    _check_room(seen, 0, replacing)
    return encoded(file, kind, field)


def encoded(file: IO[bytes], kind: Kind, field: str) -> Prepared:
    """Returns the file re-encoded.

    Pictures are decoded one at a time, so as not to slow play. It may raise Busy.
    """
    ticket = object()
    _DECODING.enter(ticket)
    try:
        return Prepared(kind, images.encode(file, SIDES[kind]))
    except BadInput as error:
        raise BadInput(field, error.message) from None
    finally:
        _DECODING.leave(ticket)


def keep(seen: Seen, prepared: Prepared, *, replacing: str | None = None) -> Picture:
    """Stores it as the viewer's, and deletes the picture whose id is `replacing`."""
    assert seen.me
    with store.locking(seen.id):
        _check_room(seen, len(prepared.encoded.full), replacing)
        discard(replacing)
        return insert(prepared, campaign_id=seen.id, member_id=seen.me.pk, uploader_id=seen.me.user_id)


def insert(prepared: Prepared, **owners: str | None) -> Picture:
    """Stores it with no check. Call it in a transaction."""
    full, small, width, height = prepared.encoded
    picture = Picture.objects.create(kind=prepared.kind, width=width, height=height, size=len(full), **owners)
    PictureFile.objects.create(picture=picture, full=full, small=small)
    return picture


def _check_room(seen: Seen, size: int, replacing: str | None) -> None:
    others = Picture.objects.filter(campaign=seen.id).exclude(pk=replacing or "")
    held = others.aggregate(
        all=Count("pk"), own=Count("pk", filter=Q(member=seen.seat.id)), bytes=Sum("size", default=0)
    )
    if held["own"] >= MAX_FOR_A_MEMBER:
        raise TooMany(f"You can keep {MAX_FOR_A_MEMBER} pictures in a campaign. Delete one first.")
    if held["all"] >= MAX_FOR_A_CAMPAIGN or held["bytes"] + size > MAX_CAMPAIGN_BYTES:
        raise TooMany(f"A campaign holds {campaign_limit()}. Delete some first.")


def campaign_limit() -> str:
    return f"{MAX_FOR_A_CAMPAIGN:,} pictures, of {size_in_words(MAX_CAMPAIGN_BYTES)} in all"


def discard(*picture_ids: str | None) -> None:
    """Deletes them with no check."""
    if ids := [one for one in picture_ids if one]:
        Picture.objects.filter(pk__in=ids).delete()


def delete(seen: Seen, picture_id: str) -> None:
    """Deletes a picture, for its uploader or an organizer."""
    picture = of(seen).filter(pk=picture_id).first()
    if picture is None:
        raise NotFound(_MISSING)
    if not (seen.organizes or seen.made(picture.uploader_id, picture.member_id)):
        raise Forbidden("Only its uploader or an organizer can delete a picture.")
    with store.atomic():
        discard(picture.pk)


def of(seen: Seen) -> QuerySet[Picture]:
    return Picture.objects.filter(campaign=seen.id)


def find(user: User | None, campaign_id: str, picture_id: str) -> Shown:
    """Returns a picture that the user may see.

    It does not read the campaign's state, as a page may show dozens.
    """
    found = Picture.objects.filter(pk=picture_id, campaign=campaign_id)
    public = found.values_list("campaign__public", flat=True).first()
    joined = Member.objects.filter(campaign=campaign_id, user=user)
    if public is None or not (public or (user and joined.exists())):
        raise NotFound(_MISSING)
    return Shown(picture_id, public)


def content(picture_id: str, *, small: bool = False) -> bytes:
    """Returns its bytes, with no check."""
    files = PictureFile.objects.filter(pk=picture_id)
    found = files.values_list("small" if small else "full", flat=True).first()
    if found is None:
        raise NotFound(_MISSING)
    return bytes(found)
