"""One unit's blows in a round of melee, planned as volleys in Initiative order."""

from collections.abc import Sequence
from typing import NamedTuple

from ..dice import Amount, Reroll, half, parse_amount
from ..profiles import Facing, Weapon
from ..ruleset import Ruleset
from ..special import Traits, attack_traits_of, traits_of
from ..squad import Figure, Squad
from ..weapons import is_melee, missing_cells, parse_strength, parse_type
from ..wounding import melee_pen
from .shooting import gathered, unplayed_rules
from .volley import Engagement, Exposure, Shots, Volley, within_limits

HAMMER_STEP = 11
ATTACKS_PER_SWEEP = 3
BARE_HANDS = Weapon(name="Close combat", type="Melee", s="User")


class Round(NamedTuple):
    """How a unit comes to this round of melee."""

    charged: bool = False
    was_charged: bool = False
    first: bool = True
    slowed: bool = False
    """It charged through difficult terrain, with no Move Through Cover."""
    weapons: tuple[str, ...] = ()
    """Names to prefer to a model's first melee weapon."""
    disordered: bool = False
    """It charged several units at once."""

    @property
    def has_impetus(self) -> bool:
        """Whether the charge gives its Attack and Furious Charge. Hammer of Wrath needs only the charge."""
        return self.charged and not self.disordered


def melee_weapons(figure: Figure) -> list[Weapon]:
    return [weapon for _, weapon in figure.weapons() if not missing_cells(weapon) and is_melee(weapon)]


def weapon_in_hand(figure: Figure, preferred: Sequence[str] = ()) -> Weapon:
    weapons = [*melee_weapons(figure), BARE_HANDS]
    named = (weapon for name in preferred for weapon in weapons if weapon.name.casefold() == name.casefold())
    return next(named, None) or next(weapon for weapon in weapons if not traits_of(weapon.rules).grenade)


def weapons_lacked(squad: Squad, names: Sequence[str]) -> str:
    """A complaint, or nothing."""
    held = {
        weapon.name.casefold() for figure in squad.living for weapon in (*melee_weapons(figure), BARE_HANDS)
    }
    lacked = [name for name in names if name.casefold() not in held]
    return f"No model left in {squad.name} can strike with {lacked[0]}." if lacked else ""


def _wielding(figure: Figure, weapon: Weapon) -> Traits:
    """A rule counts for a blow whether the model or its weapon lists it."""
    return traits_of(figure.rules + weapon.rules)


def may_sweep(figure: Figure) -> bool:
    granted = any(_wielding(figure, weapon).sweep for weapon in (*melee_weapons(figure), BARE_HANDS))
    return granted or figure.troop.type.monster or figure.troop.unit.type == "walker"


def _has_second_weapon(figure: Figure, weapon: Weapon) -> bool:
    """A weapon in each hand, pistols included. Specialist Weapons pair only with each other."""
    used = traits_of(weapon.rules)
    if used.two_handed:
        return False
    held = {
        figure.mount(position): traits_of(other.rules)
        for position, other in figure.weapons()
        if other.type
        and parse_type(other.type).kind in ("Melee", "Pistol")
        and not traits_of(other.rules).two_handed
        and not traits_of(other.rules).grenade
    }
    return not used.grenade and sum(other.specialist == used.specialist for other in held.values()) >= 2


def attacks_of(figure: Figure, weapon: Weapon, this_round: Round) -> Amount:
    if traits_of(weapon.rules).grenade:
        return Amount(1)
    bonus, traits = int(_has_second_weapon(figure, weapon)), _wielding(figure, weapon)
    if this_round.has_impetus:
        bonus += 2 if traits.rage else 1
    elif this_round.was_charged and traits.counter_attack:
        bonus += 1
    profile = parse_amount(figure.model.a or 0)
    return profile._replace(plus=profile.plus + bonus)


