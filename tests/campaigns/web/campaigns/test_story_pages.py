"""The timeline, a player's page and the territories."""

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from campaigns.models.note import Note
from campaigns.services.armies import armies
from campaigns.services.battles import battles, reports
from campaigns.services.campaigns import careers, founding, games, members, rulings, territories, timeline
from rules.battle.table import Table
from rules.errors import Impossible
from rules.reading import read_army
from rules.system import morale
from tests.support.battles import client_of
from tests.support.campaigns import club
from tests.support.game import marines, vehicle


@pytest.fixture
def campaign(make_user, alice, bob):
    return club(make_user("olga"), alice, bob, attrition=True)


def entries(campaign, number=None):
    return [entry for chapter in timeline.page(campaign.seen, number).rounds for entry in chapter.entries]


def addresses(campaign):
    return [
        reverse("campaign-timeline", args=[campaign.id]),
        reverse("campaign-player", args=[campaign.id, campaign.seats[1]]),
        reverse("campaign-territories", args=[campaign.id]),
    ]


def enlist(campaign, side, *units):
    player = campaign.players[side]
    army = armies.create(player, read_army({"name": "Second Company", "units": list(units)}))
    campaign.do(
        "approve", seat=campaign.seats[side], army=members.enrol(player, campaign.id, army.pk).campaign.seq
    )


def maul(campaign, wounds):
    """Game 1 leaves the second player's units with these wounds, and game 2 is a rematch."""
    alice = campaign.players[0]
    battle = games.begin(alice, campaign.id, 1).id
    for unit, fields in wounds.items():
        battles.act(campaign.organizer, battle, {"kind": "adjust", "unit": unit, "note": "Shelled", **fields})
    battles.act(alice, battle, {"kind": "finish", "points": [3, 1]})
    campaign.confirm()
    campaign.do("challenge", seats=campaign.seats)


@pytest.mark.parametrize("public", [False, True])
def test_members_read_the_pages_and_others_only_if_the_campaign_is_public(campaign, make_user, public):
    founding.change(campaign.organizer, campaign.id, {"public": public})
    outsider = client_of(make_user("zed"))
    for address in addresses(campaign):
        for user in (campaign.organizer, *campaign.players):
            assert client_of(user).get(address).status_code == 200
        assert outsider.get(address).status_code == (200 if public else 404)
        assert Client().get(address).status_code == (200 if public else 302)
    forms = [{"kind": "reinforce", "unit": 0}, {"kind": "add_territory", "name": "Hill"}]
    for address, add in zip(addresses(campaign)[1:], forms, strict=True):
        assert outsider.post(address, add).status_code == (403 if public else 404)
        assert Client().post(address, add).status_code == 302
        assert client_of(campaign.players[0]).post(address, add).status_code == 403
    assert not campaign.seen.campaign.territories


def test_the_story_tells_a_result_its_spoils_and_the_recovery_dice(campaign):
    campaign.do("add_territory", name="The Spire", holder=campaign.seats[1])
    campaign.do("stake", game=1, territory=1)
    campaign.fight()
    campaign.confirm()
    settled = entries(campaign)[0]
    assert settled.text == "alice beat bob, 3\N{EN DASH}1."
    assert settled.details == [
        "Both players confirmed it.",
        "alice earned 100 supply.",
        "bob earned 50 supply.",
        "alice took The Spire from bob.",
    ]
    closed = campaign.do("close_round")
    (roll,) = next(entry for entry in entries(campaign) if entry.seq == closed.seq).rolls
    assert (roll.faces, roll.need) == (closed.rolled, 4)
    assert [chapter.round for chapter in timeline.page(campaign.seen).rounds] == [1, 0]
    assert [episode.text for episode in territories.holdings(campaign.seen)[0].past.episodes] == [
        "alice took The Spire from bob.",
        "olga staked it.",
        "olga put it on the map, held by bob.",
    ]


def test_a_rule_change_says_what_changed_and_why_until_the_reason_is_erased(campaign):
    change = {"ruleset": {"evasion": "off"}, "points_limit": 1500, "reason": "<b>Too slow</b>"}
    founding.change(campaign.organizer, campaign.id, change)
    assert entries(campaign)[0].details == [
        "Points limit: 1,500 (was none).",
        "Evasion: Off (was Once for each model).",
    ]
    assert "&lt;b&gt;Too slow" in client_of(campaign.organizer).get(addresses(campaign)[0]).text
    Note.objects.all().delete()
    assert entries(campaign)[0].reason == "(erased)"


def test_a_ruling_on_ones_own_game_is_marked(campaign):
    campaign.do("report", game=1, points=[1, 2])
    assert not entries(campaign)[0].own_game
    campaign.seen.row.members.filter(pk=campaign.seats[0]).update(organizer=True)
    ruling = {"kind": "rule", "game": 1, "verdict": "amend", "points": [2, 1], "reason": "Miscounted"}
    rulings.rule(campaign.players[0], campaign.id, ruling)
    assert "bob gave back 50 supply." in entries(campaign)[0].details
    assert "Ruled on their own game" in client_of(campaign.players[1]).get(addresses(campaign)[0]).text


