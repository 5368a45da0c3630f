import json
from functools import reduce

import pytest

from campaigns.rosters.starters import STARTERS
from rules.errors import BadInput
from rules.lab import armies
from rules.lab.armies import ArmyFight
from rules.lab.army_fight import targeting
from rules.lab.figures import result_of
from rules.odds.intervals import mean_interval
from rules.odds.simulation import simulate
from rules.reading import army_data
from tests.rules.odds.sampling import assert_could_be
from tests.rules.odds.units import (
    AUTOCANNON,
    BOLTGUN,
    LASCANNON,
    PLASMA,
    firefight,
    guardsman,
    gun,
    marine,
    tank,
    unit,
)

PINNER = gun("Carbine", "Assault 2", 5, 2, "Pinning")
MISSILE = gun("Missile", "Heavy 2", 8, 4, "One Use Only")
STARTER_ARMIES = dict(zip(("army_a", "army_b"), map(army_data, STARTERS.values()), strict=True))


def squad(name, points, model):
    return unit(model) | {"name": name, "points": points}


def dummies(name, points, count, **stats):
    return squad(name, points, guardsman(count, **{"av": 0, "i": 0} | stats) | {"weapons": []})


def killer(shots=1, s=10):
    """Never misses, and only a 1 fails to wound."""
    return squad("Killer", 100, marine(1, gun("Flamer", f"Assault {shots}", s, 10, range="Template")))


def fight(a, b, **options):
    sides = {"army_a": {"name": "A", "units": a}, "army_b": {"name": "B", "units": b}}
    return ArmyFight({"kind": "armies", "trials": 60, "seed": 1, "rounds": 1, "range": 6} | sides | options)


def values(study):
    return {(f["measure"], *filter(None, f["labels"])): f["value"] for f in result_of(study)["figures"]}


def harmed(study):
    return {
        key[2] for key, value in values(study).items() if key[:2] == ("Chance to survive", "B") and value < 1
    }


@pytest.mark.parametrize(
    ("a", "b", "options"),
    [
        (guardsman(8, ld=5), guardsman(6, BOLTGUN, ld=6), {}),
        (guardsman(5, PINNER, ld=2), guardsman(7, ld=2), {"morale": False}),
        (guardsman(4, PINNER), marine(3, ld=5, w=2), {}),
        (guardsman(3, i=6, w=2), guardsman(4, i=7), {"ruleset": {"evasion": "per_unit"}}),
        (guardsman(4, PLASMA, av=0), marine(3, MISSILE, BOLTGUN, w=2), {}),
        (tank(1, AUTOCANNON, LASCANNON), tank(1, LASCANNON, AUTOCANNON), {}),
    ],
    ids=["Morale", "no Morale", "Pinning", "evasion", "hot and one-use guns", "vehicle damage"],
)
def test_one_unit_a_side_agrees_with_the_firefight(a, b, options):
    trials, scenario = 1000, firefight(a, b, range=6, **options)
    probe = simulate(scenario, 1, 5)
    expected = simulate(scenario, 200_000 if probe["method"] == "tables" else 2000, 5)
    got = values(
        fight([squad("a", 50, a)], [squad("b", 50, b)], trials=trials, rounds=3, first="army_a", **options)
    )
    for army, side in (("A", "attacker"), ("B", "target")):
        chance = min(max(expected[f"{side}_wins"], 1e-4), 1 - 1e-4)
        assert_could_be(round(got["Chance to win", army] * trials), trials, chance, side)
        spreads = expected["intervals"]["survivors"][side]
        for turn, (mean, (low, high)) in enumerate(zip(expected["survivors"][side], spreads, strict=True), 1):
            # The width of a 95% interval is about four standard errors, here of both sets of trials.
            margin = (high - low) * (expected["trials"] / trials + 1) ** 0.5
            assert got["Models left", army, str(turn)] == pytest.approx(mean, abs=margin + 1e-9)


@pytest.mark.parametrize("assault", [False, True])
def test_a_seed_gives_the_same_result_however_the_chunks_are_shared_out(monkeypatch, assault):
    monkeypatch.setattr(armies, "MAX_CHUNK", 50)
    inputs = {"kind": "armies", "trials": 140, "seed": 7, "rounds": 1, "assault": assault} | STARTER_ARMIES
    alone, workers = ArmyFight(inputs), [ArmyFight(inputs), ArmyFight(inputs)]
    chunks = range(alone.chunk_count())
    outputs = {n: json.loads(json.dumps(workers[n % 2].run(n))) for n in reversed(chunks)}
    shared = workers[0].summarise(reduce(alone.merge, (outputs[n] for n in chunks)))
    assert len(chunks) > 2
    assert shared == result_of(alone) != result_of(ArmyFight(inputs | {"seed": 8})) | {"seed": 7}
    assert (shared["trials"], shared["seed"]) == (140, 7)
    assert alone.summarise(outputs[0])["trials"] == alone.chunk


