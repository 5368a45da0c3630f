"""A unit at full strength as a target: what one hit from any weapon does to it, on average."""

from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

from ...attack.needs import to_wound
from ...attack.volley import Exposure, Volley, follow_up
from ...core.dice import Need
from ...odds.one_hit import share_of_sixes
from ...odds.target import by_strength
from ...system.matchup import kinds_in
from ...system.squads import Squad
from ...system.table_units import Figure
from .models import chance_to_return, life_of
from .vehicles import VehicleLife


class Means(NamedTuple):
    """What an attack, or one hit of it, comes to on average."""

    hits: float = 0.0
    wounds: float = 0.0
    """Against a vehicle, glances and penetrations."""
    unsaved: float = 0.0
    """After saves, evasion and Feel No Pain."""
    loss: float = 0.0
    """The share of the target that is removed for good, or of a vehicle's fire that is silenced."""

    def plus(self, other: "Means", times: float = 1.0) -> "Means":
        hits, wounds, unsaved, loss = other
        return Means(
            self.hits + hits * times,
            self.wounds + wounds * times,
            self.unsaved + unsaved * times,
            self.loss + loss * times,
        )


class ValuedTarget:
    """Its hits are spread over a whole unit's life, so the order of a mixed unit's models does not count."""

    def __init__(self, squad: Squad) -> None:
        self.squad = squad
        firsts: dict[Hashable, Figure] = {}
        self._counts = Counter(firsts.setdefault(_kind_of(figure), figure) for figure in squad.figures)
        self._kinds = kinds_in(self._counts)
        self._returns = {figure: chance_to_return(squad, figure) for figure in self._counts}
        self._hulls = {figure: VehicleLife(figure) for figure in self._counts if figure.is_vehicle}
        self._wounds = sum(figure.full for figure in squad.figures)
        self._known: dict[Hashable, Means] = {}

    def hit_by(self, volley: Volley, weapon: Hashable, exposure: Exposure) -> Means:
        """Returns the means of one hit. `weapon` is equal for volleys that differ only in name and aim."""
        defence = volley.defence
        key = (
            weapon,
            defence and (defence.cover, *map(defence.changes, self._kinds)),
            exposure[: 3 if self._hulls else 2],
        )
        if (means := self._known.get(key)) is None:
            means = Means()
            for one, chance in (
                by_strength(volley, self.squad.rulebook) if volley.strength_dice.dice else ((volley, 1),)
            ):
                means = means.plus(self._followed_up(one, exposure), chance)
            self._known[key] = means
        return means

    def _followed_up(self, volley: Volley, exposure: Exposure) -> Means:
        means = self._one_hit(volley, exposure)
        if self._hulls or not (more := follow_up(volley)):
            return means
        hits = means.loss * self._wounds * Need(more.on).chance * more.each.mean
        return means.plus(self._one_hit(more.volley, exposure), hits)

    def _one_hit(self, volley: Volley, exposure: Exposure) -> Means:
        wounding, sixes = 1.0, 0.0
        if volley.traits.destroyer or not self._hulls:
            need = to_wound(volley, self.squad).need
            if not (wounding := need.chance):
                return Means(1.0)
            sixes = share_of_sixes(volley, need)
        hits = wounds = unsaved = 0.0
        for figure, count in self._counts.items():
            if self._hulls:
                harming, takes, fails = self._hulls[figure].against(volley, exposure, sixes)
            else:
                harming, (takes, fails) = 1.0, life_of(figure, volley, exposure, sixes, self._returns[figure])
            if harming:
                hits += count * takes / harming / wounding
                wounds += count * takes
                unsaved += count * fails
            else:
                return Means(1.0)
        return Means(1.0, wounds / hits, unsaved / hits, 1 / hits)


def _kind_of(figure: Figure) -> Hashable:
    """Returns the same for models that meet every attack alike."""
    one = figure.listed
    if figure.is_vehicle:
        return id(one)
    return figure.rules, one.t, one.w, one.i, one.av, one.iv, one.armour, one.save, one.invulnerable