def test_every_event_is_on_one_page_and_each_page_costs_the_same_queries(campaign, monkeypatch):
    monkeypatch.setattr(timeline, "PAGE", 5)
    for points in range(1, 15):
        campaign.do("award", seat=campaign.seats[0], points=points, reason="Painted")
    seen, costs = campaign.seen, []
    pages = timeline.page(seen).pages
    seqs = [entry.seq for number in range(1, pages + 1) for entry in entries(campaign, number)]
    assert seqs == list(range(seen.campaign.seq, 0, -1))
    for number in (1, 2, 3):
        with CaptureQueriesContext(connection) as queries:
            timeline.page(seen, number)
        costs.append(len(queries))
    assert costs == [4, 4, 4]
    phone, address = client_of(campaign.organizer), addresses(campaign)[0]
    assert [phone.get(address, {"page": page}).status_code for page in (0, pages + 1, "x")] == [404, 404, 400]


def test_a_player_reinforces_their_own_army_once_however_often_the_form_is_sent(campaign, alice, bob):
    enlist(campaign, 1, marines(10) | {"name": "<i>Squad", "points": 200})
    campaign.fight()
    campaign.confirm()
    address, form = (
        addresses(campaign)[1],
        {"kind": "reinforce", "unit": 0, "models": 2, "csrfmiddlewaretoken": "once"},
    )
    shown = client_of(bob).get(address).text
    assert "2 for 40 supply" in shown
    assert "3 for 60" not in shown
    assert "<i>" not in shown
    assert "2 for 40" not in client_of(alice).get(address).text
    assert client_of(alice).post(address, form).status_code == 403
    phone = client_of(bob)
    assert [phone.post(address, form).status_code for _ in range(2)] == [302, 302]
    career = careers.of(campaign.seen, campaign.seats[1])
    assert (career.strengths[0].left, career.supply, career.records[0].losses) == (9, 10, 3)
    assert "That costs 20 supply" in client_of(bob).post(address, form | {"models": 1}).text


def test_an_organizer_adds_and_grants_a_territory_and_its_holder_stakes_it(campaign, alice):
    address, organizer = addresses(campaign)[2], client_of(campaign.organizer)
    add = {"kind": "add_territory", "name": "<u>Hill", "holder": ""}
    assert organizer.post(address, add).status_code == 302
    assert "a name that no other territory has" in organizer.post(address, add).text
    organizer.post(address, {"kind": "grant_territory", "territory": 1, "holder": campaign.seats[0]})
    shown = client_of(alice).post(address, {"kind": "stake", "territory": 1, "game": 1}, follow=True).text
    assert "alice v bob" in shown
    assert "olga granted it to alice." in shown
    assert "<u>" not in shown


def test_a_battle_begins_with_the_losses_of_the_last_and_counts_only_its_own(campaign, alice, bob):
    damage = {"effects": [{"name": "immobilised", "model": 0}]}
    maul(campaign, {"b1": {"models_left": 2}, "b2": {"models_left": 0}, "b3": damage})
    battle = games.begin(alice, campaign.id, 2).id
    squad = Table(battles.get(bob, battle).battle).squad("b1")
    assert morale.regroups_on(squad) == squad.leadership
    phone = client_of(bob)
    shown = phone.get(reverse("battle", args=[battle])).text
    assert "8 lost in earlier battles" in shown
    assert "Immobilised" in shown
    for unit in ("b1", "b2", "b3"):
        sheet = phone.get(reverse("battle-sheet", args=[battle]), {"_sheet": "adjust", "unit": unit})
        assert sheet.status_code == 200
    with pytest.raises(Impossible):
        battles.act(
            alice, battle, {"kind": "shoot", "attacker": "a1", "target": "b2", "range": 9, "casualties": 0}
        )
    battles.act(
        alice, battle, {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 9, "casualties": 2}
    )
    battles.act(alice, battle, {"kind": "finish", "points": [3, 0]})
    assert [(unit.losses, unit.models) for unit in reports.of(bob, battle).units[3:]] == [
        (2, 2),
        (0, 0),
        (0, 1),
    ]
    assert phone.get(reverse("battle-report", args=[battle])).status_code == 200
    campaign.confirm(2)
    records = careers.of(campaign.seen, campaign.seats[1]).records
    assert [(one.battles, one.losses, one.experience) for one in records] == [
        (2, 10, 3),
        (1, 10, 1),
        (2, 0, 4),
    ]


def test_an_army_with_no_models_left_cannot_take_the_field(campaign, alice):
    maul(campaign, {unit: {"models_left": 0} for unit in ("b1", "b2", "b3")})
    with pytest.raises(Impossible, match="no models left"):
        games.begin(alice, campaign.id, 2)


def test_adding_a_model_to_a_units_list_does_not_bring_its_casualties_back(campaign):
    campaign.fight()
    campaign.confirm()
    enlist(campaign, 1, marines(11) | {"name": "Bob Alpha"}, vehicle())
    assert careers.of(campaign.seen, campaign.seats[1]).strengths[0].left == 8
