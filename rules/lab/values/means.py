"""The mean outcome of any unit's attack on any other under one ruleset, with no distribution worked out."""

import math
from collections.abc import Hashable
from itertools import count
from typing import NamedTuple

from ...attack.firing import Gun, first_guns
from ...attack.melee import Round, plan_strike
from ...attack.needs import to_hit
from ...attack.shooting import Situation, exposure_of, plan_shooting
from ...attack.volley import Engagement, Exposure, Shots, Volley
from ...core.dice import Need
from ...core.profiles import Unit
from ...core.ruleset import Ruleset
from ...errors import Impossible
from ...odds.rolls import mean, pool_hits
from ...rulebook import Rulebook
from ...system.squads import Squad
from ...system.stages import system_in
from ...system.table_units import TableUnit
from .encounters import ENCOUNTERS, Encounter
from .plan_keys import plan_key_of, rules_asked
from .targets import Means, ValuedTarget

UNDER_MARKER = 3
"""The models under a Blast or a Template, in a unit that has so many. It covers one vehicle."""
ONE_USE_SHARE = 0.2
"""A weapon that fires once does so in one turn of five."""
_NOTHING = Means()


class VolleyMeans(NamedTuple):
    """One volley of an attack: its mean hits, and what each comes to."""

    volley: Volley
    target: Squad
    exposure: Exposure
    hits: float
    each: Means


class _Planned(NamedTuple):
    volley: Volley
    weapon: int
    """The same for volleys whose hits are alike."""
    hits: dict[Hashable, tuple[float, int]]
    """The mean and the most, by what the target does to them."""


_Plans = dict[Hashable, dict[Hashable, list[_Planned]]]
"""One unit's attacks, by what they take from the game system and then by the target's key."""


def _planned_by(unit: TableUnit) -> dict[str, Hashable]:
    """Returns what the plans of its shots, and of its blows, take from the game system."""
    system = unit.system
    pens = tuple(system.pen_of(weapon) for model in unit.profile.models for weapon in model.weapons)
    rules = tuple(figure.rules for figure in unit.entries())
    return {
        "shoot": (pens, rules, system.cover_of, system.skill_through_cover),
        "strike": (pens, rules, system.melee_pen, system.hammer_pen),
    }


class _ValuedUnit:
    """A unit on the table, with what has been worked out about it."""

    def __init__(self, unit: Unit, rulebook: Rulebook, plans: _Plans) -> None:
        fielded = system_in(rulebook).fielded(unit, rulebook.ruleset)
        self.squad = squad = Squad([TableUnit("unit", 0, fielded, rulebook)])
        self.shot, crew = ValuedTarget(squad), squad.crew()
        self.struck = None if squad.zooming or not crew.figures else ValuedTarget(crew)
        self.under_marker = 1 if squad.is_vehicle else min(UNDER_MARKER, unit.size)
        self.guns: dict[int, list[Gun]] = {}
        self.exposures: dict[Encounter, Exposure] = {}
        self.plans = {attack: plans.setdefault(key, {}) for attack, key in _planned_by(squad.lead).items()}
        self.attacks: dict[_ValuedUnit, tuple[Means, ...]] = {}
        self.asked, self.listed = rules_asked(squad.lead), squad.lead.listed_rules()
        self.target_keys = {attack: plan_key_of(squad.lead, attack) for attack in ("shoot", "strike")}


