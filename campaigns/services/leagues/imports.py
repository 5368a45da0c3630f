"""Taking in a campaign that another server exported: the very same lines, so the very same hashes.

On SQLite every table waits while anything is written. So all is checked first, each battle's events are
stored on their own, and the campaign appears in one last step. Until then no row leads to those events.
"""

import re
from collections.abc import Generator, Iterable
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import IO

import msgspec
from django.db import IntegrityError
from msgspec.structs import replace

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
from rules.errors import BadInput
from rules.league.commands import MAX_GAMES
from rules.league.state import Game, League
from rules.profiles import MAX_NAME
from rules.shapes import plain

from .. import play
from ..errors import Conflict
from . import access, founding, members
from .access import Seen
from .unpacking import unpacked

MAX_EVENTS = 60_000
"""In one log, which is stored under one lock. No server lets a campaign's or a battle's grow so long."""

_ID = re.compile(f"[a-z0-9]{{1,{ID_LENGTH}}}")
_SALT = re.compile("[0-9a-f]{1,32}")
_TAKEN = "One of this campaign's battles or seats is already on this server."


def take_in(user: User, file: IO[bytes]) -> Seen:
    """All of it or none. The importer organizes it, and every other seat waits to be handed over."""
    founding.check_room(user)
    with unpacked(file) as path, closing(_logs(path)) as logs:
        headers = _headers(path)
        with path.open("rb") as whole:
            _check_sound(lines_of(whole))
        own, *fought = headers
        lines = next(logs)
        league = CAMPAIGN.replay(lines)
        games = _games(league, fought)
        campaign, people = _campaign(own), _members(own, league)
        people.append(Member(campaign_id=own.stream, user=user, name=user.username, organizer=True))
        seats = [seat for header in fought for seat in _seats(header, games[header.stream])]
        notes = [note for header in headers for note in _notes(header)]
        _check_free(fought, people, seats)
        try:
            battles = [
                _stored_battle(campaign, games[header.stream], header, events)
                for header, events in zip(fought, logs, strict=True)
            ]
            with store.atomic():
                store.adopt(CAMPAIGN, campaign.pk, lines)
                campaign.save(force_insert=True)
                Member.objects.bulk_create(people)
                Battle.objects.bulk_create(battles)
                Seat.objects.bulk_create(seats)
                Note.objects.bulk_create(notes)
                members.renew_invite(user, campaign.pk)
        except IntegrityError:
            raise Conflict(_TAKEN) from None
    return access.get(user, campaign.pk)


def _logs(path: Path) -> Generator[list[str], None, None]:
    with path.open("rb") as file:
        for _, lines in streams_of(lines_of(file)):
            yield [line.decode() for line in lines]


def _headers(path: Path) -> list[Header]:
    """With the refusals that need not wait for the audit."""
    headers: list[Header] = []
    with path.open("rb") as file:
        for header, _ in streams_of(lines_of(file)):
            if not headers and header.kind != CAMPAIGN.name:
                raise BadInput("", "starts with a single battle's log. Export the whole campaign instead")
            if not headers and Stream.objects.filter(pk=_id(header.stream)).exists():
                raise Conflict("This campaign is already on this server, so nothing was imported.")
            if header.events > MAX_EVENTS:
                raise BadInput("", f"holds a log that is past the limit of {MAX_EVENTS:,} events")
            if len(headers) > MAX_GAMES:
                raise BadInput("", f"is past the limit of {MAX_GAMES:,} battles")
            headers.append(replace(header, ruleset_name=_name(header.ruleset_name)))
    return headers


def _check_sound(lines: Iterable[bytes]) -> None:
    report = audit(lines)
    if bad := report.first_bad:
        place = f"log {bad.stream}" if bad.seq is None else f"event {bad.seq} of log {bad.stream}"
        raise BadInput("", f"fails its audit at {place}. {bad.detail}")
    for stream in report.streams:
        if (rules := stream.checks["rules"]).status != "passed":
            raise BadInput("", f"holds the log {stream.stream}, which cannot be checked. {rules.detail}")


