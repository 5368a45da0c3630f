import re
from contextlib import suppress
from html import unescape
from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.rosters.starters import STARTERS
from campaigns.services.accounts.logins import log_in
from campaigns.services.armies import armies
from campaigns.services.battles import battles
from campaigns.services.demo import demo
from rules.errors import BadInput, Refusal
from tests.support.battles import army_of, battle_between, client_of
from tests.support.random_play import random_command
from tests.support.sheets import Form

SHOT = {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 12}
SHEET = "sheet/?_sheet=attack&attacker=a1&target=b1"
PAGES = ["", "live/", "log/", "log/1/", "audit/", "export/", "sheet/?_sheet=cover&unit=a1"]


class Player:
    def __init__(self, user, battle_id):
        self.user, self.id, self.client = user, battle_id, client_of(user)

    def get(self, page=""):
        return self.client.get(f"/battles/{self.id}/{page}")

    def reads(self, page=""):
        response = self.get(page)
        assert response.status_code == 200, response.text
        return " ".join(unescape(re.sub(r"<[^>]+>", "", response.text)).split())

    def posts(self, fields, **more):
        return self.client.post(f"/battles/{self.id}/act/", fields | more, headers={"X-Live": "1"})

    @property
    def seq(self):
        return battles.get(self.user, self.id).seq


@pytest.fixture
def red(alice, bob):
    return Player(alice, battle_between(alice, bob))


@pytest.fixture
def blue(red, bob):
    return Player(bob, red.id)


def test_only_its_players_see_or_change_a_battle(red, blue, make_user, client):
    outsider = Player(make_user("eve"), red.id)
    for page in PAGES:
        assert [one.get(page).status_code for one in (red, blue, outsider)] == [200, 200, 404], page
        assert client.get(f"/battles/{red.id}/{page}")["Location"].startswith("/login/")
    for route in ("act", "stir", "accept", "decline"):
        assert outsider.client.post(f"/battles/{red.id}/{route}/", SHOT).status_code == 404
        assert client.post(f"/battles/{red.id}/{route}/", SHOT)["Location"].startswith("/login/")
    assert (blue.get(SHEET).status_code, blue.posts(SHOT).status_code) == (404, 403)
    assert "Red" not in outsider.client.get("/battles/").text
    assert red.seq == 2


def test_the_sheet_shows_the_numbers_needed_and_rolls_nothing(red):
    assert "Boltgun 20 shots, 3+, 4+, save 4+ 3.3" in red.reads(SHEET).replace("slain on average", "")
    assert "10 shots, 4+, 4+, save 3+" in red.reads(f"{SHEET}&range=24&visual_cover=2&protective_cover=2")
    assert "Boltgun 6 shots" in red.reads(
        f"{SHEET}&_changed=weapons&weapons.0.name=Boltgun&weapons.0.count=3"
    )
    assert "range: expected a whole number" in red.reads(f"{SHEET}&range=far")
    assert red.get("sheet/?_sheet=attack&attacker=a1&target=z9").status_code == 404
    assert red.seq == 2


def test_weapons_default_from_the_survivors(red, blue):
    red.posts(SHOT, casualties=2)
    red.posts({"kind": "next_turn", "dice": "server"})
    assert "Boltgun 16 shots" in blue.reads("sheet/?_sheet=attack&attacker=b1&target=a1")


def test_a_repeat_rolls_nothing_and_a_stale_entry_is_shown_what_it_missed(red):
    first, again = (red.posts(SHOT, _key="k", _seq=2) for _ in range(2))
    assert (first["X-Acted-Seq"], again["X-Acted-Seq"], red.seq) == ("3", "3", 3)
    stale = red.posts(SHOT, attacker="a2", _key="other", _seq=2)
    assert (stale.status_code, red.seq) == (409, 3)
    assert "Red Alpha fired at Blue Alpha" in stale.text
    assert 'name="attacker" value="a2"' in stale.text


