"""The resolver's one source of dice and decisions.

Each pool's size follows from the one before, so an action is played from its start whenever an answer
arrives. The server's dice, the players' and the audit's all come through here.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from ..core.clock import Clock
from ..core.dice import Amount, Need, RollChange
from ..core.rule_shapes import SpecialRule
from ..errors import BadInput
from ..revisions import Fix
from ..rulebook import Rulebook
from ..special.notes import Note, notes_on_roll, sentences
from ..system.matchup import together
from ..system.morale import lowest_two, passes
from ..system.squads import Squad
from ..system.table_units import Figure, TableUnit
from .questions import Answer, Entry, NeedChoice, NeedRoll, Option, faces_not_given, typed_choice, typed_roll
from .working import Happening, Returned, Step, Tally, step_of

YES_OR_NO = (Option(value="yes", label="Yes"), Option(value="no", label="No"))


class Paused(Exception):
    """The action cannot go on until this is answered."""

    def __init__(self, question: NeedRoll | NeedChoice, complaint: str = "") -> None:
        super().__init__(question.text)
        self.question = question
        self.complaint = complaint


class Wreck(NamedTuple):
    vehicle: Figure
    result: int
    crashed: bool = False
    by: str = ""
    """The unit that destroyed it."""


class Tested(NamedTuple):
    """A pool against one number. With a count in place of faces, failures are listed first."""

    passes: list[bool]
    sixes: tuple[int, ...] = ()
    """Which dice ended on a 6."""
    ones: tuple[int, ...] = ()
    counted: bool = False

    @property
    def successes(self) -> list[int]:
        return [die for die, passed in enumerate(self.passes) if passed]

    @property
    def passed(self) -> int:
        return sum(self.passes)


class Referee:
    def __init__(
        self,
        rulebook: Rulebook,
        clock: Clock,
        *,
        dice: Callable[[], int],
        answers: Sequence[Answer] = (),
        entries: Sequence[Entry] = (),
        replying: bool = False,
        typed: bool = False,
        asks: Callable[[NeedChoice], bool] = lambda question: False,
        witness: Callable[[NeedChoice, Entry | None, Answer], None] = lambda *chosen: None,
    ) -> None:
        """`answers` were given on an earlier run; `entries` are new, and not yet matched to a question.

        With `replying`, the first of them was given with its question in view. `witness` is told of each new
        choice, and of any entry that made it.
        """
        self.rulebook = rulebook
        self.clock = clock
        self.typed = typed
        self.asks = asks
        self._witness = witness
        self.answers = list(answers)
        self.entries = list(entries)
        self.working: list[Step] = []
        self.tallies: list[Tally] = []
        self.wrecks: list[Wreck] = []
        self.inflicted: dict[tuple[str, SpecialRule], Squad] = {}
        """The rules that attacks have put on each unit, which take hold when the action ends."""
        self.returned: list[Returned] = []
        self._dice = dice
        self._asked = 0
        self._replying_to = len(answers) if replying else None
        self._has_drawn = False

    def _next(self, fresh: Callable[[], Answer]) -> Answer:
        if self._asked == len(self.answers):
            self.answers.append(fresh())
        self._asked += 1
        return self.answers[self._asked - 1]

    def _entry(self, step: str, weapon: str, suits: Callable[[Entry], bool]) -> Entry | None:
        for position, entry in enumerate(self.entries):
            if entry.is_for(step, weapon) and (entry.step or suits(entry)):
                return self.entries.pop(position)
        return None

    def _checked(self, need: NeedRoll | NeedChoice, read: Callable[[], Answer]) -> Answer:
        """Returns the answer. If it is bad after the server has rolled, it pauses, to keep those dice."""
        try:
            return read()
        except BadInput as error:
            if not self._has_drawn:
                raise
            self.entries.clear()
            raise Paused(need, error.message) from None

    def check_all_used(self) -> None:
        """Raises BadInput if dice were entered ahead for a roll that never came."""
        for entry in self.entries:
            if (entry.count or entry.faces) and entry.step != "under_marker":
                step = entry.step.replace("_", " ") or "further"
                raise BadInput("entries", f"there was no {step} roll for this entry to answer")

    def roll(self, need: NeedRoll, *, by_server: bool = False) -> Answer:
        def fresh() -> Answer:
            entry = (
                None if by_server else self._entry(need.step, need.weapon, lambda entry: entry.pick is None)
            )
            if entry and not entry.auto:
                if self._asked != self._replying_to and self._order_matters(need, entry):
                    raise Paused(need, f"You entered {entry.count}, but the order of the dice matters here.")
                answer = self._checked(need, lambda: typed_roll(need, entry))
                if self._asked != self._replying_to and (faces := faces_not_given(need, entry)):
                    raise Paused(
                        need, f"You entered {entry.count}, but the {' and '.join(faces)} matter here."
                    )
                return answer
            if entry is None and not by_server and (self.typed or need.lowest > 1 or need.count_only):
                raise Paused(need)
            if need.count_only:
                return Answer(by="counts", count=need.fewest)
            if need.lowest > 1:
                raise Paused(need, "These dice are on the table already, so the server cannot roll them.")
            self._has_drawn = True
            return Answer(
                by="server", faces=tuple(self._dice() for _ in range(1 if need.at_most else need.dice))
            )

        return self._next(fresh)

    def _order_matters(self, need: NeedRoll, entry: Entry) -> bool:
        """Returns whether this is a count, for dice that must be given one by one."""
        counted = entry.faces is None and entry.count is not None
        return counted and need.at_most and not need.counted and self.rulebook.has(Fix.COUNTS_ARE_OF_DICE)

    def unsaved(self, unit: TableUnit, weapon: str, text: str, among: int, fewest: int, most: int) -> int:
        """Returns how many of these went unsaved, and asks only if a count of saves left that in doubt."""
        if fewest == most:
            return most
        need = NeedRoll(
            step="unsaved",
            side=unit.side,
            unit=unit.id,
            text=text,
            weapon=weapon,
            dice=among,
            counted="failed",
            fewest=fewest,
            most=most,
            count_only=True,
        )
        return self.roll(need).count

    def choose(self, need: NeedChoice) -> Answer:
        def fresh() -> Answer:
            asked = self.asks(need)
            entry = self._entry(need.step, need.weapon, lambda entry: asked or entry.pick is not None)
            if entry and not entry.auto:
                answer = self._checked(need, lambda: typed_choice(need, entry))
            elif entry is None and asked:
                raise Paused(need)
            else:
                answer = Answer(by="default", pick=need.default, count=need.default_count)
            self._witness(need, entry, answer)
            return answer

        return self._next(fresh)

    def certain(self, step: str, weapon: str, count: int, why: str) -> None:
        """A step that needs no dice. A count that was entered for it ahead of time must agree."""

        def fresh() -> Answer:
            entry = self._entry(step, weapon, lambda entry: False)
            if entry and entry.count not in (None, count) and not self._has_drawn:
                raise BadInput("count", f"{why}, so the {step} count is {count}, not {entry.count}")
            return Answer(by="default")

        self._next(fresh)

    def agrees(self, step: str, unit: TableUnit, text: str, *, default: bool = False) -> bool:
        need = NeedChoice(
            step=step,
            side=unit.side,
            unit=unit.id,
            text=text,
            options=YES_OR_NO,
            default=("yes" if default else "no",),
        )
        return self.choose(need).pick == ("yes",)

    def note(
        self, unit: TableUnit, text: str, step: str = "note", weapon: str = "", value: int | None = None
    ) -> None:
        self.working.append(Step(step=step, unit=unit.id, text=text, weapon=weapon, value=value))

    def tell(
        self,
        happened: Happening,
        unit: TableUnit,
        text: str,
        *about: str,
        value: int | None = None,
        step: str = "outcome",
        weapon: str = "",
    ) -> None:
        """Adds a step that says what happened, in a form that a program can read back."""
        self.working.append(
            Step(
                step=step,
                unit=unit.id,
                text=text,
                weapon=weapon,
                happened=happened,
                about=about,
                value=value,
            )
        )

    def faces(self, step: str, unit: TableUnit, dice: int, text: str, weapon: str = "") -> tuple[int, ...]:
        """Returns the faces of so many dice, and writes them into the working."""
        if not dice:
            return ()
        question = NeedRoll(step=step, side=unit.side, unit=unit.id, text=text, weapon=weapon, dice=dice)
        answer = self.roll(question)
        self.working.append(step_of(question, answer))
        return answer.faces

    def amount(self, step: str, unit: TableUnit, amount: Amount, text: str, weapon: str = "") -> int:
        return amount.total(self.faces(step, unit, amount.dice, f"{text}: {amount}", weapon))

    def changed(self, step: str, unit: TableUnit, dice: int, change: RollChange, text: str) -> int:
        """The total of so many D6, with any extra ones rolled and the best kept."""
        if not change.extra_dice:
            return self.amount(step, unit, Amount(0, dice), text)
        rolled = dice + change.extra_dice
        return sum(sorted(self.faces(step, unit, rolled, f"{text}: the best {dice} of {rolled}D6"))[-dice:])

    def name_rules(self, unit: TableUnit, notes: Iterable[Note], weapon: str = "") -> None:
        """Adds a line for the special rules that change the dice that follow."""
        if named := sentences(notes):
            text = "; ".join(named.values())
            self.working.append(
                Step(step="rules", unit=unit.id, text=text, weapon=weapon, about=tuple(named))
            )

    def change_to(self, roll: str, squad: Squad, other: Squad | None = None) -> RollChange:
        """What special rules do to a roll that the squad makes as one. It names them in the working."""
        changes = together(squad, other)
        self.name_rules(squad.lead, notes_on_roll(changes, roll))
        return changes.roll(roll)

    def test(
        self,
        step: str,
        unit: TableUnit,
        dice: int,
        need: Need,
        why: str,
        weapon: str = "",
        *,
        also: tuple[Literal["sixes", "ones"], ...] = (),
        one_reroll: bool = False,
        counted: Literal["passed", "failed"] = "passed",
    ) -> Tested:
        """A pool that needs one number, with its re-rolls. A count is of the dice after re-rolls."""
        if not dice:
            return Tested([])
        text = describe(step, need, why) + (", re-rolling one miss" if one_reroll else "")
        only_sixes = need.first == 6
        question = NeedRoll(
            step=step,
            side=unit.side,
            unit=unit.id,
            text=text,
            weapon=weapon,
            dice=dice,
            need=str(need),
            counted=counted,
            also=tuple(face for face in also if face == "ones" or not only_sixes),
        )
        answer = self.roll(question)
        again: tuple[int, ...] = ()
        if answer.by == "counts":
            passed = answer.count if counted == "passed" else dice - answer.count
            ones = tuple(n * dice // answer.ones for n in range(answer.ones))
            sixes = tuple(range(dice - (passed if only_sixes else answer.sixes), dice))
            tested = Tested([False] * (dice - passed) + [True] * passed, sixes, ones, counted=True)
        else:
            tested, again = self._second_dice(question, answer, need, one_reroll)
        self.working.append(step_of(question, answer, passed=tested.passed, need=need.first, again=again))
        return tested

    def passing(self, step: str, figures: list[Figure], need: Need, why: str, rule: str) -> list[Figure]:
        """Returns the models that pass, with a die for each."""
        tested = self.test(step, figures[0].unit, len(figures), need, why, rule)
        return [figure for figure, passed in zip(figures, tested.passes, strict=True) if passed]

    def at_or_under(self, question: NeedRoll, leadership: int) -> bool:
        """Returns whether a Leadership test is passed."""
        answer = self.roll(question)
        passed = bool(answer.count) if answer.by == "counts" else passes(lowest_two(answer.faces), leadership)
        self.working.append(step_of(question, answer, passed=int(passed)))
        return passed

    def at_random(self, unit: TableUnit, among: int, text: str, weapon: str) -> int:
        """Returns a fair pick from 0. The D6s are digits, rolled again if they fall in the remainder."""
        dice = next(number for number in range(4) if 6**number >= among)
        while True:
            faces = self.faces("random_weapon", unit, dice, text, weapon)
            pick = sum((face - 1) * 6**place for place, face in enumerate(reversed(faces))) // (
                6**dice // among
            )
            if pick < among:
                return int(pick)

    def roll_again(self, first: NeedRoll, answer: Answer, dice: int, why: str) -> tuple[int, ...]:
        """Returns second dice. The server rolls them if it rolled the first."""
        if not dice:
            return ()
        need = NeedRoll(
            step=f"{first.step}_again",
            side=first.side,
            unit=first.unit,
            text=why,
            weapon=first.weapon,
            dice=dice,
        )
        return self.roll(need, by_server=answer.by == "server").faces

    def _second_dice(
        self, question: NeedRoll, answer: Answer, need: Need, one_reroll: bool
    ) -> tuple[Tested, tuple[int, ...]]:
        finals = list(answer.faces)
        made = [face >= need.first for face in finals]
        seconds = {die: number for die, face in enumerate(finals) if (number := need.after(face))}
        misses = [die for die, passed in enumerate(made) if not passed]
        if one_reroll and misses:
            # The re-roll goes where it helps: on a miss with no second die, or else in place of a worse one.
            seconds[next((die for die in misses if die not in seconds), misses[0])] = need.first
        numbers = "/".join(f"{number}+" for number in dict.fromkeys(seconds[die] for die in sorted(seconds)))
        again = self.roll_again(question, answer, len(seconds), f"Roll again, needing {numbers}")
        for die, face in zip(sorted(seconds), again, strict=True):
            finals[die], made[die] = face, face >= seconds[die]
        sixes, ones = (tuple(die for die, face in enumerate(finals) if face == shown) for shown in (6, 1))
        return Tested(made, sixes, ones), again


def describe(step: str, need: Need, why: str) -> str:
    """Such as "AV 2 + cover 2 - Pen 2 = 2, save 5+"."""
    verb = {"hit": "hit on", "wound": "wound on", "save": "save"}.get(step, "on")
    return (
        f"{why}, {verb} {need}" if need.possible else f"{why}, {'no' if step == 'save' else 'cannot'} {step}"
    )
