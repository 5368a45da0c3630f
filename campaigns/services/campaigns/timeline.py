"""A campaign's log in sentences, the latest first, a page at a time."""

from datetime import datetime
from itertools import groupby
from zoneinfo import ZoneInfo

from msgspec import Struct

from campaigns import store
from campaigns.ledger.replay import CAMPAIGN
from campaigns.narration.campaign import CampaignNarrator, recovery_in_words, ruled_on_own_game
from rules.battle.events import SeedCommitted, SeedRevealed
from rules.campaign import commands as c
from rules.campaign import events as e
from rules.campaign.evolve import evolve
from rules.campaign.standings import TIE_BREAKS
from rules.campaign.state import Campaign
from rules.campaign.terms import PAIRINGS, Terms

from ..battles.battle_logs import texts_of
from ..errors import NotFound
from ..lab import house_rules
from .access import Seen

PAGE = 100


class RecoveryRoll(Struct):
    text: str
    faces: tuple[int, ...]
    need: int


class TimelineEntry(Struct, kw_only=True):
    seq: int
    round: int
    at: datetime
    type: str
    text: str
    details: list[str]
    """What came of it."""
    reason: str | None = None
    """Reads "(erased)" once its author has left."""
    game: int | None = None
    rolls: list[RecoveryRoll] = []
    own_game: bool = False
    """An organizer ruled on a game that they played in."""
    minor: bool = False


class TimelineRound(Struct):
    round: int
    """0 is before the first."""
    entries: list[TimelineEntry]


class Timeline(Struct):
    page: int
    pages: int
    rounds: list[TimelineRound]


def page(seen: Seen, number: int | None = None) -> Timeline:
    """Returns one page, where page 1 is the latest.

    It takes the same few queries however long the campaign is.
    """
    stream, number = seen.row.stream, 1 if number is None else number
    pages = -(-stream.seq // PAGE)
    if not 1 <= number <= pages:
        raise NotFound(f"The timeline has no such page. Its last is page {pages}.")
    last = stream.seq - (number - 1) * PAGE
    latest_first = entries(seen, max(1, last - PAGE + 1), last)[::-1]
    rounds = groupby(latest_first, lambda entry: entry.round)
    return Timeline(number, pages, [TimelineRound(n, list(told)) for n, told in rounds])


def entries(seen: Seen, first: int, last: int) -> list[TimelineEntry]:
    """Returns the entries for events `first` to `last`, oldest first."""
    stream = seen.row.stream
    if first > stream.seq:
        return []
    campaign = store.state_at(CAMPAIGN, stream, first - 1)[0] if first > 1 else None
    events = [CAMPAIGN.codec.decode(line) for line in store.lines(seen.id, first, min(last, stream.seq))]
    reasons = texts_of(seen.id, (_reason(event) for event in events))
    told = []
    for event in events:
        before, campaign = campaign, evolve(campaign, event)
        entry = _entry(seen, event, before or campaign, campaign)
        entry.reason = reasons[_reason(event)] or None
        told.append(entry)
    return told


def _reason(event: e.CampaignEvent) -> str:
    return (event.command.reason or "") if isinstance(event, e.Decided) else ""


def _entry(seen: Seen, event: e.CampaignEvent, before: Campaign, after: Campaign) -> TimelineEntry:
    text, *details = CampaignNarrator(before, after, seen.name, ZoneInfo(seen.row.time_zone)).sentences(event)
    command = event.command if isinstance(event, e.Decided) else None
    return TimelineEntry(
        seq=event.seq,
        round=after.round,
        at=datetime.fromisoformat(event.at),
        type=event.type,
        text=text,
        details=details + _changes(before.terms, after.terms),
        game=command.game if isinstance(command, c.ForGame) else None,
        rolls=[
            RecoveryRoll(recovery_in_words(one, seen.name), one.faces, before.terms.recovers_on)
            for one in (event.recoveries if isinstance(event, e.Decided) else ())
        ],
        own_game=ruled_on_own_game(event),
        minor=isinstance(event, SeedCommitted | SeedRevealed),
    )


def _in_words(terms: Terms) -> dict[str, object]:
    scoring = terms.scoring
    return {
        "Points limit": f"{terms.points_limit:,}" if terms.points_limit else "none",
        "Pairings": PAIRINGS[terms.pairing],
        "Campaign points for a win": scoring.win,
        "Campaign points for a draw": scoring.draw,
        "Campaign points for a loss": scoring.loss,
        "Campaign points for a bye": scoring.bye,
        "Campaign points for a forfeit": scoring.forfeit,
        "Tie-breaks": ", ".join(TIE_BREAKS[one] for one in scoring.tie_breaks) or "none",
        "Dice": terms.dice,
        "Attrition": "on" if terms.attrition else "off",
        "Recovery roll": f"{terms.recovers_on}+",
        "Supply for a game": terms.supply_per_game,
        "Supply for a win": terms.supply_per_win,
    }


def _changes(before: Terms, after: Terms) -> list[str]:
    if before is after:
        return []
    was, now = _in_words(before), _in_words(after)
    changed = [(label, was[label], now[label]) for label in was if was[label] != now[label]]
    changed += [
        (one.label, one.before or "not set", one.after or "not set")
        for one in house_rules.changes(before.ruleset, after.ruleset)
    ]
    return [f"{label}: {new} (was {old})." for label, old, new in changed]
