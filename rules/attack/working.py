"""The record of how an action went, step by step."""

from typing import Literal

from ..core.profiles import Record
from .questions import Answer, NeedRoll

Happening = Literal[
    "arrived",
    "stayed_in_reserve",
    "deep_struck",
    "did_not_scatter",
    "misplaced",
    "delayed_by_mishap",
    "lost_in_mishap",
    "outflanked_left",
    "outflanked_right",
    "outflanked_either",
    "ran",
    "got_out",
    "back_aboard",
    "split_off",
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
    "returned",
    "regained",
    "used_ability",
    "ability_failed",
    "switched",
    "afflicted",
    "afraid",
    "dice_to_cast",
    "dice_to_deny",
    "too_few_dice",
    "manifested",
    "not_manifested",
    "denied",
    "not_denied",
    "by_hand",
    "perils",
    "surged",
    "drained",
    "forgot_power",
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
    side: int | None = None
    """Whose dice they were, where they were no unit's."""
    hour: int = 0
    """The direction of a scatter, from 1 to 12. 12 is straight away from its side's table edge."""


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
    destroyed_by: str = ""
    """For an explosion or a crash, whose `attacker` is the vehicle: the unit that destroyed it."""

    @property
    def credited(self) -> str:
        """The unit whose kills these are, if the target is its enemy."""
        return self.destroyed_by or self.attacker


class Returned(Record, frozen=True, kw_only=True):
    """Fallen models that got up again, each with one wound. They are nobody's kills."""

    unit: str
    models: int
    felled_by: str = ""
