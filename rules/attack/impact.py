"""Hits that no weapon fires: rams, explosions, a gun that gets hot."""

from typing import Literal

from ..core.dice import Amount
from ..core.profiles import Facing
from ..special.conditions import Circumstances
from ..system.matchup import Matchup
from ..system.ram import ram_pen, ram_strength
from ..system.squads import Squad
from ..system.table_units import Figure
from .volley import Shots, Volley


def automatic_hits(volley: Volley, source: Figure, hits: int) -> Volley:
    return volley._replace(shots=(Shots((source,), Amount(hits), "automatic", why=volley.weapon),))


def impact(
    name: str, source: Figure, strength: int, pen: int, hits: int = 1, kind: Literal["ram", "other"] = "other"
) -> Volley:
    """Returns a volley of automatic hits. Nobody evades it, and no cover counts against a ram."""
    return automatic_hits(Volley(name, kind, (), strength, pen), source, hits)


def ram_hit(vehicle: Figure, inches: int, struck: Squad, facing: Facing = "front") -> Volley:
    matchup = Matchup(Squad([vehicle.unit], [vehicle]), struck, Circumstances("ram", inches, moved=True))
    changes, defence = matchup.use(vehicle, None, facing)
    strength = ram_strength(
        vehicle.stat("front", changes) + changes.traits.ram_bonus, tank=changes.traits.tank
    )
    return impact("Ram", vehicle, strength, ram_pen(inches), kind="ram").with_effects(changes, defence)
