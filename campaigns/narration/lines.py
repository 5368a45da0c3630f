"""One line of the log for each event."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple, Protocol, assert_never

from rules.battle import commands as c
from rules.battle import events as e
from rules.clock import Clock

from .deeds import deed
from .names import Names
from .results import Roll, circumstances, consequences, rolls_of, tally_words

DETAIL: dict[e.Detail, str] = {
    "server": "Server dice",
    "faces": "Typed dice",
    "counts": "Counts",
    "casualties": "Casualties only",
}


class Logged(Protocol):
    """An event, with the texts of which it holds only hashes."""

    @property
    def event(self) -> e.BattleEvent: ...
    @property
    def note(self) -> str: ...
    @property
    def override(self) -> str: ...


@dataclass
class Line:
    seq: int
    text: str
    tick: int = 0
    side: int | None = None
    """Of the unit that acted."""
    units: frozenset[str] = frozenset()
    minor: bool = False
    """Bookkeeping that a reader of the game can skip."""
    question: bool = False
    """A step on the way, whose dice the action's own line repeats."""
    outcome: str = ""
    tallies: list[str] = field(default_factory=list)
    circumstances: list[str] = field(default_factory=list)
    rolls: list[Roll] = field(default_factory=list)
    detail: list[str] = field(default_factory=list)
    breaches: list[str] = field(default_factory=list)
    reason: str = ""
    note: str = ""
    not_automated: tuple[str, ...] = ()
    adjustment: bool = False
    undone_by: int | None = None

    @property
    def has_working(self) -> bool:
        return bool(self.rolls or self.circumstances or self.breaches or self.not_automated)


class Chapter(NamedTuple):
    title: str
    side: int
    lines: list[Line]


def narrate(events: Iterable[Logged], names: Names) -> list[Line]:
    """Any run of a battle's events, in order. An action is marked undone if its undoing is among them."""
    lines: dict[int, Line] = {}
    paused: Line | None = None
    tick = 0
    for logged in events:
        event = logged.event
        line = lines[event.seq] = _line(event, names, lines)
        # The end of a phase is told under that phase, and not the next.
        line.tick = (
            event.tick if isinstance(event, e.Resolved) and not isinstance(event, e.TurnAdvanced) else tick
        )
        if isinstance(event, e.Resolved | e.ActionUndone) and event.change.tick is not None:
            tick = event.change.tick
        elif isinstance(event, e.Resolved):
            tick = event.tick
        line.note, line.reason = logged.note, logged.override if line.breaches else ""
        if isinstance(event, e.ActionUndone) and event.voids in lines:
            lines[event.voids].undone_by = event.seq
        elif isinstance(event, e.ActionPaused):
            paused = line
        elif isinstance(event, e.ActionCancelled) and paused:
            # Dice that were shown stay in sight, or dropping an action would be a free re-roll.
            line.rolls = paused.rolls
    return list(lines.values())


def chapters(lines: Sequence[Line], names: Names) -> list[Chapter]:
    return [
        Chapter(names.phase(tick), Clock(tick).side, list(run))
        for tick, run in groupby(lines, lambda line: line.tick)
    ]


def _line(event: e.BattleEvent, names: Names, earlier: dict[int, Line]) -> Line:
    seq = event.seq
    match event:
        case e.BattleOpened():
            (first, second), points = names.sides, event.setup.army_points
            return Line(seq, f"{first} ({points[0]:,} points) met {second} ({points[1]:,} points).")
        case e.SeedCommitted():
            return Line(seq, f"The server sealed its dice, under the hash {event.hash[:12]}.", minor=True)
        case e.DiceContributed():
            return Line(seq, f"{names.seat(event.seat)} stirred the server's dice.", minor=True)
        case e.SeedRevealed():
            return Line(seq, "The server revealed its seed, so every die can be checked.", minor=True)
        case e.AttackResolved() | e.ActionResolved() | e.TurnAdvanced() | e.UnitAdjusted() | e.BattleEnded():
            return _resolved(event, names)
        case e.ActionPaused():
            text = f"{deed(event.pending.action, names)}, and waited on: {event.pending.question.text}"
            rolls = rolls_of(event.working, event.pending.action, names)
            return Line(seq, text, minor=True, question=True, rolls=rolls)
        case e.ActionCancelled():
            return Line(seq, f"{names.seat(event.seat)} dropped the action begun at event {event.began}.")
        case e.ActionUndone():
            what = earlier[event.voids].text if event.voids in earlier else ""
            return Line(
                seq, f"{names.seat(event.seat)} undid event {event.voids}{': ' if what else '.'}{what}"
            )
        case e.ConsentRequested():
            return Line(seq, f"{names.seat(event.seat)} asked {wish(event.wanted.command, names)}.")
        case e.ConsentRefused():
            return Line(seq, f"{names.seat(event.seat)} turned down the request at event {event.request}.")
        case e.ChoicesSet():
            return Line(seq, f"{names.seat(event.seat)} changed their standing choices.", minor=True)
        case e.NoteAdded():
            about = event.command.about if isinstance(event.command, c.AddNote) else None
            return Line(seq, f"{names.seat(event.seat)} wrote a note{f' on event {about}' if about else ''}.")
    assert_never(event)


def wish(command: c.Undo | c.Cancel | c.Adjust | c.CatchUp, names: Names) -> str:
    """What a request for consent asks, to follow "asked"."""
    match command:
        case c.Undo():
            return f"to undo event {command.action}"
        case c.Cancel():
            return f"to drop the action begun at event {command.action}"
        case c.Adjust():
            left = command.models_left if command.wounds is None else sum(map(bool, command.wounds))
            wounds = f", with {sum(command.wounds)} wounds" if command.wounds else ""
            return f"to adjust {names.unit(command.unit)}{'' if left is None else f' to {left} left{wounds}'}"
        case c.CatchUp():
            losses = "".join(f", {names.unit(loss.unit)} losing {loss.casualties}" for loss in command.losses)
            return f"to catch up on play that nobody logged{losses}"


def _resolved(event: e.Resolved, names: Names) -> Line:
    action = event.action
    actor = str(getattr(action, "attacker", None) or getattr(action, "unit", "")).partition(".")[0]
    involved = {actor, *(unit for tally in event.tallies for unit in (tally.attacker, tally.target))}
    text = deed(action, names)
    if isinstance(action, c.Fight):
        side = names.pinned[actor].side
        enemies = [key for key, pin in names.pinned.items() if key in involved and pin.side != side]
        text += f" against {names.units(enemies)}" if enemies else ""
    return Line(
        event.seq,
        f"{text}.",
        side=names.pinned[actor].side if actor in names.pinned else None,
        units=frozenset(involved | {getattr(action, "target", None) or ""}) - {""},
        outcome=" ".join(consequences(event, names)),
        tallies=[words for tally in event.tallies if (words := tally_words(tally, action, names))],
        circumstances=circumstances(event),
        rolls=rolls_of(event.working, action, names),
        detail=[DETAIL[level] for level in event.detail],
        breaches=[breach.message for breach in event.breaches],
        not_automated=event.not_automated if isinstance(event, e.AttackResolved) else (),
        adjustment=isinstance(action, c.Adjust | c.CatchUp),
    )
