"""What a logged attack should have done on average, from the battle as it stood before it."""

from collections import defaultdict
from typing import NamedTuple

from msgspec.structs import replace

from ..attack.firing import first_guns
from ..attack.impact import ram_hit
from ..attack.shooting import Situation, plan_shooting
from ..attack.volley import Engagement, Exposure, Volley
from ..attack.working import Happening, Tally
from ..dice import Amount
from ..errors import BadInput, Refusal
from ..odds.chain import CALL
from ..odds.exact import target_of
from ..ruleset import Ruleset
from ..squad import Figure, Squad
from . import commands as c
from .blows import Blows, Melee
from .combat import Combat, combat_of
from .events import AttackResolved
from .perform import scratch
from .preview import preview
from .ramming import models_in, path_of, rammer_of
from .shoot import exposure_in
from .state import ANYONE, Battle

_AFTERMATH = ("Pursuit", "Gets Hot")


class Expected(NamedTuple):
    """One weapon's means against one unit. Wounds are a vehicle's hull points."""

    attacker: str
    target: str
    weapon: str
    wounds: float
    casualties: float


class Expectation(NamedTuple):
    weapons: tuple[Expected, ...] = ()
    actual: tuple[Tally, ...] = ()
    """The event's tallies that answer to `weapons`."""
    unpriced: tuple[str, ...] = ()
    """What is in neither, such as an explosion, or why nothing could be priced."""
    work: int = 0
    """Steps of arithmetic spent, for a caller that prices many attacks within a limit."""
    failed: bool = False
    """Nothing could be priced, which is not the same as an attack that was worth nothing."""


def expectation(before: Battle, event: AttackResolved, ruleset: Ruleset | None = None) -> Expectation:
    """Under the battle's ruleset, or another. An attack that cannot be priced says why, and never raises."""
    pricing = _Pricing(before, event, ruleset)
    try:
        pricing.run()
    except (Refusal, BadInput) as error:
        return Expectation(unpriced=(str(error),), work=pricing.work, failed=True)
    priced = {weapon[:3] for weapon in pricing.weapons}
    entered = "casualties" in event.detail
    actual, rest = [], []
    for tally in event.tallies:
        by_hand = entered and tally.shots is None and tally.weapon not in _AFTERMATH
        if by_hand or (tally.attacker, tally.target, tally.weapon) in priced:
            actual.append(tally)
        else:
            rest.append(tally.weapon)
    return Expectation(tuple(pricing.weapons), tuple(actual), tuple(dict.fromkeys(rest)), pricing.work)


