"""What every command has, and the values that several of them take."""

from typing import Annotated, Literal

from msgspec import Meta

from ...attack.questions import Entry
from ...core.profiles import MAX_MODELS, MAX_UNITS, MAX_WOUNDS, Name, Record

MAX_NOTE = 2000
MAX_ENTRIES = 200
MAX_SWITCHES = 100
MAX_POINTS = 10_000

Id = Annotated[str, Meta(min_length=1, max_length=20)]
Ids = Annotated[tuple[Id, ...], Meta(max_length=MAX_MODELS)]
Text = Annotated[str, Meta(min_length=1, max_length=MAX_NOTE)]
Seq = Annotated[int, Meta(ge=1, le=2**31 - 1)]
Models = Annotated[int, Meta(ge=0, le=MAX_MODELS)]
Side = Annotated[int, Meta(ge=0, le=1)]
Score = Annotated[int, Meta(ge=0, le=MAX_POINTS)]
Results = Annotated[tuple[Annotated[int, Meta(ge=1, le=8)], ...], Meta(max_length=50)]
Penetrations = Annotated[int, Meta(ge=0, le=50)]
Entries = Annotated[tuple[Entry, ...], Meta(max_length=MAX_ENTRIES)]
Arrival = Literal["walk", "deep_strike", "outflank"]
DiceMode = Literal["server", "typed"]


class Command(Record, frozen=True, kw_only=True, tag_field="kind"):
    """In a stored event, `override` and `note` hold the salted hash of the text, so that it can be erased."""

    override: Text | None = None
    """The reason for going ahead against the rules."""
    note: Text | None = None

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)


class Switch(Record, frozen=True, kw_only=True):
    """The answer to a rule's question, or whether an aura reaches the unit. It stands until it is changed."""

    unit: Id
    rule: Name
    on: bool = True


class Action(Command, frozen=True, kw_only=True):
    """Something that happens on the table. It may need dice, and it can be undone."""

    dice: DiceMode | None = None
    """By default, the battle's."""
    ask: bool | None = None
    """Whether to stop for choices. By default only when the sides have separate players."""
    entries: Entries = ()
    """Typed dice and choices, given ahead of their questions."""
    switches: Annotated[tuple[Switch, ...], Meta(max_length=MAX_SWITCHES)] = ()


class Loss(Record, frozen=True, kw_only=True):
    """What a unit lost, with no dice given."""

    unit: Id
    casualties: Models = 0
    wounds: Annotated[int, Meta(ge=0, le=MAX_WOUNDS)] = 0
    """Lost by the nearest survivor; a vehicle's hull points."""
    results: Results = ()
    """Rows of the vehicle damage table."""
    penetrations: Penetrations | None = None
    """How many of those were penetrations. By default, the rows that no glance gives."""


Losses = Annotated[tuple[Loss, ...], Meta(max_length=2 * MAX_UNITS)]


class UnitAction(Action, frozen=True, kw_only=True):
    unit: Id
