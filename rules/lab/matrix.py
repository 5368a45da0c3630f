"""The matchup matrix: every unit of one army attacks every unit of another, once, at full strength."""

from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import asdict, replace

from ..attack.firing import first_guns
from ..core.armour_overrides import wearers_in
from ..core.profiles import Facing, Inches, Record, Stat, Unit
from ..core.shapes import read
from ..odds.exact import odds_of, with_fear
from ..odds.situation_notes import situation_notes
from ..odds.wording import missing_stat, unusable_weapons
from ..rulebook import Rulebook
from ..scenario import Attack, Scenario, UnderMarker, engagement_of, whole_inches
from ..system.baseline import ruleset_notes
from ..system.squads import Squad
from ..system.table_units import TableUnit, fresh_wounds
from .grid import MODELS, WOUNDS, Cell, Gap, Grid, losses, told_apart
from .inputs import ArmyInput, RulesetInput, limited_army_in, ruleset_in

POINTS, PER_POINT = "Points removed", "Points removed per point spent"


class MatrixAttack(Record, frozen=True, kw_only=True):
    kind: Literal["shoot", "strike"] = "shoot"
    range: Inches = 12
    moved: bool = False
    visual_cover: Stat = 0
    protective_cover: Stat = 0
    gone_to_ground: bool = False
    """Each target that can."""
    night_fighting: bool = False
    facing: Facing = "front"
    under_marker: UnderMarker = 1
    charged: bool = True


class MatrixInputs(Struct, kw_only=True, forbid_unknown_fields=True, tag_field="kind", tag="matrix"):
    attackers: ArmyInput
    targets: ArmyInput
    attack: MatrixAttack = MatrixAttack()
    ruleset: RulesetInput = None


class Matrix(Grid):
    Inputs = MatrixInputs
    measures = (MODELS, WOUNDS, POINTS, PER_POINT)

    def __init__(self, inputs: dict[str, Any]) -> None:
        given = read(inputs | {"attack": whole_inches(inputs.get("attack", {}))}, MatrixInputs)
        armies = {side: limited_army_in(inputs[side], side) for side in ("attackers", "targets")}
        self.ruleset = ruleset_in(inputs)
        self.attack = Attack(**asdict(given.attack))
        if self.attack.kind == "strike":
            self.attack = Attack(kind="strike", charged=self.attack.charged, facing=self.attack.facing)
        self.attackers, self.targets = (army.units for army in armies.values())
        self.headings = ["Attacker", "Target"]
        self.axes = [told_apart(unit.name for unit in army.units) for army in armies.values()]
        self.title = f"{armies['attackers'].name} against {armies['targets'].name}, {_manner(self.attack)}"
        self.notes = [
            "Each cell is one attack between units at full strength, with each model's first weapons.",
            "Points removed are the target's points times the share of its wounds or hull points lost.",
            *unusable_weapons(self.attackers),
            *ruleset_notes(self.ruleset, wearers_in((*self.attackers, *self.targets))),
        ]

    def cell(self, *places: int) -> Cell:
        attacker, target = self.attackers[places[0]], self.targets[places[1]]
        names = [axis[place] for axis, place in zip(self.axes, places, strict=True)]
        for name, unit in zip(names, (attacker, target), strict=True):
            if lack := missing_stat(unit):
                return self.gap("stats missing", f"{name} is incomplete: {lack}.")
        attack = self.attack
        if attack.gone_to_ground and not self._squad(target).may_go_to_ground:
            attack = replace(attack, gone_to_ground=False)
        scenario = Scenario(attacker=attacker, target=target, attack=attack, ruleset=self.ruleset)
        engagement = engagement_of(scenario)
        if not engagement.volleys:
            return self._no_attack(names[0], attacker, engagement.notes)
        unafraid = odds_of(engagement, scenario.rulebook, losses_only=True)
        odds = with_fear(scenario, unafraid, losses_only=True)
        worth = _worth(
            (odds.mean_wounds - odds.mean_returned) / sum(fresh_wounds(target)), attacker, target, names
        )
        return Cell([*losses(odds), *worth], odds.not_automated, situation_notes(scenario, engagement))

    def _squad(self, unit: Unit) -> Squad:
        return Squad([TableUnit("unit", 0, unit, Rulebook.of(self.ruleset))])

    def _no_attack(self, name: str, attacker: Unit, causes: tuple[str, ...]) -> Cell:
        if self.attack.kind == "strike":
            return self.gap("cannot strike", f"{name} cannot strike in melee.")
        squad, inches = self._squad(attacker), self.attack.range or 0
        guns = first_guns(squad)
        if not guns:
            return self.gap("no guns", f"{name} has no ranged weapon with a full profile.")
        if not any(gun.reaches(inches) for gun in guns):
            but = ", but for weapons that are not its models' first" if first_guns(squad, inches) else ""
            return self.gap("out of range", f'{name} has nothing in range at {inches}"{but}.')
        return self.gap("cannot fire", f"{name}: {' '.join(causes)}")


def _manner(attack: Attack) -> str:
    if attack.kind == "shoot":
        return f'shooting at {attack.range}"'
    return "on the charge" if attack.charged else "in melee"


def _worth(share: float, attacker: Unit, target: Unit, names: list[str]) -> list[float | Gap]:
    unpriced = [Gap("no points", f"{name} has no points cost.") for name in names]
    if not target.points or target.points < 0:
        return [unpriced[1], unpriced[1]]
    removed = share * target.points
    return [removed, removed / attacker.points if attacker.points and attacker.points > 0 else unpriced[0]]
