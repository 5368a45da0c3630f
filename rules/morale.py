"""Leadership: Morale, Pinning and regrouping."""

from .attack.questions import NeedRoll
from .attack.referee import Referee
from .attack.working import step_of
from .dice import FACES, Amount
from .squad import Squad

DOUBLE_ONE = 2


def passes(total: int, leadership: int) -> bool:
    """2D6 at or under. A double 1 always passes."""
    return total <= max(leadership, DOUBLE_ONE)


def chance_to_pass(leadership: int) -> float:
    return sum(passes(first + second, leadership) for first in FACES for second in FACES) / 36


def is_unshakeable(squad: Squad) -> bool:
    """It takes no Morale or Pinning test."""
    return squad.is_vehicle or squad.anyone("fearless")


def is_heavy_loss(lost: int, left: int) -> bool:
    """A quarter of the models that the unit began the phase with."""
    return lost > 0 and left > 0 and 4 * lost >= lost + left


def regroups_on(squad: Squad) -> int:
    """Under a quarter of the strength that it began the battle with, a unit needs a double 1."""
    began_with = len(squad.figures) - sum(troop.absent for troop in squad.troops)
    return DOUBLE_ONE if 4 * len(squad.living) < began_with else squad.leadership


def regroups_at_once(squad: Squad) -> bool:
    return squad.anyone("knows_no_fear") or squad.anyone("fearless")


def can_be_pinned(squad: Squad) -> bool:
    return bool(squad.living) and squad.may_go_to_ground and not squad.has("gone_to_ground")


def leadership_test(referee: Referee, step: str, squad: Squad, leadership: int, why: str) -> bool:
    troop = squad.lead
    text = f"{why}: 2D6 at or under {max(leadership, DOUBLE_ONE)}"
    question = NeedRoll(step=step, side=troop.side, unit=troop.id, text=text, dice=2, counted="test")
    answer = referee.roll(question)
    passed = bool(answer.count) if answer.by == "counts" else passes(sum(answer.faces), leadership)
    referee.working.append(step_of(question, answer, passed=int(passed)))
    return passed


def go_to_ground(referee: Referee, squad: Squad) -> None:
    squad.gain("gone_to_ground", referee.clock.end_of_next_turn(squad.lead.side))


def pinning_test(referee: Referee, squad: Squad) -> None:
    if can_be_pinned(squad) and not leadership_test(
        referee, "pinning", squad, squad.leadership, f"Pinning of {squad.name}"
    ):
        go_to_ground(referee, squad)
        referee.tell("pinned", squad.lead, f"{squad.name} is pinned, and goes to ground")


def holds(referee: Referee, squad: Squad, why: str, penalty: int = 0) -> bool:
    """A Morale test."""
    if is_unshakeable(squad):
        return True
    if penalty and not squad.anyone("stubborn"):
        why = f"{why}, Ld {squad.leadership} - {penalty}"
        return leadership_test(referee, "morale", squad, squad.leadership - penalty, why)
    return leadership_test(referee, "morale", squad, squad.leadership, why)


def fall_back(referee: Referee, squad: Squad) -> None:
    dice = min(figure.troop.type.fall_back_dice for figure in squad.living)
    inches = referee.amount("fall_back", squad.lead, Amount(0, dice), "Falling back")
    squad.lose("gone_to_ground")
    squad.gain("falling_back")
    referee.tell("fell_back", squad.lead, f'{squad.name} falls back {inches}"', value=inches)


def regroups(referee: Referee, squad: Squad) -> bool:
    why = f"{squad.name} tries to regroup"
    return regroups_at_once(squad) or leadership_test(referee, "regroup", squad, regroups_on(squad), why)


def try_to_regroup(referee: Referee, squad: Squad) -> None:
    """At the start of its turn. A unit that fails falls back again."""
    if regroups(referee, squad):
        squad.lose("falling_back")
        referee.tell("regrouped", squad.lead, f"{squad.name} regroups")
    else:
        fall_back(referee, squad)
