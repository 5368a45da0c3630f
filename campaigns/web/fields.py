"""A form's fields as a command's JSON. The command's own types say how each field is read.

    kind=shoot  range=12  moved=on        {"kind": "shoot", "range": 12, "moved": true}
    weapons.0.name=Boltgun                {"weapons": [{"name": "Boltgun"}]}
    order=b1.3 b1.4  order=b1.0           {"order": ["b1.3", "b1.4", "b1.0"]}
    entries.0.faces=6 51                  {"entries": [{"faces": [6, 5, 1]}]}
    modifiers.target=stat=t&add=1         {"modifiers": {"target": [{"stat": "t", "add": 1}]}}

A blank field is left out, and of several values for one field the last wins. `pick=` alone is no pick at
all, so `pick.none=on` says "an empty list". A name that starts with "_" is the page's own. Whatever does not
fit its type is passed on as text, for `read_command` to refuse by name.

A form may hold more than its player means to send. `losses.needs=casualties wounds` leaves out each row that
has neither, and `was.wounds=[2, 1]` leaves out `wounds` if it still has that value.
`entries.given=count` leaves out each row whose count is blank, but keeps a 0.
"""

import json
import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any
from urllib.parse import parse_qsl

from django.http import QueryDict
from msgspec import inspect

from rules.battle.commands import KINDS, Id
from rules.errors import BadInput

MAX_DEPTH = 6
ENVELOPE = frozenset({"csrfmiddlewaretoken", "kind"})
BOOLEANS = {"true": True, "on": True, "false": False}
_WHOLE = re.compile(r"-?\d{1,12}", re.ASCII)
_FRACTION = re.compile(r"\d{0,12}\.\d{1,12}", re.ASCII)
_ID = inspect.type_info(Id)

Fields = list[tuple[list[str], list[str]]]


def command_data(
    posted: Iterable[tuple[str, list[str]]], kinds: Mapping[str, type] = KINDS
) -> dict[str, Any]:
    """Returns the command as plain data. `posted` is as `QueryDict.lists()` gives it."""
    given = {name: kept for name, values in posted if (kept := [v.strip() for v in values if v.strip()])}
    kind = given.get("kind", [""])[-1]
    if kind not in kinds:
        return {"kind": kind}
    fields = [(name.split("."), values) for name, values in given.items() if _is_the_commands(name)]
    for path, _ in fields:
        if len(path) > MAX_DEPTH:
            raise BadInput(path[0], f"is nested more than {MAX_DEPTH} deep")
    record = _record(fields, _shape_of(kinds[kind]))
    return {"kind": kind} | {
        name: value for name, value in record.items() if given.get(f"was.{name}") != [as_shown(value)]
    }


def as_shown(value: object) -> str:
    """Returns the value as a `was.` field holds it."""
    return json.dumps(value, sort_keys=True)


def whole_number(fields: QueryDict, name: str) -> int | None:
    text = fields.get(name)
    if text and not _WHOLE.fullmatch(text):
        raise BadInput(name, "expected a whole number")
    return int(text) if text else None


def _is_the_commands(name: str) -> bool:
    return name not in ENVELOPE and not name.startswith(("_", "was."))


@cache
def _shape_of(command: type) -> inspect.Type:
    return inspect.type_info(command)


def _branches(fields: Fields) -> dict[str, Fields]:
    branches: dict[str, Fields] = {}
    for path, values in fields:
        branches.setdefault(path[0] if path else "", []).append((path[1:], values))
    return branches


def _record(fields: Fields, shape: inspect.Type | None) -> dict[str, Any]:
    known = {field.encode_name: field.type for field in getattr(shape, "fields", ())}
    return {name: _value(branch, known.get(name)) for name, branch in _branches(fields).items()}


def _value(fields: Fields, shape: inspect.Type | None) -> Any:
    if isinstance(shape, inspect.UnionType):
        shape = next(one for one in shape.types if not isinstance(one, inspect.NoneType))
    if isinstance(shape, inspect.VarTupleType):
        return _list(fields, shape.item_type)
    if isinstance(shape, inspect.TupleType):
        return _list(fields, shape.item_types[0])
    if any(path for path, _ in fields):
        return _record(fields, shape)
    return _scalar(fields[-1][1][-1], shape)


def _list(fields: Fields, item: inspect.Type) -> list[Any]:
    rows = _branches(fields)
    rows.pop("none", None)
    if needs := {name for _, values in rows.pop("needs", ()) for name in values[-1].split()}:
        rows = {
            position: row
            for position, row in rows.items()
            if any(needs & set(path[:1]) and values[-1] != "0" for path, values in row)
        }
    if given := {values[-1] for _, values in rows.pop("given", ())}:
        rows = {at: row for at, row in rows.items() if any(given & set(path[:1]) for path, _ in row)}
    loose = [word for _, values in rows.pop("", ()) for value in values for word in _words(value, item)]
    numbered = sorted(rows, key=lambda position: (len(position), position))
    return [_scalar(word, item) for word in loose] + [_value(rows[position], item) for position in numbered]


def _words(value: str, item: inspect.Type) -> list[str]:
    if not isinstance(item, inspect.IntType):
        return value.split() if item == _ID else [value]
    words = value.replace(",", " ").split()
    one_digit = item.le is not None and item.le <= 9
    return list("".join(words)) if one_digit else words


def _scalar(text: str, shape: inspect.Type | None) -> Any:
    if isinstance(shape, inspect.StructType) and (pairs := parse_qsl(text)):
        return _record([([name], [value]) for name, value in pairs], shape)
    if isinstance(shape, inspect.BoolType):
        return BOOLEANS.get(text, text)
    if isinstance(shape, inspect.IntType):
        return int(text) if _WHOLE.fullmatch(text) else float(text) if _FRACTION.fullmatch(text) else text
    return text
