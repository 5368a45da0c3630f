"""Splitting and merging from the battle page, with a player on each side."""

import pytest

from campaigns.services.battles import battles, reports
from tests.campaigns.web.battles.test_turn_sheets import Filler
from tests.rules.battle.test_splitting import COURT, FANGS, PLATOON, TACTICAL
from tests.support.sheets import Form


@pytest.fixture
def players(alice, bob, api):
    lists = ((alice, [TACTICAL, COURT, FANGS | {"name": "Fangs"}]), (bob, PLATOON))
    ids = [
        api(user).post("/api/v1/armies/", {"name": user.username, "units": units}, format="json").json()["id"]
        for user, units in lists
    ]
    battle = battles.accept(bob, battles.start(alice, ids).id).id
    return Filler(alice, battle), Filler(bob, battle)


def test_each_sheet_has_a_button_only_where_its_rule_applies(players):
    red, blue = players
    bars = [red.bar("a1"), red.bar("a2"), red.bar("a3"), blue.bar("b1"), blue.bar("a1")]
    offered = [{"split", "merge", "assign"}.intersection(bar) for bar in bars]
    assert offered == [{"split"}, {"assign"}, set(), {"merge"}, set()]


def test_a_half_is_shown_and_adjusted_by_itself_and_reported_with_its_unit(players):
    red, blue = players
    red.sends("split", "a1")
    assert "Marine split off 5 models" in blue.get().text
    assert "shoot" in red.get("sheet/?_sheet=attack&attacker=a1b&target=b1").text
    red.sends("adjust", "a1b", {"wounds.9": 0})
    assert red.unit("a1b").wounds == (0,) * 5 + (1,) * 4 + (0,)
    first = reports.of(red.user, red.id).units[0]
    assert (first.id, first.models, first.losses) == ("a1", 10, 1)


def test_the_log_and_the_replay_still_name_a_half_that_is_no_more(players, api):
    red, _ = players
    red.sends("split", "a1")
    split = red.progress.seq
    red.sends("merge", "a1b")
    assert "Marine (B) merged with Marine" in red.get("log/").text
    state = f"/api/v1/battles/{red.id}/"
    then, now = (api(red.user).get(url).json()["units"] for url in (f"{state}?at={split}", state))
    assert [(unit["id"], unit["models"]) for unit in then[:2]] == [("a1", 5), ("a1b", 5)]
    assert [(unit["id"], unit["models"]) for unit in now[:2]] == [("a1", 10), ("a2", 3)]


def test_a_platoon_merges_and_a_court_is_assigned_in_one_sheet_each(players):
    red, blue = players
    blue.sends("merge", "b1")
    red.sends("assign", "a2", {"leaders.1.host": "a1"})
    assert (red.unit("b2").host, red.unit("a2b").host, red.unit("a2").models_left) == ("b1", "a1", 2)


def test_the_shooting_sheet_fires_one_model_and_then_the_rest(players):
    red, _ = players
    sheet = "sheet/?_sheet=shoot&attacker=a3"
    assert "Only Gunner, Lascannon" in red.get(f"{sheet}&target=b1").text
    form = Form(red.get(f"{sheet}&target=b1&split_fire=a3.4").text)
    form.enter("split_fire", "a3.4")
    fields = {name: value for name, value in form.fields().items() if name != "wounds"}
    assert (fields["weapons.0.name"], "weapons.1.name" in fields) == (["Lascannon"], False)
    assert red.posts(fields).status_code == 200
    rest = Form(red.get(f"{sheet}&target=b2").text).fields()
    assert (rest["weapons.0.count"], "weapons.1.name" in rest, "split_fire" in rest) == (["4"], False, False)
