"""Events to and from the exact text that is stored and hashed."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, Generic, NoReturn, TypeVar, get_args

import msgspec
from msgspec.structs import replace

from rules.battle.events import Event

E = TypeVar("E", bound=Event)

Upcast = Callable[[dict[str, Any]], dict[str, Any]]

JSON_ERRORS = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)
# JSON allows these raw, but many readers of JSON Lines would break the line at them.
_LINE_BREAKS = {letter.encode(): f"\\u{ord(letter):04x}".encode() for letter in "\x85\u2028\u2029"}


class Undecodable(ValueError):
    """Text that is not an event."""


class UnknownEvent(Undecodable):
    """A type or a schema version that this release does not have."""


def _refuse_fraction(text: str) -> NoReturn:
    raise ValueError(f"an event holds whole numbers only, not {text}")


_PLAIN = msgspec.json.Decoder(float_hook=_refuse_fraction)


def _plain(line: bytes | str) -> Any:
    try:
        return _PLAIN.decode(line)
    except JSON_ERRORS as error:
        raise Undecodable(str(error)) from None


def line_of(record: msgspec.Struct) -> bytes:
    line = msgspec.json.encode(record)
    if not line.isascii():
        for raw, escaped in _LINE_BREAKS.items():
            line = line.replace(raw, escaped)
    return line


class Codec(Generic[E]):
    """`upcasts[type][n]` turns the data of schema version n + 1 into that of the next."""

    def __init__(self, events: Any, upcasts: Mapping[str, Sequence[Upcast]]) -> None:
        self._events = events
        self._upcasts = upcasts
        self._decoder: msgspec.json.Decoder[E] = msgspec.json.Decoder(events)
        self._versions = {
            shape: 1 + len(upcasts.get(shape.__struct_config__.tag, ())) for shape in get_args(events)
        }
        self._shapes = {shape.__struct_config__.tag: shape for shape in self._versions}

    def seal(self, event: E, *, seq: int, prev: str, at: str) -> tuple[E, bytes]:
        """Its line, and the event as read back from it: nothing is stored that a replay could not read."""
        line = line_of(replace(event, seq=seq, prev=prev, at=at, v=self._versions[type(event)]))
        _plain(line)
        return self.decode(line), line

    def decode(self, line: bytes | str) -> E:
        with suppress(*JSON_ERRORS):
            event = self._decoder.decode(line)
            if event.v == self._versions[type(event)]:
                return event
        try:
            upcast: E = msgspec.convert(self._current(_plain(line)), self._events)
        except JSON_ERRORS as error:
            raise Undecodable(str(error)) from None
        return upcast

    def _current(self, data: Any) -> dict[str, Any]:
        if not isinstance(data, dict) or not isinstance(name := data.get("type"), str):
            raise Undecodable("it has no type")
        if name not in self._shapes:
            raise UnknownEvent(f'its type, "{name[:60]}", is unknown to this release')
        version, latest = data.get("v"), self._versions[self._shapes[name]]
        if type(version) is not int or version < 1:
            raise Undecodable("it has no schema version")
        if version > latest:
            raise UnknownEvent(f"version {version} of {name} is unknown to this release")
        for upcast in self._upcasts.get(name, ())[version - 1 :]:
            data = upcast(data)
        return {**data, "v": latest}
