"""Dice that are taken one wound at a time, because what each needs depends on who is left."""

from collections import deque
from collections.abc import Sequence
from typing import Any, Literal

from ..squad import Troop
from .questions import Answer, NeedRoll
from .referee import Referee, describe
from .volley import Needed
from .working import Step, step_of


class Run:
    """Asks once for the lot, so that evasion and mixed armour do not become a prompt for every die."""

    def __init__(
        self,
        referee: Referee,
        step: str,
        troop: Troop,
        weapon: str,
        needs: Sequence[Needed],
        dice: int | None = None,
        counted: Literal["passed", "failed"] = "passed",
    ) -> None:
        """`needs` are all that may come up. `dice` is how often it will be asked, where that is known."""
        self.referee, self.step, self.troop, self.weapon = referee, step, troop, weapon
        self.needs = list(dict.fromkeys(needs))
        self.counted = counted
        self.decided: deque[bool] | None = None
        """Every outcome, where they could all be settled at once."""
        self._faces: deque[int] = deque()
        self._asked: tuple[NeedRoll, Answer] | None = None
        self._used: dict[tuple[Needed, str], tuple[list[int], list[int], list[bool]]] = {}
        if dice and any(needed.need.possible for needed in self.needs):
            self._open(dice)

    def _open(self, dice: int) -> None:
        if len({needed.need for needed in self.needs}) == 1:
            why = " or ".join(needed.why for needed in self.needs)
            tested = self.referee.test(
                self.step, self.troop, dice, self.needs[0].need, why, self.weapon, counted=self.counted
            )
            self.decided = deque(tested.passes)
            return
        question, answer = self._ask(dice, self.counted)
        if answer.by == "counts":
            passed = answer.count if self.counted == "passed" else dice - answer.count
            self.decided = deque([False] * (dice - passed) + [True] * passed)
            self.referee.working.append(step_of(question, answer, passed=passed))

    def _ask(self, most: int, counted: Literal["", "passed", "failed"]) -> tuple[NeedRoll, Answer]:
        lines = "; ".join(describe(self.step, *needed) for needed in self.needs)
        question = NeedRoll(
            step=self.step,
            side=self.troop.side,
            unit=self.troop.id,
            text=f"One at a time, nearest model first: {lines}",
            weapon=self.weapon,
            dice=most,
            need=" or ".join(dict.fromkeys(str(needed.need) for needed in self.needs)),
            counted=counted,
            at_most=True,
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
            Step(step=self.step, unit=self.troop.id, text=text, weapon=self.weapon, **fields)
        )
