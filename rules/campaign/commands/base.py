"""What every command shares, and the limits of a campaign."""

from typing import Annotated

from msgspec import Meta

from ...battle.commands import Id, Text
from ...battle.opening import MAX_ALLIES
from ...core.profiles import MAX_POINTS, MAX_UNITS, Record

MAX_PLAYERS = 256
MAX_TEAMS = 12
MAX_ROUNDS = 260
MAX_AHEAD = 52
"""How many rounds ahead a chapter can be planned."""
MAX_GAMES = 5000
MAX_TERRITORIES = 500
MAX_NEIGHBOURS = 20
MAX_ATTACKS = 10
MAX_AWARDS = 2000
MAX_COSTS = 2000
MAX_PROPOSALS = 200
MAX_OWN_PROPOSALS = 50
MAX_DISPUTES = 20
"""On one game."""
MAX_BATTLES = 10
"""For one game, counting those that were abandoned."""
Number = Annotated[int, Meta(ge=1, le=1_000_000)]
Instant = Annotated[str, Meta(pattern=r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$")]
Colour = Annotated[str, Meta(pattern=r"^#[0-9a-fA-F]{6}$", max_length=7)]
Position = Annotated[int, Meta(ge=0, lt=MAX_UNITS)]
"""Of a unit in its army, from 0."""
UnitPoints = Annotated[int, Meta(ge=0, le=MAX_POINTS)]
Coordinate = Annotated[int, Meta(ge=0, le=100)]
Pairing = Annotated[tuple[Id, ...], Meta(min_length=1, max_length=2)]
Allies = Annotated[tuple[Id, ...], Meta(max_length=MAX_ALLIES)]


class Command(Record, frozen=True, kw_only=True, tag_field="kind"):
    reason: Text | None = None
    """In a stored event, the salted hash of the text, so that it can be erased."""

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)


class ForSeat(Command, frozen=True, kw_only=True):
    seat: Id


class ForUnit(ForSeat, frozen=True, kw_only=True):
    unit: Position
    """Its position in the army, from 0."""


class ForGame(Command, frozen=True, kw_only=True):
    game: Number
