"""Importing a campaign that another server exported. Its lines are stored unchanged, with their hashes.

On SQLite every battle waits while anything is written. So everything is checked first, each battle's events
are stored on their own, and the campaign appears in one last step. Until then nothing refers to those events.
"""

import re
from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, groupby
from pathlib import Path
from typing import IO

import msgspec
from django.db import IntegrityError
from msgspec.structs import replace

from campaigns import store
from campaigns.ledger.audit.export import audit, lines_of, streams_of
from campaigns.ledger.header import Header, MemberName
from campaigns.ledger.replay import BATTLE, CAMPAIGN
from campaigns.models import User
from campaigns.models import campaign as rows
from campaigns.models.base import ID_LENGTH
from campaigns.models.battle import Battle, Seat
from campaigns.models.campaign import Member
from campaigns.models.event import Stream
from campaigns.models.note import Note
from campaigns.narration.names import listed
from rules.battle.evolve import OutOfPlace
from rules.campaign.commands import MAX_GAMES
from rules.campaign.state import Campaign, Game
from rules.core.profiles import MAX_NAME
from rules.core.shapes import plain
from rules.errors import BadInput

from ..battles import play
from ..errors import Conflict
from ..missions import missions
from . import access, archive_imports, archives, deletion, extras, founding, members
from .access import Seen
from .unpacking import archive_in, unpacked

MAX_EVENTS = 60_000
"""In one log, which is stored under one lock. No server lets a campaign's or a battle's grow so long."""

_ID = re.compile(f"[a-z0-9]{{1,{ID_LENGTH}}}")
_SALT = re.compile("[0-9a-f]{1,32}")
_TAKEN = "One of this campaign's battles or seats is already on this server."


@dataclass(frozen=True)
class Imported(Seen):
    warnings: list[str]
    """About anything that was not imported."""


def take_in(user: User, file: IO[bytes]) -> Imported:
    """Imports all of a campaign or none.

    The importer organizes it, and the other seats wait to be handed over.
    """
    founding.check_room(user)
    source = archive_in(file)
    with unpacked(file, source) as path, closing(_logs(path)) as logs:
        headers = _headers(path)
        with path.open("rb") as whole:
            _check_sound(lines_of(whole))
        own, *fought = headers
        lines = next(logs)
        campaign = CAMPAIGN.replay(lines)
        games = _games(campaign, fought)
        row, people = _row(own), _members(own, campaign)
        people.append(Member(campaign_id=own.stream, user=user, name=user.username, organizer=True))
        seats = [seat for header in fought for seat in _seats(header, games[header.stream])]
        notes = [note for header in headers for note in _notes(header)]
        _check_free(fought, people, seats)
        contents = (
            archive_imports.contents_of(source) if source else archives.Contents(extras=own.extras or {})
        )
        picture_ids = archive_imports.new_ids(contents)
        arrival = extras.Arrival(row.pk, campaign, {one.pk: one for one in people}, dict(picture_ids))
        extra_rows = extras.arriving(arrival, contents.extras)
        store_log = store.extend if _was_deleted(row.pk, lines) else store.adopt
        try:
            with archive_imports.staged(source, contents, picture_ids, arrival) as pictures:
                battles = [
                    _stored_battle(row, games[header.stream], header, events)
                    for header, events in zip(fought, logs, strict=True)
                ]
                with store.atomic():
                    store_log(CAMPAIGN, row.pk, lines)
                    row.save(force_insert=True)
                    Member.objects.bulk_create(people)
                    archive_imports.hand_over(pictures)
                    Battle.objects.bulk_create(battles)
                    Seat.objects.bulk_create(seats)
                    Note.objects.bulk_create(notes)
                    for model, alike in groupby(extra_rows, lambda one: type(one)):
                        model._default_manager.bulk_create(alike)
                    members.renew_invite(user, row.pk)
        except (IntegrityError, OutOfPlace):
            raise Conflict(_TAKEN) from None
    warnings = _left_behind({} if source else own.left_out or {}, extras.unknown(contents.extras))
    return Imported(**vars(access.get(user, row.pk)), warnings=warnings)


def _left_behind(left_out: dict[str, int], unknown: dict[str, int]) -> list[str]:
    sentences = (
        (left_out, "This file was only the log, so it left behind {}, which the campaign's archive holds."),
        (unknown, "The file is from a later release, so this one left behind {}."),
    )
    return [text.format(listed(extras.in_words(counts))) for counts, text in sentences if counts]


def _logs(path: Path) -> Generator[list[str], None, None]:
    with path.open("rb") as file:
        for _, lines in streams_of(lines_of(file)):
            yield [line.decode() for line in lines]


def _headers(path: Path) -> list[Header]:
    """Returns the header of each log in the file, after the checks that do not need the audit."""
    headers: list[Header] = []
    with path.open("rb") as file:
        for header, _ in streams_of(lines_of(file)):
            if not headers and header.kind != CAMPAIGN.name:
                raise BadInput("", "starts with a single battle's log. Export the whole campaign instead")
            if not headers and _is_here(_id(header.stream)):
                raise Conflict("This campaign is already on this server, so nothing was imported.")
            if header.events > MAX_EVENTS:
                raise BadInput("", f"holds a log that is past the limit of {MAX_EVENTS:,} events")
            if len(headers) > MAX_GAMES:
                raise BadInput("", f"is past the limit of {MAX_GAMES:,} battles")
            headers.append(replace(header, ruleset_name=_name(header.ruleset_name)))
    return headers


def _is_here(stream_id: str) -> bool:
    return Stream.objects.filter(pk=stream_id).exclude(pk__in=deletion.logs_left()).exists()


