"""What an attack's event records: who attacked whom, the casualties, and the rules that were not played."""

from collections.abc import Sequence
from typing import Any

from ..system.table_units import TableUnit
from . import commands as c
from .play import Play


def attack_fields(play: Play, action: c.Attack | c.Fight | c.Ram | c.Cast) -> dict[str, Any]:
    """Returns the fields that `AttackResolved` adds to those of any action."""
    was = play.battle.board.units
    if isinstance(action, c.Fight):
        attacker, target = action.unit, was[was[action.unit].host or action.unit].engaged[0]
    elif isinstance(action, c.Ram):
        attacker, target = action.attacker.partition(".")[0], action.target or action.path[0].unit
    elif isinstance(action, c.Cast):
        attacker, target = action.unit, action.target or action.unit
    else:
        attacker, target = action.attacker, action.target
    attacker, target = was[attacker].host or attacker, was[target].host or target
    direct = isinstance(action, c.Direct | c.Cast)
    involved = [target, *(tally.target for tally in play.referee.tallies)]
    if not direct:
        involved += [
            attacker,
            *was[attacker].engaged,
            *was[target].engaged,
            *play.state(attacker).engaged,
        ]
    if isinstance(action, c.Ram):
        involved += [step.unit for step in action.path]
    covered = play.state(target) if isinstance(action, c.Shoot | c.Cast) else None
    return {
        "attacker": attacker,
        "target": target,
        "casualties": sum(
            t.casualties
            for t in play.referee.tallies[play.earlier_tallies :]
            if t.target == target or not direct
        ),
        "cover": covered and (covered.visual_cover, covered.protective_cover),
        "not_automated": tuple(dict.fromkeys((*play.not_automated, *_not_automated(play, involved)))),
    }


def _not_automated(play: Play, unit_ids: Sequence[str]) -> tuple[str, ...]:
    """Returns the rules that are not played, of the models that these units had as the attack began."""
    was = play.battle.board.units
    units = dict.fromkeys(unit for key in unit_ids for unit in _with_characters(play, key))
    listed = dict.fromkeys(f.rules for unit in units for f in unit.figures if was[unit.id].wounds[f.index])
    return play.rulebook.special.not_automated(rule for rules in listed for rule in rules)


def _with_characters(play: Play, unit_id: str) -> list[TableUnit]:
    units = play.battle.board.units
    return [play.unit(key) for key, state in units.items() if unit_id in (key, state.host)]
