"""An army as a file to download, which reads back as the same army."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

import tomli_w
from msgspec.structs import replace

from rules.core.profiles import Army, Model
from rules.errors import BadInput
from rules.reading import army_data

from .respelling import UNKNOWN
from .spreadsheets.layout import army_rows
from .spreadsheets.writing import csv_bytes, xlsx_bytes
from .starters import STARTERS


class Format(NamedTuple):
    label: str
    media_type: str
    write: Callable[[Army], bytes]


def _json(army: Army) -> bytes:
    return (json.dumps(army_data(army), indent=2, ensure_ascii=False) + "\n").encode()


def _without_nulls(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _without_nulls(value) for key, value in data.items()}
    if isinstance(data, list):
        return [_without_nulls(item) for item in data]
    return UNKNOWN if data is None else data


def _xlsx(army: Army) -> bytes:
    rows = army_rows(army)
    # Excel would make 1 of a Strength of +1, and a date of a range of 12-48.
    typed = ("Save", "Invulnerable", "Range", "Weapon S", "AP")
    return xlsx_bytes(rows, "Army", [rows[0].index(heading) + 1 for heading in typed])


FORMATS = {
    "json": Format("JSON", "application/json", _json),
    "toml": Format(
        "TOML", "application/toml", lambda a: tomli_w.dumps(_without_nulls(army_data(a))).encode()
    ),
    "csv": Format("CSV", "text/csv; charset=utf-8", lambda army: csv_bytes(army_rows(army))),
    "tsv": Format("TSV", "text/tab-separated-values; charset=utf-8", lambda a: csv_bytes(army_rows(a), "\t")),
    "xlsx": Format("Excel", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", _xlsx),
}


def write(army: Army, format: str) -> bytes:
    if format not in FORMATS:
        raise BadInput("format", f"use one of {', '.join(FORMATS)}")
    return FORMATS[format].write(army)


def template() -> Army:
    """Returns a small example army for players to edit: a starter's first unit of each type."""
    army = next(iter(STARTERS.values()))
    firsts = {unit.type: unit for unit in reversed(army.units)}
    examples = (unit for unit in army.units if unit is firsts[unit.type])
    units = tuple(replace(unit, models=tuple(map(_without_old_values, unit.models))) for unit in examples)
    return replace(army, name="My army", points=None, units=units)


def _without_old_values(model: Model) -> Model:
    """Returns the model without its old saves and AP, which would contradict an edited AV, IV or Pen."""
    weapons = tuple(replace(weapon, ap=None) for weapon in model.weapons)
    return replace(model, save=None, invulnerable=None, weapons=weapons)
