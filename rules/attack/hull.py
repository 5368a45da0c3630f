"""Hits on vehicles: the rolls to penetrate, to save and on the damage table."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from ..core.dice import FACES, Need
from ..revisions import Fix
from ..system import vehicles
from ..system.squads import Squad
from ..system.table_units import Figure
from ..system.vehicles import GLANCE, NOTHING, Penetration
from .needs import always_immobilises, damage_rows, facing_struck, table_modifier, to_penetrate, to_save
from .questions import NeedRoll
from .referee import Referee, Tested, describe
from .vehicle_damage import apply_result, lose_hull_points
from .volley import Exposure, Volley, Wound, ordinary_wound, wound_on_a_six
from .working import step_of

_METHODS = {
    "one": "S {strength} + D6 against {armour}",
    "sum": "S {strength} + 2D6 against {armour}",
    "higher": "S {strength} + the higher of two D6 against {armour}",
    "haywire": "Haywire: 2-5 glances, 6 penetrates",
    "graviton": "Graviton: a 6 destroys the drive",
}


def penetration_in_words(vehicle: Figure, volley: Volley, exposure: Exposure) -> str:
    """Such as "S 3 + D6 against front armour 14"."""
    roll, facing = to_penetrate(vehicle, volley, exposure), facing_struck(vehicle, volley, exposure)
    return _METHODS[roll.method].format(strength=roll.strength, armour=f"{facing} armour {roll.armour}")


class VehicleHits:
    """One volley's hits on a vehicle or a squadron, and what they came to."""

    def __init__(self, referee: Referee, volley: Volley, target: Squad, exposure: Exposure) -> None:
        self.referee, self.volley, self.target, self.exposure = referee, volley, target, exposure
        self.firer = volley.shots[0].bearers[0].unit
        self.lone = target.living[0] if len(target.living) == 1 else None
        self.harming = self.unsaved = self.score = 0
        self.results: list[int] = []

    def _nearest(self) -> Figure | None:
        """Returns the vehicle that is hit next. A lone one takes every hit, even once it is destroyed."""
        return self.lone or next(iter(self.target.living), None)

    def _defences(self, vehicle: Figure) -> object:
        """Equal for vehicles that save alike."""
        return self.volley.stat_of(vehicle, "iv"), self.volley.changes_of(vehicle).roll("save")

    def take(self, hits: int) -> None:
        if self.volley.traits.destroyer:
            self._destroyer(hits)
            return
        while hits and (vehicle := self._nearest()):
            kinds = {
                (
                    to_penetrate(v, self.volley, self.exposure),
                    self._defences(v),
                    self.volley.changes_of(v).traits.open_topped,
                )
                for v in self.target.living
            }
            batch = 1 if len(kinds) > 1 else hits
            hits -= batch
            self.suffer(self._penetrate(vehicle, batch))

    def suffer(self, margins: Sequence[int]) -> None:
        """Plays the saves and the damage for these glances and penetrations."""
        self.harming += len(margins)
        if not margins or not (vehicle := self._nearest()):
            return
        saved = self._saves(vehicle, ordinary_wound(self.volley), len(margins))
        counts_dice = self.referee.rulebook.has(Fix.COUNTS_ARE_OF_DICE)
        if saved.counted and counts_dice:
            saved = self._which_failed(vehicle, margins, saved.passes.count(False))
        elif saved.counted:
            # A count does not say which hits were saved. The lightest fail: the doubt goes to the defender.
            margins = sorted(margins)
        unsaved = [margin for margin, passed in zip(margins, saved.passes, strict=True) if not passed]
        self.unsaved += len(unsaved)
        rolled = 0 if always_immobilises(self.volley) else len(unsaved)
        lines = [self._table_line(vehicle, margin) for margin in unsaved]
        # Where the hits differ, each die has its own line, in order.
        text = "; ".join(lines if counts_dice and len(set(lines)) > 1 else dict.fromkeys(lines))
        faces = self.referee.faces("damage", self.firer, rolled, f"Damage: {text}", self.volley.weapon)
        for margin, face in zip(unsaved, faces or [1] * len(unsaved), strict=True):
            if struck := self._nearest():
                self.score += 1 if margin == GLANCE else 2
                result = damage_rows(struck, self.volley, margin)[face - 1]
                self.results.append(
                    apply_result(self.referee, struck, result, self.firer, self.volley.weapon)
                )

    def _which_failed(self, vehicle: Figure, margins: Sequence[int], failed: int) -> Tested:
        """Returns which hits a count of failed saves let through, asking about the worst kind first."""
        kinds = [min(margin, vehicles.MAX_MARGIN) for margin in margins]
        through, lighter = Counter[int](), len(kinds)
        for kind, hits in sorted(Counter(kinds).items(), reverse=True):
            lighter -= hits
            by = f"{kind}{' or more' * (kind == vehicles.MAX_MARGIN)}"
            text = f"How many of the failed saves were against a penetration by {by}?"
            fewest, most = max(0, failed - lighter), min(failed, hits)
            through[kind] = self.referee.unsaved(vehicle.unit, self.volley.weapon, text, hits, fewest, most)
            failed -= through[kind]
        passes = []
        for kind in kinds:
            passes.append(through[kind] <= 0)
            through[kind] -= 1
        return Tested(passes, counted=True)

    def _table_line(self, vehicle: Figure, margin: int) -> str:
        if margin == GLANCE:
            return "a glance, D3 for 1, 3 or 5"
        modifier = table_modifier(vehicle, self.volley, margin)
        return f"a penetration by {margin} at Pen {self.volley.pen}, D6{f'{modifier:+}' if modifier else ''}"

    def _saves(self, vehicle: Figure, wound: Wound, count: int) -> Tested:
        save = to_save(vehicle, self.volley, wound, self.exposure)
        if not save.rating:
            if count:
                self.referee.certain("save", self.volley.weapon, count, "No save is possible")
            return Tested([False] * count)
        unit, weapon = self.target.lead, self.volley.weapon
        return self.referee.test("save", unit, count, save.need, save.why, weapon, counted="failed")

    def _destroyer(self, hits: int) -> None:
        referee, weapon = self.referee, self.volley.weapon
        tested = referee.test("wound", self.firer, hits, Need(2), "Destroyer", weapon, also=("sixes",))
        self.harming += tested.passed
        sixes = len(tested.sixes)
        self._destroyer_wounds(ordinary_wound(self.volley), tested.passed - sixes)
        self._destroyer_wounds(wound_on_a_six(self.volley), sixes)

    def _destroyer_wounds(self, wound: Wound, count: int) -> None:
        while count and (living := self.target.living):
            batch = 1 if len(set(map(self._defences, living))) > 1 else count
            count -= batch
            for _ in range(self._saves(living[0], wound, batch).passes.count(False)):
                if struck := next(iter(self.target.living), None):
                    self.unsaved += 1
                    self.score += 2
                    lost = self.referee.amount(
                        "damage", self.firer, wound.damage, "Hull points", self.volley.weapon
                    )
                    lose_hull_points(self.referee, struck, lost)

    def _penetrate(self, vehicle: Figure, hits: int) -> list[int]:
        roll = to_penetrate(vehicle, self.volley, self.exposure)
        text = penetration_in_words(vehicle, self.volley, self.exposure)
        if roll.best_margin == NOTHING:
            self.referee.certain("penetrate", self.volley.weapon, 0, f"{text} can do no harm")
            self.referee.note(
                self.firer, describe("penetrate", Need(7), text), "penetrate", self.volley.weapon
            )
            return []
        first = f"{text}, re-rolling failures" if roll.rerolls else text
        margins, final = self._roll(roll, hits, first, "penetrate")
        if roll.rerolls and not final and (failed := margins.count(NOTHING)):
            margins += self._roll(roll, failed, f"Re-rolling failures: {text}", "penetrate_again")[0]
        return [margin for margin in margins if margin != NOTHING]

    def _roll(self, roll: Penetration, hits: int, text: str, step: str) -> tuple[list[int], bool]:
        """A margin for each hit, and whether it was a count, which includes any re-rolls."""
        referee, weapon, firer = self.referee, self.volley.weapon, self.firer
        countable = roll.dice == 1 and not roll.six_adds_d3
        lowest = next(face for face in FACES if roll.margin((face,)) != NOTHING) if countable else 0
        question = NeedRoll(
            step=step,
            text=text if roll.dice == 1 else f"{text}, two dice for each hit",
            dice=hits * roll.dice,
            need=f"{lowest}+" if countable else "",
            counted="passed" if countable else "",
            side=firer.side,
            unit=firer.id,
            weapon=weapon,
        )
        answer = referee.roll(question)
        faces, place = answer.faces, len(referee.working)
        if answer.by == "counts" and (not answer.count or roll.margin((lowest,)) == roll.best_margin):
            margins = [roll.best_margin] * answer.count
        else:
            if answer.by == "counts":
                why = "The faces of those that glanced or penetrated"
                need = replace(
                    question, step="margin", text=why, dice=answer.count, counted="", lowest=lowest
                )
                faces = referee.roll(need).faces
            throws = [faces[start : start + roll.dice] for start in range(0, len(faces), roll.dice)]
            extra = iter(
                referee.faces("rending", firer, roll.extra_dice(faces), "Rending adds D3 to each 6", weapon)
            )
            margins = [roll.margin(t, tuple(next(extra) for _ in range(roll.extra_dice(t)))) for t in throws]
        passed = sum(margin != NOTHING for margin in margins)
        line = step_of(question, answer, passed=passed, need=lowest)
        referee.working.insert(place, replace(line, step="penetrate", faces=faces))
        return margins, answer.by == "counts"
