import json

import pytest

from campaigns.rosters.starters import STARTERS
from rules.lab import rule_effects
from rules.lab.attack import OneAttack
from rules.lab.compare import Comparison
from rules.lab.fight import UnitFight
from rules.lab.figures import result_of
from rules.lab.matrix import Matrix
from rules.lab.sweep import Sweep
from rules.reading import army_data
from tests.support.jobs import FIREFIGHT, VOLLEY

KINDS = {"attack": OneAttack, "fight": UnitFight, "matrix": Matrix, "sweep": Sweep}
WARDENS, COMPACT = (army_data(army) for army in STARTERS.values())
ATTACK = {"kind": "attack", **VOLLEY}
BACK = ATTACK | {"attacker": VOLLEY["target"], "target": VOLLEY["attacker"]}
MATRIX = {"kind": "matrix", "attackers": WARDENS, "targets": COMPACT}
FIGHT = {"kind": "fight", **FIREFIGHT, "trials": 20_000, "seed": 7}
AV_6 = {"av_overrides": {"Power armour": 6}}
NO_EVASION = {"evasion": "off"}
BOLTGUN = {"name": "Boltgun", "type": "Rapid Fire", "range": 24, "s": 4, "pen": 2, "ap": 5}


def build(inputs):
    return KINDS[inputs["kind"]](inputs)


def comparison(study, after, before=None):
    return Comparison({"kind": "compare", "study": study, "before": before, "after": after}, build)


def compared(study, after, before=None):
    """Through JSON at every step, as workers do it."""
    work, tally = comparison(study, after, before), None
    for index in range(work.chunk_count()):
        output = json.loads(json.dumps(work.run(index)))
        tally = json.loads(json.dumps(work.merge(tally, output) if index else output))
        result = work.summarise(tally)
    return result


def effects(result, key="effect"):
    return {one["row"] or one["field"]: one[key] for one in result["effects"]}


def swept(what):
    scenario = {key: BACK[key] for key in ("attacker", "target", "attack")}
    return {"kind": "sweep", "scenario": scenario, "vary": [{"what": what}]}


def taught(name, **more):
    return {"special_rules": [{"name": name, "same_as": "Twin-linked"} | more]}


@pytest.mark.parametrize(
    ("study", "after", "why"),
    [
        (BACK, {"av_overrides": {"Powr armour": 6}}, 'wears "Powr armour". Did you mean "Power armour"?'),
        (ATTACK, {"pen_overrides": {"Bolt gun": 6}}, 'Did you mean "Boltgun"?'),
        (swept("av"), AV_6, "The sweep sets AV itself"),
        (swept("pen"), {"pen_overrides": {"Lasgun": 5}}, "The sweep sets Pen itself"),
        (swept("evasion"), NO_EVASION, "The sweep sets this itself"),
        (ATTACK, taught("Gauss"), 'No unit here lists the rule "Gauss"'),
        (ATTACK, {"hull_points": "both"}, "only to vehicles"),
        (ATTACK, {"melee_pen": "sum"}, "only in melee"),
        (ATTACK, {"distances": {"move": 7}}, "every range is given"),
        (BACK, {"av_overrides": {"Power armour": 5}}, "has that AV already"),
    ],
)
def test_a_rule_that_did_nothing_either_way_says_why(study, after, why):
    result = compared(study, after)
    (one,) = result["effects"]
    assert (one["effect"], one["reverse_effect"]) == ("none", "none")
    assert why in one["why"]
    assert not any(figure["changed"] for figure in result["figures"] + result["reverse"]["figures"])


@pytest.mark.parametrize("study", [ATTACK, MATRIX], ids=["attack", "matrix"])
def test_each_of_several_changes_is_judged_in_each_direction(study):
    result = compared(study, AV_6 | NO_EVASION | {"melee_pen": "sum"})
    assert effects(result) == {"evasion": "changes", "melee_pen": "none", "Power armour": "none"}
    assert effects(result, "reverse_effect")["Power armour"] == "changes"
    assert effects(result, "why")["Power armour"] == rule_effects.OTHER_WAY


def test_the_other_way_round_is_the_comparison_with_its_sides_swapped():
    assert compared(ATTACK, AV_6)["reverse"]["figures"] == compared(BACK, AV_6)["figures"]


def test_a_reaction_that_the_other_side_cannot_make_is_dropped_and_a_ram_says_why_it_has_no_reverse():
    tank = next(unit for unit in WARDENS["units"] if unit["type"] == "vehicle")
    ducking = ATTACK | {"attacker": tank, "attack": VOLLEY["attack"] | {"gone_to_ground": True}}
    assert compared(ducking, NO_EVASION)["reverse"]["figures"]
    flyer = ATTACK | {"attacker": tank | {"type": "flyer"}, "target": tank}
    flyer["attack"] = {"kind": "strike"}
    result = compared(flyer, NO_EVASION)
    assert (result["reverse"], "zooming flyer" in result["no_reverse"]) == (None, True)


def test_two_changes_that_do_the_same_hide_one_another():
    after = {"pen_overrides": {"Boltgun": 0}, "pen_by_ap": {"5": 0}}
    study = ATTACK | {"target": VOLLEY["attacker"]}
    study["attacker"] = VOLLEY["attacker"] | {
        "models": [VOLLEY["target"]["models"][0] | {"weapons": [BOLTGUN]}]
    }
    assert effects(compared(study, after)) == {"5": "hidden", "Boltgun": "hidden"}


@pytest.mark.parametrize("listed", ["Gauss", "gauss (free)", "Flayer"])
def test_a_taught_rule_counts_under_any_spelling(listed):
    study = ATTACK | {"attacker": VOLLEY["attacker"] | {"rules": [listed]}}
    assert effects(compared(study, taught("Gauss", also=["Flayer"]))) == {"Gauss": "changes"}


def test_a_house_rule_is_hidden_by_a_change_to_a_game_system_that_ignores_it():
    result = compared(ATTACK, NO_EVASION | {"system": "7th"})
    assert effects(result)["evasion"] == "hidden"
    assert effects(result, "reverse_effect")["system"] == "changes"


def test_a_sampled_study_is_judged_by_sampling_error():
    after = NO_EVASION | {"melee_pen": "sum"}
    assert effects(compared(FIGHT, after)) == {"evasion": "changes", "melee_pen": "none"}
    assert effects(compared(FIGHT | {"trials": 10}, after))["evasion"] == "unsure"


def test_rules_past_the_limit_of_work_are_said_to_be_untried(monkeypatch):
    monkeypatch.setattr(rule_effects, "MAX_TRIED", 1)
    after = NO_EVASION | {"melee_pen": "sum", "hull_points": "both"}
    assert comparison(ATTACK, after).chunk_count() == 5
    found = effects(result_of(comparison(ATTACK, after)))
    assert found == {"hull_points": "none", "evasion": "changes", "melee_pen": "untested"}


def test_a_matrix_under_way_does_not_yet_say_that_a_rule_did_nothing():
    work = comparison(MATRIX, AV_6)
    assert effects(work.summarise(work.run(0))) == {"Power armour": "untested"}
