"""Which units are destroyed and which Warlords slain. It reads the table, so any cause counts."""

from collections.abc import Iterator

from msgspec.structs import replace

from ..board.scoring import Downfall
from ..state import UnitState
from ..table import Table
from ..warlords import name_missing_warlords

LAST_SCORING_TURN = 20
"""Later game turns are scored as this one, which keeps the state bounded."""


def scoring_turn(game_turn: int) -> int:
    return min(game_turn, LAST_SCORING_TURN)


def side_of(table: Table, key: str) -> int:
    """Returns the side of a unit, or of a model."""
    return table.pins[key.partition(".")[0]].side


def bearer_of(table: Table, model: str) -> UnitState | None:
    """Returns the unit that this model stands in, or None if it is a casualty."""
    key, _, position = model.partition(".")
    state = table.state(key)
    return state if state.wounds[int(position)] else None


def together_with(table: Table, key: str) -> tuple[str, ...]:
    """Returns the units of this one's combined squad as the action began, or else itself alone."""
    units = table.battle.board.units
    state = units.get(key)
    lead = state.host if state and state.combined and state.host else key
    return (lead, *(one.id for one in units.values() if one.combined and one.host == lead))


def is_out_of_the_fight(table: Table, state: UnitState) -> bool:
    """Returns whether a living unit is falling back or in reserve."""
    lead = table.state(state.host) if state.host else state
    return lead.reserve or any(effect.name == "falling_back" for effect in (*state.effects, *lead.effects))


def note_downfalls(table: Table, *, seq: int | None = None, turn: int | None = None) -> None:
    """Records whatever has fallen since the last call as falling together, by default here and now."""
    if table.battle.setup.mission is None:
        return
    name_missing_warlords(table)
    scoring = table.scoring
    units = list(dict.fromkeys(_newly_destroyed(table)))
    known = {one.of[0] for one in scoring.slain}
    warlords = [key for key in table.pregame.warlords if key not in known and not bearer_of(table, key)]
    if not (units or warlords):
        return
    seq, turn = seq or table.battle.progress.seq + 1, scoring_turn(turn or table.clock.game_turn)
    moment = seq, max((one.moment[1] + 1 for one in scoring.destroyed if one.moment[0] == seq), default=0)
    table.scoring = replace(
        scoring,
        destroyed=(*scoring.destroyed, *(Downfall(of=keys, turn=turn, moment=moment) for keys in units)),
        slain=(*scoring.slain, *(Downfall(of=(key,), turn=turn, moment=moment) for key in warlords)),
    )


def _newly_destroyed(table: Table) -> Iterator[tuple[str, ...]]:
    """A unit that came to the battle with no models is nobody's kill."""
    known, before = {key for one in table.scoring.destroyed for key in one.of}, table.battle.board.units
    for key in table.pins:
        if not table.stands(key) and key in before and key not in known and before[key].models_left:
            keys = together_with(table, key)
            if _all_gone(table, keys):
                yield keys


def _all_gone(table: Table, keys: tuple[str, ...]) -> bool:
    return all(key in table.pins and not table.stands(key) for key in keys)


def forget_those_restored(table: Table) -> None:
    """Removes the downfalls of whatever has got up again, or been restored by a correction."""
    scoring, warlords = table.scoring, table.pregame.warlords
    table.scoring = replace(
        scoring,
        destroyed=tuple(one for one in scoring.destroyed if _all_gone(table, one.of)),
        slain=tuple(
            one for one in scoring.slain if one.of[0] in warlords and not bearer_of(table, one.of[0])
        ),
    )