def _step(figure: Figure, weapon: Weapon, this_round: Round) -> int:
    too_big = figure.troop.type.monster or figure.is_vehicle
    if _wielding(figure, weapon).unwieldy and not too_big:
        return 1
    if this_round.slowed and not traits_of(figure.rules + _weapon_names(figure)).assault_grenades:
        return 1
    return max(1, figure.initiative)


def _weapon_names(figure: Figure) -> tuple[str, ...]:
    """Lists give assault grenades as a weapon as often as a rule."""
    return tuple(weapon.name for weapon in figure.model.weapons)


def blow(figure: Figure, weapon: Weapon, this_round: Round, ruleset: Ruleset) -> Volley:
    """What one hit from this model is, with no shots yet."""
    traits = attack_traits_of(figure.rules + weapon.rules)
    listed = parse_strength(weapon.s or 0)
    furious = this_round.has_impetus and _wielding(figure, weapon).furious_charge
    strength = listed.of(figure.model.s or 0, bonus=int(furious))
    monstrous = figure.troop.type.monster or _wielding(figure, weapon).smash
    return Volley(
        weapon.name,
        "melee",
        (),
        strength,
        melee_pen(weapon.pen or 0, strength, ruleset, monstrous=monstrous),
        traits.with_(
            destroyer=listed.destroyer or traits.destroyer, hatred=False, template=False, gets_hot=False
        ),
        listed.amount._replace(plus=0),
        facing="rear",
        step=_step(figure, weapon, this_round),
        edge=(weapon.pen or 0, monstrous) if listed.amount.dice else None,
    )


def can_strike(figure: Figure) -> bool:
    fights = figure.troop.unit.type not in ("vehicle", "flyer") and not figure.is_gun
    return fights and bool(figure.model.ws)


def blows_of(figure: Figure, this_round: Round, ruleset: Ruleset) -> tuple[Volley, Shots, list[Figure]]:
    weapon = weapon_in_hand(figure, this_round.weapons)
    traits = attack_traits_of(figure.rules + weapon.rules)
    hates = traits.hatred and this_round.first
    reroll: Reroll = "fails" if hates else "ones" if traits.rerolls_ones else "none"
    shots = Shots(
        (),
        attacks_of(figure, weapon, this_round),
        "ws",
        figure.model.ws or 0,
        reroll=reroll,
        one_reroll=traits.master_crafted and not hates,
        extra_hits_on_six=attack_traits_of(weapon.rules).extra_hits_on_six,
    )
    return blow(figure, weapon, this_round, ruleset), shots, [figure]


def hammer_of_wrath(chargers: Sequence[Figure], facing: Facing | None = None) -> list[Volley]:
    """Unmodified Strength and Pen of half that, even from a monster, on the facing touched."""
    automatic = Shots((), Amount(1), "automatic", why="Hammer of Wrath")
    parts = []
    for figure in chargers:
        if figure.traits.hammer_of_wrath and not figure.is_gun:
            strength = figure.model.s or 0
            volley = Volley(
                "Hammer of Wrath", "melee", (), strength, half(strength), facing=facing, step=HAMMER_STEP
            )
            parts.append((volley, automatic, [figure]))
    return gathered(parts)


def plan_strike(
    attacker: Squad, target: Squad, this_round: Round, ruleset: Ruleset, exposure: Exposure
) -> Engagement:
    """All of a unit's blows on one target, with none back and no Sweep."""
    fighters = [figure for figure in attacker.living if can_strike(figure)]
    blows = gathered([blows_of(figure, this_round, ruleset) for figure in fighters])
    hammers = hammer_of_wrath(attacker.living) if this_round.charged else []
    volleys = hammers + sorted(blows, key=lambda volley: -volley.step)
    used = [rule for figure in fighters for rule in weapon_in_hand(figure, this_round.weapons).rules]
    return Engagement(within_limits(volleys), target.crew(), exposure, unplayed_rules(fighters, used, target))
