import json
from functools import reduce

import numpy as np
import pytest

from rules.errors import BadInput
from rules.odds import simulation
from rules.odds.fights.trials import rolled
from rules.odds.simulation import check, chunk_count, merge, run_chunk, simulate, summarise
from rules.scenario import read_scenario

from .sampling import VECTORS, assert_could_be, assert_drawn_from
from .units import (
    AUTOCANNON,
    BOLTGUN,
    LASCANNON,
    PLASMA,
    firefight,
    guardsman,
    gun,
    marine,
    scenario,
    tank,
    unit,
)

MISSILE = gun("Missile", "Heavy 1", 8, 4, "One Use Only")
PINNER = gun("Carbine", "Assault 2", 5, 2, "Pinning")
FIELD_GUN = {"name": "Field gun", "t": 7, "w": 2, "av": 5, "rules": ["Gun"], "weapons": [AUTOCANNON]}
HOT_AND_ROLLED = firefight(marine(2, gun("Blasta", "Assault D3", 7, 5, "Gets Hot")), marine(2), rounds=1)

FIGHTS = {
    "Morale and regrouping": firefight(guardsman(8, ld=5), guardsman(6, BOLTGUN, ld=6), rounds=4),
    "no Morale": firefight(guardsman(6, PINNER, ld=2), guardsman(6, ld=2), morale=False),
    "Pinning": firefight(unit(guardsman(2, PINNER), guardsman(3)), marine(5, ld=5, w=2)),
    "units that know no fear": firefight(
        marine(4, ld=3, rules=["ATSKNF"]), marine(4, PINNER, ld=3, rules=["Fearless"])
    ),
    "evasion each game turn": firefight(guardsman(2, i=6, w=3), unit(marine(2), guardsman(1, i=7, w=2))),
    "one evasion a unit": firefight(
        unit(guardsman(2, i=8), guardsman(2, BOLTGUN)), guardsman(4, i=8), {"evasion": "per_unit"}
    ),
    "cover and going to ground": firefight(
        marine(5), guardsman(6, ld=6), range=18, visual_cover=1, protective_cover=2, gone_to_ground=True
    ),
    "guns that get hot": firefight(unit(guardsman(1), guardsman(4, PLASMA, av=0)), marine(3, PLASMA, w=2)),
    "a monster with two hot guns": firefight(
        unit(marine(2, PLASMA, PLASMA, av=0, t=6), type="monstrous_creature"), guardsman(3, w=3, t=6)
    ),
    "one-use weapons": firefight(marine(3, MISSILE, BOLTGUN), marine(4, MISSILE)),
    "chosen weapons": firefight(
        marine(4, BOLTGUN, LASCANNON),
        marine(4),
        weapons=[{"name": "Lascannon", "count": 2}, {"name": "Boltgun"}],
        moved=True,
    ),
    "lasting vehicle damage": firefight(tank(1, AUTOCANNON, MISSILE, PLASMA), tank(1, AUTOCANNON, LASCANNON)),
    "a jinking squadron": firefight(
        marine(4, AUTOCANNON), tank(2, AUTOCANNON, front=10, hp=2, rules=["Jink"]), jink=True
    ),
    "artillery": firefight(unit(guardsman(2), FIELD_GUN, type="artillery"), marine(3, AUTOCANNON)),
}


@pytest.mark.parametrize("vector", VECTORS[::8], ids=lambda vector: vector["name"])
def test_a_simulated_attack_follows_the_exact_odds(vector):
    counts = run_chunk(read_scenario(vector["scenario"]), 200_001, 1, 0)
    assert counts["trials"] == 200_001
    for key, chances in vector["expected"].items():
        assert_drawn_from(counts[key], chances, key)


