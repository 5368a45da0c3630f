"""The map, through its pages and the API."""

import io
import json

import pytest
from django.core.management import call_command
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext

from campaigns import store
from campaigns.ledger.audit.export import audit
from campaigns.services.battles import battles
from campaigns.services.campaigns import archives, founding, games, logs, map_pictures, members
from tests.support.battles import client_of, log_in
from tests.support.campaigns import club
from tests.support.pictures import upload


@pytest.fixture
def war(make_user, alice, bob):
    """A road of three territories: Alice's, Bob's, and an unclaimed one."""
    war = club(make_user("olga"), alice, bob, pairing="free")
    for n, (name, holder) in enumerate(zip(("Ford", "<u>Mill", "Keep"), (*war.seats, None), strict=True)):
        war.do("add_territory", name=name, holder=holder, at=[20 + 30 * n, 50])
    return war


def holders(api, war, query=""):
    lands = api(war.organizer).get(f"/api/v1/campaigns/{war.id}/territories/{query}").json()
    return [war.seen.name(land["holder"]) for land in lands]


@pytest.mark.parametrize("public", [False, True])
def test_members_see_the_map_and_only_an_organizer_changes_it(war, api, alice, make_user, public):
    founding.change(war.organizer, war.id, {"public": public})
    page, route, outsider = f"/campaigns/{war.id}/map/", f"/api/v1/campaigns/{war.id}/map/", make_user("eve")
    hidden = 403 if public else 404
    for user, opens in ((war.organizer, 200), (alice, 403), (outsider, hidden)):
        client = client_of(user)
        assert client.get(page).status_code == opens
        sent = client.post(page, {"kind": "picture", "file": upload()})
        assert sent.status_code == (302 if opens == 200 else opens)
        assert api(user).get(route).status_code == (404 if opens == 404 else 200)
        uploaded = api(user).put(f"{route}picture/", {"file": upload()}, format="multipart")
        assert uploaded.status_code == opens
        assert opens != 200 or uploaded.json() == api(user).get(route).json()
    assert Client().get(page).status_code == 302
    assert api().get(route).status_code == (200 if public else 401)
    assert api().put(f"{route}picture/").status_code == 401


def test_a_player_attacks_from_the_front_page_and_the_opponent_sees_it(war, alice, bob):
    home = client_of(alice).get(f"/campaigns/{war.id}/").text
    assert (home.count("Attack it, against bob"), "<u>" in home) == (2, False)
    assert "Attack &lt;u&gt;Mill (bob)" in client_of(alice).get(f"/campaigns/{war.id}/games/1/").text
    client_of(alice).post(f"/campaigns/{war.id}/territories/", {"kind": "stake", "game": 1, "territory": 2})
    seen_by_bob = client_of(bob).get(f"/campaigns/{war.id}/games/1/").text
    assert "alice attacked it" in seen_by_bob
    assert "Defend &lt;u&gt;Mill against alice" in client_of(bob).get(f"/campaigns/{war.id}/").text
    assert "Attack it, against" not in client_of(alice).get(f"/campaigns/{war.id}/").text


def test_the_replay_counts_a_late_game_and_a_ruling_for_the_games_own_round(war, api, alice):
    war.do("stake", alice, game=1, territory=3)
    war.do("open_round", pairings=[war.seats])
    war.do("stake", alice, game=2, territory=2)
    war.do("report", game=2, points=[5, 1])
    war.do("open_round", pairings=[])
    war.do("report", game=1, points=[5, 1])
    assert holders(api, war, "?as_of=1") == ["alice", "bob", "alice"]
    ruling = {"verdict": "amend", "points": [1, 5], "reason": "Swapped"}
    api(war.organizer).post(f"/api/v1/campaigns/{war.id}/games/1/rulings/", ruling)
    assert holders(api, war, "?as_of=1") == ["alice", "bob", "bob"]
    assert holders(api, war, "?as_of=2") == holders(api, war) == ["alice", "alice", "bob"]
    assert api(alice).get(f"/api/v1/campaigns/{war.id}/map/?as_of=4").status_code == 400
    assert "Mill, held by bob" in client_of(alice).get(f"/campaigns/{war.id}/territories/?as_of=1").text


