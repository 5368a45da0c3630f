"""Plain data into typed structs, with errors that name the field and the cause in a player's words."""

import difflib
import re
from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from ..errors import BadInput

T = TypeVar("T")

MAX_NESTING = 20

_PLACE = re.compile(r"(.*) - at (?:`key` in )?`\$\.?(.*)`", re.DOTALL)
_FIELD = re.compile(r"Object (missing required|contains unknown) field `(.*)`", re.DOTALL)
_STEP = re.compile(r"\[(\d+)\]|(\[\.\.\.\])|([^.\[]+)")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_WORDS = {
    "int": "a whole number",
    "float": "a number",
    "str": "text",
    "bool": "true or false",
    "array": "a list",
    "object": "an object",
    "null": "null",
}


def read(data: object, shape: type[T]) -> T:
    """`data` (as from JSON) as a `shape`, or BadInput."""
    _check_text(data, "", 0)
    try:
        return msgspec.convert(data, shape)
    except msgspec.ValidationError as error:
        fault = _explain(str(error), shape)
        raise BadInput(fault.field, fault.message, _names_along(fault.field, data)) from None


def name_in(data: object) -> str:
    """Returns what a part of some plain data calls itself, if anything."""
    name = data.get("name") if isinstance(data, dict) else None
    return name[:60] if isinstance(name, str) and not _UNSTORABLE.search(name) else ""


def _names_along(place: str, data: Any) -> dict[str, str]:
    names = {}
    for step in _STEP.finditer(place):
        try:
            data = data[int(step[1]) if step[1] else step[0]]
        except (LookupError, TypeError):
            break
        names[place[: step.end()]] = name_in(data)
    return names


def read_tagged(data: object, kinds: Mapping[str, type[T]]) -> T:
    """A command, whose "kind" says which shape it has."""
    if not isinstance(data, dict):
        raise BadInput("", 'expected an object with a "kind"')
    kind = data.get("kind")
    if not isinstance(kind, str) or kind not in kinds:
        raise BadInput("kind", f"must be one of: {', '.join(kinds)}")
    return read(data, kinds[kind])


def plain(record: msgspec.Struct) -> dict[str, Any]:
    """A struct as JSON would give it back."""
    data: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(record))
    return data


def _check_text(data: object, place: str, depth: int) -> None:
    if depth > MAX_NESTING:
        raise BadInput(place, f"is nested more than {MAX_NESTING} deep")
    if isinstance(data, str):
        if _UNSTORABLE.search(data):
            raise BadInput(place, "holds a character that is not text")
    elif isinstance(data, dict):
        for key, value in data.items():
            _check_text(key, place, depth)
            _check_text(value, f"{place}.{key}" if place else str(key), depth + 1)
    elif isinstance(data, list | tuple):
        for position, value in enumerate(data):
            _check_text(value, f"{place}[{position}]", depth + 1)


def _explain(error: str, shape: Any) -> BadInput:
    found = _PLACE.fullmatch(error)
    cause, place = found.groups() if found else (error, "")
    if field := _FIELD.fullmatch(cause):
        name = field[2][:60]
        if field[1] == "missing required":
            return BadInput(name, "is required").inside(place)
        known = [f.encode_name for node in _types_at(shape, place) for f in getattr(node, "fields", ())]
        close = difflib.get_close_matches(name.casefold(), known, n=1)
        hint = f'; did you mean "{close[0]}"?' if close else ""
        return BadInput(name, f"is not a known field{hint}").inside(place)
    if cause.startswith(("Invalid enum value", "Invalid value")):
        nodes = _types_at(shape, place)
        allowed = [_WORDS["int"] for node in nodes if isinstance(node, inspect.IntType)]
        allowed += [str(value) for node in nodes for value in getattr(node, "values", ())]
        hint = f": use {', '.join(allowed)}" if allowed else ""
        return BadInput(place, f"{cause.partition('value ')[2][:60]} is not allowed{hint}")
    if "matching regex" in cause:
        return BadInput(place, "is not written in a form that can be read")
    if cause.startswith("Expected `int"):
        cause = cause.replace("got `float`", "got a fraction")
    cause = re.sub(r"`([a-z |]+)`", lambda m: " or ".join(_WORDS.get(w, w) for w in m[1].split(" | ")), cause)
    cause = cause.replace(" of length >=", " of length at least").replace(
        " of length <=", " of length at most"
    )
    cause = cause.replace(" >=", " of at least").replace(" <=", " of at most")
    return BadInput(place.replace("[...]", ""), cause[0].lower() + cause[1:])


def _types_at(shape: Any, place: str) -> list[inspect.Type]:
    nodes = _alternatives(inspect.type_info(shape))
    for index, _, name in _STEP.findall(place):
        inner: list[Any] = []
        for node in nodes:
            if name:
                inner += [f.type for f in getattr(node, "fields", ()) if f.encode_name == name]
            else:
                inner.append(getattr(node, "item_type" if index else "value_type", None))
        nodes = [one for node in inner if node for one in _alternatives(node)]
    return nodes


def _alternatives(node: inspect.Type) -> list[inspect.Type]:
    return list(node.types) if isinstance(node, inspect.UnionType) else [node]
