"""`fluffhammer rules`."""

import json

import pytest

from tests.support.game import gun, marines


@pytest.fixture
def army(tmp_path):
    twice = marines(5, gun(rules=["Melta", "sings loudly"]), rules=["Sings Loudly", "Interceptor"])
    path = tmp_path / "army.json"
    path.write_text(
        json.dumps({"name": "Choir", "units": [twice, marines(rules=["Sings Loudly", "Unique"])]})
    )
    return path


def test_each_rule_is_counted_once_for_a_unit_with_the_most_used_first(cli, army):
    assert json.loads(cli("rules", army, "--json").stdout)["rules"] == [
        {"name": "Sings Loudly", "status": "unknown", "units": 2},
        {"name": "Interceptor", "status": "reminder", "units": 1},
        {"name": "Melta", "status": "played", "units": 1},
        {"name": "Unique", "status": "no_effect", "units": 1},
    ]


def test_the_listing_begins_with_what_is_unknown(cli, army):
    listing = cli("rules", army).stdout
    assert listing.startswith("Choir: 3 of 4 special rules known\n\nUnknown:\n  Sings Loudly (2 units)\n")


def test_a_ruleset_makes_its_taught_rules_known(cli, army, tmp_path):
    (tmp_path / "club.toml").write_text('[[special_rules]]\nname = "Sings Loudly"\nsame_as = "Fear"\n')
    first = json.loads(cli("rules", army, "--ruleset", tmp_path / "club.toml", "--json").stdout)["rules"][0]
    assert (first["name"], first["status"]) == ("Sings Loudly", "played")


def test_a_bad_ruleset_is_refused_by_its_own_name(cli, army, tmp_path):
    (tmp_path / "club.json").write_text(
        '{"special_rules": [{"name": "Loop", "effects": [{"grant": "Loop"}]}]}'
    )
    refused = cli("rules", army, "--ruleset", tmp_path / "club.json")
    assert refused.returncode == 2
    assert "club.json" in refused.stderr
    assert "circle" in refused.stderr
