import re
from html import unescape

import pytest
from django.core.management import call_command
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from campaigns.ledger.audit.export import audit
from campaigns.services.armies import armies
from campaigns.services.campaigns import cost_suggestions, founding, games, logs, members
from campaigns.services.lab import jobs
from rules.reading import read_army
from tests.campaigns.services.campaigns.test_import import send
from tests.support.battles import client_of
from tests.support.campaigns import club
from tests.support.game import marines
from tests.support.jobs import finish_all

from .test_round_pages import visit

GUARD = "Guard <b>: 1"


def listed(user, *units):
    squads = [marines(size, av=av) | {"name": name, "points": points} for name, size, av, points in units]
    return armies.create(user, read_army({"name": "List", "units": squads})).pk


def league_of(organizer, alice, bob):
    league = club(organizer, alice, bob, points_limit=300)
    lists = [("Veterans", 5, 9, 200), (GUARD, 10, 2, 100)], [(GUARD, 10, 2, 100)]
    for seat, units in zip(league.seats, lists, strict=True):
        members.enrol(organizer, league.id, listed(organizer, *units), seat)
    return league


@pytest.fixture
def league(make_user, alice, bob):
    return league_of(make_user("olga"), alice, bob)


def adopt(league, cost=260):
    league.do("adopt_costs", costs=[{"name": "Veterans", "published": 200, "cost": cost}])


def boxes(page):
    return {
        unescape(name): value for name, value in re.findall(r'name="(cost:[^"]*)" value="([^"]*)"', page.text)
    }


def held(league):
    return {one.name: dict(one.costs) for one in league.seen.campaign.costs.values()}


def words(user, league, where):
    return unescape(visit(user, league, where).text)


@pytest.mark.parametrize("public", [False, True])
def test_whoever_sees_the_campaign_reads_its_costs_and_only_an_organizer_sets_them(
    league, make_user, alice, public
):
    founding.change(league.organizer, league.id, {"public": public})
    assert "/costs/" not in visit(alice, league, "more/").text
    adopt(league)
    assert "/costs/" in visit(alice, league, "more/").text
    spectator = make_user("sam")
    members.join(spectator, league.seen.row.live_invite, play=False)
    people = (alice, spectator, make_user("outsider"), None)
    answers = [visit(user, league, "costs/") for user in people]
    assert [one.status_code for one in answers] == [200, 200, *([200, 200] if public else [404, 302])]
    assert "<strong>260</strong>" in answers[0].text
    assert not boxes(answers[0])
    for do in ("suggest", "adopt", "edit", "clear"):
        answers = [visit(user, league, "costs/", do=do, **{"cost:200:260:Veterans": 1}) for user in people]
        assert [one.status_code for one in answers] == [403, 403, 403 if public else 404, 302]
    assert held(league) == {"Veterans": {200: 260}}


def test_an_organizer_asks_for_suggestions_edits_one_and_adopts_them(league, monkeypatch):
    monkeypatch.setattr(jobs, "HEAD_START_SECONDS", 0)
    where = "costs/?" + visit(league.organizer, league, "costs/", do="suggest").url.partition("?")[2]
    assert "Working out the costs" in visit(league.organizer, league, where).text
    finish_all()
    page = visit(league.organizer, league, where)
    assert GUARD not in page.text
    suggested = boxes(page)
    veterans, guard = (int(suggested[name]) for name in ("cost:200::Veterans", f"cost:100::{GUARD}"))
    assert veterans != 200
    assert abs(veterans + 2 * guard - 400) <= 1
    assert not held(league)
    assert where.removeprefix("costs/") in visit(league.organizer, league, "costs/").text

    mistyped = suggested | {"cost:200::Veterans": "12.5", f"cost:100::{GUARD}": "77"}
    refused = visit(league.organizer, league, where, do="adopt", **mistyped)
    assert (refused.status_code, boxes(refused)) == (400, mistyped)
    assert "The cost of Veterans must be a whole number" in refused.text

    seq = league.seen.campaign.seq
    visit(league.organizer, league, where, do="adopt", **suggested | {"cost:200::Veterans": "222"})
    assert held(league) == {"Veterans": {200: 222}, GUARD: {100: guard}}
    assert league.seen.campaign.seq == seq + 1


