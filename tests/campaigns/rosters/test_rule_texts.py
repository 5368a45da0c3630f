"""An import keeps what the roster says about each rule."""

import json

import pytest

from campaigns.rosters import exports, read_army_input
from rules.core.profiles import MAX_RULE_TEXT, MAX_RULE_TEXTS
from rules.errors import BadInput

from .lists import gun, imported, leader, model, pick, rule

CAPTAIN = model(
    "Captain",
    leader("Captain"),
    rule("Old Hand", "Knows every trick.\n\n  And a few more."),
    rule("Poisoned", "Wounds on a fixed roll."),
    gun("Needler", '12"|1|-|Pistol, Poisoned (2+)'),
    pick("Lucky Charm", ("Wargear Item", "Rabbit's Foot", "Feels lucky.")),
    pick("Orders", ("Wargear Item", "Dig In!", "The unit digs in.")),
)


def test_rules_wargear_and_orders_keep_their_text_under_the_name_that_the_unit_lists():
    texts = imported(CAPTAIN).army.rule_texts
    assert texts["Old Hand"] == "Knows every trick.\nAnd a few more."
    assert texts["Poisoned (2+)"] == "Wounds on a fixed roll."
    assert (texts["Lucky Charm"], texts["Dig In!"]) == ("Feels lucky.", "The unit digs in.")


@pytest.mark.parametrize("format", ["json", "toml"])
def test_an_army_file_keeps_the_texts(format):
    army = imported(CAPTAIN).army
    assert read_army_input("", exports.write(army, format)).army == army


def test_a_rosters_overlong_text_is_cut():
    army = imported(model("Captain", leader("Captain"), rule("Saga", "la" * MAX_RULE_TEXT))).army
    assert len(army.rule_texts["Saga"]) == MAX_RULE_TEXT


@pytest.mark.parametrize(
    "texts", [{"Saga": "a" * (MAX_RULE_TEXT + 1)}, {f"Rule {n}": "a" for n in range(MAX_RULE_TEXTS + 1)}]
)
def test_an_army_file_past_the_limits_is_refused(texts):
    with pytest.raises(BadInput, match="rule_texts"):
        read_army_input("", json.dumps({"name": "Host", "units": [], "rule_texts": texts}).encode())
