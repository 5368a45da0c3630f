"""The number that each roll of a volley needs. The resolver and the odds both take them from here."""

from typing import NamedTuple

from ..core.dice import FACES, UNCHANGED, Need, RollChange, ladder
from ..core.profiles import Facing
from ..rulebook import Rulebook
from ..system.cover import Cover
from ..system.saves import Protection
from ..system.squads import Squad, majority
from ..system.table_units import Figure
from ..system.vehicles import GLANCE, PenetratingHit, Penetration
from ..system.wounding import graviton_wounds_on, is_instant_death, strikes_on, wounds_on
from .volley import Exposure, Shots, Volley, Wound, ignores_cover

LANCE_ARMOUR = 12
SNIPER_STRENGTH = 4


def cover_against(volley: Volley, exposure: Exposure) -> Cover:
    return (volley.defence and volley.defence.cover) or Cover(exposure.visual, exposure.protective)


class Needed(NamedTuple):
    need: Need
    why: str


def to_hit(volley: Volley, shots: Shots, target: Squad) -> Needed | None:
    """Returns the roll to hit, or None for an automatic hit or a marker."""
    if shots.aim == "bs":
        return Needed(shots.change.of(ladder(shots.skill)._replace(reroll=shots.reroll)), shots.why)
    if shots.aim != "ws":
        return None
    if target.is_vehicle and target.lead.profile.type != "walker":
        if all(figure.has("immobilised") or figure.traits.immobile for figure in target.living):
            return None
        ws = 1
    else:
        ws = volley.majority(target.measured, "ws")
    if ws == 0:
        return None
    return Needed(
        shots.change.of(Need(strikes_on(shots.skill, ws), reroll=shots.reroll)),
        f"WS {shots.skill} against WS {ws}",
    )


def to_wound(volley: Volley, target: Squad) -> Needed:
    traits = volley.traits
    if traits.destroyer:
        return Needed(Need(2), "Destroyer")
    if traits.graviton:
        worn = (f.unit.system.armour_of(f.listed, volley.stat_of(f, "av")) for f in target.measured)
        av = 0 if target.is_vehicle else majority(worn)
        number, why = graviton_wounds_on(av), f"Graviton against AV {av}"
    elif traits.crushes and not target.is_vehicle:
        strength = volley.majority(target.measured, "s")
        number, why = max(2, min(6, strength + 1)), f"A roll above S {strength}"
    elif traits.entangles and not target.is_vehicle:
        initiative = volley.majority(target.measured, "i")
        number, why = wounds_on(volley.strength, initiative), f"S {volley.strength} against I {initiative}"
    elif traits.sniper:
        number, why = 4, "Sniper"
    else:
        measured = target.measured
        toughness = volley.majority([figure for figure in measured if figure.is_gun] or measured, "t")
        number, why = wounds_on(volley.strength, toughness), f"S {volley.strength} against T {toughness}"
    if traits.wounds_on < number:
        number, why = traits.wounds_on, f"{why}, but never worse than {traits.wounds_on}+"
    change = volley.wounding
    if traits.six_wounds and number > 6:
        number, why, change = 6, f"{why}, but a 6 always wounds", change._replace(add=0)
    rerolls = traits.rerolls_wounds or (traits.template and traits.twin_linked)
    need = Need(number, reroll="fails" if rerolls else "ones" if traits.rerolls_ones else "none")
    return Needed(change.of(need), why)


class Save(NamedTuple):
    rating: int
    why: str
    change: RollChange = UNCHANGED

    @property
    def need(self) -> Need:
        return self.change.of(ladder(self.rating))


def evasion_of(figure: Figure, volley: Volley, rulebook: Rulebook) -> int:
    """The rating that this model's evasion would give against this volley, while it is unspent."""
    if volley.kind != "shooting" or figure.is_vehicle:
        return 0
    if volley.defence is None:
        return figure.unit.system.evasion(figure.initiative, figure.av, rulebook)
    initiative = 1 if figure.has("concussed") else volley.stat_of(figure, "i")
    return figure.unit.system.evasion(initiative, volley.stat_of(figure, "av"), rulebook)


