"""Reading a battle's log: a stretch of it, or all of it as an export."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from campaigns import store
from campaigns.ledger.codec import line_of
from campaigns.ledger.header import FORMAT, Header, NoteText, SeatName
from campaigns.ledger.replay import BATTLE
from campaigns.models.note import Note
from rules.battle import events as e
from rules.battle.commands import Command

from .. import turns
from .seats import BattleListing, Viewer, listing_of

ERASED = "(erased)"
MUCH_TEXT = 300_000
"""In characters: over two hundred ordinary events, or a few with thousands of dice."""


@dataclass(frozen=True)
class Logged:
    """An event, with the texts of its note and override.

    An action's own are preferred to its last answer's.
    """

    event: e.BattleEvent
    note: str = ""
    override: str = ""


def events(viewer: Viewer, battle_id: str, first: int = 1, last: int | None = None) -> list[Logged]:
    """Events `first` to `last`, oldest first."""
    return events_of(listing_of(viewer, battle_id), first, last)


def events_of(listing: BattleListing, first: int = 1, last: int | None = None) -> list[Logged]:
    stream = listing.stream
    first, last = max(1, first), stream.seq if last is None else max(0, min(last, stream.seq))
    return logged_in(stream.pk, store.lines(stream.pk, min(first, last + 1), last))


def logged_in(stream_id: str, lines: Sequence[str]) -> list[Logged]:
    """Returns the events in these lines, with their notes. If the lines are long, it waits for a turn."""
    if sum(map(len, lines)) > MUCH_TEXT:
        turns.take()
    found = [BATTLE.codec.decode(line) for line in lines]
    hashes = [(hash_in(event, "note"), hash_in(event, "override")) for event in found]
    texts = texts_of(stream_id, (hashed for pair in hashes for hashed in pair))
    return [Logged(event, texts[note], texts[why]) for event, (note, why) in zip(found, hashes, strict=True)]


def hash_in(event: e.BattleEvent, field: str) -> str:
    given: list[Command | None] = []
    if isinstance(event, e.Resolved):
        given.append(event.declared)
    if isinstance(event, e.Decided):
        given.append(event.command)
    return next((hashed for command in given if (hashed := getattr(command, field, None))), "")


def texts_of(stream_id: str, hashes: Iterable[str]) -> dict[str, str]:
    if not (wanted := set(hashes) - {""}):
        return {"": ""}
    kept = Note.objects.filter(stream_id=stream_id, digest__in=wanted).values_list("digest", "text")
    return {"": ""} | dict.fromkeys(wanted, ERASED) | dict(kept)


def export(viewer: Viewer, battle_id: str) -> Iterator[bytes]:
    """Returns the log so far as pieces of JSON Lines. Any refusal is raised before the first piece."""
    return exported(header(listing_of(viewer, battle_id)))


def header(listing: BattleListing) -> Header:
    stream = listing.stream
    members = dict(listing.row.seats.values_list("pk", "member")) if listing.row.campaign_id else {}
    return Header(
        format=FORMAT,
        stream=stream.pk,
        events=stream.seq,
        head=stream.head,
        kind=stream.kind,
        ruleset_name=listing.row.ruleset_name,
        seats=tuple(
            SeatName(one.seat, one.side, one.player, one.army, members.get(one.seat) or "", one.place)
            for one in (*listing.sides, *listing.allies)
        ),
        notes=notes_of(stream.pk),
        campaign=listing.row.campaign_id,
        game=listing.row.game,
    )


def notes_of(stream_id: str) -> dict[str, NoteText]:
    notes = Note.objects.filter(stream_id=stream_id).order_by("pk")
    return {note.digest: NoteText(note.salt, note.text) for note in notes}


def exported(heading: Header) -> Iterator[bytes]:
    yield line_of(heading) + b"\n"
    for page in store.pages(heading.stream, heading.events):
        yield "".join(f"{line}\n" for line in page).encode()
