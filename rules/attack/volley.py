"""A volley is everything that one named weapon does in an attack, before any dice.

The functions here give each number needed. The resolver and the exact odds both call them.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec.structs import replace

from ..core.dice import UNCHANGED, Amount, Need, Reroll, RollChange, ladder
from ..core.profiles import Facing
from ..core.rule_shapes import SpecialRule
from ..core.traits import AttackTraits
from ..core.weapons import MAX_STRENGTH
from ..errors import Impossible
from ..revisions import Fix
from ..rulebook import Rulebook
from ..special.changes import Changes
from ..special.notes import Bearing, Note, notes_of
from ..system.cover import Cover
from ..system.matchup import Defence, kinds_in
from ..system.saves import Protection
from ..system.squads import Figure, Squad, majority
from ..system.stages import system_in
from ..system.vehicles import GLANCE, Impact, Penetration
from ..system.wounding import graviton_wounds_on, is_instant_death, strikes_on, wounds_on

MAX_HITS = 5000
"""Shots, blows or hits under markers in one attack."""
LANCE_ARMOUR = 12
SEVERS_ON = 4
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
    change: RollChange = UNCHANGED
    notes: tuple[Note, ...] = ()
    """The attackers' rules that change any number of these shots."""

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
    wounding: RollChange = UNCHANGED
    penetration: RollChange = UNCHANGED
    damage_bonus: int = 0
    inflicting: tuple[SpecialRule, ...] = ()
    defence: Defence | None = None
    """None where neither unit has effects, so the target's models stand as they are."""

    def under(self, changes: Changes, defence: Defence | None) -> "Volley":
        """With what the attacker's effects do to its rolls, and the target's defence."""
        if defence is None and not (changes.rolls or changes.inflicting):
            return self
        return self._replace(
            wounding=changes.roll("wound"),
            penetration=changes.roll("penetrate"),
            damage_bonus=changes.roll("damage").add,
            inflicting=changes.inflicting,
            defence=defence,
        )

    def meeting(self, figure: Figure) -> Changes:
        """What a model's rules come to against this volley."""
        return figure.changes if self.defence is None else self.defence.changes(figure)

    def stat_of(self, figure: Figure, name: str) -> int:
        """A target's stat, as this volley meets it."""
        return figure.stat(name, self.meeting(figure))

    def majority(self, figures: Sequence[Figure], name: str) -> int:
        if self.defence is None:
            return majority([getattr(figure.model, name) or 0 for figure in figures])
        return majority([self.stat_of(figure, name) for figure in figures])

    def with_rolled_strength(self, rolled: int, rulebook: Rulebook) -> "Volley":
        strength = min(MAX_STRENGTH, self.strength + rolled)
        melee_pen = system_in(rulebook).melee_pen
        pen = melee_pen(self.edge[0], strength, self.edge[1], rulebook) if self.edge else self.pen
        return self._replace(strength=strength, pen=pen, strength_dice=Amount(), edge=None)

    @property
    def most_per_hit(self) -> int:
        """How many hits one can turn into, with those that follow it up."""
        more = follow_up(self)
        return 1 + (more.each.most if more else 0)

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
    terrain: tuple[int, int] = (0, 0)
    """The full visual and protective values, which effects change."""
    night: bool = False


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


def cover_against(volley: Volley, exposure: Exposure) -> Cover:
    return (volley.defence and volley.defence.cover) or Cover(exposure.visual, exposure.protective)


def notes_on(volley: Volley, target: Squad) -> list[Note]:
    """Each rule of either unit that changes a number of this volley."""
    if not target.rulebook.has(Fix.RULES_IN_THE_WORKING):
        return []
    bearing = Bearing(volley.kind != "shooting", target.is_vehicle)
    theirs = (notes_of(volley.meeting(figure), bearing, True) for figure in kinds_in(target.living))
    return [note for notes in (*(shots.notes for shots in volley.shots), *theirs) for note in notes]


def noted(figure: Figure, changes: Changes, bearing: Bearing) -> tuple[Note, ...]:
    """An attacker's notes, for its `Shots`."""
    named = changes.own and figure.unit.rulebook.has(Fix.RULES_IN_THE_WORKING)
    return notes_of(changes, bearing, False) if named else ()


