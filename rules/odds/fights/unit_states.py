"""Every state that one unit of a firefight is found in, and what Leadership makes of each."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from ...core.effects import EffectName
from ...rulebook import Rulebook
from ...system import morale
from ...system.squads import Squad
from ...system.table_units import Figure
from ..chain import CALL, Budget


class ModelState(NamedTuple):
    """One model, with all that outlasts a player turn. Like models are equal, which keeps tables small."""

    entry: int
    """Its place in the unit's list of profiles."""
    wounds: int
    lost_weapons: tuple[int, ...] = ()
    snap_turns: int = 0
    """How many more of its own turns end before a damaged weapon is mended."""
    crew_compromised: bool = False
    immobilised: bool = False


class Standing(NamedTuple):
    models: int
    """A number in `UnitStates.lines`."""
    effects: frozenset[EffectName] = frozenset()


Line = tuple[ModelState, ...]
Ways = list[tuple[Standing, float]]
UNIT_EFFECTS: tuple[EffectName, ...] = ("gone_to_ground", "falling_back", "jinking")
FALLING_BACK: frozenset[EffectName] = frozenset({"falling_back"})


class UnitStates:
    def __init__(self, fresh: Squad, rulebook: Rulebook, budget: Budget, *, tests_morale: bool) -> None:
        self.unit, self.rulebook, self.budget = fresh.lead, rulebook, budget
        self.tests_morale = tests_morale
        self.entries = self.unit.profile.entry_of_each_model()
        self.lines: list[Line] = []
        self._numbers: dict[Line, int] = {}
        self.fresh = Standing(self.number(ModelState(self.entries[f.index], f.wounds) for f in fresh.living))
        self.view = cache(self.squad)
        """As `squad`, but shared, so only to be read."""
        self.after_fire = cache(self._after_fire)
        self.after_own_turn = cache(self._after_own_turn)

    def number(self, models: Iterable[ModelState]) -> int:
        line = tuple(models)
        self.budget.spend(CALL + 200 * len(line))
        if line not in self._numbers:
            self._numbers[line] = len(self.lines)
            self.lines.append(line)
        return self._numbers[line]

    def squad(self, standing: Standing) -> Squad:
        """Figures for the rules to read, or to change."""
        self.budget.spend(5 * CALL + 2000 * len(self.entries) + 2 * CALL * len(self.unit.profile.models))
        unit = self.unit.afresh()
        line = self.lines[standing.models]
        left, waiting = Counter(model.entry for model in line), iter(line)
        for figure, entry in zip(unit.figures, self.entries, strict=True):
            figure.wounds = 0
            if left[entry]:
                left[entry] -= 1
                _set_state(figure, next(waiting))
        for name in sorted(standing.effects):
            unit.gain(name)
        return Squad([unit])

    def survivors(self, line: Iterable[ModelState]) -> int:
        """Those with wounds left, less any guns that have lost their crew."""
        models = self.number(model for model in line if model.wounds)
        if self.unit.profile.type == "artillery":
            unit = self.squad(Standing(models)).lead
            unit.abandon_guns()
            return models if unit.living else self.number(())
        return models

    def regrouped(self, standing: Standing) -> Ways:
        """At the start of its own turn."""
        if "falling_back" not in standing.effects:
            return [(standing, 1.0)]
        squad = self.view(standing)
        rallies = 1.0 if morale.regroups_at_once(squad) else morale.chance_to_pass(morale.regroups_on(squad))
        rallied = standing.effects - FALLING_BACK
        if morale.is_slowed_by_regrouping(squad):
            rallied |= {"regrouped"}
        return _split(standing._replace(effects=rallied), standing, rallies)

    def _after_fire(self, before: Standing, models: int, pins: bool) -> Ways:
        """Pinning, then Morale."""
        after, left = before._replace(models=models), len(self.lines[models])
        if not left or not self.tests_morale:
            return [(after if left else Standing(models), 1.0)]
        squad = self.view(after)
        self.budget.spend(10 * CALL + 1000 * left)
        steady = morale.chance_to_pass(squad.leadership)
        pinned = after._replace(effects=after.effects | {"gone_to_ground"})
        ways = _split(after, pinned, steady if pins and morale.can_be_pinned(squad) else 1.0)
        if not morale.owes_test(squad, len(self.lines[before.models]) - left):
            return ways
        fled = after._replace(effects=after.effects - {"gone_to_ground"} | FALLING_BACK)
        return [*((way, chance * steady) for way, chance in ways), (fled, 1 - steady)]

    def _after_own_turn(self, before: Standing, line: int) -> Ways:
        """`line` may hold firers whose own guns have killed them. What lasted to this turn's end is over."""
        mended = (t._replace(snap_turns=max(0, t.snap_turns - 1)) for t in self.lines[line])
        ways = self.after_fire(before, self.survivors(mended), False)
        return [(way._replace(effects=way.effects & FALLING_BACK), chance) for way, chance in ways]


def _split(passed: Standing, failed: Standing, chance: float) -> Ways:
    return [(passed, chance), (failed, 1 - chance)] if chance < 1 else [(passed, 1.0)]


def _set_state(figure: Figure, model: ModelState) -> None:
    figure.wounds = model.wounds
    for position in model.lost_weapons:
        figure.gain("weapon_destroyed", value=position)
    if model.snap_turns:
        figure.gain("weapon_damaged")
    if model.crew_compromised:
        figure.gain("crew_compromised")
    if model.immobilised:
        figure.gain("immobilised")


def lost_weapons(figure: Figure) -> tuple[int, ...]:
    left = {position for position, _ in figure.weapons()}
    return tuple(position for position in range(len(figure.model.weapons)) if position not in left)
