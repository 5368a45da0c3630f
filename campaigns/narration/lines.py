"""One line of the log for each event."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby, takewhile
from typing import NamedTuple, Protocol, assert_never

from rules.battle import commands as c
from rules.battle import events as e
from rules.battle.parts import listed_id

from .deeds import a_test, deed, done
from .effects import modifier_lines
from .flags import FlagLine, flag_line
from .names import Names
from .outline import actor_of, only_moves_the_clock, outline, subject_of
from .requests import request_words
from .results import circumstances, consequences, tally_words
from .rolls import Arrow, roll_words
from .working import Roll, rolls_of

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


@dataclass(frozen=True)
class Remark:
    seq: int
    author: str
    text: str


@dataclass
class Line:
    seq: int
    text: str
    tick: int = 0
    side: int | None = None
    """Of the unit that acted."""
    minor: bool = False
    """Bookkeeping that a reader of the game can skip."""
    question: bool = False
    """It is a question in mid-action. The action's own line repeats its dice."""
    outcome: str = ""
    tallies: list[str] = field(default_factory=list)
    circumstances: list[str] = field(default_factory=list)
    modifiers: list[str] = field(default_factory=list)
    rolls: list[Roll] = field(default_factory=list)
    detail: list[str] = field(default_factory=list)
    breaches: list[str] = field(default_factory=list)
    flags: list[FlagLine] = field(default_factory=list)
    """What one side settled for the other."""
    reason: str = ""
    note: str = ""
    not_automated: tuple[str, ...] = ()
    adjustment: bool = False
    undone_by: int | None = None
    about: int | None = None
    """The earlier event that it undoes, corrects, answers or remarks on."""
    corrected_by: list[int] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    """Notes that were added to it later."""
    dropped: bool = False
    by_organizer: bool = False
    player: str = ""
    """Who entered an action, where a side has several players."""
    quiet: bool = False
    """It only moved the clock on."""
    targets: dict[str, str] = field(default_factory=dict)
    """For an attack, the names of the units that it may have harmed, by id."""

    @property
    def setting(self) -> list[str]:
        """The circumstances that its tallies do not already give."""
        return [words for words in self.circumstances if not (self.tallies and words.startswith("Weapons"))]

    @property
    def arrows(self) -> list[Arrow]:
        return [roll.arrow for roll in self.rolls if roll.arrow]

    @property
    def latest_arrows(self) -> list[Arrow]:
        """Of a question: the scatters that were rolled just before it, which it is about."""
        latest = takewhile(lambda roll: roll.scatters, reversed(self.rolls))
        return [roll.arrow for roll in latest if roll.arrow][::-1]

    @property
    def has_working(self) -> bool:
        return bool(self.rolls or self.circumstances or self.breaches or self.not_automated)


class PhaseLines(NamedTuple):
    title: str
    side: int
    lines: list[Line]


def narrate(events: Iterable[Logged], names: Names) -> list[Line]:
    """Any of a battle's events, in order. An undoing, correction or note marks its subject, if given."""
    found = {logged.event.seq: logged for logged in events}
    lines: dict[int, Line] = {}
    paused: dict[int, Line] = {}
    for place in outline(logged.event for logged in found.values()):
        logged = found[place.seq]
        event, about = logged.event, subject_of(logged.event)
        subject = lines.get(about or 0)
        line = lines[event.seq] = _line(event, names, found[subject.seq].event if subject else None)
        line.tick, line.about = place.tick, about
        line.by_organizer = isinstance(event, e.Decided) and (
            event.standing.seat.organizer if isinstance(event, e.Resolved) else event.seat.organizer
        )
        if isinstance(event, e.Resolved) and names.has_allies and not line.by_organizer:
            line.player = names.seat(event.standing.seat)
        line.note, line.reason = logged.note, logged.override if line.breaches else ""
        if isinstance(event, e.Decided):
            line.flags = list(dict.fromkeys(flag_line(flag, names) for flag in event.flagged))
            line.quiet = line.quiet and not line.flags
        if isinstance(event, e.ActionPaused):
            paused[event.pending.began] = line
        elif isinstance(event, e.ActionCancelled) and (shown := paused.get(event.began)):
            # Dice that were shown stay in sight, or dropping an action would be a free re-roll.
            line.rolls, line.side = shown.rolls, shown.side
        elif subject and isinstance(event, e.ActionUndone):
            subject.undone_by = event.seq
            if (mended := lines.get(subject.about or 0)) and subject.seq in mended.corrected_by:
                mended.corrected_by.remove(subject.seq)
        elif subject and isinstance(event, e.UnitAdjusted):
            subject.corrected_by.append(event.seq)
        elif subject and isinstance(event, e.NoteAdded):
            subject.remarks.append(Remark(event.seq, names.seat(event.seat), line.note))
    return list(lines.values())


def by_phase(lines: Sequence[Line], names: Names) -> list[PhaseLines]:
    return [
        PhaseLines(names.phase(tick), names.clock(tick).side, list(run))
        for tick, run in groupby(lines, lambda line: line.tick)
    ]


