"""A scenario: two fresh units and one attack, for odds and simulations."""

import math
from itertools import compress
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from .attack.firing import WeaponChoice, chosen_guns, first_guns
from .attack.impact import ram_hit
from .attack.melee import Round, grenades_misused, plan_strike, weapons_lacked
from .attack.shooting import COMBAT_SPEED, Situation, exposure_of, plan_shooting
from .attack.volley import Engagement, Exposure, unplayed_rules
from .core.armour_overrides import wearers_in
from .core.profiles import MAX_WEAPONS, Facing, Inches, Record, Stat, Unit
from .core.rule_shapes import Modifiers, Names
from .core.ruleset import STANDARD, Ruleset
from .core.shapes import name_in, plain, read
from .errors import BadInput, Refusal
from .reading import read_ruleset, read_unit, ruleset_data, unit_data
from .rulebook import Rulebook
from .system.baseline import ruleset_notes
from .system.morale import chance_to_pass_fear, fears, frighten
from .system.squads import Squad
from .system.systems import fielded, ram_refusal
from .system.table_units import TableUnit

MAX_ROUNDS = 100
UnderMarker = Annotated[int, Meta(ge=0, le=100)]
WeaponChoices = Annotated[tuple[WeaponChoice, ...], Meta(max_length=MAX_WEAPONS)]


class Switches(Record, frozen=True, kw_only=True):
    """For each unit, the rules whose question is answered yes, and the auras that it is in reach of."""

    attacker: Names = ()
    target: Names = ()


class Attack(Record, frozen=True, kw_only=True):
    kind: Literal["shoot", "strike", "ram", "firefight", "melee"]
    range: Inches | None = None
    moved: bool = False
    distance: Inches | None = None
    """Inches that a vehicle moved before it fires or rams."""
    visual_cover: Stat = 0
    protective_cover: Stat = 0
    gone_to_ground: bool = False
    night_fighting: bool = False
    jink: bool = False
    facing: Facing = "front"
    under_marker: UnderMarker = 1
    charged: bool = False
    weapons: WeaponChoices | None = None
    """In place of each model's first."""
    rounds: Annotated[int, Meta(ge=1, le=MAX_ROUNDS)] | None = None
    morale: bool = True
    modifiers: Modifiers | None = None
    switches: Switches | None = None

    @property
    def inches_moved(self) -> int:
        return self.distance or COMBAT_SPEED * self.moved

    @property
    def is_fight(self) -> bool:
        """Whether both sides attack for several rounds, which can only be simulated."""
        return self.kind in ("firefight", "melee")


