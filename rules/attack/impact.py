"""Hits that no weapon fires: rams, explosions, a gun that gets hot."""

from typing import Literal

from ..dice import Amount
from ..ram import ram_pen, ram_strength
from ..squad import Figure
from .volley import Shots, Volley


def automatic_hits(volley: Volley, source: Figure, hits: int) -> Volley:
    return volley._replace(shots=(Shots((source,), Amount(hits), "automatic", why=volley.weapon),))


def impact(
    name: str, source: Figure, strength: int, pen: int, hits: int = 1, kind: Literal["ram", "other"] = "other"
) -> Volley:
    """Nobody evades it, and no cover counts against a ram."""
    return automatic_hits(Volley(name, kind, (), strength, pen), source, hits)


def ram_hit(vehicle: Figure, inches: int, hits: int = 1) -> Volley:
    strength = ram_strength(vehicle.armour("front"), tank=vehicle.traits.tank)
    return impact("Ram", vehicle, strength, ram_pen(inches), hits, "ram")
