"""One unit's blows in a round of melee, planned as volleys in Initiative order."""

from collections.abc import Sequence
from typing import NamedTuple

from ..core.dice import Amount, Reroll, parse_amount
from ..core.profiles import Facing, Weapon
from ..core.traits import Traits
from ..core.weapons import MAX_STRENGTH, is_melee, missing_cells, parse_strength, parse_type
from ..revisions import Fix
from ..rulebook import Rulebook
from ..special.changes import Changes
from ..special.conditions import Circumstances
from ..special.notes import AttackKind, Note
from ..system.matchup import Defence, Matchup
from ..system.squads import Squad
from ..system.table_units import Figure
from .firing import with_changes
from .volley import (
    Engagement,
    Exposure,
    Shots,
    Volley,
    attacker_notes,
    grouped_into_volleys,
    unplayed_rules,
    within_limits,
)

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
    matchup: Matchup | None = None
    """Set by `against`. Without it, only effects that have no condition hold."""

    def against(self, attacker: Squad, target: Squad, *, moved: bool | None = None) -> "Round":
        moved = attacker.lead.value("moved") > 0 if moved is None else moved
        now = Circumstances("strike", charged=self.charged, moved=moved, first_round=self.first)
        return self._replace(matchup=Matchup(attacker, target, now))

    def use(
        self, figure: Figure, weapon: Weapon | None, facing: Facing = "rear"
    ) -> tuple[Changes, Defence | None]:
        """What the model's rules come to with this weapon, and the target's defence."""
        if self.matchup is None:
            return figure.changes_with(weapon), None
        return self.matchup.use(
            figure, weapon, "front" if self.matchup.target.lead.profile.type == "walker" else facing
        )

    def notes(self, figure: Figure, changes: Changes) -> tuple[Note, ...]:
        vehicle = self.matchup is not None and self.matchup.target.is_vehicle
        return attacker_notes(figure, changes, AttackKind(True, vehicle, self.has_charge_bonus, self.first))

    @property
    def has_charge_bonus(self) -> bool:
        """Whether the charge gives its Attack and Furious Charge. Hammer of Wrath needs only the charge."""
        return self.charged and not self.disordered


def _is_grenade(figure: Figure, weapon: Weapon) -> bool:
    """Whether it is a grenade that can be used in melee, which a Blast cannot."""
    traits = figure.special.traits_of(weapon.rules)
    return traits.grenade and not traits.blast and figure.unit.rulebook.has(Fix.MELEE_GRENADES)


def melee_weapons(figure: Figure) -> list[Weapon]:
    usable = (weapon for _, weapon in figure.weapons() if not missing_cells(weapon))
    return [weapon for weapon in usable if is_melee(weapon) or _is_grenade(figure, weapon)]


def takes_grenades(target: Squad) -> bool:
    """Whether a grenade can be used on it in melee."""
    return target.is_vehicle or target.lead.type.monster or not target.rulebook.has(Fix.MELEE_GRENADES)


def grenades_misused(squad: Squad, names: Sequence[str], target: Squad) -> str:
    """Returns why the chosen grenades cannot strike this target, or ""."""
    for figure in squad.living if names and not takes_grenades(target) else ():
        if figure.special.traits_of((weapon := weapon_in_hand(figure, names)).rules).grenade:
            return (
                f"{weapon.name} strikes only vehicles and monstrous creatures, and {target.name} is neither."
            )
    return ""


def weapon_in_hand(figure: Figure, preferred: Sequence[str] = ()) -> Weapon:
    weapons = [*melee_weapons(figure), BARE_HANDS]
    named = (weapon for name in preferred for weapon in weapons if weapon.name.casefold() == name.casefold())
    return next(named, None) or next(
        weapon for weapon in weapons if not figure.special.traits_of(weapon.rules).grenade
    )


