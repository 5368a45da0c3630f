import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from campaigns import store
from campaigns.ledger.replay import BATTLE
from campaigns.models.campaign import Member
from campaigns.models.dice import DiceCount
from campaigns.services.battles import battles
from campaigns.services.campaigns import dice, games
from tests.support.battles import client_of
from tests.support.campaigns import club


@pytest.fixture
def campaign(make_user, alice, bob):
    return club(make_user("olga"), alice, bob)


def shoot(campaign, attacker="a1", face=6):
    """Twenty typed dice to hit, by the first player, and no wounds."""
    player = campaign.players[0]
    battle_id = games.begin(player, campaign.id, 1, first=campaign.seats[0], dice="typed").id
    entries = [{"step": "hit", "faces": [face] * 20}, {"step": "wound", "count": 0}]
    shot = {"kind": "shoot", "attacker": attacker, "target": "b1", "range": 12, "entries": entries}
    battles.act(player, battle_id, shot)
    return battle_id


def typed(campaign):
    return [player.typed and player.typed.faces for player in dice.statistics(campaign.seen).players]


def test_the_figures_follow_a_battle_and_read_no_events_while_it_stands_still(campaign):
    shoot(campaign)
    assert typed(campaign) == [(0, 0, 0, 0, 0, 20), None]
    shoot(campaign, "a2", 1)
    assert typed(campaign) == [(20, 0, 0, 0, 0, 20), None]
    seen = campaign.seen
    with CaptureQueriesContext(connection) as queries:
        dice.statistics(seen)
    assert len(queries) == 2
    assert not any("campaigns_event" in query["sql"] for query in queries)


def test_a_rebuild_mends_a_wrong_count(campaign):
    battle_id = shoot(campaign)
    right = typed(campaign)
    DiceCount.objects.update(sides=[{"typed": [1] * 6}] * 2)
    assert typed(campaign) != right
    store.rebuild(BATTLE, battle_id)
    assert typed(campaign) == right


def test_the_page_flags_the_dice_and_keeps_names_as_text(campaign, bob):
    url = reverse("campaign-dice", args=[campaign.id])
    assert "No dice yet." in client_of(bob).get(url).text
    shoot(campaign)
    Member.objects.update(name="<i>Al</i>")
    text = client_of(bob).get(url).text
    assert "Unusual: many sixes" in text
    assert "says nothing about the player" in text
    assert "<i>Al" not in text
    assert "No dice yet: &lt;i&gt;Al" in text


@pytest.mark.parametrize("public", [False, True])
def test_members_see_the_dice_and_others_only_in_a_public_campaign(make_user, alice, bob, api, public):
    campaign = club(make_user("olga"), alice, bob, public=public)
    shoot(campaign)
    outsider, url = make_user("eve"), reverse("campaign-dice", args=[campaign.id])
    route = reverse("api:campaign-dice", args=[campaign.id])
    for user in (campaign.organizer, alice, bob):
        assert client_of(user).get(url).status_code == 200
        assert api(user).get(route).json()["players"][0]["typed"]["flag"] == "many_sixes"
    assert client_of(outsider).get(url).status_code == (200 if public else 404)
    assert Client().get(url).status_code == (200 if public else 302)
    assert api(outsider).get(route).status_code == (200 if public else 404)
    assert api().get(route).status_code == (200 if public else 401)
