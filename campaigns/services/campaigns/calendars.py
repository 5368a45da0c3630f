"""A member's calendar feed: their agreed games, and the campaign's chapters and deadlines."""

import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import icalendar
from django.utils import timezone

from campaigns.ledger.chain import digest
from campaigns.models import User
from campaigns.models.base import new_id
from campaigns.models.calendar import CalendarFeed
from campaigns.models.campaign import Member
from rules.campaign.chapters import deadline_of

from ..errors import Forbidden, NotFound
from . import access, acts, chapters, deadlines, game_dates
from .access import Seen

GAME_LENGTH = timedelta(hours=3)
REFRESH = timedelta(hours=1)
_NOT_TEXT = re.compile(r"[\x00-\x09\x0b-\x1f\x7f\x85\u2028\u2029]")


class Page(NamedTuple):
    route: str
    ids: tuple[str | int, ...]


class Entry(NamedTuple):
    key: str
    start: datetime
    summary: str
    description: str
    page: Page
    length: timedelta | None = None
    """None is a moment, which keeps nobody busy."""


def _member(seen: Seen) -> Member:
    if seen.me is None:
        raise Forbidden("Only this campaign's members can subscribe to its calendar.")
    return seen.me


def token_of(seen: Seen) -> str:
    """Returns the viewer's own token, which is empty while they have no link."""
    return CalendarFeed.objects.filter(member=_member(seen)).values_list("token", flat=True).first() or ""


def renew(user: User, campaign_id: str, *, working: bool = True) -> str:
    """Ends the member's link, and returns the token of a new one.

    With `working` false it makes no new one.
    """
    token = new_id() if working else ""
    with acts.session(user, campaign_id) as opened:
        CalendarFeed.objects.update_or_create(member=_member(opened.seen), defaults={"token": token})
    return token


def _rounds(seen: Seen) -> Iterator[Entry]:
    planned = {one.round: one for one in chapters.of(seen)}
    for number in sorted({*planned, *seen.campaign.rounds}):
        name, told, page = f"Round {number}", "", Page("campaign-rounds", (seen.id,))
        if chapter := planned.get(number):
            facts = [f"Points limit: {chapter.limit_in_force:,}"] if chapter.limit_in_force else []
            facts += [f"Mission: {chapter.mission.name}"] if chapter.mission else []
            name, told, page = chapter.heading, "\n".join(facts), Page("campaign-chapters", (seen.id,))
            if chapter.starts:
                yield Entry(f"chapter-{number}", chapter.starts, f"{name} begins", told, page)
        if due := deadlines.moment_of(deadline_of(seen.campaign, number) or ""):
            yield Entry(f"deadline-{number}", due, f"Deadline for {name}", told, page)


def _games(seen: Seen) -> Iterator[Entry]:
    for number, dates in game_dates.of(seen, seen.campaign.games_of(_member(seen).pk)).items():
        game, page = seen.game(number), Page("campaign-game", (seen.id, number))
        if dates.agreed and not (game.settled and game.settled.result.how == "forfeit"):
            title, told = seen.title(game), f"Round {game.round}, game {number}"
            yield Entry(f"game-{number}", dates.agreed, title, told, page, GAME_LENGTH)


def _stamp(row: CalendarFeed, entries: list[Entry]) -> None:
    """Counts up the SEQUENCE of each entry that differs from when the feed last gave it."""
    versions, now = dict(row.versions), int(timezone.now().timestamp())
    for entry in entries:
        hashed = digest(repr((entry.start.timestamp(), entry.summary, entry.description)).encode())[:16]
        was, sequence, _ = versions.get(entry.key, ("", -1, 0))
        if was != hashed:
            versions[entry.key] = [hashed, sequence + 1, now]
    if versions != row.versions:
        row.versions = versions
        CalendarFeed.objects.filter(pk=row.pk).update(versions=versions)


def _text(text: str) -> str:
    return _NOT_TEXT.sub(" ", text)


def _event(seen: Seen, entry: Entry, sequence: int, changed: int, url: str) -> icalendar.Event:
    event = icalendar.Event()
    event.add("uid", f"{entry.key}.{seen.id}@fluffhammer")
    event.add("sequence", sequence)
    event.add("dtstamp", datetime.fromtimestamp(changed, UTC))
    event.add("dtstart", entry.start.astimezone(UTC))
    if entry.length:
        event.add("dtend", entry.start.astimezone(UTC) + entry.length)
    else:
        event.add("transp", "TRANSPARENT")
    event.add("summary", _text(f"{entry.summary} ({seen.row.name})"))
    # Some calendars draw a description as HTML.
    told = entry.description.replace("<", "(").replace(">", ")")
    event.add("description", _text(f"{told}\n{url}".strip()))
    event.add("url", url)
    return event


def feed(token: str, address_of: Callable[[Page], str]) -> bytes:
    """Returns the iCalendar file behind a link. `address_of` gives a page's whole address."""
    feeds = CalendarFeed.objects.filter(member__user__is_active=True).select_related("member__user")
    row = feeds.filter(token=token).first() if token.isalnum() else None
    if row is None:
        raise NotFound("This calendar link has been withdrawn. Make a new one on the campaign's pages.")
    seen = access.get(row.member.user, row.member.campaign_id)
    entries = [*_rounds(seen), *_games(seen)]
    _stamp(row, entries)
    calendar = icalendar.Calendar()
    calendar.add("prodid", "-//Fluffhammer//Campaign calendar//EN")
    calendar.add("version", "2.0")
    for name in ("name", "x-wr-calname"):
        calendar.add(name, icalendar.vText(_text(seen.row.name)))
    calendar.add("refresh-interval", icalendar.vDuration(REFRESH), parameters={"value": "DURATION"})
    for entry in entries:
        _, sequence, changed = row.versions[entry.key]
        calendar.add_component(_event(seen, entry, sequence, changed, address_of(entry.page)))
    return bytes(calendar.to_ical())
