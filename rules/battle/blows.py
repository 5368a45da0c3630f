"""The blows of a combat, step by step. Equal steps are simultaneous, and the dead do not strike."""

from typing import NamedTuple

from ..attack.impact import automatic_hits
from ..attack.melee import ATTACKS_PER_SWEEP, blows_of, can_strike, hammer_of_wrath, weapon_in_hand
from ..attack.resolve import resolve_volley
from ..attack.shooting import gathered
from ..attack.volley import Exposure, Shots, Volley, within_limits
from ..special import not_automated
from ..squad import Figure, Squad
from .charge import facing_touched
from .combat import Combat


class Blows(NamedTuple):
    squad: Squad
    volley: Volley
    duellist: Figure | None = None
    swept: tuple[Figure, ...] = ()


class Melee:
    def __init__(self, combat: Combat) -> None:
        self.combat, self.play = combat, combat.play
        self.exposures: dict[str, Exposure] = {}
        for squad in combat.squads:
            orders = combat.orders_of(squad)
            self.exposures[squad.lead.id] = self.play.defended(
                squad, Exposure(), orders.look_out, orders.chris_save
            )
        self.strikers = [squad for squad in combat.squads if not squad.has("struck")]
        self.waiting = [figure for squad in self.strikers for figure in self._fighters(squad)]
        self._check_limits()

    def _check_limits(self) -> None:
        """Now, since a refusal in mid-fight would show dice."""
        for squad in self.strikers:
            this_round = self.combat.rounds[squad.lead.id]
            fighters = [figure for figure in self.waiting if figure.troop in squad.troops]
            within_limits(gathered([blows_of(f, this_round, self.play.ruleset) for f in fighters]))

    def _fighters(self, squad: Squad) -> list[Figure]:
        able = [
            f
            for troop in squad.troops
            for f in troop.living
            if can_strike(f) and f is not self.combat.shirker
        ]
        near = set(able[: self.combat.orders_of(squad).fighters])
        return [
            figure
            for figure in able
            if figure in near or figure.has("duelling") or figure in self.combat.sweeps
        ]

    def fight(self) -> None:
        self.land("Hammer of Wrath", [blows for squad in self.strikers for blows in self._hammers(squad)])
        for step in range(10, 0, -1):
            self.land(f"Initiative {step}", [b for squad in self.strikers for b in self._due(squad, step)])

    def _hammers(self, squad: Squad) -> list[Blows]:
        if not squad.has("charged"):
            return []
        chargers = [f for troop in squad.troops for f in troop.living][
            : self.combat.orders_of(squad).touching
        ]
        return [Blows(squad, volley) for volley in hammer_of_wrath(chargers, facing_touched(squad))]

    def _due(self, squad: Squad, step: int) -> list[Blows]:
        """Planned before any of the step is rolled. A model slowed in mid-fight still strikes once."""
        this_round = self.combat.rounds[squad.lead.id]
        due: list[Blows] = []
        ranks: list[tuple[Volley, Shots, list[Figure]]] = []
        for figure in [f for f in self.waiting if f.wounds and f.troop in squad.troops]:
            volley, shots, _ = blows_of(figure, this_round, self.play.ruleset)
            if volley.step < step:
                continue
            self.waiting.remove(figure)
            weapon = weapon_in_hand(figure, this_round.weapons)
            self.play.not_automated |= dict.fromkeys(not_automated(weapon.rules))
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
                due += [Blows(squad, one, figure) for one in gathered([(volley, shots, [figure])])]
            else:
                ranks.append((volley, shots, [figure]))
        return due + [Blows(squad, volley) for volley in gathered(ranks)]

    def target_of(self, blows: Blows) -> Squad | None:
        """A duellist's blows go on its rival, and spill over. Other blows come to a duellist last."""
        duellists = self.combat.duellists
        rivals = (f for f in duellists if f.wounds and f.troop.side != blows.squad.lead.side)
        rival = next(rivals, None) if blows.duellist else None
        if rival is not None:
            theirs = self.combat.squad_of(rival).crew()
            return Squad(theirs.troops, list(dict.fromkeys([rival, *theirs.figures])), champion=rival)
        enemies = [enemy.crew() for enemy in self.combat.enemies_of(blows.squad) if enemy.crew().living]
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
                resolve_volley(referee, blows.volley, target, self.exposures[target.lead.id])

    def _sweep(self, blows: Blows) -> None:
        """Everyone in contact, friend or foe, takes one hit a sweep, and none passes on."""
        pool = blows.volley.shots[0]
        for group in alike([figure for figure in blows.swept if figure.wounds and not figure.is_gun]):
            squad = self.combat.squad_of(group[0])
            volley = automatic_hits(blows.volley, pool.bearers[0], pool.each.plus * len(group))
            exposure = self.exposures[squad.lead.id]
            resolve_volley(self.play.referee, volley, squad.only(group), exposure, stays_on_models=True)


def alike(figures: list[Figure]) -> list[list[Figure]]:
    """Models that can share a pool of dice. Each vehicle stands alone."""
    groups: dict[object, list[Figure]] = {}
    for figure in figures:
        groups.setdefault(figure if figure.is_vehicle else (figure.troop, figure.model), []).append(figure)
    return list(groups.values())
