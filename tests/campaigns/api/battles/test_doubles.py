"""Up to three armies a side, each run by its own player."""

import json
import random

import pytest

from campaigns.ledger.audit.export import audit
from campaigns.ledger.replay import BATTLE
from campaigns.rosters.starters import STARTERS
from campaigns.services.accounts import erasure
from campaigns.services.armies import armies
from campaigns.services.battles import battles, crossings, sharing
from rules.errors import BadInput, Refusal
from tests.support.battles import army_of, client_of, doubles
from tests.support.logs import lines
from tests.support.random_play import random_command

BATTLES = "/api/v1/battles/"


def shot(attacker, target, **more):
    return {"kind": "shoot", "attacker": attacker, "target": target, "range": 12} | more


@pytest.fixture
def carol(make_user):
    return make_user("carol")


@pytest.fixture
def dave(make_user):
    return make_user("dave")


@pytest.fixture
def battle(alice, bob, carol, dave):
    """Alice has a1 to a3 and Carol a4 to a6, against Bob's b1 to b3 and Dave's b4 to b6."""
    return doubles([alice, carol], [bob, dave])


@pytest.fixture
def act(api):
    return lambda user, battle, action: api(user).post(f"{BATTLES}{battle}/actions/", action)


def test_one_account_starts_six_armies_at_once_and_everything_names_them(api, alice):
    ids = [army_of(alice, name).pk for name in ("Red", "Blue", "Pink", "Rose", "Teal", "Navy")]
    started = api(alice).post(BATTLES, {"armies": ids[:2], "allies": [ids[2:4], ids[4:]], "first_army": 1})
    state = started.json()
    assert started.status_code == 201
    assert [side["army"] for side in state["sides"]] == ["Blue", "Red"]
    assert [seat["army"] for seat in state["seats"]] == ["Blue", "Teal", "Navy", "Red", "Pink", "Rose"]
    assert state["units"][6].items() >= {"id": "a7", "side": 0, "army": 2, "name": "Navy Alpha"}.items()
    killed = battles.act(alice, state["id"], shot("a4", "b7", casualties=3)).event.casualties
    report = api(alice).get(f"{BATTLES}{state['id']}/report/").json()
    figures = {army["name"]: (army["kills"], army["losses"]) for army in report["armies"]}
    assert (killed, figures["Teal"], figures["Rose"], figures["Blue"]) == (3, (3, 0), (0, 3), (0, 0))
    log = lines(alice, state["id"])
    header = [(seat["side"], seat["place"]) for seat in json.loads(log[0])["seats"]]
    assert header == [(0, 0), (1, 0), (0, 1), (0, 2), (1, 1), (1, 2)]
    assert audit(log).findings == []
    for page in ("", "report/", "log/", "share/"):
        assert b"Navy" in client_of(alice).get(f"/battles/{state['id']}/{page}").content


@pytest.mark.parametrize(
    ("allies", "status", "named"),
    [
        ([[None, "nothing"], []], 404, "allies[0][1]"),
        ([[], [None, None, None]], 400, "allies[1]"),
        ([[7], []], 400, "allies[0][0]"),
        ([[]], 400, "allies"),
    ],
)
def test_bad_allies_are_refused_by_name(api, alice, allies, status, named):
    refused = api(alice).post(BATTLES, {"armies": [army_of(alice, "Red").pk] * 2, "allies": allies})
    assert (refused.status_code, named in refused.text, battles.of(alice)) == (status, True, [])


def test_it_waits_for_every_owner_and_plays_the_copies(api, alice, bob, carol):
    red, blue, pink = army_of(alice, "Red"), army_of(bob, "Blue"), army_of(carol, "Pink")
    made = api(alice).post(BATTLES, {"armies": [red.pk, blue.pk], "allies": [[pink.pk], []]})
    address = f"{BATTLES}{made.json()['id']}/"
    assert (made.status_code, "Pink" in made.text) == (202, False)
    assert [api(carol).post(f"{address}accept/").status_code for _ in range(2)] == [202, 202]
    pink.delete()
    state = api(bob).post(f"{address}accept/").json()
    assert (state["status"], state["units"][3]["name"]) == ("playing", "Pink Alpha")