def _line(event: e.BattleEvent, names: Names, subject: e.BattleEvent | None) -> Line:
    seq = event.seq
    match event:
        case e.BattleOpened():
            (first, second), points = names.sides, event.setup.army_points
            if not any(points):
                return Line(seq, f"{first} met {second}.")
            return Line(seq, f"{first} ({points[0]:,} points) met {second} ({points[1]:,} points).")
        case e.SeedCommitted():
            return Line(
                seq,
                f"The server fixed its dice with a secret seed (hash {event.hash[:12]}).",
                minor=True,
            )
        case e.DiceContributed():
            return Line(
                seq, f"{names.seat(event.seat)} added a phrase to the seed of the server's dice.", minor=True
            )
        case e.SeedRevealed():
            return Line(seq, "The server revealed its seed, so every die can be checked.", minor=True)
        case e.AttackResolved() | e.ActionResolved() | e.TurnAdvanced() | e.UnitAdjusted() | e.BattleEnded():
            return _resolved(event, names)
        case e.ActionPaused():
            action = event.pending.action
            text = f"{deed(action, names)}. Waiting on: {event.pending.question.text}"
            rolls, side = rolls_of(event.working, action, names), _side(action, names)
            return Line(
                seq,
                text,
                side=side,
                minor=True,
                question=True,
                rolls=rolls,
                modifiers=modifier_lines(action, names),
            )
        case e.DiceRolled():
            assert isinstance(event.command, c.RollDice)
            text, outcome = roll_words(event.command, event.working, names)
            rolls, rolled = rolls_of(event.working, event.command, names), event.working[0]
            detail = [words for level, words in DETAIL.items() if level == rolled.by]
            return Line(seq, text, side=rolled.side, outcome=outcome, rolls=rolls, detail=detail)
        case e.ActionCancelled():
            verb = "agreed to drop" if isinstance(event.command, c.Consent) else "dropped"
            text = f"{names.seat(event.seat)} {verb} the action begun at event {event.began}"
            return Line(seq, text + _quoted(subject, names), dropped=True)
        case e.ActionUndone():
            verb = "agreed to undo" if isinstance(event.command, c.Consent) else "undid"
            return Line(seq, f"{names.seat(event.seat)} {verb} event {event.voids}{_quoted(subject, names)}")
        case e.ConsentRequested():
            return Line(seq, f"{names.seat(event.seat)} asked {request_words(event.wanted.command, names)}.")
        case e.ConsentRefused():
            verb, what = "turned down", f"at event {event.request}"
            if isinstance(subject, e.ConsentRequested):
                verb = "withdrew" if subject.seat.id == event.seat.id else verb
                what = request_words(subject.wanted.command, names)
            return Line(seq, f"{names.seat(event.seat)} {verb} the request {what}.")
        case e.ChoicesSet():
            return Line(seq, f"{names.seat(event.seat)} changed their standing choices.", minor=True)
        case e.NoteAdded():
            about = subject_of(event)
            return Line(seq, f"{names.seat(event.seat)} wrote a note{f' on event {about}' if about else ''}.")
    assert_never(event)


def _quoted(subject: e.BattleEvent | None, names: Names) -> str:
    """Ends a sentence about an earlier action."""
    if isinstance(subject, e.ActionPaused):
        return f": {deed(subject.pending.action, names)}."
    return f": {done(subject, names)}." if isinstance(subject, e.Resolved) else "."


def _side(action: c.AnyAction, names: Names) -> int | None:
    pinned = names.pinned.get(listed_id(actor_of(action)))
    return pinned.side if pinned else None


def _resolved(event: e.Resolved, names: Names) -> Line:
    action = event.action
    text, side = done(event, names), _side(action, names)
    targets = [tally.target for tally in event.tallies] if isinstance(event, e.AttackResolved) else []
    if isinstance(action, c.TakeTest):
        test = next((step for step in event.working if step.step in (action.test, "test")), None)
        if test and test.passed is not None:
            verb = "passed" if test.passed else "failed"
            text = f"{names.unit(action.unit)} {verb} {a_test(action)}"
    if isinstance(event, e.AttackResolved):
        targets = targets or [event.target or event.attacker]
    line = Line(
        event.seq,
        f"{text}.",
        side=side,
        quiet=only_moves_the_clock(event),
        targets={unit.partition(".")[0]: names.unit(unit) for unit in targets},
        outcome=" ".join(said for said in consequences(event, names) if said != f"{text}."),
        tallies=[words for tally in event.tallies if (words := tally_words(tally, action, names))],
        circumstances=circumstances(event),
        modifiers=modifier_lines(action, names),
        rolls=rolls_of(event.working, action, names),
        detail=[DETAIL[level] for level in event.detail],
        breaches=[breach.message for breach in event.breaches],
        not_automated=event.not_automated if isinstance(event, e.AttackResolved) else (),
        adjustment=isinstance(action, c.Adjust | c.CatchUp),
    )
    if isinstance(action, c.RollDice):
        line.text, line.outcome = roll_words(action, event.working, names)
        line.side = event.working[-1].side
    elif isinstance(action, c.RollReserves) and event.working:
        line.side = names.pinned[event.working[0].unit].side
    return line
