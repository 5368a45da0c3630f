"""A shooting attack, planned as volleys."""

from collections.abc import Sequence
from typing import NamedTuple

from ..core.dice import Amount, Reroll
from ..core.profiles import Facing
from ..core.weapons import parse_strength
from ..revisions import Fix
from ..special.changes import Changes
from ..special.conditions import Circumstances
from ..special.notes import AttackKind
from ..system.cover import Cover, Shelter
from ..system.matchup import Defence, Matchup
from ..system.squads import Squad
from ..system.table_units import Figure
from .firing import Gun, guns_are_silent, with_changes
from .volley import (
    Engagement,
    Exposure,
    Shots,
    Volley,
    attacker_notes,
    grouped_into_volleys,
    ignores_cover,
    unplayed_rules,
    within_limits,
)

COMBAT_SPEED = 6
OVERWATCH_TEMPLATE_HITS = Amount(0, 1, 3)
_NO_CHANGES = Changes(())


class Situation(NamedTuple):
    inches: int
    moved: int = 0
    """Inches that the firer moved; any at all is a move."""
    overwatch: bool = False
    under_marker: int | None = None
    from_fast_transport: bool = False
    """It fires from a transport that went at more than combat speed."""
    regardless: bool = False
    """The players have overridden whatever stops these weapons firing."""
    still: tuple[str, ...] = ()
    """Units of the firing squad that took no part in its move."""
    charged: bool = False
    """Only a scenario can say so of a unit that shoots."""


def exposure_of(
    target: Squad, visual: int, protective: int, facing: Facing = "front", *, night: bool = False
) -> Exposure:
    """Returns the target's exposure, from the terrain's full values and its own reactions."""
    hidden, down = (target.anyone("stealth"), target.anyone("shrouded")), target.has("gone_to_ground")
    cover = target.lead.system.cover_of(Shelter(visual, protective, _NO_CHANGES, *hidden, night, down))
    return Exposure(
        visual=cover.visual,
        protective=cover.protective,
        facing=facing,
        jink=target.has("jinking") and target.may_jink,
        terrain=(visual, protective),
        night=night,
    )


def bars_charge(gun: Gun) -> bool:
    return gun.type.kind not in ("Assault", "Pistol") and not gun.relentless


def _moved(bearer: Figure, situation: Situation) -> int:
    """Returns the inches that it moved: none, for an immobilised vehicle that its squadron left."""
    left_behind = bearer.has("immobilised") and any(not f.has("immobilised") for f in bearer.unit.living)
    return 0 if left_behind or bearer.unit.id in situation.still else situation.moved


def _on_the_move(gun: Gun, situation: Situation) -> bool:
    return _moved(gun.bearer, situation) > 0 and not gun.relentless


def uses_marker(gun: Gun) -> bool:
    return gun.traits.blast or gun.is_template or gun.type.kind == "Bomb"


def full_speed_weapons(vehicle: Figure, moved: int) -> int | None:
    """How many weapons a vehicle fires at full BS after moving so far. None is all."""
    if (
        not moved
        or vehicle.unit.profile.type != "vehicle"
        or vehicle.traits.heavy
        or vehicle.traits.super_heavy
    ):
        return None
    if vehicle.traits.fast:
        return None if moved <= COMBAT_SPEED else 2 + vehicle.traits.machine_spirit
    return (moved <= COMBAT_SPEED) + vehicle.traits.machine_spirit


def _among(gun: Gun, guns: list[Gun]) -> bool:
    return any(gun is one for one in guns)


def _snap_cause(
    gun: Gun, bearers_guns: list[Gun], attacker: Squad, target: Squad, situation: Situation
) -> str:
    """Why this weapon snap fires, or "". `bearers_guns` are all that its bearer fires, Ordnance first."""
    bearer = gun.bearer
    if situation.overwatch:
        return "Overwatch"
    if gun.traits.snap_fires:
        return "by a special rule"
    if situation.from_fast_transport:
        return "from a speeding transport"
    for effect in ("gone_to_ground", "falling_back", "jinking", "regrouped"):
        if attacker.has(effect):
            return effect.replace("_", " ")
    if bearer.is_vehicle and (bearer.has("weapon_damaged") or bearer.has("crew_compromised")):
        return "weapons damaged"
    if target.zooming and not gun.traits.skyfire:
        return "a zooming flyer"
    if gun.type.kind == "Heavy" and _on_the_move(gun, situation):
        return "Heavy, after moving"
    if bearer.is_vehicle:
        if (
            bearers_guns[0].type.kind == "Ordnance"
            and not bearer.traits.super_heavy
            and not _among(gun, bearers_guns[: 1 + bearer.traits.machine_spirit])
        ):
            return "beside Ordnance"
        allowed = full_speed_weapons(bearer, _moved(bearer, situation))
        if allowed is not None and not _among(gun, bearers_guns[:allowed]):
            return f'after moving {situation.moved}"'
    return ""


