"""An action that was dropped or undone over one mis-tap, entered again with the dice that were right.

It is an ordinary new action, whose earlier answers are given ahead. The log keeps both.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, NoReturn

from django.http import QueryDict
from msgspec.structs import replace

from campaigns.services import battles
from campaigns.services.battle_logs import Logged
from rules.attack.questions import Entry, NeedChoice, NeedRoll
from rules.battle import events as e
from rules.battle.commands import AnyAction, Reply
from rules.battle.decide import decide
from rules.battle.state import ANYONE, Pending
from rules.errors import BadInput, Impossible, Refusal
from rules.shapes import plain

from .fields import whole_number
from .prompt import about, answer_in_words
from .scene import Scene
from .sheet import Sheet

MOST_EVENTS = 100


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


def _struck_out(scene: Scene, recent: Sequence[Logged]) -> list[Exchange]:
    """Of this player's action, if dropping or undoing it is the last thing that happened on the table."""
    deeds = e.Resolved | e.ActionPaused | e.ActionCancelled | e.ActionUndone
    last = next((one.event for one in reversed(recent) if isinstance(one.event, deeds)), None)
    if not (scene.under_way and isinstance(last, e.ActionCancelled | e.ActionUndone)):
        return []
    end = last.voids if isinstance(last, e.ActionUndone) else last.seq
    events = battles.events_of(scene.viewed, end - MOST_EVENTS, end)
    ending = events[-1].event
    if isinstance(ending, e.Resolved) and not isinstance(ending.command, Reply):
        return []
    found = _exchanges(events)
    return found if found and all(map(scene.seat.runs, found[0].pending.seat.sides)) else []


def _typed(exchanges: Sequence[Exchange]) -> Iterator[int]:
    """Where real dice were entered, up to the server's first: those would be rolled afresh."""
    for place, (pending, entries) in enumerate(exchanges):
        if any(answer.by == "server" for answer in pending.answers):
            return
        if isinstance(pending.question, NeedRoll) and entries and not entries[0].auto:
            yield place


def _with(action: AnyAction, answered: Sequence[Exchange]) -> AnyAction:
    return replace(action, entries=(*action.entries, *(entry for one in answered for entry in one.entries)))


def _no_dice(_: int) -> NoReturn:
    raise Impossible("no_seed", "A trial rolls no dice.")


def _arrives(scene: Scene, exchanges: Sequence[Exchange], place: int) -> bool:
    """Answers given ahead go by step and weapon, which two units in a fight may share. So it is tried."""
    wanted = exchanges[place].pending
    asking = not wanted.seat.speaks_for_both if wanted.action.ask is None else wanted.action.ask
    action = replace(_with(wanted.action, exchanges[:place]), ask=asking)
    try:
        event = decide(scene.battle, action, ANYONE, dice=_no_dice, before=_no_dice)
    except (BadInput, Refusal):
        return False
    return isinstance(event, e.ActionPaused) and event.pending.answers == wanted.answers


def is_offered(scene: Scene, recent: Sequence[Logged]) -> bool:
    return scene.plays and bool(list(_typed(_struck_out(scene, recent))))


def _context(scene: Scene, typed: QueryDict) -> dict[str, Any]:
    exchanges = _struck_out(scene, battles.events_of(scene.viewed, scene.viewed.seq - MOST_EVENTS))
    places = list(_typed(exchanges))
    while places and not _arrives(scene, exchanges, places[-1]):
        places.pop()
    rolls = [exchanges[place] for place in places]
    return {
        "rolls": [
            (pending.asked, about(scene, pending.question), answer_in_words(pending.question, entries[0]))
            for pending, entries in rolls
        ]
    }


def command_data(scene: Scene, posted: QueryDict) -> Any:
    """The action as far as the question `asked`. It depends on the log alone, so a repeat is the same."""
    asked = whole_number(posted, "asked") or 0
    events = battles.events_of(scene.viewed, asked - MOST_EVENTS, asked)
    exchanges = _exchanges(events)
    if not exchanges or exchanges[-1].pending.asked != asked:
        raise BadInput("asked", "pick the roll that was wrong")
    *answered, (pending, _) = exchanges
    # The opponent's choices are theirs to make again.
    kept = [
        one
        for one in answered
        if not isinstance(one.pending.question, NeedChoice) or scene.seat.runs(one.pending.question.side)
    ]
    first = next(logged for logged in events if logged.event.seq == pending.began)
    words = {"note": first.note or None, "override": posted.get("override") or first.override or None}
    return plain(replace(_with(pending.action, kept), **words))


SHEET = Sheet("retake", "Enter it again", "battle", _context, lambda scene: scene.plays)
