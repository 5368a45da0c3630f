"""The ways in which a unit may move, as the page offers them and the API lists them."""

from msgspec import Struct

from rules.attack.shooting import COMBAT_SPEED, full_speed_weapons
from rules.battle.state import Battle
from rules.battle.table import Table
from rules.clock import PHASES, Phase
from rules.movement import allowance, pack_of
from rules.ruleset import Ruleset
from rules.squad import Squad


class Way(Struct, frozen=True, kw_only=True):
    """What its type and its damage allow, whatever it has already done this turn."""

    phase: Phase
    pack: bool
    hover: bool
    inches: int
    least: int
    straight_from: int | None
    why: str


def ways_to_move(squad: Squad, ruleset: Ruleset) -> list[Way]:
    if not squad.living:
        return []
    pack_phases = {"jump": PHASES[:2], "jet": PHASES}.get(pack_of(squad), ())
    modes: list[tuple[Phase, bool, bool]] = [("movement", False, False)]
    modes += [(phase, True, False) for phase in pack_phases]
    if squad.lead.unit.type == "flyer" and squad.everyone("hover"):
        modes.append(("movement", False, True))
    return [
        Way(
            phase=phase, pack=pack, hover=hover, **allowance(squad, ruleset, pack=pack, hover=hover)._asdict()
        )
        for phase, pack, hover in modes
    ]


def of_every_unit(battle: Battle) -> dict[str, list[Way]]:
    table = Table(battle)
    return {unit_id: ways_to_move(table.squad(unit_id), table.ruleset) for unit_id in battle.board.units}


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
    """The furthest that it can go before something changes, slowest first."""
    stops = {way.inches}
    if way.straight_from:
        stops.add(way.straight_from - 1)
    if squad.lead.unit.type == "vehicle":
        stops.add(COMBAT_SPEED)
    return sorted(stop for stop in stops if way.least <= stop <= way.inches)
