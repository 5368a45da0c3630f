import pytest

from rules.errors import BadInput
from rules.lab.figures import result_of
from rules.lab.grid import WOUNDS
from rules.lab.sweep import Sweep
from rules.lab.variables import OF_THE_RULESET, resized
from rules.odds import scenario_odds
from rules.reading import read_unit
from tests.rules.odds.units import AUTOCANNON, blade, document, guardsman, gun, marine, scenario, tank, unit


def study(attacker, target, vary, ruleset=None, **attack):
    axes = [{"what": what, "values": values} for what, values in vary.items()]
    return Sweep({"scenario": document(attacker, target, **attack), "vary": axes, "ruleset": ruleset})


def swept(*sides, **more):
    return [f["value"] for f in result_of(study(*sides, **more))["figures"] if f["measure"] == WOUNDS]


def lost(*sides, **more):
    return scenario_odds(scenario(*sides, **more)).mean_wounds


def test_power_armour_from_five_to_six_matters_most_against_pen_one():
    losses = swept(marine(5), marine(10), {"av": [5, 6], "pen": [0, 1, 6]})
    cuts = [1 - after / before for before, after in zip(losses[:3], losses[3:], strict=True)]
    assert cuts == pytest.approx([1 / 6, 1 / 2, 0])


@pytest.mark.parametrize(
    ("what", "values", "by_hand"),
    [
        ("av", [0, 4, 10], lambda v: lost(marine(10), guardsman(5, av=v))),
        ("iv", [0, 4], lambda v: lost(marine(10), guardsman(5, iv=v))),
        ("pen", [0, 1], lambda v: lost(marine(10, gun(pen=v)), guardsman(5))),
        ("protective_cover", [0, 4], lambda v: lost(marine(10), guardsman(5), protective_cover=v)),
        ("range", [12, 13, 25], lambda v: lost(marine(10), guardsman(5), range=v)),
        ("attacker_size", [1, 10, 30], lambda v: lost(marine(v), guardsman(5))),
        ("target_size", [1, 5, 30], lambda v: lost(marine(10), guardsman(v))),
        ("evasion", ["off", "per_model"], lambda v: lost(marine(10), guardsman(5), {"evasion": v})),
        ("evasion_cap", [1, 3], lambda v: lost(marine(10), guardsman(5), {"evasion_cap": v})),
    ],
)
def test_a_sweep_agrees_with_the_scenario_edited_by_hand(what, values, by_hand):
    losses = swept(marine(10), guardsman(5), {what: values})
    assert losses == pytest.approx([by_hand(value) for value in values], abs=1e-12)
    assert len(set(losses)) == len(values)


def test_visual_cover_counts_only_past_twelve_inches():
    losses = swept(marine(10), guardsman(5), {"range": [12, 13], "visual_cover": [0, 4]})
    by_hand = [lost(marine(10), guardsman(5), range=r, visual_cover=v) for r in (12, 13) for v in (0, 4)]
    assert losses == by_hand
    assert losses[0] == losses[1] > losses[2] > losses[3]


@pytest.mark.parametrize("what", OF_THE_RULESET)
def test_every_option_and_conversion_can_be_swept(what):
    attacker = marine(3, AUTOCANNON | {"ap": 4})
    target = tank() if what == "hull_points" else marine(5, save="3+", invulnerable="6+", iv=1)
    option, _, row = what.partition(".")
    rulesets = [{option: {row: value} if row else value} for value in OF_THE_RULESET[what].allowed]
    assert swept(attacker, target, {what: None}) == [lost(attacker, target, rules) for rules in rulesets]


@pytest.mark.parametrize(
    "ruleset",
    [
        {"av_overrides": {"Power armour": 9}, "pen_overrides": {"Boltgun": 9}},
        {"av_by_save": {"3+": 9}, "pen_by_ap": {"5": 9}, "iv_by_invulnerable": {"6+": 4}},
        {"av_by_name": {"Power": 1}},
    ],
)
def test_a_swept_value_beats_the_ruleset_and_the_rest_still_obey_it(ruleset):
    attacker = marine(5, gun() | {"ap": 5})
    target = marine(10, armour="Power armour", save="3+", invulnerable="6+", iv=1)
    for what, values in (("av", [5, 6]), ("pen", [2, 3]), ("iv", [1, 2])):
        stats = {"av": 5, "pen": 2, "iv": 1} | {
            "av_overrides": {"av": 9, "pen": 9},
            "av_by_save": {"av": 9, "pen": 9, "iv": 4},
            "av_by_name": {"av": 1},
        }[next(iter(ruleset))]
        cases = [stats | {what: value} for value in values]
        by_hand = [lost(marine(5, gun(pen=c["pen"])), marine(10, av=c["av"], iv=c["iv"])) for c in cases]
        assert swept(attacker, target, {what: values}, ruleset) == pytest.approx(by_hand)


def test_bare_hands_take_the_pen_and_gain_no_attack():
    pistol = gun("Bolt pistol", "Pistol")
    by_hand = [lost(marine(5, blade("Knife", "User", pen)), marine(10), kind="strike") for pen in (0, 5)]
    assert swept(marine(5, pistol), marine(10), {"pen": [0, 5]}, kind="strike") == pytest.approx(by_hand)


@pytest.mark.parametrize(("size", "counts"), [(12, [1, 10, 1]), (5, [1, 3, 1]), (2, [1, 1]), (1, [1])])
def test_the_rank_and_file_come_and_go_first(size, counts):
    squad = read_unit(unit(marine(1), marine(8), marine(1, AUTOCANNON)))
    assert [model.count for model in resized(squad, size).models] == counts


def test_an_attack_too_large_is_a_gap_and_spoils_no_other():
    attacker = marine(1, gun(type="Heavy 20"))
    figures = result_of(study(attacker, marine(10), {"attacker_size": [1, 2000]}))["figures"]
    assert figures[0]["value"] > 0
    assert (figures[-1]["value"], bool(figures[-1]["why"])) == (None, True)


@pytest.mark.parametrize(
    ("target", "vary", "attack", "field"),
    [
        (marine(), {}, {}, "vary"),
        (marine(), {"av": None, "iv": None, "pen": None}, {}, "vary"),
        (marine(), {"luck": None}, {}, "vary[0].what"),
        (marine(), {"av": None, "iv": [1, 5]}, {}, "vary[1].values"),
        (marine(), {"av": [True, 2]}, {}, "vary[0].values"),
        (marine(), {"av": [2, 2]}, {}, "vary[0].values"),
        (marine(), {"range": list(range(51))}, {}, "vary[0].values"),
        (marine(), {"range": None}, {"kind": "strike"}, "vary[0].what"),
        (tank(), {"av": None}, {}, "vary[0].what"),
        (marine(), {"av": None}, {"kind": "firefight", "rounds": 2}, "scenario.attack.kind"),
    ],
)
def test_bad_inputs_name_their_place(target, vary, attack, field):
    with pytest.raises(BadInput) as caught:
        study(marine(), target, vary, **attack)
    assert caught.value.field == field
