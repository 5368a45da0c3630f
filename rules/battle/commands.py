"""What a seat can ask for. A unit is named by its id ("a3"), a model by unit and position from 0 ("a3.0")."""

from typing import Annotated, Any, Literal, get_args

from msgspec import Meta

from ..attack.questions import Entry
from ..clock import Phase
from ..effects import Effect
from ..errors import BadInput
from ..profiles import MAX_MODELS, MAX_UNITS, MAX_WEAPONS, MAX_WOUNDS, Facing, Inches, Name, Record, Stat
from ..scenario import UnderMarker, WeaponChoices, whole_inches
from ..shapes import read_tagged

MAX_NOTE = 2000
MAX_ENTRIES = 200
MAX_POINTS = 10_000
MAX_PATH = 50

Id = Annotated[str, Meta(min_length=1, max_length=20)]
Ids = Annotated[tuple[Id, ...], Meta(max_length=MAX_MODELS)]
Text = Annotated[str, Meta(min_length=1, max_length=MAX_NOTE)]
Seq = Annotated[int, Meta(ge=1, le=2**31 - 1)]
Models = Annotated[int, Meta(ge=0, le=MAX_MODELS)]
Side = Annotated[int, Meta(ge=0, le=1)]
Score = Annotated[int, Meta(ge=0, le=MAX_POINTS)]
Results = Annotated[tuple[Annotated[int, Meta(ge=1, le=8)], ...], Meta(max_length=50)]
Entries = Annotated[tuple[Entry, ...], Meta(max_length=MAX_ENTRIES)]
DiceMode = Literal["server", "typed"]
RamResponse = Literal["dodge", "death_or_glory", "neither"]


class Command(Record, frozen=True, kw_only=True, tag_field="kind"):
    """In a stored event, `override` and `note` hold the salted hash of the text, so that it can be erased."""

    override: Text | None = None
    """The reason for going ahead against the rules."""
    note: Text | None = None

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)


class Action(Command, frozen=True, kw_only=True):
    """Something that happens on the table. It may need dice, and it can be undone."""

    dice: DiceMode | None = None
    """By default, the battle's."""
    ask: bool | None = None
    """Whether to stop for choices. By default only when the sides have separate players."""
    entries: Entries = ()
    """Typed dice and choices, given ahead of their questions."""


class Loss(Record, frozen=True, kw_only=True):
    """What a unit lost, with no dice given."""

    unit: Id
    casualties: Models = 0
    wounds: Annotated[int, Meta(ge=0, le=MAX_WOUNDS)] = 0
    """Lost by the nearest survivor; a vehicle's hull points."""
    results: Results = ()
    """Rows of the vehicle damage table."""


Losses = Annotated[tuple[Loss, ...], Meta(max_length=2 * MAX_UNITS)]


class Attack(Action, frozen=True, kw_only=True):
    attacker: Id
    target: Id
    order: Ids = ()
    """The target's models, nearest first. Any left out follow as listed."""
    facing: Facing = "front"
    look_out: bool | None = None
    chris_save: Stat | None = None


class Direct(Attack, frozen=True, kw_only=True):
    """With any of `casualties`, `wounds` or `results`, no dice are asked for."""

    casualties: Models | None = None
    wounds: Annotated[int, Meta(ge=0, le=MAX_WOUNDS)] | None = None
    results: Results | None = None
    weapons: WeaponChoices | None = None

    @property
    def loss(self) -> Loss | None:
        if self.casualties is None and self.wounds is None and self.results is None:
            return None
        return Loss(
            unit=self.target,
            casualties=self.casualties or 0,
            wounds=self.wounds or 0,
            results=self.results or (),
        )


class Shoot(Direct, frozen=True, kw_only=True, tag="shoot"):
    range: Inches
    moved: bool = False
    distance: Inches | None = None
    visual_cover: Stat | None = None
    """Cover stays on the target until it is given again."""
    protective_cover: Stat | None = None
    gone_to_ground: bool | None = None
    jink: bool | None = None
    under_marker: UnderMarker | None = None


class Strike(Direct, frozen=True, kw_only=True, tag="strike"):
    """One unit's blows alone. A `fight` then plays whoever has not struck, and the result."""

    charged: bool = False


class Charge(Attack, frozen=True, kw_only=True, tag="charge"):
    distance: Inches
    also: Annotated[tuple[Id, ...], Meta(max_length=10)] = ()
    """Further targets, which make it a disordered charge."""
    difficult_terrain: bool = False
    pack: bool = False
    unseen: bool = False
    overwatch: bool | None = None
    succeeded: bool | None = None
    """In place of the charge roll."""


class Sweep(Record, frozen=True, kw_only=True):
    model: Id
    sweeps: Annotated[int, Meta(ge=1, le=100)] = 1
    contact: Annotated[tuple[Id, ...], Meta(min_length=1, max_length=100)]


class Orders(Record, frozen=True, kw_only=True):
    """How one unit fights."""

    unit: Id
    target: Id | None = None
    weapons: Annotated[tuple[Name, ...], Meta(max_length=MAX_WEAPONS)] = ()
    fighters: Models | None = None
    """How many models are near enough to strike, from the top of its list."""
    touching: Models | None = None
    """How many chargers reached base contact, for Hammer of Wrath."""
    order: Ids = ()
    look_out: bool | None = None
    chris_save: Stat | None = None


