"""Applies events to the state. No rule is run here, so a log replays to the same state for ever."""

from typing import Any

from msgspec.structs import replace

from . import events as e
from .state import Battle, Board, Change, Progress, Seed


class OutOfPlace(ValueError):
    """An event that cannot follow the state before it."""


def apply(board: Board, change: Change) -> Board:
    units = board.units | {unit.id: unit for unit in change.units} if change.units else board.units
    if change.removed:
        units = {key: unit for key, unit in units.items() if key not in change.removed}
    return Board(
        units=units,
        tick=board.tick if change.tick is None else change.tick,
        night=board.night if change.night is None else change.night,
        outcome=change.outcome or board.outcome,
        taught=board.taught if change.taught is None else change.taught,
        pregame=change.pregame or board.pregame,
        scoring=change.scoring or board.scoring,
        warp=change.warp or board.warp,
    )


def evolve(battle: Battle | None, event: e.BattleEvent) -> Battle:
    if isinstance(event, e.BattleOpened):
        if battle is not None:
            raise OutOfPlace("the battle is opened twice")
        return Battle(event.setup, Progress(seq=1, board=apply(Board(units={}), event.change)))
    if battle is None:
        raise OutOfPlace("the log does not begin with the battle's opening")
    now = battle.progress
    changes = _decided(now, event) if isinstance(event, e.Decided) else {"seed": _seeded(now, event)}
    return Battle(battle.setup, replace(now, seq=now.seq + 1, **changes))


def _seed_of(now: Progress) -> Seed:
    if now.seed is None:
        raise OutOfPlace("no dice seed was committed before this")
    return now.seed


def _seeded(now: Progress, event: e.SeedCommitted | e.DiceContributed | e.SeedRevealed) -> Seed:
    if isinstance(event, e.SeedCommitted):
        return Seed(hash=event.hash)
    seed = _seed_of(now)
    if isinstance(event, e.SeedRevealed):
        return replace(seed, revealed=event.seed)
    return replace(seed, contributions=(*seed.contributions, event.contribution))


def _decided(now: Progress, event: e.Decided) -> dict[str, Any]:
    changes: dict[str, Any]
    if isinstance(event, e.Resolved | e.ActionUndone):
        changes = {"board": apply(now.board, event.change), "standing": event.standing, "pending": None}
    elif isinstance(event, e.ActionPaused):
        changes = {"pending": event.pending}
    elif isinstance(event, e.ActionCancelled):
        changes = {"pending": None}
    elif isinstance(event, e.ConsentRequested):
        changes = {"requests": (*(r for r in now.requests if r.seq not in event.lapsed), event.wanted)}
    elif isinstance(event, e.ChoicesSet):
        changes = {"choices": event.choices, "insists": event.insists}
    else:
        changes = {}
    if event.request is not None:
        changes["requests"] = tuple(request for request in now.requests if request.seq != event.request)
    if event.rolled:
        seed = _seed_of(now)
        changes["seed"] = replace(seed, drawn=seed.drawn + len(event.rolled))
    return changes
