"""Wounds on models that are not vehicles: one at a time to the nearest, until it dies."""

from collections import deque
from collections.abc import Sequence

from ..dice import Need
from ..squad import Figure, Squad
from .referee import Referee
from .run import Run
from .volley import Exposure, Needed, Volley, Wound, evasion_of, slays_outright, to_feel_no_pain, to_save


class Allocation:
    """`count` wounds of one kind. `pinned` names a model for each, where hits stay on their models."""

    def __init__(
        self,
        referee: Referee,
        volley: Volley,
        wound: Wound,
        count: int,
        target: Squad,
        exposure: Exposure,
        pinned: Sequence[Figure] | None = None,
    ) -> None:
        self.referee, self.volley, self.wound, self.count = referee, volley, wound, count
        self.target, self.exposure, self.pinned = target, exposure, pinned
        self.queue = deque(target.living)
        self.per_unit = referee.ruleset.evasion == "per_unit"
        self.allocated: dict[Figure, None] = {}
        self.looks_out = exposure.look_out and pinned is None and target.champion is None

    def _evasion(self, figure: Figure) -> int:
        spent = bool(self.allocated) if self.per_unit else figure in self.allocated
        rating = 0 if spent else evasion_of(figure, self.volley, self.referee.ruleset)
        return 0 if rating and figure.has("evaded") else rating

    def _save(self, figure: Figure, evasion: int) -> Needed:
        save = to_save(figure, self.volley, self.wound, self.exposure, evasion)
        return Needed(save.need, save.why)

    def _pain(self, figure: Figure) -> Needed:
        return Needed(to_feel_no_pain(figure, self.volley), "Feel No Pain")

    def _in_reach(self) -> list[Figure]:
        """The models that these wounds could come to."""
        if self.pinned is not None:
            return list(dict.fromkeys(self.pinned))
        reached, left = [], self.count
        for figure in self.queue:
            reached.append(figure)
            at_once = slays_outright(figure, self.volley) or self.wound.damage.dice
            left -= 0 if self.looks_out and figure.is_character else 1 if at_once else figure.wounds
            if left <= 0:
                break
        return reached

    def _saves_in(self, reached: list[Figure]) -> list[Needed]:
        saves = []
        for place, figure in enumerate(reached):
            evasion = 0 if self.per_unit and place and not self.looks_out else self._evasion(figure)
            saves.append(self._save(figure, evasion))
            if evasion and self.count > 1:
                saves.append(self._save(figure, 0))
        return list(dict.fromkeys(saves))

    def _nearest(self, number: int) -> Figure | None:
        if self.pinned is not None:
            return self.pinned[number] if self.pinned[number].wounds else None
        while self.queue and not self.queue[0].wounds:
            self.queue.popleft()
        return self.queue[0] if self.queue else None

    def _after_look_out(self, figure: Figure, run: Run, most: int) -> Figure:
        if not self.looks_out or not figure.is_character or figure.has("duelling"):
            return figure
        others = [f for f in self.queue if f.wounds and f is not figure and not f.has("duelling")]
        if others and run.passes(_look_out(figure), most):
            return next((other for other in others if not other.is_character), others[0])
        return figure

    def resolve(self) -> int:
        """Take them all. Returns how many went unsaved."""
        if not self.count or not self.queue:
            return 0
        referee, troop, weapon = self.referee, self.target.lead, self.volley.weapon
        reached = self._in_reach()
        needs = self._saves_in(reached)
        if not any(needed.need.possible for needed in needs):
            referee.certain("save", weapon, self.count, "No save is possible")
        saves = Run(referee, "save", troop, weapon, needs, self.count, "failed")
        failures = None if saves.decided is None else saves.decided.count(False)
        if not any(needed.need.possible for needed in needs):
            failures = self.count
        pain = Run(referee, "feel_no_pain", troop, weapon, [self._pain(f) for f in reached], failures)
        look_out = Run(referee, "look_out", troop, weapon, [_look_out(f) for f in reached if f.is_character])
        unsaved = 0
        for number in range(self.count):
            most = self.count - number
            if (figure := self._nearest(number)) is None:
                continue
            figure = self._after_look_out(figure, look_out, most)
            save = self._save(figure, self._evasion(figure))
            self.allocated[figure] = None
            if not saves.passes(save, most) and not pain.passes(self._pain(figure), most):
                unsaved += 1
                self._harm(figure)
        for run in (look_out, saves, pain):
            run.close()
        self._spend_evasion()
        return unsaved

    def _harm(self, figure: Figure) -> None:
        referee, volley = self.referee, self.volley
        if slays_outright(figure, volley):
            if figure.wounds > 1:
                referee.note(figure.troop, f"Instant Death slays {figure.name}", weapon=volley.weapon)
            figure.wounds = 0
        else:
            damage = self.wound.damage
            if damage.dice and figure.wounds > damage.plus + damage.dice:
                dealer = volley.shots[0].bearers[0].troop
                figure.wounds -= min(
                    figure.wounds, referee.amount("damage", dealer, damage, "Wounds", volley.weapon)
                )
            else:
                figure.wounds -= min(figure.wounds, damage.plus + damage.dice)
        if figure.wounds and volley.traits.concussive:
            figure.gain("concussed", referee.clock.end_of_next_assault)
        if not figure.wounds:
            figure.troop.abandon_guns()

    def _spend_evasion(self) -> None:
        ruleset, until = self.referee.ruleset, self.referee.clock.end_of_game_turn
        evaders = [figure for figure in self.target.living if evasion_of(figure, self.volley, ruleset)]
        if self.per_unit and evaders:
            self.target.gain("evaded", until)
            return
        for figure in evaders:
            if figure in self.allocated:
                figure.gain("evaded", until)


def _look_out(character: Figure) -> Needed:
    return Needed(Need(character.traits.look_out_on), f"Look Out, Sir for {character.name}")
