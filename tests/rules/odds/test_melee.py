import random
from collections import Counter

import numpy as np
import pytest

from rules.errors import BadInput
from rules.odds import scenario_odds
from rules.odds.fights.melee import ONE_ROUND_NOTE, Flight, SimulatedMelee
from rules.odds.fights.trials import rolled
from rules.odds.simulation import run_chunk, simulate
from tests.support.game import BOTH, Game

from .sampling import assert_drawn_from
from .units import PLASMA, blade, firefight, guardsman, gun, marine, scenario, tank, unit

FIST = blade("Power fist", "x2", 5, "Unwieldy")
HAMMER = blade("Thunder hammer", "User", 5, "Concussive")
WALKER = unit(tank(1, ws=4, s=6, i=4, a=3), type="walker")
PLENTY = 400_000


def melee(attacker, target, ruleset=None, **attack):
    return scenario(attacker, target, ruleset, **{"kind": "melee", "rounds": 3, "charged": True} | attack)


def follows(counts, reference):
    """`reference` has so many more trials that it stands for the true chances."""
    for key in ("attacker", "target"):
        for seen, usual in zip(counts[key], reference[key], strict=True):
            assert_drawn_from(seen, [(count + 1e-3) / reference["trials"] for count in usual])
    if "flight" in reference:
        usual = [(count + 1e-3) / reference["trials"] for count in reference["flight"]]
        assert_drawn_from(counts["flight"], usual)


TABLED = {
    "flight and pursuit": melee(marine(3), guardsman(8)),
    "no Morale": melee(guardsman(5, ld=2), guardsman(5, ld=2), morale=False, charged=False),
    "a fist behind its squad": melee(unit(marine(2, ld=6), marine(1, FIST, a=2, ld=9)), marine(3, w=2, i=5)),
    "Hammer of Wrath and Hatred": melee(
        unit(marine(3), type="bike", rules=["Hatred"]), marine(4, rules=["Counter-attack", "ATSKNF"], ld=4)
    ),
    "a chosen weapon whose bearer falls": melee(
        unit(marine(1, blade("Knife", "User", 0), FIST), marine(2, rules=["Stubborn"], ld=5)),
        guardsman(5, a=2, rules=["Fearless"]),
        weapons=[{"name": "Power fist"}],
    ),
}


@pytest.mark.parametrize("name", TABLED)
def test_a_melees_tables_agree_with_rolling_every_die(name):
    assert simulate(TABLED[name], 1, 0)["method"] == "tables"
    follows(rolled(TABLED[name], 400, np.random.PCG64(1)), run_chunk(TABLED[name], PLENTY, 1, 0))


class Match(Game):
    def __init__(self, attacker, target, dice):
        super().__init__(attacker, target)
        self.dice = dice

    def act(self, kind, **fields):
        self.send({"kind": kind, **fields}, BOTH, lambda number: self.dice())

    def melee(self, rounds):
        self.charge()
        for _ in range(rounds):
            if self.state("a1").engaged:
                self.act("fight", unit="a1")
                fled = [self.has(key, "falling_back") for key in ("a1", "b1")]
                chased = any(step.step == "pursuit" for step in self.events[-1].working)
                ends = [*fled, *(chased and not self.left(key) for key in ("a1", "b1"))]
                flight = ends.index(True) + 1 if any(ends) else 0
                self.act("next_turn")
            yield self.left("a1"), self.left("b1"), flight

    def firefight(self, rounds):
        for _ in range(rounds):
            for firer, target in (("a1", "b1"), ("b1", "a1")):
                if self.left("a1") and self.left("b1"):
                    self.act("shoot", attacker=firer, target=target, range=12)
                    self.act("next_turn")
            yield self.left("a1"), self.left("b1"), 0