class _Pricing:
    def __init__(self, before: Battle, event: AttackResolved, ruleset: Ruleset | None) -> None:
        self.before, self.event = before, event
        self.action = replace(event.action, override="expectation")
        self.play = scratch(before, ANYONE, self.action, ruleset)
        self.weapons: list[Expected] = []
        self.unmatched = list(event.tallies)
        self.work = 0
        self.marked: dict[tuple[str, str], list[int]] = defaultdict(list)
        for step in event.working:
            if step.step == "under_marker":
                self.marked[step.unit, step.weapon].append(step.value or 0)

    def run(self) -> None:
        action = self.action
        if isinstance(action, c.Shoot):
            action = replace(action, gone_to_ground=self._did("went_to_ground"), jink=self._did("jinked"))
        if isinstance(action, c.Shoot | c.Strike):
            self.price(preview(self.before, action, self.play.ruleset).engagement)
        elif isinstance(action, c.Charge):
            self._overwatch(action)
        elif isinstance(action, c.Fight):
            self._fight(action)
        elif isinstance(action, c.Ram):
            self._ram(action)

    def _did(self, reaction: Happening) -> bool:
        """A reaction that was asked for in mid-attack is only in the working."""
        return any(step.happened == reaction for step in self.event.working)

    def _as_declared(self, engagement: Engagement) -> Engagement:
        exposure, lead = engagement.exposure, engagement.target.lead.id
        for step in self.event.working:
            if (step.step, step.unit) == ("chris_save", lead):
                exposure = exposure._replace(named_av=step.value)
        if self.before.setup.ruleset.chris_save and not self.play.ruleset.chris_save:
            exposure = exposure._replace(named_av=None)
        return engagement._replace(exposure=exposure, volleys=tuple(map(self._marked, engagement.volleys)))

    def _marked(self, volley: Volley) -> Volley:
        """The models that were counted under each marker are given, and not luck."""
        pools = []
        for shots in volley.shots:
            key = shots.bearers[0].troop.id, volley.weapon
            if shots.aim == "marker" and volley.under_marker is None and self.marked[key]:
                hits = Amount(self.marked[key].pop(0))
                pools.append(shots._replace(bearers=shots.bearers[:1], each=hits, aim="automatic"))
            else:
                pools.append(shots)
        return volley._replace(shots=tuple(pools))

    def price(self, engagement: Engagement) -> float:
        """Adds each weapon's share, in firing order. Returns the wounds expected in all."""
        if not (engagement.volleys and engagement.target.living):
            return 0.0
        engagement = self._as_declared(engagement)
        target = target_of(engagement, self.play.ruleset)
        mass, so_far = target.start(), (0.0, 0.0)
        try:
            for volley in engagement.volleys:
                target.budget.spend(100 * CALL + 1000 * len(target.living))
                mass = target.play(mass, volley).mass
                models, wounds = target.losses()
                now = float(wounds @ mass[0]), float(models @ mass[0])
                gained = (max(0.0, new - old) for new, old in zip(now, so_far, strict=True))
                self.weapons.append(Expected(*_key(volley, engagement.target), *gained))
                so_far = now
        finally:
            self.work += target.budget.limit - max(0, target.budget.left)
        return so_far[0]

    def take(self, volley: Volley, target: Squad) -> Tally | None:
        """The next logged tally of this volley."""
        key = _key(volley, target)
        tally = next((t for t in self.unmatched if (t.attacker, t.target, t.weapon) == key), None)
        if tally:
            self.unmatched.remove(tally)
        return tally

    def _overwatch(self, action: c.Charge) -> None:
        play = self.play
        charger = play.nearest_first(play.squad(action.attacker), action.order)
        for step in self.event.working:
            if step.step == "overwatch":
                defender = play.squad(step.unit)
                guns = first_guns(defender, within=action.distance, overwatch=True)
                situation = Situation(action.distance, overwatch=True)
                engagement, _ = plan_shooting(defender, guns, charger, situation, exposure_in(play, charger))
                self.price(engagement)
                for volley in engagement.volleys:
                    if tally := self.take(volley, charger):
                        _wear_down(charger, tally.lost)

    def _fight(self, action: c.Fight) -> None:
        combat = Combat(self.play, action, combat_of(self.play, self.play.living(action.unit)))
        if combat.challenger and combat.rival is None:
            raise Refusal("duel", "A duel that was answered in mid-fight")
        combat.settle_challenge()
        _PricedMelee(combat, self).fight()

    def _ram(self, action: c.Ram) -> None:
        """The hits that landed: who dodged, and how far the rammer got, are taken as they fell."""
        play, rammer = self.play, rammer_of(self.play, action)
        met = {rammer}
        for step, figure in [(s, f) for s in path_of(action) for f in models_in(play, rammer, s, met)]:
            hit = ram_hit(rammer, step.distance)
            if not (tally := self.take(hit, play.squad(figure.troop.id))):
                continue
            self._collide(hit, figure, Exposure(facing=step.facing), tally)
            if figure.is_vehicle and play.ruleset.ram_recoil:
                recoil = ram_hit(figure, step.distance)._replace(weapon="Recoil")
                self._collide(recoil, rammer, Exposure(), self.take(recoil, play.squad(rammer.troop.id)))

    def _collide(self, volley: Volley, struck: Figure, exposure: Exposure, tally: Tally | None) -> None:
        alone = self.play.squad(struck.troop.id).only([struck])
        self.price(Engagement((volley,), alone, exposure))
        _wear_down(alone, tally.lost if tally else 0)


class _PricedMelee(Melee):
    """Each step is priced for those who really lived to strike; with no dice logged, for the likely ones."""

    def __init__(self, combat: Combat, pricing: _Pricing) -> None:
        super().__init__(combat)
        self.pricing = pricing

    def land(self, heading: str, due: list[Blows]) -> None:
        for blows in due:
            if not blows.swept and (target := self.target_of(blows)):
                mean = self.pricing.price(Engagement((blows.volley,), target, self.exposures[target.lead.id]))
                tally = self.pricing.take(blows.volley, target)
                _wear_down(target, tally.lost if tally else round(mean))


def _key(volley: Volley, target: Squad) -> tuple[str, str, str]:
    return volley.shots[0].bearers[0].troop.id, target.lead.id, volley.weapon


def _wear_down(squad: Squad, wounds: int) -> None:
    for figure in squad.living:
        lost = min(wounds, figure.wounds)
        figure.wounds -= lost
        wounds -= lost
