"""An army as it stood when a challenge named it. Its seat keeps the copy until play starts."""

from typing import Any

import msgspec

from campaigns.models.army import Army
from campaigns.models.battle import Seat
from rules.battle.opening import check_ready
from rules.core import profiles
from rules.errors import Impossible

from ..errors import Conflict


def copy_of(army: Army) -> dict[str, Any]:
    """Returns what `Seat.army_copy` holds. Rule texts stay with the army, where its owner can erase them."""
    return {"points": army.points, "units": list(army.units.values_list("data", flat=True))}


def settled(seat: Seat) -> dict[str, Any]:
    """Returns the copy to keep once the army's owner has accepted."""
    army = army_in(seat)
    return {"points": army.points, "units": msgspec.json.decode(msgspec.json.encode(army.units))}


def army_in(seat: Seat) -> profiles.Army:
    """Returns the seat's copy of its army.

    If the copy cannot fight, it returns the army as it is now, so that its owner can fill in missing stats.
    """
    if seat.army_copy is not None:
        units = msgspec.convert(seat.army_copy["units"], tuple[profiles.Unit, ...])
        copy = profiles.Army(name=seat.army_name, points=seat.army_copy["points"], units=units)
        if _can_fight(copy):
            return copy
    if seat.army is None:
        raise Conflict("One of the armies has been deleted since. Start a new battle.")
    return seat.army.profile()


def _can_fight(army: profiles.Army) -> bool:
    try:
        check_ready(army)
    except Impossible:
        return False
    return True