@pytest.mark.parametrize(
    ("kind", "attacker", "target"),
    [
        ("melee", unit(marine(2), marine(1, FIST)), unit(guardsman(7))),
        ("firefight", unit(marine(2, ld=6), marine(1, PLASMA)), unit(guardsman(6, gun(), ld=6))),
    ],
)
def test_a_simulated_fight_agrees_with_real_battles(kind, attacker, target):
    dice = random.Random(7)
    games = [list(getattr(Match(attacker, target, lambda: dice.randint(1, 6)), kind)(2)) for _ in range(250)]
    fight = (melee if kind == "melee" else firefight)(attacker, target, rounds=2)

    def tally(turn, column, most):
        seen = Counter(game[turn][column] for game in games)
        return [seen[n] for n in range(most + 1)]

    counts = {
        "attacker": [tally(turn, 0, fight.attacker.size) for turn in (0, 1)],
        "target": [tally(turn, 1, fight.target.size) for turn in (0, 1)],
        "flight": tally(1, 2, max(Flight)),
    }
    follows(counts, run_chunk(fight, PLENTY, 1, 0))


@pytest.mark.parametrize(
    ("attacker", "target"),
    [
        (WALKER, unit(marine(3, FIST))),
        (unit(marine(3, FIST)), unit(tank())),
        (unit(marine(2, HAMMER, i=5)), unit(marine(2, w=3))),
    ],
    ids=["a walker", "a tank", "concussion"],
)
def test_a_rolled_melee_is_a_real_battle_die_for_die(attacker, target):
    fight = melee(attacker, target)
    assert simulate(fight, 1, 0)["method"] == "resolver"
    for seed in range(25):
        ours, theirs = random.Random(seed), random.Random(seed)
        battle = Match(attacker, target, lambda rng=theirs: rng.randint(1, 6))
        assert list(SimulatedMelee(fight).play(lambda rng=ours: rng.randint(1, 6))) == list(battle.melee(3))


@pytest.mark.parametrize("target", [guardsman(6), tank()], ids=["units", "a tank"])
def test_the_faster_sides_first_round_follows_the_exact_odds(target):
    bikes = unit(marine(3, s=6), type="bike")
    odds = scenario_odds(scenario(bikes, target, kind="strike", charged=True))
    fight = melee(bikes, target, rounds=1, morale=False)
    for counts in (rolled(fight, 300, np.random.PCG64(2)), run_chunk(fight, PLENTY, 2, 0)):
        assert_drawn_from(counts["target"][0][::-1], list(odds.casualties))


def test_those_who_flee_are_counted_within_the_endings():
    result = simulate(TABLED["flight and pursuit"], 50_000, 3)
    assert 0 < result["target_fled"] + result["attacker_fled"] <= result["undecided"]
    assert 0 < result["target_cut_down"] < result["attacker_wins"]
    low, high = result["intervals"]["target_fled"]
    assert low < result["target_fled"] < high
    steady = simulate(TABLED["no Morale"], 50_000, 3)
    assert steady["target_fled"] == steady["target_cut_down"] == 0


def test_a_tank_is_not_held_past_the_first_round():
    result = simulate(melee(marine(1, FIST), tank()), 60, 1)
    assert len(set(result["survivors"]["target"])) == 1
    assert ONE_ROUND_NOTE in result["notes"]


@pytest.mark.parametrize(
    ("attacker", "attack", "words"),
    [
        (marine(), {"rounds": None}, "attack.rounds: is required for a melee"),
        (tank(), {}, "attack.charged: Tank cannot charge"),
        (unit(tank(), type="flyer"), {"charged": False}, "zooming flyer"),
        (marine(), {"weapons": [{"name": "Spoon"}]}, "attack.weapons: No model .* Spoon"),
        (WALKER, {"rounds": 20}, "trials: is past the limit of"),
    ],
)
def test_a_melee_that_cannot_be_fought_is_refused(attacker, attack, words):
    with pytest.raises(BadInput, match=words):
        simulate(melee(attacker, marine(), **attack), 10**6, 0)


def test_a_melee_has_no_exact_odds():
    with pytest.raises(BadInput, match="a melee has no exact odds: simulate it"):
        scenario_odds(melee(marine(), marine()))