def _games(league: League, fought: list[Header]) -> dict[str, Game]:
    """By battle. The audit has seen to it that none is missing."""
    games = {game.battle: game for game in league.games.values() if game.battle}
    for header in fought:
        if header.kind != BATTLE.name or header.stream not in games:
            raise BadInput(
                "", f"holds the log {_id(header.stream)}, which is not one of its campaign's games"
            )
    return games


def _campaign(header: Header) -> Campaign:
    if header.details is None:
        raise BadInput("details", "is missing from the campaign's header")
    # Private at first: its players agreed to be shown on the old server, not on this one.
    details = founding.read_details(plain(header.details) | {"public": False})
    return Campaign(
        id=header.stream,
        stream_id=header.stream,
        ruleset_name=header.ruleset_name,
        **msgspec.structs.asdict(details),
    )


def _members(header: Header, league: League) -> list[Member]:
    """Past organizers are kept for the names on their rulings. Spectators can join again."""
    if len(header.members) >= members.MAX_MEMBERS:
        raise BadInput("members", f"is past the limit of {members.MAX_MEMBERS - 1:,} people")
    named = (one for one in header.members if one.role != "spectator" or one.id in league.players)
    return [
        Member(
            id=_id(one.id),
            campaign_id=header.stream,
            name=_name(one.name),
            army_name=_name(one.army),
            proposed_army_name=_name(one.proposed_army),
        )
        for one in {one.id: one for one in chain(map(MemberName, league.players), named)}.values()
    ]


def _seats(header: Header, game: Game) -> list[Seat]:
    named = {seat.side: seat for seat in header.seats}
    if named.keys() != {0, 1}:
        raise BadInput("seats", f"must name sides 0 and 1 in the header of game {game.id}")
    return [
        Seat(
            id=_id(named[side].id),
            battle_id=_id(header.stream),
            side=side,
            member_id=member_id,
            army_name=_name(named[side].army),
            accepted=True,
            delegated=True,
        )
        for side, member_id in enumerate(game.seats)
    ]


def _notes(header: Header) -> list[Note]:
    if any("\x00" in note.text or not _SALT.fullmatch(note.salt) for note in header.notes.values()):
        raise BadInput("notes", f"holds one that no server wrote, in the header of {header.stream}")
    return [
        Note(stream_id=header.stream, digest=hashed, salt=note.salt, text=note.text)
        for hashed, note in header.notes.items()
    ]


def _check_free(fought: list[Header], people: list[Member], seats: list[Seat]) -> None:
    """Events cannot be deleted, so an import that was cut short leaves some. The same ones are used again."""
    heads, seat_ids = {header.stream: header.head for header in fought}, {seat.pk for seat in seats}
    if (
        len(seat_ids) < len(seats)
        or Seat.objects.filter(pk__in=seat_ids).exists()
        or Member.objects.filter(pk__in=[one.pk for one in people]).exists()
        or Battle.objects.filter(pk__in=heads).exists()
    ):
        raise Conflict(_TAKEN)
    if any(heads[key] != head for key, head in Stream.objects.filter(pk__in=heads).values_list("pk", "head")):
        raise Conflict("The import of another export of this campaign was cut short. Send that file again.")


def _stored_battle(campaign: Campaign, game: Game, header: Header, lines: list[str]) -> Battle:
    """Stores its events, and gives the row that is still to be saved."""
    # Replayed before the lock is taken, which also gives the writers who wait for it their turn.
    battle = BATTLE.replay(lines)
    if not Stream.objects.filter(pk=header.stream, head=header.head).exists():
        store.adopt(BATTLE, header.stream, lines)
    return Battle(
        id=header.stream,
        stream_id=header.stream,
        campaign_id=campaign.pk,
        game=game.id,
        dice=battle.setup.dice,
        ruleset=msgspec.json.encode(battle.setup.ruleset).decode(),
        ruleset_name=header.ruleset_name,
        **play.summary(battle),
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
