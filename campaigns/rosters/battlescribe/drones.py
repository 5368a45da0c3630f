"""Makes a vehicle's drones into light vehicles, because every model in its unit needs armour facings."""

from dataclasses import replace

from msgspec import structs

from ..imported import ARMOUR_SAVE, Doubt
from ..names import plain
from .drafts import ModelGroup

TOUGHNESS_TO_ARMOUR = 4
"""A hit glances armour 8 on the same roll that wounds Toughness 4."""


def attach_drones(vehicles: list[ModelGroup], drones: list[ModelGroup]) -> list[ModelGroup] | None:
    """Returns the drones as light vehicles, or None if they are not drones or belong in their own unit."""
    carrier = vehicles[0].line if vehicles else None
    if carrier is None or carrier.type != "vehicle" or {"Transport", "Immobile"} & {*carrier.model.rules}:
        return None
    attached = []
    for drone in drones:
        line = drone.line
        if line is None or "drone" not in plain(drone.name) or not (line.model.t and line.model.w):
            return None
        armour, wounds = line.model.t + TOUGHNESS_TO_ARMOUR, line.model.w
        hull = structs.replace(
            line.model, front=armour, side=armour, rear=armour, hp=wounds, rules=carrier.model.rules
        )
        doubt = (
            f"it stays with its vehicle, so T {line.model.t} and W {wounds} play as armour {armour} and "
            f"{wounds} HP, with no save. To detach it, give it a unit of its own"
        )
        hull_line = line._replace(model=hull, type=carrier.type)
        attached.append(
            replace(
                drone,
                line=hull_line,
                doubts=(
                    *drone.doubts,
                    Doubt(doubt, ("type", "t", "w", "front", "side", "rear", "hp", *ARMOUR_SAVE)),
                ),
            )
        )
    return attached
