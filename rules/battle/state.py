"""A battle as it stands after some event."""

from typing import Literal, Protocol

from msgspec import Struct
from msgspec.structs import replace

from ..attack.questions import Answer, Entry, NeedChoice, NeedRoll
from ..core.clock import Clock
from ..core.effects import Effect
from ..core.missions import Mission
from ..core.profiles import Record, Unit
from ..core.rule_shapes import SpecialRule
from ..core.ruleset import Ruleset
from ..rulebook import Rulebook
from ..special.teaching import merged
from .board.pregame import Pregame
from .board.scoring import Scoring
from .board.warp import Warp
from .commands import (
    Adjust,
    AnyAction,
    Arrival,
    Cancel,
    CatchUp,
    Choices,
    DiceMode,
    NameWarlord,
    SettleStep,
    Teach,
    Undo,
)

Status = Literal["playing", "finished", "abandoned"]
Wanted = Undo | Cancel | Adjust | CatchUp | Teach | SettleStep | NameWarlord
"""What may need the other side's consent."""


class Fielded(Protocol):
    """Any kind of unit that knows its side and its army."""

    @property
    def side(self) -> int: ...
    @property
    def army(self) -> int: ...


class Seat(Record, frozen=True, kw_only=True):
    """Who acts: never a name, which must stay erasable."""

    id: str
    sides: tuple[int, ...] = ()
    organizer: bool = False
    others: tuple[tuple[int, int], ...] = ()
    """The armies on its sides that other players run, each as a side and a place."""

    def runs(self, side: int) -> bool:
        """Whether it may act for the side as a whole. For one unit, ask `runs_unit`."""
        return self.organizer or side in self.sides

    def runs_unit(self, unit: Fielded) -> bool:
        return self.runs(unit.side) and (unit.side, unit.army) not in self.others

    def is_ally_of(self, unit: Fielded) -> bool:
        """Whether it plays only on the unit's side, and another player runs the unit."""
        return self.sides == (unit.side,) and not self.runs_unit(unit)

    def runs_all_of(self, side: int) -> bool:
        return self.runs(side) and all(side != theirs for theirs, _ in self.others)

    @property
    def speaks_for_both(self) -> bool:
        """It runs every army, so there is nobody to ask."""
        return self.runs(0) and self.runs(1) and not self.others

    @property
    def faces(self) -> tuple[int, ...]:
        """The sides of its opponents. If it plays on both, those on which another player has an army."""
        unplayed = tuple(side for side in (0, 1) if not self.runs(side))
        return unplayed or tuple(side for side in (0, 1) if not self.runs_all_of(side))

    def is_with(self, other: "Seat") -> bool:
        """Whether the two are one player, or allies with no army on the other side."""
        if other.others and self.id == other.id:
            return True
        return self.sides == other.sides and (len(self.sides) < 2 or self.others == other.others)

    def opposes(self, other: "Seat") -> bool:
        """Whether it counts as the other's opponent, who may agree to a request. An ally never does."""
        speaks = (s for s in self.sides if len(self.sides) == 1 or self.runs_all_of(s) or other.runs(s))
        return not self.is_with(other) and any(side in other.faces for side in speaks)


ANYONE = Seat(id="", sides=(0, 1))
"""For trying an action out, where it does not matter whose it is."""


class PinnedUnit(Record, frozen=True, kw_only=True):
    """A unit as its army had it when the battle began, before the ruleset's conversions."""

    id: str
    side: int
    unit: Unit
    absent: int = 0
    """Models lost in a campaign's earlier battles, which are no part of its strength in this one."""
    army: int = 0
    """Which of its side's armies it belongs to, where a side has allies."""


class Setup(Record, frozen=True, kw_only=True):
    """What never changes in a battle."""

    engine: int
    dice: DiceMode
    ruleset: Ruleset
    army_points: tuple[int, int]
    """Of each side, allies included."""
    units: tuple[PinnedUnit, ...]
    mission: Mission | None = None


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
    arrival: Arrival | None = None
    """How it will come on from reserve, if its player has said."""
    ongoing: bool = False
    """A mishap sent it back into reserve, so it comes next turn without a roll."""
    away: tuple[int, ...] = ()
    """The positions of the models that are in other parts of its listed unit. They have no wounds here."""
    combined: bool = False
    """It is one squad with its host for the whole battle."""

    @property
    def models_left(self) -> int:
        return len(self.wounds) - self.wounds.count(0)


