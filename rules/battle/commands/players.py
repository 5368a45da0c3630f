"""What the players settle between them: the turn, the score, answers, corrections and the end."""

from typing import Annotated, Literal

from msgspec import Meta

from ...attack.questions import Entry
from ...core.effects import Effect
from ...core.profiles import MAX_MODELS, MAX_WOUNDS, Record
from ...core.rule_shapes import SpecialRule
from .base import MAX_ENTRIES, MAX_POINTS, Action, Command, Losses, Models, Score, Seq, Side, UnitAction


class Adjust(UnitAction, frozen=True, kw_only=True, tag="adjust"):
    """Sets a unit's models, wounds or effects by hand."""

    models_left: Models | None = None
    wounds: (
        Annotated[tuple[Annotated[int, Meta(ge=0, le=MAX_WOUNDS)], ...], Meta(max_length=MAX_MODELS)] | None
    ) = None
    """What each model has left, in the order listed."""
    effects: Annotated[tuple[Effect, ...], Meta(max_length=MAX_MODELS)] | None = None
    """These replace all of the unit's effects."""
    disengage: bool = False
    corrects: Seq | None = None
    """The earlier event that this corrects."""


class NextPhase(Action, frozen=True, kw_only=True, tag="next_phase"):
    pass


class NextTurn(Action, frozen=True, kw_only=True, tag="next_turn"):
    pass


class CatchUp(Action, frozen=True, kw_only=True, tag="catch_up"):
    """Player turns that nobody logged, and what was lost in them."""

    turns: Annotated[int, Meta(ge=0, le=20)] = 1
    losses: Losses = ()


class AddPoints(Action, frozen=True, kw_only=True, tag="score"):
    side: Side
    points: Annotated[int, Meta(ge=-MAX_POINTS, le=MAX_POINTS)]


class NightFighting(Action, frozen=True, kw_only=True, tag="night_fighting"):
    on: bool


class Teach(Action, frozen=True, kw_only=True, tag="teach"):
    """A special rule for the rest of this battle, in place of any of its name. The other side must agree."""

    rule: SpecialRule


class Finish(Action, frozen=True, kw_only=True, tag="finish"):
    points: tuple[Score, Score] | None = None
    """The final victory points, in place of those scored so far."""
    conceded_by: Side | None = None


class Abandon(Action, frozen=True, kw_only=True, tag="abandon"):
    """End the battle with no result."""


class Reply(Command, frozen=True, kw_only=True, tag="answer"):
    """An answer to the question that an action in progress has asked."""

    entries: Annotated[tuple[Entry, ...], Meta(min_length=1, max_length=MAX_ENTRIES)]
    question: Seq | None = None
    """The event that asked it, so that a late answer never lands on the next question."""


class Cancel(Command, frozen=True, kw_only=True, tag="cancel"):
    """Drop the action in progress, named by the event that began it."""

    action: Seq


class Undo(Command, frozen=True, kw_only=True, tag="undo"):
    action: Seq


class Consent(Command, frozen=True, kw_only=True, tag="consent"):
    request: Seq
    agree: bool


class Choices(Record, frozen=True, kw_only=True):
    """A side's standing answers, so that its opponent need not wait."""

    go_to_ground: Literal["no", "yes", "ask"] = "no"
    jink: Literal["no", "yes", "ask"] = "ask"
    overwatch: Literal["no", "yes", "ask"] = "yes"
    look_out: Literal["no", "yes", "ask"] = "no"
    order: Literal["listed", "ask"] = "listed"
    ram: Literal["dodge", "death_or_glory", "neither", "ask"] = "ask"
    duel: Literal["accept", "refuse", "ask"] = "ask"
    deny: Literal["no", "yes", "ask"] = "ask"


class SetChoices(Command, frozen=True, kw_only=True, tag="choices"):
    side: Side
    choices: Choices
    insists: Annotated[tuple[Literal["jink", "ram", "duel", "deny"], ...], Meta(max_length=4)] = ()
    """Those that the player set to "ask" themselves. `read_command` fills it in, as no default is stored."""


class AddNote(Command, frozen=True, kw_only=True, tag="note"):
    about: Seq | None = None
