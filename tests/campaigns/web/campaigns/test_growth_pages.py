import pytest
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from campaigns.ledger.audit.export import audit
from campaigns.services.battles import battles
from campaigns.services.campaigns import founding, games, growth, members
from rules.campaign.growth.standing import owes_scars
from tests.support.battles import client_of
from tests.support.campaigns import club


@pytest.fixture
def carol(django_user_model):
    return django_user_model.objects.create_user("carol")


@pytest.fixture
def war(alice, bob, carol):
    """Carol organizes. Alice's first squad has wiped out Bob's, and earned a rank."""
    war = club(carol, alice, bob)
    assert client_of(carol).post(tables(war), {"kind": "set_growth", "on": "true"}).status_code == 302
    war.fight(casualties=10)
    war.confirm()
    return war


def tables(war):
    return f"/campaigns/{war.id}/honours/"


def gains(war, player):
    return f"/campaigns/{war.id}/player/{war.seats[player]}/honours/"


def number(war, name):
    return next(one.id for one in growth.tables(war.seen).entries if one.name == name)


def findings(war):
    log = client_of(war.organizer).get(f"/api/v1/campaigns/{war.id}/log/")
    report = audit(b"".join(log.streaming_content).splitlines())
    return report.findings, report.streams[0].checks["dice"].status


def test_an_honour_is_a_duty_and_then_is_named_in_the_next_battle_which_audits(war, alice, bob):
    phone = client_of(alice)
    assert "Pick an honour" in phone.get(tables(war)).text
    assert "Roll for a scar" in client_of(bob).get(tables(war)).text
    pick = {"kind": "take_honour", "unit": 0, "entry": number(war, "Dead Eyes")}
    assert "earned the honour Dead Eyes" in phone.post(gains(war, 0), pick, follow=True).text
    assert "+15 in honours and scars" in phone.get(f"/campaigns/{war.id}/players/").text
    war.do("challenge", seats=list(war.seats))
    assert "has scars to roll" in phone.get(f"/campaigns/{war.id}/games/2/").text
    sides = phone.get(f"/api/v1/campaigns/{war.id}/games/2/worth/").json()["sides"]
    assert [side["worth"] for side in sides] == [15, 0]
    battle = games.begin(alice, war.id, 2).id
    assert not owes_scars(war.seen.campaign, war.seats[1])
    assert "Dead Eyes (honour)" in phone.get(f"/battles/{battle}/sheet/?_sheet=card&unit=a1").text
    battles.act(alice, battle, {"kind": "split", "unit": "a1", "models": ["a1.5", "a1.6"]})
    part = phone.get(f"/api/v1/battles/{battle}/").json()["units"]
    shooter = next(one["id"] for one in part if one["models_left"] == 2)
    shot = {"kind": "shoot", "attacker": shooter, "target": "b2", "range": 12}
    assert "Dead Eyes (honour)" in repr(battles.act(alice, battle, shot).event)
    before = war.seen.campaign
    call_command("rebuild")
    assert (war.seen.campaign, findings(war)[0]) == (before, [])


def test_rolls_after_the_last_round_each_use_a_fresh_seed_that_is_revealed_at_once(war, alice):
    war.do("award", seat=war.seats[0], unit=0, experience=20, reason="Valour")
    war.do("end")
    seeds = set()
    for _ in range(3):
        seeds.add(war.seen.campaign.seed.hash)
        assert war.seen.campaign.seed.revealed is None
        assert war.do("take_honour", alice, seat=war.seats[0], unit=0).rolled
    assert (len(seeds), findings(war)) == (3, ([], "passed"))


def test_a_campaign_of_the_first_revision_can_turn_it_on(alice, bob, carol):
    war = club(carol, alice, bob, revision=1)
    war.do("set_growth")
    war.fight()
    war.confirm()
    war.do("take_honour", alice, seat=war.seats[0], unit=0)
    assert (war.seen.campaign.supply_of(war.seats[0]), findings(war)[0]) == (100, [])


def test_an_organizer_edits_the_tables_in_forms_and_a_refusal_keeps_what_was_typed(war, carol):
    desk, write = client_of(carol), f"{tables(war)}write/"
    add = {"kind": "set_growth_entry", "table": "item", "name": "<b>Nets", "worth": 5, "cost": 20}
    refused = desk.post(tables(war), add | {"_rule": "Stelth"})
    assert (refused.status_code, 'value="Stelth"' in refused.text) == (400, True)
    assert "&lt;b&gt;Nets" in desk.post(tables(war), add | {"_rule": "Stealth"}, follow=True).text
    rule = {"name": "Limping", "kind": "played", "0-what": "stat:i", "0-how": "add", "0-amount": -1}
    assert desk.post(f"{write}?table=scar", rule).status_code == 302
    desk.post(tables(war), {"kind": "set_growth_entry", "entry": number(war, "Limping"), "worth": 7})
    again = f"{write}?entry={number(war, 'Limping')}&name=Limping"
    assert 'value="-1"' in desk.get(again).text
    desk.post(again, rule | {"0-amount": -2})
    entry = next(one for one in growth.tables(war.seen).entries if one.name == "Limping")
    assert (entry.table, entry.worth, entry.rule.effects[0].add) == ("scar", -7, -2)


def test_only_members_read_a_private_campaigns_honours_and_only_owners_change_them(
    war, bob, django_user_model
):
    outsider, watcher = (django_user_model.objects.create_user(name) for name in ("out", "watcher"))
    members.join(watcher, war.seen.row.live_invite, play=False)
    api = f"/api/v1/campaigns/{war.id}/"
    routes = [tables(war), gains(war, 0), f"{api}growth/", f"{api}games/1/worth/"]
    routes.append(f"{api}members/{war.seats[0]}/growth/")

    def statuses(client):
        return {client.get(route).status_code for route in routes}

    for member in (war.organizer, *war.players, watcher):
        assert statuses(client_of(member)) == {200}
    assert statuses(client_of(outsider)) == {404}
    assert 200 not in statuses(Client())
    founding.change(war.organizer, war.id, {"public": True})
    assert statuses(Client()) == statuses(client_of(outsider)) == {200}
    seq = war.seen.campaign.seq
    for other in map(client_of, (bob, watcher, outsider)):
        assert other.post(gains(war, 0), {"kind": "take_honour", "unit": 0}).status_code == 403
        assert other.post(tables(war), {"kind": "set_growth", "on": "false"}).status_code == 403
        assert other.get(f"{tables(war)}write/").status_code == 403
    assert Client().post(gains(war, 0), {"kind": "take_honour", "unit": 0}).status_code == 302
    assert war.seen.campaign.seq == seq


def test_the_pages_cost_the_same_queries_for_8_players_and_for_64(war):
    desk, counts = client_of(war.organizer), []
    for size in (8, 64):
        for place in range(len(war.seen.campaign.players), size):
            members.fill_seat(war.organizer, war.id, f"Player {place}")
        with CaptureQueriesContext(connection) as queries:
            for address in (tables(war), gains(war, 0), f"/campaigns/{war.id}/players/"):
                assert desk.get(address).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]
