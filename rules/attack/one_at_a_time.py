"""Dice that are taken one wound at a time, because what each needs depends on who is left."""

from collections import deque
from collections.abc import Sequence
from typing import Any, Literal

from msgspec.structs import replace

from ..revisions import Fix
from ..system.table_units import TableUnit
from . import counts
from .needs import Needed
from .questions import Answer, NeedRoll
from .referee import Referee, describe
from .working import Step, step_of


class OneAtATime:
    """Asks once for the lot, so that evasion and mixed armour do not become a prompt for every die."""

    def __init__(
        self,
        referee: Referee,
        step: str,
        unit: TableUnit,
        weapon: str,
        needs: Sequence[Needed],
        dice: int | None = None,
        counted: Literal["passed", "failed"] = "passed",
        line: Sequence[counts.Rolls] = (),
    ) -> None:
        """`needs` are all that may come up. `dice` is how often it will be asked, where that is known.

        Where only some of those wounds have a roll, `line` says which.
        """
        self.referee, self.step, self.unit, self.weapon = referee, step, unit, weapon
        self.needs = list(dict.fromkeys(needs))
        self.counted = counted
        self.decided: deque[bool] | None = None
        """Every outcome, where they could all be settled at once."""
        self.by_count = False
        self._faces: deque[int] = deque()
        self._asked: tuple[NeedRoll, Answer] | None = None
        self._used: dict[tuple[Needed, str], tuple[list[int], list[int], list[bool]]] = {}
        if dice and any(needed.need.possible for needed in self.needs):
            self._open(dice, line)

    def _open(self, dice: int, line: Sequence[counts.Rolls]) -> None:
        if len({needed.need for needed in self.needs}) == 1:
            why = " or ".join(needed.why for needed in self.needs)
            tested = self.referee.test(
                self.step, self.unit, dice, self.needs[0].need, why, self.weapon, counted=self.counted
            )
            self.decided, self.by_count = deque(tested.passes), tested.counted
            return
        if line:
            self._open_line(dice, line)
            return
        question, answer = self._ask(dice, self.counted)
        if answer.by == "counts":
            passed = answer.count if self.counted == "passed" else dice - answer.count
            self.decided, self.by_count = deque([False] * (dice - passed) + [True] * passed), True
            self.referee.working.append(step_of(question, answer, passed=passed))

    def _open_line(self, wounds: int, line: Sequence[counts.Rolls]) -> None:
        """A count is of the dice alone: the wounds that have no roll follow from it."""
        dice, failures = counts.most_dice(line, wounds), counts.most_failures(line, wounds)
        limit = failures if self.counted == "failed" and failures < dice else None
        question, answer = self._ask(dice, self.counted, limit)
        if answer.by != "counts":
            return
        if self.counted == "failed":
            fewest, *others = counts.possible_losses(line, wounds, answer.count)
            text = "Counting those that had no save, how many wounds went unsaved?"
            lost = self.referee.unsaved(self.unit, self.weapon, text, wounds, fewest, fewest + len(others))
            decided = counts.outcomes(line, wounds, answer.count, lost)
            dice = sum(decided) + answer.count
        else:
            decided = [False] * (wounds - dice) + [True] * answer.count + [False] * (dice - answer.count)
            reached = counts.most_failures(line, wounds - answer.count)
            dice = reached + answer.count
        self.decided, self.by_count = deque(decided), True
        self.referee.working.append(step_of(replace(question, dice=dice), answer, passed=sum(decided)))
        if self.step == "save" and len(decided) > dice:
            self._write("No save", dice=len(decided) - dice, passed=0)

    def _ask(
        self, most: int, counted: Literal["", "passed", "failed"], limit: int | None = None
    ) -> tuple[NeedRoll, Answer]:
        counts_dice = self.referee.rulebook.has(Fix.COUNTS_ARE_OF_DICE)
        numbers = [str(needed.need) for needed in self.needs if needed.need.possible or not counts_dice]
        told = [
            needed for needed in self.needs if needed.need.possible or self.step == "save" or not counts_dice
        ]
        lines = "; ".join(describe(self.step, *needed) for needed in told)
        if counts_dice and self.step == "save" and len(numbers) < len(self.needs):
            lines += ". Roll no die for a wound with no save."
        question = NeedRoll(
            step=self.step,
            side=self.unit.side,
            unit=self.unit.id,
            text=f"{'Nearest' if counts_dice else 'One at a time, nearest'} model first: {lines}",
            weapon=self.weapon,
            dice=most,
            need=" or ".join(dict.fromkeys(numbers)),
            counted=counted,
            at_most=True,
            most=limit,
        )
        by_server = self._asked is not None and self._asked[1].by == "server"
        self._asked = question, self.referee.roll(question, by_server=by_server)
        self._faces.extend(self._asked[1].faces)
        return self._asked

    def passes(self, needed: Needed, most: int) -> bool:
        """The next die. `most` is how many more could be wanted, this one included."""
        need = needed.need
        if self.decided is not None:
            return self.decided.popleft()
        if not need.possible:
            if self.step == "save":
                self._used.setdefault((needed, ""), ([], [], []))[2].append(False)
            return False
        question, answer = self._asked if self._asked and self._faces else self._ask(most, "")
        faces, again, outcomes = self._used.setdefault((needed, answer.by), ([], [], []))
        faces.append(self._faces.popleft())
        outcomes.append(faces[-1] >= need.first)
        if second := need.after(faces[-1]):
            again += self.referee.roll_again(question, answer, 1, f"Roll again, needing {second}+")
            outcomes[-1] = again[-1] >= second
        return outcomes[-1]

    def close(self) -> None:
        """Write the dice into the working, one line for each number needed."""
        for (needed, by), (faces, again, outcomes) in self._used.items():
            self._write(
                describe(self.step, *needed),
                dice=len(outcomes),
                faces=tuple(faces),
                again=tuple(again),
                need=needed.need.first if faces else 0,
                passed=sum(outcomes),
                by=by,
            )
        if self._faces:
            self._write(
                "Dice that were not needed", dice=len(self._faces), faces=tuple(self._faces), by="faces"
            )

    def _write(self, text: str, **fields: Any) -> None:
        self.referee.working.append(
            Step(step=self.step, unit=self.unit.id, text=text, weapon=self.weapon, **fields)
        )
