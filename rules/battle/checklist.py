"""What is left to settle before turn 1, and which changes are not one side's to make alone."""

from collections.abc import Iterator

from ..core.missions import Deployment
from .board.pregame import PregameStep
from .commands import NameWarlord, SettleStep
from .state import Battle, Seat
from .table import Table
from .warlords import warlord_of


def steps_of(battle: Battle) -> list[PregameStep]:
    """Returns the steps that its mission leaves to the players, in the usual order."""
    mission = battle.setup.mission
    left: dict[PregameStep, bool] = {
        "attacker": mission is not None and mission.attacker_and_defender,
        "deployment": mission is None or mission.deployment is None,
        "night_fighting": mission is None or mission.night_fighting == "rolled",
        "first_turn": True,
        "seize": mission is None or mission.seize_the_initiative,
    }
    return [step for step, is_left in left.items() if is_left]


def open_steps(battle: Battle) -> list[PregameStep]:
    return [step for step in steps_of(battle) if step not in battle.board.pregame.settled]


def deployment_of(battle: Battle) -> Deployment | None:
    mission = battle.setup.mission
    return battle.board.pregame.deployment or (mission.deployment if mission else None)


def seizing_side(table: Table) -> int:
    """Returns the side that was to go second."""
    return table.pregame.first if table.pregame.seized else 1 - table.pregame.first


def needs_consent(table: Table, seat: Seat, action: SettleStep | NameWarlord) -> bool:
    """Whether it rolls again, or sets aside what was rolled."""
    pregame = table.pregame
    if isinstance(action, NameWarlord):
        army = table.army_of(action.unit)
        named = warlord_of(table, army)
        return named is not None and bool(
            pregame.trait_of(named) or not seat.runs_unit(table.unit(named.partition(".")[0]))
        )
    if action.step in ("first_turn", "seize") and "seize" in pregame.settled:
        return True
    holder = {"first_turn": pregame.first, "attacker": pregame.attacker}.get(action.step)
    if holder is not None and holder not in seat.faces and action.side == 1 - holder:
        # Whoever wins a roll-off has the choice.
        return False
    return action.step in (pregame.settled if action.is_rolled else pregame.rolled)


def one_sided(table: Table, seat: Seat, action: SettleStep | NameWarlord) -> Iterator[tuple[str, str]]:
    """The code and unit of each flag: for a result that no dice show, or a choice that was the other's."""
    if isinstance(action, NameWarlord):
        unit = table.unit(action.unit.partition(".")[0])
        yield from [("warlord", unit.id)] * (not seat.runs_unit(unit))
        yield from [("warlord_trait", unit.id)] * (action.trait is not None)
    elif action.step == "seize":
        yield from [("seize", "")] * bool(action.succeeded or seizing_side(table) in seat.faces)
    elif not action.is_rolled:
        yield ("first_night" if action.step == "night_fighting" else action.step), ""
