"""A round of combat: blows, the result, flight and pursuit."""

from ...attack import leadership
from ...errors import BadInput, Impossible
from ...revisions import Fix
from ...system.morale import combat_bonus, combat_result
from ...system.squads import Squad
from ..commands import Fight, Loss
from ..play import Play
from ..table import locks
from ..victory.downfalls import note_downfalls
from .blows import Melee
from .charge import cut_down
from .combat import Combat, combat_of
from .combat_score import CombatScore
from .entered_blows import check_blows
from .losses import check_loss, take_loss
from .missed_chances import done_fighting, leave_room_for_chargers
from .turn import enter
from .wrecks import clear_wrecks


def enter_assault(play: Play) -> None:
    """Both sides fight in it, but only the side whose turn it is may move the turn on."""
    early = play.clock.phase != "assault" and not play.seat.runs(play.clock.side)
    play.forbid(early, "wrong_turn", "Your opponent has not reached the Assault phase yet.")
    enter(play, "assault", None)


def fight(play: Play, action: Fight) -> None:
    first = play.living(action.unit)
    if not play.place_of(first).engaged:
        raise Impossible("not_in_combat", f"{first.name} is not in a combat: log a charge first.")
    enter_assault(play)
    combat = Combat(play, action, combat_of(play, first))
    for squad in done_fighting(combat.squads):
        play.forbid(True, "already_fought", f"{squad.name} has already fought this turn.")
    named = [loss.unit for loss in action.losses or ()]
    if len(set(named)) < len(named):
        raise BadInput("losses", "name each unit once")
    losses = [(_in(combat, loss, named), loss) for loss in action.losses or ()]
    for squad, loss in losses:
        check_loss(squad.crew(), loss)
    enemies = {squad.lead.id: combat.enemies_of(squad) for squad in combat.squads}
    score = CombatScore(combat)
    combat.settle_challenge()
    if action.losses is None:
        combat.ask_who_is_nearest()
        melee = Melee(combat)
        combat.test_for_fear()
        melee.fight()
    elif play.rulebook.has(Fix.LOSSES_WITHIN_REACH):
        check_blows(combat, losses)
    play.entered_casualties = action.losses is not None
    for squad, loss in losses:
        take_loss(play, enemies[squad.lead.id][0].lead, squad.crew(), loss, "Close combat")
    end_round(play, combat, score)


def end_round(play: Play, combat: Combat, score: CombatScore) -> None:
    note_downfalls(play)
    lost = score.end_round()
    leave_room_for_chargers(play, combat.squads)
    clear_wrecks(play)
    _result(play, combat, lost)


def _in(combat: Combat, loss: Loss, named: list[str]) -> Squad:
    """Returns the models that a loss falls on: the unit, and characters with no loss of their own."""
    unit = combat.play.unit(loss.unit)
    squad = next((squad for squad in combat.squads if unit in squad.units), None)
    if squad is None:
        raise Impossible("not_in_combat", f"{unit.name} is not in this combat.")
    if unit is not squad.lead:
        return squad.only(unit.figures)
    return squad.only([f for f in squad.figures if f.unit is unit or f.unit.id not in named])


def _result(play: Play, combat: Combat, lost: list[int]) -> None:
    lost = [
        wounds + sum(combat_bonus(squad) for squad in combat.squads if squad.lead.side != side)
        for side, wounds in enumerate(lost)
    ]
    referee, (loser, margin) = play.referee, combat_result(lost)
    if not margin:
        referee.tell(
            "drew_combat", combat.squads[0].lead, f"The combat is a draw, at {lost[0]} each", value=lost[0]
        )
        return
    beaten = [squad for squad in combat.squads if squad.lead.side == loser]
    names = " and ".join(squad.name for squad in beaten)
    text = f"The combat goes against {names}, by {margin}"
    referee.tell("lost_combat", beaten[0].lead, text, *(squad.lead.id for squad in beaten), value=margin)
    fleeing = [
        squad
        for squad in beaten
        if squad.living
        and any(locks(enemy.lead) for enemy in combat.enemies_of(squad))
        and not leadership.holds(
            referee, squad, f"Morale of {squad.name}", margin, combat.enemies_of(squad)[0]
        )
    ]
    speeds: dict[str, int] = {}
    for squad in fleeing:
        # A winner that is still fighting someone else cannot give chase.
        pursuers = [
            enemy
            for enemy in combat.enemies_of(squad)
            if locks(enemy.lead)
            and enemy.may_pursue
            and all(other in fleeing or not locks(other.lead) for other in combat.enemies_of(enemy))
        ]
        flee(play, squad, pursuers, speeds if play.rulebook.has(Fix.ONE_PURSUIT_ROLL) else {})


def flee(play: Play, squad: Squad, pursuers: list[Squad], speeds: dict[str, int]) -> None:
    """`speeds` holds the totals of those who have rolled already."""
    referee = play.referee

    def speed(runner: Squad, verb: str) -> int:
        if runner.lead.id not in speeds:
            text = f"{runner.name} {verb}: D6 + Initiative {runner.initiative}"
            change = referee.change_to("pursuit", runner, pursuers[0] if runner is squad else squad)
            faces = referee.faces("pursuit", runner.lead, 1 + change.extra_dice, text)
            if change.reroll == "ones" and max(faces) == 1:
                faces = referee.faces("pursuit", runner.lead, 1, f"{text}, rolled again")
            speeds[runner.lead.id] = max(faces) + change.add + runner.initiative
        return speeds[runner.lead.id]

    escape = speed(squad, "flees") if pursuers else 0
    catcher = next((pursuer for pursuer in pursuers if speed(pursuer, "pursues") >= escape), None)
    if catcher is None:
        play.disengage(squad.units)
        leadership.fall_back(referee, squad)
    elif squad.anyone("knows_no_fear"):
        referee.tell("fought_on", squad.lead, f"{squad.name} is caught, knows no fear, and fights on")
    else:
        cut_down(play, catcher, squad)
