"""A power that is a shooting attack. It leaves its unit free to shoot."""

from ...attack import leadership
from ...attack.firing import Gun, gun_of
from ...attack.impact import automatic_hits
from ...attack.resolve import resolve
from ...attack.shooting import COMBAT_SPEED, Situation, plan_shooting
from ...attack.volley import Engagement
from ...core.weapons import reach
from ...errors import Impossible
from ...system.squads import Squad
from ...system.table_units import Figure
from ..commands import Cast, Shoot
from ..play import Play
from ..psykers import Power
from .shoot import exposure_in, inches_moved, reacts, set_cover, spend


def _gun(psyker: Figure, power: Power) -> Gun:
    weapon, listed = power.weapon, psyker.listed.weapons
    assert weapon
    if weapon in listed:
        return gun_of(psyker, listed.index(weapon), weapon)
    psyker.unit.varies |= psyker.special.varies(weapon.rules)
    return gun_of(psyker, len(listed), weapon)._replace(unlisted=weapon)


def aim_witchfire(
    play: Play, action: Cast, psyker: Figure, power: Power, target: Squad, *, checked: bool = False
) -> tuple[Engagement, list[Gun]]:
    """Returns its shots and its gun. Once `checked`, nothing is refused, even if the psyker has died."""
    attacker, gun = play.squad(psyker.unit.id), _gun(psyker, power)
    if target.lead is attacker.lead:
        raise Impossible("own_unit", f"{attacker.name} cannot attack itself.")
    set_cover(play, target, action)
    moved = inches_moved(play, attacker)
    situation = Situation(
        reach(gun.weapon) if action.range is None else action.range,
        moved,
        under_marker=action.under_marker,
        from_fast_transport=play.place_of(attacker).inside is not None and moved > COMBAT_SPEED,
    )
    exposure = exposure_in(play, target, action.facing)
    engagement, fired = plan_shooting(attacker, [gun], target, situation, exposure)
    if fired:
        return engagement, fired
    play.forbid(not checked, "cannot_fire", " ".join(engagement.notes))
    return plan_shooting(attacker, [gun], target, situation._replace(regardless=True), exposure)


def tests_leadership(power: Power) -> bool:
    return bool(power.rule and power.rule.witchfire and power.rule.witchfire.less_leadership)


def with_hits(engagement: Engagement, psyker: Figure, hits: int) -> Engagement:
    return engagement._replace(volleys=(automatic_hits(engagement.volleys[0], psyker, hits),))


def fire_witchfire(play: Play, action: Cast, psyker: Figure, power: Power, target: Squad) -> None:
    referee = play.referee
    engagement, fired = aim_witchfire(play, action, psyker, power, target, checked=True)
    as_a_shot = Shoot(attacker=action.unit, target=target.lead.id, range=0)
    if reacts(play, as_a_shot, play.squad(action.unit), engagement):
        engagement, fired = aim_witchfire(play, action, psyker, power, target, checked=True)
    spend(play, engagement, fired)
    if tests_leadership(power):
        amount, nerve = engagement.volleys[0].shots[0].amount, target.leadership
        rolled = referee.amount("shots", psyker.unit, amount, f"Hits, less Leadership {nerve}", power.name)
        engagement = with_hits(engagement, psyker, max(0, rolled - nerve))
    target = play.as_defender_orders(target)
    exposure = play.defended(target, engagement.exposure, None, None)
    play.fired_witchfire = True
    if resolve(referee, engagement._replace(target=target, exposure=exposure)):
        leadership.pinning_test(referee, target)
