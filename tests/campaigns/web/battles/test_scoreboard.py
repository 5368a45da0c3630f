import re

from campaigns.services.battles import battles
from campaigns.services.campaigns import games
from tests.support.battles import client_of
from tests.support.campaigns import club
from tests.support.random_scoring import SHORT_MISSION
from tests.support.sheets import GUARD, TACTICAL, Form, starter_battle


def test_two_players_tick_roll_for_the_end_and_finish_and_every_view_has_the_same_score(
    client, api, alice, bob
):
    battle_id = starter_battle(alice, bob, mission=SHORT_MISSION)
    url = f"/battles/{battle_id}/"

    def post(user, sheet, **entered):
        client.force_login(user)
        form = Form(client.get(f"{url}sheet/", {"_sheet": sheet}).text)
        for name, value in entered.items():
            form.enter(name.replace("_", "."), value)
        assert client.post(f"{url}act/", form.fields()).status_code == 302
        return client.get(url).text

    post(alice, "objectives", held_0="objective=0&side=0", held_2=f"objective=2&unit={TACTICAL}")
    client.force_login(bob)
    assert "ticked objectives in their own favour" in client.get(url).text
    ticked = battles.act(bob, battle_id, {"kind": "adjust", "unit": GUARD, "models_left": 0}).seq
    post(bob, "objectives", linebreaker_1="side=1")
    battles.act(alice, battle_id, {"kind": "next_turn"})
    battles.act(bob, battle_id, {"kind": "next_turn"})
    assert "End-of-game roll for turn 1" in client.get(url).text
    state = api(bob).get(f"/api/v1{url}").json()["scoring"]
    assert (state["end_roll"], state["final_points"]) == ({"after_turn": 1, "needs": 3}, [9, 1])
    assert state["objectives"][2] == {"name": "Casket", "side": 0, "unit": TACTICAL}
    battles.act(bob, battle_id, {"kind": "end_roll", "dice": "typed"})
    assert "Roll 1 die for 3+" in client.get(url).text
    battles.act(bob, battle_id, {"kind": "answer", "entries": [{"faces": [1]}]})
    assert "The game is over: turn 1 was the last" in client.get(url).text
    post(bob, "finish")

    report = api(bob).get(f"/api/v1{url}report/").json()["scoring"]
    assert {row["source"]: row["points"] for row in report["by_source"]} == {
        "objective": [7, 0],
        "kill": [1, 0],
        "first_blood": [1, 0],
        "linebreaker": [0, 1],
    }
    assert report["by_turn"] == [{"turn": 1, "points": [9, 1]}]
    assert api(bob).get(f"/api/v1{url}?at={ticked}").json()["scoring"]["points"] == [2, 0]
    assert "| Linebreaker | 0 | 1 |" in client.get(f"{url}report/export/md/").text
    for page in ("report/", "sheet/?_sheet=objectives", f"log/{ticked}/"):
        assert re.search(r"First Blood</th><td[^>]*>1<", client.get(url + page).text), page
    assert battles.audit(alice, battle_id).sound


def test_without_a_mission_the_report_still_has_points_by_turn(api, alice):
    battle_id = starter_battle(alice, alice)
    turn = {"kind": "next_turn"}
    for command in (
        {"kind": "score", "side": 1, "points": 2},
        turn,
        turn,
        {"kind": "finish", "points": [3, 2]},
    ):
        battles.act(alice, battle_id, command)
    assert api(alice).get(f"/api/v1/battles/{battle_id}/").json()["scoring"] is None
    by_turn = api(alice).get(f"/api/v1/battles/{battle_id}/report/").json()["scoring"]["by_turn"]
    assert by_turn == [{"turn": 1, "points": [0, 2]}, {"turn": 2, "points": [3, 0]}]


def test_a_campaigns_game_shows_its_missions_points_and_settles_on_them(api, alice, bob, make_user):
    carol = make_user("carol")
    season = club(carol, alice, bob)
    battle_id = games.begin(alice, season.id, 1, mission="body-count").id
    battles.act(bob, battle_id, {"kind": "adjust", "unit": "b1", "models_left": 0})
    battles.act(alice, battle_id, {"kind": "finish"})
    season.confirm()
    url = f"/campaigns/{season.id}/games/1/"
    game = api(carol).get(f"/api/v1{url}").json()
    assert game["result"]["points"] == game["scoring"]["points"] == [2, 0]
    assert [row["source"] for row in game["scoring"]["by_source"]] == ["kill", "first_blood"]
    assert re.search(r"Alice.*Bob.*First Blood</th><td[^>]*>1<", client_of(bob).get(url).text, re.S | re.I)
