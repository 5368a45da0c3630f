"""Reading a battle's log: a stretch of it, or all of it as an export."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from campaigns import store
from campaigns.ledger.codec import line_of
from campaigns.ledger.header import FORMAT, Header, NoteText, SeatName
from campaigns.ledger.replay import BATTLE
from campaigns.models.note import Note
from rules.battle import events as e
from rules.battle.commands import Command

from .seats import Listed, Viewer, listing

ERASED = "(erased)"


@dataclass(frozen=True)
class Logged:
    """An event, with the texts that its hashes stand for. An action's own come before its last answer's."""

    event: e.BattleEvent
    note: str = ""
    override: str = ""


def events(viewer: Viewer, battle_id: str, first: int = 1, last: int | None = None) -> list[Logged]:
    """Events `first` to `last`, oldest first."""
    return events_of(listing(viewer, battle_id), first, last)


def events_of(listed: Listed, first: int = 1, last: int | None = None) -> list[Logged]:
    stream = listed.stream
    first, last = max(1, first), stream.seq if last is None else max(0, min(last, stream.seq))
    found = [BATTLE.codec.decode(line) for line in store.lines(stream.pk, min(first, last + 1), last)]
    hashes = [(hash_in(event, "note"), hash_in(event, "override")) for event in found]
    texts = texts_of(stream.pk, (hashed for pair in hashes for hashed in pair))
    return [Logged(event, texts[note], texts[why]) for event, (note, why) in zip(found, hashes, strict=True)]


def hash_in(event: e.BattleEvent, field: str) -> str:
    given: list[Command | None] = []
    if isinstance(event, e.Resolved):
        given.append(event.declared)
    if isinstance(event, e.Decided):
        given.append(event.command)
    return next((hashed for command in given if (hashed := getattr(command, field, None))), "")


def texts_of(stream_id: str, hashes: Iterable[str]) -> dict[str, str]:
    wanted = set(hashes) - {""}
    kept = Note.objects.filter(stream_id=stream_id, digest__in=wanted).values_list("digest", "text")
    return {"": ""} | dict.fromkeys(wanted, ERASED) | dict(kept)


def export(viewer: Viewer, battle_id: str) -> Iterator[bytes]:
    """JSON Lines, in pieces, up to the event that is latest now. A refusal comes before the first piece."""
    return exported(header(listing(viewer, battle_id)))


def header(listed: Listed) -> Header:
    stream = listed.stream
    members = dict(listed.row.seats.values_list("side", "member")) if listed.row.campaign_id else {}
    return Header(
        format=FORMAT,
        stream=stream.pk,
        events=stream.seq,
        head=stream.head,
        kind=stream.kind,
        ruleset_name=listed.row.ruleset_name,
        seats=tuple(
            SeatName(side.seat, n, side.player, side.army, members.get(n) or "")
            for n, side in enumerate(listed.sides)
        ),
        notes=notes_of(stream.pk),
        campaign=listed.row.campaign_id,
        game=listed.row.game,
    )


def notes_of(stream_id: str) -> dict[str, NoteText]:
    notes = Note.objects.filter(stream_id=stream_id).order_by("pk")
    return {note.digest: NoteText(note.salt, note.text) for note in notes}


def exported(heading: Header) -> Iterator[bytes]:
    yield line_of(heading) + b"\n"
    for page in store.pages(heading.stream, heading.events):
        yield "".join(f"{line}\n" for line in page).encode()
