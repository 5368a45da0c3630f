"""Turns the spellings that people type in an army file into the ones that `read_army` accepts."""

from typing import Any
from unicodedata import normalize

from rules.core.profiles import MAX_MODELS, MAX_WEAPONS
from rules.errors import BadInput

from .cells import MAX_CELL
from .spreadsheets.columns import HEADINGS, Column
from .spreadsheets.values import is_dash, read_value

UNKNOWN = "?"
"""TOML has no null, so this stands for a missing stat."""

_PARTS = {"army": ("units", "unit"), "unit": ("models", "model"), "model": ("weapons", "weapon")}
_KEYS = {"armor": "armour", "sv": "save", "inv": "invulnerable", "minrange": "min_range"}
_NEVER_GAPS = ("iv", "min_range", "rules", "weapons")
"""A null here means none."""


def respelt(data: Any, owner: str = "army") -> Any:
    """Returns the data respelt. An ambiguous or unreadable value is left for `read_army` to refuse."""
    if not isinstance(data, dict) or len(data) > len(HEADINGS):
        return data
    listed, part = _PARTS.get(owner, ("", ""))
    most = MAX_WEAPONS if part == "weapon" else MAX_MODELS
    fields: dict[str, Any] = {}
    for written, value in data.items():
        key = "_".join(written.casefold().replace("-", " ").split())
        key = _KEYS.get(key, key)
        if Column(owner, key) not in HEADINGS and key not in (listed, "warnings"):
            key = written
        if key in fields:
            raise BadInput(key, "is given twice")
        fields[key] = value
    if owner == "army":
        _check_entries(fields.get("units"))
    for key, value in list(fields.items()):
        if key == listed and isinstance(value, list) and len(value) <= most:
            fields[key] = [_part(each, part, f"{key}[{at}]") for at, each in enumerate(value)]
        elif Column(owner, key) in HEADINGS and isinstance(value, str):
            _respell(fields, Column(owner, key), value)
        elif key in ("save", "invulnerable") and type(value) is int and 2 <= value <= 6:
            fields[key] = f"{value}+"
    return {key: value for key, value in fields.items() if value is not None or key not in _NEVER_GAPS}


def respelt_scenario(data: Any) -> Any:
    """Returns the scenario with its attacker and target respelt like an army file's units."""
    if not isinstance(data, dict):
        return data
    return data | {side: _part(data[side], "unit", side) for side in ("attacker", "target") if side in data}


def _check_entries(units: Any) -> None:
    """Refuses an army with too many entries, which would take seconds to respell."""
    lists = (
        [unit.get("models") for unit in units if isinstance(unit, dict)] if isinstance(units, list) else []
    )
    if (entries := sum(len(models) for models in lists if isinstance(models, list))) > MAX_MODELS:
        raise BadInput(
            "units", f"{entries:,} model entries is past the limit of {MAX_MODELS:,} models an army"
        )


def _part(data: Any, owner: str, place: str) -> Any:
    try:
        return respelt(data, owner)
    except BadInput as error:
        raise error.inside(place) from None


def _respell(fields: dict[str, Any], column: Column, text: str) -> None:
    key = column.field
    if key in ("name", "armour", "profile_of"):
        fields[key] = normalize("NFC", text).strip() or text
        return
    if len(text) > MAX_CELL:
        return
    if text == UNKNOWN:
        fields[key] = None
        return
    try:
        value, doubt = read_value(column, " ".join(text.split()))
    except ValueError as error:
        if key in ("av", "iv") and "+" in text:
            old = "save" if key == "av" else "invulnerable"
            raise BadInput(key, f'"{text}" is an old save, so it belongs in the field "{old}"') from error
        if key == "pen" and is_dash(text):
            fields[key] = 0
        return
    if doubt or value is None:
        return
    if key in ("type", "range", "save"):
        value, more = value
        if more:
            other = {"type": "rules", "range": "min_range", "save": "invulnerable"}[key]
            if other in fields:
                return
            fields[other] = more
    fields[key] = value
