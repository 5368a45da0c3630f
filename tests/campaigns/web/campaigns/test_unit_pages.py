"""A unit's page, and how an army and its units look."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from msgspec.structs import replace

from campaigns.models.picture import PictureFile
from campaigns.models.unit_look import UnitLook
from campaigns.services.armies import armies
from campaigns.services.battles import battles
from campaigns.services.campaigns import founding, games, looks, members, rulings
from campaigns.services.campaigns.liveries import livery_of
from tests.support.battles import client_of
from tests.support.campaigns import club
from tests.support.pictures import upload


@pytest.fixture
def season(make_user):
    return club(*map(make_user, ("olga", "ann", "ben")))


def player_page(season, side=0):
    return f"/campaigns/{season.id}/player/{season.seats[side]}/"


def member_route(season, side=0):
    return f"/api/v1/campaigns/{season.id}/members/{season.seats[side]}/"


def first_key(season):
    return season.seen.campaign.players[season.seats[0]].army.cards[0].key


def put(client, route, file):
    return client.put(route, {"file": file}, format="multipart")


def attacks(season, side):
    [game] = client_of(season.organizer).get(f"{member_route(season, side)}units/0/").json()["games"]
    return [(one["seq"], one["kills"], one["losses"]) for one in game["attacks"]]


def test_a_history_links_the_attacks_of_a_logged_game_and_labels_an_attested_one(season):
    ann, ben = season.players
    battle = season.fight(casualties=3)
    season.confirm()
    assert (attacks(season, 0), attacks(season, 1)) == ([(3, 3, 0)], [(3, 0, 3)])
    season.do("open_round", pairings=[season.seats])
    season.do("report", game=2, points=[5, 1])
    season.do("debrief", game=2, seat=season.seats[0], units=[{"unit": 0, "kills": 4, "losses": 2}])
    text = client_of(ben).get(f"{player_page(season)}units/0/").text
    assert text.count("Attested in a debrief") == 1
    assert "4 kills · lost 2" in text
    assert f"/battles/{battle}/log/3/" in text
    assert "Killed 3 of" in text
    assert f"{player_page(season)}units/0/" in client_of(ann).get(player_page(season)).text


def test_a_units_attacks_follow_a_ruling(season):
    season.fight(casualties=3)
    dispute = season.do("dispute", season.players[1], game=1, attack=3, reason="Cover.").seq
    ruling = {"verdict": "amend", "dispute": dispute, "casualties": 1, "reason": "It was."}
    rulings.rule(season.organizer, season.id, {"kind": "rule", "game": 1, **ruling})
    assert (attacks(season, 0), attacks(season, 1)) == ([(3, 1, 0)], [(3, 0, 1)])


def test_an_undone_attack_is_no_part_of_a_history(season):
    ann = season.players[0]
    battle = games.begin(ann, season.id, 1).id
    battles.act(
        ann, battle, {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 12, "casualties": 2}
    )
    battles.act(season.organizer, battle, {"kind": "undo", "action": 3})
    battles.act(ann, battle, {"kind": "finish", "points": [3, 1]})
    season.confirm()
    assert attacks(season, 0) == attacks(season, 1) == []


def test_a_player_names_and_pictures_a_unit_and_a_refused_picture_keeps_what_was_typed(season):
    client, url = client_of(season.players[0]), f"{player_page(season)}units/0/"
    form = {"look": "true", "key": first_key(season), "nickname": "<b>Old Guard"}
    refused = client.post(url, form | {"picture": SimpleUploadedFile("a.svg", b"<svg/>")})
    assert refused.status_code == 400
    assert "Picture is an SVG" in refused.text
    assert 'value="&lt;b&gt;Old Guard"' in refused.text
    for _ in range(2):
        assert client.post(url, form | {"picture": upload()}).status_code == 302
    assert PictureFile.objects.count() == 1
    text = client.get(player_page(season)).text
    assert "&lt;b&gt;Old Guard" in text
    assert UnitLook.objects.get().picture.small_url in text
    assert "list has changed" in client.post(url, form | {"key": "Another"}).text
    client.post(url, form | {"no_picture": "on"})
    assert not PictureFile.objects.exists()


def test_a_unit_that_a_new_list_renames_keeps_its_nickname_and_attacks_and_shows_its_honour(season):
    ann, seat = season.players[0], season.seats[0]
    season.do("set_growth")
    season.fight(casualties=3)
    season.confirm()
    looks.set_nickname(season.seen, seat, first_key(season), "Old Guard")
    army = members.frozen(season.seen, season.seen.campaign.players[seat].army, "Second list")
    renamed = replace(army, units=(replace(army.units[0], name="Renamed"), *army.units[1:]))
    season.do(
        "approve", seat=seat, army=members.enrol(ann, season.id, armies.create(ann, renamed).pk).campaign.seq
    )
    unit = client_of(ann).get(f"{member_route(season)}units/0/").json()
    assert (unit["record"]["unit"], unit["nickname"], attacks(season, 0)) == (
        "Renamed",
        "Old Guard",
        [(3, 3, 0)],
    )
    assert "Honour to take" in client_of(ann).get(player_page(season)).text
    assert "It has earned an honour" in client_of(ann).get(f"{player_page(season)}units/0/").text


def test_a_badge_alone_chooses_no_colour_and_a_chosen_one_reaches_the_map_and_the_table(season):
    (ann, _), seat = season.players, season.seats[0]
    client, usual = client_of(ann), livery_of(season.seen, seat).colour
    table = f"/battles/{games.begin(ann, season.id, 1).id}/"
    form = {"look": "true", "shown": usual, "colour": usual}
    client.post(player_page(season), form | {"badge": upload()})
    assert season.seen.member(seat).badge_url in client.get(player_page(season)).text
    assert "army-colours" not in client.get(table).text
    client.post(player_page(season), form | {"colour": "#2E9158"})
    assert livery_of(season.seen, seat).colour == "#2e9158"
    [sheet] = re.findall(r'href="(/army-colours/[^"]*)"', client.get(table).text)
    assert len(set(re.findall(r"\.colour-0-0 \{ --army: (#\w{6})", Client().get(sheet).text))) == 2
    looks.set_colour(season.seen, season.seats[1], "#30905a")
    assert "army-colours" not in client.get(table).text, "Enemies that look alike keep the usual colours."
    assert "--army" not in Client().get("/army-colours/", {"0-0": "red;}"}).text


@pytest.mark.parametrize("public", [False, True])
def test_only_its_player_and_organizers_change_an_armys_look(season, make_user, alice, api, public):
    founding.change(season.organizer, season.id, {"public": public})
    spectator = make_user("sam")
    members.join(spectator, season.seen.row.live_invite, play=False)
    route, page, hidden = member_route(season), player_page(season), 403 if public else 404
    (ann, ben), form = season.players, {"look": "true", "key": first_key(season)}
    for user, status in (
        (ben, 403),
        (spectator, 403),
        (alice, hidden),
        (None, 401),
        (ann, 200),
        (season.organizer, 200),
    ):
        client, browser = api(user), client_of(user) if user else Client()
        changes = [
            client.patch(f"{route}look/", {"colour": "#112233"}),
            client.patch(f"{route}units/0/", {"nickname": "Mine"}),
            put(client, f"{route}badge/", upload()),
            put(client, f"{route}units/0/picture/", upload()),
        ]
        assert {answer.status_code for answer in changes} == {status}
        assert PictureFile.objects.count() == 2 * (status == 200)
        deletions = {client.delete(route + end).status_code for end in ("badge/", "units/0/picture/")}
        assert deletions == {204 if status == 200 else status}
        posts = {browser.post(url, form).status_code for url in (page, f"{page}units/0/")}
        assert posts == {302 if status in (200, 401) else status}
        seeing = 200 if status == 403 or public else status
        assert {client.get(route + end).status_code for end in ("look/", "units/0/")} == {seeing}
        assert browser.get(f"{page}units/0/").status_code == (302 if seeing == 401 else seeing)


def test_bad_looks_are_refused_by_field(season, api):
    client, route = api(season.players[0]), member_route(season)
    assert "colour" in client.patch(f"{route}look/", {"colour": "red"}).text
    assert "60 characters" in client.patch(f"{route}units/0/", {"nickname": "x" * 61}).text
    assert client.get(f"{route}units/99/").status_code == 404
    assert put(client, f"{route}badge/", SimpleUploadedFile("a.txt", b"words")).status_code == 400


def test_a_photograph_larger_than_other_uploads_goes_through(season, settings):
    settings.MAX_UPLOAD_BYTES = 1000
    photo = SimpleUploadedFile("a.png", upload().read() + bytes(200_000))
    form = {"look": "true", "badge": photo}
    assert client_of(season.players[0]).post(player_page(season), form).status_code == 302


def test_a_plain_league_has_no_badges_or_units(alice):
    seen = founding.create(alice, {"name": "League"})
    seat = members.fill_seat(alice, seen.id, "Ada").pk
    text = client_of(alice).get(f"/campaigns/{seen.id}/player/{seat}/").text
    assert not any(word in text for word in ("Colour and badge", "Units", "army-colours"))


def test_these_pages_cost_the_same_queries_for_64_players_as_for_8(season):
    client, costs = client_of(season.organizer), []
    for size in (8, 64):
        for number in range(len(season.seen.campaign.players), size):
            members.fill_seat(season.organizer, season.id, f"Player {number}")
        with CaptureQueriesContext(connection) as queries:
            for url in (
                player_page(season),
                f"{player_page(season)}units/0/",
                f"/campaigns/{season.id}/exports/",
            ):
                assert client.get(url).status_code == 200
        costs.append(len(queries))
    assert costs[0] == costs[1]
