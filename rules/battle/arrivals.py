"""The ways in which a unit may come on from reserve."""

import re

from ..core.dice import half
from ..revisions import Fix
from ..system.squads import Squad
from ..system.table_units import TableUnit
from .commands import Arrival
from .table import Table

WAYS: dict[Arrival, str] = {"walk": "Walk on", "deep_strike": "Deep Strike", "outflank": "Outflank"}
_POD = re.compile(r"drop[\s-]*pod", re.IGNORECASE)


def is_drop_pod(unit: TableUnit) -> bool:
    """By its rule, or by its name, since lists often leave the rule out."""
    # A walker may be listed with the name or the rules of the pod that it comes in.
    if unit.profile.type not in ("vehicle", "flyer") or not unit.rulebook.has(Fix.DROP_PODS):
        return False
    return any(figure.traits.drop_pod for figure in unit.entries()) or bool(_POD.search(unit.name))


def _must_deep_strike(squad: Squad) -> bool:
    return is_drop_pod(squad.lead) or squad.anyone("deep_strike_only")


def ways_open(table: Table, squad: Squad) -> list[Arrival]:
    """Returns the ways of arriving that its rules allow, the usual one first.

    Every model needs Deep Strike. One model with Outflank is enough, even inside a transport.
    """
    if _must_deep_strike(squad):
        return ["deep_strike"]
    ways: list[Arrival] = ["walk"]
    if squad.everyone("deep_strike") or all(f.traits.deep_strike or f.unit.type.pack for f in squad.living):
        ways.append("deep_strike")
    if anyone_aboard(table, squad, "outflank"):
        ways.append("outflank")
    return ways


def anyone_aboard(table: Table, squad: Squad, trait: str) -> bool:
    """Whether one of its models or passengers has the trait."""
    return squad.anyone(trait) or any(one.anyone(trait) for one in table.carried_by(squad))


def way_of(table: Table, squad: Squad) -> Arrival:
    """Returns how a squad that is in reserve, and in no transport, will come on."""
    return table.place_of(squad).arrival or ("deep_strike" if _must_deep_strike(squad) else "walk")


def first_wave_left(table: Table, squad: Squad) -> int:
    """For a Drop Pod in the first turn, returns how many more of its army's pods come down then."""
    if table.clock.game_turn > 1 or not is_drop_pod(squad.lead) or way_of(table, squad) != "deep_strike":
        return 0
    vehicles = (table.unit(pin.id) for pin in table.pins.values() if pin.unit.is_vehicle)
    pods = [v for v in vehicles if table.army_of(v.id) == table.army_of(squad.lead.id) and is_drop_pod(v)]
    dropped = sum(pod.has("arrived") or pod.has("delayed") for pod in pods)
    waiting = sum(bool(pod.living) and table.state(pod.id).reserve and not pod.has("delayed") for pod in pods)
    return max(0, half(dropped + waiting) - dropped)
