import json

import pytest

from rules.errors import BadInput
from rules.lab import costs
from rules.lab.costs import Costs
from rules.lab.figures import result_of
from rules.lab.values.pricing import Priced, rounded
from tests.rules.odds.units import LASCANNON, guardsman, gun, marine, tank, unit


def priced(model, points, name=None, **more):
    return unit(model, **more) | {"points": points, "name": name or model["name"]}


MARINES, GUARD = priced(marine(10), 140), priced(guardsman(10), 52.5)
TERMINATORS = priced(marine(5, av=8, armour="Terminator armour"), 175, "Terminators")
FIELD = [
    MARINES,
    GUARD,
    TERMINATORS,
    priced(tank(1, LASCANNON), 75),
    priced(marine(5, LASCANNON), 170, "Heavy"),
]


def asked(*armies, ruleset=None):
    return {
        "kind": "costs",
        "armies": [{"name": "Army", "units": units} for units in armies],
        "ruleset": ruleset,
    }


def costed(*armies, ruleset=None):
    return result_of(Costs(asked(*armies, ruleset=ruleset)))["units"]


def suggested(*armies, ruleset=None):
    return {one["name"]: one["suggested"] for one in costed(*armies, ruleset=ruleset)}


def test_stock_rules_change_no_cost():
    for one in costed(FIELD, ruleset={"system": "7th"}):
        assert one["suggested"] == one["low"] == one["high"] == one["points"]


def test_the_field_keeps_its_total_and_each_cost_lies_in_its_range():
    units = costed(FIELD)
    assert sum(one["suggested"] for one in units) == sum(one["points"] for one in FIELD)
    assert all(one["low"] <= one["suggested"] <= one["high"] and one["low"] < one["high"] for one in units)
    assert units[2]["suggested"] > 175


def test_a_house_rule_raises_the_cost_of_whoever_it_helps():
    better = suggested(FIELD, ruleset={"pen_overrides": {"Lasgun": 5}})
    assert better["Guardsman"] > 1.2 * suggested(FIELD)["Guardsman"]


def test_like_units_cost_alike_in_any_order():
    twin = MARINES | {"name": "Twin"}
    found = suggested([*FIELD, twin], [GUARD])
    assert found["Twin"] == found["Marine"]
    assert found == suggested([GUARD], [twin, *reversed(FIELD)])


@pytest.mark.parametrize(
    ("odd", "why"),
    [
        (priced(marine(5), None, "Odd"), "no published cost"),
        (priced(marine(5), -10, "Odd"), "no published cost"),
        (priced(marine(5, t=None), 70, "Odd"), "Marine has no T"),
        (priced(tank(), 35, "Odd"), "no attack"),
        (priced(marine(500, gun("Storm", "Heavy 20")), 900, "Odd"), "too many shots"),
    ],
)
def test_a_unit_that_cannot_be_valued_keeps_its_cost_and_moves_no_other(odd, why):
    *others, last = costed([*FIELD, odd])
    assert others == costed(FIELD)
    assert last["suggested"] == odd["points"]
    assert why in last["kept"]
    assert costed([odd])[0]["suggested"] == odd["points"]


def test_a_unit_that_nothing_can_harm_keeps_its_cost():
    fort = priced(tank(1, gun(), front=14, side=14, rear=14), 250)
    result = result_of(Costs(asked([fort, MARINES, GUARD])))
    assert result["units"][0]["suggested"] == 250
    assert "No enemy unit can harm it" in result["units"][0]["kept"]
    json.dumps(result, allow_nan=False)


def test_units_that_are_valued_badly_are_flagged():
    led = unit(marine(1, rules=["Character"]), marine(4)) | {"points": 70}
    units = [
        priced(marine(1, rules=["Independent Character"]), 90),
        priced(tank(1, gun(), capacity=10), 35),
        priced(tank(1, LASCANNON), 125, type="flyer"),
        priced(marine(5, weapons=[]), 30),
        led,
    ]
    assert [one["flags"] for one in costed(units)] == [
        ["character"],
        ["transport"],
        ["flyer"],
        ["unarmed"],
        [],
    ]


def test_chunks_worked_out_apart_give_the_same_costs_and_none_until_the_last():
    study = Costs(asked(FIELD))
    chunks = [json.loads(json.dumps(Costs(asked(FIELD)).run(n))) for n in range(study.chunk_count())]
    assert study.summarise(chunks[0])["units"] == []
    assert study.summarise([row for chunk in chunks for row in chunk]) == result_of(study)


def test_no_cost_falls_below_one_point():
    assert rounded([Priced(2, 1, 0.01), Priced(100, 1, 1)]) == [1, 101]


def test_a_field_that_is_empty_broken_or_too_large_is_refused(monkeypatch):
    monkeypatch.setattr(costs, "MAX_UNITS", 6)
    for inputs, field in (
        (asked(), "armies"),
        (asked([{}]), "armies[0].units[0]"),
        (asked(FIELD, FIELD), "armies"),
    ):
        with pytest.raises(BadInput) as refusal:
            Costs(inputs)
        assert refusal.value.field.startswith(field)


def test_a_taught_rule_counts_under_stock_rules_too_so_alone_it_changes_no_cost():
    sharp = {"name": "Sharp", "effects": [{"roll": "hit", "add": 2}]}
    field = [GUARD | {"rules": ["Sharp"]}, MARINES]
    assert suggested(field, ruleset={"system": "7th", "special_rules": [sharp]}) == {
        "Guardsman": 52.5,
        "Marine": 140,
    }


def test_a_built_in_rule_that_is_made_stronger_raises_its_bearers_cost():
    stronger = {"name": "Stealth", "effects": [{"stat": "t", "add": 2}]}
    field = [GUARD | {"rules": ["Stealth"]}, MARINES]
    assert suggested(field, ruleset={"system": "7th", "special_rules": [stronger]})["Guardsman"] > 60


def test_armies_that_share_a_name_are_told_apart():
    assert [one["army"] for one in costed([MARINES], [GUARD])] == ["Army", "Army (2)"]
