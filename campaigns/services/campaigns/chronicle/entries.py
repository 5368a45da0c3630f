"""The chronicle's entries, newest first. Reading any page of them takes the same few queries."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from typing import Literal, NamedTuple

import msgspec

from campaigns.models.event import Event
from campaigns.models.post import Post

from ...errors import NotFound
from .. import chapters
from ..access import Seen
from . import milestones, posts, recaps

PAGE = 20
LATEST = 3

Kind = Literal["game", "post", "chapter", "teams", "ending"]


class Place(NamedTuple):
    """Where an entry comes in the chronicle. Places sort oldest first."""

    round: int
    seq: int
    """Its event, or for a post the one that it follows. 0 opens a round."""
    written: float
    kind: Kind
    key: str = ""


@dataclass(frozen=True)
class Entry:
    kind: Kind
    round: int
    title: str
    text: str
    """Markdown in a post or a chapter, and otherwise plain."""
    at: datetime | None = None
    recap: recaps.Recap | None = None
    post: Post | None = None


class Section(NamedTuple):
    round: int
    """0 is before the first."""
    title: str
    """Its chapter's, if it has one."""
    entries: list[Entry]


class Page(NamedTuple):
    number: int
    pages: int
    sections: list[Section]


class _Dated(msgspec.Struct):
    at: datetime


def places(seen: Seen) -> list[Place]:
    """Returns the place of every entry, newest first.

    A game stays in its own round however late it is played.
    """
    campaign, written = seen.campaign, seen.row.posts.values_list("round", "seq", "created_at", "pk")
    found = [Place(number, seq, at.timestamp(), "post", key) for number, seq, at, key in written]
    for game in campaign.games.values():
        if game.settled and recaps.has_one(game):
            found.append(Place(game.round, game.settled.seq, 0, "game", str(game.id)))
    found += [Place(number, 0, 0, "chapter") for number in campaign.chapters if number in campaign.rounds]
    if campaign.teams:
        found.append(Place(0, 0, 0, "teams"))
    if campaign.ended:
        endings = Event.objects.filter(stream=seen.id, type="campaign_ended").order_by("-seq")
        found.append(Place(campaign.round, endings.values_list("seq", flat=True)[0], 0, "ending"))
    return sorted(found, reverse=True)


def _chapters(seen: Seen, rounds: Sequence[int]) -> dict[int, chapters.ShownChapter]:
    return {one.round: one for one in chapters.of(seen, *rounds)} if rounds else {}


def at_places(seen: Seen, wanted: Sequence[Place]) -> list[Entry]:
    written = posts.of(seen).in_bulk([one.key for one in wanted if one.kind == "post"])
    told = recaps.of_games(seen, (seen.game(int(one.key)) for one in wanted if one.kind == "game"))
    events = Event.objects.filter(
        stream=seen.id, seq__in=[one.seq for one in wanted if one.seq and one.kind != "post"]
    )
    times = {
        seq: msgspec.json.decode(line, type=_Dated).at for seq, line in events.values_list("seq", "line")
    }
    planned, entries = _chapters(seen, [one.round for one in wanted if one.kind == "chapter"]), []
    for number, seq, _, kind, key in wanted:
        if kind == "game":
            recap = told[int(key)]
            entries.append(Entry(kind, number, seen.title(recap.game), recap.text, times[seq], recap))
        elif kind == "chapter":
            chapter = planned[number]
            title, text = f"Chapter {number} opens", milestones.chapter(chapter)
            entries.append(Entry(kind, number, title, text, chapter.starts))
        elif kind == "teams":
            entries.append(Entry(kind, number, "The teams", milestones.teams(seen)))
        elif kind == "ending":
            entries.append(Entry(kind, number, "The campaign ends", milestones.ending(seen), times[seq]))
        elif post := written.get(key):
            entries.append(Entry(kind, number, post.title, post.text, post.created_at, post=post))
    return entries


def page(seen: Seen, number: int | None = None) -> Page:
    """Returns one page, where page 1 is the latest."""
    every, number = places(seen), 1 if number is None else number
    pages = max(1, -(-len(every) // PAGE))
    if not 1 <= number <= pages:
        raise NotFound(f"The chronicle has no such page. Its last is page {pages}.")
    entries = at_places(seen, every[(number - 1) * PAGE : number * PAGE])
    headings = {key: one.heading for key, one in _chapters(seen, [entry.round for entry in entries]).items()}
    rounds = groupby(entries, lambda entry: entry.round)
    return Page(number, pages, [Section(one, headings.get(one, ""), list(told)) for one, told in rounds])


def latest(seen: Seen) -> list[Entry]:
    """Returns the last few games, posts and the ending, in the order in which they came."""
    news = (one for one in places(seen) if one.seq)
    return at_places(seen, sorted(news, key=lambda one: (one.seq, one.written), reverse=True)[:LATEST])