class Fight(Action, frozen=True, kw_only=True, tag="fight"):
    """A round of the whole combat that `unit` is in."""

    unit: Id
    orders: Annotated[tuple[Orders, ...], Meta(max_length=50)] = ()
    sweeps: Annotated[tuple[Sweep, ...], Meta(max_length=20)] = ()
    challenger: Id | None = None
    rival: Id | None = None
    """The model who accepts the duel, or "refuse"."""
    losses: Losses | None = None
    """In place of the blows."""


class InPath(Record, frozen=True, kw_only=True):
    unit: Id
    distance: Inches
    """From where the ram began."""
    models: Annotated[tuple[Id, ...], Meta(max_length=50)] = ()
    """By default, the nearest one."""
    facing: Facing = "front"
    response: RamResponse | None = None
    weapon: Name | None = None
    """For Death or Glory. By default, the likeliest to get through."""


class Ram(Action, frozen=True, kw_only=True, tag="ram"):
    """Give a `path`, or one `target` with its `distance` and `facing`."""

    attacker: Id
    path: Annotated[tuple[InPath, ...], Meta(max_length=MAX_PATH)] = ()
    target: Id | None = None
    distance: Inches | None = None
    facing: Facing = "front"


class UnitAction(Action, frozen=True, kw_only=True):
    unit: Id


class Move(UnitAction, frozen=True, kw_only=True, tag="move"):
    distance: Inches
    pack: bool = False
    phase: Phase | None = None
    """For a pack move. By default, the phase in hand."""
    turned: bool = False
    hover: bool = False


class Run(UnitAction, frozen=True, kw_only=True, tag="run"):
    """For a vehicle, Flat Out."""


class Embark(UnitAction, frozen=True, kw_only=True, tag="embark"):
    transport: Id


class Disembark(UnitAction, frozen=True, kw_only=True, tag="disembark"):
    pass


class Join(UnitAction, frozen=True, kw_only=True, tag="join"):
    host: Id


class Leave(UnitAction, frozen=True, kw_only=True, tag="leave"):
    pass


class Deploy(UnitAction, frozen=True, kw_only=True, tag="deploy"):
    """Before play: in reserve, in a transport, with a unit, or with none of these on the table."""

    reserve: bool = False
    transport: Id | None = None
    host: Id | None = None


class Arrive(UnitAction, frozen=True, kw_only=True, tag="arrive"):
    """Roll for a unit in reserve."""

    distance: Inches | None = None


class GoToGround(UnitAction, frozen=True, kw_only=True, tag="go_to_ground"):
    pass


class Jink(UnitAction, frozen=True, kw_only=True, tag="jink"):
    pass


class HitAndRun(UnitAction, frozen=True, kw_only=True, tag="hit_and_run"):
    pass


class TakeTest(UnitAction, frozen=True, kw_only=True, tag="test"):
    """A test forced by something that is not automated."""

    test: Literal["morale", "pinning"]


class TakeCover(UnitAction, frozen=True, kw_only=True, tag="cover"):
    terrain: Name | None = None
    """One of the ruleset's presets, in place of the two values."""
    visual_cover: Stat = 0
    protective_cover: Stat = 0


class Adjust(UnitAction, frozen=True, kw_only=True, tag="adjust"):
    """The table's last word on a unit."""

    models_left: Models | None = None
    wounds: (
        Annotated[tuple[Annotated[int, Meta(ge=0, le=MAX_WOUNDS)], ...], Meta(max_length=MAX_MODELS)] | None
    ) = None
    """What each model has left, in the order listed."""
    effects: Annotated[tuple[Effect, ...], Meta(max_length=MAX_MODELS)] | None = None
    """In place of all that it has."""
    disengage: bool = False
    corrects: Seq | None = None
    """The earlier event that this mends."""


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


class Finish(Action, frozen=True, kw_only=True, tag="finish"):
    points: tuple[Score, Score] | None = None
    """The final victory points, in place of those scored so far."""
    conceded_by: Side | None = None


class Abandon(Action, frozen=True, kw_only=True, tag="abandon"):
    """End the battle with no result."""


class Reply(Command, frozen=True, kw_only=True, tag="answer"):
    """To the question that an action in progress has asked."""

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


class SetChoices(Command, frozen=True, kw_only=True, tag="choices"):
    side: Side
    choices: Choices


class AddNote(Command, frozen=True, kw_only=True, tag="note"):
    about: Seq | None = None


AnyAction = (
    Shoot
    | Strike
    | Charge
    | Fight
    | Ram
    | Move
    | Run
    | Embark
    | Disembark
    | Join
    | Leave
    | Deploy
    | Arrive
    | GoToGround
    | Jink
    | HitAndRun
    | TakeTest
    | TakeCover
    | Adjust
    | NextPhase
    | NextTurn
    | CatchUp
    | AddPoints
    | NightFighting
    | Finish
    | Abandon
)
AnyCommand = AnyAction | Reply | Cancel | Undo | Consent | SetChoices | AddNote

KINDS: dict[str, type[AnyCommand]] = {shape.__struct_config__.tag: shape for shape in get_args(AnyCommand)}


def read_command(data: Any) -> AnyCommand:
    command = read_tagged(whole_inches(data), KINDS)
    for field in ("override", "note"):
        if (text := getattr(command, field)) is not None and not text.strip():
            raise BadInput(field, "cannot be blank")
    if isinstance(command, AddNote) and command.note is None:
        raise BadInput("note", "is required")
    return command
