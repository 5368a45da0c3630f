"""The exact odds of one attack: each volley in turn moves the chances of the target's states."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from operator import attrgetter
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ..attack.needs import evasion_of, to_feel_no_pain, to_penetrate, to_save, to_wound
from ..attack.timed import return_needs
from ..attack.volley import Engagement, Volley, notes_on, ordinary_wound, wound_on_a_six
from ..core.dice import Need
from ..errors import BadInput
from ..rulebook import Rulebook
from ..scenario import Scenario, engagement_of, fear_cases
from ..special.notes import sentences
from ..system.table_units import Figure
from .chain import CALL, Budget, Chances, Places
from .hulls import Hulls
from .ranks import Ranks
from .rolls import add, mean, times
from .situation_notes import situation_notes
from .target import Played, Target, aim_at
from .wording import unusable_weapons

LOOK_OUT_NOTE = "These odds leave out Look Out, Sir."
FEAR_NOTE = "The totals include the chance of a failed Fear test. Each weapon is shown as if it is passed."


class WeaponOdds(Struct, frozen=True, kw_only=True):
    """One weapon's means, given that it still has a target. The texts are for the target as it stands."""

    weapon: str
    shots: float
    hits: float
    wounds: float
    """Against a vehicle, glances and penetrations."""
    unsaved: float
    """After saves and Feel No Pain. Wounds with no model left to take them are not counted."""
    to_hit: str
    to_wound: str
    to_save: str
    rules: tuple[str, ...] = ()
    """The special rules of either unit that change these numbers, each with what it changes."""


class DamageChance(Struct, frozen=True, kw_only=True):
    result: int
    name: str
    chance: float
    """Of at least one. Of results 6-8 on a lone vehicle, only the worst counts."""


class Odds(Struct, frozen=True, kw_only=True):
    casualties: tuple[float, ...]
    """The chance of losing 0, 1 ... all of the models that the target has now."""
    wounds: tuple[float, ...]
    """The same for wounds, or a vehicle's hull points."""
    mean_casualties: float
    mean_wounds: float
    steps: tuple[WeaponOdds, ...]
    damage: tuple[DamageChance, ...]
    """Empty unless the target is a vehicle."""
    not_automated: tuple[str, ...]
    notes: tuple[str, ...]
    stay_down: tuple[float, ...] = ()
    """As `casualties`, once the fallen have rolled to get up again. Empty if none of them can."""

    @property
    def mean_returned(self) -> float:
        """How many of the casualties get up again, on average."""
        return self.mean_casualties - mean(np.array(self.stay_down)) if self.stay_down else 0.0


def scenario_odds(scenario: Scenario) -> Odds:
    if scenario.attack.is_fight:
        raise BadInput("attack.kind", f"a {scenario.attack.kind} has no exact odds: simulate it")
    engagement = engagement_of(scenario)
    notes = engagement.notes + unusable_weapons([scenario.attacker]) + scenario.override_notes
    notes += situation_notes(scenario, engagement)
    return with_fear(scenario, odds_of(engagement._replace(notes=notes), scenario.rulebook))


def with_fear(scenario: Scenario, unafraid: Odds, *, losses_only: bool = False) -> Odds:
    """Returns the odds over every way that the Fear tests can go, given those with no test failed."""
    cases = fear_cases(scenario)
    if len(cases) == 1:
        return unafraid
    each = [
        odds_of(engagement_of(scenario, afraid), scenario.rulebook, losses_only=losses_only)
        if any(afraid)
        else unafraid
        for afraid in cases
    ]

    def mixed(figures: Callable[[Odds], Any]) -> Any:
        return np.dot(list(cases.values()), [figures(odds) for odds in each]).tolist()

    damage = mixed(lambda odds: [row.chance for row in odds.damage])
    return replace(
        unafraid,
        **{key: tuple(mixed(attrgetter(key))) for key in ("casualties", "wounds", "stay_down")},
        **{key: mixed(attrgetter(key)) for key in ("mean_casualties", "mean_wounds")},
        damage=tuple(
            replace(row, chance=chance) for row, chance in zip(unafraid.damage, damage, strict=True)
        ),
        notes=(*unafraid.notes, FEAR_NOTE),
    )


