"""Taking in what an archive holds beside the log: its list of contents, and its pictures."""

import codecs
import io
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

import msgspec
from django.utils import timezone

from campaigns import store
from campaigns.ledger import archive
from campaigns.ledger.archive import Archive
from campaigns.ledger.codec import JSON_ERRORS
from campaigns.models.base import new_id
from campaigns.models.picture import Picture
from campaigns.sizes import MEGABYTE
from rules.core.shapes import read
from rules.errors import BadInput

from .. import turns
from . import extras, pictures
from .archives import Contents

MAX_CONTENTS_BYTES = 128 * MEGABYTE
ABANDONED_AFTER = timedelta(days=1)


def contents_of(source: Archive) -> Contents:
    text = source.read(archive.CONTENTS, MAX_CONTENTS_BYTES).removeprefix(codecs.BOM_UTF8)
    try:
        contents = read(msgspec.json.decode(text), Contents)
    except BadInput as error:
        raise BadInput(archive.CONTENTS, str(error)) from None
    except JSON_ERRORS:
        raise BadInput(archive.CONTENTS, "is not valid JSON") from None
    if len(contents.pictures) > pictures.MAX_FOR_A_CAMPAIGN:
        raise BadInput("pictures", f"are past the limit of {pictures.campaign_limit()}")
    by_member = Counter(one.member for one in contents.pictures if one.member)
    if max(by_member.values(), default=0) > pictures.MAX_FOR_A_MEMBER:
        raise BadInput("pictures", f"are past the limit of {pictures.MAX_FOR_A_MEMBER} for one member")
    return contents


def new_ids(contents: Contents) -> dict[str, str]:
    """Returns an id on this server for each picture, by its id in the archive."""
    return {one.id: new_id() for one in contents.pictures}


@contextmanager
def staged(
    source: Archive | None, contents: Contents, ids: dict[str, str], arrival: extras.Arrival
) -> Iterator[list[Picture]]:
    """Stores the pictures that imported rows use, each in its own transaction, so play is not held up.

    Yields the rows to pass to `hand_over`. Any that are still in no campaign afterwards are deleted.
    """
    waiting, size = Picture.objects.filter(campaign=None), 0
    waiting.filter(created_at__lt=timezone.now() - ABANDONED_AFTER).delete()  # The server stopped part-way.
    taken = {one.id: one for one in contents.pictures if one.id not in arrival.pictures}
    rows = []
    try:
        for one in taken.values():
            assert source
            name = archive.picture_name(one.id)
            prepared = _prepared(io.BytesIO(source.read(name, pictures.MAX_BYTES)), one.kind, name)
            # Encoding a picture again can enlarge it a little, and a full campaign must still move.
            if (size := size + len(prepared.encoded.full)) > pictures.MAX_CAMPAIGN_BYTES * 1.1:
                raise BadInput("pictures", f"are past the limit of {pictures.campaign_limit()}")
            with store.atomic():
                row = pictures.insert(prepared, id=ids[one.id])
            row.campaign_id, row.member_id = arrival.id, arrival.member(one.member)
            row.created_at = timezone.now() if not 2000 < one.created_at.year < 3000 else one.created_at
            rows.append(row)
        yield rows
    finally:
        if rows:
            waiting.filter(pk__in=[row.pk for row in rows]).delete()


def hand_over(rows: list[Picture]) -> None:
    Picture.objects.bulk_update(rows, ["campaign", "member", "created_at"], batch_size=100)


def _prepared(file: io.BytesIO, kind: pictures.Kind, name: str) -> pictures.Prepared:
    while True:
        try:
            return pictures.encoded(file, kind, name)
        except turns.Busy:  # Players' uploads come first.
            time.sleep(turns.RETRY_SECONDS)