def to_save(figure: Figure, volley: Volley, wound: Wound, exposure: Exposure, evasion: int = 0) -> Save:
    if not wound.saveable:
        return Save(0, "A Destroyer's 6")
    traits = volley.traits
    covered = volley.kind in ("shooting", "other") and not ignores_cover(traits)
    changes, named = volley.changes_of(figure), exposure.named_av
    protection = Protection(
        figure.listed,
        volley.kind,
        av=None if traits.no_armour_save else figure.stat("av", changes) if named is None else named,
        iv=None if traits.no_invulnerable_save else figure.stat("iv", changes),
        cover=cover_against(volley, exposure) if covered else None,
        jinks=exposure.jink and (changes.traits.jink or not figure.traits.jink),  # Unless it is denied.
        named=named is not None,
    )
    save = Save(*figure.unit.system.save(protection, wound.pen))
    if evasion > save.rating and not traits.no_invulnerable_save:
        save = Save(evasion, f"Evasion = {evasion}")
    return save._replace(change=changes.roll("save")) if changes.rolls else save


def _causes_instant_death(figure: Figure, volley: Volley) -> bool:
    traits = volley.traits
    by_strength = not traits.destroyer and is_instant_death(volley.strength, volley.stat_of(figure, "t") or 1)
    return traits.instant_death or by_strength


def slays_outright(figure: Figure, volley: Volley) -> bool:
    return _causes_instant_death(figure, volley) and not volley.changes_of(figure).traits.eternal_warrior


def to_feel_no_pain(figure: Figure, volley: Volley) -> Need:
    """Returns the better roll of Feel No Pain and any other rule that ignores a wound."""
    changes = volley.changes_of(figure)
    pain, shrug = changes.traits.feel_no_pain, changes.traits.shrug
    if min(pain, shrug) > 6 or volley.traits.destroyer:
        return Need(7)
    number = min(7, shrug + 1) if _causes_instant_death(figure, volley) else min(pain, shrug)
    return changes.roll("feel_no_pain").of(Need(number))


def facing_struck(vehicle: Figure, volley: Volley, exposure: Exposure) -> Facing:
    if volley.kind == "melee" and vehicle.unit.profile.type == "walker":
        return "front"
    return volley.facing or exposure.facing


def to_penetrate(vehicle: Figure, volley: Volley, exposure: Exposure) -> Penetration:
    """Returns the roll to penetrate. A Destroyer does not use it, but rolls as it does to wound."""
    traits = volley.traits
    armour = volley.stat_of(vehicle, facing_struck(vehicle, volley, exposure))
    if traits.haywire or traits.graviton:
        return Penetration(0, armour, "haywire" if traits.haywire else "graviton")
    return Penetration(
        (SNIPER_STRENGTH if traits.sniper else volley.strength) + volley.penetration.add,
        min(armour, LANCE_ARMOUR) if traits.lance else armour,
        "sum" if traits.armourbane else volley.penetrates,
        traits.six_adds_d3,
        traits.six_glances,
        traits.rerolls_penetration
        or (traits.template and traits.twin_linked)
        or volley.penetration.reroll == "fails",
    )


def table_modifier(vehicle: Figure, volley: Volley, margin: int) -> int:
    if margin == GLANCE:
        return 0
    open_topped = volley.changes_of(vehicle).traits.open_topped
    hit = PenetratingHit(margin, volley.pen, open_topped, volley.traits.haywire, volley.damage_bonus)
    return vehicle.unit.system.damage_modifier(hit, vehicle.unit.rulebook)


def always_immobilises(volley: Volley) -> bool:
    """Whether its penetrations do that in place of a roll on the table."""
    return volley.traits.graviton and not volley.traits.haywire


def damage_rows(vehicle: Figure, volley: Volley, margin: int) -> list[int]:
    """Returns the row of the damage table for each face of a D6, after an unsaved hit of this margin."""
    system = vehicle.unit.system
    if margin != GLANCE and always_immobilises(volley):
        return [system.immobilises] * len(FACES)
    modifier = table_modifier(vehicle, volley, margin)
    return [system.damage_row(margin, face, modifier) for face in FACES]
