"""Every state that one unit of a firefight is found in, and what Leadership makes of each."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from .. import morale
from ..effects import EffectName
from ..ruleset import Ruleset
from ..squad import Figure, Squad, Troop
from .chain import CALL, Budget


class Trooper(NamedTuple):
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
    """A number in `Muster.lines`."""
    effects: frozenset[EffectName] = frozenset()


Line = tuple[Trooper, ...]
Ways = list[tuple[Standing, float]]
UNIT_EFFECTS: tuple[EffectName, ...] = ("gone_to_ground", "falling_back", "jinking")
FALLING_BACK: frozenset[EffectName] = frozenset({"falling_back"})


class Muster:
    def __init__(self, fresh: Squad, ruleset: Ruleset, budget: Budget, *, tests_nerve: bool) -> None:
        self.troop, self.ruleset, self.budget = fresh.lead, ruleset, budget
        self.tests_nerve = tests_nerve
        self.entries = [
            entry for entry, model in enumerate(self.troop.unit.models) for _ in range(model.count)
        ]
        self.lines: list[Line] = []
        self._numbers: dict[Line, int] = {}
        self.fresh = Standing(self.number(Trooper(self.entries[f.index], f.wounds) for f in fresh.living))
        self.view = cache(self.squad)
        """As `squad`, but shared, so only to be read."""
        self.after_fire = cache(self._after_fire)
        self.after_own_turn = cache(self._after_own_turn)

    def number(self, troopers: Iterable[Trooper]) -> int:
        line = tuple(troopers)
        self.budget.spend(CALL + 200 * len(line))
        if line not in self._numbers:
            self._numbers[line] = len(self.lines)
            self.lines.append(line)
        return self._numbers[line]

    def squad(self, standing: Standing) -> Squad:
        """Figures for the rules to read, or to change."""
        self.budget.spend(5 * CALL + 2000 * len(self.entries) + 2 * CALL * len(self.troop.unit.models))
        troop = Troop(self.troop.id, self.troop.side, self.troop.unit, self.ruleset)
        line = self.lines[standing.models]
        left, waiting = Counter(trooper.entry for trooper in line), iter(line)
        for figure, entry in zip(troop.figures, self.entries, strict=True):
            figure.wounds = 0
            if left[entry]:
                left[entry] -= 1
                _dress(figure, next(waiting))
        for name in sorted(standing.effects):
            troop.gain(name)
        return Squad([troop])

    def survivors(self, line: Iterable[Trooper]) -> int:
        """Those with wounds left, less any guns that have lost their crew."""
        models = self.number(trooper for trooper in line if trooper.wounds)
        if self.troop.unit.type == "artillery":
            troop = self.squad(Standing(models)).lead
            troop.abandon_guns()
            return models if troop.living else self.number(())
        return models

    def regrouped(self, standing: Standing) -> Ways:
        """At the start of its own turn."""
        if "falling_back" not in standing.effects:
            return [(standing, 1.0)]
        squad = self.view(standing)
        rallies = 1.0 if morale.regroups_at_once(squad) else morale.chance_to_pass(morale.regroups_on(squad))
        return _split(standing._replace(effects=standing.effects - FALLING_BACK), standing, rallies)

    def _after_fire(self, before: Standing, models: int, pins: bool) -> Ways:
        """Pinning, then Morale."""
        after, left = before._replace(models=models), len(self.lines[models])
        if not left or not self.tests_nerve:
            return [(after if left else Standing(models), 1.0)]
        squad = self.view(after)
        self.budget.spend(10 * CALL + 1000 * left)
        steady = morale.chance_to_pass(squad.leadership)
        pinned = after._replace(effects=after.effects | {"gone_to_ground"})
        ways = _split(after, pinned, steady if pins and morale.can_be_pinned(squad) else 1.0)
        if morale.is_unshakeable(squad) or not morale.is_heavy_loss(
            len(self.lines[before.models]) - left, left
        ):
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


def _dress(figure: Figure, trooper: Trooper) -> None:
    figure.wounds = trooper.wounds
    for position in trooper.lost_weapons:
        figure.gain("weapon_destroyed", value=position)
    if trooper.snap_turns:
        figure.gain("weapon_damaged")
    if trooper.crew_compromised:
        figure.gain("crew_compromised")
    if trooper.immobilised:
        figure.gain("immobilised")


def lost_weapons(figure: Figure) -> tuple[int, ...]:
    left = {position for position, _ in figure.weapons()}
    return tuple(position for position in range(len(figure.model.weapons)) if position not in left)
