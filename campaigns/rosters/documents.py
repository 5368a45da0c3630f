"""JSON and TOML files into plain data."""

import json
import math
import re
import tomllib
from typing import Any

from campaigns.sizes import MEGABYTE, check_size, size_in_words
from rules.core.shapes import MAX_NESTING
from rules.errors import BadInput

from .text import decode

MAX_DIGITS = 40
MAX_VALUES = 1_000_000
MAX_TOML_CHARACTERS = 2 * MEGABYTE

_TOML_TABLE = re.compile(
    r"\s*+\[\[?+[ \t]*+(?!(?:true|false|null)\b)[A-Za-z_][\w. \t-]*+\]\]?[ \t]*+(?:[#\n]|$)"
)
_TOML_PLACE = re.compile(r"(.*) \(at (line \d+, column \d+|end of document)\)", re.DOTALL)
_TOML_LONG_KEY = re.compile(rf"""\.(?:[ \t]*+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+\.){{{MAX_NESTING}}}""")
_JSON_TOKEN = re.compile(r'("(?:[^"\\]|\\.)*+")(\s*+:)?|([{}])|(-?Infinity|NaN|-?\d[\d.eE+-]*+)')
_TOO_DEEP = f"the file is nested more than {MAX_NESTING} deep"


class _Unacceptable(Exception):
    """Raised from inside the JSON parser, which does not say where it is."""


def read_document(data: bytes) -> object:
    """Returns the data in a JSON or TOML file. Raises BadInput, with the line and column."""
    check_size(data)
    return parse_document(decode(data))


def parse_document(text: str) -> object:
    if sum(map(text.count, ",[{")) > MAX_VALUES:
        raise BadInput("", f"the file holds more than the limit of {MAX_VALUES:,} values")
    text = _without_paste_marks(text)
    is_json = text.lstrip().startswith(("{", "[", "//", "/*")) and not _TOML_TABLE.match(text)
    try:
        return _json(text) if is_json else _toml(text)
    except RecursionError:
        raise BadInput("", _TOO_DEEP) from None


def _without_paste_marks(text: str) -> str:
    """Returns the text without the code fence and non-breaking spaces that a chat or web page adds."""
    if (fence := re.match(r"\s*+```\w*+(?=\n)", text)) and text.rstrip().endswith("```"):
        text = "\n" * fence[0].count("\n") + text[fence.end() :].rstrip().removesuffix("```")
    return text.replace("\N{NO-BREAK SPACE}", " ")


def _place(text: str, position: int) -> str:
    line, column = text.count("\n", 0, position) + 1, position - text.rfind("\n", 0, position)
    return f"line {line}, column {column}"


def _json(text: str) -> object:
    try:
        return json.loads(
            text,
            object_pairs_hook=_object,
            parse_int=lambda token: int(_number(token)),
            parse_float=_fraction,
            parse_constant=_number,
        )
    except json.JSONDecodeError as error:
        raise BadInput(_place(text, error.pos), f"not valid JSON: {_json_cause(error)}") from None
    except _Unacceptable:
        raise _first_fault(text) from None


def _json_cause(error: json.JSONDecodeError) -> str:
    rest = error.doc[error.pos :].lstrip()
    if not rest:
        return "the file ends too soon"
    if rest[0] in "]}" and error.doc[: error.pos].rstrip().endswith(","):
        return f"remove the comma before {rest[0]}"
    if rest[0] in "'\u2018\u2019\u201c\u201d":
        return 'use straight double quotes (")'
    if rest[0] in "/#":
        return "it cannot hold comments"
    cause = error.msg.removesuffix(" at").removesuffix(" starting")
    return cause[0].lower() + cause[1:]


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise _Unacceptable
    return fields


def _is_usable(token: str) -> bool:
    return len(token) <= MAX_DIGITS and math.isfinite(float(token))


def _number(token: str) -> str:
    if not _is_usable(token):
        raise _Unacceptable
    return token


def _fraction(token: str) -> int | float:
    return whole_or_fraction(_number(token))


def whole_or_fraction(token: str) -> int | float:
    """Returns the number, as an int if it is whole: spreadsheets and scripts write 10 as 10.0."""
    if not math.isfinite(number := float(token)):
        raise ValueError("a number is out of range")
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _first_fault(text: str) -> BadInput:
    """Returns an error that places the first repeated key or unusable number in the JSON."""
    open_objects: list[set[str]] = []
    for token in _JSON_TOKEN.finditer(text):
        string, colon, brace, number = token.groups()
        if brace == "{":
            open_objects.append(set())
        elif brace:
            open_objects.pop()
        elif colon:
            key = json.loads(string)
            if key in open_objects[-1]:
                return BadInput(_place(text, token.start()), f"{json.dumps(key[:60])} is given twice")
            open_objects[-1].add(key)
        elif number and not _is_usable(number):
            cause = "NaN is not a number" if number == "NaN" else "the number is too large"
            return BadInput(_place(text, token.start()), cause)
    return BadInput("", "not valid JSON")


def _toml(text: str) -> object:
    if len(text) > MAX_TOML_CHARACTERS:
        raise BadInput(
            "", f"the file is not JSON, and TOML is limited to {size_in_words(MAX_TOML_CHARACTERS)}"
        )
    # The parser's time grows with the square of a dotted key's length.
    if long_key := _TOML_LONG_KEY.search(text):
        raise BadInput(_place(text, long_key.start()), _TOO_DEEP)
    try:
        return tomllib.loads(text, parse_float=_fraction)
    except tomllib.TOMLDecodeError as error:
        found = _TOML_PLACE.fullmatch(str(error))
        cause, place = found.groups() if found else (str(error), "")
        cause = "this key is given twice" if cause.startswith("Cannot overwrite") else cause[:200]
        kind = "not valid TOML" if "=" in text else "neither JSON nor TOML"
        raise BadInput(place, f"{kind}: {cause[0].lower()}{cause[1:]}") from None
    except (_Unacceptable, ValueError):
        number = re.search(
            rf"[\d_]{{{MAX_DIGITS}}}|\de\+?\d{{3}}|(?<=[=\s+-])(?:inf|nan)\b", text, re.IGNORECASE
        )
        raise BadInput(_place(text, number.start()) if number else "", "the number is too large") from None
