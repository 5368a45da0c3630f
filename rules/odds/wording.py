"""What every result says of its scenario, on a page or in a terminal."""

from collections.abc import Iterable

from ..core.profiles import Unit
from ..core.weapons import missing_cells
from ..scenario import Scenario

_TITLES = {
    "shoot": "{} shooting at {}",
    "strike": "{} striking {}",
    "ram": "{} ramming {}",
    "firefight": "{} in a firefight with {}",
    "melee": "{} in a melee with {}",
}
FIGHT_RESULTS = {"attacker_wins": "Attacker wins", "undecided": "Undecided", "target_wins": "Target wins"}
FLIGHTS = {
    "target_cut_down": "Target fled and was cut down",
    "attacker_cut_down": "Attacker fled and was cut down",
    "target_fled": "Target fled and got away",
    "attacker_fled": "Attacker fled and got away",
}
"""Of a melee. Being cut down is part of the other side's wins, and getting away is part of undecided."""


def title_of(scenario: Scenario) -> str:
    return _TITLES[scenario.attack.kind].format(scenario.attacker.name, scenario.target.name)


def period_of(kind: str) -> str:
    """What a fight's `rounds` count."""
    return "round" if kind == "melee" else "turn"


def missing_stat(unit: Unit) -> str:
    """Returns the first stat that it lacks, as in "Sergeant has no WS", or "" if it is complete."""
    for position, stat in unit.missing_stats():
        return f"{unit.models[position].name} has no {stat.upper() if len(stat) < 3 else stat}"
    return ""


def unusable_weapons(units: Iterable[Unit]) -> tuple[str, ...]:
    """Returns a note that names any incomplete weapons, which the rules silently leave out."""
    names = {
        w.name: None for unit in units for model in unit.models for w in model.weapons if missing_cells(w)
    }
    return (
        (f"These weapons are left out because their profiles are incomplete: {', '.join(names)}.",)
        if names
        else ()
    )
