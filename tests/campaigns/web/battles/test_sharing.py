"""Who may see and do what in a battle: players, spectators and everyone else."""

import pytest
from django.test import Client
from django.urls import reverse

from campaigns.services.battles import battles, sharing
from rules.errors import Breach
from tests.support.battles import battle_between, client_of

SHOT = {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 12}
READ = ["", "live/", "log/", "log/1/", "export/", "audit/", "ruleset/", "report/"]
CHANGE = ["act/", "stir/", "accept/", "decline/", "share/renew/", "share/revoke/", "hand-over/", "take-back/"]


@pytest.fixture
def battle(alice, bob):
    return battle_between(alice, bob)


def spectator(token, user=None):
    client = client_of(user) if user else Client()
    assert client.get(reverse("battle-watch", args=[token])).status_code == 302
    return client


@pytest.mark.parametrize("page", READ)
def test_a_page_opens_for_players_and_for_spectators_until_the_link_is_renewed(
    battle, alice, bob, make_user, page
):
    token, carol = sharing.renew_link(alice, battle), make_user("carol")
    watchers = [spectator(token), spectator(token, carol)]
    clients = [client_of(alice), client_of(bob), *watchers, client_of(carol), Client()]

    def statuses():
        return [client.get(f"/battles/{battle}/{page}").status_code for client in clients]

    assert statuses() == [200, 200, 200, 200, 404, 302]
    sharing.renew_link(bob, battle)
    assert statuses() == [200, 200, 302, 404, 404, 302]


def test_a_spectator_changes_nothing_and_sees_no_other_battle(battle, alice, bob, make_user):
    token = sharing.renew_link(alice, battle)
    for client, refusal in ((spectator(token), 302), (spectator(token, make_user("carol")), 404)):
        for route in CHANGE:
            response = client.post(f"/battles/{battle}/{route}", SHOT | {"phrase": "Luck"})
            assert response.status_code == refusal, route
            assert refusal == 404 or "login" in response["Location"]
        for url in (f"{battle}/share/", f"{battle}/sheet/", f"{battle_between(alice, bob)}/"):
            assert client.get(f"/battles/{url}").status_code == refusal
    assert (battles.get(alice, battle).seq, sharing.watch_token(alice, battle)) == (2, token)


def test_a_spectators_token_reads_the_api_until_it_is_revoked(battle, alice, make_user, api):
    url = f"/api/v1/battles/{battle}/"
    headers = {"Spectator-Token": api(alice).post(url + "share/").json()["token"]}

    def statuses(client, **options):
        return {client.get(url + route, **options).status_code for route in ("", "events/", "log/", "audit/")}

    assert statuses(api(), headers=headers) == {200}
    assert (statuses(api()), statuses(api(make_user("carol")))) == ({401}, {404})
    assert api().post(url + "actions/", SHOT, headers=headers).status_code == 401
    assert api().get(url + "share/", headers=headers).status_code == 401
    assert api(alice).delete(url + "share/").status_code == 204
    assert statuses(api(), headers=headers) == {404}
    assert api(alice).get(url + "share/").json() == {"url": None, "token": None, "expires_at": None}


def test_a_side_is_handed_over_and_taken_back(battle, alice, bob, api):
    url = f"/api/v1/battles/{battle}/"
    assert api(bob).post(url + "actions/", SHOT).status_code == 403
    assert api(alice).put(url + "seat/", {"delegated": True}).json()["sides"][0]["delegated"]
    assert api(bob).post(url + "actions/", SHOT).json()["event"]["seat"]["sides"] == [0, 1]
    assert battles.listing_of(alice, battle).seat.sides == (0,)
    api(alice).put(url + "seat/", {"delegated": False})
    assert api(bob).post(url + "actions/", SHOT | {"attacker": "a2"}).status_code == 403


def test_a_side_with_no_account_is_run_by_its_opponent(battle, alice, bob):
    bob.seats.update(user=None)
    assert battles.listing_of(alice, battle).seat.speaks_for_both


@pytest.mark.parametrize(
    "answer",
    [
        {"gone_to_ground": False},
        {"entries": [{"step": "go_to_ground", "pick": ["no"]}]},
        {"entries": [{"pick": ["no"]}]},
    ],
)
def test_the_attacker_answers_for_a_defender_who_wants_asking_only_with_a_reason(battle, alice, bob, answer):
    battles.act(bob, battle, {"kind": "choices", "side": 1, "choices": {"go_to_ground": "ask"}})
    with pytest.raises(Breach, match="wants to be asked whether to go to ground"):
        battles.act(alice, battle, SHOT | answer)
    battles.act(alice, battle, SHOT | answer | {"override": "Bob said so"})
    assert battles.events(alice, battle)[-1].override == "Bob said so"


def test_a_poll_hears_of_whatever_changes_outside_the_log(battle, alice, bob, settings):
    settings.RELEASE = "7.0"
    page = spectator(sharing.renew_link(alice, battle))

    def poll(setting, client=page):
        return client.get(f"/battles/{battle}/live/", {"seq": 2, "setting": setting})

    before = poll("")["X-Setting"]
    assert [poll(before).status_code, poll(before, Client()).status_code] == [204, 302]
    sharing.delegate(bob, battle, delegated=True)
    news = poll(before)
    assert (news["X-Seating"], poll(news["X-Setting"]).status_code) == ("01 7.0", 204)
    settings.RELEASE = "7.1"
    news = poll(news["X-Setting"])
    assert news["X-Seating"] == "01 7.1"
    sharing.revoke_link(alice, battle)
    assert poll(news["X-Setting"]).status_code == 302