class Outcome(Record, frozen=True, kw_only=True):
    """How the game stands."""

    status: Status = "playing"
    points: tuple[int, int] = (0, 0)
    winner: int | None = None
    """Of a finished battle; None is a draw."""
    empty_table: bool = False
    """It ended by itself, as a side had nothing on the table. A `finish` may still give the final points."""

    @property
    def leader(self) -> int | None:
        """The side with more victory points."""
        return None if self.points[0] == self.points[1] else int(self.points[1] > self.points[0])


class Change(Record, frozen=True, kw_only=True):
    """The values that an event leaves behind. Whatever is absent stays as it was."""

    units: tuple[UnitState, ...] = ()
    removed: tuple[str, ...] = ()
    """Split-off units that no longer exist, because they merged with another part."""
    tick: int | None = None
    night: bool | None = None
    outcome: Outcome | None = None
    taught: tuple[SpecialRule, ...] | None = None
    pregame: Pregame | None = None
    scoring: Scoring | None = None
    warp: Warp | None = None


class Board(Record, frozen=True, kw_only=True):
    """All that an undo restores."""

    units: dict[str, UnitState]
    tick: int = 0
    night: bool = False
    outcome: Outcome = Outcome()
    taught: tuple[SpecialRule, ...] = ()
    """The special rules that the players have agreed since the battle began."""
    pregame: Pregame = Pregame()
    scoring: Scoring = Scoring()
    warp: Warp = Warp()

    @property
    def clock(self) -> Clock:
        return Clock(self.tick, self.pregame.first)

    def change_to(self, other: "Board") -> Change:
        return Change(
            units=tuple(unit for key, unit in other.units.items() if unit != self.units.get(key)),
            removed=tuple(sorted(self.units.keys() - other.units.keys())),
            tick=None if other.tick == self.tick else other.tick,
            night=None if other.night == self.night else other.night,
            outcome=None if other.outcome == self.outcome else other.outcome,
            taught=None if other.taught == self.taught else other.taught,
            pregame=None if other.pregame == self.pregame else other.pregame,
            scoring=None if other.scoring == self.scoring else other.scoring,
            warp=None if other.warp == self.warp else other.warp,
        )


class Flag(Record, frozen=True, kw_only=True):
    """Something that one side settled for the other."""

    code: str
    """A key of `ownership.CHOICES` or `ownership.ACTS`."""
    side: int
    """Whose it was to settle."""
    unit: str = ""
    answer: tuple[str, ...] = ()
    unasked: bool = False
    """The choice took its default, where its owner would have been asked."""
    overridden: bool = False
    """Its owner chose to be asked, so it took an override."""
    by: str = ""
    """The seat that settled it, where that seat has an army on this side too."""

    def made_by(self, seat: Seat) -> "Flag":
        return replace(self, by=seat.id) if seat.runs(self.side) else self


class Standing(Record, frozen=True, kw_only=True):
    """The latest action that has not been undone."""

    seq: int
    seat: Seat
    shared: bool = False
    """Dice were shown, or both players have a stake in it, so one alone cannot undo it."""
    contestable: tuple[str, ...] = ()
    """The one-sided acts for which the other side may undo it alone."""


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
    flagged: tuple[Flag, ...] = ()
    """So far."""
    authors: tuple[Seat, ...] = ()
    """Who gave each of `entries`, if another seat than the action's gave any."""

    @property
    def dice_shown(self) -> bool:
        return any(answer.by in ("server", "faces", "counts") for answer in self.answers)


class Request(Record, frozen=True, kw_only=True):
    """Waits for the other side or an organizer, while play goes on."""

    seq: int
    seat: Seat
    command: Wanted
    seen: Change = Change()
    """The values that it depends on, as they were when it was made. It lapses if they change."""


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
    insists: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())
    """For each side, the choices that it set to "ask" itself, of those that are "ask" by default."""


class Battle(Struct, frozen=True):
    setup: Setup
    progress: Progress

    @property
    def board(self) -> Board:
        return self.progress.board

    @property
    def rulebook(self) -> Rulebook:
        return self.rulebook_under(self.setup.ruleset)

    def rulebook_under(self, ruleset: Ruleset) -> Rulebook:
        """Returns this ruleset's rulebook, with the mission's rules and then those agreed so far on top."""
        mission = self.setup.mission
        if taught := (*(mission.special_rules if mission else ()), *self.board.taught):
            ruleset = replace(ruleset, special_rules=merged(ruleset.special_rules, taught))
        return Rulebook.of(ruleset, self.setup.engine)
