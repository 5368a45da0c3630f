import json

import pytest

from campaigns.rosters.starters import STARTERS
from rules.errors import BadInput
from rules.lab.figures import result_of
from rules.lab.grid import MODELS, WOUNDS, told_apart
from rules.lab.matrix import PER_POINT, POINTS, Matrix
from rules.odds import scenario_odds
from rules.reading import army_data
from rules.scenario import read_scenario
from tests.rules.odds.units import blade, guardsman, gun, marine, scenario, tank, unit

WARDENS, COMPACT = (army_data(army) for army in STARTERS.values())


def priced(model, points=100, **more):
    return unit(model, **more) | {"points": points}


def army(*units):
    return {"name": "Army", "units": list(units)}


def duel(attacker, target, **attack):
    result = result_of(Matrix({"attackers": army(attacker), "targets": army(target), "attack": attack}))
    return {figure["measure"]: figure for figure in result["figures"]}


@pytest.mark.parametrize(
    "attack",
    [
        {"kind": "shoot", "range": 17.5, "visual_cover": 2, "protective_cover": 3, "facing": "side"},
        {"kind": "shoot", "range": 6, "moved": True, "night_fighting": True, "under_marker": 3},
        {"kind": "strike", "charged": True},
    ],
)
def test_every_cell_is_the_calculators_answer(attack):
    ruleset = {"hull_points": "both", "av_overrides": {"Flak armour": 6}}
    inputs = {"attackers": WARDENS, "targets": COMPACT, "attack": attack, "ruleset": ruleset}
    figures = {(*f["labels"], f["measure"]): f["value"] for f in result_of(Matrix(inputs))["figures"]}
    assert len(figures) == 4 * len(WARDENS["units"]) * len(COMPACT["units"])
    for one in WARDENS["units"]:
        for other in COMPACT["units"]:
            odds = scenario_odds(
                read_scenario({"attacker": one, "target": other, "attack": attack, "ruleset": ruleset})
            )
            cell = [figures[one["name"], other["name"], measure] for measure in (MODELS, WOUNDS)]
            assert cell == ([odds.mean_casualties, odds.mean_wounds] if odds.steps else [None, None])


def test_a_wounded_model_counts_for_its_share_of_the_points():
    cell = duel(priced(marine(1, gun(type="Assault 1", pen=5)), 20), priced(marine(2, w=3), 120))
    lost = 2 / 3 * 1 / 2
    assert [cell[m]["value"] for m in Matrix.measures] == pytest.approx([0, lost, lost * 20, lost])


def test_only_those_who_can_go_to_ground():
    attack = {"gone_to_ground": True, "protective_cover": 4}
    down = scenario_odds(scenario(marine(10), guardsman(10), **attack)).mean_casualties
    assert duel(priced(marine(10)), priced(guardsman(10)), **attack)[MODELS]["value"] == down
    assert duel(priced(marine(10)), priced(tank(front=10)), **attack)[WOUNDS]["value"] > 0


@pytest.mark.parametrize(
    ("attacker", "target", "attack", "why"),
    [
        (unit(marine(bs=None)), unit(tank()), {}, "Marine is incomplete: Marine has no BS."),
        (unit(marine()), unit(tank(rear=None)), {}, "Tank is incomplete: Tank has no rear."),
        (unit(marine()), unit(tank()), {"range": 25}, 'nothing in range at 25"'),
        (unit(marine(1, blade("Sword", "User", 0))), unit(tank()), {}, "no ranged weapon"),
        (
            unit(marine(1, gun("Mortar", "Heavy 1", 4, 1, "Blast"))),
            unit(tank()),
            {"moved": True},
            "snap fire",
        ),
        (unit(tank()), unit(marine()), {"kind": "strike"}, "cannot strike"),
        (unit(marine()), unit(tank(), type="flyer"), {"kind": "strike"}, "cannot be charged"),
    ],
)
def test_a_cell_with_no_figure_says_why(attacker, target, attack, why):
    for figure in duel(attacker, target, **attack).values():
        assert figure["value"] is None
        assert why in figure["why"]


@pytest.mark.parametrize(
    ("spent", "worth", "missing"),
    [(0, 50, {PER_POINT}), (None, 50, {PER_POINT}), (50, None, {POINTS, PER_POINT})],
)
def test_no_points_costs_only_the_measures_that_need_them(spent, worth, missing):
    cell = duel(priced(marine(), spent), priced(guardsman(), worth))
    assert {measure for measure, figure in cell.items() if "no points" in figure.get("why", "")} == missing


def test_units_of_one_name_are_told_apart():
    assert told_apart(["Rhino", "Rhino", "Rhino (2)"]) == ["Rhino", "Rhino (3)", "Rhino (2)"]


def test_a_partial_result_is_the_start_of_the_whole():
    matrix = Matrix({"attackers": WARDENS, "targets": COMPACT})
    part = matrix.summarise(json.loads(json.dumps(matrix.run(0))))["figures"]
    whole = result_of(matrix)["figures"]
    assert 0 < len(part) < len(whole)
    assert part == whole[: len(part)]


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"attackers": army()}, "attackers"),
        ({"targets": army(*[unit(marine())] * 61)}, "targets"),
        ({"targets": army(unit(marine(t=11)))}, "targets.units[0].models[0].t"),
        ({"attack": {"kind": "ram"}}, "attack.kind"),
        ({"ruleset": {"evasion": "always"}}, "ruleset.evasion"),
    ],
)
def test_bad_inputs_name_their_place(change, field):
    with pytest.raises(BadInput) as caught:
        Matrix({"attackers": WARDENS, "targets": COMPACT} | change)
    assert caught.value.field == field