def test_a_breach_is_explained_and_its_override_is_flagged_as_text(red):
    red.posts(SHOT, casualties=0)
    assert "already fired" in red.reads(SHEET.replace("=attack", "=shoot"))
    refused = red.posts(SHOT)
    assert (refused.status_code, 'name="override"' in refused.text) == (422, True)
    assert red.posts(SHOT, override="<b>Agreed</b>").status_code == 200
    log = red.get("log/").text
    assert "&lt;b&gt;Agreed&lt;/b&gt;" in log
    assert ">Override<" in log
    assert "Overrides by alice: #4" in red.reads("audit/")


def test_more_wounds_than_hits_is_refused_on_the_spot(red):
    assert "Roll 20 dice for 3+. How many hit?" in red.posts(SHOT, dice="typed").text
    red.posts({"kind": "answer", "entries.0.count": 5})
    refused = red.posts({"kind": "answer", "entries.0.count": 6})
    assert (refused.status_code, "only 5 dice" in refused.text, red.seq) == (400, True, 4)
    assert "Roll 5 dice for 4+. How many wounded?" in red.reads()


def test_undoing_dice_waits_for_the_opponent(red, blue):
    red.posts(SHOT, casualties=4)
    red.posts({"kind": "undo", "action": 3})
    assert "alice asks to undo event 3. Withdraw" in red.reads()
    assert "alice asks to undo event 3. RefuseAgree" in blue.reads()
    assert 'id="latest-3"' in blue.get().text
    blue.posts({"kind": "consent", "request": 4, "agree": "true"})
    assert "Undone at event 5" in red.reads("log/")
    assert ["Blue Alpha 6/10" in red.reads(f"log/{seq}/") for seq in (2, 3, 5)] == [False, True, False]
    assert red.get("log/6/").status_code == 404


def test_the_log_is_filtered_by_unit_and_turn(red):
    red.posts(SHOT, casualties=1)
    red.posts(SHOT, attacker="a2", target="b2", casualties=1)
    assert [red.reads(f"log/?{query}").count("fired at") for query in ("", "unit=b2", "turn=2")] == [2, 1, 0]


def test_queries_do_not_grow_with_the_log_and_nothing_new_is_cheap(red):
    def queries(page):
        with CaptureQueriesContext(connection) as made:
            status = red.get(page).status_code
        return status, len(made)

    red.posts({"kind": "note", "note": "First"})
    early = [queries(page) for page in ("", "live/", "log/", SHEET)]
    for number in range(40):
        battles.act(red.user, red.id, {"kind": "note", "note": f"Note {number}"})
    assert [queries(page) for page in ("", "live/", "log/", SHEET)] == early
    assert queries(f"live/?seq={red.seq}&setting={red.get('live/')['X-Setting']}") == (204, 1)


def test_the_audit_holds_a_log_to_its_receipt(red):
    red.client.post(f"/battles/{red.id}/stir/", {"phrase": "For luck"})
    receipt = battles.get(red.user, red.id).receipt
    red.posts(SHOT)
    red.posts({"kind": "finish", "points.0": 2, "points.1": 1})
    assert "Red won, 2\N{EN DASH}1" in red.reads()
    assert "Dice follow from the seedPassed" in red.reads(f"audit/?receipt={receipt}")
    assert "Unsound" in red.reads(f"audit/?receipt={receipt[:-64]}{'0' * 64}")
    assert red.get("audit/?receipt=nonsense").status_code == 400


def test_a_friend_joins_by_link_once(alice, bob, make_user):
    host = client_of(alice)
    form = {"army": army_of(alice, "Red").pk, "against": "friend", "dice": "typed"}
    room = host.post("/battles/new/", form, follow=True)
    link, battle = room.context["link"], room.request["PATH_INFO"]
    assert "data:image/svg+xml" in room.text
    assert host.get(f"{battle}started/").status_code == 204
    assert client_of(bob).post(link, {"army": "starter:ashen-wardens"})["Location"] == battle
    assert host.get(f"{battle}started/")["HX-Refresh"] == "true"
    assert client_of(make_user("eve")).get(link).status_code == 404


def test_the_friend_who_won_the_roll_off_goes_first(alice, bob):
    form = {"army": army_of(alice, "Red").pk, "against": "friend", "dice": "typed", "first_army": 1}
    link = client_of(alice).post("/battles/new/", form, follow=True).context["link"]
    assert all(words in client_of(bob).get(link).text for words in ("against Red", "You take the first turn"))
    for _ in range(2):
        address = client_of(bob).post(link, {"army": army_of(bob, "Blue").pk})["Location"]
    blue = Player(bob, address.split("/")[2])
    assert all(words in blue.reads() for words in ("Turn 1 · Blue", "Blue You"))
    assert blue.posts(SHOT).status_code == 200


