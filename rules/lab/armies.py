"""Army against army, in chunks that have their own seeds."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta, Struct

from ..core.armour_overrides import wearers_in
from ..core.profiles import Army, Inches, Stat
from ..core.ruleset import Ruleset
from ..core.shapes import read
from ..errors import BadInput
from ..odds.randomness import bits_for
from ..odds.simulation import MAX_ROLLED_COST, MAX_ROLLED_TRIALS, MAX_SEED
from ..odds.situation_notes import too_close_to_hide
from ..odds.wording import unusable_weapons
from ..rulebook import Rulebook
from ..scenario import MAX_ROUNDS, UnderMarker, whole_inches
from ..system.baseline import ruleset_notes
from .army_fight.assault import AssaultTrials, Tactics
from .army_fight.drawn import Drawn
from .army_fight.plans import CHARGED, INCH, Setting, blows_of, fire_of
from .army_fight.rolled import Rolled
from .army_fight.targeting import POLICIES, PolicyName
from .army_fight.trials import Armies, Trials
from .army_totals import HEADINGS, ArmyNames, Totals, figures, new_totals, record_end, record_turn
from .grid import told_apart
from .inputs import MAX_UNITS_A_SIDE, army_in, ruleset_in

MAX_MODELS = 600
CHUNK_COST = 200_000_000
"""In microseconds of the resolver."""
MAX_CHUNK = 10_000
GAIN = 30
"""Roughly how many times as fast as the resolver the tables are, for the limit on trials."""
MAX_CELLS = 3_000_000
"""Past this the tables are dropped between chunks, which changes no result."""
SIDES = ("army_a", "army_b")
ATTRITION_NOTE = (
    "This fight has no movement or objectives. Every unit stands at the same range from every"
    " enemy and shoots. Nobody charges, embarks, jinks or chooses to go to ground, and explosions hit no"
    " one."
)
ASSAULT_NOTE = (
    "The table is a line, with an army at each end and no objectives. A unit that is better at fighting than"
    " at shooting makes for the nearest enemy that it can harm, at its own pace, and runs or charges. The"
    " rest advance only until they can shoot. A combat is of one unit against one, and models use their first"
    " melee weapon. Nobody embarks, jinks, duels or chooses to go to ground, and explosions hit no one."
)


class ArmyFightInputs(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Two whole armies trade fire, and with `assault` also close, charge and fight."""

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
    """With `assault`, how far apart they begin."""
    assault: bool = False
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

    def __init__(self, inputs: dict[str, Any], roller: type[Rolled] = Drawn) -> None:
        """With `Rolled` as its umpire it rolls every die, for tests and benchmarks to compare."""
        self._roller = roller
        data = whole_inches({key: value for key, value in inputs.items() if value is not None})
        self.armies = [_army(data, side) for side in SIDES]
        # The armies are read already, and may carry an import's warnings.
        rest = data | {side: {"name": side, "units": []} for side in SIDES}
        self.asked = asked = read(rest, ArmyFightInputs)
        ruleset = ruleset_in(data)
        self.units = [[unit for unit in army.units if not unit.missing_stats()] for army in self.armies]
        self.title = " against ".join(army.name for army in self.armies)
        self.in_points = all((unit.points or 0) > 0 for units in self.units for unit in units)
        self.setting = Setting(
            Rulebook.of(ruleset),
            asked.range,
            asked.under_marker,
            asked.visual_cover,
            asked.protective_cover,
            asked.night_fighting,
            asked.morale,
            asked.assault,
        )
        self.names = [
            ArmyNames(name, told_apart(unit.name for unit in units))
            for name, units in zip(told_apart(army.name for army in self.armies), self.units, strict=True)
        ]
        self._tables = self._new_tables()
        self._tactics: Tactics | None = None
        self._survey()
        if asked.trials > self.max_trials:
            cause = "larger armies and longer fights get fewer"
            raise BadInput("trials", f"is past the limit of {self.max_trials:,} for this fight: {cause}")

    def _new_tables(self) -> Armies:
        return Armies(
            self.setting, self.units, self.asked.policy, in_points=self.in_points, roller=self._roller
        )

    def _survey(self) -> None:
        """From each unit's opening attacks: what is not played, and roughly the resolver's work in a trial.

        It is never timed, so every machine cuts the same chunks.
        """
        tables, setting, turn = self._tables, self.setting, 0
        self.silent: list[str] = []
        self.not_automated: dict[str, None] = {}
        for side, named in enumerate(self.names):
            mark = min(
                (one.squad for one in tables.units[tables.sides[1 - side]]), key=lambda one: one.zooming
            )
            for unit, name in zip(tables.units[tables.sides[side]], named.units, strict=True):
                try:
                    attacks = [
                        fire_of(setting, unit.squad, mark, (1 if setting.assault else setting.inches) * INCH)[
                            0
                        ]
                    ]
                    attacks += [blows_of(setting, unit.squad, mark, CHARGED)] if setting.assault else []
                except BadInput as error:
                    raise error.inside(SIDES[side]) from None
                for attack in attacks:
                    turn += 20 + 4 * len(unit.entries) + sum(45 + 3 * v.most_hits for v in attack.volleys)
                    self.not_automated |= dict.fromkeys(attack.not_automated)
                if not (setting.assault or attacks[0].volleys):
                    self.silent.append(f"{name} ({named.army})")
        cost = 100 + turn * self.asked.rounds
        self.chunk = max(1, min(MAX_CHUNK, CHUNK_COST // cost))
        self.max_trials = max(1, min(MAX_ROLLED_TRIALS, GAIN * MAX_ROLLED_COST // cost))

    def chunk_count(self) -> int:
        return -(-self.asked.trials // self.chunk)

    def run(self, index: int) -> Totals:
        if self._tables.plans.size > MAX_CELLS:
            self._tables, self._tactics = self._new_tables(), None
        asked, tables, bits = self.asked, self._tables, bits_for(self.asked.seed, index)
        numbers = np.arange(index * self.chunk, min((index + 1) * self.chunk, asked.trials))
        first = numbers % 2 if asked.first == "alternate" else np.full_like(numbers, asked.first == "army_b")
        if asked.assault:
            self._tactics = self._tactics or Tactics(tables)
            trials: Trials = AssaultTrials(tables, self._tactics, len(numbers), bits)
        else:
            trials = Trials(tables, len(numbers), bits)
        totals = new_totals(tables, asked.rounds)
        for turn, ended in trials.play(asked.rounds, first):
            record_turn(totals, trials, turn, ended)
        record_end(totals, trials)
        return totals

    def merge(self, tally: Any, output: Any) -> Any:
        if isinstance(tally, dict):
            return {key: self.merge(tally[key], output[key]) for key in tally}
        if isinstance(tally, list):
            return [self.merge(*pair) for pair in zip(tally, output, strict=True)]
        return tally + output

    def summarise(self, tally: Totals) -> dict[str, Any]:
        return {
            "headings": HEADINGS,
            "figures": figures(tally, self.names, self._tables, in_points=self.in_points),
            "trials": tally["trials"],
            "seed": self.asked.seed,
            "setting": self._setting(),
            "notes": list(self._notes()),
            "not_automated": list(self.not_automated),
        }

    def _setting(self) -> str:
        asked, names = self.asked, dict(zip(SIDES, (named.army for named in self.names), strict=True))
        turns = f"{asked.rounds} game turn{'s' * (asked.rounds > 1)}"
        parts = {
            f'{turns} at {asked.range}"': not asked.assault,
            f'{turns} with assault, from {asked.range}" apart': asked.assault,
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
        yield ASSAULT_NOTE if self.asked.assault else ATTRITION_NOTE
        policy = POLICIES[self.asked.policy]
        yield f"Targeting: {policy.label.lower()}. {policy.says}"
        if self.asked.visual_cover or self.asked.night_fighting:
            closest = 1 if self.asked.assault else self.asked.range
            yield from too_close_to_hide(self.setting.rulebook.ruleset, closest)
        if not self.in_points:
            yield "Not every unit has points, so each wound or hull point counts as one instead."
        yield from unusable_weapons(unit for units in self.units for unit in units)
        fielded = (unit for army in self.armies for unit in army.units)
        yield from ruleset_notes(self.setting.rulebook.ruleset, wearers_in(fielded))
        if self.silent:
            yield f'Nothing to fire at {self.asked.range}": {", ".join(self.silent)}.'
        for army, named in zip(self.armies, self.names, strict=True):
            if gaps := [unit.name for unit in army.units if unit.missing_stats()]:
                yield f"Left out of {named.army}, for missing stats: {', '.join(gaps)}."


def _army(data: dict[str, Any], side: str) -> Army:
    if side not in data:
        raise BadInput(side, "is required")
    army = army_in(data[side], side)
    units = [unit for unit in army.units if not unit.missing_stats()]
    if not units:
        raise BadInput(side, "has no unit with all of its stats, so nothing can fight")
    for count, most, what in ((len(units), MAX_UNITS_A_SIDE, "units"), (army.size, MAX_MODELS, "models")):
        if count > most:
            raise BadInput(side, f"has {count:,} {what}, past the limit of {most} a side")
    return army
