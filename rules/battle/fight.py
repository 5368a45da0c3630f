"""A round of combat: blows, the result, flight and pursuit."""

from .. import morale
from ..attack.melee import plan_strike
from ..attack.resolve import resolve
from ..attack.volley import Engagement, Exposure
from ..errors import BadInput, Impossible
from ..squad import Squad
from .blows import Melee
from .charge import check_may_charge, cut_down, facing_touched, make_contact
from .combat import Combat, combat_of, round_of
from .commands import Fight, Loss, Strike
from .losses import check_loss, check_within_reach, take_loss
from .play import Play
from .shoot import enemy_of, weapon_names
from .table import locks
from .turn import enter
from .wrecks import clear_wrecks


def _enter_assault(play: Play) -> None:
    """Both sides fight in it, but only the side whose turn it is may move the turn on."""
    early = play.clock.phase != "assault" and not play.seat.runs(play.clock.side)
    play.forbid(early, "wrong_turn", "Your opponent has not reached the Assault phase yet.")
    enter(play, "assault", None)


def square_up(play: Play, action: Strike) -> tuple[Squad, Engagement]:
    """Every check for one unit's blows. No dice."""
    attacker = play.own(action.attacker)
    target = enemy_of(play, attacker, action.target, action.order)
    if target.lead.side == attacker.lead.side:
        raise Impossible("friendly_target", "A combat is fought between the two sides.")
    engaged = target.lead.id in play.place_of(attacker).engaged
    charges = action.charged and not (engaged and attacker.has("charged"))
    if engaged and not charges:
        _enter_assault(play)
    else:
        enter(play, "assault", attacker)
    done = attacker.has("struck") or attacker.has("fought")
    play.forbid(done, "already_fought", f"{attacker.name} has already struck this turn.")
    play.forbid(target.zooming, "zooming", f"{target.name} is zooming, and cannot be charged.")
    duel = any(figure.has("duelling") for figure in (*attacker.living, *target.living))
    play.forbid(duel, "duel", "There is a duel in this combat, so log the whole fight.")
    play.check_chris_save(action.chris_save)
    if charges:
        check_may_charge(play, attacker)
        make_contact(play, attacker, target, action.facing)
    elif not engaged:
        play.forbid(True, "not_in_combat", f"{attacker.name} is not fighting {target.name}: charge first.")
        play.engage(attacker, target)
    facing = facing_touched(attacker) if action.facing == "front" else action.facing
    this_round = round_of(attacker, tuple(choice.name for choice in action.weapons or ()))
    engagement = plan_strike(attacker, target, this_round, play.ruleset, Exposure(facing=facing))
    if not engagement.volleys:
        raise Impossible("no_weapons", f"{attacker.name} has no model that can strike.")
    return attacker, engagement


def strike(play: Play, action: Strike) -> None:
    attacker, engagement = square_up(play, action)
    target = engagement.target
    play.not_automated |= dict.fromkeys(engagement.not_automated)
    if loss := action.loss:
        check_loss(target, loss)
        check_within_reach(play, engagement, loss)
        take_loss(play, attacker.lead, target, loss, weapon_names(engagement))
    else:
        exposure = play.defended(target, engagement.exposure, action.look_out, action.chris_save)
        resolve(play.referee, engagement._replace(exposure=exposure))
    attacker.gain("struck", play.clock.end_of_turn)
    attacker.lead.tally(
        "combat_score", sum(tally.score for tally in play.referee.tallies), play.clock.end_of_turn
    )


