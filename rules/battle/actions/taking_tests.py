"""A Morale, Pinning or characteristic test that a player calls for."""

from collections.abc import Callable

from ...attack import leadership
from ...attack.leadership import leadership_test
from ...attack.questions import NeedRoll
from ...attack.working import Step, step_of
from ...core.dice import parse_amount
from ...errors import BadInput, Impossible
from ...revisions import Fix
from ...system import morale
from ...system.squads import Squad
from ...system.table_units import Figure
from ..commands import TakeTest
from ..play import Play
from ..table import locks
from .fight import flee

_CHARACTERISTICS: dict[str, Callable[[Figure], int | None]] = {
    "weapon_skill": lambda figure: figure.model.ws,
    "ballistic_skill": lambda figure: figure.model.bs,
    "strength": lambda figure: figure.model.s,
    "toughness": lambda figure: figure.model.t,
    "wounds": lambda figure: None if figure.is_vehicle else figure.wounds,
    "initiative": lambda figure: figure.model.i and figure.initiative,
    "attacks": lambda figure: None if figure.model.a is None else parse_amount(figure.model.a).most,
    "leadership": lambda figure: figure.model.ld,
}
BEST_PASS = 5
"""A 6 always fails a characteristic test."""


def take_test(play: Play, action: TakeTest) -> None:
    squad = play.own(action.unit)
    if action.test not in ("morale", "pinning"):
        _plain_test(play, squad, action)
        return
    if action.model:
        raise BadInput("model", f"a {action.title} test is taken by the whole unit")
    play.forbid(morale.never_tests_morale(squad), "fearless", f"{squad.name} never has to take this test.")
    if action.test == "pinning":
        if not morale.can_be_pinned(squad):
            raise Impossible(
                "cannot_go_to_ground",
                f"{squad.name} has already gone to ground or is falling back, or it cannot be pinned.",
            )
        leadership.pinning_test(play.referee, squad, -action.modifier)
    elif not leadership.holds(play.referee, squad, f"Morale of {squad.name}", -action.modifier):
        flee(play, squad, _pursuers(play, squad), {})


def _pursuers(play: Play, squad: Squad) -> list[Squad]:
    """Returns the enemies who pursue it. A player who runs both sides plays any pursuit by hand."""
    if play.seat.speaks_for_both or not (
        play.is_locked(squad) and play.rulebook.has(Fix.PURSUIT_AFTER_A_TEST)
    ):
        return []
    return [
        enemy
        for enemy in play.enemies_engaged(squad)
        if locks(enemy.lead) and enemy.may_pursue
        if all(other.lead is squad.lead or not locks(other.lead) for other in play.enemies_engaged(enemy))
    ]


def _plain_test(play: Play, squad: Squad, action: TakeTest) -> None:
    """Leadership on 2D6, or another characteristic on one die, where a 1 passes unless it is 0."""
    if action.model:
        squad = squad.only([play.living_figure(action.model, [squad])])
    values = [value for value in map(_CHARACTERISTICS[action.test], squad.living) if value is not None]
    if not values:
        raise Impossible("no_characteristic", f"{squad.name} has no {action.title} to test.")
    referee, unit = play.referee, squad.lead
    best = squad.leadership if action.test == "leadership" else max(values)
    why = f"{action.title} {best}{f' {action.modifier:+}' * bool(action.modifier)}"
    why += f" of {squad.living[0].name if action.model else squad.name}"
    if action.test == "leadership":
        leadership_test(referee, "leadership", squad, min(10, best + action.modifier), why)
        return
    if not best:
        referee.working.append(Step(step="test", unit=unit.id, text=f"{why} always fails", passed=0))
        return
    most = max(1, min(BEST_PASS, best + action.modifier))
    text = f"{why}: D6 at or under {most}"
    question = NeedRoll(step="test", side=unit.side, unit=unit.id, text=text, dice=1, counted="test")
    answer = referee.roll(question)
    passed = answer.count if answer.by == "counts" else int(answer.faces[0] <= most)
    referee.working.append(step_of(question, answer, passed=passed))