def odds_of(engagement: Engagement, rulebook: Rulebook, *, losses_only: bool = False) -> Odds:
    """Returns the attack's odds, or raises BadInput if it is past the limit of work. No unit is changed.

    With `losses_only`, `steps` and `damage` are left empty, which is quicker.
    """
    target = target_of(engagement, rulebook)
    mass, steps = target.start()[: 1 if losses_only else None], []
    samples = list({id(figure.model): figure for figure in target.living}.values())
    for volley in engagement.volleys if target.living else ():
        target.budget.spend(CALL * (50 + 5 * len(samples)) + 1000 * len(target.living))
        played = target.play(mass, volley)
        if not losses_only:
            steps.append(_step(volley, target, samples, played, target.standing(mass)))
        mass = played.mass
    everyone = [figure for unit in engagement.target.units for figure in unit.living]
    models, wounds = target.losses()
    casualties = _spread(models, mass[0], len(everyone))
    lost = _spread(wounds, mass[0], sum(figure.wounds for figure in everyone))
    results = target.results(mass) if isinstance(target, Hulls) and not losses_only else {}
    table = engagement.target.lead.system.damage_table
    return Odds(
        casualties=tuple(casualties.tolist()),
        wounds=tuple(lost.tolist()),
        mean_casualties=mean(casualties),
        mean_wounds=mean(lost),
        steps=tuple(steps),
        damage=tuple(DamageChance(result=r, name=table[r].name, chance=p) for r, p in results.items()),
        not_automated=engagement.not_automated,
        stay_down=_stay_down(target, casualties),
        notes=engagement.notes + (LOOK_OUT_NOTE,) * engagement.exposure.look_out,
    )


def target_of(engagement: Engagement, rulebook: Rulebook) -> Target:
    return (Hulls if engagement.target.is_vehicle else Ranks)(engagement, rulebook, Budget())


def _spread(losses: Places, chances: Chances, most: int) -> Chances:
    return np.minimum(np.maximum(np.bincount(losses, chances, most + 1), 0.0), 1.0)


def _stay_down(target: Target, casualties: Chances) -> tuple[float, ...]:
    living = target.living
    if not any(figure.changes.returns for figure in living):
        return ()
    chances = np.zeros(len(casualties))
    for lost in np.flatnonzero(casualties).tolist():
        target.budget.spend(CALL * (5 + lost) + 1000 * len(living))
        needs = return_needs(target.squad, living[:lost], living[lost:])
        down = _failures(tuple(needs.values()))
        chances[lost - len(needs) :][: len(down)] += casualties[lost] * down
    return tuple(chances.tolist())


@lru_cache(maxsize=512)
def _failures(needs: tuple[Need, ...]) -> Chances:
    """The chance of each number of failures, with a die for each of these."""
    failed = np.ones(1)
    for need, dice in Counter(needs).items():
        failed = add(failed, times(np.array([need.chance, 1 - need.chance]), dice))
    return failed


def _listed(texts: Iterable[str]) -> str:
    return "; ".join(dict.fromkeys(texts))


def _step(
    volley: Volley, target: Target, samples: list[Figure], played: Played, standing: float
) -> WeaponOdds:
    scale = 1 / standing if standing else 0.0
    aim = aim_at(volley, target.squad)
    return WeaponOdds(
        weapon=volley.weapon,
        shots=sum(shots.amount.mean for shots in volley.shots),
        hits=played.hits * scale,
        wounds=played.wounds * scale,
        unsaved=played.unsaved * scale,
        to_hit=_listed(str(needed.need) if needed else "automatic" for needed in aim),
        to_wound=_wound_text(volley, target),
        to_save=_listed(_save_texts(samples, volley, target)),
        rules=tuple(sentences(notes_on(volley, target.squad)).values()),
    )


def _wound_text(volley: Volley, target: Target) -> str:
    if volley.strength_dice.dice:
        return f"S {volley.strength_dice._replace(plus=volley.strength)}"
    if volley.traits.destroyer or not target.squad.is_vehicle:
        need = to_wound(volley, target.squad).need
        return str(need) if need.possible else "cannot wound"
    roll = to_penetrate(target.living[0], volley, target.exposure)
    dice = {"one": "D6", "sum": "2D6", "higher": "the higher of 2D6"}.get(roll.method)
    return f"S {roll.strength} + {dice} against {roll.armour}" if dice else roll.method.title()


def _save_texts(figures: list[Figure], volley: Volley, target: Target) -> Iterator[str]:
    ordinary, six = ordinary_wound(volley), wound_on_a_six(volley)
    all_evaded = target.squad.has("evaded")
    for figure in figures:
        save = to_save(figure, volley, ordinary, target.exposure)
        parts = [str(save.need)]
        evasion = evasion_of(figure, volley, target.rulebook)
        if evasion and not (all_evaded or figure.has("evaded")):
            evading = to_save(figure, volley, ordinary, target.exposure, evasion)
            parts += [f"{evading.need} evading"] * (evading.rating > save.rating)
        if six != ordinary and (volley.traits.destroyer or not figure.is_vehicle):
            late = to_save(figure, volley, six, target.exposure)
            parts += [f"{late.need} against a 6"] * (late.rating < save.rating)
        if not figure.is_vehicle and (pain := to_feel_no_pain(figure, volley)).possible:
            parts.append(f"Feel No Pain {pain}")
        yield ", ".join(parts)