class Valuer:
    """Units must be complete. It remembers what it works out, so keep one for a whole study."""

    def __init__(self, ruleset: Ruleset) -> None:
        self.rulebook = Rulebook.of(ruleset)
        self._plans: dict[int, _Plans] = {}
        self._valued_units: dict[int, tuple[Unit, _ValuedUnit]] = {}
        self._weapons: dict[Volley, int] = {}
        self._numbers = count()
        self._pools: dict[Hashable, float] = {}

    def at_stage(self, ruleset: Ruleset, stage: str) -> "Valuer":
        """Returns a valuer for the same ruleset in another game system. The two share what plans they can."""
        other = Valuer(ruleset)
        other.rulebook = other.rulebook._replace(stage=stage)
        other._plans, other._weapons, other._numbers = self._plans, self._weapons, self._numbers
        return other

    def attacks(self, attacker: Unit, target: Unit) -> tuple[Means, ...]:
        """Returns the means in each of `ENCOUNTERS`."""
        one, other = self._valued(attacker), self._valued(target)
        if (means := one.attacks.get(other)) is None:
            means = one.attacks[other] = tuple(self._attack(one, other, each) for each in ENCOUNTERS)
        return means

    def forget(self, unit: Unit) -> None:
        """Frees what is known of a unit that will not be asked about again."""
        self._plans.pop(id(unit), None)
        if known := self._valued_units.pop(id(unit), None):
            for _, valued in list(self._valued_units.values()):
                valued.attacks.pop(known[1], None)

    def attack(self, attacker: Unit, target: Unit, encounter: Encounter) -> Means:
        return self._attack(self._valued(attacker), self._valued(target), encounter)

    def parts(self, attacker: Unit, target: Unit, encounter: Encounter) -> list[VolleyMeans]:
        """Returns the volleys of an attack that can be made. They are planned afresh, so ask seldom."""
        enemy, parts = self._valued(target), []
        if met := enemy.struck if encounter.inches is None else enemy.shot:
            exposure = self._exposure(enemy.squad, encounter)
            for planned in self._plan(self._valued(attacker), enemy.squad, encounter, exposure):
                hits = self._hits(planned, met, enemy.under_marker)[0]
                hits *= ONE_USE_SHARE if planned.volley.traits.one_use else 1
                each = met.hit_by(planned.volley, planned.weapon, exposure)
                parts.append(VolleyMeans(planned.volley, met.squad, exposure, hits, each))
        return parts

    def _valued(self, unit: Unit) -> _ValuedUnit:
        # By identity, as hashing a unit takes longer than an attack.
        if (known := self._valued_units.get(id(unit))) is None:
            plans = self._plans.setdefault(id(unit), {})
            known = self._valued_units[id(unit)] = unit, _ValuedUnit(unit, self.rulebook, plans)
        return known[1]

    def _attack(self, attacker: _ValuedUnit, enemy: _ValuedUnit, encounter: Encounter) -> Means:
        target = enemy.struck if encounter.inches is None else enemy.shot
        if target is None:
            return _NOTHING
        if (exposure := enemy.exposures.get(encounter)) is None:
            exposure = enemy.exposures[encounter] = self._exposure(enemy.squad, encounter)
        attack = "strike" if encounter.inches is None else "shoot"
        target_key, plans = enemy.target_keys[attack], attacker.plans[attack]
        varies = attacker.squad.lead.varies or enemy.squad.lead.varies
        key = encounter, target_key, varies, enemy.listed & attacker.asked
        if (plan := plans.get(key)) is None:
            try:
                plan = self._plan(attacker, enemy.squad, encounter, exposure)
            except Impossible:
                plan = []  # Past the limit of dice, as no battle could play it.
            plans[key] = plan
        total, dice = _NOTHING, 0
        for planned in plan:
            hits, most = self._hits(planned, target, enemy.under_marker)
            each = target.hit_by(planned.volley, planned.weapon, exposure)
            if planned.volley.traits.one_use:
                hits *= ONE_USE_SHARE
            total, dice = total.plus(each, hits), dice + most * bool(each.loss)
        if not total.loss:
            return total
        return total._replace(loss=mean_share_lost(total.unsaved, dice, total.unsaved / total.loss))

    def _exposure(self, target: Squad, encounter: Encounter) -> Exposure:
        if encounter.inches is None:
            return Exposure(facing=encounter.facing)
        cover = encounter.cover(self.rulebook.ruleset)
        return exposure_of(target, cover.visual, cover.protective, encounter.facing)

    def _plan(
        self, attacker: _ValuedUnit, target: Squad, encounter: Encounter, exposure: Exposure
    ) -> list[_Planned]:
        squad, inches = attacker.squad, encounter.inches
        engagement: Engagement
        if inches is None:
            this_round = Round(encounter.charged).against(squad, target.crew(), moved=encounter.charged)
            engagement = plan_strike(squad, target, this_round, self.rulebook, exposure)
        else:
            if inches not in attacker.guns:
                attacker.guns[inches] = first_guns(squad, inches)
            if not attacker.guns[inches]:
                return []
            engagement = plan_shooting(squad, attacker.guns[inches], target, Situation(inches), exposure)[0]
        return [_Planned(volley, self._number(volley), {}) for volley in engagement.volleys]

    def _number(self, volley: Volley) -> int:
        hit = volley._replace(weapon="", shots=(), step=0, defence=None)
        return self._weapons.setdefault(hit, next(self._numbers))

    def _hits(self, planned: _Planned, target: ValuedTarget, under_marker: int) -> tuple[float, int]:
        volley = planned.volley
        # Only a blow's roll to hit depends on who the target is.
        needs = (
            [to_hit(volley, shots, target.squad) for shots in volley.shots] if volley.kind == "melee" else ()
        )
        key = under_marker, *needs
        if key not in planned.hits:
            volley = volley._replace(under_marker=under_marker)
            aims = ((shots, to_hit(volley, shots, target.squad)) for shots in volley.shots)
            hits = sum(self._pool(shots, aim.need if aim else None, volley) for shots, aim in aims)
            planned.hits[key] = hits, volley.most_hits
        return planned.hits[key]

    def _pool(self, shots: Shots, need: Need | None, volley: Volley) -> float:
        key = shots.amount, shots.aim, shots.one_reroll, shots.extra_hits_on_six, need, volley.under_marker
        if key not in self._pools:
            self._pools[key] = mean(pool_hits(shots, need, volley))
        return self._pools[key]


def mean_share_lost(unsaved: float, dice: int, enough: float) -> float:
    """Returns the mean share of a unit that is lost, when `enough` unsaved hits remove all of it.

    The hits are taken as binomial, with a mean of `unsaved` from this many dice.
    """
    dice = max(dice, math.floor(unsaved) + 1)
    spread = 6 * math.sqrt(unsaved) + 3
    if enough >= min(dice, unsaved + spread):
        return unsaved / enough
    hits, chance, short = max(0, int(unsaved - spread)), unsaved / dice, 0.0
    ways = math.lgamma(dice + 1) - math.lgamma(hits + 1) - math.lgamma(dice - hits + 1)
    term = math.exp(ways + hits * math.log(chance) + (dice - hits) * math.log1p(-chance))
    while hits < enough:
        short += term * (enough - hits)
        term *= (dice - hits) / (hits + 1) * chance / (1 - chance)
        hits += 1
    return 1 - short / enough
