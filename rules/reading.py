"""Army files and rulesets from plain data, and back."""

from collections.abc import Callable
from typing import Any

import msgspec
from msgspec.structs import replace

from .core.conversion import converted_av, converted_iv, converted_pen
from .core.dice import parse_amount
from .core.profiles import MAX_MODELS, Army, Model, Unit, Weapon
from .core.ruleset import STANDARD, Ruleset
from .core.shapes import plain, read
from .core.weapons import missing_cells, parse_strength, parse_type
from .errors import BadInput
from .rulebook import Rulebook
from .special.checks import check_taught

GUN_STATS = {"t": 7, "w": 2, "av": 5}


def read_army(data: Any) -> Army:
    """Returns an army from its file. A null stat can be filled in later; one left out is an error."""
    if isinstance(data, dict):
        data = {key: value for key, value in data.items() if key != "warnings"}
    army = read(data, Army)
    if army.size > MAX_MODELS:
        raise BadInput("units", f"{army.size:,} models is past the limit of {MAX_MODELS:,} an army")
    return replace(army, units=_each("units", _checked_unit, army.units, data))


def read_unit(data: Any) -> Unit:
    return _checked_unit(read(data, Unit), data)


def read_model(unit: Unit, data: Any) -> Model:
    return _checked_model(unit, read(data, Model), data)


def read_weapon(data: Any) -> Weapon:
    return _checked_weapon(read(data, Weapon), data)


def read_ruleset(data: Any) -> Ruleset:
    """Returns a ruleset. Any option, or row of a conversion table, that is left out is standard."""
    ruleset = read(data, Ruleset)
    try:
        check_taught(ruleset.special_rules, Rulebook.of(ruleset).special)
    except BadInput as error:
        raise error.inside("special_rules") from None
    return replace(
        ruleset,
        pen_by_ap=STANDARD.pen_by_ap | ruleset.pen_by_ap,
        av_by_save=STANDARD.av_by_save | ruleset.av_by_save,
        iv_by_invulnerable=STANDARD.iv_by_invulnerable | ruleset.iv_by_invulnerable,
    )


def _each(key: str, check: Callable[[Any, Any], Any], parts: tuple[Any, ...], data: Any) -> tuple[Any, ...]:
    checked = []
    for position, part in enumerate(parts):
        try:
            checked.append(check(part, data[key][position]))
        except BadInput as error:
            raise error.inside(f"{key}[{position}]", part.name) from None
    return tuple(checked)


def _parses(field: str, parse: Callable[[Any], object], value: object) -> None:
    try:
        if value is not None:
            parse(value)
    except ValueError as error:
        raise BadInput(field, str(error)) from None


def _checked_unit(unit: Unit, data: Any) -> Unit:
    if unit.size > MAX_MODELS:
        raise BadInput("models", f"{unit.size:,} models is past the limit of {MAX_MODELS:,}")
    models = _each("models", lambda model, given: _checked_model(unit, model, given), unit.models, data)
    return replace(unit, models=models)


def _checked_model(unit: Unit, model: Model, data: Any) -> Model:
    implied: dict[str, Any] = dict(GUN_STATS) if unit.type == "artillery" and model.is_gun else {}
    if model.save is not None:
        implied["av"] = converted_av(model)
    if model.invulnerable is not None:
        implied["iv"] = converted_iv(model)
    for stat in unit.stats_of(model):
        if stat not in data and stat not in implied:
            raise BadInput(stat, f"is required for {unit.type.replace('_', ' ')} models (null if unknown)")
    _parses("a", parse_amount, model.a)
    weapons = _each("weapons", _checked_weapon, model.weapons, data)
    return replace(
        model, weapons=weapons, **{key: value for key, value in implied.items() if key not in data}
    )


def _checked_weapon(weapon: Weapon, data: Any) -> Weapon:
    _parses("type", parse_type, weapon.type)
    _parses("s", parse_strength, weapon.s)
    for cell in missing_cells(weapon):
        if cell not in data:
            raise BadInput(cell, "is required for this weapon (null if unknown)")
    if weapon.ap is not None and "pen" not in data:
        return replace(weapon, pen=converted_pen(weapon))
    return weapon


def _with(record: msgspec.Struct, always: tuple[str, ...], **inner: Any) -> dict[str, Any]:
    data = {key: getattr(record, key) for key in always} | plain(record) | inner
    return {key: data[key] for key in record.__struct_fields__ if key in data}


def weapon_data(weapon: Weapon) -> dict[str, Any]:
    return _with(weapon, ("pen", *missing_cells(weapon)))


def model_data(unit: Unit, model: Model) -> dict[str, Any]:
    weapons = [weapon_data(weapon) for weapon in model.weapons]
    return _with(replace(model, weapons=()), ("count", "iv", *unit.stats_of(model)), weapons=weapons)


def unit_data(unit: Unit) -> dict[str, Any]:
    return _with(replace(unit, models=()), (), models=[model_data(unit, model) for model in unit.models])


def army_data(army: Army) -> dict[str, Any]:
    """The army file that `read_army` reads back as the same army."""
    return _with(replace(army, units=()), (), units=[unit_data(unit) for unit in army.units])


def ruleset_data(ruleset: Ruleset) -> dict[str, Any]:
    return plain(ruleset)
