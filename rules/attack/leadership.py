"""Rolling Leadership tests: Morale, Pinning and regrouping."""

from collections.abc import Sequence

from ..core.dice import Amount
from ..system.morale import (
    DOUBLE_ONE,
    can_be_pinned,
    changed_leadership,
    fears,
    frighten,
    is_slowed_by_regrouping,
    never_tests_morale,
    owes_test,
    regroups_at_once,
    regroups_on,
)
from ..system.squads import Squad
from .questions import NeedRoll
from .referee import Referee


def leadership_test(
    referee: Referee, step: str, squad: Squad, leadership: int, why: str, other: Squad | None = None
) -> bool:
    """Returns whether it passes. `step` names the roll for special rules, and `other` is any enemy."""
    change, unit = referee.change_to(step, squad, other), squad.lead
    leadership = changed_leadership(leadership, change)
    dice = 2 + change.extra_dice
    rolled = f"the lowest two of {dice}D6" if change.extra_dice else "2D6"
    text = f"{why}: {rolled} at or under {max(leadership, DOUBLE_ONE)}"
    for again in ("", ", rolled again")[: 1 + (change.reroll == "fails")]:
        question = NeedRoll(
            step=step, side=unit.side, unit=unit.id, text=text + again, dice=dice, counted="test"
        )
        if referee.at_or_under(question, leadership):
            return True
    return False


def go_to_ground(referee: Referee, squad: Squad) -> None:
    squad.gain("gone_to_ground", referee.clock.end_of_next_turn(squad.lead.side))


def _with_penalty(squad: Squad, penalty: int, why: str) -> tuple[int, str]:
    """Returns the Leadership that is tested, and why. Stubborn ignores a penalty, but not a bonus."""
    if not penalty or (penalty > 0 and squad.anyone("stubborn")):
        return squad.leadership, why
    return squad.leadership - penalty, f"{why}, Ld {squad.leadership} {'-+'[penalty < 0]} {abs(penalty)}"


def pinning_test(referee: Referee, squad: Squad, penalty: int = 0) -> None:
    if can_be_pinned(squad) and not leadership_test(
        referee, "pinning", squad, *_with_penalty(squad, penalty, f"Pinning of {squad.name}")
    ):
        go_to_ground(referee, squad)
        referee.tell("pinned", squad.lead, f"{squad.name} is pinned, and goes to ground")


def fear_test(referee: Referee, squad: Squad, enemies: Sequence[Squad]) -> None:
    """Rolls its Fear test, once a round, if any of these enemies causes Fear."""
    feared = next((enemy for enemy in enemies if fears(squad, enemy)), None)
    if feared is None or squad.has("faced_fear"):
        return
    squad.gain("faced_fear", referee.clock.tick)
    if not leadership_test(referee, "fear", squad, squad.leadership, f"Fear of {feared.name}", feared):
        frighten(squad, referee.clock.tick)
        referee.tell("afraid", squad.lead, f"{squad.name} is afraid, and fights at WS 1")


def holds(referee: Referee, squad: Squad, why: str, penalty: int = 0, enemy: Squad | None = None) -> bool:
    """Returns whether it passes a Morale test."""
    if never_tests_morale(squad):
        return True
    return leadership_test(referee, "morale", squad, *_with_penalty(squad, penalty, why), enemy)


def fall_back(referee: Referee, squad: Squad) -> None:
    dice = min(figure.unit.type.fall_back_dice for figure in squad.living)
    change = referee.change_to("fall_back", squad)
    inches = max(0, referee.amount("fall_back", squad.lead, Amount(0, dice), "Falling back") + change.add)
    squad.lose("gone_to_ground")
    squad.gain("falling_back")
    referee.tell("fell_back", squad.lead, f'{squad.name} falls back {inches}"', value=inches)


def check_losses(referee: Referee, squad: Squad, lost: int) -> None:
    """Rolls any Morale test that is due for losing so many models in a phase, outside a combat."""
    if owes_test(squad, lost) and not holds(referee, squad, f"Morale of {squad.name}, for losing a quarter"):
        fall_back(referee, squad)


def regroups(referee: Referee, squad: Squad) -> bool:
    why = f"{squad.name} tries to regroup"
    return regroups_at_once(squad) or leadership_test(referee, "regroup", squad, regroups_on(squad), why)


def try_to_regroup(referee: Referee, squad: Squad) -> None:
    """Rolls its test at the start of its turn. A unit that fails falls back again."""
    if regroups(referee, squad):
        squad.lose("falling_back")
        if is_slowed_by_regrouping(squad):
            squad.gain("regrouped", referee.clock.end_of_turn)
        referee.tell("regrouped", squad.lead, f"{squad.name} regroups")
    else:
        fall_back(referee, squad)