def test_an_edit_leaves_another_organizers_alone_and_costs_can_be_given_up(league, alice):
    adopt(league)
    drawn = boxes(visit(league.organizer, league, "costs/"))
    adopt(league, 240)
    visit(league.organizer, league, "costs/", do="edit", **drawn | {f"cost:100::{GUARD}": "50"})
    assert held(league) == {"Veterans": {200: 240}, GUARD: {100: 50}}
    visit(league.organizer, league, "costs/", do="edit", **{"cost:200:240:Veterans": ""})
    assert held(league) == {GUARD: {100: 50}}
    visit(league.organizer, league, "costs/", do="clear")
    assert not held(league)
    feed = client_of(alice).get(f"/api/v1/campaigns/{league.id}/timeline/").content.decode()
    for told in (
        "olga adopted costs for 1 unit. That puts alice over the limit.",
        f"olga set the cost of {GUARD} from 100 to 50.",
        "olga went back to published costs.",
    ):
        assert told in feed


def test_an_army_that_is_now_over_is_flagged_wherever_its_points_show(league, alice):
    adopt(league)
    seat = league.seats[0]
    assert "360 pts (300 published)" in words(alice, league, "players/")
    assert "Over the limit" in words(alice, league, "players/")
    assert "360 points (300 published)" in words(alice, league, f"player/{seat}/")
    assert "Cut your army to 300 pts" in words(alice, league, "")
    assert "360 pts (300 published), over the limit of 300" in words(alice, league, "games/1/")
    assert "360 points by this campaign's costs (300 published)" in words(alice, league, f"seats/{seat}/")


def test_a_renamed_unit_is_pointed_out_at_approval(league, bob):
    adopt(league)
    units = ("Old Hands", 5, 9, 200), ("Veterans", 2, 9, 70)
    members.enrol(bob, league.id, listed(bob, *units))
    page = words(league.organizer, league, f"seats/{league.seats[1]}/")
    for shown in ("No adopted cost applies to Old Hands,", "291 pts (270 published)", "scaled from 70"):
        assert shown in page


def test_a_program_reads_suggestions_and_adopts_them(league, alice, bob):
    client, base = client_of(league.organizer), f"/api/v1/campaigns/{league.id}/"
    study = client.post(base + "costs/suggestions/").json()["id"]
    finish_all()
    sheet = client.get(f"{base}costs/?study={study}").json()
    assert client_of(alice).get(f"{base}costs/?study={study}").status_code == 404
    other = club(league.organizer, alice, bob)
    assert client.get(f"/api/v1/campaigns/{other.id}/costs/?study={study}").status_code == 404
    assert all(one["suggestion"]["low"] <= one["suggestion"]["cost"] for one in sheet["units"])
    costs = [
        {"name": one["name"], "published": one["published"], "cost": one["suggestion"]["cost"]}
        for one in sheet["units"]
    ]
    sent = client.post(base + "actions/", {"kind": "adopt_costs", "costs": costs}, "application/json")
    assert sent.status_code == 201
    after = client_of(alice).get(base + "costs/").json()
    assert [one["points"] for one in after["armies"]] == [one["suggested"] for one in sheet["armies"]]
    assert {one["basis"] for one in after["units"]} == {"adopted"}


def test_suggestions_from_before_a_change_of_rules_say_so(league):
    where = f"costs/?study={cost_suggestions.start(league.organizer, league.id).pk}"
    finish_all()
    assert "rules have changed since these were worked out" not in visit(league.organizer, league, where).text
    founding.change(league.organizer, league.id, {"ruleset": {"chris_save": True}})
    assert "rules have changed since these were worked out" in visit(league.organizer, league, where).text


def test_the_pages_cost_the_same_queries_for_8_armies_and_for_64(league, client):
    adopt(league)
    client.force_login(league.organizer)
    army, counts = listed(league.organizer, ("Veterans", 5, 9, 200)), []
    for size in (8, 64):
        for number in range(len(league.seen.campaign.players), size):
            seat = members.fill_seat(league.organizer, league.id, f"Player {number}")
            members.enrol(league.organizer, league.id, army, seat.pk)
        with CaptureQueriesContext(connection) as queries:
            for to in ("costs/", "players/"):
                assert client.get(f"/campaigns/{league.id}/{to}").status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_costs_survive_a_rebuild_an_audit_and_a_move(make_user, alice, bob):
    with transaction.atomic():
        league = league_of(make_user("olga"), alice, bob)
        adopt(league)
        league.do("edit_costs", costs=[{"name": GUARD, "published": 50, "cost": 45}])
        games.begin(league.organizer, league.id, 1, override="Agreed last week")
        call_command("rebuild", verbosity=0)
        exported = b"".join(logs.export(league.organizer, league.id))
        transaction.set_rollback(True)
    assert audit(exported.splitlines()).sound
    client = client_of(alice)
    assert send(client, exported).status_code == 201
    sheet = client.get(f"/api/v1/campaigns/{league.id}/costs/").json()
    assert [(one["points"], one["over"]) for one in sheet["armies"]] == [(350, True), (90, False)]