def test_a_territorys_rule_changes_its_holders_dice_and_the_war_audits(war, alice):
    war.do("generate_map", size=12, deal="players", supply=5)

    def needed_to_hit(game):
        battle = games.begin(alice, war.id, game).id
        battles.act(alice, battle, {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 20})
        working = json.loads(store.lines(battle, 3, 3)[0])["working"]
        return next(line["need"] for line in working if "need" in line)

    plain = needed_to_hit(1)
    war.do("set_gifts", territory=2, rule="Shrouded", supply=10)
    war.do("open_round", pairings=[war.seats])
    assert needed_to_hit(2) > plain
    assert war.seen.campaign.supply_of(war.seats[1]) > 10
    assert audit(b"".join(logs.export(war.organizer, war.id)).splitlines()).sound
    before = war.seen.campaign
    call_command("rebuild")
    assert war.seen.campaign == before


def test_the_picture_moves_with_the_campaign(make_user, api):
    with transaction.atomic():
        old = club(make_user("olga"))
        map_pictures.upload(old.organizer, old.id, upload(size=(80, 60)))
        packed = io.BytesIO(b"".join(archives.export(old.organizer, old.id)))
        transaction.set_rollback(True)
    client = api(make_user("nina"))
    client.post("/api/v1/campaigns/import/", {"file": packed}, format="multipart")
    assert client.get(f"/api/v1/campaigns/{old.id}/map/").json()["picture"]["width"] == 80


def test_a_refused_territory_keeps_what_was_typed_and_a_moved_hex_takes_new_neighbours(war):
    war.do("generate_map", size=9, seed=3)
    client, page = client_of(war.organizer), f"/campaigns/{war.id}/map/?territory=1"
    lands = war.seen.campaign.territories
    form = {"kind": "edit_territory", "territory": 1, "name": "New Ford", "neighbours.none": "on"}
    form |= {"neighbours": lands[1].neighbours, "was.neighbours": str(list(lands[1].neighbours))}
    refused = client.post(page, form | dict(zip(("_across", "_down"), lands[3].at, strict=True)))
    assert "Keep is there already" in refused.text
    assert 'value="New Ford"' in refused.text
    client.post(page, form | {"_across": 5, "_down": 1})
    moved = war.seen.campaign.territories[1]
    assert (moved.name, moved.at) == ("New Ford", (5, 1))
    assert moved.neighbours != lands[1].neighbours


def test_the_map_costs_the_same_queries_for_8_players_and_for_64_rounds_later(war):
    client, counts = client_of(war.organizer), []
    for size in (8, 64):
        for number in range(len(war.seen.campaign.players), size):
            members.fill_seat(war.organizer, war.id, f"Player {number}")
        war.do("generate_map", size=2 * size, deal="players", afresh=True)
        war.do("open_round", pairings=[])
        with CaptureQueriesContext(connection) as queries:
            pages = [client.get(f"/campaigns/{war.id}/{to}") for to in ("", "territories/", "map/")]
        assert [page.text.count('<a class="land ') for page in pages] == [2 * size] * 3
        counts.append(len(queries))
    assert counts[0] == counts[1]


@pytest.mark.browser
def test_a_map_is_pinned_by_tapping_and_read_and_replayed_by_keyboard(page, live_server, war, alice):
    war.do("stake", alice, game=1, territory=2)
    war.do("report", game=1, points=[5, 1])
    war.do("open_round", pairings=[])
    log_in(page, war.organizer, live_server.url)
    page.goto(f"{live_server.url}/campaigns/{war.id}/map/")
    sheet = page.locator(".sheet")
    box = sheet.bounding_box()
    sheet.click(position={"x": box["width"] * 0.8, "y": box["height"] * 0.9})
    page.keyboard.type("Harbour\n")
    page.get_by_text("The map is saved.").wait_for()
    assert war.seen.campaign.territories[4].neighbours[-1] == 3
    page.goto(f"{live_server.url}/campaigns/{war.id}/")
    page.locator(".land").first.focus()
    page.keyboard.press("ArrowRight")
    assert "alice took <u>Mill from bob" in page.locator(".map-panel").inner_text()
    page.get_by_label("The round to show").press("Home")
    assert (page.locator(".land.held").count(), page.locator(".map-replay output").inner_text()) == (
        0,
        "At the start",
    )
