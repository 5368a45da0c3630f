"""Adjusting a unit by hand, and updating the Morale test and the passengers that depend on it."""

from ...core.effects import EffectName
from ...errors import BadInput
from ...revisions import Fix
from ...system.squads import Squad
from ...system.table_units import Figure, TableUnit
from ..commands import Adjust
from ..play import Play
from ..table import Table, model_id
from .placement import set_down

_FROM_BAILING_OUT: tuple[EffectName, ...] = ("disembarked", "cannot_charge", "gone_to_ground")
_ACTS: tuple[EffectName, ...] = ("moved", "ran", "fired", "declared_charge", "falling_back")


def _set_wounds(unit: TableUnit, wounds: tuple[int, ...]) -> None:
    if len(wounds) != len(unit.figures):
        raise BadInput("wounds", f"give a number for each of the {len(unit.figures)} models of {unit.name}")
    for position, (figure, left) in enumerate(zip(unit.figures, wounds, strict=True)):
        if left > figure.full:
            raise BadInput(f"wounds[{position}]", f"{figure.name} has {figure.full} at most")
        if left and position in unit.away:
            raise BadInput(f"wounds[{position}]", f"must be 0, as that model is not in {unit.name} now")
        figure.wounds = left


def _set_models(unit: TableUnit, models: int) -> None:
    """Models go from the top of the list, as casualties do, and come back from the bottom."""
    if models > len(unit.members):
        raise BadInput("models_left", f"{unit.name} has {len(unit.members)} models at most")
    living = unit.living
    for figure in living[: max(0, len(living) - models)]:
        figure.wounds = 0
    for figure in [f for f in reversed(unit.members) if not f.wounds][: max(0, models - len(living))]:
        figure.wounds = figure.full


def adjust(play: Play, action: Adjust) -> None:
    unit = play.unit(action.unit)
    if action.models_left is not None and action.wounds is not None:
        raise BadInput("wounds", "give models_left or wounds, not both")
    if (action.models_left, action.wounds, action.effects, action.disengage) == (None, None, None, False):
        raise BadInput("models_left", "give models_left, wounds, effects or disengage")
    if action.corrects is not None and action.corrects > play.battle.progress.seq:
        raise BadInput("corrects", f"the log has only {play.battle.progress.seq} events")
    if action.wounds is not None:
        _set_wounds(unit, action.wounds)
    if action.models_left is not None:
        _set_models(unit, action.models_left)
    if action.effects is not None:
        for position, effect in enumerate(action.effects):
            if effect.model is not None and effect.model >= len(unit.figures):
                raise BadInput(
                    f"effects[{position}].model", f"{unit.name} has only {len(unit.figures)} models"
                )
        unit.effects = list(dict.fromkeys(action.effects))
    if action.disengage:
        play.disengage(play.squad(unit.id).units)
    if play.rulebook.has(Fix.ADJUSTED_WRECKS):
        for wreck in (figure for figure in unit.figures if not figure.wounds):
            for passengers in play.passengers(wreck):
                set_down(play, passengers, wreck)


def follow_up(play: Play, action: Adjust) -> None:
    """Updates the Morale count and the passengers after an adjustment."""
    if play.outcome.status != "playing":
        return
    unit, was = play.unit(action.unit), Table(play.battle).unit(action.unit)
    _mend_morale(play, action, unit, was)
    for figure, old in zip(unit.figures, was.figures, strict=True):
        if figure.wounds and not old.wounds:
            _board_again(play, figure, was)
        elif old.wounds and not figure.wounds and figure.changes.returns and _mends_this_phase(play, action):
            figure.gain("fallen", play.clock.tick)


def _mends_this_phase(play: Play, action: Adjust) -> bool:
    """Returns whether it corrects an event of this phase or, naming none, losses that are being counted."""
    if action.corrects is None:
        return Table(play.battle).squad(action.unit).has("lost_models")
    latest = action.corrects == play.battle.progress.seq
    return latest or play.before(action.corrects + 1).board.tick == play.clock.tick


def _mend_morale(play: Play, action: Adjust, unit: TableUnit, was: TableUnit) -> None:
    more = len(was.living) - len(unit.living)
    set_by_hand = unit.value("lost_models") not in (0, was.value("lost_models"))
    if not more or set_by_hand or play.clock.phase == "assault" or not _mends_this_phase(play, action):
        return
    squad = play.squad(unit.id)
    counted = max(was.value("lost_models"), squad.lead.value("lost_models"))
    if not was.living and action.corrects:
        # The attack that wiped it out added nothing to its count.
        counted += play.before(action.corrects).board.units[unit.id].models_left
    squad.lose("lost_models")
    if counted + more > 0:
        Squad([one for one in squad.units if one.living]).gain("lost_models", play.clock.tick, counted + more)


def _board_again(play: Play, vehicle: Figure, was: TableUnit) -> None:
    """Puts the passengers who left its wreck back inside, unless they have acted since."""
    carried = [effect for effect in was.effects if (effect.name, effect.model) == ("carried", vehicle.index)]
    vehicle.unit.effects = [effect for effect in vehicle.unit.effects if effect not in carried]
    positions = {effect.value for effect in carried}
    for squad in play.squads(key for key in play.pins if play.position_of(play.unit(key)) in positions):
        place = play.place_of(squad)
        if any(map(squad.has, _ACTS)) or place.inside or place.engaged or place.reserve:
            play.referee.note(
                squad.lead, f"{squad.name} has acted since it got out, so it stays outside {vehicle.name}"
            )
            continue
        play.put(squad.units, inside=model_id(vehicle))
        squad.lose(*_FROM_BAILING_OUT)
        text = f"{squad.name} is back inside {vehicle.name}"
        play.referee.tell("back_aboard", squad.lead, text, model_id(vehicle))
