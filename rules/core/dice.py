"""Amounts that may be rolled ("D3", "2D6+1") and the numbers that a D6 needs."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

MAX_DICE_IN_AMOUNT = 20
MAX_AMOUNT = 200
FACES = range(1, 7)

_AMOUNT = re.compile(r"(?:(\d{1,3})\+)?(\d{0,3})D([36])(?:\+(\d{1,3}))?|(\d{1,3})", re.ASCII)


def half(value: int) -> int:
    """Returns half, rounded up."""
    return -(-value // 2)


def third(value: int) -> int:
    return -(-value // 3)


def pick_evenly(count: int, roll: Callable[[int], Sequence[int]]) -> int:
    """Returns a number from 0 to `count - 1`, each as likely. `roll(n)` gives the faces of n dice.

    The faces are digits in base six. They are rolled again if they fall past the last equal share.
    """
    dice = 0
    while 6**dice < count:
        dice += 1
    while True:
        total = 0
        for face in roll(dice):
            total = total * 6 + face - 1
        if (pick := int(total // (6**dice // count))) < count:
            return pick


class Amount(NamedTuple):
    """`dice` D`sides`, plus a fixed number. A D3 is a D6, halved."""

    plus: int = 0
    dice: int = 0
    sides: int = 6

    @property
    def most(self) -> int:
        return self.plus + self.dice * self.sides

    @property
    def mean(self) -> float:
        return self.plus + self.dice * (self.sides + 1) / 2

    def total(self, faces: tuple[int, ...]) -> int:
        return self.plus + sum(face if self.sides == 6 else half(face) for face in faces)

    def times(self, number: int) -> "Amount":
        return Amount(self.plus * number, self.dice * number, self.sides)

    def __str__(self) -> str:
        if not self.dice:
            return str(self.plus)
        return f"{self.dice if self.dice > 1 else ''}D{self.sides}{f'+{self.plus}' if self.plus else ''}"


@lru_cache(maxsize=512)
def parse_amount(text: int | str) -> Amount:
    """Read 3, "D3", "2D6" or "D6+1". Raises ValueError, with the cause, for anything else."""
    found = _AMOUNT.fullmatch(str(text).upper().replace(" ", ""))
    if not found:
        raise ValueError(f'"{text}" is not a number or dice such as D3, 2D6 or D6+1')
    before, dice, sides, after, fixed = found.groups()
    if fixed:
        amount = Amount(int(fixed))
    else:
        amount = Amount(int(before or 0) + int(after or 0), int(dice or 1), int(sides))
    if amount.dice > MAX_DICE_IN_AMOUNT or amount.most > MAX_AMOUNT:
        raise ValueError(f'"{text}" is past the limit of {MAX_DICE_IN_AMOUNT} dice and {MAX_AMOUNT} in all')
    return amount


Reroll = Literal["none", "ones", "fails"]


class Need(NamedTuple):
    """What a D6 must show. `second` is the ladder's extra chance after a 1: "2+/4+" is Need(2, 4)."""

    first: int
    second: int = 7
    reroll: Reroll = "none"

    @property
    def possible(self) -> bool:
        return self.first <= 6

    def after(self, face: int) -> int | None:
        """The number that a second die needs after this first face, or None if the face stands.

        A die gets one second chance at most, so a re-roll takes the place of the ladder's.
        """
        if face >= self.first or not self.possible:
            return None
        if self.reroll == "fails" or (self.reroll == "ones" and face == 1):
            return self.first
        return self.second if self.second <= 6 and face == 1 else None

    def outcomes(self) -> dict[tuple[int, bool], int]:
        """Ways out of 36 to end on each (final face, success)."""
        ways: dict[tuple[int, bool], int] = {}
        for face in FACES:
            again = self.after(face)
            for second in FACES:
                end = (face, face >= self.first) if again is None else (second, second >= again)
                ways[end] = ways.get(end, 0) + 1
        return ways

    @property
    @lru_cache(maxsize=512)  # noqa: B019  (A need is a few small numbers.)
    def chance(self) -> float:
        return sum(6 if face >= self.first else 7 - (self.after(face) or 7) for face in FACES) / 36

    def __str__(self) -> str:
        if not self.possible:
            return "none"
        if self.reroll == "none":
            return f"{self.first}+" if self.second > 6 else f"{self.first}+/{self.second}+"
        return f"{self.first}+, re-rolling {'1s' if self.reroll == 'ones' else 'failures'}"


class RollChange(NamedTuple):
    """What special rules do to one kind of roll."""

    add: int = 0
    reroll: Reroll = "none"
    extra_dice: int = 0

    def of(self, need: Need) -> Need:
        """The number needed, held within 2+ to 6+. What is impossible stays so."""
        if not need.possible or self == UNCHANGED:
            return need
        first = max(2, min(6, need.first - self.add)) if self.add and need.first > 1 else need.first
        return Need(first, need.second, better_reroll(need.reroll, self.reroll))


UNCHANGED = RollChange()


def better_reroll(one: Reroll, other: Reroll) -> Reroll:
    return "fails" if "fails" in (one, other) else "ones" if "ones" in (one, other) else "none"


def ladder(rating: int) -> Need:
    """The roll for a save rating or a Ballistic Skill of 0 to 10."""
    return Need(7 - rating) if rating <= 5 else Need(2, 12 - rating)
