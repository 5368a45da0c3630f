"""What a battle's log holds. Types and fields are a stored format: add to them, never change them."""

from typing import Literal

from ..attack.working import Returned, Step, Tally
from ..core.profiles import Record
from .board.scoring import Award, Holding
from .commands import AnyAction, AnyCommand, Choices
from .state import Change, Flag, Pending, Request, Seat, Setup, Standing

Detail = Literal["server", "faces", "counts", "casualties"]


class Event(Record, frozen=True, kw_only=True, tag_field="type"):
    """The rules leave these four blank, and the ledger fills them in."""

    seq: int = 0
    prev: str = ""
    v: int = 0
    """The schema version of this event's type."""
    at: str = ""

    @property
    def type(self) -> str:
        return str(self.__struct_config__.tag)


class Opened(Event, frozen=True, kw_only=True):
    """A log's first event."""

    stream: str = ""
    """The log's id, which the ledger fills in. Logs of revision 1 may lack it."""


class BattleOpened(Opened, frozen=True, kw_only=True, tag="battle_opened"):
    setup: Setup
    change: Change


class SeedCommitted(Event, frozen=True, kw_only=True, tag="seed_committed"):
    hash: str


class DiceContributed(Event, frozen=True, kw_only=True, tag="dice_contributed"):
    seat: Seat
    contribution: str


class SeedRevealed(Event, frozen=True, kw_only=True, tag="seed_revealed"):
    seed: str


class Decided(Event, frozen=True, kw_only=True):
    """The result of one command. An audit gives `decide` the same seat, command and dice, and compares."""

    seat: Seat
    command: AnyCommand
    rolled: tuple[int, ...] = ()
    """The server's dice that this command drew, in order."""
    request: int | None = None
    """The request that this settles."""
    flags: tuple[str, ...] = ()
    """The codes of whatever one side settled for the other."""
    flagged: tuple[Flag, ...] = ()
    """The same in full."""


class Breached(Record, frozen=True, kw_only=True):
    rule: str
    message: str


class Resolved(Decided, frozen=True, kw_only=True):
    """An action that was played to its end."""

    declared: AnyAction | None = None
    """The action itself, where `command` is only its last answer, or the consent to it."""
    standing: Standing
    tick: int
    """When it took place."""
    change: Change = Change()
    working: tuple[Step, ...] = ()
    tallies: tuple[Tally, ...] = ()
    returned: tuple[Returned, ...] = ()
    breaches: tuple[Breached, ...] = ()
    """The rules that it broke, with an override."""
    detail: tuple[Detail, ...] = ()
    """How its dice were entered."""
    scored: tuple[Award, ...] = ()
    """A mission's victory points that it gave, or with negative points took back."""
    dropped: tuple[Holding, ...] = ()
    """The relics that it made a unit drop."""
    ran_out: bool = False
    """The mission has no more turns, as of this event."""

    @property
    def action(self) -> AnyAction:
        return self.declared or self.command  # type: ignore[return-value]


class AttackResolved(Resolved, frozen=True, kw_only=True, tag="attack_resolved"):
    attacker: str
    target: str
    casualties: int
    """Models that the target lost. In a charge, a fight or a ram: that every unit lost."""
    cover: tuple[int, int] | None = None
    """For shooting, the target's visual and protective terrain."""
    not_automated: tuple[str, ...] = ()


class ActionResolved(Resolved, frozen=True, kw_only=True, tag="action_resolved"):
    """A move, a change of cover, points scored: whatever has no type of its own."""


class TurnAdvanced(Resolved, frozen=True, kw_only=True, tag="turn_advanced"):
    pass


class UnitAdjusted(Resolved, frozen=True, kw_only=True, tag="unit_adjusted"):
    pass


class BattleEnded(Resolved, frozen=True, kw_only=True, tag="battle_ended"):
    pass


class ActionPaused(Decided, frozen=True, kw_only=True, tag="action_paused"):
    pending: Pending
    working: tuple[Step, ...] = ()
    """So far."""


class DiceRolled(Decided, frozen=True, kw_only=True, tag="dice_rolled"):
    """A `roll` made while another action waits for an answer, which it leaves waiting."""

    working: tuple[Step, ...]


class ActionCancelled(Decided, frozen=True, kw_only=True, tag="action_cancelled"):
    began: int


class ActionUndone(Decided, frozen=True, kw_only=True, tag="action_undone"):
    """It carries the values from before the action, so a replay is as if that had been skipped."""

    voids: int
    change: Change = Change()
    standing: Standing | None = None


class ConsentRequested(Decided, frozen=True, kw_only=True, tag="consent_requested"):
    wanted: Request
    lapsed: tuple[int, ...] = ()
    """Earlier requests that can no longer be granted."""


class ConsentRefused(Decided, frozen=True, kw_only=True, tag="consent_refused"):
    pass


class ChoicesSet(Decided, frozen=True, kw_only=True, tag="choices_set"):
    choices: tuple[Choices, Choices]
    insists: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())


class NoteAdded(Decided, frozen=True, kw_only=True, tag="note_added"):
    pass


AnyDecided = (
    AttackResolved
    | ActionResolved
    | TurnAdvanced
    | UnitAdjusted
    | BattleEnded
    | ActionPaused
    | DiceRolled
    | ActionCancelled
    | ActionUndone
    | ConsentRequested
    | ConsentRefused
    | ChoicesSet
    | NoteAdded
)
BattleEvent = BattleOpened | SeedCommitted | DiceContributed | SeedRevealed | AnyDecided
