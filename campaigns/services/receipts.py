"""What a browser needs to check a battle or a campaign against the receipts that it has kept."""

from collections.abc import Sequence

from django.db.models import Q
from msgspec import Struct

from campaigns import store
from campaigns.ledger.audit.links import Links
from campaigns.ledger.chain import Receipt, digest
from campaigns.ledger.header import FORMAT, Header
from campaigns.models import User
from campaigns.models.event import Event, Stream
from rules.errors import BadInput

from . import turns
from .battles.audits import read_receipts
from .battles.seats import Viewer, listing_of
from .campaigns import access, deletion

LINES_AT_ONCE = 200
RECEIPTS_AT_ONCE = 30
"""They come in an address, whose length servers limit."""


class Stretch(Struct):
    """Part of a log, as the exact lines that are hashed."""

    events: int
    """How many the whole log has."""
    first: int
    lines: list[str]
    broken_at: int | None
    """The first event of the whole log that does not fit its chain, if that was asked."""


def battle_stretch(viewer: Viewer, battle_id: str, first: int, whole: bool) -> Stretch:
    """Returns the lines from event `first`, or the last line of a log that ends before it.

    With `whole`, all of the chain is checked too.
    """
    return _stretch(listing_of(viewer, battle_id).stream, first, whole)


def campaign_stretch(user: User | None, campaign_id: str, first: int, whole: bool) -> Stretch:
    """Returns the same for a campaign's own log."""
    return _stretch(access.get(user, campaign_id).row.stream, first, whole)


def _stretch(stream: Stream, first: int, whole: bool) -> Stretch:
    events = store.last_stored(stream.pk)
    first = max(1, min(first, events))
    lines = store.lines(stream.pk, first, min(events, first + LINES_AT_ONCE - 1))
    return Stretch(events, first, lines, _broken_at(stream) if whole else None)


def _broken_at(stream: Stream) -> int | None:
    """Returns the first event that does not fit the chain, if any.

    An old event that was edited in place leaves every later hash as it was, so the whole log is read.
    """
    if stream.seq > turns.LONG_LOG:
        turns.take()
    links = Links(Header(format=FORMAT, stream=stream.pk, events=stream.seq, head=stream.head), ())
    for line in store.each_line(stream.pk, stream.seq):
        links.add(line.encode())
    return links.chain().seq


def unmatched(texts: Sequence[str]) -> list[str]:
    """Returns the receipts that fit no battle or campaign here, nor an empty one that was deleted.

    Anyone may ask, as only someone who has seen a log can know its hashes. So a browser can tell a log that
    is gone from one that is now closed to it, and an outsider cannot.
    """
    if len(texts) > RECEIPTS_AT_ONCE:
        raise BadInput("receipt", f"give at most {RECEIPTS_AT_ONCE} at once")
    receipts, places = read_receipts(texts), Q(pk__in=())
    for receipt in receipts:
        places |= Q(stream_id=receipt.stream, seq=receipt.seq)
    lost = Q(stream__battle=None, stream__campaign=None)
    deleted = Q(stream__in=deletion.deleted_among({receipt.stream for receipt in receipts}))
    found = Event.objects.filter(places).filter(~lost | deleted)
    held = {
        Receipt(stream, seq, digest(line.encode()))
        for stream, seq, line in found.values_list("stream_id", "seq", "line")
    }
    return [str(receipt) for receipt in receipts if receipt not in held]
