"""The one place where events are written, and where a stream's state is read back."""

import secrets
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from functools import lru_cache
from typing import Any, Generic

from django.db import connection, transaction
from django.utils import timezone
from msgspec.structs import replace

from rules.battle.events import Opened
from rules.battle.evolve import OutOfPlace
from rules.errors import BadInput, Impossible

from .ledger.chain import GENESIS, digest, note_digest
from .ledger.codec import JSON_ERRORS, E
from .ledger.replay import CHECKPOINT_EVERY, Kind, S
from .lookups import Lookup
from .models import User
from .models.dice import DiceCount
from .models.event import MAX_KEY_LENGTH, Checkpoint, Event, IdempotencyKey, Stream
from .models.note import Note

PAGE = 500
MAX_SEQ = 2**31 - 1

# SQLite's own waiting is a sleep and a retry, which starves some writers for seconds.
_sqlite_queue = threading.RLock()

_LOCKED = Lookup(lambda stream_id: Stream.objects.select_for_update().filter(pk=stream_id))
_ANSWERED = Lookup(
    lambda stream_id, user_id, key: IdempotencyKey.objects.filter(stream=stream_id, user=user_id, key=key),
    texts=3,
)
# Every action runs these two, and the ORM takes longer to write them than the database to run them.
_APPEND = "INSERT INTO campaigns_event (stream_id, seq, type, line) VALUES (%s, %s, %s, %s)"
_ADVANCE = """UPDATE campaigns_stream SET seq = %s, head = %s, origin = %s, snapshot = %s, secret = %s
    WHERE id = %s"""


@contextmanager
def atomic() -> Iterator[None]:
    """A transaction that may append."""
    with _sqlite_queue if connection.vendor == "sqlite" else nullcontext(), transaction.atomic():
        yield


class Writer(Generic[S, E]):
    """A stream that nobody else can append to until the transaction ends."""

    def __init__(self, kind: Kind[S, E], stream: Stream, state: S) -> None:
        self.kind = kind
        self.stream = stream
        self.state = state

    def append(self, event: E) -> E:
        event = _insert(self.kind, self.stream, event)
        self.state = self.kind.evolve(self.state, event)
        _checkpoint(self.kind, self.stream, event.seq, self.state)
        return event

    def keep_note(self, author: User, text: str) -> str:
        """Stores the text where it can be erased, and gives the hash that stands for it in an event."""
        salt = secrets.token_hex(16)
        hashed = note_digest(salt, text)
        Note.objects.create(stream=self.stream, author=author, digest=hashed, salt=salt, text=text)
        return hashed

    def answered(self, user: User, key: str, request: bytes) -> IdempotencyKey | None:
        """What this key got the first time, if it has been used."""
        if not 0 < len(key) <= MAX_KEY_LENGTH or not key.isprintable():
            raise BadInput("Idempotency-Key", f"must be 1 to {MAX_KEY_LENGTH} printable characters")
        first = next(iter(_ANSWERED(self.stream.pk, user.pk, key)), None)
        if first and first.fingerprint != digest(request):
            raise Impossible("key_reused", "That Idempotency-Key was already used for another action.")
        return first

    def remember(self, user: User, key: str, request: bytes, seq: int) -> None:
        IdempotencyKey.objects.create(
            stream=self.stream,
            user=user,
            key=key,
            fingerprint=digest(request),
            seq=seq,
            last_seq=self.stream.seq,
        )

    def _save(self) -> None:
        row = self.stream
        row.snapshot = self.kind.snapshot(self.state).decode()
        _run(_ADVANCE, row.seq, row.head, row.origin, row.snapshot, row.secret, row.pk)


@contextmanager
def opening(kind: Kind[S, E], stream_id: str, first: E) -> Iterator[Writer[S, E]]:
    with atomic():
        stream = Stream.objects.create(id=stream_id, kind=kind.name, head=GENESIS)
        named = replace(first, stream=stream_id)
        writer = Writer(kind, stream, kind.evolve(None, _insert(kind, stream, named)))
        stream.origin = stream.head
        yield writer
        writer._save()


