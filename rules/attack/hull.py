"""Hits on vehicles: penetration, saves and the damage table."""

from collections.abc import Sequence

from msgspec.structs import replace

from .. import vehicles
from ..dice import FACES, Need
from ..squad import Figure, Squad, Troop
from ..vehicles import DAMAGE_TABLE, GLANCE, NOTHING, WRECKED, Penetration
from .questions import NeedRoll
from .referee import Referee, Tested, Wreck, describe
from .volley import (
    Exposure,
    Volley,
    Wound,
    damage_result,
    facing_struck,
    fixed_result,
    ordinary_wound,
    table_modifier,
    to_penetrate,
    to_save,
    wound_on_a_six,
)
from .working import step_of

_METHODS = {
    "one": "S {strength} + D6 against {armour}",
    "sum": "S {strength} + 2D6 against {armour}",
    "higher": "S {strength} + the higher of two D6 against {armour}",
    "haywire": "Haywire: 2-5 glances, 6 penetrates",
    "graviton": "Graviton: a 6 destroys the drive",
}


class Hull:
    """One volley's hits on a vehicle or a squadron, and what they came to."""

    def __init__(self, referee: Referee, volley: Volley, target: Squad, exposure: Exposure) -> None:
        self.referee, self.volley, self.target, self.exposure = referee, volley, target, exposure
        self.firer = volley.shots[0].bearers[0].troop
        self.lone = target.living[0] if len(target.living) == 1 else None
        self.telling = self.unsaved = self.score = 0
        self.results: list[int] = []

    def _nearest(self) -> Figure | None:
        """A lone vehicle takes every hit of a weapon, even once it is destroyed."""
        return self.lone or next(iter(self.target.living), None)

    def take(self, hits: int) -> None:
        if self.volley.traits.destroyer:
            self._destroyer(hits)
            return
        while hits and (vehicle := self._nearest()):
            kinds = {
                (to_penetrate(v, self.volley, self.exposure), v.iv, v.traits.open_topped)
                for v in self.target.living
            }
            batch = 1 if len(kinds) > 1 else hits
            hits -= batch
            self.suffer(self._penetrate(vehicle, batch))

    def suffer(self, margins: Sequence[int]) -> None:
        """Glances and penetrations, before saves."""
        self.telling += len(margins)
        if not margins or not (vehicle := self._nearest()):
            return
        saved = self._saves(vehicle, ordinary_wound(self.volley), len(margins))
        if saved.counted:
            # A count does not say which hits were saved. The lightest fail: the doubt goes to the defender.
            margins = sorted(margins)
        unsaved = [margin for margin, passed in zip(margins, saved.passes, strict=True) if not passed]
        self.unsaved += len(unsaved)
        rolled = 0 if fixed_result(self.volley) else len(unsaved)
        text = "; ".join(dict.fromkeys(self._table_line(vehicle, margin) for margin in unsaved))
        faces = self.referee.faces("damage", self.firer, rolled, f"Damage: {text}", self.volley.weapon)
        for margin, face in zip(unsaved, faces or [1] * len(unsaved), strict=True):
            if struck := self._nearest():
                self.score += 1 if margin == GLANCE else 2
                result = damage_result(struck, self.volley, margin, face, self.referee.ruleset)
                self.results.append(
                    apply_result(self.referee, struck, result, self.firer, self.volley.weapon)
                )

    def _table_line(self, vehicle: Figure, margin: int) -> str:
        if margin == GLANCE:
            return "a glance, D3 for 1, 3 or 5"
        modifier = table_modifier(vehicle, self.volley, margin, self.referee.ruleset)
        return f"a penetration by {margin} at Pen {self.volley.pen}, D6{f'{modifier:+}' if modifier else ''}"

    def _saves(self, vehicle: Figure, wound: Wound, count: int) -> Tested:
        save = to_save(vehicle, self.volley, wound, self.exposure)
        if not save.rating:
            if count:
                self.referee.certain("save", self.volley.weapon, count, "No save is possible")
            return Tested([False] * count)
        troop, weapon = self.target.lead, self.volley.weapon
        return self.referee.test("save", troop, count, save.need, save.why, weapon, counted="failed")

    def _destroyer(self, hits: int) -> None:
        referee, weapon = self.referee, self.volley.weapon
        tested = referee.test("wound", self.firer, hits, Need(2), "Destroyer", weapon, also=("sixes",))
        self.telling += tested.passed
        sixes = len(tested.sixes)
        self._tear(ordinary_wound(self.volley), tested.passed - sixes)
        self._tear(wound_on_a_six(self.volley), sixes)

    def _tear(self, wound: Wound, count: int) -> None:
        while count and (living := self.target.living):
            batch = 1 if len({vehicle.iv for vehicle in living}) > 1 else count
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
        facing = facing_struck(vehicle, self.volley, self.exposure)
        text = _METHODS[roll.method].format(strength=roll.strength, armour=f"{facing} armour {roll.armour}")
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


