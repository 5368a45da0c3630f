"""The line that comes before a stream's events in an export. It is outside the chain, so it can be erased."""

from msgspec import Struct

FORMAT_FAMILY = "fluffhammer-log/"
FORMAT = f"{FORMAT_FAMILY}1"


class SeatName(Struct, frozen=True):
    id: str
    side: int | None = None
    player: str = ""
    army: str = ""


class NoteText(Struct, frozen=True):
    salt: str
    text: str


class Header(Struct, frozen=True, kw_only=True):
    format: str
    stream: str
    events: int
    head: str
    kind: str = "battle"
    ruleset_name: str = ""
    seats: tuple[SeatName, ...] = ()
    notes: dict[str, NoteText] = {}
    """By the hash that an event holds in the text's place."""
