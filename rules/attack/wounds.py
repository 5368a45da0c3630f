"""Wounds on models that are not vehicles: one at a time to the nearest, until it dies."""

from collections import deque
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Literal

from ..core.dice import Need
from ..revisions import Fix
from ..system.squads import Squad
from ..system.table_units import Figure
from .counts import Rolls
from .needs import Needed, evasion_of, slays_outright, to_feel_no_pain, to_save
from .one_at_a_time import OneAtATime
from .referee import Referee
from .volley import Exposure, Volley, Wound, with_wound


class Allocation:
    """`count` wounds of one kind. `assigned` names a model for each, where hits stay on their models."""

    def __init__(
        self,
        referee: Referee,
        volley: Volley,
        wound: Wound,
        count: int,
        target: Squad,
        exposure: Exposure,
        assigned: Sequence[Figure] | None = None,
    ) -> None:
        self.referee, self.volley, self.wound, self.count = referee, with_wound(volley, wound), wound, count
        self.target, self.exposure, self.assigned = target, exposure, assigned
        self.queue = deque(target.living)
        self.per_unit = referee.rulebook.ruleset.evasion == "per_unit"
        self.allocated: dict[Figure, None] = {}
        self.looks_out = exposure.look_out and assigned is None and target.champion is None
        self.counts_dice = referee.rulebook.has(Fix.COUNTS_ARE_OF_DICE)

    def _evasion(self, figure: Figure) -> int:
        spent = bool(self.allocated) if self.per_unit else figure in self.allocated
        rating = 0 if spent else evasion_of(figure, self.volley, self.referee.rulebook)
        return 0 if rating and figure.has("evaded") else rating

    def _save(self, figure: Figure, evasion: int) -> Needed:
        save = to_save(figure, self.volley, self.wound, self.exposure, evasion)
        return Needed(save.need, save.why)

    def _pain(self, figure: Figure) -> Needed:
        return Needed(to_feel_no_pain(figure, self.volley), "Feel No Pain")

    def _in_reach(self, wounds: int) -> list[Figure]:
        """The models that so many wounds could come to."""
        if self.assigned is not None:
            return list(dict.fromkeys(self.assigned))
        reached, left = [], wounds
        for figure in self.queue:
            reached.append(figure)
            at_once = slays_outright(figure, self.volley) or self.wound.damage.most > 1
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

    def _run(
        self,
        step: str,
        needs: Sequence[Needed],
        dice: int | None = None,
        counted: Literal["passed", "failed"] = "passed",
        line: Sequence[Rolls] = (),
    ) -> OneAtATime:
        return OneAtATime(
            self.referee, step, self.target.lead, self.volley.weapon, needs, dice, counted, line
        )

    def _only_some_roll(self, needs: Sequence[Needed]) -> bool:
        return self.counts_dice and len({needed.need.possible for needed in needs}) == 2

    def _order_matters(self, reached: list[Figure]) -> bool:
        """Returns whether other dice decide which model the next wound comes to."""
        passed_on = self.looks_out and any(figure.is_character for figure in reached)
        return passed_on or (self.wound.damage.most > 1 and any(figure.wounds > 1 for figure in reached))

    def _line(self, reached: list[Figure], need: Callable[[Figure, int], Needed]) -> list[Rolls]:
        """Returns which of the wounds that these models have to lose get a roll. `need` takes an evasion."""
        line = []
        for place, figure in enumerate(reached):
            evasion = 0 if self.per_unit and place else self._evasion(figure)
            first, later = need(figure, evasion).need.possible, need(figure, 0).need.possible
            others = 0 if slays_outright(figure, self.volley) else figure.wounds - 1
            line += [Rolls(first, later), *[Rolls(later, later)] * others]
        return line

    def _saves(self, reached: list[Figure]) -> OneAtATime:
        needs = self._saves_in(reached)
        if not any(needed.need.possible for needed in needs):
            self.referee.certain("save", self.volley.weapon, self.count, "No save is possible")
        if not self._only_some_roll(needs):
            return self._run("save", needs, self.count, "failed")
        if self._order_matters(reached) or any(self._pain(figure).need.possible for figure in reached):
            return self._run("save", needs)
        return self._run("save", needs, self.count, "failed", self._line(reached, self._save))

    def _pains(self, reached: list[Figure], saves: OneAtATime) -> OneAtATime:
        failures = None if saves.decided is None else saves.decided.count(False)
        if not any(needed.need.possible for needed in saves.needs):
            failures = self.count
        if failures and self.counts_dice:
            reached = self._in_reach(failures)
        needs = [self._pain(figure) for figure in reached]
        if not self._only_some_roll(needs):
            return self._run("feel_no_pain", needs, failures)
        if self._order_matters(reached):
            return self._run("feel_no_pain", needs)
        line = self._line(reached, lambda figure, evasion: self._pain(figure))
        return self._run("feel_no_pain", needs, failures, line=line)

    def _harmless(self, saves: OneAtATime, pain: OneAtATime) -> set[int]:
        """Returns the wounds that a count says were stopped. It does not matter who took them."""
        if not (self.counts_dice and (saves.by_count or pain.by_count)):
            return set()
        shrugged = iter(pain.decided or ())
        saved = saves.decided or [False] * self.count
        return {number for number, passed in enumerate(saved) if passed or next(shrugged, False)}

    def _nearest(self, number: int) -> Figure | None:
        if self.assigned is not None:
            return self.assigned[number] if self.assigned[number].wounds else None
        while self.queue and not self.queue[0].wounds:
            self.queue.popleft()
        return self.queue[0] if self.queue else None

    def _after_look_out(self, figure: Figure, run: OneAtATime, most: int, which: str) -> Figure:
        if not self.looks_out or not figure.is_character or figure.has("duelling"):
            return figure
        others = (f for f in self.queue if f.wounds and f is not figure and not f.has("duelling"))
        if (nearest := next(others, None)) and run.passes(_look_out(figure, which), most):
            return next((other for other in chain([nearest], others) if not other.is_character), nearest)
        return figure

    def resolve(self) -> int:
        """Take them all. Returns how many went unsaved."""
        if not self.count or not self.queue:
            return 0
        reached = self._in_reach(self.count)
        saves = self._saves(reached)
        pain = self._pains(reached, saves)
        harmless = self._harmless(saves, pain)
        characters = [figure for figure in reached if figure.is_character]
        which = ", on each wound that got through" if harmless else ""
        look_out = self._run("look_out", [_look_out(figure, which) for figure in characters])
        unsaved, in_doubt = 0, self.count - len(harmless)
        for number in range(self.count):
            most = self.count - number
            if (figure := self._nearest(number)) is None:
                continue
            if number not in harmless:
                figure = self._after_look_out(figure, look_out, in_doubt, which)
                in_doubt -= 1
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
                referee.note(figure.unit, f"Instant Death slays {figure.name}", weapon=volley.weapon)
            figure.wounds = 0
        else:
            damage = self.wound.damage
            if damage.dice and figure.wounds > damage.plus + damage.dice:
                dealer = volley.shots[0].bearers[0].unit
                figure.wounds -= min(
                    figure.wounds, referee.amount("damage", dealer, damage, "Wounds", volley.weapon)
                )
            else:
                figure.wounds -= min(figure.wounds, damage.plus + damage.dice)
        if figure.wounds and volley.traits.concussive:
            figure.gain("concussed", referee.clock.end_of_next_assault)
        if not figure.wounds:
            figure.unit.abandon_guns()

    def _spend_evasion(self) -> None:
        rulebook, until = self.referee.rulebook, self.referee.clock.end_of_game_turn
        always = self.volley.defence and self.volley.defence.spends_evasion
        evaders = (
            figure
            for figure in self.target.figures
            if figure.wounds and (self.per_unit or figure in self.allocated)
            if always or evasion_of(figure, self.volley, rulebook)
        )
        if not self.per_unit:
            for figure in list(evaders):
                figure.gain("evaded", until)
        elif next(evaders, None):
            self.target.gain("evaded", until)


def _look_out(character: Figure, which: str) -> Needed:
    return Needed(Need(character.traits.look_out_on), f"Look Out, Sir for {character.name}{which}")
