"""Two armies that stand and trade fire, played die by die through the resolver that battles use."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from .. import morale
from ..attack.firing import Gun, first_guns
from ..attack.referee import Referee
from ..attack.resolve import resolve
from ..attack.shooting import Situation, exposure_of, plan_shooting
from ..attack.volley import Engagement
from ..clock import Clock
from ..conversion import under_ruleset
from ..errors import BadInput, Impossible
from ..odds.firefight import shooting_phase
from ..profiles import Unit
from ..ruleset import Ruleset
from ..squad import Squad, Troop

SCALE = 100
"""Worth is counted in whole hundredths, so that two armies can be exactly level."""
MAX_PLANS = 5000


class Field(NamedTuple):
    """How both armies stand, all fight long."""

    ruleset: Ruleset
    situation: Situation
    visual_cover: int
    protective_cover: int
    night_fighting: bool
    morale: bool


class Combatant:
    """A unit that fights trial after trial. Planning its fire is slow, so it remembers its plans."""

    def __init__(self, unit: Unit, field: Field, *, in_points: bool) -> None:
        self.field = field
        self.troop = Troop(unit.name, 0, under_ruleset(unit, field.ruleset), field.ruleset)
        self.squad = Squad([self.troop])
        self.full = sum(figure.full for figure in self.troop.figures)
        self.price = round(SCALE * ((unit.points or 0) if in_points else self.full))
        self._plans: dict[object, tuple[Engagement, list[Gun]]] = {}
        self.muster(0)

    def muster(self, side: int) -> None:
        """Fresh again. Side 0 goes first."""
        self.troop.side, self.troop.effects = side, []
        for figure in self.troop.figures:
            figure.wounds = figure.full
        self.dealt = 0
        self.count()

    def count(self) -> None:
        left = [figure.wounds for figure in self.troop.figures]
        self.wounds = sum(left)
        self.alive = tuple(map(bool, left))
        self.models = sum(self.alive)
        self.worth = self.price * self.wounds // self.full

    def plan(self, target: "Combatant") -> tuple[Engagement, list[Gun]]:
        """Its fire as both units stand, and the one-use weapons that this would spend."""
        field = self.field
        exposure = exposure_of(
            target.squad, field.visual_cover, field.protective_cover, night=field.night_fighting
        )
        effects = frozenset((e.name, e.model, e.value) for e in self.troop.effects if e.name != "evaded")
        key = self.alive, effects, target, exposure
        if key not in self._plans:
            if len(self._plans) >= MAX_PLANS:
                self._plans.clear()
            guns = first_guns(self.squad, within=field.situation.inches)
            try:
                engagement, fired = plan_shooting(self.squad, guns, target.squad, field.situation, exposure)
            except Impossible as refusal:
                raise BadInput("", f"{self.troop.name}: {refusal.message}") from None
            self._plans[key] = engagement, [gun for gun in fired if gun.traits.one_use]
        return self._plans[key]

    def fire(self, referee: Referee, target: "Combatant") -> None:
        engagement, spent = self.plan(target)
        if not engagement.volleys:
            return
        for gun in spent:
            gun.bearer.gain("weapon_spent", value=gun.position)
        if resolve(referee, engagement) and self.field.morale:
            morale.pinning_test(referee, target.squad)
        before = target.worth
        target.count()
        self.dealt += before - target.worth
        self.count()  # Its own guns may have got hot.


Force = Sequence[Combatant]
Aim = Callable[[Combatant, Force], Combatant]
"""A firer's pick among the enemies that are left."""


def trade_fire(
    field: Field, first: Force, second: Force, aim: Aim, turns: int, dice: Callable[[], int]
) -> Iterator[None]:
    """One fight from full strength, which pauses after each game turn for the armies to be counted."""
    for side, force in enumerate((first, second)):
        for unit in force:
            unit.muster(side)
    for turn in range(turns):
        for side, (firers, enemies) in enumerate(((first, second), (second, first))):
            referee = Referee(field.ruleset, shooting_phase(2 * turn + side), dice=dice)
            _player_turn(referee, field, _standing(firers), _standing(enemies), aim)
        yield


def _standing(force: Force) -> list[Combatant]:
    return [unit for unit in force if unit.wounds]


def _player_turn(referee: Referee, field: Field, firers: Force, enemies: Force, aim: Aim) -> None:
    began = {unit: unit.models for unit in (*enemies, *firers)}
    for firer in firers:
        if not enemies:
            break
        if firer.squad.has("falling_back"):
            morale.try_to_regroup(referee, firer.squad)
        target = aim(firer, enemies)
        firer.fire(referee, target)
        if not target.wounds:
            enemies = _standing(enemies)
    for unit, models in began.items():
        # One test for the whole phase's losses, however many units caused them.
        if field.morale and morale.is_heavy_loss(models - unit.models, unit.models):
            _test_morale(referee, unit.squad)
        if unit.troop.effects:
            _expire(unit.troop, referee.clock)


def _test_morale(referee: Referee, squad: Squad) -> None:
    if not squad.has("falling_back") and not morale.holds(referee, squad, "Heavy losses"):
        morale.fall_back(referee, squad)


def _expire(troop: Troop, clock: Clock) -> None:
    now = clock.end_of_turn
    troop.effects = [effect for effect in troop.effects if effect.until is None or effect.until > now]