def fight(play: Play, action: Fight) -> None:
    first = play.living(action.unit)
    if not play.place_of(first).engaged:
        raise Impossible("not_in_combat", f"{first.name} is not in a combat: log a charge first.")
    _enter_assault(play)
    combat = Combat(play, action, combat_of(play, first))
    for squad in combat.squads:
        play.forbid(squad.has("fought"), "already_fought", f"{squad.name} has already fought this turn.")
    named = [loss.unit for loss in action.losses or ()]
    if len(set(named)) < len(named):
        raise BadInput("losses", "name each unit once")
    losses = [(_in(combat, loss, named), loss) for loss in action.losses or ()]
    for squad, loss in losses:
        check_loss(squad.crew(), loss)
    enemies = {squad.lead.id: combat.enemies_of(squad) for squad in combat.squads}
    guns = {f: f.wounds for squad in combat.squads for f in squad.living if f.is_gun}
    combat.settle_challenge()
    if action.losses is None:
        Melee(combat).fight()
    play.entered_casualties = action.losses is not None
    for squad, loss in losses:
        take_loss(play, enemies[squad.lead.id][0].lead, squad.crew(), loss, "Close combat")
    lost = [0, 0]
    for tally in play.referee.tallies:
        lost[play.troop(tally.target).side] += tally.score
    for gun, wounds in guns.items():
        # Abandoned with the last crewman, and never struck.
        lost[gun.troop.side] -= wounds - gun.wounds
    for squad in combat.squads:
        lost[1 - squad.lead.side] += squad.lead.value("combat_score")
        squad.lose("combat_score")
        squad.gain("fought", play.clock.end_of_turn)
    clear_wrecks(play)
    _result(play, combat, lost)


def _in(combat: Combat, loss: Loss, named: list[str]) -> Squad:
    """A unit's losses reach its characters, unless they have losses of their own."""
    troop = combat.play.troop(loss.unit)
    squad = next((squad for squad in combat.squads if troop in squad.troops), None)
    if squad is None:
        raise Impossible("not_in_combat", f"{troop.name} is not in this combat.")
    if troop is not squad.lead:
        return squad.only(troop.figures)
    return squad.only([f for f in squad.figures if f.troop is troop or f.troop.id not in named])


def _result(play: Play, combat: Combat, lost: list[int]) -> None:
    referee, margin = play.referee, abs(lost[0] - lost[1])
    if not margin:
        referee.tell(
            "drew_combat", combat.squads[0].lead, f"The combat is a draw, at {lost[0]} each", value=lost[0]
        )
        return
    beaten = [squad for squad in combat.squads if squad.lead.side == int(lost[1] > lost[0])]
    names = " and ".join(squad.name for squad in beaten)
    text = f"The combat goes against {names}, by {margin}"
    referee.tell("lost_combat", beaten[0].lead, text, *(squad.lead.id for squad in beaten), value=margin)
    fleeing = [
        squad
        for squad in beaten
        if squad.living
        and any(locks(enemy.lead) for enemy in combat.enemies_of(squad))
        and not morale.holds(referee, squad, f"Morale of {squad.name}", margin)
    ]
    for squad in fleeing:
        # A winner that is still fighting someone else cannot give chase.
        pursuers = [
            enemy
            for enemy in combat.enemies_of(squad)
            if locks(enemy.lead)
            and not all(figure.has("immobilised") for figure in enemy.living)
            and all(other in fleeing or not locks(other.lead) for other in combat.enemies_of(enemy))
        ]
        _flee(play, squad, pursuers)


def _flee(play: Play, squad: Squad, pursuers: list[Squad]) -> None:
    referee = play.referee

    def speed(runner: Squad, verb: str) -> int:
        text = f"{runner.name} {verb}: D6 + Initiative {runner.initiative}"
        return referee.faces("pursuit", runner.lead, 1, text)[0] + runner.initiative

    escape = speed(squad, "flees") if pursuers else 0
    catcher = next((pursuer for pursuer in pursuers if speed(pursuer, "pursues") >= escape), None)
    if catcher is None:
        play.disengage(squad.troops)
        morale.fall_back(referee, squad)
    elif squad.anyone("knows_no_fear"):
        referee.tell("fought_on", squad.lead, f"{squad.name} is caught, knows no fear, and fights on")
    else:
        cut_down(play, catcher, squad)
