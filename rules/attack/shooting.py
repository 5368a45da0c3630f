"""A shooting attack, planned as volleys."""

from collections.abc import Sequence
from typing import NamedTuple

from ..cover import protective_cover, skill_through_cover, visual_cover
from ..dice import Amount, Reroll
from ..profiles import Facing
from ..special import not_automated
from ..squad import Figure, Squad
from ..weapons import parse_strength
from .firing import Gun
from .volley import Engagement, Exposure, Shots, Volley, ignores_cover, within_limits

COMBAT_SPEED = 6
OVERWATCH_TEMPLATE_HITS = Amount(0, 1, 3)


class Situation(NamedTuple):
    inches: int
    moved: int = 0
    """Inches that the firer moved; any at all is a move."""
    overwatch: bool = False
    under_marker: int | None = None
    jolted: bool = False
    """It fires from a transport that went at more than combat speed."""
    regardless: bool = False
    """The players have overridden whatever stops these weapons firing."""
    still: tuple[str, ...] = ()
    """Units of the firing squad that took no part in its move."""


def exposure_of(
    target: Squad, visual: int, protective: int, facing: Facing = "front", *, night: bool = False
) -> Exposure:
    """From the terrain's full values, and whether the target has gone to ground or is jinking."""
    down = target.has("gone_to_ground")
    return Exposure(
        visual=visual_cover(visual, stealthy=target.anyone("stealth"), night=night, gone_to_ground=down),
        protective=protective_cover(protective, gone_to_ground=down),
        facing=facing,
        jink=target.has("jinking") and target.may_jink,
    )


def unplayed_rules(
    attackers: Sequence[Figure], weapon_rules: Sequence[str], target: Squad
) -> tuple[str, ...]:
    listed = {figure.rules: None for figure in (*attackers, *target.living)}
    return not_automated([*weapon_rules, *(rule for rules in listed for rule in rules)])


def bars_charge(gun: Gun) -> bool:
    return gun.type.kind not in ("Assault", "Pistol") and not gun.bearer.traits.relentless


def _moved(bearer: Figure, situation: Situation) -> int:
    """A squadron leaves the immobilised behind, so they fire as still."""
    left_behind = bearer.has("immobilised") and any(not f.has("immobilised") for f in bearer.troop.living)
    return 0 if left_behind or bearer.troop.id in situation.still else situation.moved


def _on_the_move(gun: Gun, situation: Situation) -> bool:
    return _moved(gun.bearer, situation) > 0 and not gun.bearer.traits.relentless


def _uses_marker(gun: Gun) -> bool:
    return gun.traits.blast or gun.is_template or gun.type.kind == "Bomb"


def full_speed_weapons(vehicle: Figure, moved: int) -> int | None:
    """How many weapons a vehicle fires at full BS after moving so far. None is all."""
    if not moved or vehicle.troop.unit.type != "vehicle" or vehicle.traits.heavy:
        return None
    if vehicle.traits.fast:
        return None if moved <= COMBAT_SPEED else 2
    return 1 if moved <= COMBAT_SPEED else 0


def _snap_cause(gun: Gun, mates: list[Gun], attacker: Squad, target: Squad, situation: Situation) -> str:
    """Why this weapon snap fires, or "". `mates` are all that its bearer fires, Ordnance first."""
    bearer = gun.bearer
    if situation.overwatch:
        return "Overwatch"
    if situation.jolted:
        return "from a speeding transport"
    for effect in ("gone_to_ground", "falling_back", "jinking"):
        if attacker.has(effect):
            return effect.replace("_", " ")
    if bearer.is_vehicle and (bearer.has("weapon_damaged") or bearer.has("crew_compromised")):
        return "weapons damaged"
    if target.zooming and not gun.traits.skyfire:
        return "a zooming flyer"
    if gun.type.kind == "Heavy" and _on_the_move(gun, situation):
        return "Heavy, after moving"
    if bearer.is_vehicle:
        if mates[0].type.kind == "Ordnance" and gun is not mates[0]:
            return "beside Ordnance"
        allowed = full_speed_weapons(bearer, _moved(bearer, situation))
        if allowed is not None and not any(gun is mate for mate in mates[:allowed]):
            return f'after moving {situation.moved}"'
    return ""


def _cannot_fire(gun: Gun, target: Squad, situation: Situation) -> str:
    kind = gun.type.kind
    if situation.regardless or (situation.overwatch and gun.is_template):
        return ""
    if not gun.reaches(situation.inches, halved=kind == "Salvo" and _on_the_move(gun, situation)):
        return "is out of range"
    if kind == "Ordnance" and _moved(gun.bearer, situation) and not gun.bearer.is_vehicle:
        return "is Ordnance, and its unit moved"
    if target.zooming and _uses_marker(gun):
        return "cannot hit a zooming flyer"
    if gun.bs == 0 and not _uses_marker(gun):
        return "has a firer of BS 0"
    return ""


def _shots_each(gun: Gun, situation: Situation) -> Amount:
    weapon_type = gun.type
    if weapon_type.kind == "Rapid Fire":
        return Amount(2 if gun.reaches(situation.inches, halved=True) else 1)
    if weapon_type.kind == "Salvo" and _on_the_move(gun, situation):
        return weapon_type.shots_on_the_move
    return weapon_type.shots