def test_one_refusal_ends_the_challenge(api, alice, bob, carol):
    ids = [army_of(alice, "Red").pk, army_of(bob, "Blue").pk]
    address = f"{BATTLES}{battles.start(alice, ids, allies=[[army_of(carol, 'Pink').pk], []]).id}/"
    assert api(carol).post(f"{address}decline/").status_code == 204
    assert api(bob).post(f"{address}accept/").status_code == 409


def test_one_link_fills_the_open_seats_and_leaving_opens_one_again(api, alice, bob, carol, dave):
    waiting = battles.start(alice, [army_of(alice, "Red").pk], allies=[[None], []])
    ids = {user: army_of(user, user.username).pk for user in (bob, carol, dave)}

    def join(user, **more):
        body = {"token": waiting.join_token, "army": ids[user]} | more
        return api(user).post(f"{BATTLES}join/", body)

    assert [join(dave, side=0).status_code, join(dave).status_code] == [202, 202]
    assert join(carol, side=0).status_code == 409
    battles.decline(dave, waiting.id)
    assert join(bob).status_code == 202
    assert [seat["player"] for seat in join(carol).json()["seats"]] == ["alice", "carol", "bob"]
    assert join(dave).status_code == 404


def test_an_allys_unit_is_theirs_until_they_hand_it_over(act, battle, alice, bob, carol, dave):
    harm = {"kind": "adjust", "unit": "a4", "wounds": [0] * 10}
    for action in (shot("a4", "b1"), shot("a4", "b1", override="She said so"), harm):
        assert act(alice, battle, action).status_code == 403
    assert act(carol, battle, shot("a4", "b1")).status_code == 201
    sharing.delegate(carol, battle, delegated=True)
    assert [act(user, battle, shot("a5", "b2")).status_code for user in (bob, alice)] == [403, 201]
    log = client_of(bob).get(f"/battles/{battle}/log/").content
    assert (log.count(b"By carol"), log.count(b"By alice")) == (1, 1)
    sharing.delegate(alice, battle, delegated=True)
    assert [act(bob, battle, shot(unit, "b4")).status_code for unit in ("a1", "b5")] == [201, 403]
    assert audit(lines(dave, battle)).findings == []


def test_a_choice_goes_to_the_units_player_and_going_on_without_them_is_flagged(
    act, battle, alice, bob, dave
):
    act(bob, battle, {"kind": "choices", "side": 1, "choices": {"go_to_ground": "ask"}})
    yes = {"kind": "answer", "entries": [{"pick": ["yes"]}]}
    act(alice, battle, shot("a1", "b4"))
    assert b"Waiting for Army dave" in client_of(bob).get(f"/battles/{battle}/").content
    assert act(bob, battle, yes).status_code == 403
    assert act(dave, battle, yes).json()["event"].get("flags") is None
    act(alice, battle, shot("a2", "b5"))
    event = act(bob, battle, {"kind": "answer", "entries": [{"auto": True}]}).json()["event"]
    assert event["flags"] == ["go_to_ground"]
    flagged = {seat.player: seat.flags for seat in audit(lines(bob, battle)).streams[0].seats if seat.flags}
    assert flagged == {"bob": [event["seq"]]}


def test_orders_for_an_allys_unit_in_a_fight_are_flagged(act, battle, alice, carol):
    for user, unit in ((alice, "a1"), (carol, "a4")):
        charge = {
            "kind": "charge",
            "attacker": unit,
            "target": "b1",
            "distance": 2,
            "succeeded": True,
            "ask": False,
        }
        assert act(user, battle, charge).status_code == 201
    fight = {"kind": "fight", "unit": "a1", "orders": [{"unit": "a4", "fighters": 1}], "ask": False}
    flagged = act(alice, battle, fight).json()["event"]["flagged"]
    assert ("fighters", 0, "a4") in [(flag["code"], flag["side"], flag["unit"]) for flag in flagged]
    assert b"alice decided how many" in client_of(carol).get(f"/battles/{battle}/").content


