"""The record of how an action went, step by step."""

from typing import Literal

from ..profiles import Record


class Step(Record, frozen=True, kw_only=True):
    """One line of working: a pool of dice, a choice, or a consequence."""

    step: str
    unit: str
    """Whose dice or decision it was, or whom it befell."""
    text: str
    weapon: str = ""
    dice: int = 0
    faces: tuple[int, ...] = ()
    again: tuple[int, ...] = ()
    """Re-rolls and the ladder's second dice, in order."""
    need: int = 0
    """The face that a first die needed, where that alone decided it."""
    passed: int | None = None
    by: Literal["", "server", "faces", "counts", "choice", "default"] = ""


class Tally(Record, frozen=True, kw_only=True):
    """What one weapon did to one unit. Figures that nobody entered are None."""

    attacker: str
    target: str
    weapon: str
    shots: int | None = None
    hits: int | None = None
    wounds: int | None = None
    """Before saves. Against a vehicle, glances and penetrations."""
    unsaved: int | None = None
    lost: int = 0
    """Wounds or hull points really lost."""
    casualties: int = 0
    score: int = 0
    """Towards a combat's result: wounds lost, or 1 a glance and 2 a penetration."""
    results: tuple[int, ...] = ()
    """Rows of the vehicle damage table."""
