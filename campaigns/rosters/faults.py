"""Every fault of an army file, so that one upload shows all that there is to mend."""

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
        rest = (fault for fault in _of_army(data) if fault.field != first.field)
        raise BadInput.of_all(chain([first], rest)) from None


def _of_army(data: Any) -> Iterator[BadInput]:
    yield from _of_fields(data, Army, read_army, "units")
    yield from _of_each(data, "units", MAX_UNITS, _of_unit)


def _of_unit(data: Any) -> Iterator[BadInput]:
    yield from _of_fields(data, Unit, partial(read, shape=Unit), "models")
    reader: Callable[[Any], object] = partial(read, shape=Model)
    # Which stats a model needs is known only from a sound type.
    if isinstance(data, dict) and data.get("type") in get_args(UnitType):
        reader = partial(read_model, Unit(name="?", type=data["type"], models=()))
    yield from _of_each(data, "models", MAX_MODELS, partial(_of_model, reader))


def _of_model(reader: Callable[[Any], object], data: Any) -> Iterator[BadInput]:
    yield from _of_fields(data, Model, reader, "weapons")
    yield from _of_each(data, "weapons", MAX_WEAPONS, lambda one: _of_fields(one, Weapon, read_weapon))


def _of_each(
    data: Any, key: str, most: int, faults: Callable[[Any], Iterator[BadInput]]
) -> Iterator[BadInput]:
    parts = data.get(key) if isinstance(data, dict) else None
    for position, part in enumerate(parts[:most] if isinstance(parts, list) else ()):
        for fault in faults(part):
            yield fault.inside(f"{key}[{position}]", name_in(part))


def _of_fields(
    data: Any, shape: type[Army | Unit | Model | Weapon], reader: Callable[[Any], object], parts: str = ""
) -> Iterator[BadInput]:
    """Reads again and again, each time with the last bad field put right. `parts` are read by themselves."""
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
