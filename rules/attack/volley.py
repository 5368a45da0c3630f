"""A volley is everything that one named weapon does in an attack, before any dice."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec.structs import replace

from ..core.dice import UNCHANGED, Amount, Reroll, RollChange
from ..core.profiles import Facing
from ..core.rule_shapes import SpecialRule
from ..core.traits import AttackTraits
from ..core.weapons import MAX_STRENGTH
from ..errors import Impossible
from ..revisions import Fix
from ..rulebook import Rulebook
from ..special.changes import Changes
from ..special.notes import AttackKind, Note, notes_of
from ..system.matchup import Defence, kinds_in
from ..system.squads import Squad, majority
from ..system.stages import system_in
from ..system.table_units import Figure

MAX_HITS = 5000
"""Shots, blows or hits under markers in one attack."""
SEVERS_ON = 4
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
    pen_inputs: tuple[int, bool] | None = None
    """For a blow whose Strength is still to be rolled: its weapon's Pen, and whether it is a monster's."""
    wounding: RollChange = UNCHANGED
    penetration: RollChange = UNCHANGED
    damage_bonus: int = 0
    inflicting: tuple[SpecialRule, ...] = ()
    defence: Defence | None = None
    """None where neither unit has effects, so the target's models stand as they are."""

    def with_effects(self, changes: Changes, defence: Defence | None) -> "Volley":
        """Returns it with the attacker's changes to its rolls, and the target's defence."""
        if defence is None and not (changes.rolls or changes.inflicting):
            return self
        return self._replace(
            wounding=changes.roll("wound"),
            penetration=changes.roll("penetrate"),
            damage_bonus=changes.roll("damage").add,
            inflicting=changes.inflicting,
            defence=defence,
        )

    def changes_of(self, figure: Figure) -> Changes:
        """Returns the effects on a model of the target against this volley."""
        return figure.changes if self.defence is None else self.defence.changes(figure)

    def stat_of(self, figure: Figure, name: str) -> int:
        """Returns a stat of a model of the target, after the effects against this volley."""
        return figure.stat(name, self.changes_of(figure))

    def majority(self, figures: Sequence[Figure], name: str) -> int:
        if self.defence is None:
            return majority([getattr(figure.model, name) or 0 for figure in figures])
        # The models of one entry stand together, and their stat is worked out once.
        values: list[int] = []
        last = None
        for figure in figures:
            alike = last and figure.listed is last.listed and figure.unit is last.unit
            values.append(values[-1] if alike else self.stat_of(figure, name))
            last = figure
        return majority(values)

    def with_rolled_strength(self, rolled: int, rulebook: Rulebook) -> "Volley":
        strength = min(MAX_STRENGTH, self.strength + rolled)
        melee_pen = system_in(rulebook).melee_pen
        pen = (
            melee_pen(self.pen_inputs[0], strength, self.pen_inputs[1], rulebook)
            if self.pen_inputs
            else self.pen
        )
        return self._replace(strength=strength, pen=pen, strength_dice=Amount(), pen_inputs=None)

    @property
    def most_per_hit(self) -> int:
        """How many hits one can turn into, with those that follow it up."""
        more = follow_up(self)
        return 1 + (more.each.most if more else 0)

    @property
    def most_hits(self) -> int:
        return sum(s.amount.most * (self.under_marker or 1 if s.aim == "marker" else 1) for s in self.shots)


class Exposure(NamedTuple):
    """The target's cover, facing and reactions. Cover is what counts, after any halving."""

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


def notes_on(volley: Volley, target: Squad) -> list[Note]:
    """Each rule of either unit that changes a number of this volley."""
    if not target.rulebook.has(Fix.RULES_IN_THE_WORKING):
        return []
    kind = AttackKind(volley.kind != "shooting", target.is_vehicle)
    theirs = (notes_of(volley.changes_of(figure), kind, True) for figure in kinds_in(target.living))
    return [note for notes in (*(shots.notes for shots in volley.shots), *theirs) for note in notes]


def attacker_notes(figure: Figure, changes: Changes, kind: AttackKind) -> tuple[Note, ...]:
    """An attacker's notes, for its `Shots`."""
    named = changes.own and figure.unit.rulebook.has(Fix.RULES_IN_THE_WORKING)
    return notes_of(changes, kind, False) if named else ()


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


def with_wound(volley: Volley, wound: Wound) -> Volley:
    """Returns the volley, with Instant Death if this kind of wound has it."""
    return volley._replace(traits=volley.traits.with_(instant_death=True)) if wound.slays else volley


class FollowUp(NamedTuple):
    """For each wound lost to a volley, a D6 of `on` or more gives `each` more hits of this one."""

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


def unplayed_rules(
    attackers: Sequence[Figure], weapon_rules: Sequence[str], target: Squad
) -> tuple[str, ...]:
    listed = {figure.rules: None for figure in (*attackers, *target.living)}
    return target.lead.rulebook.special.not_automated(
        [*weapon_rules, *(rule for rules in listed for rule in rules)]
    )


def grouped_into_volleys(parts: Sequence[tuple[Volley, Shots, Sequence[Figure]]]) -> list[Volley]:
    """Returns one volley for like weapons, in order of first appearance, with like shots pooled."""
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
