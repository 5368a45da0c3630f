"""A volley is everything that one named weapon does in an attack, before any dice.

The functions here give each number needed. The resolver and the exact odds both call them.
"""

from typing import Literal, NamedTuple

from ..dice import Amount, Need, Reroll, ladder
from ..errors import Impossible
from ..profiles import Facing
from ..ruleset import Ruleset
from ..saves import JINK_RATING, evasion_rating, explain_rating, save_rating
from ..special import AttackTraits
from ..squad import Figure, Squad, majority
from ..vehicles import (
    DRIVE_DESTROYED,
    GLANCE,
    Penetration,
    damage_modifier,
    glance_result,
    penetration_result,
)
from ..weapons import MAX_STRENGTH
from ..wounding import graviton_wounds_on, is_instant_death, melee_pen, strikes_on, wounds_on

MAX_HITS = 5000
"""Shots, blows or hits under markers in one attack."""
LANCE_ARMOUR = 12
SNIPER_STRENGTH = 4
DESTROYER_WOUNDS = Amount(0, 1, 3)
DESTROYER_SIX_WOUNDS = Amount(6, 1, 6)


class Shots(NamedTuple):
    """Shots or blows that roll to hit together."""

    bearers: tuple[Figure, ...]
    each: Amount
    aim: Literal["bs", "ws", "marker", "automatic"]
    skill: int = 0
    """BS after cover and snap fire, or WS. Under a marker, the BS that lessens the scatter."""
    why: str = ""
    reroll: Reroll = "none"
    one_reroll: bool = False
    """Master-crafted: one miss of these is re-rolled."""
    extra_hits_on_six: int = 0

    @property
    def amount(self) -> Amount:
        return self.each.times(len(self.bearers))


class Volley(NamedTuple):
    weapon: str
    kind: Literal["shooting", "melee", "ram", "other"]
    shots: tuple[Shots, ...]
    strength: int
    pen: int
    traits: AttackTraits = AttackTraits()
    strength_dice: Amount = Amount()
    """Rolled once for the volley, and added by `with_rolled_strength`."""
    penetrates: Literal["one", "sum", "higher"] = "one"
    under_marker: int | None = None
    """Hits for each Blast or Template shot. None leaves it to be asked, and is 1 if nobody is."""
    facing: Facing | None = None
    """Set where the attack itself decides, as Barrage does."""
    step: int = 0
    """Initiative step of a melee; Hammer of Wrath is 11, ahead of every blow."""
    edge: tuple[int, bool] | None = None
    """For a blow whose Strength is still to be rolled: its weapon's Pen, and whether it is a monster's."""

    def with_rolled_strength(self, rolled: int, ruleset: Ruleset) -> "Volley":
        strength = min(MAX_STRENGTH, self.strength + rolled)
        pen = melee_pen(self.edge[0], strength, ruleset, monstrous=self.edge[1]) if self.edge else self.pen
        return self._replace(strength=strength, pen=pen, strength_dice=Amount(), edge=None)

    @property
    def most_hits(self) -> int:
        return sum(s.amount.most * (self.under_marker or 1 if s.aim == "marker" else 1) for s in self.shots)


class Exposure(NamedTuple):
    """How the target stands. Cover is what counts, after any halving."""

    visual: int = 0
    protective: int = 0
    facing: Facing = "front"
    jink: bool = False
    named_av: int | None = None
    """The Chris Save."""
    look_out: bool = False


class Engagement(NamedTuple):
    """An attack that is ready for dice."""

    volleys: tuple[Volley, ...]
    target: Squad
    exposure: Exposure = Exposure()
    not_automated: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    """Why a weapon does not fire."""


def within_limits(volleys: list[Volley]) -> tuple[Volley, ...]:
    most = sum(volley.most_hits for volley in volleys)
    if most > MAX_HITS:
        raise Impossible(
            "too_many_dice", f"{most:,} shots or blows is past the limit of {MAX_HITS:,} an attack."
        )
    return tuple(volleys)


def ignores_cover(traits: AttackTraits) -> bool:
    return traits.ignores_cover or traits.template


class Needed(NamedTuple):
    need: Need
    why: str


def to_hit(shots: Shots, target: Squad) -> Needed | None:
    """None is no roll: an automatic hit, or a marker."""
    if shots.aim == "bs":
        return Needed(ladder(shots.skill)._replace(reroll=shots.reroll), shots.why)
    if shots.aim != "ws":
        return None
    if target.is_vehicle and target.lead.unit.type != "walker":
        if all(figure.has("immobilised") or figure.traits.immobile for figure in target.living):
            return None
        ws = 1
    else:
        ws = majority(figure.model.ws or 0 for figure in target.measured)
    if ws == 0:
        return None
    return Needed(Need(strikes_on(shots.skill, ws), reroll=shots.reroll), f"WS {shots.skill} against WS {ws}")