def weapons_lacked(squad: Squad, names: Sequence[str]) -> str:
    """Returns a message if no model has one of these weapons, or ""."""
    held = {
        weapon.name.casefold() for figure in squad.living for weapon in (*melee_weapons(figure), BARE_HANDS)
    }
    lacked = [name for name in names if name.casefold() not in held]
    return f"No model left in {squad.name} can strike with {lacked[0]}." if lacked else ""


def _wielding(figure: Figure, weapon: Weapon) -> Traits:
    """Returns the traits of the model's rules and the weapon's together."""
    return figure.changes_with(weapon).traits


def may_sweep(figure: Figure) -> bool:
    granted = any(_wielding(figure, weapon).sweep for weapon in (*melee_weapons(figure), BARE_HANDS))
    return granted or figure.unit.type.monster or figure.unit.profile.type == "walker"


def _has_second_weapon(figure: Figure, weapon: Weapon) -> bool:
    """Whether it has two melee weapons or pistols. Specialist Weapons pair only with each other."""
    used = figure.special.traits_of(weapon.rules)
    if used.two_handed:
        return False
    held = {
        figure.mount(position): figure.special.traits_of(other.rules)
        for position, other in figure.weapons()
        if other.type
        and parse_type(other.type).kind in ("Melee", "Pistol")
        and not figure.special.traits_of(other.rules).two_handed
        and not figure.special.traits_of(other.rules).grenade
    }
    return not used.grenade and sum(other.specialist == used.specialist for other in held.values()) >= 2


def attacks_of(figure: Figure, weapon: Weapon, this_round: Round) -> Amount:
    if figure.special.traits_of(weapon.rules).grenade:
        return Amount(1)
    changes = this_round.use(figure, weapon)[0]
    traits = changes.traits
    hands_full = traits.two_handed and figure.unit.rulebook.has(Fix.HANDS_FULL)
    bonus = int(_has_second_weapon(figure, weapon) and not hands_full)
    if this_round.has_charge_bonus:
        bonus += 2 if traits.rage else 1
    elif this_round.was_charged and traits.counter_attack:
        bonus += 1
    profile = changes.amount("a", parse_amount(figure.listed.a or 0))
    if traits.rampage and not this_round.disordered and (not profile.dice or profile.sides == 3):
        profile = profile._replace(dice=profile.dice + 1, sides=3)
    return profile._replace(plus=profile.plus + bonus)


def _step(figure: Figure, changes: Changes, this_round: Round) -> int:
    too_big = figure.unit.type.monster or figure.is_vehicle
    if changes.traits.unwieldy and not too_big:
        return 1
    if this_round.slowed and not (
        figure.traits.assault_grenades or figure.special.traits_of(_weapon_names(figure)).assault_grenades
    ):
        return 1
    return 1 if figure.has("concussed") else max(1, figure.stat("i", changes))


def _weapon_names(figure: Figure) -> tuple[str, ...]:
    """Returns its weapons' names, since lists often give assault grenades as a weapon."""
    return tuple(weapon.name for weapon in figure.model.weapons)


def blow(figure: Figure, weapon: Weapon, this_round: Round, rulebook: Rulebook) -> Volley:
    """What one hit from this model is, with no shots yet."""
    changes, defence = this_round.use(figure, weapon)
    traits, listed = changes.attack_traits, parse_strength(weapon.s or 0)
    furious = (
        this_round.has_charge_bonus and changes.traits.furious_charge and not _is_grenade(figure, weapon)
    )
    strength = listed.of(figure.stat("s", changes), bonus=int(furious))
    if "weapon_s" in changes.stats:
        strength = min(MAX_STRENGTH, changes.stat("weapon_s", listed.of(figure.stat("s", changes))) + furious)
    system, monstrous = figure.unit.system, figure.unit.type.monster or changes.traits.smash
    pen = system.pen_of(with_changes(weapon, changes))
    return Volley(
        weapon.name,
        "melee",
        (),
        strength,
        system.melee_pen(pen, strength, monstrous, rulebook),
        traits.with_(
            destroyer=listed.destroyer or traits.destroyer, hatred=False, template=False, gets_hot=False
        ),
        listed.amount._replace(plus=0),
        facing="rear",
        step=_step(figure, changes, this_round),
        pen_inputs=(pen, monstrous) if listed.amount.dice else None,
    ).with_effects(changes, defence)


