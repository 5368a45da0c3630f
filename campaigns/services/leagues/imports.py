"""Taking in a campaign that another server exported: the very same lines, so the very same hashes."""

import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

import msgspec
from django.db import IntegrityError

from campaigns import store
from campaigns.ledger.audit import audit, lines_of, streams_of
from campaigns.ledger.header import Header, MemberName
from campaigns.ledger.replay import BATTLE, CAMPAIGN
from campaigns.models import User
from campaigns.models.base import ID_LENGTH
from campaigns.models.battle import Battle, Seat
from campaigns.models.campaign import Campaign, Member
from campaigns.models.event import Stream
from campaigns.models.note import Note
from rules.battle.evolve import OutOfPlace
from rules.errors import BadInput
from rules.league.state import Game, League
from rules.profiles import MAX_NAME
from rules.shapes import plain

from .. import play
from ..errors import Conflict
from . import access, founding, members
from .access import Seen

MEGABYTE = 1024 * 1024
MAX_BYTES = 500 * MEGABYTE
"""Both as sent and as unpacked. It is room for a season of 100,000 events."""
MAX_LINES = 500_000
_BEST_DEFLATE_RATIO = 1032

_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"
_ID = re.compile(f"[a-z0-9]{{1,{ID_LENGTH}}}")
_SALT = re.compile("[0-9a-f]{1,32}")


def take_in(user: User, file: IO[bytes]) -> Seen:
    """All of it or none. The importer organizes it, and every other seat waits to be handed over."""
    founding.check_room(user)
    with _unpacked(file) as path:
        with path.open("rb") as first:
            _check_opening(lines_of(first))
        with path.open("rb") as whole:
            _check_sound(lines_of(whole))
        try:
            with path.open("rb") as again, store.atomic():
                campaign_id = _store(user, streams_of(lines_of(again)))
        except IntegrityError:
            raise Conflict("One of this campaign's battles or seats is already on this server.") from None
        except OutOfPlace as error:
            raise BadInput("", f"cannot be replayed: {error}") from None
    return access.get(user, campaign_id)


def _claims_too_much(file: IO[bytes]) -> bool:
    """A gzip file ends with its unpacked size. The count while unpacking catches one that lies."""
    packed = file.seek(0, io.SEEK_END)
    file.seek(max(0, packed - 4))
    return MAX_BYTES < int.from_bytes(file.read(4), "little") <= packed * _BEST_DEFLATE_RATIO


@contextmanager
def _unpacked(file: IO[bytes]) -> Iterator[Path]:
    """On disk, to be read more than once, and measured before any of it is parsed."""
    start = file.read(len(_ZIP))
    if start == _ZIP:
        raise BadInput("", "is a zip archive. Send the .jsonl file inside it, as it is or gzipped")
    too_large = BadInput("", f"is past the limit of {MAX_BYTES // MEGABYTE} MB, unpacked")
    if start[:2] == _GZIP and _claims_too_much(file):
        raise too_large
    file.seek(0)
    source: IO[bytes] | io.BufferedIOBase = (
        gzip.GzipFile(fileobj=file, mode="rb") if start[:2] == _GZIP else file
    )
    with TemporaryDirectory(prefix="fluffhammer-") as folder:
        path, feeds, returns = Path(folder, "campaign.jsonl"), 0, 0
        with path.open("wb") as copy:
            try:
                for piece in iter(partial(source.read, MEGABYTE), b""):
                    feeds, returns = feeds + piece.count(b"\n"), returns + piece.count(b"\r")
                    if copy.tell() + len(piece) > MAX_BYTES:
                        raise too_large
                    if max(feeds, returns) > MAX_LINES:
                        raise BadInput("", f"is past the limit of {MAX_LINES:,} lines")
                    copy.write(piece)
            except (EOFError, gzip.BadGzipFile, zlib.error):
                raise BadInput("", "is a gzip file that is cut off or damaged. Download it again") from None
        yield path


def _check_opening(lines: Iterable[bytes]) -> None:
    """What can be refused without waiting for the audit."""
    for header, _ in streams_of(lines):
        if header.kind != CAMPAIGN.name:
            raise BadInput("", "starts with a single battle's log. Export the whole campaign instead")
        if Stream.objects.filter(pk=_id(header.stream)).exists():
            raise Conflict("This campaign is already on this server, so nothing was imported.")
        break


