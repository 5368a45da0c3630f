"""A firefight: two units shoot at each other in turn, at a fixed range. Here it is played die by die."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress

from ...attack import leadership
from ...attack.firing import Gun, WeaponChoice, chosen_guns, first_guns, guns_of
from ...attack.referee import Referee
from ...attack.resolve import resolve
from ...attack.shooting import Situation, exposure_of, plan_shooting
from ...attack.timed import end_of_phase
from ...attack.volley import Engagement, Exposure
from ...core.clock import Clock
from ...errors import BadInput, Impossible
from ...scenario import Attack, Scenario, squads_of
from ...system.squads import Squad

ATTACKER, TARGET = 0, 1


def fresh_squads(scenario: Scenario) -> tuple[Squad, Squad]:
    """Before any reaction, which a firefight declares anew each turn."""
    attacker, target = squads_of(scenario)
    target.lose("gone_to_ground", "jinking")
    return attacker, target


def react(attack: Attack, target: Squad, clock: Clock) -> Exposure:
    """How a unit meets this turn's fire. Cover, facing and reactions are the scenario's target's alone."""
    if target.lead.side == ATTACKER:
        return exposure_of(target, 0, 0, night=attack.night_fighting)
    until = clock.end_of_next_turn(TARGET)
    if attack.gone_to_ground and not target.has("falling_back"):
        target.gain("gone_to_ground", until)
    if attack.jink and target.may_jink:
        target.gain("jinking", until)
    return exposure_of(
        target, attack.visual_cover, attack.protective_cover, attack.facing, night=attack.night_fighting
    )


def open_fire(attack: Attack, firer: Squad, target: Squad, exposure: Exposure) -> Engagement:
    """One unit's shooting. Its one-use weapons are spent by it."""
    attacking = firer.lead.side == ATTACKER
    chosen = attack.weapons if attacking else None
    moved = attack.inches_moved if attacking else 0
    guns = first_guns(firer, moved=bool(moved)) if chosen is None else _guns_left(firer, chosen)
    situation = Situation(attack.range or 0, moved, under_marker=attack.under_marker)
    try:
        engagement, fired = plan_shooting(firer, guns, target, situation, exposure)
    except Impossible as refusal:
        raise BadInput("attacker" if attacking else "target", refusal.message) from None
    for gun in fired:
        if gun.traits.one_use:
            gun.bearer.gain("weapon_spent", value=gun.position)
    return engagement


def _guns_left(firer: Squad, choices: tuple[WeaponChoice, ...]) -> list[Gun]:
    """The chosen weapons, or as many of them as the survivors can still fire."""
    left = Counter(gun.weapon.name.casefold() for figure in firer.living for gun in guns_of(figure))
    capped = [
        WeaponChoice(name=choice.name, count=choice.count and min(choice.count, copies))
        for choice in choices
        if (copies := left[choice.name.casefold()])
    ]
    with suppress(Impossible):
        guns, complaint = chosen_guns(firer, capped)
        if not complaint:
            return guns
    return chosen_guns(firer, [WeaponChoice(name=choice.name) for choice in capped if choice.count != 0])[0]


def shooting_phase(player_turn: int) -> Clock:
    """Player turns count from 0."""
    return Clock(3 * player_turn + 1)


def play_firefight(scenario: Scenario, dice: Callable[[], int]) -> Iterator[tuple[int, int]]:
    """The models that the attacker and the target have left after each game turn."""
    squads = fresh_squads(scenario)
    for turn in range(2 * (scenario.attack.rounds or 0)):
        firer, target = squads[turn % 2], squads[1 - turn % 2]
        if firer.living and target.living:
            _player_turn(
                Referee(scenario.rulebook, shooting_phase(turn), dice=dice), scenario.attack, firer, target
            )
        if turn % 2:
            yield len(squads[ATTACKER].living), len(squads[TARGET].living)


def _player_turn(referee: Referee, attack: Attack, firer: Squad, target: Squad) -> None:
    if firer.has("falling_back"):
        leadership.try_to_regroup(referee, firer)
    began = {squad: len(squad.living) for squad in (target, firer)}
    pins = resolve(referee, open_fire(attack, firer, target, react(attack, target, referee.clock)))
    if attack.morale and pins:
        leadership.pinning_test(referee, target)
    for squad, models in began.items():
        if attack.morale:
            leadership.check_losses(referee, squad, models - len(squad.living))
        end_of_phase(referee, squad, ends_its_turn=squad is firer)
        squad.lead.expire(referee.clock.end_of_turn + 1)
