"""The record of how an action went, step by step."""

from typing import Literal

from ..profiles import Record
from .questions import Answer, NeedRoll

Happening = Literal[
    "arrived",
    "stayed_in_reserve",
    "ran",
    "got_out",
    "went_to_ground",
    "jinked",
    "pinned",
    "fell_back",
    "regrouped",
    "tried_death_or_glory",
    "ram_stopped",
    "fired_overwatch",
    "charge_failed",
    "reached",
    "duelled",
    "refused_duel",
    "drew_combat",
    "lost_combat",
    "cut_down",
    "fought_on",
    "broke_away",
    "failed_to_break_away",
    "halted",
]


class Step(Record, frozen=True, kw_only=True):
    """One line of working: a pool of dice, a choice, or a consequence."""

    step: str
    unit: str
    """Whose dice or decision it was, or whom it befell."""
    text: str
    """For people only. An audit holds it to its numbers, in order, so the words around them may change."""
    weapon: str = ""
    dice: int = 0
    faces: tuple[int, ...] = ()
    again: tuple[int, ...] = ()
    """Re-rolls and the ladder's second dice, in order."""
    need: int = 0
    """The face that a first die needed, where that alone decided it."""
    passed: int | None = None
    by: Literal["", "server", "faces", "counts", "choice", "default"] = ""
    happened: Happening | None = None
    about: tuple[str, ...] = ()
    """The other units, or the models, that it happened to."""
    value: int | None = None
    """The inches, margin, hits or AV that a line without dice settles."""


def step_of(
    question: NeedRoll,
    answer: Answer,
    *,
    passed: int | None = None,
    need: int = 0,
    again: tuple[int, ...] = (),
) -> Step:
    return Step(
        step=question.step,
        unit=question.unit,
        text=question.text,
        weapon=question.weapon,
        dice=question.dice,
        faces=answer.faces,
        again=again,
        need=need,
        passed=passed,
        by=answer.by,
    )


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
