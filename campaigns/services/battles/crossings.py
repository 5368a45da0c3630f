"""Commands that were sent at the same moment, by allies or by players who are setting up before turn 1."""

from collections.abc import Iterator
from typing import Any

import msgspec

from campaigns.models import User
from rules.battle import commands as c
from rules.battle import events as e
from rules.battle.parts import listed_id
from rules.battle.state import Seat
from rules.errors import Refusal

from . import battles
from .play import BattleView, Stale

MAX_CROSSED = 200
MAX_TRIES = 3
Checklist = c.SettleStep | c.NameWarlord
SettingUp = Checklist | c.Deploy | c.Split | c.Merge | c.Assign | c.GivePowers


def act(user: User, battle_id: str, data: Any, seen: int | None, key: str | None) -> BattleView:
    """Acts as `battles.act` does, but goes ahead if the events since `seen` do not affect this command."""
    for _ in range(MAX_TRIES - 1):
        try:
            return battles.act(user, battle_id, data, seen, key)
        except Stale as stale:
            if not _is_unrelated(battles.get(user, battle_id), c.read_command(data), stale):
                raise
            seen = stale.seq
    return battles.act(user, battle_id, data, seen, key)


def must_wait(view: BattleView, error: Exception) -> bool:
    """Whether a command was refused only because an ally, or the checklist, is still asking questions."""
    pending = view.battle.progress.pending
    busy = isinstance(error, Refusal) and error.rule == "action_in_progress"
    if not busy or pending is None:
        return False
    return _are_allies(view.seat, pending.seat) or (
        pending.seat.id != view.seat.id and isinstance(pending.action, Checklist)
    )


def _are_allies(seat: Seat, other: Seat) -> bool:
    return seat.id != other.id and bool(seat.others) and bool(set(seat.sides) & set(other.sides))


def _is_unrelated(view: BattleView, command: c.AnyCommand, stale: Stale) -> bool:
    """Whether the events that the sender missed leave this command unaffected.

    A command that names no unit, such as ending the turn, is affected by any event.
    """
    setting_up = isinstance(command, SettingUp) and not view.battle.board.tick
    units = _units_in(view, command)
    beside_allies = bool(view.seat.others and (units or isinstance(command, c.AddNote | c.RollDice)))
    if not ((setting_up or beside_allies) and 0 < stale.seq - stale.expected <= MAX_CROSSED):
        return False
    return all(
        (setting_up and _sets_up_something_else(view, logged.event, command))
        or (beside_allies and _leaves_alone(view, logged.event, units))
        for logged in battles.events_of(view, stale.expected + 1, stale.seq)
    )


def _sets_up_something_else(view: BattleView, event: e.BattleEvent, command: c.AnyCommand) -> bool:
    if isinstance(event, e.NoteAdded | e.DiceRolled | e.ChoicesSet | e.ConsentRefused):
        return True
    action: object = None
    if isinstance(event, e.ActionPaused):
        action = event.pending.action
    elif isinstance(event, e.ConsentRequested):
        action = event.wanted.command
    elif isinstance(event, e.Resolved):
        action = event.action
    return isinstance(action, SettingUp) and _settled_by(view, action).isdisjoint(_settled_by(view, command))


def _settled_by(view: BattleView, command: c.AnyCommand) -> set[object]:
    """Returns what a command decides: its step, its units, and the army whose Warlord it names.

    Seizing the initiative counts as the first turn's step, because it depends on it.
    """
    if isinstance(command, c.SettleStep):
        return {"first_turn" if command.step == "seize" else command.step}
    units = _units_in(view, command)
    led = (pin for pin in view.battle.setup.units if pin.id in units and isinstance(command, c.NameWarlord))
    return {*units, *((pin.side, pin.army) for pin in led)}


def _leaves_alone(view: BattleView, event: e.BattleEvent, units: set[str]) -> bool:
    if isinstance(event, e.ActionPaused):
        seat, deed = event.pending.seat, [event.pending.action]
        return _are_allies(view.seat, seat) and units.isdisjoint(_units_in(view, deed))
    if isinstance(event, e.Resolved) and not isinstance(event, e.TurnAdvanced | e.BattleEnded):
        touched = _units_in(view, [event.action, event.tallies])
        return _are_allies(view.seat, event.standing.seat) and units.isdisjoint(touched)
    asides = e.NoteAdded | e.DiceRolled | e.ChoicesSet | e.ConsentRequested | e.ActionCancelled
    return isinstance(event, asides) and _are_allies(view.seat, event.seat)


def _units_in(view: BattleView, value: object) -> set[str]:
    """Returns the listed units that a value names. A joined character counts as its unit."""
    states = view.battle.board.units
    named = {word.partition(".")[0] for word in _words(msgspec.to_builtins(value))}
    return {listed_id(states[key].host or key) for key in named & states.keys()}


def _words(data: object) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list | tuple):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _words(item)