class Needed(NamedTuple):
    need: Need
    why: str


def to_hit(volley: Volley, shots: Shots, target: Squad) -> Needed | None:
    """None is no roll: an automatic hit, or a marker."""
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


class Wound(NamedTuple):
    """A kind of wound. A volley has an ordinary kind, and may have another for a roll of 6."""

    pen: int
    saveable: bool = True
    damage: Amount = Amount(1)
    slays: bool = False


def ordinary_wound(volley: Volley) -> Wound:
    return Wound(
        volley.pen,
        damage=DESTROYER_WOUNDS if volley.traits.destroyer else Amount(volley.traits.wounds_each or 1),
    )


def wound_on_a_six(volley: Volley) -> Wound:
    if volley.traits.destroyer:
        return Wound(volley.pen, saveable=False, damage=DESTROYER_SIX_WOUNDS)
    traits = volley.traits
    return Wound(
        max(volley.pen, traits.six_pen), damage=Amount(traits.wounds_each or 1), slays=traits.six_slays
    )


def dealing(volley: Volley, wound: Wound) -> Volley:
    """The volley as a wound of this kind meets a model."""
    return volley._replace(traits=volley.traits.with_(instant_death=True)) if wound.slays else volley


class FollowUp(NamedTuple):
    """For each wound that a volley takes, a D6 of `on` or more gives `each` more hits of this one."""

    volley: Volley
    on: int
    each: Amount


def follow_up(volley: Volley) -> FollowUp | None:
    if not (volley.traits.deflagrate or volley.traits.severing):
        return None
    once = volley.traits.with_(deflagrate=False, severing=False)
    if volley.traits.deflagrate:
        return FollowUp(volley._replace(traits=once), 1, Amount(1))
    certain = replace(once, wounds_on=1, six_pen=0, six_slays=False)
    return FollowUp(volley._replace(traits=certain, wounding=UNCHANGED), SEVERS_ON, Amount(0, 1, 3))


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
    changes, named = volley.meeting(figure), exposure.named_av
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


def _overwhelms(figure: Figure, volley: Volley) -> bool:
    traits = volley.traits
    by_strength = not traits.destroyer and is_instant_death(volley.strength, volley.stat_of(figure, "t") or 1)
    return traits.instant_death or by_strength


def slays_outright(figure: Figure, volley: Volley) -> bool:
    return _overwhelms(figure, volley) and not volley.meeting(figure).traits.eternal_warrior


def to_feel_no_pain(figure: Figure, volley: Volley) -> Need:
    """The better of Feel No Pain and any other shrug."""
    changes = volley.meeting(figure)
    pain, shrug = changes.traits.feel_no_pain, changes.traits.shrug
    if min(pain, shrug) > 6 or volley.traits.destroyer:
        return Need(7)
    number = min(7, shrug + 1) if _overwhelms(figure, volley) else min(pain, shrug)
    return changes.roll("feel_no_pain").of(Need(number))


def facing_struck(vehicle: Figure, volley: Volley, exposure: Exposure) -> Facing:
    if volley.kind == "melee" and vehicle.unit.profile.type == "walker":
        return "front"
    return volley.facing or exposure.facing


def to_penetrate(vehicle: Figure, volley: Volley, exposure: Exposure) -> Penetration:
    """Not for a Destroyer, which rolls as it does to wound."""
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


def table_modifier(vehicle: Figure, volley: Volley, margin: int, rulebook: Rulebook) -> int:
    if margin == GLANCE:
        return 0
    open_topped = volley.meeting(vehicle).traits.open_topped
    hit = Impact(margin, volley.pen, open_topped, volley.traits.haywire, volley.damage_bonus)
    return vehicle.unit.system.damage_modifier(hit, rulebook)


def always_immobilises(volley: Volley) -> bool:
    """Whether its penetrations do that in place of a roll on the table."""
    return volley.traits.graviton and not volley.traits.haywire


def damage_result(vehicle: Figure, volley: Volley, margin: int, face: int, rulebook: Rulebook) -> int:
    """The row of the table for an unsaved glance or penetration, and this D6."""
    system = vehicle.unit.system
    if margin != GLANCE and always_immobilises(volley):
        return system.immobilises
    return system.damage_row(margin, face, table_modifier(vehicle, volley, margin, rulebook))
