"""When a battle's timed rules fall due."""

from ...attack.timed import is_due, play_timed
from ...core.rule_shapes import TimedAt
from ...system.squads import Squad
from ..play import Play
from ..table import Table


def _squads(table: Table) -> list[Squad]:
    """Those on the table that may have a timed rule. One that has just been wiped out counts too."""
    special = table.rulebook.special
    if not special.has_timed_rules:
        return []
    leads: dict[str, None] = {}
    for state in table.places():
        unit = table.listed(state.id)
        listed = any(
            rule.timed for model in unit.models for rule in special.reachable(unit.rules + model.rules)
        )
        if not state.reserve and (
            listed or any(effect.rule or effect.by for effect in table.state(state.id).effects)
        ):
            leads[state.host or state.id] = None
    return [table.squad(key) for key in leads]


def _endings(table: Table, squad: Squad) -> list[TimedAt]:
    if table.clock.phase != "assault":
        return ["phase_end"]
    own: list[TimedAt] = ["turn_end"] if squad.lead.side == table.clock.side else []
    return ["phase_end", "each_turn_end", *own]


def may_roll(table: Table) -> bool:
    """Whether ending this phase could roll dice for them."""
    return any(is_due(squad, when) for squad in _squads(table) for when in _endings(table, squad))


def end_phase(play: Play) -> None:
    for squad in _squads(play):
        for when in _endings(play, squad):
            play_timed(play.referee, squad, when)
        if len(squad.units) > 1:
            # A character who has got up again is in its unit's combat.
            for enemy in play.enemies_engaged(squad):
                play.engage(Squad([unit for unit in squad.units if unit.living] or squad.units), enemy)


def start_turn(play: Play) -> None:
    for squad in _squads(play):
        if squad.lead.side == play.clock.side:
            play_timed(play.referee, squad, "turn_start")