def undo_request(act, user, battle, action):
    seq = act(user, battle, action).json()["seq"]
    asked = act(user, battle, {"kind": "undo", "action": seq}).json()
    assert asked["event"]["type"] == "consent_requested"
    return {"kind": "consent", "request": asked["seq"], "agree": True}


def test_either_opponent_consents_but_no_ally_and_either_ally_ends_the_turn(act, battle, alice, carol, dave):
    consent = undo_request(act, alice, battle, shot("a1", "b1"))
    assert b">Agree<" not in client_of(carol).get(f"/battles/{battle}/").content
    assert act(carol, battle, consent).status_code == 403
    assert act(dave, battle, consent).json()["event"]["type"] == "action_undone"
    assert act(carol, battle, {"kind": "next_turn"}).json()["active_side"] == 1


def test_an_account_on_both_sides_dodges_neither_consent_nor_flags(act, alice, bob, carol):
    battle = doubles([alice, carol], [bob, alice])
    consent = undo_request(act, carol, battle, shot("a4", "b1"))
    assert [act(user, battle, consent).status_code for user in (alice, bob)] == [403, 201]
    consent = undo_request(act, alice, battle, shot("a1", "b1"))
    assert act(alice, battle, consent).status_code == 403
    assert act(carol, battle, consent).json()["event"]["flags"] == ["ally_agreed"]
    choices = {"kind": "choices", "side": 1, "choices": {"overwatch": "no"}}
    assert act(alice, battle, choices).json()["event"]["flags"] == ["shared_choices"]
    conceded = act(alice, battle, {"kind": "finish", "conceded_by": 1}).json()
    assert conceded["event"]["flags"] == ["finish"]
    assert b"alice ended the battle" in client_of(bob).get(f"/battles/{battle}/").content
    assert (
        act(bob, battle, {"kind": "undo", "action": conceded["event"]["seq"]}).json()["status"] == "playing"
    )
    assert audit(lines(bob, battle)).findings == []


def test_an_erased_allys_army_passes_to_their_side_alone(act, battle, alice, bob, carol, password):
    erasure.delete_account(carol, password, "127.0.0.1")
    assert [act(user, battle, shot("a4", "b1")).status_code for user in (bob, alice)] == [403, 201]
    assert b"carol" not in lines(bob, battle)[0]


def test_on_the_page_only_what_bears_on_an_entry_makes_it_stale(act, battle, alice, bob, carol):
    seen = battles.get(alice, battle).seq
    battles.act(carol, battle, shot("a4", "b1"))
    assert act(alice, battle, shot("a1", "b2", expected_seq=seen)).status_code == 409
    for related in (shot("a1", "b1"), {"kind": "next_turn"}):
        with pytest.raises(battles.Stale):
            crossings.act(alice, battle, related, seen, None)
    seen = crossings.act(alice, battle, shot("a1", "b2"), seen, None).seq
    battles.act(bob, battle, {"kind": "note", "note": "Wait"})
    with pytest.raises(battles.Stale):
        crossings.act(alice, battle, shot("a2", "b4"), seen, None)


@pytest.mark.parametrize("number", range(3))
def test_any_doubles_battle_replays_and_passes_its_audit(alice, bob, carol, dave, number):
    chance, slugs = random.Random(number), list(STARTERS)
    players = [alice, bob, carol, (dave, alice, carol)[number]]
    ids = [armies.from_starter(player, chance.choice(slugs)).pk for player in players]
    battle_id = battles.start(alice, ids[:2], allies=[ids[2:3], ids[3:]]).id
    for player in players[1:]:
        battles.accept(player, battle_id)
    battle = battles.get(alice, battle_id).battle
    for _ in range(250):
        try:
            battle = battles.act(chance.choice(players), battle_id, random_command(chance, battle)).battle
        except (BadInput, Refusal):
            continue
    log = lines(alice, battle_id)
    assert len(log) > 10
    assert (BATTLE.replay(log[1:]), audit(log).findings) == (battle, [])
