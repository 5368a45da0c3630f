"""Stock 7th edition, the lab's baseline.

It uses Fluffhammer's numbers. A rating of 1 to 5 is a save of 6+ to 2+, and Pen 1 to 6 is AP 6 to 1.
A `Cover` holds the terrain's cover save as `protective`, and whatever improves that save as `visual`.
"""

from ..core.conversion import converted_pen, name_key
from ..core.effects import EffectName
from ..core.profiles import Model, UnitType, Weapon
from ..core.traits import Traits
from ..rulebook import Rulebook
from .cover import Cover, Shelter
from .game_system import GameSystem
from .saves import JINK_RATING, Protection
from .unit_types import TYPES
from .vehicles import GLANCE, SUPER_HEAVY_BLOW, Damage, Harm, PenetratingHit, VehicleCondition

BEST_RATING = 5
AP_2, AP_1 = 5, 6
TERMINATOR_RATING = 2
_RATING_BY_AV = (0, 1, 2, 3, 4, 4)

GLANCED, SHAKEN, STUNNED, WEAPON_LOST, IMMOBILISED, EXPLODES = 0, 3, 4, 5, 6, 7
DAMAGE_TABLE = {
    SHAKEN: Damage("Crew Shaken", "only snap shots, through its next turn; also on a 1 or 2", 1),
    STUNNED: Damage("Crew Stunned", "the same, and it cannot move", 1),
    WEAPON_LOST: Damage("Weapon Destroyed", "one weapon is gone; result 6 if it has none", 1),
    IMMOBILISED: Damage("Immobilised", "for the game; a second time costs another hull point", 1),
    EXPLODES: Damage("Explodes", "destroyed"),
}
_EFFECTS: dict[int, EffectName] = {
    SHAKEN: "weapon_damaged",
    STUNNED: "weapon_damaged",
    WEAPON_LOST: "weapon_destroyed",
    IMMOBILISED: "immobilised",
}


def rules_in_play(unit_type: UnitType, listed: tuple[str, ...], rulebook: Rulebook) -> tuple[str, ...]:
    of_type = tuple(rule for rule in TYPES[unit_type].rules if rule != "Furious Charge")
    return of_type + ("Hammer of Wrath",) * TYPES[unit_type].monster + listed


def pen_of(weapon: Weapon) -> int:
    old = converted_pen(weapon)
    return min(AP_1, weapon.pen or 0) if old is None else old


def melee_pen(pen: int, strength: int, monstrous: bool, rulebook: Rulebook) -> int:
    return max(pen, AP_2 * monstrous)


def cover_of(shelter: Shelter) -> Cover:
    changes = shelter.changes
    visual = changes.before_adding("visual_cover", shelter.visual)
    protective = changes.before_adding("protective_cover", shelter.protective)
    terrain = 4 if protective >= 4 else 3 if protective >= 2 else 2 if protective or visual else 0
    better = (shelter.stealth or shelter.night) + 2 * shelter.shrouded + shelter.gone_to_ground
    return Cover(better + changes.added("visual_cover") + changes.added("protective_cover"), terrain)


def _rating_of(save: str) -> int:
    return 0 if save == "-" else 7 - int(save[0])


def armour_of(model: Model, av: int) -> int:
    if model.save is not None and av == model.av:
        return _rating_of(model.save)
    return _RATING_BY_AV[av] if av < len(_RATING_BY_AV) else BEST_RATING


def _invulnerable_of(model: Model, iv: int) -> int:
    rating = _rating_of(model.invulnerable) if model.invulnerable is not None and iv == model.iv else iv
    return max(rating, TERMINATOR_RATING * ("terminator armour" in name_key(model.armour)))


def best_save(protection: Protection, pen: int) -> tuple[int, str]:
    ratings = {"No save": 0}
    if protection.av is not None and pen < (armour := armour_of(protection.model, protection.av)):
        ratings["Armour"] = armour
    if protection.iv is not None:
        ratings["Invulnerable"] = _invulnerable_of(protection.model, protection.iv)
    if protection.cover is not None and protection.kind == "shooting":
        better, terrain = protection.cover
        ratings["Cover"] = min(BEST_RATING, max(terrain, JINK_RATING * protection.jinks) + better)
    best = max(ratings, key=ratings.__getitem__)
    return ratings[best], best


def damage_modifier(hit: PenetratingHit, rulebook: Rulebook) -> int:
    return (hit.pen >= AP_2) + (hit.pen >= AP_1) + hit.open_topped + hit.bonus


def damage_row(margin: int, face: int, modifier: int) -> int:
    return GLANCED if margin == GLANCE else max(SHAKEN, min(EXPLODES, face + modifier))


def harm_of(result: int, traits: Traits, condition: VehicleCondition, rulebook: Rulebook) -> Harm:
    if traits.super_heavy:
        return Harm(result, SUPER_HEAVY_BLOW if result == EXPLODES else 1, None)
    if result == EXPLODES:
        return Harm(result, 0, None, destroys=True)
    if result == STUNNED and traits.extra_armour:
        result = SHAKEN
    if result == GLANCED or (result == SHAKEN and traits.unshaken):
        return Harm(result, 1, None)
    if result == WEAPON_LOST and not condition.armed:
        result = IMMOBILISED
    if result == IMMOBILISED and condition.zooming:
        return Harm(result, 1, _EFFECTS[STUNNED], may_crash=True)
    return Harm(result, 1 + (result == IMMOBILISED and condition.immobilised), _EFFECTS[result])


SEVENTH = GameSystem(
    name="Stock 7th edition",
    fielded=lambda unit, ruleset: unit,
    rules_in_play=rules_in_play,
    pen_of=pen_of,
    melee_pen=melee_pen,
    hammer_pen=lambda strength: 0,
    cover_of=cover_of,
    skill_through_cover=lambda bs, visual, inches: bs,
    cover_in_words=(
        "Terrain gives a cover save at any range: 5+ for any cover, 4+ from protective cover 2, 3+ from 4."
    ),
    armour_of=armour_of,
    evasion=lambda initiative, av, rulebook: 0,
    save=best_save,
    damage_table=DAMAGE_TABLE,
    destroys_from=EXPLODES,
    immobilises=IMMOBILISED,
    damage_modifier=damage_modifier,
    damage_row=damage_row,
    harm_of=harm_of,
    rams=False,
)
