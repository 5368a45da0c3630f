"""The blows of a combat, step by step. Equal steps are simultaneous, and the dead do not strike."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ...attack.impact import automatic_hits
from ...attack.melee import (
    ATTACKS_PER_SWEEP,
    blows_of,
    can_strike,
    hammer_of_wrath,
    takes_grenades,
    weapon_in_hand,
)
from ...attack.resolve import resolve_volley
from ...attack.volley import Exposure, Shots, Volley, grouped_into_volleys, within_limits
from ...system.squads import Squad
from ...system.table_units import Figure
from ..victory.downfalls import note_downfalls
from .charge import facing_touched
from .combat import Combat

STEPS = range(10, 0, -1)


class Blows(NamedTuple):
    squad: Squad
    volley: Volley
    duellist: Figure | None = None
    swept: tuple[Figure, ...] = ()


def fighters_of(squad: Squad) -> list[Figure]:
    """Returns the models that can strike, as listed. One slain on its own step still has its blows."""
    figures = (figure for unit in squad.units for figure in unit.figures)
    return [f for f in figures if (f.wounds or f.has("blows_owed")) and can_strike(f)]


class Melee:
    def __init__(self, combat: Combat, defenders: Iterable[Squad] | None = None) -> None:
        """`defenders`, by default all, choose Look Out, Sir now. The rest choose when first struck."""
        self.combat, self.play = combat, combat.play
        self._exposures: dict[str, Exposure] = {}
        for squad in combat.squads if defenders is None else defenders:
            self.exposure_of(squad)
        self.strikers = [squad for squad in combat.squads if not squad.has("struck")]
        self.waiting = [figure for squad in self.strikers for figure in self._fighters(squad)]
        self._check_limits()

    def exposure_of(self, struck: Squad) -> Exposure:
        if struck.lead.id not in self._exposures:
            squad = self.combat.squad_of(struck.lead.figures[0])
            orders = self.combat.orders_of(squad)
            defended = self.play.defended(squad, Exposure(), orders.look_out, orders.chris_save)
            self._exposures[squad.lead.id] = defended
        return self._exposures[struck.lead.id]

    def _check_limits(self) -> None:
        """Refuses a fight with too many attacks before it starts, as a later refusal would show dice."""
        for squad in self.strikers:
            this_round = self.combat.round_now(squad)
            fighters = [figure for figure in self.waiting if figure.unit in squad.units]
            within_limits(
                grouped_into_volleys([blows_of(f, this_round, self.play.rulebook) for f in fighters])
            )

    def _fighters(self, squad: Squad) -> list[Figure]:
        able = [figure for figure in fighters_of(squad) if figure is not self.combat.shirker]
        near = set(able[: self.combat.orders_of(squad).fighters])
        return [
            figure
            for figure in able
            if figure in near or figure.has("duelling") or figure in self.combat.sweeps
            if not figure.has("blows_struck")
        ]

    def fight(self) -> None:
        self._land_hammers()
        for step in STEPS:
            self._land_step(step, self.waiting)

    def strike(self, attacker: Squad) -> None:
        """Plays the round as far as this squad's last blows. Others on that step strike later."""
        began = list(self.waiting)
        self._land_hammers()
        for step in STEPS:
            ours = [figure for figure in self._able(self.waiting) if figure.unit in attacker.units]
            if any(self.step_of(figure) < step for figure in ours):
                self._land_step(step, self.waiting)
            elif ours:
                with self.keeping_blows(step, attacker):
                    self._land_step(step, ours)
        for squad in self.strikers:
            if squad.has("charged"):
                squad.gain("hammered", self.play.clock.end_of_turn)
        for figure in self._able(began):
            if figure not in self.waiting and figure.unit not in attacker.units:
                figure.gain("blows_struck", self.play.clock.end_of_turn)

    @contextmanager
    def keeping_blows(self, step: int, attacker: Squad) -> Iterator[None]:
        """Lets enemies who strike at this step or sooner still strike, if the block kills or slows them."""
        others = (figure for figure in self._able(self.waiting) if figure.unit not in attacker.units)
        due = {figure: own for figure in others if (own := self.step_of(figure)) >= step}
        yield
        for figure, own in due.items():
            if not figure.wounds or self.step_of(figure) < own:
                figure.gain("blows_owed", self.play.clock.end_of_turn, own)
        # No later action can name a unit that is wiped out.
        for own in sorted(set(due.values()), reverse=True):
            self._land_step(own, [figure for figure in due if due[figure] == own and not figure.unit.living])

    def planned(self, squad: Squad) -> list[Blows]:
        """Returns the blows that this squad has left, in order, if nobody else falls first."""
        if squad.has("struck"):
            return []
        waiting = list(self.waiting)
        blows = self._hammers(squad) + [one for step in STEPS for one in self._due(squad, step, self.waiting)]
        self.waiting = waiting
        return blows

    def step_of(self, figure: Figure) -> int:
        this_round = self.combat.round_now(self.combat.squad_of(figure))
        return _step(figure, blows_of(figure, this_round, self.play.rulebook)[0])

    def _able(self, figures: Iterable[Figure]) -> list[Figure]:
        return [figure for figure in figures if figure.wounds or figure.has("blows_owed")]

    def _land_hammers(self) -> None:
        self.land("Hammer of Wrath", [blows for squad in self.strikers for blows in self._hammers(squad)])

    def _land_step(self, step: int, among: list[Figure]) -> None:
        self.land(f"Initiative {step}", [b for squad in self.strikers for b in self._due(squad, step, among)])

    def _hammers(self, squad: Squad) -> list[Blows]:
        if not squad.has("charged") or squad.has("hammered"):
            return []
        chargers = [f for unit in squad.units for f in unit.living][: self.combat.orders_of(squad).touching]
        volleys = hammer_of_wrath(chargers, self.combat.round_now(squad), facing_touched(squad))
        return [Blows(squad, volley) for volley in volleys]

    def _due(self, squad: Squad, step: int, among: list[Figure]) -> list[Blows]:
        """Returns the squad's blows at this step. A model that is slowed in mid-fight still strikes once."""
        able = [figure for figure in self._able(among) if figure.unit in squad.units]
        if not able:
            return []
        this_round = self.combat.round_now(squad)
        due: list[Blows] = []
        ranks: list[tuple[Volley, Shots, list[Figure]]] = []
        for figure in able:
            volley, shots, _ = blows_of(figure, this_round, self.play.rulebook)
            if _step(figure, volley) < step:
                continue
            volley = volley._replace(step=_step(figure, volley))
            self.waiting.remove(figure)
            weapon = weapon_in_hand(figure, this_round.weapons)
            self.play.not_automated |= dict.fromkeys(figure.special.not_automated(weapon.rules))
            sweeps, contact = self.combat.sweeps.get(figure, (0, []))
            if sweeps:
                sweep = automatic_hits(volley._replace(weapon=f"Sweep ({volley.weapon})"), figure, sweeps)
                due.append(Blows(squad, sweep, swept=tuple(contact)))
                shots = shots._replace(
                    each=shots.each._replace(plus=shots.each.plus - sweeps * ATTACKS_PER_SWEEP)
                )
            if shots.each.most <= 0:
                continue
            if figure.has("duelling"):
                due += [
                    Blows(squad, one, figure) for one in grouped_into_volleys([(volley, shots, [figure])])
                ]
            else:
                ranks.append((volley, shots, [figure]))
        return due + [Blows(squad, volley) for volley in grouped_into_volleys(ranks)]

    def target_of(self, blows: Blows) -> Squad | None:
        """Returns whom the blows hit. A duellist hits its rival first, and others hit a duellist last."""
        duellists = self.combat.duellists
        rivals = (f for f in duellists if f.wounds and f.unit.side != blows.squad.lead.side)
        rival = next(rivals, None) if blows.duellist else None
        if rival is not None:
            theirs = self.combat.squad_of(rival).crew()
            return Squad(theirs.units, list(dict.fromkeys([rival, *theirs.figures])), champion=rival)
        enemies = [enemy.crew() for enemy in self.combat.enemies_of(blows.squad) if enemy.crew().living]
        if blows.volley.traits.grenade:
            enemies = list(filter(takes_grenades, enemies))
        free = [enemy for enemy in enemies if any(figure not in duellists for figure in enemy.living)]
        if not enemies:
            return None
        enemy = (free or enemies)[0]
        return enemy.only(sorted(enemy.figures, key=lambda figure: figure in duellists))

    def land(self, heading: str, due: list[Blows]) -> None:
        referee = self.play.referee
        if due:
            referee.note(due[0].squad.lead, heading, "step")
        for blows in due:
            if blows.swept:
                self._sweep(blows)
            elif target := self.target_of(blows):
                resolve_volley(referee, blows.volley, target, self.exposure_of(target))
        if due:
            note_downfalls(self.play)

    def _sweep(self, blows: Blows) -> None:
        """Hits every model in contact, friend or foe, once a sweep. No hit carries over to another model."""
        pool = blows.volley.shots[0]
        for group in alike([figure for figure in blows.swept if figure.wounds and not figure.is_gun]):
            squad = self.combat.squad_of(group[0])
            volley = automatic_hits(blows.volley, pool.bearers[0], pool.each.plus * len(group))
            exposure = self.exposure_of(squad)
            resolve_volley(self.play.referee, volley, squad.only(group), exposure, stays_on_models=True)


def _step(figure: Figure, volley: Volley) -> int:
    owed = (e.value for e in figure.unit.effects if (e.name, e.model) == ("blows_owed", figure.index))
    return max(volley.step, *owed, 0)


def alike(figures: list[Figure]) -> list[list[Figure]]:
    """Models that can share a pool of dice. Each vehicle stands alone."""
    groups: dict[object, list[Figure]] = {}
    for figure in figures:
        groups.setdefault(figure if figure.is_vehicle else (figure.unit, figure.model), []).append(figure)
    return list(groups.values())