@pytest.mark.parametrize("name", FIGHTS)
def test_a_firefight_from_tables_goes_as_one_in_which_every_die_is_rolled(name, trials):
    many, few = 500_000 * trials, 400 * trials
    fight = FIGHTS[name]
    drawn = reduce(merge, (run_chunk(fight, many, 1, index) for index in range(chunk_count(fight, many))))
    assert summarise(fight, drawn, 1)["method"] == "tables"
    counts = rolled(fight, few, np.random.PCG64(2))
    for end in ("attacker_wins", "target_wins", "both_wiped_out"):
        assert_could_be(counts[end], few, drawn[end] / many, end)
    for side in ("attacker", "target"):
        for turn, (seen, expected) in enumerate(zip(counts[side], drawn[side], strict=True), 1):
            assert_drawn_from(seen, [count / many for count in expected], f"{side} after turn {turn}")


def test_the_attacker_shoots_first_and_the_dead_do_not_shoot_back():
    duellist = marine(1, gun("Pistol", "Pistol", 4, 5))
    result = simulate(firefight(duellist, duellist, rounds=1), 1_000_000, 3)
    assert result["attacker_wins"] == pytest.approx(1 / 3, abs=0.002)
    assert result["target_wins"] == pytest.approx(2 / 9, abs=0.002)
    assert result["undecided"] == pytest.approx(4 / 9, abs=0.002)
    assert result["survivors"]["target"] == pytest.approx([2 / 3], abs=0.002)
    low, high = result["intervals"]["attacker_wins"]
    assert high - low == pytest.approx(2 * 1.96 * (2 / 9 / 1_000_000) ** 0.5, rel=0.01)


def test_a_seed_gives_the_same_result_however_the_chunks_are_shared_out():
    fight, trials = firefight(marine(3), marine(3), rounds=20), 1_100_000
    chunks = [
        json.loads(json.dumps(run_chunk(fight, trials, 5, n))) for n in range(chunk_count(fight, trials))
    ]
    assert [chunk["trials"] for chunk in chunks] == [500_000, 500_000, 100_000]
    assert chunks[0] != chunks[1]
    progress = []
    assert summarise(fight, reduce(merge, reversed(chunks)), 5) == simulate(fight, trials, 5, progress.append)
    assert progress == [500_000, 1_000_000, trials]
    assert run_chunk(fight, trials, 6, 2) != chunks[2]


def test_an_outcome_that_was_never_seen_keeps_an_interval():
    result = simulate(scenario(marine(1), marine(5)), 1000, 1)
    assert result["casualties"][5] == 0
    assert result["intervals"]["casualties"][5] == pytest.approx([0, 0.0038], abs=0.0001)


def test_units_that_tables_cannot_hold_are_rolled_and_have_a_lower_limit():
    result = simulate(HOT_AND_ROLLED, 200, 1)
    assert (result["method"], result["notes"]) == ("resolver", [simulation.ROLLED_NOTE])
    assert result == simulate(HOT_AND_ROLLED, 200, 1)
    with pytest.raises(BadInput, match="limit of 1,000,000 for this scenario"):
        check(HOT_AND_ROLLED, 1_000_001, 1)


def test_an_attack_too_large_for_exact_odds_can_be_simulated():
    result = simulate(scenario(marine(2000), marine(2000, w=100)), 2, 1)
    assert result["method"] == "resolver"
    assert result["mean_wounds"] == pytest.approx(4000 / 6, rel=0.15)


def test_return_fire_past_the_limit_of_dice_is_refused():
    with pytest.raises(BadInput, match=r"target: .* past the limit"):
        check(firefight(marine(), marine(100, gun("Storm", "Assault 100"))), 1, 1)


@pytest.mark.parametrize(
    ("count", "seed", "field"),
    [(0, 1, "trials"), (10**9 + 1, 1, "trials"), (True, 1, "trials"), (1, -1, "seed"), (1, 2**63, "seed")],
)
def test_trials_and_seeds_have_limits(count, seed, field):
    with pytest.raises(BadInput) as refusal:
        check(scenario(marine(), marine()), count, seed)
    assert refusal.value.field == field