def _shots(gun: Gun, snap: str, situation: Situation, exposure: Exposure) -> Shots | None:
    """One weapon's shots, or None where it would have to snap fire and cannot."""
    traits, each = gun.traits, _shots_each(gun, situation)
    reroll: Reroll = "fails" if traits.twin_linked else "ones" if traits.rerolls_ones else "none"
    if situation.overwatch and gun.is_template:
        return Shots((), OVERWATCH_TEMPLATE_HITS, "automatic", why="a Template in Overwatch")
    cannot_snap = _uses_marker(gun) or (gun.type.kind == "Ordnance" and not gun.bearer.is_vehicle)
    if snap and cannot_snap and not situation.regardless:
        return None
    if _uses_marker(gun):
        return Shots((), each, "marker", gun.bs, reroll=reroll, one_reroll=traits.master_crafted)
    if snap:
        skill, why = 1, f"Snap shots ({snap}), BS 1"
    else:
        visual = 0 if ignores_cover(traits) else exposure.visual
        skill = skill_through_cover(gun.bs, visual, situation.inches)
        why = f"BS {skill}" if skill == gun.bs else f"BS {gun.bs} - cover {gun.bs - skill} = {skill}"
    one_reroll = traits.master_crafted and reroll != "fails"
    return Shots((), each, "bs", skill, why, reroll, one_reroll, 0 if snap else traits.extra_hits_on_six)


def volley_of(gun: Gun, situation: Situation) -> Volley:
    weapon, traits = gun.weapon, gun.traits
    strength = parse_strength(weapon.s or 0)
    melts = traits.melta and gun.reaches(situation.inches, halved=True)
    return Volley(
        weapon.name,
        "shooting",
        (),
        strength.of(gun.bearer.model.s or 0),
        weapon.pen or 0,
        traits.with_(destroyer=strength.destroyer or traits.destroyer, template=gun.is_template),
        strength.amount._replace(plus=0),
        "sum" if melts else "higher" if gun.type.kind == "Ordnance" else "one",
        situation.under_marker,
        "side" if traits.barrage else None,
    )


def gathered(parts: Sequence[tuple[Volley, Shots, Sequence[Figure]]]) -> list[Volley]:
    """Like weapons as one volley, in order of first appearance, and like shots as one pool."""
    pools: dict[Volley, dict[tuple[Shots, object], list[Figure]]] = {}
    for place, (volley, shots, bearers) in enumerate(parts):
        pool = pools.setdefault(volley, {})
        if shots.one_reroll:
            # Each master-crafted weapon has a re-roll of its own, so it cannot share a pool.
            pool |= {(shots, (place, bearer)): [bearer] for bearer in bearers}
        else:
            pool.setdefault((shots, None), []).extend(bearers)
    return [
        volley._replace(shots=tuple(shots._replace(bearers=tuple(by)) for (shots, _), by in pool.items()))
        for volley, pool in pools.items()
    ]


def plan_shooting(
    attacker: Squad, guns: Sequence[Gun], target: Squad, situation: Situation, exposure: Exposure
) -> tuple[Engagement, list[Gun]]:
    """The attack, and those of the guns that do fire."""
    notes: dict[str, None] = {}
    alike: dict[object, list[Gun]] = {}
    for gun in guns:
        # Models of one entry fire alike, so each is worked out once. Vehicles are damaged one by one.
        bearer = gun.bearer
        lot = bearer if bearer.is_vehicle else bearer.troop
        alike.setdefault((lot, id(bearer.model), gun.position, gun.bs), []).append(gun)
    able = []
    for group in alike.values():
        if cause := _cannot_fire(group[0], target, situation):
            notes[f"{group[0].weapon.name} {cause}."] = None
        else:
            able.append(group)
    mates: dict[Figure, list[Gun]] = {}
    # A weapon that must snap fire at a flyer anyway does not use up a moving vehicle's full BS.
    for gun in sorted(
        (group[0] for group in able),
        key=lambda gun: (gun.type.kind != "Ordnance", target.zooming and not gun.traits.skyfire),
    ):
        mates.setdefault(gun.bearer, []).append(gun)
    parts, fired = [], []
    for group in able:
        gun = group[0]
        snap = _snap_cause(gun, mates[gun.bearer], attacker, target, situation)
        if shots := _shots(gun, snap, situation, exposure):
            parts.append((volley_of(gun, situation), shots, [one.bearer for one in group]))
            fired += group
        else:
            notes[f"{gun.weapon.name} cannot snap fire ({snap})."] = None
    unplayed = unplayed_rules(attacker.living, [rule for gun in fired for rule in gun.weapon.rules], target)
    # A named weapon is finished before the next, even where its bearers' rules make two volleys of it.
    names = [volley.weapon for volley, _, _ in parts]
    volleys = sorted(gathered(parts), key=lambda volley: names.index(volley.weapon))
    return Engagement(within_limits(volleys), target, exposure, unplayed, tuple(notes)), fired
