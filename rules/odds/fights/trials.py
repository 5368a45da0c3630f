"""The ways to run trials, and the whole-number counts that they give."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from ...attack.leadership import fear_test
from ...attack.referee import Referee
from ...attack.resolve import resolve
from ...attack.volley import Engagement
from ...scenario import Scenario, engagement_of, fear_cases, squads_of
from ...system.table_units import fresh_wounds
from ..chain import Places
from ..randomness import faces
from .firefight import fresh_squads, open_fire, play_firefight, react, shooting_phase
from .melee import Flight, SimulatedMelee
from .tables import Tables

Counts = dict[str, Any]
BLOCK = 16_384
"""Trials that are drawn together: few enough to stay in the processor's cache."""


def turns_of(scenario: Scenario) -> int:
    return scenario.attack.rounds or 1 if scenario.attack.is_fight else 1


def draws_a_turn(scenario: Scenario) -> int:
    return 2 if scenario.attack.kind == "firefight" else 1


def drawn(scenario: Scenario, tables: Tables, trials: int, bits: np.random.PCG64) -> Counts:
    visits = np.zeros((turns_of(scenario), len(tables.first)), dtype=np.intp)
    for start in range(0, trials, BLOCK):
        states = np.zeros(min(BLOCK, trials - start), dtype=np.intp)
        for turn in visits:
            for _ in range(draws_a_turn(scenario)):
                states = tables.moves.draw(states, bits)
            turn += np.bincount(states, minlength=len(turn))
    return _counted(scenario, [(tables.first, tables.second, turn) for turn in visits], tables.flight)


def rolled(scenario: Scenario, trials: int, bits: np.random.PCG64) -> Counts:
    """Returns the counts from rolling every die, through the resolver that battles use."""
    dice = faces(bits).__next__
    kind = scenario.attack.kind
    play: Callable[[Callable[[], int]], Iterator[tuple[int, ...]]] = (
        SimulatedMelee(scenario).play
        if kind == "melee"
        else partial(play_firefight if kind == "firefight" else _play_attack, scenario)
    )
    ends = np.array([list(play(dice)) for _ in range(trials)])
    once = np.ones(trials, dtype=np.intp)
    turns = [(turn[:, 0], turn[:, 1], once) for turn in ends.swapaxes(0, 1)]
    return _counted(scenario, turns, ends[:, -1, 2] if kind == "melee" else None)


def _play_attack(scenario: Scenario, dice: Callable[[], int]) -> Iterator[tuple[int, int]]:
    referee, afraid = Referee(scenario.rulebook, shooting_phase(0), dice=dice), (False, False)
    if len(fear_cases(scenario)) > 1:
        attacker, target = squads_of(scenario)
        fear_test(referee, attacker, [target])
        fear_test(referee, target, [attacker])
        afraid = attacker.has("ability"), target.has("ability")
    engagement = engagement_of(scenario, afraid)
    resolve(referee, engagement)
    figures = engagement.target.lead.figures
    yield sum(not f.wounds for f in figures), sum(f.full - f.wounds for f in figures)


def _tally(values: Places, trials: Places, most: int) -> list[int]:
    counts: list[int] = np.bincount(values, trials, most + 1).astype(np.int64).tolist()
    return counts


def _counted(scenario: Scenario, turns: list[tuple[Places, Places, Places]], flight: Places | None) -> Counts:
    """Each turn is two figures for each way of ending it, as in `Tables`, and how many trials did so."""
    first, second, trials = turns[-1]
    if not scenario.attack.is_fight:
        return {
            "trials": int(trials.sum()),
            "casualties": _tally(first, trials, scenario.target.size),
            "wounds": _tally(second, trials, sum(fresh_wounds(scenario.target))),
        }
    return {
        "trials": int(trials.sum()),
        "attacker_wins": int(trials[(first > 0) & (second == 0)].sum()),
        "target_wins": int(trials[(first == 0) & (second > 0)].sum()),
        "both_wiped_out": int(trials[(first == 0) & (second == 0)].sum()),
        "attacker": [_tally(left, ended, scenario.attacker.size) for left, _, ended in turns],
        "target": [_tally(left, ended, scenario.target.size) for _, left, ended in turns],
    } | ({} if flight is None else {"flight": _tally(flight, trials, max(Flight))})


def openings(scenario: Scenario) -> list[Engagement]:
    """The attack; or each side's shots or blows in a fight, at full strength."""
    if scenario.attack.kind == "melee":
        return SimulatedMelee(scenario).openings
    if scenario.attack.kind != "firefight":
        return [engagement_of(scenario)]
    engagements = []
    for side in (0, 1):
        squads = fresh_squads(scenario)
        firer, target = squads[side], squads[1 - side]
        exposure = react(scenario.attack, target, shooting_phase(side))
        engagements.append(open_fire(scenario.attack, firer, target, exposure))
    return engagements


def resolver_cost(scenario: Scenario) -> int:
    """Roughly the microseconds of one rolled trial. Never timed, so every machine cuts the same chunks."""
    models = scenario.attacker.size + scenario.target.size
    volleys = [volley for engagement in openings(scenario) for volley in engagement.volleys]
    turn = 100 + 15 * models + sum(60 + 2 * models + 4 * volley.most_hits for volley in volleys)
    if scenario.attack.kind == "melee":
        turn += 300 + 60 * models
    return turn * turns_of(scenario)