def test_the_api_also_says_which_army_goes_first(alice):
    body = {"armies": [army_of(alice, name).pk for name in ("Red", "Blue")], "first_army": 1}
    started = client_of(alice).post("/api/v1/battles/", body, content_type="application/json")
    assert [side.army for side in battles.listing_of(alice, started.json()["id"]).sides] == ["Blue", "Red"]
    refused = client_of(alice).post(
        "/api/v1/battles/", body | {"first_army": 2}, content_type="application/json"
    )
    assert (refused.status_code, "first_army" in refused.text) == (400, True)


def test_the_winners_points_come_first_and_lead_to_the_report(red):
    red.posts({"kind": "finish", "points.0": 1, "points.1": 4})
    assert "Blue won, 4\N{EN DASH}1 Read the report" in red.reads()


def test_a_second_battle_with_starters_is_not_a_mirror_match(alice):
    client, slugs = client_of(alice), [f"starter:{slug}" for slug in STARTERS]
    client.post("/battles/new/", {"army": slugs[0], "against": slugs[-1], "dice": "server"})
    form = Form(client.get("/battles/new/").text).fields()
    assert (
        "Ashen Wardens against Marrow Reach Compact" in client.post("/battles/new/", form, follow=True).text
    )


def test_a_challenge_is_accepted_from_the_list(alice, bob):
    challenge = battles.start(alice, [army_of(alice, "Red").pk, army_of(bob, "Blue").pk])
    assert "Accept" not in client_of(alice).get("/battles/").text
    assert "Accept" in client_of(bob).get("/battles/").text
    assert "Next turn" in client_of(bob).post(f"/battles/{challenge.id}/accept/", follow=True).text


def test_a_starter_is_taken_once_and_anothers_army_never(alice, bob):
    own, client = army_of(alice, "Red").pk, client_of(alice)
    army_of(alice, "Newer")
    assert f'value="{own}" selected' in client.get(f"/battles/new/?army={own}").text
    form = {"army": own, "against": "starter:ashen-wardens", "dice": "server"}
    assert [client.post("/battles/new/", form).status_code for _ in range(2)] == [302, 302]
    assert armies.owned_by(alice).count() == 3
    assert client.post("/battles/new/", form | {"against": army_of(bob, "Blue").pk}).status_code == 400


def test_the_table_and_its_sheets_can_be_drawn_after_any_play(alice):
    random = Random(3)
    ids = [armies.from_starter(alice, slug).pk for slug in STARTERS]
    player = Player(alice, battles.start(alice, ids).id)
    battle = battles.get(alice, player.id).battle
    for _ in range(90):
        with suppress(BadInput, Refusal):
            battle = battles.act(alice, player.id, random_command(random, battle)).battle
            assert ('id="question"' in player.get("live/").text) == bool(battle.progress.pending)
            one, other = random.sample(list(battle.board.units), 2)
            name = random.choice(["attack", "attack", "attack", "cover", "adjust", "card", "finish", "note"])
            sheet = player.get(f"sheet/?_sheet={name}&unit={one}&attacker={one}&target={other}")
            assert 'id="sheet-title"' in sheet.text or "cannot be done just now" in sheet.text
    assert player.seq > 30
    assert "Turn 1" in player.reads("log/")


def test_the_demo_is_made_once_and_its_printed_passwords_work(db):
    old, new = demo.set_up(), demo.set_up()
    assert old != new
    for name, password in new:
        turns = {battle.row.status: battle.row.turn for battle in battles.of(log_in(name, password, "here"))}
        assert turns.keys() == {"playing", "finished"}
        assert turns["playing"] == 2
    player = log_in(*new[0], "here")
    [battle] = [battles.view_of(one).battle for one in battles.of(player) if one.row.status == "playing"]
    assert battle.setup.mission.slug == "ring-of-fire"
    assert len(battle.board.pregame.warlords) == 2
    assert battle.board.outcome.points[1] >= 1
