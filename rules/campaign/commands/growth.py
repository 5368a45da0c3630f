"""Commands on honours, scars and items."""

from typing import Annotated

from msgspec import Meta

from ...battle.commands import Seq
from ...core.profiles import MAX_UNITS, Name, Record
from ...core.rule_shapes import SpecialRule
from ..growth.shapes import MAX_ENTRIES, AvoidOn, Cost, How, Suits, Table, Worth
from .base import (
    MAX_PLAYERS,
    Command,
    ForSeat,
    ForUnit,
    Number,
)


class ListedEntry(Record, frozen=True, kw_only=True):
    """An honour, a scar or an item, as an organizer gives it."""

    table: Table
    rule: SpecialRule | Name
    """Written out, or the name of one that is built in or taught in the campaign's ruleset."""
    name: Name | None = None
    """Left out, the rule's own."""
    suits: Suits = "all"
    worth: Worth = 0
    cost: Cost = 0


class ArmySuits(Record, frozen=True, kw_only=True):
    army: Seq
    units: Annotated[tuple[Annotated[tuple[Suits, ...], Meta(max_length=5)], ...], Meta(max_length=MAX_UNITS)]


class SetGrowth(Command, frozen=True, kw_only=True, tag="set_growth"):
    """Honours, scars and items. What is left out stays as it is. The first time, it turns them on."""

    on: bool | None = None
    honours: How | None = None
    scars: How | None = None
    avoid_on: AvoidOn | None = None
    removal_cost: Cost | None = None
    entries: Annotated[tuple[ListedEntry, ...], Meta(max_length=3 * MAX_ENTRIES)] | None = None
    """In place of all three tables. Left out the first time, the server puts in its defaults."""
    armies: Annotated[tuple[ArmySuits, ...], Meta(max_length=2 * MAX_PLAYERS)] = ()
    """What the units already enrolled are. The server fills this in."""


class SetGrowthEntry(Command, frozen=True, kw_only=True, tag="set_growth_entry"):
    """A new entry needs a `table` and a `rule`. To change an `entry`, give only what changes."""

    entry: Number | None = None
    table: Table | None = None
    rule: SpecialRule | Name | None = None
    name: Name | None = None
    suits: Suits | None = None
    worth: Worth | None = None
    cost: Cost | None = None


class RemoveGrowthEntry(Command, frozen=True, kw_only=True, tag="remove_growth_entry"):
    """Removes an entry from its table. Units that have it keep it."""

    entry: Number


class TakeHonour(ForUnit, frozen=True, kw_only=True, tag="take_honour"):
    entry: Number | None = None
    """Left out, it is rolled."""


class TakeScar(ForUnit, frozen=True, kw_only=True, tag="take_scar"):
    """Rolls to avoid a scar, and for which it is. Where scars are picked, a second names the `entry`."""

    entry: Number | None = None


class RollScars(ForSeat, frozen=True, kw_only=True, tag="roll_scars"):
    """Rolls every scar that an army is owed. The players of its next game may ask for that too."""


class RemoveScar(ForUnit, frozen=True, kw_only=True, tag="remove_scar"):
    entry: Number


class BuyItem(ForUnit, frozen=True, kw_only=True, tag="buy_item"):
    entry: Number


GrowthCommand = (
    SetGrowth | SetGrowthEntry | RemoveGrowthEntry | TakeHonour | TakeScar | RollScars | RemoveScar | BuyItem
)
