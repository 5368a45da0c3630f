"""The resolver rolls every die, and the odds roll none. They must tell the same story."""

import random
from collections import Counter

import pytest

from rules.attack.referee import Referee
from rules.attack.resolve import resolve
from rules.core.clock import Clock
from rules.odds.exact import odds_of
from rules.scenario import engagement_of, read_scenario
from rules.system.vehicles import WRECKED

from .sampling import VECTORS, assert_could_be, assert_drawn_from
from .units import AUTOCANNON, BOLTGUN, LASCANNON, blade, guardsman, gun, marine, scenario, tank, unit

DESTROYER = gun("D-cannon", "Heavy 2", "D", 3)
GRAV = gun("Grav-gun", "Salvo 2/3", 0, 5, "Graviton", "Concussive")
FIELD_GUN = {"name": "Field gun", "t": 7, "w": 2, "av": 5, "rules": ["Gun"], "weapons": [AUTOCANNON]}
FIST = blade("Power fist", "x2", 5, "Unwieldy")
WALKER = tank(ws=4, s=6, i=4, a=2, front=12, weapons=[blade("Claw", "x2", 5)])

CASES = {
    "a squadron": scenario(marine(6, LASCANNON), tank(3, BOLTGUN, hp=2)),
    "a mixed squadron": scenario(
        marine(5, AUTOCANNON),
        unit(tank(front=10, hp=1, rules=["Open-topped"]), tank(2, BOLTGUN, front=12, iv=2)),
        {"hull_points": "both", "open_topped_bonus": True},
    ),
    "a zooming flyer": scenario(
        marine(3, gun("Icarus", "Heavy 2", 8, 3, "Skyfire")), unit(tank(hp=4), type="flyer"), jink=True
    ),
    "a vehicle on the move": scenario(tank(1, AUTOCANNON, LASCANNON, BOLTGUN), guardsman(4), moved=True),
    "guns behind their crew": scenario(
        marine(6, AUTOCANNON), unit(guardsman(2), FIELD_GUN, type="artillery")
    ),
    "guns among their crew": scenario(
        unit(marine(3, LASCANNON), marine(4)),
        unit(guardsman(1), FIELD_GUN, guardsman(2), type="artillery"),
    ),
    "blows at a gun's crew": scenario(
        marine(4), unit(FIELD_GUN, guardsman(2), type="artillery"), kind="strike"
    ),
    "a Destroyer at monsters": scenario(marine(2, DESTROYER), marine(3, w=5, t=7, rules=["Feel No Pain"])),
    "a Destroyer at a squadron": scenario(marine(2, DESTROYER), tank(3, iv=2, hp=4)),
    "Graviton at mixed armour": scenario(
        unit(marine(2), marine(2, GRAV)), unit(guardsman(2), marine(2, w=2), guardsman(1))
    ),
    "Graviton at a tank": scenario(marine(3, GRAV), tank()),
    "Sniper at evading units": scenario(
        marine(8, gun("Rifle", "Heavy 1", 0, 1, "Sniper")),
        unit(guardsman(1, w=3, i=5), marine(3)),
        {"evasion": "per_unit"},
    ),
    "rolled shots and Strength": scenario(marine(2, gun("Zzap", "Heavy D3", "2D6", 4)), marine(3, w=2)),
    "rolled Strength at a tank": scenario(marine(3, gun("Zzap", "Heavy D6", "D6+3", 4)), tank(1, BOLTGUN)),
    "rolled markers": scenario(
        marine(1, gun("Mortar", "Heavy D3", 5, 2, "Blast")), guardsman(8), under_marker=3
    ),
    "master-crafted": scenario(
        guardsman(2, gun("Relic", "Assault 2", 8, 6, "Master-crafted"), bs=2), marine(4)
    ),
    "master-crafted with Tesla and re-rolled 1s": scenario(
        guardsman(1, gun("Relic", "Assault D3", 8, 6, "Master-crafted", "Tesla", "Preferred Enemy")),
        marine(9),
    ),
    "a mixed melee": scenario(
        unit(marine(3, blade("Claws", "User", 0, "Rending"), a="D3"), marine(1, FIST, ws=5), type="cavalry"),
        unit(guardsman(3, ws=2), marine(2, ws=9, w=2, t=5)),
        kind="strike",
        charged=True,
    ),
    "blows at a tank that may be stopped": scenario(
        unit(marine(3, blade("Maul", "+3", 4)), marine(2, FIST)), tank(hp=5), kind="strike"
    ),
    "blows at a walker": scenario(marine(3, FIST, a=2), unit(WALKER, type="walker"), kind="strike"),
}


def played(case, trials):
    """The target's figures and the referee after each trial. The attack is planned once, for speed."""
    engagement, rng = engagement_of(case), random.Random(7)
    firers = {figure.unit for volley in engagement.volleys for figure in volley.shots[0].bearers}
    for _ in range(trials):
        for one in (*firers, engagement.target.lead):
            one.effects = [e for e in one.effects if e.name in ("gone_to_ground", "jinking")]
            for figure in one.figures:
                figure.wounds = figure.full
        referee = Referee(case.rulebook, Clock(1), dice=lambda: int(rng.random() * 6) + 1)
        resolve(referee, engagement)
        yield engagement.target.lead.figures, referee


def assert_rolls_match(case, trials, casualties, wounds):
    dead, lost = [0] * len(casualties), [0] * len(wounds)
    for figures, _ in played(case, trials):
        dead[sum(not figure.wounds for figure in figures)] += 1
        lost[sum(figure.full - figure.wounds for figure in figures)] += 1
    assert_drawn_from(dead, casualties, "casualties")
    assert_drawn_from(lost, wounds, "wounds")


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["name"])
def test_the_resolver_rolls_the_reference_odds(vector, trials):
    assert_rolls_match(read_scenario(vector["scenario"]), 200 * trials, **vector["expected"])


@pytest.mark.parametrize("name", CASES)
def test_the_resolver_rolls_the_exact_odds(name, trials):
    odds = odds_of(engagement_of(CASES[name]), CASES[name].rulebook)
    assert max(odds.wounds) < 0.9
    assert_rolls_match(CASES[name], 1000 * trials, odds.casualties, odds.wounds)


def test_only_the_worst_wreck_of_a_lone_vehicle_counts(trials):
    case = scenario(marine(4, LASCANNON), tank(1, BOLTGUN, hp=9))
    worst = Counter(max(referee.tallies[0].results, default=0) for _, referee in played(case, 1000 * trials))
    for row in odds_of(engagement_of(case), case.rulebook).damage[WRECKED - 1 :]:
        assert_could_be(worst[row.result], worst.total(), row.chance, row.name)


def test_a_squadron_suffers_each_result_as_often_as_the_odds_say(trials):
    case = scenario(marine(3, LASCANNON), tank(4, BOLTGUN))
    seen = Counter(r for _, referee in played(case, 1000 * trials) for r in set(referee.tallies[0].results))
    for row in odds_of(engagement_of(case), case.rulebook).damage:
        assert_could_be(seen[row.result], 1000 * trials, row.chance, row.name)
