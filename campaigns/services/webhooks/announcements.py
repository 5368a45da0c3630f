"""The announcements for a club's chat.

They hold no reasons or notes, which could not be erased from a chat.
"""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from django.conf import settings

from campaigns import store
from campaigns.chat.messages import Announcement
from campaigns.ledger.chain import Receipt, digest
from campaigns.ledger.replay import CAMPAIGN
from campaigns.narration.campaign import CampaignNarrator, moment_in_words, ruled_on_own_game
from campaigns.narration.names import counted
from rules.campaign import commands as c
from rules.campaign import events as e
from rules.campaign.evolve import evolve
from rules.campaign.state import Campaign, Game, Round

from ..campaigns.access import Seen
from ..campaigns.deadlines import due

NOTICE = timedelta(hours=24)
GRACE = timedelta(minutes=10)
"""How long after its deadline a reminder that was held up is still worth posting."""

_PAIRINGS = (c.OpenRound, c.Swap, c.Challenge, c.SetAllies, c.Withdraw, c.MoveDeadline)
_WITH_RECEIPTS = (e.GameSettled, e.DisputeRaised, e.RulingMade, e.CampaignEnded)


class Reminder(NamedTuple):
    key: str
    at: datetime
    announcement: Announcement


def after(seen: Seen, seq: int) -> Iterator[tuple[int, Announcement]]:
    """Yields the later events that are news, each as its number and its announcement."""
    stream = seen.row.stream
    if seq >= stream.seq:
        return
    campaign, zone = store.state_at(CAMPAIGN, stream, seq)[0], ZoneInfo(seen.row.time_zone)
    for line in store.each_line(seen.id, stream.seq, seq + 1):
        event = CAMPAIGN.codec.decode(line)
        before, campaign = campaign, evolve(campaign, event)
        if not isinstance(event, e.Decided):
            continue
        with_receipts = isinstance(event, _WITH_RECEIPTS) or _changes_a_result(event, before)
        if with_receipts or isinstance(event.command, _PAIRINGS):
            first, *rest = CampaignNarrator(before, campaign, seen.name, zone).sentences(event)
            rest += ["The organizer played in this game."] if ruled_on_own_game(event) else []
            game = campaign.games[event.command.game] if isinstance(event.command, c.ForGame) else None
            receipts = _receipts(seen, event, line, game) if with_receipts else []
            yield event.seq, Announcement([f"{seen.row.name}: {first}", *rest], receipts, _link(seen, game))


def _changes_a_result(event: e.AnyDecided, before: Campaign) -> bool:
    """Whether the event settles a game or changes its result, as when a player drops out and forfeits."""
    for game in event.change.games:
        was = before.games[game.id].settled if game.id in before.games else None
        if game.settled and not game.is_bye and (was is None or was.result != game.settled.result):
            return True
    return False


def _receipts(seen: Seen, event: e.AnyDecided, line: str, game: Game | None) -> list[tuple[str, str]]:
    receipts = [("Campaign receipt", Receipt(seen.id, event.seq, digest(line.encode())))]
    if facts := event.facts or (game.settled.result.facts if game and game.settled else None):
        receipts.append(("Battle receipt", Receipt(facts.battle, facts.seq, facts.head)))
    return [(label, str(receipt)) for label, receipt in receipts]


def _link(seen: Seen, game: Game | None = None) -> str:
    """Returns the address of the game's page, or else of the rounds. Empty with no public address."""
    if not settings.PUBLIC_URL:
        return ""
    return settings.PUBLIC_URL + (seen.row.game_url(game.id) if game else seen.row.rounds_url())


def reminders(seen: Seen, now: datetime) -> list[Reminder]:
    """Returns one for each deadline ahead by which games are still owed, the soonest first."""
    campaign, found = seen.campaign, []
    for round in () if campaign.ended else campaign.rounds.values():
        if (deadline := due(round)) is None or deadline + GRACE < now:
            continue
        games = (game for game in campaign.games.values() if game.round == round.number)
        if owed := [game for game in games if game.status in ("unplayed", "playing", "unconfirmed")]:
            when = moment_in_words(deadline.astimezone(ZoneInfo(seen.row.time_zone)))
            heading = (
                f"{seen.row.name}: a reminder that round {round.number}'s deadline is "
                f"{when}, with {counted(len(owed), 'game')} still owed."
            )
            told = Announcement([heading, *(_owed(seen, game) for game in owed)], link=_link(seen))
            found.append(Reminder(reminder_key(round), deadline - NOTICE, told))
    return sorted(found, key=lambda reminder: reminder.at)


def reminder_key(round: Round) -> str:
    """Returns a name for the round's reminder, which changes when its deadline moves."""
    return f"{round.number}@{round.deadline}"


def _owed(seen: Seen, game: Game) -> str:
    return f"{' against '.join(seen.sides(game))}{', to be confirmed' if game.report else ''}."


def for_test(seen: Seen) -> Announcement:
    """Returns the organizer's test message."""
    text = "this is a test from Fluffhammer. The campaign's news will be posted here."
    return Announcement([f"{seen.row.name}: {text}"], link=_link(seen))
