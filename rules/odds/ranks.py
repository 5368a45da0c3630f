"""A target that is not a vehicle. Wounds go to the nearest model, so a state is how many have been lost.

Where anyone can evade, each state is two: the nearest model's evasion (or the unit's) unspent, and spent.
"""

from itertools import accumulate

import numpy as np

from ..attack.needs import evasion_of, to_wound
from ..attack.volley import (
    Engagement,
    FollowUp,
    Volley,
    Wound,
    follow_up,
    ordinary_wound,
    wound_on_a_six,
)
from ..core.dice import Need
from ..rulebook import Rulebook
from ..system.squads import Squad
from ..system.table_units import Figure
from .chain import CALL, Budget, Chain, Chances, Places, after_hits
from .one_hit import WoundOdds, wound_odds
from .rolls import follow_up_hits, mean, passes_on_six, times, totals
from .target import Aim, Played, Target, aim_at


class Ranks(Target):
    def __init__(
        self, engagement: Engagement, rulebook: Rulebook, budget: Budget, *, whole: bool = False
    ) -> None:
        """`whole` keeps states that the attack cannot reach from its start, for a caller who starts there."""
        super().__init__(engagement, rulebook, budget)
        most = sum(
            v.most_hits * v.most_per_hit * (1 + max(s.extra_hits_on_six for s in v.shots))
            for v in engagement.volleys
        )
        self.abandoned = self._guns_behind_crews()
        """By the crewman with whose death they are lost."""
        behind = {gun for guns in self.abandoned.values() for gun in guns}
        self.exposed = [figure for figure in self.living if figure not in behind][: None if whole else most]
        """The models that any wound can reach."""
        self.first = [0, *accumulate(figure.wounds for figure in self.exposed)]
        """Wounds lost when each becomes the nearest."""
        self.per_unit = rulebook.ruleset.evasion == "per_unit"
        shots = {
            volley.defence: volley for volley in engagement.volleys if volley.kind == "shooting"
        }.values()
        budget.spend(CALL * len(self.exposed) + 200 * self.first[-1])
        self.kinds = [_kind(figure) for figure in self.exposed]
        samples = dict(zip(self.kinds, self.exposed, strict=True))
        evades = any(evasion_of(figure, shot, rulebook) for shot in shots for figure in samples.values())
        self.width = 2 if evades else 1
        self.end = self.first[-1] * self.width
        self.size = self.end + self.width
        states = [figure.wounds * self.width for figure in self.exposed]
        self.nearest: Places = np.arange(len(self.first)).repeat([*states, self.width])
        last = len(self.living) - 1
        while last > 0 and self.living[last - 1].model is self.living[-1].model:
            last -= 1
        self.uniform_from = len(self.living) if behind else last
        """From here back the models are all alike, and so are their majorities."""

    def _guns_behind_crews(self) -> dict[Figure, list[Figure]]:
        abandoned = {}
        for unit in (unit for unit in self.squad.units if unit.profile.type == "artillery"):
            places = {figure: place for place, figure in enumerate(self.living)}
            crew = [figure for figure in unit.living if not figure.is_gun]
            if crew and all(figure in places for figure in crew):
                last = max(crew, key=places.__getitem__)
                abandoned[last] = [f for f in unit.living if places.get(f, len(places)) > places[last]]
        return abandoned

    def left(self, place: int) -> list[Figure]:
        """The models that are alive when this many of the exposed have died."""
        if not self.abandoned:
            return self.living[place:]
        gone = {lost for figure in self.exposed[:place] for lost in (figure, *self.abandoned.get(figure, ()))}
        return [figure for figure in self.living if figure not in gone]

    def start(self) -> Chances:
        mass = np.zeros((1, self.size))
        mass[0, self._arrival(0, self.squad.has("evaded"))] = 1
        return mass

    def standing(self, mass: Chances) -> float:
        return float(mass[0, : self.end].sum())

    def losses(self) -> tuple[Places, Places]:
        models, wounds = self.nearest.copy(), np.arange(self.size) // self.width
        for place, figure in enumerate(self.exposed if self.abandoned else ()):
            if guns := self.abandoned.get(figure):
                models[self.nearest > place] += len(guns)
                wounds[self.nearest > place] += sum(gun.wounds for gun in guns)
        return models, wounds

    def _arrival(self, place: int, unit_spent: bool) -> int:
        """The state in which this model has just become the nearest."""
        if self.width == 1:
            return self.first[place]
        if self.per_unit or place == len(self.exposed):
            return 2 * self.first[place] + unit_spent * self.per_unit
        return 2 * self.first[place] + self.exposed[place].has("evaded")

    def _wound_odds(self, figure: Figure, volley: Volley, wound: Wound) -> WoundOdds:
        evasion = evasion_of(figure, volley, self.rulebook) if self.width == 2 else 0
        return wound_odds(figure, volley, wound, self.exposure, evasion)

    def _chain(self, volley: Volley, wound: Wound) -> Chain:
        width, damage = self.width, totals(wound.damage)
        samples = dict(zip(self.kinds, self.exposed, strict=True))
        self.budget.spend(10 * CALL * len(samples) + self.size * (2 + len(damage)) * 1700)
        odds = {kind: self._wound_odds(figure, volley, wound) for kind, figure in samples.items()}
        spends = width == 2 and volley.kind == "shooting"
        edges = [(state, state, 1.0) for state in range(self.end, self.size)]
        for place, kind in enumerate(self.kinds):
            plain, evading, slays = odds[kind]
            gone = self.first[place + 1]
            for flag, unsaved in enumerate((evading, plain)[-width:]):
                spent = int(flag or spends)
                slain = self._arrival(place + 1, bool(spent))
                for lost in range(self.first[place], gone):
                    state = lost * width + flag
                    edges += [(state, lost * width + spent, 1 - unsaved), (state, self.size, unsaved)]
                    for more, chance in damage:
                        end = slain if slays or lost + more >= gone else (lost + more) * width + spent
                        edges.append((state, end, unsaved * chance))
        source, end_states, edge_chances = zip(*edges, strict=True)
        return Chain(source, end_states, edge_chances, self.size)

    def _cases(self, volley: Volley, places: list[int]) -> dict[tuple[Aim, Need], list[int]]:
        """Nearest models, grouped by the numbers needed: majorities are of those alive as a volley starts."""
        cases: dict[tuple[Aim, Need], list[int]] = {}
        champion, key = self.squad.champion, None
        for count, place in enumerate(places):
            if key is None or champion or places[count - 1] < self.uniform_from:
                left = self.left(place)
                self.budget.spend(5 * CALL + (len(left) + len(volley.shots)) * 1000)
                squad = Squad(self.squad.units, left, champion if champion in left else None)
                key = (aim_at(volley, squad), to_wound(volley, squad).need)
            cases.setdefault(key, []).append(place)
        return cases

    def _play(self, mass: Chances, volley: Volley, hits: Chances | None) -> Played:
        played, more = self._play_once(mass, volley, hits), follow_up(volley)
        return self._followed_up(mass, volley, hits, played, more) if more else played

    def _followed_up(
        self, mass: Chances, volley: Volley, hits: Chances | None, first: Played, more: FollowUp
    ) -> Played:
        """The hits that follow depend on the wounds just lost, so each state is played from by itself."""
        starts = np.flatnonzero(mass.any(axis=0))
        self.budget.spend(len(starts) * self.size * 100)
        ends = self._play_once(np.eye(self.size)[starts], volley, hits).mass
        lost = np.arange(self.size) // self.width - starts[:, None] // self.width
        each = follow_up_hits(more)
        after, wounds, unsaved = np.zeros_like(mass), first.wounds, first.unsaved
        for number in np.unique(lost[ends > 0]).tolist():
            again = self._play_once(
                mass[:, starts] @ (ends * (lost == number)), more.volley, times(each, number)
            )
            after, wounds, unsaved = after + again.mass, wounds + again.wounds, unsaved + again.unsaved
        return Played(after, first.hits, wounds, unsaved)

    def _play_once(self, mass: Chances, volley: Volley, hits: Chances | None) -> Played:
        occupied = mass[:, : self.end].any(axis=0)
        cases = self._cases(volley, list(dict.fromkeys(self.nearest[: self.end][occupied].tolist())))
        ordinary, six = ordinary_wound(volley), wound_on_a_six(volley)
        chain = self._chain(volley, ordinary)
        late = self._chain(volley, six) if six != ordinary else None
        after = np.zeros((len(mass), self.size + 1))
        after[:, self.end : -1] = mass[:, self.end :]
        mean_hits = mean_wounds = 0.0
        for (aim, need), places in cases.items():
            part = np.zeros(after.shape)
            part[:, : self.end] = mass[:, : self.end]
            if len(cases) > 1:
                part[:, :-1] *= np.isin(self.nearest, places)
            scored = self._hits(volley, aim) if hits is None else hits
            sixes = passes_on_six(need) if late else 0.0
            steps = (chain, need.chance - sixes), (late, sixes) if late and sixes else None
            after += after_hits(part, scored, *steps, self.budget)
            share = float(part[0].sum()) * mean(scored)
            mean_hits, mean_wounds = mean_hits + share, mean_wounds + share * need.chance
        return Played(after[:, :-1], mean_hits, mean_wounds, float(after[0, -1]))


def _kind(figure: Figure) -> tuple[int, int, int]:
    """The same for models that take a wound alike."""
    return id(figure.unit), id(figure.model), figure.initiative if figure.unit.effects else 0
