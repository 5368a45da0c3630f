"""Army against army: attrition at a fixed range, in chunks that have their own seeds."""

from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from ..attack.shooting import Situation
from ..errors import BadInput
from ..odds.simulation import MAX_ROLLED_COST, MAX_ROLLED_TRIALS, MAX_SEED
from ..odds.trials import bits_for, faces
from ..odds.wording import unusable_weapons
from ..profiles import Army, Inches, Stat
from ..reading import read_army
from ..ruleset import Ruleset
from ..scenario import MAX_ROUNDS, UnderMarker, whole_inches
from ..shapes import read
from .attrition import Combatant, Field, Force, trade_fire
from .butchers_bill import HEADINGS, Bill, Roll, figures, new_bill, record_end, record_turn
from .figures import ruleset_in
from .grid import told_apart
from .targeting import POLICIES, Harm, PolicyName, aim_by, expected_harm

MAX_UNITS = 60
MAX_MODELS = 600
CHUNK_COST = 900_000
SIDES = ("army_a", "army_b")
ATTRITION_NOTE = (
    "This is attrition, with no movement or objectives: every unit stands at one range from every enemy,"
    " and shoots. Nobody charges, embarks, jinks or chooses to go to ground, and explosions catch no one."
)


class ArmyFightInputs(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Two whole armies trade fire: attrition, with no movement or objectives."""

    kind: Literal["armies"] = "armies"
    army_a: Army
    army_b: Army
    ruleset: Ruleset | None = None
    policy: PolicyName = "most_damage"
    first: Literal["alternate", "army_a", "army_b"] = "alternate"
    """Who shoots first. Alternating changes it from one trial to the next."""
    rounds: Annotated[int, Meta(ge=1, le=MAX_ROUNDS)] = 5
    """Game turns."""
    range: Inches = 12
    visual_cover: Stat = 0
    protective_cover: Stat = 0
    night_fighting: bool = False
    under_marker: UnderMarker = 1
    morale: bool = True
    """Morale and Pinning."""
    trials: Annotated[int, Meta(ge=1, le=MAX_ROLLED_TRIALS)] = 500
    seed: Annotated[int, Meta(ge=0, le=MAX_SEED)] = 0


class ArmyFight:
    Inputs = ArmyFightInputs
    is_exact = False

    def __init__(self, inputs: dict[str, Any]) -> None:
        data = whole_inches({key: value for key, value in inputs.items() if value is not None})
        self.armies = [_army(data, side) for side in SIDES]
        # The armies are read already, and may carry an import's warnings.
        rest = data | {side: {"name": side, "units": []} for side in SIDES}
        self.asked = asked = read(rest, ArmyFightInputs)
        ruleset = ruleset_in(data)
        self.units = [[unit for unit in army.units if not unit.missing_stats()] for army in self.armies]
        self.title = " against ".join(army.name for army in self.armies)
        self.in_points = all((unit.points or 0) > 0 for units in self.units for unit in units)
        situation = Situation(asked.range, under_marker=asked.under_marker)
        self.field = Field(
            ruleset, situation, asked.visual_cover, asked.protective_cover, asked.night_fighting, asked.morale
        )
        self.rolls = [
            Roll(name, told_apart(unit.name for unit in units))
            for name, units in zip(told_apart(army.name for army in self.armies), self.units, strict=True)
        ]
        self._survey()
        if asked.trials > self.max_trials:
            cause = "every die is rolled, so larger armies and longer fights get fewer"
            raise BadInput("trials", f"is past the limit of {self.max_trials:,} for this fight: {cause}")

    def _forces(self) -> list[Force]:
        return [
            [Combatant(unit, self.field, in_points=self.in_points) for unit in units] for units in self.units
        ]

    def _survey(self) -> None:
        """From each unit's opening fire: what is not played, and roughly the microseconds of a trial.

        It is never timed, so every machine cuts the same chunks.
        """
        forces, turn = self._forces(), 0
        self.silent: list[str] = []
        self.not_automated: dict[str, None] = {}
        for side, roll in enumerate(self.rolls):
            mark = min(forces[1 - side], key=lambda enemy: enemy.squad.zooming)
            for firer, name in zip(forces[side], roll.units, strict=True):
                try:
                    engagement, _ = firer.plan(mark)
                except BadInput as error:
                    raise error.inside(SIDES[side]) from None
                turn += 20 + 4 * firer.models + sum(45 + 3 * v.most_hits for v in engagement.volleys)
                self.not_automated |= dict.fromkeys(engagement.not_automated)
                if not engagement.volleys:
                    self.silent.append(f"{name} ({roll.army})")
        cost = 100 + turn * self.asked.rounds
        self.chunk = max(1, CHUNK_COST // cost)
        self.max_trials = max(1, min(MAX_ROLLED_TRIALS, MAX_ROLLED_COST // cost))

    @cached_property
    def _harm(self) -> Harm:
        return expected_harm(*self._forces())

    def chunk_count(self) -> int:
        return -(-self.asked.trials // self.chunk)

    def run(self, index: int) -> Bill:
        asked, forces = self.asked, self._forces()
        a, b = forces
        aim, bill = aim_by(asked.policy, self._harm, a, b), new_bill(forces, asked.rounds)
        dice = faces(bits_for(asked.seed, index)).__next__
        for trial in range(index * self.chunk, min((index + 1) * self.chunk, asked.trials)):
            b_starts = trial % 2 if asked.first == "alternate" else asked.first == "army_b"
            first, second = (b, a) if b_starts else (a, b)
            for turn, _ in enumerate(trade_fire(self.field, first, second, aim, asked.rounds, dice)):
                record_turn(bill, forces, turn)
            record_end(bill, forces)
        return bill

    def merge(self, tally: Any, output: Any) -> Any:
        if isinstance(tally, dict):
            return {key: self.merge(tally[key], output[key]) for key in tally}
        if isinstance(tally, list):
            return [self.merge(*pair) for pair in zip(tally, output, strict=True)]
        return tally + output

    def summarise(self, tally: Bill) -> dict[str, Any]:
        return {
            "headings": HEADINGS,
            "figures": figures(tally, self.rolls, self._forces(), in_points=self.in_points),
            "trials": tally["trials"],
            "seed": self.asked.seed,
            "setting": self._setting(),
            "notes": list(self._notes()),
            "not_automated": list(self.not_automated),
        }

    def _setting(self) -> str:
        asked, names = self.asked, dict(zip(SIDES, (roll.army for roll in self.rolls), strict=True))
        parts = {
            f'{asked.rounds} game turn{"s" * (asked.rounds > 1)} at {asked.range}"': True,
            f"targeting: {POLICIES[asked.policy].label.lower()}": True,
            f"first turn: {names.get(asked.first, 'alternating')}": True,
            f"visual cover {asked.visual_cover}": asked.visual_cover,
            f"protective cover {asked.protective_cover}": asked.protective_cover,
            f"{asked.under_marker} hits per marker": asked.under_marker != 1,
            "Night Fighting": asked.night_fighting,
            "no Morale or Pinning": not asked.morale,
        }
        return "; ".join(part for part, applies in parts.items() if applies) + "."

    def _notes(self) -> Iterator[str]:
        yield ATTRITION_NOTE
        policy = POLICIES[self.asked.policy]
        yield f"Targeting: {policy.label.lower()}. {policy.says}"
        if not self.in_points:
            yield "Not every unit has points, so each wound or hull point counts as one instead."
        yield from unusable_weapons(unit for units in self.units for unit in units)
        if self.silent:
            yield f'Nothing to fire at {self.asked.range}": {", ".join(self.silent)}.'
        for army, roll in zip(self.armies, self.rolls, strict=True):
            if gaps := [unit.name for unit in army.units if unit.missing_stats()]:
                yield f"Left out of {roll.army}, for missing stats: {', '.join(gaps)}."


def _army(data: dict[str, Any], side: str) -> Army:
    if side not in data:
        raise BadInput(side, "is required")
    try:
        army = read_army(data[side])
    except BadInput as error:
        raise error.inside(side) from None
    units = [unit for unit in army.units if not unit.missing_stats()]
    if not units:
        raise BadInput(side, "has no unit with all of its stats, so nothing can fight")
    for count, most, what in ((len(units), MAX_UNITS, "units"), (army.size, MAX_MODELS, "models")):
        if count > most:
            raise BadInput(side, f"has {count:,} {what}, past the limit of {most} a side")
    return army
