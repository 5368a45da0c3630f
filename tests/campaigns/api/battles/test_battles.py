import hashlib
import json
from datetime import timedelta

import pytest
from django.utils import timezone

from campaigns.models.battle import Battle
from campaigns.models.event import Stream
from campaigns.services.armies import armies
from campaigns.services.battles import battles, challenges
from tests.support.logs import FINISH, NEXT_TURN, SHOOT, SHOOT_BACK, duel, friendly, muster

BATTLES = "/api/v1/battles/"
ROUTES = [
    ("get", "", None, 200),
    ("get", "?at=1", None, 200),
    ("get", "log/", None, 200),
    ("get", "events/", None, 200),
    ("get", "audit/", None, 200),
    ("post", "contributions/", {"phrase": "For the Throne"}, 201),
    ("post", "actions/", {"kind": "note", "note": "Hello"}, 201),
    ("post", "accept/", None, 200),
    ("post", "decline/", None, 409),
]


def act(client, battle, action, **headers):
    return client.post(f"{BATTLES}{battle}/actions/", action, headers=headers)


def test_a_battle_is_started_played_rewound_and_exported(api, alice):
    client = api(alice)
    started = client.post(BATTLES, {"armies": [muster(alice), muster(alice)], "dice": "server"})
    assert started.status_code == 201
    start = started.json()
    assert start["units"][0].items() >= {"id": "a1", "name": "First", "side": 0, "models_left": 10}.items()
    shot = act(client, start["id"], SHOOT)
    assert shot.status_code == 201
    after = shot.json()
    assert after["units"][2]["models_left"] == 10 - after["event"]["casualties"]
    assert (after["phase"], after["undoable"]["seq"]) == ("shooting", after["seq"])
    assert act(client, start["id"], FINISH).json()["status"] == "finished"
    assert client.get(f"{BATTLES}{start['id']}/?at={start['seq']}").json() == start

    header, *lines = client.get(f"{BATTLES}{start['id']}/log/").getvalue().splitlines()
    hashes = ["0" * 64, *(hashlib.sha256(line).hexdigest() for line in lines)]
    expected = {"format": "fluffhammer-log/1", "stream": start["id"], "events": 5, "head": hashes[-1]}
    assert json.loads(header).items() >= expected.items()
    assert [(e["seq"], e["prev"]) for e in map(json.loads, lines)] == list(enumerate(hashes[:-1], 1))
    assert after["receipt"] == f"{start['id']}:3:{hashes[3]}"
    audited = client.get(f"{BATTLES}{start['id']}/audit/", {"receipt": after["receipt"]}).json()
    assert {check["status"] for check in audited["streams"][0]["checks"].values()} == {"passed"}


@pytest.mark.parametrize(("method", "route", "body", "status"), ROUTES)
def test_only_its_players_reach_a_battle(api, alice, bob, make_user, method, route, body, status):
    address = f"{BATTLES}{duel(alice, bob)}/{route}"
    for user, expected in ((alice, status), (bob, status), (make_user("eve"), 404), (None, 401)):
        assert getattr(api(user), method)(address, body).status_code == expected


def test_the_list_holds_only_your_own_newest_first(api, alice, bob):
    shared, own = duel(alice, bob), friendly(alice)
    assert [battle["id"] for battle in api(alice).get(BATTLES).json()] == [own, shared]
    assert [battle["id"] for battle in api(alice).get(BATTLES, {"offset": 1}).json()] == [shared]
    assert [battle["id"] for battle in api(bob).get(BATTLES).json()] == [shared]
    assert api().get(BATTLES).status_code == api().post(BATTLES, {}).status_code == 401


@pytest.mark.parametrize(
    ("action", "status", "named"),
    [
        (SHOOT | {"range": "far"}, 400, "range"),
        (SHOOT | {"expected_seq": "2"}, 400, "expected_seq"),
        ({"kind": "dance"}, 400, "kind"),
        ([], 400, "kind"),
        (SHOOT | {"expected_seq": 1}, 409, "event 2"),
        (SHOOT_BACK, 422, "against_the_rules"),
        (SHOOT | {"target": "b9", "override": "Please"}, 422, "b9"),
    ],
)
def test_a_refused_action_changes_nothing(api, alice, action, status, named):
    battle = friendly(alice)
    before = api(alice).get(f"{BATTLES}{battle}/log/").getvalue()
    refused = act(api(alice), battle, action)
    assert refused.status_code == status
    assert named in refused.text
    assert api(alice).get(f"{BATTLES}{battle}/log/").getvalue() == before


def test_an_override_lets_a_breach_through_but_not_anothers_unit(api, alice, bob):
    battle, ambush = duel(alice, bob), SHOOT_BACK | {"override": "Ambush", "ask": False}
    assert act(api(alice), battle, ambush).status_code == 403
    assert act(api(bob), battle, ambush).json()["event"]["breaches"]
    assert [e["override"] for e in api(alice).get(f"{BATTLES}{battle}/events/?after=2").json()] == ["Ambush"]