def _check_sound(lines: Iterable[bytes]) -> None:
    report = audit(lines)
    if bad := report.first_bad:
        place = f"log {bad.stream}" if bad.seq is None else f"event {bad.seq} of log {bad.stream}"
        raise BadInput("", f"fails its audit at {place}. {bad.detail}")
    for stream in report.streams:
        if (rules := stream.checks["rules"]).status != "passed":
            raise BadInput("", f"holds the log {stream.stream}, which cannot be checked. {rules.detail}")


def _store(user: User, logs: Iterator[tuple[Header, Iterator[bytes]]]) -> str:
    header, lines = next(logs)
    row, league = _store_campaign(user, header, lines)
    wanted = {game.battle: game for game in league.games.values() if game.battle}
    for header, lines in logs:
        if header.kind != BATTLE.name or header.stream not in wanted:
            raise BadInput(
                "", f"holds the log {_id(header.stream)}, which is not one of its campaign's games"
            )
        _store_battle(row, wanted.pop(header.stream), header, lines)
    if wanted:
        raise BadInput("", f"is cut off: the battle of game {min(g.id for g in wanted.values())} is missing")
    members.renew_invite(user, row.pk)
    return row.pk


def _store_campaign(user: User, header: Header, lines: Iterable[bytes]) -> tuple[Campaign, League]:
    if header.details is None:
        raise BadInput("details", "is missing from the campaign's header")
    if len(header.members) >= members.MAX_MEMBERS:
        raise BadInput("members", f"is past the limit of {members.MAX_MEMBERS - 1:,} people")
    # Private at first: its players agreed to be shown on the old server, not on this one.
    details = founding.read_details(plain(header.details) | {"public": False})
    league = store.adopt(CAMPAIGN, header.stream, map(bytes.decode, lines))
    row = Campaign.objects.create(
        id=header.stream,
        stream_id=header.stream,
        ruleset_name=_name(header.ruleset_name),
        **msgspec.structs.asdict(details),
    )
    # Past organizers are kept for the names on their rulings. Spectators did nothing, and can join again.
    named = (one for one in header.members if one.role != "spectator" or one.id in league.players)
    Member.objects.bulk_create(
        Member(
            id=_id(one.id),
            campaign=row,
            name=_name(one.name),
            army_name=_name(one.army),
            proposed_army_name=_name(one.proposed_army),
        )
        for one in {one.id: one for one in chain(map(MemberName, league.players), named)}.values()
    )
    Member.objects.create(campaign=row, user=user, name=user.username, organizer=True)
    _store_notes(header)
    return row, league


def _store_battle(campaign: Campaign, game: Game, header: Header, lines: Iterable[bytes]) -> None:
    seats = {seat.side: seat for seat in header.seats}
    if seats.keys() != {0, 1}:
        raise BadInput("seats", f"must name sides 0 and 1 in the header of game {game.id}")
    battle = store.adopt(BATTLE, _id(header.stream), map(bytes.decode, lines))
    row = Battle.objects.create(
        id=header.stream,
        stream_id=header.stream,
        campaign=campaign,
        game=game.id,
        dice=battle.setup.dice,
        ruleset=msgspec.json.encode(battle.setup.ruleset).decode(),
        ruleset_name=_name(header.ruleset_name),
        **play.summary(battle),
    )
    Seat.objects.bulk_create(
        Seat(
            id=_id(seats[side].id),
            battle=row,
            side=side,
            member_id=member_id,
            army_name=_name(seats[side].army),
            accepted=True,
            delegated=True,
        )
        for side, member_id in enumerate(game.seats)
    )
    _store_notes(header)


def _store_notes(header: Header) -> None:
    if any("\x00" in note.text or not _SALT.fullmatch(note.salt) for note in header.notes.values()):
        raise BadInput("notes", f"holds one that no server wrote, in the header of {header.stream}")
    Note.objects.bulk_create(
        Note(stream_id=header.stream, digest=hashed, salt=note.salt, text=note.text)
        for hashed, note in header.notes.items()
    )


def _id(text: str) -> str:
    if not _ID.fullmatch(text):
        raise BadInput("", f"has the id {text[:40]!r}, which no server would have made")
    return text


def _name(text: str) -> str:
    """Headers are outside the chain, so the audit does not vouch for them."""
    if len(text) > MAX_NAME:
        raise BadInput("", f"has the name {text[:40]!r}, which is past the limit of {MAX_NAME} characters")
    return " ".join(text.replace("\x00", " ").split())