@contextmanager
def writing(kind: Kind[S, E], stream_id: str) -> Iterator[Writer[S, E]]:
    """Locks a stream and yields its writer. All that the block does is stored together, or none of it."""
    with atomic():
        [stream] = _LOCKED(stream_id)
        writer, seq = Writer(kind, stream, state_of(kind, stream)), stream.seq
        yield writer
        if stream.seq != seq:
            writer._save()


@contextmanager
def locking(stream_id: str) -> Iterator[None]:
    """A transaction under the stream's lock, for changing the rows beside its log. It reads no state."""
    with atomic():
        list(Stream.objects.select_for_update().filter(pk=stream_id).values_list("pk"))
        yield


def _insert(kind: Kind[S, E], stream: Stream, event: E) -> E:
    at = timezone.now().strftime("%Y-%m-%dT%H:%M:%SZ")
    event, line = kind.codec.seal(event, seq=stream.seq + 1, prev=stream.head, at=at)
    _run(_APPEND, stream.pk, event.seq, event.type, line.decode())
    stream.seq, stream.head = event.seq, digest(line)
    return event


def _run(statement: str, *values: str | int) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement, values)


def _checkpoint(kind: Kind[S, E], stream: Stream, seq: int, state: S) -> None:
    if seq % CHECKPOINT_EVERY == 0:
        Checkpoint.objects.create(stream=stream, seq=seq, snapshot=kind.snapshot(state).decode())


_LINES = Lookup(
    lambda stream_id, first, last: (
        Event.objects.filter(stream_id=stream_id, seq__gte=first, seq__lte=last)
        .order_by("seq")
        .values_list("line")
    ),
    numbers=2,
)


def lines(stream_id: str, first: int, last: int) -> list[str]:
    return [line for (line,) in _LINES.tuples(stream_id, min(first, MAX_SEQ), min(last, MAX_SEQ))]


def pages(stream_id: str, last: int, first: int = 1) -> Iterator[list[str]]:
    """Yields the lines a page at a time. Each page is one query, so a slow reader holds no cursor open."""
    for start in range(first, last + 1, PAGE):
        yield lines(stream_id, start, min(last, start + PAGE - 1))


def each_line(stream_id: str, last: int, first: int = 1) -> Iterator[str]:
    """Yields the stored lines, which it reads a page at a time."""
    for page in pages(stream_id, last, first):
        yield from page


def events(kind: Kind[S, E], stream_id: str, last: int) -> Iterator[E]:
    """Yields the events from the first to event `last`."""
    return map(kind.codec.decode, each_line(stream_id, last))


def event_at(kind: Kind[S, E], stream_id: str, seq: int) -> E:
    return kind.codec.decode(lines(stream_id, seq, seq)[0])


def last_stored(stream_id: str) -> int:
    """Returns the number of the last event in the events' own table, whatever the stream's row says."""
    found = Event.objects.filter(stream_id=stream_id).order_by("-seq")
    return found.values_list("seq", flat=True).first() or 0


@lru_cache(maxsize=256)
def _opened(kind: Kind[Any, Any], stream_id: str, origin: str) -> Any:
    """Returns the state after the first event.

    `origin` is in the cache's key because an opening may be rolled back, and another take its id.
    """
    return kind.replay(lines(stream_id, 1, 1))


def restored(kind: Kind[S, E], stream: Stream, snapshot: str, first_line: str = "") -> S | None:
    """Returns the state in a snapshot, or None if this release cannot read it.

    A caller that has the stream's `first_line` saves a query.
    """
    with suppress(*JSON_ERRORS):
        opened = kind.replay([first_line]) if first_line else _opened(kind, stream.pk, stream.origin)
        return kind.restore(opened, snapshot)
    return None


def state_of(kind: Kind[S, E], stream: Stream) -> S:
    return restored(kind, stream, stream.snapshot) or state_at(kind, stream, stream.seq)[0]


