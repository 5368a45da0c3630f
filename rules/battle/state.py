"""A battle as it stands after some event."""

from typing import Literal

from msgspec import Struct

from ..attack.questions import Answer, Entry, NeedChoice, NeedRoll
from ..clock import Clock
from ..effects import Effect
from ..profiles import Record, Unit
from ..ruleset import Ruleset
from .commands import Adjust, AnyAction, Cancel, CatchUp, Choices, DiceMode, Undo

ENGINE_REVISION = 1
"""Pinned into each battle. A change to any fact of an event takes a new one, and the old play is kept."""

Status = Literal["playing", "finished", "abandoned"]


class Seat(Record, frozen=True, kw_only=True):
    """Who acts: never a name, which must stay erasable."""

    id: str
    sides: tuple[int, ...] = ()
    organizer: bool = False

    def runs(self, side: int) -> bool:
        return self.organizer or side in self.sides

    @property
    def speaks_for_both(self) -> bool:
        return self.runs(0) and self.runs(1)


ANYONE = Seat(id="", sides=(0, 1))
"""For trying an action out, where it does not matter whose it is."""


class Pinned(Record, frozen=True, kw_only=True):
    """A unit as its army had it when the battle began, before the ruleset's conversions."""

    id: str
    side: int
    unit: Unit
    absent: int = 0
    """Models lost in a campaign's earlier battles, which are no part of its strength in this one."""


class Setup(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What never changes in a battle."""

    engine: int
    dice: DiceMode
    ruleset: Ruleset
    army_points: tuple[int, int]
    units: tuple[Pinned, ...]


class UnitState(Record, frozen=True, kw_only=True):
    id: str
    wounds: tuple[int, ...]
    """What each model has left, in the order listed. 0 is a casualty."""
    effects: tuple[Effect, ...] = ()
    visual_cover: int = 0
    protective_cover: int = 0
    reserve: bool = False
    inside: str | None = None
    """The transport's model."""
    host: str | None = None
    """The unit that this character has joined. It shares that unit's place, cover and combat."""
    engaged: tuple[str, ...] = ()

    @property
    def models_left(self) -> int:
        return len(self.wounds) - self.wounds.count(0)


class Outcome(Record, frozen=True, kw_only=True):
    """How the game stands."""

    status: Status = "playing"
    points: tuple[int, int] = (0, 0)
    winner: int | None = None
    """Of a finished battle; None is a draw."""


class Change(Record, frozen=True, kw_only=True):
    """The values that an event leaves behind. Whatever is absent stays as it was."""

    units: tuple[UnitState, ...] = ()
    tick: int | None = None
    night: bool | None = None
    outcome: Outcome | None = None


class Board(Record, frozen=True, kw_only=True):
    """All that an undo restores."""

    units: dict[str, UnitState]
    tick: int = 0
    night: bool = False
    outcome: Outcome = Outcome()

    @property
    def clock(self) -> Clock:
        return Clock(self.tick)

    def change_to(self, other: "Board") -> Change:
        return Change(
            units=tuple(unit for key, unit in other.units.items() if unit != self.units.get(key)),
            tick=None if other.tick == self.tick else other.tick,
            night=None if other.night == self.night else other.night,
            outcome=None if other.outcome == self.outcome else other.outcome,
        )


class Standing(Record, frozen=True, kw_only=True):
    """The latest action that has not been undone."""

    seq: int
    seat: Seat
    shared: bool = False
    """Dice were shown, or both players have a stake in it, so one alone cannot undo it."""


class Pending(Record, frozen=True, kw_only=True):
    """An action that waits for an answer. The board is as it was before the action began."""

    began: int
    asked: int
    seat: Seat
    action: AnyAction
    question: NeedRoll | NeedChoice
    answers: tuple[Answer, ...] = ()
    entries: tuple[Entry, ...] = ()
    """Given ahead, and still waiting for their questions."""
    complaint: str = ""
    """Why an entry that was given ahead could not be used."""

    @property
    def dice_shown(self) -> bool:
        return any(answer.by in ("server", "faces", "counts") for answer in self.answers)


class Request(Record, frozen=True, kw_only=True):
    """Waits for the other side or an organizer, while play goes on."""

    seq: int
    seat: Seat
    command: Undo | Cancel | Adjust | CatchUp
    seen: Change = Change()
    """What it was made in view of. It lapses if any of that changes."""


class Seed(Record, frozen=True, kw_only=True):
    """The commitment behind the server's dice."""

    hash: str
    contributions: tuple[str, ...] = ()
    drawn: int = 0
    """Dice drawn from it so far. This never rewinds."""
    revealed: str | None = None


class Progress(Record, frozen=True, kw_only=True):
    """All that events change. It stays the same size however long the log grows."""

    seq: int
    board: Board
    seed: Seed | None = None
    standing: Standing | None = None
    pending: Pending | None = None
    requests: tuple[Request, ...] = ()
    choices: tuple[Choices, Choices] = (Choices(), Choices())


class Battle(Struct, frozen=True):
    setup: Setup
    progress: Progress

    @property
    def board(self) -> Board:
        return self.progress.board
