"""Converting old saves and AP to AV, IV and Pen, and applying a ruleset's tables to a unit."""

from collections.abc import Mapping
from operator import attrgetter
from typing import cast

from msgspec.structs import replace

from .profiles import Model, Unit, Weapon
from .ruleset import STANDARD, OldAP, Ruleset

STAT_OF_TABLE = {
    "av_by_save": "AV",
    "av_by_name": "AV",
    "av_overrides": "AV",
    "iv_by_invulnerable": "IV",
    "pen_by_ap": "Pen",
    "pen_overrides": "Pen",
}
"""The tables of a ruleset that change a unit's profile, and the stat that each one sets."""

_tables = attrgetter(*STAT_OF_TABLE)


def name_key(name: str | None) -> str:
    """Returns a key that is the same for every spelling of one armour or weapon."""
    spelt = (name or "").casefold().replace("armor", "armour").replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    return " ".join(spelt.split())


def _named(table: Mapping[str, int], name: str | None) -> int | None:
    return next((value for key, value in table.items() if name_key(key) == name_key(name)), None)


def converted_av(model: Model, ruleset: Ruleset = STANDARD) -> int | None:
    """The AV for a model's old `save`, or None if it has none on record."""
    if model.save is None:
        return None
    for name in (model.armour, model.name):
        # "Cataphractii Terminator armour" holds two names, and is the heavier suit.
        found = [av for words, av in ruleset.av_by_name.items() if name_key(words) in name_key(name)]
        if found:
            return max(found)
    return ruleset.av_by_save[model.save]


def converted_iv(model: Model, ruleset: Ruleset = STANDARD) -> int | None:
    """The IV for a model's old `invulnerable`. Terminator armour loses its built-in 5++."""
    if model.invulnerable is None:
        return None
    if model.invulnerable == "5+" and "terminator armour" in name_key(model.armour):
        return 0
    return ruleset.iv_by_invulnerable[model.invulnerable]


def converted_pen(weapon: Weapon, ruleset: Ruleset = STANDARD) -> int | None:
    return None if weapon.ap is None else ruleset.pen_by_ap[cast(OldAP, str(weapon.ap))]


def under_ruleset(unit: Unit, ruleset: Ruleset) -> Unit:
    """Returns the unit under these tables. A value that differs from the standard conversion is kept."""
    if _tables(ruleset) == _tables(STANDARD):
        return unit
    return replace(unit, models=tuple(_model_under(model, ruleset) for model in unit.models))


def _model_under(model: Model, ruleset: Ruleset) -> Model:
    av = _named(ruleset.av_overrides, model.armour)
    if av is None:
        av = converted_av(model, ruleset) if model.av == converted_av(model) else model.av
    iv = converted_iv(model, ruleset) if model.iv == converted_iv(model) else model.iv
    return replace(model, av=av, iv=iv or 0, weapons=tuple(_weapon_under(w, ruleset) for w in model.weapons))


def _weapon_under(weapon: Weapon, ruleset: Ruleset) -> Weapon:
    pen = _named(ruleset.pen_overrides, weapon.name)
    if pen is None:
        pen = converted_pen(weapon, ruleset) if weapon.pen == converted_pen(weapon) else weapon.pen
    return replace(weapon, pen=pen)