def to_wound(volley: Volley, target: Squad) -> Needed:
    traits = volley.traits
    if traits.destroyer:
        return Needed(Need(2), "Destroyer")
    if traits.graviton:
        av = majority(figure.av for figure in target.measured)
        number, why = graviton_wounds_on(av), f"Graviton against AV {av}"
    elif traits.sniper:
        number, why = 4, "Sniper"
    else:
        toughness = target.toughness
        number, why = wounds_on(volley.strength, toughness), f"S {volley.strength} against T {toughness}"
    if traits.wounds_on < number:
        number, why = traits.wounds_on, f"{why}, but never worse than {traits.wounds_on}+"
    if traits.six_wounds and number > 6:
        number, why = 6, f"{why}, but a 6 always wounds"
    rerolls = traits.rerolls_wounds or (traits.template and traits.twin_linked)
    return Needed(Need(number, reroll="fails" if rerolls else "ones" if traits.rerolls_ones else "none"), why)


class Wound(NamedTuple):
    """A kind of wound. A volley has an ordinary kind, and may have another for a roll of 6."""

    pen: int
    saveable: bool = True
    damage: Amount = Amount(1)


def ordinary_wound(volley: Volley) -> Wound:
    return Wound(volley.pen, damage=DESTROYER_WOUNDS if volley.traits.destroyer else Amount(1))


def wound_on_a_six(volley: Volley) -> Wound:
    if volley.traits.destroyer:
        return Wound(volley.pen, saveable=False, damage=DESTROYER_SIX_WOUNDS)
    return Wound(max(volley.pen, volley.traits.six_pen))


class Save(NamedTuple):
    rating: int
    why: str

    @property
    def need(self) -> Need:
        return ladder(self.rating)


def evasion_of(figure: Figure, volley: Volley, ruleset: Ruleset) -> int:
    """The rating that this model's evasion would give against this volley, while it is unspent."""
    if volley.kind != "shooting" or figure.is_vehicle:
        return 0
    return evasion_rating(figure.initiative, figure.av, ruleset)


def to_save(figure: Figure, volley: Volley, wound: Wound, exposure: Exposure, evasion: int = 0) -> Save:
    if not wound.saveable:
        return Save(0, "A Destroyer's 6")
    traits = volley.traits
    covered = volley.kind in ("shooting", "other") and not ignores_cover(traits)
    av = figure.av if exposure.named_av is None else exposure.named_av
    av, cover = (0, 0) if traits.no_armour_save else (av, exposure.protective if covered else 0)
    iv = 0 if traits.no_invulnerable_save else figure.iv
    save = Save(save_rating(av, iv, wound.pen, cover), explain_rating(av, iv, wound.pen, cover))
    if exposure.named_av is not None:
        save = Save(save.rating, f"Chris Save, named by the defender: {save.why}")
    if exposure.jink and covered and save.rating < JINK_RATING:
        save = Save(JINK_RATING, f"Jink = {JINK_RATING}")
    if evasion > save.rating and not traits.no_invulnerable_save:
        save = Save(evasion, f"Evasion = {evasion}")
    return save


def _overwhelms(figure: Figure, volley: Volley) -> bool:
    traits = volley.traits
    by_strength = not traits.destroyer and is_instant_death(volley.strength, figure.model.t or 1)
    return traits.instant_death or by_strength


def slays_outright(figure: Figure, volley: Volley) -> bool:
    return _overwhelms(figure, volley) and not figure.traits.eternal_warrior


def to_feel_no_pain(figure: Figure, volley: Volley) -> Need:
    denied = volley.traits.destroyer or _overwhelms(figure, volley)
    return Need(7 if denied else figure.traits.feel_no_pain)


def facing_struck(vehicle: Figure, volley: Volley, exposure: Exposure) -> Facing:
    if volley.kind == "melee" and vehicle.troop.unit.type == "walker":
        return "front"
    return volley.facing or exposure.facing


def to_penetrate(vehicle: Figure, volley: Volley, exposure: Exposure) -> Penetration:
    """Not for a Destroyer, which rolls as it does to wound."""
    traits = volley.traits
    armour = vehicle.armour(facing_struck(vehicle, volley, exposure))
    if traits.haywire or traits.graviton:
        return Penetration(0, armour, "haywire" if traits.haywire else "graviton")
    return Penetration(
        SNIPER_STRENGTH if traits.sniper else volley.strength,
        min(armour, LANCE_ARMOUR) if traits.lance else armour,
        "sum" if traits.armourbane else volley.penetrates,
        traits.six_adds_d3,
        traits.six_glances,
        traits.rerolls_penetration or (traits.template and traits.twin_linked),
    )


def table_modifier(vehicle: Figure, volley: Volley, margin: int, ruleset: Ruleset) -> int:
    if margin == GLANCE or volley.traits.haywire:
        return 0
    return damage_modifier(margin, volley.pen, ruleset, open_topped=vehicle.traits.open_topped)


def fixed_result(volley: Volley) -> int | None:
    """The damage result of a weapon that does not roll on the table."""
    return DRIVE_DESTROYED if volley.traits.graviton and not volley.traits.haywire else None


def damage_result(vehicle: Figure, volley: Volley, margin: int, face: int, ruleset: Ruleset) -> int:
    """The row of the table for an unsaved glance or penetration, and this D6."""
    if margin == GLANCE:
        return glance_result(face)
    return fixed_result(volley) or penetration_result(face, table_modifier(vehicle, volley, margin, ruleset))