def test_a_repeat_gets_the_first_answer_and_rolls_nothing(api, alice):
    client, battle = api(alice), friendly(alice)
    for action, key in ((SHOOT | {"expected_seq": 2, "note": "Hi"}, "one"), (FINISH, "two")):
        first = act(client, battle, action, **{"Idempotency-Key": key})
        seq = act(client, battle, {"kind": "note", "note": "Meanwhile"}).json()["seq"]
        again = act(client, battle, action, **{"Idempotency-Key": key})
        assert (again.status_code, again.json()) == (201, first.json())
        assert battles.get(alice, battle).seq == seq
    assert act(client, battle, NEXT_TURN, **{"Idempotency-Key": "one"}).json()["rule"] == "key_reused"
    assert act(client, battle, NEXT_TURN, **{"Idempotency-Key": "k" * 201}).status_code == 400


@pytest.mark.parametrize("at", ["0", "3", "-1", "two", "", "9" * 30])
def test_an_event_that_is_not_there_is_bad_input(api, alice, at):
    refused = api(alice).get(f"{BATTLES}{friendly(alice)}/", {"at": at})
    assert (refused.status_code, refused.json()["field"]) == (400, "at")


def test_the_seed_shows_nowhere_until_the_battle_ends(api, alice):
    client, battle = api(alice), friendly(alice)
    secret = Stream.objects.get().secret.encode()
    answers = [
        getattr(client, method)(f"{BATTLES}{battle}/{route}", body) for method, route, body, _ in ROUTES
    ]
    answers += [act(client, battle, SHOOT), client.get(BATTLES), client.get(f"{BATTLES}{battle}/log/")]
    assert len(secret) == 64
    assert not any(secret in answer.getvalue() for answer in answers)
    assert secret in act(client, battle, {"kind": "abandon"}).content


def test_a_phrase_is_taken_until_the_first_die(api, alice):
    battle = friendly(alice)
    address = f"{BATTLES}{battle}/contributions/"
    seed = api(alice).post(address, {"phrase": "Waaagh"}).json()["seed"]
    assert seed["contributions"] == [hashlib.sha256(b"Waaagh").hexdigest()]
    act(api(alice), battle, SHOOT)
    assert api(alice).post(address, {"phrase": "Late"}).json()["rule"] == "dice_rolled"
    act(api(alice), battle, FINISH)
    assert battles.audit(alice, battle).streams[0].checks["dice"].status == "passed"


def test_a_challenge_shows_nothing_of_the_army_until_its_owner_accepts(api, alice, bob):
    theirs = muster(bob, "Hidden Host")
    made = api(alice).post(BATTLES, {"armies": [muster(alice), theirs]})
    address = f"{BATTLES}{made.json()['id']}/"
    assert made.status_code == 202
    seen = [made, api(alice).get(BATTLES), *(api(alice).get(address + r) for r in ("", "log/", "audit/"))]
    assert not any(word in answer.text for answer in seen for word in ("Hidden", "bob", "First"))
    assert api(alice).post(address + "accept/").status_code == 403
    assert api(alice).post(address + "actions/", SHOOT).status_code == 409
    assert api(bob).get(BATTLES).json()[0]["can_accept"]
    armies.amend(bob, theirs, "Open Host")
    assert api(bob).post(address + "accept/").json()["status"] == "playing"
    armies.delete(bob, theirs)
    state = api(alice).get(address).json()
    assert (state["sides"][1]["army"], len(state["units"])) == ("Open Host", 4)


def test_a_challenge_is_declined_and_then_withdrawn(api, alice, bob):
    address = f"{BATTLES}{battles.start(alice, [muster(bob), muster(alice)]).id}/"
    assert api(bob).post(address + "decline/").status_code == 204
    assert api(bob).post(address + "accept/").status_code == 404
    assert api(alice).get(address).json()["status"] == "declined"
    assert api(alice).post(address + "decline/").status_code == 204
    assert api(alice).get(BATTLES).json() == []


def test_a_join_link_seats_one_player_and_expires(api, alice, bob, make_user):
    def join(user, token, army=None):
        return api(user).post(f"{BATTLES}join/", {"token": token, "army": army or muster(user)}).status_code

    used, stale = (api(alice).post(BATTLES, {"armies": [muster(alice)]}).json()["join_token"] for _ in "12")
    assert join(None, used, "any") == 401
    assert join(bob, used, muster(alice)) == join(bob, "") == 404
    assert [join(bob, used), join(bob, used), join(make_user("eve"), used)] == [200, 200, 404]
    Battle.objects.update(created_at=timezone.now() - timedelta(days=15))
    assert join(bob, stale) == 404


def test_a_bad_start_names_its_cause_and_stores_nothing(api, alice, bob, monkeypatch):
    mine, theirs = muster(alice), muster(bob)
    for body, status, field in [
        ({"armies": []}, 400, "armies"),
        ({"armies": [mine] * 3}, 400, "armies"),
        ({"armies": [mine, mine], "dice": "loaded"}, 400, "dice"),
        ({"armies": [mine, mine], "ruleset": {"evasion": "always"}}, 400, "ruleset.evasion"),
        ({"armies": [mine, "missing"]}, 404, None),
        ({"armies": [theirs, theirs]}, 404, None),
    ]:
        refused = api(alice).post(BATTLES, body)
        assert (refused.status_code, refused.json().get("field")) == (status, field)
    monkeypatch.setattr(challenges, "MAX_BATTLES", 0)
    assert api(alice).post(BATTLES, {"armies": [mine, mine]}).status_code == 429
    assert not Battle.objects.exists()