@pytest.mark.parametrize(
    ("policy", "victim"), [("list_order", "First"), ("weakest", "Frail"), ("most_damage", "Dear")]
)
def test_a_policy_picks_its_target_and_passes_over_what_it_cannot_harm(policy, victim):
    enemies = [
        squad("Fortress", 900, tank(1, front=14, hp=1)),
        dummies("First", 30, 3),
        dummies("Frail", 10, 2),
        dummies("Dear", 200, 4),
    ]
    assert harmed(fight([killer(4, s=5)], enemies, policy=policy)) == {victim}


def test_damage_past_what_an_enemy_has_left_does_not_tempt_a_unit():
    enemies = [dummies("Dear", 100, 2), dummies("Cheap", 30, 1)]
    assert "Cheap" not in harmed(fight([killer(9)], enemies))
    assert "Cheap" in harmed(fight([killer(9), killer(9)], enemies))


def test_preferences_too_large_for_exact_odds_are_found_by_rolling(monkeypatch):
    monkeypatch.setattr(targeting, "WORK_A_PAIR", 0)
    assert harmed(fight([killer(4)], [dummies("Cheap", 10, 2), dummies("Dear", 200, 2)])) == {"Dear"}


def test_morale_is_tested_on_the_losses_of_the_whole_phase():
    """No one killer takes a quarter of the mob, which only snap fires once it is falling back."""
    mob = squad(
        "Mob", 100, guardsman(8, gun("Flamer", "Assault 1", 10, 10, range="Template"), av=0, i=0, ld=2)
    )
    dealt = {
        morale: values(fight([killer()] * 4, [mob], first="army_a", morale=morale))[
            "Points destroyed", "B", "Mob"
        ]
        for morale in (True, False)
    }
    assert dealt[True] < 30
    assert dealt[False] > 90


@pytest.mark.parametrize(
    ("first", "wins"), [("army_a", (1, 0)), ("army_b", (0, 1)), ("alternate", (0.5, 0.5))]
)
def test_the_first_turn_is_a_choice_or_alternates(first, wins):
    got = values(fight([killer(12)], [killer(12)], first=first))
    assert (got["Chance to win", "A"], got["Chance to win", "B"]) == wins
    assert (got["Chance to end ahead", "A"], got[("Chance of a draw",)]) == (wins[0], 0)


def test_the_points_that_units_destroy_are_the_points_that_the_enemy_loses():
    got = values(fight([squad("a", 70, marine(5))] * 2, [squad("b", 65, guardsman(9))], rounds=2))
    destroyed = got["Points destroyed", "A", "a"] + got["Points destroyed", "A", "a (2)"]
    assert 0 < destroyed == pytest.approx(65 - got["Points left", "B", "2"])


def test_a_mean_has_the_interval_that_the_other_simulations_would_give():
    study = fight([squad("a", 10, marine(1))], [dummies("b", 10, 1)])
    left = next(f for f in result_of(study)["figures"] if f["labels"] == ["B", "", "1"])
    alive = round(left["value"] * 60)
    assert 0 < alive < 60
    assert left["interval"] == pytest.approx(mean_interval([60 - alive, alive]))


def test_an_army_may_fight_itself_and_the_notes_say_what_is_left_out():
    army = {"name": "Same", "units": [unit(marine(2)), unit(marine(2)), unit(guardsman(1, t=None))]}
    result = result_of(
        ArmyFight({"army_a": army, "army_b": army | {"warnings": []}, "trials": 1, "range": 30})
    )
    keys = [(f["measure"], *f["labels"]) for f in result["figures"]]
    assert len(set(keys)) == len(keys)
    assert ("Wounds left", "Same (2)", "", "5") in keys
    for words in (
        "no movement or objectives",
        "Not every unit has points",
        "Nothing to fire",
        "stats: Guardsman",
    ):
        assert words in " ".join(result["notes"])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"trials": 1_000_000, "rounds": 100}, "trials: is past the limit of"),
        ({"policy": "random"}, "policy: .* use .*weakest"),
        ({"army_b": None}, "army_b: is required"),
        ({"army_a": {"name": "A", "units": []}}, "army_a: has no unit"),
        ({"army_a": {"name": "A", "units": [unit(marine())] * 61}}, "army_a: has 61 units"),
        ({"army_a": {"name": "A", "units": [unit(marine(601))]}}, "army_a: has 601 models"),
        (
            {"army_a": {"name": "A", "units": [unit(marine(600, gun(type="Heavy 20")))]}},
            "army_a: Marine: 12,000",
        ),
        ({"ruleset": {"evasion": "never"}}, "ruleset.evasion"),
    ],
)
def test_bad_input_names_its_place_and_cause(change, message):
    with pytest.raises(BadInput, match=message):
        ArmyFight(STARTER_ARMIES | change)
