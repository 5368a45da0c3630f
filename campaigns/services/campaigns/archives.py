"""Writing a campaign's archive: a zip of its log, its extras and its pictures."""

import io
import time
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from campaigns.ledger import archive
from campaigns.ledger.header import Extras
from campaigns.models import User
from campaigns.models.base import ID_LENGTH

from .. import turns
from ..errors import NotFound
from . import access, extras, logs, pictures


class ArchivedPicture(Struct):
    id: Annotated[str, Meta(max_length=ID_LENGTH)]
    kind: pictures.Kind
    member: str | None
    created_at: Annotated[datetime, Meta(tz=True)]


class Contents(Struct):
    format: Literal["fluffhammer-archive/1"] = "fluffhammer-archive/1"
    extras: Extras = {}
    pictures: list[ArchivedPicture] = []


class _Outflow(io.RawIOBase):
    """Holds what the zip writer has written since it was last asked."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self._pieces.append(bytes(data))
        return len(data)

    def taken(self) -> bytes:
        pieces, self._pieces = self._pieces, []
        return b"".join(pieces)


def export(user: User | None, campaign_id: str) -> Iterator[bytes]:
    """Returns a zip file in pieces, with one picture in memory at a time.

    Any refusal comes before the first.
    """
    seen = access.get(user, campaign_id)
    turns.take()
    # Before the log, so that nothing here can name a game or a seat that the log lacks.
    contents = Contents(extras=extras.exported(seen))
    listed = pictures.of(seen).values_list("pk", "kind", "member", "created_at")
    held = [ArchivedPicture(*row) for row in listed]  # type: ignore[arg-type]
    return filter(None, _pieces(logs.export(user, campaign_id), contents, held))


def _pieces(log: Iterator[bytes], contents: Contents, held: list[ArchivedPicture]) -> Iterator[bytes]:
    outflow = _Outflow()

    def entry(name: str) -> zipfile.ZipInfo:
        info = zipfile.ZipInfo(name, time.gmtime()[:6])
        # Even pictures are deflated, since some readers cannot find the end of a streamed file otherwise.
        info.compress_type, info.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
        return info

    with zipfile.ZipFile(outflow, "w") as packed:
        with packed.open(entry(archive.LOG), "w") as file:
            for piece in log:
                file.write(piece)
                yield outflow.taken()
        for one in held:
            with suppress(NotFound):  # It was deleted meanwhile.
                packed.writestr(
                    entry(archive.picture_name(one.id)), pictures.content(one.id), compresslevel=0
                )
                contents.pictures.append(one)
            yield outflow.taken()
        packed.writestr(entry(archive.CONTENTS), msgspec.json.encode(contents))
    yield outflow.taken()
