"""A scenario: two fresh units and one attack, for odds and simulations."""

import math
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from .attack.firing import WeaponChoice, chosen_guns, first_guns
from .attack.impact import ram_hit
from .attack.melee import Round, plan_strike, weapons_lacked
from .attack.shooting import COMBAT_SPEED, Situation, exposure_of, plan_shooting, unplayed_rules
from .attack.volley import Engagement, Exposure
from .conversion import under_ruleset
from .errors import BadInput, Refusal
from .profiles import MAX_WEAPONS, Facing, Inches, Record, Stat, Unit
from .reading import read_ruleset, read_unit, ruleset_data, unit_data
from .ruleset import STANDARD, Ruleset
from .shapes import plain, read
from .squad import Squad, Troop

MAX_ROUNDS = 100
UnderMarker = Annotated[int, Meta(ge=0, le=100)]
WeaponChoices = Annotated[tuple[WeaponChoice, ...], Meta(max_length=MAX_WEAPONS)]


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

    @property
    def is_fight(self) -> bool:
        """Both sides attack, for several rounds, so it can only be simulated."""
        return self.kind in ("firefight", "melee")


class Scenario(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    attacker: Unit
    target: Unit
    attack: Attack
    ruleset: Ruleset = field(default_factory=lambda: STANDARD)


def whole_inches(data: Any) -> Any:
    """A measured range or distance may have a fraction, and fractions round up."""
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
            raise error.inside(key) from None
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
        raise BadInput(f"models[{position}].{stat}", "is missing, and a model must be complete to fight")
    return unit


def squads_of(scenario: Scenario) -> tuple[Squad, Squad]:
    """The attacker (side 0) and the target (side 1), fresh, the target having reacted as the attack says."""
    ruleset, attack = scenario.ruleset, scenario.attack
    attacker = Squad([Troop("attacker", 0, under_ruleset(scenario.attacker, ruleset), ruleset)])
    target = Squad([Troop("target", 1, under_ruleset(scenario.target, ruleset), ruleset)])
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


def engagement_of(scenario: Scenario) -> Engagement:
    """The attack on fresh units. For a fight, the attacker's opening shots or blows."""
    attack = scenario.attack
    attacker, target = squads_of(scenario)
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
        if complaint := weapons_lacked(attacker, weapons):
            raise BadInput("attack.weapons", complaint)
        return plan_strike(
            attacker, target, Round(attack.charged, weapons=weapons), scenario.ruleset, exposure
        )
    if scenario.attacker.type not in ("vehicle", "walker"):
        raise BadInput("attacker.type", "only a vehicle or a walker may ram")
    if not target.is_vehicle:
        raise BadInput("target.type", "the target of a ram scenario must be a vehicle")
    if attack.distance is None:
        raise BadInput("attack.distance", "is required for a ram")
    volley = ram_hit(attacker.living[0], attack.distance)
    return Engagement((volley,), target, exposure, unplayed_rules(attacker.living, (), target))


def shooting_in(attack: Attack, attacker: Squad, target: Squad) -> Engagement:
    """This attack's shooting, from and at whoever is left."""
    if attack.range is None:
        raise BadInput("attack.range", "is required for shooting")
    guns, complaint = (
        (first_guns(attacker), "") if attack.weapons is None else chosen_guns(attacker, attack.weapons)
    )
    if complaint:
        raise BadInput("attack.weapons", complaint)
    moved = attack.distance or (COMBAT_SPEED if attack.moved else 0)
    exposure = exposure_of(
        target, attack.visual_cover, attack.protective_cover, attack.facing, night=attack.night_fighting
    )
    return plan_shooting(
        attacker, guns, target, Situation(attack.range, moved, False, attack.under_marker), exposure
    )[0]
