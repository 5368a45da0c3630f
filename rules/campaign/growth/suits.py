"""Which entries of the tables a unit can make use of."""

from ...core.profiles import Model, Unit, Weapon
from .shapes import Suits


def suits_of(unit: Unit) -> tuple[Suits, ...]:
    """Returns the kinds of unit that it is, besides "all". Logs hold these, so audits depend on them."""
    shoots = any(_is_aimed(model, weapon, unit) for model in unit.models for weapon in model.weapons)
    has_blows = any(model.ws and model.a and not model.is_gun for model in unit.models)
    found: dict[Suits, bool] = {
        "troops": not unit.is_vehicle,
        "vehicles": unit.is_vehicle,
        "shooters": shoots,
        "fighters": has_blows and (not unit.is_vehicle or unit.type == "walker"),
    }
    return tuple(kind for kind, holds in found.items() if holds)


def _is_aimed(model: Model, weapon: Weapon, unit: Unit) -> bool:
    """Whether it rolls to hit, as a template or a blast does not. An artillery piece has its crew's aim."""
    words = " ".join((weapon.type or "", *weapon.rules)).casefold()
    has_range = isinstance(weapon.range, int) and weapon.range > 0
    aims = bool(model.bs) or (unit.type == "artillery" and model.is_gun)
    return has_range and aims and not any(word in words for word in ("melee", "blast", "barrage"))
