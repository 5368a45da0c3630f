"""What an attack could do with the best dice, from the same numbers that the resolver rolls against."""

from collections.abc import Sequence
from typing import NamedTuple

from ..core.dice import Amount
from ..system.squads import Squad
from ..system.table_units import Figure
from ..system.vehicles import DAMAGE_TABLE, GLANCE, Harm
from .hull import penetration_in_words
from .needs import damage_rows, slays_outright, to_hit, to_penetrate, to_wound
from .vehicle_damage import harm_to
from .volley import MAX_HITS, Exposure, Volley, ordinary_wound, with_wound, wound_on_a_six


class Claim(NamedTuple):
    """What is said to have been lost, nearest model first."""

    casualties: int = 0
    wounds: int = 0
    results: Sequence[int] = ()
    penetrations: int = 0


class OutOfReach(Exception):
    """No dice could have done it. The message says why."""


def most_hits(volley: Volley, target: Squad) -> int:
    """Returns how often it can hit. A marker has no limit until the models under it are given."""
    hits = 0
    for shots in volley.shots:
        if shots.aim == "marker":
            hits += shots.amount.most * (MAX_HITS if volley.under_marker is None else volley.under_marker)
        elif (needed := to_hit(volley, shots, target)) is None:
            hits += shots.amount.most
        elif needed.need.possible:
            hits += shots.amount.most * (1 + shots.extra_hits_on_six)
    return hits * (1 if target.is_vehicle else volley.most_per_hit)


def _totals(amount: Amount) -> range:
    return range(amount.plus + amount.dice, amount.most + 1)


class _Weapon:
    """One volley's hits, at every Strength that it could roll."""

    def __init__(self, volley: Volley, whole: Squad, exposure: Exposure) -> None:
        self.whole, self.exposure, self.rulebook = whole, exposure, whole.lead.rulebook
        self.hits = most_hits(volley, whole)
        rolls = _totals(volley.strength_dice) if volley.strength_dice.dice else ()
        self.volleys = [volley.with_rolled_strength(roll, self.rulebook) for roll in rolls] or [volley]
        self._takes: dict[Figure, set[int]] = {}

    def can_wound(self, rest: Squad) -> bool:
        """Returns whether it can wound by the Toughness of these models, or of the whole squad."""
        strongest = self.volleys[-1]
        return rest.is_vehicle or any(to_wound(strongest, one).need.possible for one in (self.whole, rest))

    def margins(self, vehicle: Figure) -> set[tuple[Volley, int]]:
        rolled = (volley for volley in self.volleys if not volley.traits.destroyer)
        return {(v, margin) for v in rolled for margin in to_penetrate(vehicle, v, self.exposure).margins}

    def can_penetrate(self, vehicle: Figure) -> bool:
        return any(margin != GLANCE for _, margin in self.margins(vehicle))

    def _harms(self, vehicle: Figure) -> dict[int, Harm]:
        rows = {row for hit in self.margins(vehicle) for row in damage_rows(vehicle, *hit)}
        return {row: harm_to(vehicle, row) for row in rows}

    def rows(self, vehicle: Figure) -> set[int]:
        """Returns the rows of the damage table that it can roll, and those that they turn into."""
        harms = self._harms(vehicle)
        return {*harms, *(harm.result for harm in harms.values())}

    def takes(self, figure: Figure) -> set[int]:
        """Returns each number of wounds or hull points that one hit can take from this model."""
        if figure not in self._takes:
            found = self._takes[figure] = set()
            for harm in self._harms(figure).values() if figure.is_vehicle else ():
                found |= {harm.hull_points, figure.full * (harm.destroys or harm.may_crash)}
            for volley in self.volleys:
                if not figure.is_vehicle and slays_outright(figure, volley):
                    found.add(figure.full)
                elif not figure.is_vehicle or volley.traits.destroyer:
                    if not figure.is_vehicle and slays_outright(
                        figure, with_wound(volley, wound_on_a_six(volley))
                    ):
                        found.add(figure.full)
                    found |= {
                        *_totals(ordinary_wound(volley).damage),
                        *_totals(wound_on_a_six(volley).damage),
                    }
        return self._takes[figure]

    def why_harmless(self, target: Squad) -> str:
        """Returns why no hit can do anything to the target, or ""."""
        volley, living = self.volleys[-1], target.living
        if not self.hits:
            return f"{volley.weapon} cannot hit"
        if not self.can_wound(target):
            return f"{volley.weapon} cannot wound ({to_wound(volley, target).why})"
        if not any(map(self.takes, living)):
            return f"{volley.weapon} cannot glance ({penetration_in_words(living[0], volley, self.exposure)})"
        return ""


