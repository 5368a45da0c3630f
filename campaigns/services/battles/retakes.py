"""Entering an action again after it was dropped or undone over one wrong tap, with the dice that were right.

It is an ordinary new action, whose earlier answers are given ahead. The log keeps both.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from rules.attack.questions import Entry, NeedChoice, NeedRoll
from rules.battle import events as e
from rules.battle.commands import AnyAction, Reply
from rules.battle.state import Pending, Seat
from rules.battle.their_choice import chooses
from rules.errors import BadInput

from . import trials
from .battle_logs import Logged, events_of
from .play import BattleView

MAX_EVENTS = 100


class Exchange(NamedTuple):
    pending: Pending
    entries: tuple[Entry, ...]
    """The reply to it, if there was one."""


def _exchanges(events: Sequence[Logged]) -> list[Exchange]:
    """The questions of the last action that asked any, or none if it began before these events."""
    found: list[Exchange] = []
    for event in (logged.event for logged in events):
        if found and isinstance(event, e.Decided) and isinstance(event.command, Reply):
            pending, (first, *rest) = found[-1].pending, event.command.entries
            named = replace(first, step=pending.question.step, weapon=pending.question.weapon)
            found[-1] = Exchange(pending, (named, *rest))
        if isinstance(event, e.ActionPaused):
            if event.pending.began == event.seq:
                found = [Exchange(event.pending, ())]
            elif found:
                found.append(Exchange(event.pending, ()))
    return found


def _runs_all_of(seat: Seat, actor: Seat) -> bool:
    return all(map(seat.runs, actor.sides)) and (seat.id == actor.id or not seat.others)


def _taken_back(view: BattleView, recent: Sequence[Logged]) -> list[Exchange]:
    """Returns the questions of this player's action, if it has just been dropped or undone."""
    deeds = e.Resolved | e.ActionPaused | e.ActionCancelled | e.ActionUndone
    last = next((one.event for one in reversed(recent) if isinstance(one.event, deeds)), None)
    under_way = view.battle.board.outcome.status == "playing"
    if not (under_way and isinstance(last, e.ActionCancelled | e.ActionUndone)):
        return []
    end = last.voids if isinstance(last, e.ActionUndone) else last.seq
    events = events_of(view, end - MAX_EVENTS, end)
    ending = events[-1].event
    if isinstance(ending, e.Resolved) and not isinstance(ending.command, Reply):
        return []
    found = _exchanges(events)
    return found if found and _runs_all_of(view.seat, found[0].pending.seat) else []


def _typed(exchanges: Sequence[Exchange]) -> Iterator[int]:
    """Yields the positions at which real dice were entered.

    It stops at the server's first, which would be rolled again.
    """
    for place, (pending, entries) in enumerate(exchanges):
        if any(answer.by == "server" for answer in pending.answers):
            return
        if isinstance(pending.question, NeedRoll) and entries and not entries[0].auto:
            yield place


def _with(action: AnyAction, answered: Sequence[Exchange]) -> AnyAction:
    return replace(action, entries=(*action.entries, *(entry for one in answered for entry in one.entries)))


def _asks_the_same(view: BattleView, exchanges: Sequence[Exchange], place: int) -> bool:
    """Whether the action, entered again, reaches this question with the same answers.

    It has to be tried, since answers given ahead go by step and weapon, which two units in a fight may share.
    """
    wanted = exchanges[place].pending
    asking = not wanted.seat.speaks_for_both if wanted.action.ask is None else wanted.action.ask
    action = replace(_with(wanted.action, exchanges[:place]), ask=asking)
    pending = trials.pending_after(view.battle, action)
    return pending is not None and pending.answers == wanted.answers


def is_offered(view: BattleView, recent: Sequence[Logged]) -> bool:
    """Whether the viewer's action was just dropped or undone, and had typed dice worth keeping."""
    return view.plays and bool(list(_typed(_taken_back(view, recent))))


def rolls(view: BattleView) -> list[Exchange]:
    """The typed rolls from which the action can be entered again."""
    exchanges = _taken_back(view, events_of(view, view.seq - MAX_EVENTS))
    places = list(_typed(exchanges))
    while places and not _asks_the_same(view, exchanges, places[-1]):
        places.pop()
    return [exchanges[place] for place in places]


def action_until(view: BattleView, asked: int, override: str | None) -> AnyAction:
    """Returns the action with its answers up to the question `asked`. A repeat gives the same action."""
    events = events_of(view, asked - MAX_EVENTS, asked)
    exchanges = _exchanges(events)
    if not exchanges or exchanges[-1].pending.asked != asked:
        raise BadInput("asked", "pick the roll that was wrong")
    *answered, (pending, _) = exchanges
    # The opponent's choices are theirs to make again.
    kept = [
        one
        for one in answered
        if not isinstance(one.pending.question, NeedChoice)
        or chooses(view.battle, view.seat, one.pending.question)
    ]
    first = next(logged for logged in events if logged.event.seq == pending.began)
    words = {"note": first.note or None, "override": override or first.override or None}
    return replace(_with(pending.action, kept), **words)
