import pytest

from rules.errors import BadInput
from rules.lab.attack import OneAttack
from rules.lab.compare import Comparison
from rules.lab.fight import UnitFight
from rules.lab.figures import result_of
from rules.odds import scenario_odds
from rules.scenario import read_scenario
from tests.support.jobs import FIREFIGHT, VOLLEY

ATTACK = {"kind": "attack", **VOLLEY}
FIGHT = {"kind": "fight", **FIREFIGHT, "trials": 2000, "seed": 7}
NO_EVASION = {"evasion": "off"}


def build(inputs):
    return {"attack": OneAttack, "fight": UnitFight}[inputs["kind"]](inputs)


def compared(study, before=None, after=None):
    return result_of(Comparison({"kind": "compare", "study": study, "before": before, "after": after}, build))


def values(result, key="value"):
    return {(*one["labels"], one["measure"]): one[key] for one in result["figures"]}


def test_an_attacks_figures_are_its_exact_odds():
    odds, figures = scenario_odds(read_scenario(VOLLEY)), values(result_of(build(ATTACK)))
    assert figures["Models lost", "Average"] == odds.mean_casualties
    assert figures["Models lost: at least 1", "Chance"] == pytest.approx(1 - odds.casualties[0])


@pytest.mark.parametrize("study", [ATTACK, FIGHT], ids=["exact", "random"])
@pytest.mark.parametrize("after", [None, {"chris_save": False}, {"ram_recoil": True}])
def test_the_same_rules_or_a_change_that_has_no_bearing_show_no_change_at_all(study, after):
    figures = compared(study, after=after)["figures"]
    assert {(one["value"], one["changed"], one["within_error"]) for one in figures} == {(0, False, False)}


@pytest.mark.parametrize("study", [ATTACK, FIGHT], ids=["exact", "random"])
def test_each_side_is_the_study_run_alone_and_the_largest_change_comes_first(study):
    result = compared(study, after=NO_EVASION)
    assert values(result, "before") == values(result_of(build(study)))
    assert values(result, "after") == values(result_of(build(study | {"ruleset": NO_EVASION})))
    sizes = [abs(one["value"] or 0) for one in result["figures"]]
    assert sizes == sorted(sizes, reverse=True)
    assert sizes[0] > 0


def test_swapping_the_rulesets_turns_each_change_round():
    there, back = values(compared(ATTACK, after=NO_EVASION)), values(compared(ATTACK, before=NO_EVASION))
    assert there["Models lost", "Average"] > 0
    assert there == {key: -change for key, change in back.items()}


def test_more_trials_lift_a_real_change_out_of_sampling_error():
    few, many = (compared(FIGHT | {"trials": n}, after=NO_EVASION)["figures"] for n in (20, 50_000))
    assert any(one["within_error"] for one in few)
    assert not many[0]["within_error"]
    for one in few:
        if one["changed"] and one["interval"]:
            assert one["within_error"] == (one["interval"][0] <= 0 <= one["interval"][1])


@pytest.mark.parametrize(
    ("study", "after", "field"),
    [
        ({"kind": "compare"}, None, "study.kind"),
        (ATTACK | {"ruleset": NO_EVASION}, None, "study.ruleset"),
        (ATTACK, {"evasion": "always"}, "after.evasion"),
        (ATTACK | FIREFIGHT, None, "study.attack.kind"),
    ],
)
def test_bad_input_names_its_place(study, after, field):
    with pytest.raises(BadInput) as caught:
        compared(study, after=after)
    assert caught.value.field == field