def fewest_hits(volleys: Sequence[Volley], target: Squad, exposure: Exposure, claim: Claim) -> int:
    """Returns the fewest hits of these volleys that explain the claim, or raises OutOfReach.

    `target` holds the models that it is about, which may be only some of its units' models.
    """
    if not (claim.casualties or claim.wounds or claim.results):
        return 0
    whole = target.only([figure for unit in target.units for figure in unit.figures])
    weapons = [
        _Weapon(volley, whole.crew() if volley.kind == "melee" else whole, exposure) for volley in volleys
    ]
    steps = _steps(target, claim)
    if not weapons:
        raise OutOfReach(f"Nobody can strike {target.name}, so it loses nothing.")
    reasons = [weapon.why_harmless(target) for weapon in weapons]
    if all(reasons):
        raise OutOfReach(f"{target.name} cannot be harmed: {'; '.join(dict.fromkeys(reasons))}.")
    hits = sum(weapon.hits for weapon, reason in zip(weapons, reasons, strict=True) if not reason)
    too_few = f"This attack can score {hits} {'hit' if hits == 1 else 'hits'} at most that could harm"
    too_few += f" {target.name}, so it cannot cause {_in_words(claim, target)}."
    if not _set_aside(weapons, target, claim):
        raise OutOfReach(too_few)
    if (needed := _shortest_way(weapons, target, steps)) is not None:
        return needed + len(claim.results)
    for weapon in weapons:
        weapon.hits = len(steps)
    if claim.wounds and _shortest_way(weapons, target, steps) is None:
        survivor = target.living[claim.casualties]
        cause = "the damage table takes more" if target.is_vehicle else "each of its wounds is Instant Death"
        raise OutOfReach(f"This attack cannot take just {claim.wounds} from {survivor.name}: {cause}.")
    raise OutOfReach(too_few)


def _steps(target: Squad, claim: Claim) -> list[tuple[int, int]]:
    """Returns the place of the model, and the wounds that it has left, before each wound that was lost."""
    living = target.living
    fallen = living[: claim.casualties]
    crew = [place for place, figure in enumerate(living) if not figure.is_gun and figure.unit is target.lead]
    if crew and crew[-1] < len(fallen):
        # Guns are lost with the last crewman.
        fallen = [figure for place, figure in enumerate(fallen) if place < crew[-1] or not figure.is_gun]
    steps = [(living.index(figure), left) for figure in fallen for left in range(figure.wounds, 0, -1)]
    return steps + [(claim.casualties, living[claim.casualties].wounds - n) for n in range(claim.wounds)]


def _set_aside(weapons: list[_Weapon], target: Squad, claim: Claim) -> bool:
    """Returns whether there is a hit for each damage result, and takes it from the weakest weapon."""
    if not claim.results:
        return True
    vehicles = list({figure.model: figure for figure in target.living[claim.casualties :]}.values())
    rows = {weapon: set[int]().union(*map(weapon.rows, vehicles)) for weapon in weapons if weapon.hits}
    possible = sorted(set[int]().union(*rows.values()))
    for row in set(claim.results) - set(possible):
        others = f"only {', '.join(map(str, possible))}" if possible else "none"
        result = f"result {row}, {DAMAGE_TABLE[row].name}"
        raise OutOfReach(f"This attack cannot roll {result}, on {target.name}: it can roll {others}.")
    most = sum(weapon.hits for weapon in weapons if any(map(weapon.can_penetrate, vehicles)))
    if claim.penetrations > most:
        raise OutOfReach(
            f"At most {most} of these hits can penetrate {target.name}, not {claim.penetrations}."
        )
    for row in sorted(claim.results, key=lambda row: sum(row in given for given in rows.values())):
        able = [weapon for weapon, given in rows.items() if weapon.hits and row in given]
        if not able:
            return False
        min(able, key=lambda weapon: sorted(rows[weapon], reverse=True)).hits -= 1
    return True


def _shortest_way(weapons: list[_Weapon], target: Squad, steps: list[tuple[int, int]]) -> int | None:
    """Returns the fewest hits, weapon by weapon, that take exactly these wounds; None if there is no way."""
    living, goal = target.living, len(steps)
    cost = {0: 0}
    for weapon in weapons:
        if goal in cost and cost[goal] <= len({place for place, _ in steps}):
            break
        anywhere = weapon.can_wound(weapon.whole)
        front = {
            lost: hits
            for lost, hits in cost.items()
            if lost < goal and (anywhere or weapon.can_wound(target.only(living[steps[lost][0] :])))
        }
        for _ in range(weapon.hits):
            reached: dict[int, int] = {}
            for lost, hits in front.items():
                place, left = steps[lost]
                for further in {lost + min(left, taken) for taken in weapon.takes(living[place])}:
                    if further <= goal and hits + 1 < cost.get(further, goal + 1):
                        cost[further] = reached[further] = hits + 1
            front = {lost: hits for lost, hits in reached.items() if lost < goal}
            if not front:
                break
    return cost.get(goal)


def _in_words(claim: Claim, target: Squad) -> str:
    wound = "lost hull point" if target.is_vehicle else "lost wound"
    parts = (
        (claim.casualties, "casualty", "casualties"),
        (claim.wounds, wound, f"{wound}s"),
        (len(claim.results), "damage result", "damage results"),
    )
    return " and ".join(f"{number} {one if number == 1 else many}" for number, one, many in parts if number)