def state_at(kind: Kind[S, E], stream: Stream, seq: int) -> tuple[S, str]:
    """The state just after event `seq`, and that event's hash."""
    kept = Checkpoint.objects.filter(stream=stream, seq__lt=seq).order_by("-seq").first()
    if kept and (state := restored(kind, stream, kept.snapshot)):
        since = lines(stream.pk, kept.seq + 1, seq)
        return kind.replay(since, state), digest(since[-1].encode())
    since = lines(stream.pk, 1, seq)
    return kind.replay(since), digest(since[-1].encode())


def rebuild(kind: Kind[S, E], stream_id: str) -> S:
    """Works out the stream's row and checkpoints afresh. A broken chain is refused, and left as evidence."""
    with atomic():
        stream = Stream.objects.select_for_update().get(pk=stream_id)
        Checkpoint.objects.filter(stream=stream).delete()
        DiceCount.objects.filter(stream=stream).delete()
        state, seq, head = None, stream.seq, stream.head
        stored = each_line(stream_id, last_stored(stream_id))
        for _, _, state in _followed(kind, stream, stored):  # noqa: B007
            if stream.seq == seq and stream.head != head:
                raise OutOfPlace(f"event {seq} is not the one that was last appended")
        if state is None or stream.seq < seq:
            raise OutOfPlace(f"the events after {stream.seq} are missing")
        Writer(kind, stream, state)._save()
    return state


def adopt(kind: Kind[S, E], stream_id: str, given: Iterable[str]) -> S:
    """Stores another server's lines unchanged as a new stream, and returns its state.

    It has no secret seed.
    """
    with atomic():
        stream = Stream.objects.create(id=stream_id, kind=kind.name, head=GENESIS)
        state, waiting = None, []
        for line, event, state in _followed(kind, stream, given):  # noqa: B007
            waiting.append(Event(stream_id=stream_id, seq=event.seq, type=event.type, line=line))
            if len(waiting) == PAGE:
                Event.objects.bulk_create(waiting)
                waiting.clear()
        if state is None:
            raise OutOfPlace("the log has no events")
        Event.objects.bulk_create(waiting)
        Writer(kind, stream, state)._save()
    return state


def is_start_of(stream: Stream, given: Sequence[str]) -> bool:
    """Whether a sound log holds all of the stream's events, and perhaps more."""
    return len(given) >= stream.seq and digest(given[stream.seq - 1].encode()) == stream.head


def extend(kind: Kind[S, E], stream_id: str, given: Sequence[str]) -> S:
    """Returns the state after adding what another server appended. `given` is its whole log."""
    with atomic():
        [stream] = _LOCKED(stream_id)
        if not is_start_of(stream, given):
            raise OutOfPlace(f"event {stream.seq} is not the one that was last appended")
        added = ((line, kind.codec.decode(line)) for line in given[stream.seq :])
        Event.objects.bulk_create(
            (Event(stream=stream, seq=event.seq, type=event.type, line=line) for line, event in added), PAGE
        )
        return rebuild(kind, stream_id)


def _followed(kind: Kind[S, E], stream: Stream, given: Iterable[str]) -> Iterator[tuple[str, E, S]]:
    """Each line, its event and the state after it. The stream's row and checkpoints keep step."""
    state, stream.seq, stream.head = None, 0, GENESIS
    for line in given:
        event = kind.codec.decode(line)
        if (event.seq, event.prev) != (stream.seq + 1, stream.head):
            raise OutOfPlace(f"the chain breaks after event {stream.seq}")
        if isinstance(event, Opened) and event.stream not in ("", stream.pk):
            raise OutOfPlace(f"these are the events of the log {event.stream[:64]}")
        state, stream.seq, stream.head = kind.evolve(state, event), event.seq, digest(line.encode())
        if event.seq == 1:
            stream.origin = stream.head
        _checkpoint(kind, stream, event.seq, state)
        yield line, event, state
