"""What each unit may do and how far it may move, as the page offers it and the API lists it."""

from rules.attack.shooting import COMBAT_SPEED, full_speed_weapons
from rules.battle.legal import legal_actions
from rules.battle.state import Battle
from rules.battle.table import Table
from rules.system.movement import Way, ways_to_move
from rules.system.squads import Squad


def legal_now(battle: Battle) -> dict[str, list[str]]:
    return legal_actions(Table(battle))


def of_every_unit(battle: Battle) -> dict[str, list[Way]]:
    table = Table(battle)
    return {unit_id: ways_to_move(table.squad(unit_id), table.rulebook) for unit_id in battle.board.units}


def fire_after(squad: Squad, inches: int) -> str:
    """What a vehicle may fire after moving so far."""
    if all(figure.has("weapon_damaged") or figure.has("crew_compromised") for figure in squad.living):
        return "its damaged weapons snap fire"
    steady = full_speed_weapons(squad.living[0], inches)
    if steady is None:
        return "all weapons fire at full BS"
    if not steady:
        return "all weapons snap fire"
    return f"{'one weapon fires' if steady == 1 else f'{steady} weapons fire'} at full BS, the rest snap fire"


def gears(way: Way, squad: Squad) -> list[int]:
    """Returns the distances beyond which its firing or turning changes, shortest first."""
    stops = {way.inches}
    if way.straight_from:
        stops.add(way.straight_from - 1)
    if squad.lead.profile.type == "vehicle":
        stops.add(COMBAT_SPEED)
    return sorted(stop for stop in stops if way.least <= stop <= way.inches)