def can_strike(figure: Figure) -> bool:
    fights = figure.unit.profile.type not in ("vehicle", "flyer") and not figure.is_gun
    return fights and bool(figure.model.ws)


def blows_of(figure: Figure, this_round: Round, rulebook: Rulebook) -> tuple[Volley, Shots, list[Figure]]:
    weapon = weapon_in_hand(figure, this_round.weapons)
    changes = this_round.use(figure, weapon)[0]
    traits, change = changes.attack_traits, changes.roll("hit")
    hates = traits.hatred and this_round.first
    reroll: Reroll = "fails" if hates else "ones" if traits.rerolls_ones else "none"
    # A model that only lists Tesla has it for its guns.
    given = (
        any(one.effect.grant for one in changes.own)
        or figure.special.traits_of(weapon.rules).extra_hits_on_six
    )
    shots = Shots(
        (),
        attacks_of(figure, weapon, this_round),
        "ws",
        figure.stat("ws", changes),
        reroll=reroll,
        one_reroll=traits.master_crafted and "fails" not in (reroll, change.reroll),
        extra_hits_on_six=traits.extra_hits_on_six if given else 0,
        change=change,
        notes=this_round.notes(figure, changes),
    )
    return blow(figure, weapon, this_round, rulebook), shots, [figure]


def hammer_of_wrath(
    chargers: Sequence[Figure], this_round: Round, facing: Facing | None = None, touched: Facing = "front"
) -> list[Volley]:
    """One hit of the model's own Strength, on the facing touched."""
    parts = []
    for figure in chargers:
        changes, defence = this_round.use(figure, None, facing or touched)
        if changes.traits.hammer_of_wrath and not figure.is_gun:
            strength = figure.stat("s", changes)
            pen = figure.unit.system.hammer_pen(strength)
            volley = Volley("Hammer of Wrath", "melee", (), strength, pen, facing=facing, step=HAMMER_STEP)
            felt = {one.source for one in changes.own if one.effect.stat == "s" or one.effect.roll == "wound"}
            notes = tuple(note for note in this_round.notes(figure, changes) if note.rule in felt)
            automatic = Shots((), Amount(1), "automatic", why="Hammer of Wrath", notes=notes)
            parts.append((volley.with_effects(changes, defence), automatic, [figure]))
    return grouped_into_volleys(parts)


def _kind_of(figure: Figure) -> object:
    """The same for models that strike alike: those of one entry, unless their unit has effects."""
    return figure if figure.unit.effects else (figure.unit, id(figure.model))


def plan_strike(
    attacker: Squad, target: Squad, this_round: Round, rulebook: Rulebook, exposure: Exposure
) -> Engagement:
    """All of a unit's blows on one target, with none back and no Sweep."""
    this_round = this_round if this_round.matchup else this_round.against(attacker, target.crew())
    fighters = [figure for figure in attacker.living if can_strike(figure)]
    kinds = [_kind_of(figure) for figure in fighters]
    samples = dict(zip(kinds, fighters, strict=True))
    alike = {kind: blows_of(figure, this_round, rulebook)[:2] for kind, figure in samples.items()}
    blows = grouped_into_volleys(
        [(*alike[kind], [figure]) for kind, figure in zip(kinds, fighters, strict=True)]
    )
    hammers = (
        hammer_of_wrath(attacker.living, this_round, touched=exposure.facing) if this_round.charged else []
    )
    volleys = hammers + sorted(blows, key=lambda volley: -volley.step)
    used = [rule for figure in samples.values() for rule in weapon_in_hand(figure, this_round.weapons).rules]
    return Engagement(within_limits(volleys), target.crew(), exposure, unplayed_rules(fighters, used, target))
