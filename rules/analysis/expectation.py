"""What a logged attack should have done on average, from the battle as it stood before it."""

from collections import defaultdict
from typing import NamedTuple

from msgspec.structs import replace

from ..attack.firing import first_guns
from ..attack.impact import ram_hit
from ..attack.shooting import Situation, plan_shooting
from ..attack.volley import Engagement, Exposure, Volley
from ..attack.working import Happening, Tally
from ..battle import commands as c
from ..battle.actions.blows import Blows, Melee
from ..battle.actions.cast import declare
from ..battle.actions.charge import make_contact
from ..battle.actions.combat import Combat, combat_of
from ..battle.actions.ramming import models_in, path_of, rammer_of
from ..battle.actions.shoot import exposure_in
from ..battle.actions.strike import charge_in, combat_for
from ..battle.actions.witchfire import aim_witchfire, tests_leadership, with_hits
from ..battle.events import AttackResolved
from ..battle.perform import scratch
from ..battle.preview import preview
from ..battle.state import ANYONE, Battle
from ..core.dice import Amount
from ..errors import BadInput, Refusal
from ..odds.chain import CALL
from ..odds.exact import target_of
from ..revisions import Fix
from ..rulebook import Rulebook
from ..system.baseline import is_idle
from ..system.morale import frighten
from ..system.squads import Squad
from ..system.systems import ram_refusal
from ..system.table_units import Figure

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


def expectation(before: Battle, event: AttackResolved, rulebook: Rulebook | None = None) -> Expectation:
    """Returns the expected losses under the battle's rulebook or another, or why there are none."""
    pricing = _Pricing(before, event, rulebook)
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
    def __init__(self, before: Battle, event: AttackResolved, rulebook: Rulebook | None) -> None:
        self.before, self.event = before, event
        self.action = replace(event.action, override="expectation")
        self.play = scratch(before, ANYONE, self.action, rulebook)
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
        if isinstance(action, c.Strike) and self.play.rulebook.has(Fix.STRIKE_IN_ORDER):
            self._strike(action)
        elif isinstance(action, c.Shoot | c.Strike):
            self.price(preview(self.before, action, self.play.rulebook).engagement)
        elif isinstance(action, c.Charge):
            self._overwatch(action)
        elif isinstance(action, c.Fight):
            self._fight(action)
        elif isinstance(action, c.Ram):
            self._ram(action)
        elif isinstance(action, c.Cast):
            self._witchfire(action)

    def _did(self, reaction: Happening) -> bool:
        """Whether the working records this. A reaction that was asked for in mid-attack is only there."""
        return any(step.happened == reaction for step in self.event.working)

    def _as_declared(self, engagement: Engagement) -> Engagement:
        exposure, lead = engagement.exposure, engagement.target.lead.id
        for step in self.event.working:
            if (step.step, step.unit) == ("chris_save", lead):
                exposure = exposure._replace(named_av=step.value)
        rules = self.play.rulebook.ruleset
        if self.before.setup.ruleset.chris_save and (not rules.chris_save or is_idle(rules, "chris_save")):
            exposure = exposure._replace(named_av=None)
        return engagement._replace(exposure=exposure, volleys=tuple(map(self._marked, engagement.volleys)))

    def _marked(self, volley: Volley) -> Volley:
        """Returns the volley with the logged hits under each marker, since those are not luck."""
        pools = []
        for shots in volley.shots:
            key = shots.bearers[0].unit.id, volley.weapon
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
        target = target_of(engagement, self.play.rulebook)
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

    def _witchfire(self, action: c.Cast) -> None:
        """From the moment that it was manifested and not denied. Hits rolled against Leadership are given."""
        play = self.play
        psyker, power, target, *_ = declare(play, action)
        if self._did("went_to_ground"):
            target.gain("gone_to_ground")
        if self._did("jinked"):
            target.gain("jinking")
        if power.weapon:
            engagement, _ = aim_witchfire(play, action, psyker, power, target)
            if tests_leadership(power) and (tally := self.take(engagement.volleys[0], target)):
                engagement = with_hits(engagement, psyker, tally.hits or 0)
            self.price(engagement)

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

    def _strike(self, action: c.Strike) -> None:
        play = self.play
        attacker, target = play.squad(action.attacker), play.squad(action.target)
        self._overwatch(charge_in(play, action))
        if self._did("charge_failed") or self._did("cut_down") or not attacker.living:
            return
        if self._did("reached"):
            make_contact(play, attacker, target, action.facing)
        elif target.lead.id not in play.place_of(attacker).engaged:
            play.engage(attacker, target)
        melee = _PricedMelee(combat_for(play, action), self)
        if action.loss:
            melee.land("", melee.planned(attacker))
        else:
            melee.strike(attacker)

    def _fight(self, action: c.Fight) -> None:
        combat = Combat(self.play, action, combat_of(self.play, self.play.living(action.unit)))
        if combat.challenger and combat.rival is None:
            raise Refusal("duel", "A duel that was answered in mid-fight")
        combat.settle_challenge()
        _PricedMelee(combat, self).fight()

    def _ram(self, action: c.Ram) -> None:
        """The hits that landed: who dodged, and how far the rammer got, are taken as they fell."""
        if refusal := ram_refusal(self.play.rulebook.ruleset):
            raise Refusal("ram", refusal.capitalize())
        play, rammer = self.play, rammer_of(self.play, action)
        met = {rammer}
        for step, figure in [(s, f) for s in path_of(action) for f in models_in(play, rammer, s, met)]:
            hit = ram_hit(rammer, step.distance, play.squad(figure.unit.id).only([figure]), step.facing)
            if not (tally := self.take(hit, play.squad(figure.unit.id))):
                continue
            self._collide(hit, figure, Exposure(facing=step.facing), tally)
            if figure.is_vehicle and play.rulebook.ruleset.ram_recoil:
                recoil = ram_hit(figure, step.distance, play.squad(rammer.unit.id).only([rammer]))._replace(
                    weapon="Recoil"
                )
                self._collide(recoil, rammer, Exposure(), self.take(recoil, play.squad(rammer.unit.id)))

    def _collide(self, volley: Volley, struck: Figure, exposure: Exposure, tally: Tally | None) -> None:
        alone = self.play.squad(struck.unit.id).only([struck])
        self.price(Engagement((volley,), alone, exposure))
        _wear_down(alone, tally.lost if tally else 0)


class _PricedMelee(Melee):
    """Each step is priced for those who really lived to strike; with no dice logged, for the likely ones."""

    def __init__(self, combat: Combat, pricing: _Pricing) -> None:
        super().__init__(combat)
        self.pricing = pricing
        for step in pricing.event.working:
            if step.happened == "afraid":
                frighten(combat.play.squad(step.unit))

    def land(self, heading: str, due: list[Blows]) -> None:
        for blows in due:
            if not blows.swept and (target := self.target_of(blows)):
                mean = self.pricing.price(Engagement((blows.volley,), target, self.exposure_of(target)))
                tally = self.pricing.take(blows.volley, target)
                _wear_down(target, tally.lost if tally else round(mean))


def _key(volley: Volley, target: Squad) -> tuple[str, str, str]:
    return volley.shots[0].bearers[0].unit.id, target.lead.id, volley.weapon


def _wear_down(squad: Squad, wounds: int) -> None:
    for figure in squad.living:
        lost = min(wounds, figure.wounds)
        figure.wounds -= lost
        wounds -= lost
