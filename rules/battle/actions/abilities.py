"""Orders and other abilities, and the switches of questions and auras."""

from ...attack import leadership
from ...attack.timed import regain_wound
from ...core.dice import Need
from ...core.rule_shapes import Ability, SpecialRule
from ...errors import BadInput, Impossible
from ...system.squads import Squad
from ...system.table_units import Figure, TableUnit
from ..abilities import abilities_of, last_tick, on_receiving, on_using, uses_made
from ..commands import SetSwitches, UseAbility
from ..play import Play
from .turn import enter


def use_ability(play: Play, action: UseAbility) -> None:
    user, unit = play.own(action.unit), play.unit(action.unit)
    special, own = play.rulebook.special, abilities_of(unit)
    found = [pair for pair in own if special.name_of(pair[0].name) == special.name_of(action.ability)]
    if not found:
        has = f"It has: {', '.join(rule.name for rule, _ in own)}." if own else "It has none."
        raise Impossible("no_such_ability", f'{unit.name} has no ability called "{action.ability}". {has}')
    rule, ability = found[0]
    if action.target is None and ability.target == "enemy":
        raise BadInput("target", f"is required for {rule.name}")
    target = play.living(action.target or action.unit)
    if ability.phase and unit.side == play.clock.side and play.clock.tick < play.clock.at(ability.phase):
        enter(play, ability.phase, user)
    play.forbid_all(on_using(play, unit, rule, ability))
    play.forbid_all(on_receiving(play, user, target, rule, ability))
    clock, counted, made = play.clock, ability.pool or rule.name, uses_made(unit, rule, ability)
    unit.effects = [effect for effect in unit.effects if (effect.name, effect.rule) != ("used", counted)]
    unit.gain("used", clock.end_of_turn if ability.per == "turn" else None, made + 1, rule=counted)
    if ability.in_place_of_shooting:
        user.gain("fired", clock.end_of_turn)
    for member in target.units if ability.pool else ():
        member.gain("received", clock.end_of_turn, rule=ability.pool)
    take_effect(play, user, unit, target, rule, ability)


def take_effect(
    play: Play, user: Squad, unit: TableUnit, target: Squad, rule: SpecialRule, ability: Ability
) -> None:
    """Rolls any test for an ability, and applies it if that passes. `unit` is its owner, in `user`."""
    if ability.not_shared and unit in target.units:
        target = Squad([unit])
    if not _works(play, user, target, rule, ability):
        play.referee.tell("ability_failed", unit, f"{rule.name} fails", target.lead.id, weapon=rule.name)
        return
    play.referee.tell(
        "used_ability", unit, f"{rule.name} takes effect on {target.name}", target.lead.id, weapon=rule.name
    )
    if rule.effects or rule.timed:
        target.put_in_force(rule, last_tick(play.clock, ability, unit.side))
    _at_once(play, target, rule, ability)


def _works(play: Play, user: Squad, target: Squad, rule: SpecialRule, ability: Ability) -> bool:
    referee = play.referee
    if ability.test:
        tested, other = (target, user) if ability.test == "order" else (user, target)
        # An order to the officer's own unit concerns no second unit, so one Vox-caster is not a pair.
        second = None if target.lead is user.lead else other
        why = f"{rule.name}, on the Leadership of {tested.name}"
        if not leadership.leadership_test(referee, ability.test, tested, tested.leadership, why, second):
            return False
    return ability.on == 1 or bool(
        referee.test("ability", user.lead, 1, Need(ability.on), rule.name, rule.name).passed
    )


def _at_once(play: Play, target: Squad, rule: SpecialRule, ability: Ability) -> None:
    referee = play.referee
    if ability.then == "regroup":
        target.lose("falling_back", "gone_to_ground", "regrouped")
        referee.tell("regrouped", target.lead, f"{target.name} regroups")
    elif ability.then == "go_to_ground" and target.may_go_to_ground:
        leadership.go_to_ground(referee, target)
        referee.tell("went_to_ground", target.lead, f"{target.name} goes to ground")
    elif ability.then:
        drive = ability.then != "regain_wound" and any(
            _mend_drive(play, figure, rule) for figure in target.living
        )
        hurt = [figure for figure in target.living if figure.wounds < figure.full]
        if hurt and not drive and ability.then in ("regain_wound", "repair"):
            regain_wound(referee, hurt[0], rule.name)


def _mend_drive(play: Play, figure: Figure, rule: SpecialRule) -> bool:
    """Frees an immobilised model, and returns whether it was immobilised."""
    if not figure.has("immobilised"):
        return False
    kept = (e for e in figure.unit.effects if e.name != "immobilised" or e.model not in (None, figure.index))
    figure.unit.effects = list(kept)
    play.referee.tell(
        "regained", figure.unit, f"{rule.name} gets {figure.name} moving again", weapon=rule.name
    )
    return True


def set_switches(play: Play, action: SetSwitches) -> None:
    """Only checks the action, since `Play` sets the switches of every action."""
    play.living(action.unit)
    if not action.switches:
        raise BadInput("switches", "is required")
