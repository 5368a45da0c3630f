"""`fluffhammer costs`."""

import json

import pytest

from tests.rules.odds.units import guardsman, marine, unit


@pytest.fixture
def files(tmp_path):
    armies = {"Wardens": [marine(5, av=8), marine(5, t=None)], "Levy": [guardsman(10)]}
    for name, models in armies.items():
        units = [unit(model) | {"points": 100} for model in models]
        (tmp_path / f"{name}.json").write_text(json.dumps({"name": name, "units": units}))
    return [tmp_path / f"{name}.json" for name in armies]


def test_every_unit_is_listed_and_an_incomplete_one_keeps_its_cost(cli, files):
    units = json.loads(cli("costs", *files, "--json").stdout)["units"]
    named = [(one["army"], one["name"], one["points"]) for one in units]
    assert named == [("Wardens", "Marine", 100), ("Wardens", "Marine", 100), ("Levy", "Guardsman", 100)]
    assert units[0]["suggested"] > units[1]["suggested"] == 100 > units[2]["suggested"]


def test_the_listing_under_stock_rules_changes_nothing_and_says_that_it_is_a_guide(cli, files, tmp_path):
    (tmp_path / "stock.toml").write_text('system = "7th"')
    listing = " ".join(cli("costs", *files, "--ruleset", tmp_path / "stock.toml").stdout.split())
    assert "100 100 100-100 Guardsman" in listing
    assert "Unchanged. It is incomplete: Marine has no T." in listing
    assert "are a guide" in listing


@pytest.mark.parametrize("flag", [[], ["--ruleset"]])
def test_a_bad_file_is_refused_by_its_own_name(cli, files, tmp_path, flag):
    (tmp_path / "bad.json").write_text('{"evasion": ')
    done = cli("costs", *files, *flag, tmp_path / "bad.json")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "bad.json: " in done.stderr


def test_a_ruleset_file_as_the_site_downloads_it_is_read(cli, files, tmp_path):
    (tmp_path / "club.json").write_text('{"name": "Club rules", "ruleset": {"system": "7th"}, "note": ""}')
    units = json.loads(cli("costs", *files, "--ruleset", tmp_path / "club.json", "--json").stdout)["units"]
    assert [one["suggested"] for one in units] == [100, 100, 100]
