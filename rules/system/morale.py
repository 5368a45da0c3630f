"""Who tests Leadership, when, and against what number."""

from collections.abc import Sequence
from functools import cache
from itertools import product

from ..core.dice import FACES, RollChange
from ..revisions import Fix
from .matchup import together
from .squads import Squad

DOUBLE_ONE = 2
AFRAID = "Afraid"
"""The rule that is in force on a unit that has failed its Fear test."""


def passes(total: int, leadership: int) -> bool:
    """Returns whether this total of 2D6 passes. A double 1 always does."""
    return total <= max(leadership, DOUBLE_ONE)


def lowest_two(faces: Sequence[int]) -> int:
    """The total of a test that is rolled with spare dice."""
    return sum(sorted(faces)[:2])


@cache
def chance_to_pass(leadership: int, extra_dice: int = 0) -> float:
    passed = [passes(lowest_two(faces), leadership) for faces in product(FACES, repeat=2 + extra_dice)]
    return sum(passed) / len(passed)


def never_tests_morale(squad: Squad) -> bool:
    """Whether it takes no Morale or Pinning test."""
    return squad.is_vehicle or squad.anyone("fearless")


def owes_test(squad: Squad, lost: int) -> bool:
    """Whether it tests Morale at the end of a phase in which it lost so many models.

    It does for a quarter of those that it began the phase with, unless it is falling back already.
    """
    left = len(squad.living)
    heavy = lost > 0 and left > 0 and 4 * lost >= lost + left
    return heavy and not (
        never_tests_morale(squad) or squad.anyone("ignores_losses") or squad.has("falling_back")
    )


def combat_result(lost: Sequence[int]) -> tuple[int, int]:
    """The side that lost a round of combat, and by how much, from what each lost. By 0 is a draw."""
    return int(lost[1] > lost[0]), abs(lost[0] - lost[1])


def combat_bonus(squad: Squad) -> int:
    """What its standard adds to its side's score, while the bearer lives."""
    return max((figure.traits.combat_bonus for figure in squad.living), default=0)


def regroups_on(squad: Squad) -> int:
    """Returns the Leadership that it regroups on: a double 1, under a quarter of its starting strength."""
    began_with = len(squad.figures) - sum(unit.absent + len(unit.away) for unit in squad.units)
    few = 4 * len(squad.living) < began_with and not squad.anyone("regroups_when_few")
    return DOUBLE_ONE if few else squad.leadership


def regroups_at_once(squad: Squad) -> bool:
    return squad.anyone("knows_no_fear") or squad.anyone("fearless")


def is_slowed_by_regrouping(squad: Squad) -> bool:
    return squad.rulebook.has(Fix.REGROUPING) and not squad.anyone("knows_no_fear")


def can_be_pinned(squad: Squad) -> bool:
    if squad.has("falling_back") and squad.rulebook.has(Fix.NO_PINNING_IN_FLIGHT):
        return False
    if squad.anyone("never_pinned"):
        return False
    return bool(squad.living) and squad.may_go_to_ground and not squad.has("gone_to_ground")


def fears(squad: Squad, enemy: Squad) -> bool:
    """Whether it tests for Fear before it fights this enemy."""
    immune = never_tests_morale(squad) or squad.anyone("knows_no_fear") or squad.anyone("ignores_fear")
    return bool(squad.living) and enemy.anyone("fear") and not immune


def chance_to_pass_fear(squad: Squad, enemy: Squad) -> float:
    change = together(squad, enemy).roll("fear")
    fails = 1 - chance_to_pass(changed_leadership(squad.leadership, change), change.extra_dice)
    return 1 - (fails * fails if change.reroll == "fails" else fails)


def changed_leadership(leadership: int, change: RollChange) -> int:
    """Returns the Leadership after this change. A test that needs a double 1 still does."""
    return min(10, leadership + change.add) if leadership > DOUBLE_ONE else leadership


def frighten(squad: Squad, until: int | None = None) -> None:
    if afraid := squad.rulebook.special.find(AFRAID):
        squad.put_in_force(afraid, until)