def _cannot_fire(gun: Gun, target: Squad, situation: Situation) -> str:
    kind = gun.type.kind
    if situation.regardless or (situation.overwatch and gun.is_template):
        return ""
    moved = bool(_moved(gun.bearer, situation))
    if gun.bearer.is_gun and guns_are_silent(
        gun.bearer.unit.rulebook, overwatch=situation.overwatch, moved=moved
    ):
        return "is an artillery gun, and its unit moved"
    if not gun.reaches(situation.inches, halved=kind == "Salvo" and _on_the_move(gun, situation)):
        return "is out of range"
    if kind == "Ordnance" and moved and not gun.bearer.is_vehicle:
        return "is Ordnance, and its unit moved"
    if target.zooming and uses_marker(gun):
        return "cannot hit a zooming flyer"
    if not (gun.bs or (gun.crewman or gun.bearer).listed.bs or uses_marker(gun)):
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
    traits, each = gun.traits, gun.changes.amount("weapon_shots", _shots_each(gun, situation))
    change = gun.changes.roll("hit")
    reroll: Reroll = "fails" if traits.twin_linked else "ones" if traits.rerolls_ones else "none"
    if situation.overwatch and gun.is_template:
        return Shots((), OVERWATCH_TEMPLATE_HITS, "automatic", why="a Template in Overwatch")
    cannot_snap = uses_marker(gun) or (gun.type.kind == "Ordnance" and not gun.bearer.is_vehicle)
    if snap and (cannot_snap or traits.always_hits) and not situation.regardless:
        return None
    if uses_marker(gun):
        return Shots(
            (), each, "marker", gun.bs, reroll=reroll, one_reroll=traits.master_crafted, change=change
        )
    if traits.always_hits:
        return Shots((), each, "automatic", why=gun.weapon.name)
    if snap:
        skill = max(1, gun.changes.traits.snap_bs)
        why, change = f"Snap shots ({snap}), BS {skill}", change._replace(add=0)
    else:
        visual = (
            0
            if ignores_cover(traits)
            else gun.defence.cover[0]
            if gun.defence and gun.defence.cover
            else exposure.visual
        )
        skill = gun.bearer.unit.system.skill_through_cover(gun.bs, visual, situation.inches)
        why = f"BS {skill}" if skill == gun.bs else f"BS {gun.bs} - cover {gun.bs - skill} = {skill}"
    one_reroll = traits.master_crafted and "fails" not in (reroll, change.reroll)
    return Shots(
        (), each, "bs", skill, why, reroll, one_reroll, 0 if snap else traits.extra_hits_on_six, change
    )


def volley_of(gun: Gun, situation: Situation) -> Volley:
    weapon, traits = gun.weapon, gun.traits
    strength = parse_strength(weapon.s or 0)
    melts = traits.melta and gun.reaches(situation.inches, halved=True)
    return Volley(
        weapon.name,
        "shooting",
        (),
        gun.changes.stat("weapon_s", strength.of(gun.bearer.stat("s", gun.changes))),
        gun.bearer.unit.system.pen_of(weapon),
        traits.with_(destroyer=strength.destroyer or traits.destroyer, template=gun.is_template),
        strength.amount._replace(plus=0),
        "sum" if melts else "higher" if gun.type.kind == "Ordnance" else "one",
        situation.under_marker,
        "side" if traits.barrage else None,
    ).with_effects(gun.changes, gun.defence)


def _cover(matchup: Matchup, defence: Defence, exposure: Exposure) -> Cover:
    """Returns the target's cover. An effect on any of its models counts for all, as Stealth does."""
    target = Changes(one for figure in matchup.targets for one in defence.changes(figure).own)
    down, (visual, protective) = matchup.target.has("gone_to_ground"), exposure.terrain
    night = exposure.night and not (matchup.attacker.anyone("night_vision") or target.traits.illuminated)
    hidden = target.traits.stealth, target.traits.shrouded
    return matchup.target.lead.system.cover_of(Shelter(visual, protective, target, *hidden, night, down))


