"""The organizer's tables of honours, scars and items, and what units have gained from them."""

from typing import Annotated, Literal

from msgspec import Meta

from ...core.profiles import Record
from ...core.rule_shapes import SpecialRule

MAX_ENTRIES = 36
"""In one table."""
MAX_RETIRED = 200
MAX_GAINS = 2000
"""Of one player, counting scars that were avoided or removed. Past it, only scars are added."""
MAX_SCARS = 3
"""On one unit."""
MAX_ITEMS = 2
"""On one unit."""
MAX_WORTH = 1000
MAX_COST = 10_000

Table = Literal["honour", "scar", "item"]
Suits = Literal["all", "troops", "vehicles", "shooters", "fighters"]
How = Literal["pick", "roll"]
Worth = Annotated[int, Meta(ge=-MAX_WORTH, le=MAX_WORTH)]
Cost = Annotated[int, Meta(ge=0, le=MAX_COST)]
AvoidOn = Annotated[int, Meta(ge=2, le=6)]


class GrowthEntry(Record, frozen=True, kw_only=True):
    """One honour, scar or item."""

    id: int
    table: Table
    rule: SpecialRule
    suits: Suits = "all"
    worth: int = 0
    """In army points. A scar's is below zero."""
    cost: int = 0
    """An item's, in supply."""
    retired: bool = False
    """It has left its table or been rewritten, and is kept for the units that have it."""

    @property
    def name(self) -> str:
        return self.rule.name


class Growth(Record, frozen=True, kw_only=True):
    on: bool = False
    honours: How = "pick"
    scars: How = "roll"
    avoid_on: int = 4
    """The D6 with which a unit that was wiped out avoids a scar."""
    removal_cost: int = 75
    entries: tuple[GrowthEntry, ...] = ()
    last_entry: int = 0
    off_since: int = 0
    """The event that last turned this off."""
    spared: tuple[int, ...] = ()
    """The games that were settled while this was off. They give no scars."""

    def entry(self, number: int | None) -> GrowthEntry | None:
        return next((one for one in self.entries if one.id == number), None)

    def table(self, table: Table) -> list[GrowthEntry]:
        return [one for one in self.entries if one.table == table and not one.retired]


class Gain(Record, frozen=True, kw_only=True):
    """What came of one rank, one wipe-out or one purchase. It holds only while its cause does."""

    unit: str
    table: Table
    cause: int = 0
    """An honour's rank, from 1, or a scar's game."""
    entry: int | None = None
    status: Literal["held", "avoided", "to_pick", "removed"] = "held"
    paid: int = 0
    """Supply, for an item or for removing a scar."""


class Renaming(Record, frozen=True, kw_only=True):
    """The units that a new list carried on under other names."""

    seq: int
    last_game: int
    """Up to this game, they went by their old names."""
    names: dict[str, str]