def _was_deleted(campaign_id: str, lines: list[str]) -> bool:
    """Whether the campaign was deleted here, which leaves its log.

    Refuses a file that does not continue that log.
    """
    left = deletion.logs_left().filter(pk=campaign_id).first()
    if left and not store.is_start_of(left, lines):
        raise Conflict(
            "This campaign was deleted from this server, and had changed here since the file was exported. "
            "Those changes cannot be removed, so import it on another server, or start a new campaign."
        )
    return left is not None


def _check_sound(lines: Iterable[bytes]) -> None:
    report = audit(lines)
    if bad := report.first_bad:
        place = f"log {bad.stream}" if bad.seq is None else f"event {bad.seq} of log {bad.stream}"
        raise BadInput("", f"fails its audit at {place}. {bad.detail}")
    for stream in report.streams:
        if (rules := stream.checks["rules"]).status != "passed":
            raise BadInput("", f"holds the log {stream.stream}, which cannot be checked. {rules.detail}")


def _games(campaign: Campaign, fought: list[Header]) -> dict[str, Game]:
    """Returns the games by their battles' ids. The audit has already checked that no battle is missing."""
    games = {battle: game for game in campaign.games.values() for battle in game.battles}
    for header in fought:
        if header.kind != BATTLE.name or header.stream not in games:
            raise BadInput(
                "", f"holds the log {_id(header.stream)}, which is not one of its campaign's games"
            )
    return games


def _row(header: Header) -> rows.Campaign:
    if header.details is None:
        raise BadInput("details", "is missing from the campaign's header")
    # Private at first: its players agreed to be shown on the old server, not on this one.
    details = founding.read_details(plain(header.details) | {"public": False})
    return rows.Campaign(
        id=header.stream,
        stream_id=header.stream,
        ruleset_name=header.ruleset_name,
        **msgspec.structs.asdict(details),
    )


def _members(header: Header, campaign: Campaign) -> list[Member]:
    """Returns the members to create.

    Past organizers are kept for the names on their rulings, and spectators are not.
    """
    if len(header.members) >= members.MAX_MEMBERS:
        raise BadInput("members", f"is past the limit of {members.MAX_MEMBERS - 1:,} people")
    named = (one for one in header.members if one.role != "spectator" or one.id in campaign.players)
    return [
        Member(
            id=_id(one.id),
            campaign_id=header.stream,
            name=_name(one.name),
            army_name=_name(one.army),
            proposed_army_name=_name(one.proposed_army),
        )
        for one in {one.id: one for one in chain(map(MemberName, campaign.players), named)}.values()
    ]


def _seats(header: Header, game: Game) -> list[Seat]:
    named = {(seat.side, seat.place): seat for seat in header.seats}
    sides = enumerate(game.battles[header.stream])
    players = {(side, place): member for side, seats in sides for place, member in enumerate(seats)}
    if named.keys() != players.keys():
        raise BadInput("seats", f"must name sides 0 and 1, and any allies, in the header of game {game.id}")
    return [
        Seat(
            id=_id(named[side, place].id),
            battle_id=_id(header.stream),
            side=side,
            place=place,
            member_id=member_id,
            army_name=_name(named[side, place].army),
            accepted=True,
            delegated=True,
        )
        for (side, place), member_id in players.items()
    ]


def _notes(header: Header) -> list[Note]:
    if any("\x00" in note.text or not _SALT.fullmatch(note.salt) for note in header.notes.values()):
        raise BadInput("notes", f"holds a note that is not valid, in the header of {header.stream}")
    return [
        Note(stream_id=header.stream, digest=hashed, salt=note.salt, text=note.text)
        for hashed, note in header.notes.items()
    ]


def _check_free(fought: list[Header], people: list[Member], seats: list[Seat]) -> None:
    """Raises Conflict if any of these ids is in use.

    Events left by an interrupted import can be used again.
    """
    heads, seat_ids = {header.stream: header.head for header in fought}, {seat.pk for seat in seats}
    if (
        len(seat_ids) < len(seats)
        or Seat.objects.filter(pk__in=seat_ids).exists()
        or Member.objects.filter(pk__in=[one.pk for one in people]).exists()
        or Battle.objects.filter(pk__in=heads).exists()
    ):
        raise Conflict(_TAKEN)
    if any(heads[key] != head for key, head in Stream.objects.filter(pk__in=heads).values_list("pk", "head")):
        raise Conflict("An import of another file of this campaign was interrupted. Send that file again.")


def _stored_battle(row: rows.Campaign, game: Game, header: Header, lines: list[str]) -> Battle:
    """Stores its events, and gives the row that is still to be saved."""
    # Replayed before the lock is taken, which also gives the writers who wait for it their turn.
    battle = BATTLE.replay(lines)
    if not Stream.objects.filter(pk=header.stream, head=header.head).exists():
        store.adopt(BATTLE, header.stream, lines)
    return Battle(
        id=header.stream,
        stream_id=header.stream,
        campaign_id=row.pk,
        game=game.id,
        dice=battle.setup.dice,
        ruleset=msgspec.json.encode(battle.setup.ruleset).decode(),
        ruleset_name=header.ruleset_name,
        mission=missions.as_text(battle.setup.mission),
        **play.summary(battle),
    )


def _id(text: str) -> str:
    if not _ID.fullmatch(text):
        raise BadInput("", f"has the id {text[:40]!r}, which is not a valid id")
    return text


def _name(text: str) -> str:
    """Returns a name from a header, checked and tidied. The audit does not check headers."""
    if len(text) > MAX_NAME:
        raise BadInput("", f"has the name {text[:40]!r}, which is past the limit of {MAX_NAME} characters")
    return " ".join(text.replace("\x00", " ").split())