def _aimed(guns: Sequence[Gun], matchup: Matchup, exposure: Exposure) -> list[Gun]:
    """These guns, with every effect of either unit that holds in this attack."""
    aimed, covers = [], dict[Defence, Cover]()
    for gun in guns:
        listed, facing = (
            gun.unlisted or gun.bearer.listed.weapons[gun.position],
            "side" if gun.traits.barrage else exposure.facing,
        )
        changes, defence = matchup.use(gun.bearer, listed, facing)
        assert defence
        if defence not in covers:
            covers[defence] = _cover(matchup, defence, exposure)
        aim = matchup.use(gun.crewman, listed, facing)[0] if gun.crewman else changes
        aimed.append(
            gun._replace(
                weapon=with_changes(listed, changes),
                bs=(gun.crewman or gun.bearer).stat("bs", aim),
                traits=changes.attack_traits,
                changes=changes,
                relentless=changes.traits.relentless,
                defence=defence._replace(cover=covers[defence]),
            )
        )
    evasions = {
        tuple(
            (f.stat("i", changes := gun.defence.changes(f)), f.stat("av", changes)) for f in matchup.targets
        )
        for gun in aimed
        if gun.defence
    }
    if len(evasions) > 1:
        return [
            gun._replace(defence=gun.defence and gun.defence._replace(spends_evasion=True)) for gun in aimed
        ]
    return aimed


def plan_shooting(
    attacker: Squad, guns: Sequence[Gun], target: Squad, situation: Situation, exposure: Exposure
) -> tuple[Engagement, list[Gun]]:
    """The attack, and those of the guns that do fire."""
    notes: dict[str, None] = {}
    alike: dict[object, list[Gun]] = {}
    for gun in guns:
        # Models of one entry fire alike, so each is worked out once. Vehicles are damaged one by one.
        bearer = gun.bearer
        lot = bearer if bearer.is_vehicle else bearer.unit
        alike.setdefault((lot, id(bearer.model), gun.position, gun.bs), []).append(gun)
    groups, able = list(alike.values()), []
    now = Circumstances(
        "shoot",
        situation.inches,
        situation.charged,
        situation.moved > 0,
        situation.overwatch,
        night=exposure.night,
    )
    if (matchup := Matchup(attacker, target, now)).varies:
        firsts = _aimed([group[0] for group in groups], matchup, exposure)
        groups = [
            [first._replace(bearer=gun.bearer) for gun in group]
            for first, group in zip(firsts, groups, strict=True)
        ]
    for group in groups:
        if cause := _cannot_fire(group[0], target, situation):
            notes[f"{group[0].weapon.name} {cause}."] = None
        else:
            able.append(group)
    bearers_guns: dict[Figure, list[Gun]] = {}
    # A weapon that must snap fire at a flyer anyway does not use up a moving vehicle's full BS.
    for gun in sorted(
        (group[0] for group in able),
        key=lambda gun: (gun.type.kind != "Ordnance", target.zooming and not gun.traits.skyfire),
    ):
        bearers_guns.setdefault(gun.bearer, []).append(gun)
    parts, fired = [], []
    for group in able:
        gun = group[0]
        snap = _snap_cause(gun, bearers_guns[gun.bearer], attacker, target, situation)
        if shots := _shots(gun, snap, situation, exposure):
            if named := attacker_notes(gun.bearer, gun.changes, AttackKind(False, target.is_vehicle)):
                shots = shots._replace(notes=named)
            parts.append((volley_of(gun, situation), shots, [one.bearer for one in group]))
            fired += group
        else:
            notes[f"{gun.weapon.name} cannot snap fire ({snap})."] = None
    firers = (
        [gun.bearer for gun in fired] if attacker.rulebook.has(Fix.RULES_IN_THE_WORKING) else attacker.living
    )
    unplayed = unplayed_rules(firers, [rule for gun in fired for rule in gun.weapon.rules], target)
    # A named weapon is finished before the next, even where its bearers' rules make two volleys of it.
    names = [volley.weapon for volley, _, _ in parts]
    volleys = sorted(grouped_into_volleys(parts), key=lambda volley: names.index(volley.weapon))
    return Engagement(within_limits(volleys), target, exposure, unplayed, tuple(notes)), fired
