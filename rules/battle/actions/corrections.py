"""What follows from an adjustment: the Morale test that is owed, and a restored transport's passengers."""

from ...core.effects import EffectName
from ...system.squads import Squad
from ...system.table_units import Figure, TableUnit
from ..commands import Adjust
from ..play import Play
from ..table import Table, model_id

_FROM_BAILING_OUT: tuple[EffectName, ...] = ("disembarked", "cannot_charge", "gone_to_ground")
_ACTS: tuple[EffectName, ...] = ("moved", "ran", "fired", "declared_charge", "falling_back")


def follow_up(play: Play, action: Adjust) -> None:
    """Carries an adjustment that has just been made through to what depended on the old figures."""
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
    """Puts back whoever its wreck threw out, unless they have done something since."""
    carried = [effect for effect in was.effects if (effect.name, effect.model) == ("carried", vehicle.index)]
    vehicle.unit.effects = [effect for effect in vehicle.unit.effects if effect not in carried]
    positions = {effect.value for effect in carried}
    for squad in play.squads(key for key in play.pins if play.position_of(play.unit(key)) in positions):
        place = play.place_of(squad)
        if any(map(squad.has, _ACTS)) or place.inside or place.engaged or place.reserve:
            play.referee.note(squad.lead, f"{squad.name} has moved on, and stays outside {vehicle.name}")
            continue
        play.put(squad.units, inside=model_id(vehicle))
        squad.lose(*_FROM_BAILING_OUT)
        text = f"{squad.name} is back inside {vehicle.name}"
        play.referee.tell("back_aboard", squad.lead, text, model_id(vehicle))