def apply_result(referee: Referee, vehicle: Figure, result: int, roller: Troop, weapon: str = "") -> int:
    """One row of the damage table. Returns the row that it turned out to be."""
    troop = vehicle.troop
    mounts = {vehicle.mount(position): (position, w) for position, w in reversed(vehicle.weapons())}
    if result == vehicles.WEAPON_DESTROYED and not mounts:
        result = vehicles.DRIVE_DESTROYED
    referee.note(troop, f"{vehicle.name}: result {result}, {DAMAGE_TABLE[result].name}", "result", weapon)
    if result >= WRECKED:
        wreck(referee, vehicle, result)
    if not vehicle.wounds:
        return result
    lose_hull_points(referee, vehicle, vehicles.hull_points_lost(result, referee.ruleset))
    if not vehicle.wounds:
        return result
    until = referee.clock.end_of_next_turn(troop.side)
    if result == vehicles.WEAPON_DAMAGED:
        vehicle.gain("weapon_damaged", until)
    elif result == vehicles.WEAPON_DESTROYED:
        carried = sorted(mounts.values(), key=lambda pair: pair[0])
        names = [w.profile_of or w.name for _, w in carried]
        pick = _at_random(referee, roller, names, weapon)
        vehicle.gain("weapon_destroyed", value=carried[pick][0])
        referee.note(troop, f"{vehicle.name} loses its {names[pick]}", weapon=weapon)
    elif result == vehicles.DRIVE_DAMAGED:
        vehicle.gain("drive_damaged", until)
    elif result == vehicles.CREW_COMPROMISED:
        vehicle.gain("crew_compromised")
    elif not is_zooming(vehicle):
        vehicle.gain("immobilised")
    elif (
        referee.faces("crash", troop, 1, "A zooming flyer crashes on 1-2", weapon)[0]
        <= vehicles.CRASHES_UP_TO
    ):
        wreck(referee, vehicle, WRECKED)
    else:
        vehicle.gain("drive_damaged", until)
    return result


def _at_random(referee: Referee, roller: Troop, names: list[str], weapon: str) -> int:
    """A fair pick with D6s: the dice are digits, rolled again if they fall in the uneven remainder."""
    dice = next(number for number in range(4) if 6**number >= len(names))
    share = 6**dice // len(names)
    text = f"Which weapon is lost, in order: {', '.join(names)}"
    while True:
        faces = referee.faces("random_weapon", roller, dice, text, weapon)
        pick = sum((face - 1) * 6**place for place, face in enumerate(reversed(faces))) // share
        if pick < len(names):
            return int(pick)


def is_zooming(vehicle: Figure) -> bool:
    return vehicle.troop.unit.type == "flyer" and not vehicle.has("hovering")


def lose_hull_points(referee: Referee, vehicle: Figure, points: int) -> None:
    if points >= vehicle.wounds:
        referee.note(vehicle.troop, f"{vehicle.name} has no hull points left, and is wrecked", "result")
        wreck(referee, vehicle, WRECKED)
    else:
        vehicle.wounds -= points


def wreck(referee: Referee, vehicle: Figure, result: int) -> None:
    """Of several ends, the worst applies once."""
    vehicle.wounds = 0
    for place, earlier in enumerate(referee.wrecks):
        if earlier.vehicle is vehicle:
            referee.wrecks[place] = earlier._replace(result=max(result, earlier.result))
            return
    referee.wrecks.append(Wreck(vehicle, result, is_zooming(vehicle)))