class Scenario(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    attacker: Unit
    target: Unit
    attack: Attack
    ruleset: Ruleset = field(default_factory=lambda: STANDARD)

    @property
    def override_notes(self) -> tuple[str, ...]:
        """Whom the ruleset's armour overrides miss in these two units, or that it is a baseline."""
        units = (self.attacker, self.target) if self.ruleset.av_overrides else ()
        return ruleset_notes(self.ruleset, wearers_in(units))

    @property
    def rulebook(self) -> Rulebook:
        return Rulebook.of(self.ruleset)


def whole_inches(data: Any) -> Any:
    """Returns the data with any fraction in its range or distance rounded up."""
    if not isinstance(data, dict):
        return data
    return {
        key: math.ceil(value)
        if key in ("range", "distance") and isinstance(value, float) and 0 <= value < math.inf
        else value
        for key, value in data.items()
    }


def read_scenario(data: Any) -> Scenario:
    """A scenario that can be played, or BadInput."""
    if isinstance(data, dict):
        data = {key: value for key, value in data.items() if key != "ruleset" or value is not None}
        if "attack" in data:
            data["attack"] = whole_inches(data["attack"])
    scenario = read(data, Scenario)
    parts: dict[str, Any] = {}
    for key, reader in (("attacker", _complete_unit), ("target", _complete_unit), ("ruleset", read_ruleset)):
        try:
            parts[key] = reader(data.get(key, {}))
        except BadInput as error:
            raise error.inside(key, name_in(data.get(key))) from None
    scenario = replace(scenario, **parts)
    try:
        engagement_of(scenario)
    except Refusal as refusal:
        raise BadInput("attack", refusal.message) from None
    return scenario


def scenario_data(scenario: Scenario) -> dict[str, Any]:
    return {
        "ruleset": ruleset_data(scenario.ruleset),
        "attacker": unit_data(scenario.attacker),
        "target": unit_data(scenario.target),
        "attack": plain(scenario.attack),
    }


def _complete_unit(data: Any) -> Unit:
    unit = read_unit(data)
    for position, stat in unit.missing_stats():
        gap = BadInput(stat, "is missing, and a model must be complete to fight")
        raise gap.inside(f"models[{position}]", unit.models[position].name)
    return unit


def _modify(unit: TableUnit, attack: Attack) -> None:
    """Gives the unit the attack's modifiers and switches, which are listed under its id."""
    unit.modifiers = getattr(attack.modifiers, unit.id, ())
    for name in getattr(attack.switches, unit.id, ()):
        rule = unit.rulebook.special.find(name)
        if rule is None or not rule.is_switch:
            raise BadInput(f"attack.switches.{unit.id}", f'"{name}" is not a rule with a question or an aura')
        unit.gain("switch", rule=rule.name)
    unit.refresh()


def squads_of(scenario: Scenario) -> tuple[Squad, Squad]:
    """The attacker (side 0) and the target (side 1), fresh, the target having reacted as the attack says."""
    rulebook, attack = scenario.rulebook, scenario.attack
    attacker = Squad([TableUnit("attacker", 0, fielded(scenario.attacker, scenario.ruleset), rulebook)])
    target = Squad([TableUnit("target", 1, fielded(scenario.target, scenario.ruleset), rulebook)])
    if attack.modifiers or attack.switches:
        _modify(attacker.lead, attack)
        _modify(target.lead, attack)
    if attack.gone_to_ground:
        if not target.may_go_to_ground:
            message = "no vehicle, walker, bike, monster or Fearless unit can go to ground"
            raise BadInput("attack.gone_to_ground", message)
        target.gain("gone_to_ground")
    if attack.jink:
        if not target.may_jink:
            raise BadInput("attack.jink", f"{target.name} does not have Jink")
        target.gain("jinking")
    return attacker, target


def fear_cases(scenario: Scenario) -> dict[tuple[bool, bool], float]:
    """The chance of each way that the attacker's and the target's Fear tests can go. True is afraid."""
    cases = {(False, False): 1.0}
    listed = (one.rules + model.rules for one in (scenario.attacker, scenario.target) for model in one.models)
    special = scenario.rulebook.special
    if scenario.attack.kind != "strike" or not (
        scenario.attack.modifiers or any(special.traits_of(rules).fear for rules in listed)
    ):
        return cases
    attacker, target = squads_of(scenario)
    ours, theirs = (
        {False: (passes := chance_to_pass_fear(one, other)), True: 1 - passes}
        if fears(one, other)
        else {False: 1.0}
        for one, other in ((attacker, target), (target, attacker))
    )
    return {(one, other): ours[one] * theirs[other] for one in ours for other in theirs}


def engagement_of(scenario: Scenario, afraid: tuple[bool, bool] = (False, False)) -> Engagement:
    """The attack on fresh units. For a fight, the attacker's opening shots or blows."""
    attack = scenario.attack
    attacker, target = squads_of(scenario)
    for squad in compress((attacker, target), afraid):
        frighten(squad)
    if attack.is_fight and attack.rounds is None:
        raise BadInput("attack.rounds", f"is required for a {attack.kind}")
    if attack.kind in ("shoot", "firefight"):
        return shooting_in(attack, attacker, target)
    if target.zooming:
        raise BadInput("attack.kind", "a zooming flyer cannot be charged or rammed")
    if attack.kind == "melee" and attacker.zooming:
        raise BadInput("attack.kind", "a zooming flyer cannot be in a melee")
    exposure = Exposure(facing=attack.facing)
    if attack.kind in ("strike", "melee"):
        weapons = tuple(choice.name for choice in attack.weapons or ())
        if complaint := weapons_lacked(attacker, weapons) or grenades_misused(attacker, weapons, target):
            raise BadInput("attack.weapons", complaint)
        moved = attack.inches_moved > 0
        this_round = Round(attack.charged, weapons=weapons).against(attacker, target.crew(), moved=moved)
        return plan_strike(attacker, target, this_round, scenario.rulebook, exposure)
    if refusal := ram_refusal(scenario.ruleset):
        raise BadInput("attack.kind", refusal)
    if scenario.attacker.type not in ("vehicle", "walker"):
        raise BadInput("attacker.type", "only a vehicle or a walker may ram")
    if not target.is_vehicle:
        raise BadInput("target.type", "the target of a ram scenario must be a vehicle")
    if attack.distance is None:
        raise BadInput("attack.distance", "is required for a ram")
    volley = ram_hit(attacker.living[0], attack.distance, target, attack.facing)
    return Engagement((volley,), target, exposure, unplayed_rules(attacker.living, (), target))


def shooting_in(attack: Attack, attacker: Squad, target: Squad) -> Engagement:
    """This attack's shooting, from and at whoever is left."""
    if attack.range is None:
        raise BadInput("attack.range", "is required for shooting")
    moved = attack.inches_moved
    guns, complaint = (
        (first_guns(attacker, moved=bool(moved)), "")
        if attack.weapons is None
        else chosen_guns(attacker, attack.weapons)
    )
    if complaint:
        raise BadInput("attack.weapons", complaint)
    exposure = exposure_of(
        target, attack.visual_cover, attack.protective_cover, attack.facing, night=attack.night_fighting
    )
    return plan_shooting(
        attacker,
        guns,
        target,
        Situation(attack.range, moved, False, attack.under_marker, charged=attack.charged),
        exposure,
    )[0]
