"""Finds every fault in an army file, so that a player can correct them all after one upload."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import Any, get_args

from rules.core.profiles import MAX_MODELS, MAX_UNITS, MAX_WEAPONS, Army, Model, Unit, UnitType, Weapon
from rules.core.shapes import name_in, read
from rules.errors import BadInput
from rules.reading import read_army, read_model, read_weapon

_STAND_INS: dict[str, Any] = {
    "name": "?", "units": [], "models": [{"name": "?"}], "weapons": [], "rules": [], "rule_texts": {},
    "iv": 0, "count": 1, "min_range": 0,
}  # fmt: skip


def read_army_file(data: Any) -> Army:
    """Returns the army, or raises its first fault with the rest in `others`."""
    try:
        return read_army(data)
    except BadInput as first:
        rest = (fault for fault in _army_faults(data) if fault.field != first.field)
        raise BadInput.of_all(chain([first], rest)) from None


def _army_faults(data: Any) -> Iterator[BadInput]:
    yield from _field_faults(data, Army, read_army, "units")
    yield from _faults_of_each(data, "units", MAX_UNITS, _unit_faults)


def _unit_faults(data: Any) -> Iterator[BadInput]:
    yield from _field_faults(data, Unit, partial(read, shape=Unit), "models")
    reader: Callable[[Any], object] = partial(read, shape=Model)
    # The stats that a model needs depend on its unit's type, so that has to be valid.
    if isinstance(data, dict) and data.get("type") in get_args(UnitType):
        reader = partial(read_model, Unit(name="?", type=data["type"], models=()))
    yield from _faults_of_each(data, "models", MAX_MODELS, partial(_model_faults, reader))


def _model_faults(reader: Callable[[Any], object], data: Any) -> Iterator[BadInput]:
    yield from _field_faults(data, Model, reader, "weapons")
    yield from _faults_of_each(
        data, "weapons", MAX_WEAPONS, lambda one: _field_faults(one, Weapon, read_weapon)
    )


def _faults_of_each(
    data: Any, key: str, most: int, faults: Callable[[Any], Iterator[BadInput]]
) -> Iterator[BadInput]:
    parts = data.get(key) if isinstance(data, dict) else None
    for position, part in enumerate(parts[:most] if isinstance(parts, list) else ()):
        for fault in faults(part):
            yield fault.inside(f"{key}[{position}]", name_in(part))


def _field_faults(
    data: Any, shape: type[Army | Unit | Model | Weapon], reader: Callable[[Any], object], parts: str = ""
) -> Iterator[BadInput]:
    """Yields a fault for each bad field of one army, unit, model or weapon.

    `reader` stops at its first fault, so each bad field is replaced by a valid stand-in and the data is read
    again. The list named by `parts` is skipped, because the caller checks its entries.
    """
    stand_ins = _STAND_INS | {"type": "infantry" if shape is Unit else None}
    fields = dict(data) if isinstance(data, dict) else data
    if isinstance(fields, dict) and isinstance(fields.get(parts), list) and fields[parts]:
        fields[parts] = stand_ins[parts]
    mended = set()
    while True:
        try:
            reader(fields)
            return
        except BadInput as fault:
            key = fault.field.partition(".")[0].partition("[")[0]
            if key in mended:
                return
            yield fault
        if not isinstance(fields, dict):
            return
        mended.add(key)
        if key in shape.__struct_fields__:
            fields[key] = stand_ins.get(key)
        else:
            fields.pop(key, None)
