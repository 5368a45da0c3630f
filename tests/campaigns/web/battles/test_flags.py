"""What one player settles for the other, on their screen, in the log and in the audit."""

import re
from html import unescape

import pytest
from playwright.sync_api import expect

from campaigns.services.battles import battles
from rules.battle.ownership import ACTS, CHOICES
from tests.campaigns.web.battles.test_two_phones import button, phone_of
from tests.support.battles import battle_between, client_of
from tests.support.manual import ROOT

SHOT = {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 12, "casualties": 1}
GROUNDED = "Red decided whether Blue Alpha goes to ground: yes."


@pytest.fixture
def battle(alice, bob):
    return battle_between(alice, bob)


def panel(user, battle):
    page = client_of(user).get(f"/battles/{battle}/").text
    return page[page.index('id="flagged"') : page.index('id="prompt"')]


def test_the_manual_lists_every_code():
    manual = (ROOT / "docs/log-format.md").read_text()
    assert [code for code in (*CHOICES, *ACTS) if f"`{code}`" not in manual] == []


def test_a_flag_stays_on_its_owners_screen_until_they_act(alice, bob, battle):
    battles.act(alice, battle, SHOT | {"gone_to_ground": True})
    battles.act(alice, battle, {"kind": "next_turn"})
    assert (GROUNDED in panel(bob, battle), GROUNDED in panel(alice, battle)) == (True, False)
    battles.act(bob, battle, {"kind": "move", "unit": "b2", "distance": 1})
    assert GROUNDED not in panel(bob, battle)
    assert GROUNDED in client_of(alice).get(f"/battles/{battle}/log/").text


def test_the_api_and_the_audit_give_each_players_flags(alice, bob, battle):
    api, url = client_of(alice), f"/api/v1/battles/{battle}"
    event = api.post(f"{url}/actions/", SHOT | {"gone_to_ground": True}, "application/json").json()["event"]
    assert event["flags"] == ["go_to_ground"]
    told = api.get(f"{url}/story/").json()[-1]
    assert (told["flags"], told["flagged"]) == (["go_to_ground"], [GROUNDED])
    finished = battles.act(alice, battle, {"kind": "finish", "points": [9, 0]}).event.seq
    undone = battles.act(bob, battle, {"kind": "undo", "action": finished}).event.seq
    report = api.get(f"{url}/audit/").json()
    assert report["sound"]
    assert {one["player"]: one["flags"] for one in report["players"]} == {"alice": 2, "bob": 1}
    assert [seat["flags"] for seat in report["streams"][0]["seats"]] == [[event["seq"], finished], [undone]]
    assert "<b>2 flagged actions</b> by alice" in api.get(f"/battles/{battle}/audit/").text


def test_an_attack_that_the_defender_finishes_counts_once_and_against_the_attacker(alice, bob, battle):
    shot = {key: value for key, value in SHOT.items() if key != "casualties"}
    battles.act(alice, battle, shot | {"gone_to_ground": True, "dice": "typed"})
    assert GROUNDED in client_of(bob).get(f"/battles/{battle}/").text
    battles.act(bob, battle, {"kind": "answer", "entries": [{"count": 0}]})
    assert {one.player: one.flags for one in battles.audit(bob, battle).players} == {"alice": 1}


def opened(user, battle, **sheet):
    """A function that posts the sheet later, as a page that has kept polling does."""
    client = client_of(user)
    html = client.get(f"/battles/{battle}/sheet/", sheet).text
    hidden = re.findall(r'type="hidden" name="((?:kind|unit|_opened|was\.)[^"]*)" value="([^"]*)"', html)

    def post(**fields):
        latest = {"_seq": battles.get(user, battle).seq}
        return client.post(f"/battles/{battle}/act/", {k: unescape(v) for k, v in hidden} | fields | latest)

    return post


def test_an_open_finish_sheet_never_drops_points_scored_meanwhile(alice, bob, battle):
    battles.act(alice, battle, {"kind": "score", "side": 0, "points": 3})
    post = opened(alice, battle, _sheet="finish")
    battles.act(bob, battle, {"kind": "score", "side": 1, "points": 5})
    refused = post(**{"points.0": 3, "points.1": 0})
    assert (refused.status_code, "Blue scored 5 victory points" in refused.text) == (409, True)
    anyway = re.findall(r'type="hidden" name="([^"]*)" value="([^"]*)"', refused.text.split("</form>")[0])
    client_of(alice).post(f"/battles/{battle}/act/", {name: unescape(value) for name, value in anyway})
    outcome = battles.get(alice, battle).battle.board.outcome
    assert (outcome.status, outcome.points, outcome.winner) == ("finished", (3, 5), 1)


def test_an_open_adjust_sheet_is_refused_only_where_it_would_overwrite(alice, bob, battle):
    posts = [opened(bob, battle, _sheet="adjust", unit=unit) for unit in ("b1", "b2")]
    battles.act(alice, battle, SHOT | {"casualties": 4})
    assert [post(models_left=5).status_code for post in posts] == [409, 302]
    units = battles.get(bob, battle).battle.board.units
    assert (units["b1"].models_left, units["b2"].models_left) == (6, 5)


def test_a_repeat_of_an_adjustment_is_not_taken_for_a_stale_one(bob, battle):
    post = opened(bob, battle, _sheet="adjust", unit="b1")
    assert [post(models_left=5, _key="once").status_code for _ in range(2)] == [302, 302]


def test_two_phones_see_a_forced_choice_a_changing_score_and_a_finish_undone(
    live_server, new_page, alice, bob
):
    battle = battle_between(alice, bob)
    red, blue = (phone_of(user, new_page, live_server.url, battle) for user in (alice, bob))
    red.click("#unit-a1")
    red.click("#unit-b1")
    red.get_by_text("moved, reactions, a note").click()
    red.locator("label:has([name=gone_to_ground][value=true])").click()
    expect(red.locator("#sheet-flags").get_by_text(GROUNDED)).to_be_in_viewport()
    button(red, "Roll").click()
    expect(blue.locator("#latest")).to_contain_text(GROUNDED, timeout=20_000)

    red.click("#open-finish")
    expect(red.locator("#final-score")).to_be_visible()
    battles.act(bob, battle, {"kind": "score", "side": 1, "points": 5})
    expect(red.locator("[name='points.1']")).to_have_value("5", timeout=20_000)
    red.fill("[name='points.0']", "9")
    button(red, "Finish the battle").click()
    expect(blue.locator("#latest")).to_contain_text("Red changed the score.", timeout=20_000)
    button(blue, "Undo it").click()
    blue.get_by_role("button", name="Undo event").click()
    expect(red.locator("#score")).to_contain_text("0\N{EN DASH}5", timeout=20_000)
