import pytest
from django.core.management import call_command
from django.test import Client

from campaigns.ledger.audit.export import audit
from campaigns.services.campaigns import access, duties, members
from rules.campaign.records import service_records
from rules.errors import BadInput
from tests.support.battles import log_in
from tests.support.campaigns import club

pytestmark = pytest.mark.django_db


@pytest.fixture
def campaign(make_user, alice, bob):
    return club(make_user("olive"), alice, bob, attrition=True)


def visit(user, campaign, to, **posted):
    client, address = Client(), f"/campaigns/{campaign.id}/{to}"
    if user:
        client.force_login(user)
    return client.post(address, posted) if posted else client.get(address)


def form_of(campaign):
    return f"games/1/debrief/{campaign.seats[0]}/"


def send(user, campaign, **posted):
    army = campaign.seen.campaign.players[campaign.seats[0]].army.seq
    return visit(user, campaign, form_of(campaign), army=army, **posted)


def duties_of(user, campaign):
    return [duty.text for duty in duties.duties_of(access.get(user, campaign.id))]


def first_record(campaign):
    return service_records(campaign.seen.campaign, campaign.seats[0])[0]


def test_a_typed_debrief_is_asked_for_then_seen_by_the_opponent_and_audited(campaign, alice, bob, api):
    campaign.do("report", game=1, points=[3, 1])
    assert "Debrief game 1" in duties_of(alice, campaign)
    assert "Chase 2 debriefs" in duties_of(campaign.organizer, campaign)
    assert "2 debriefs are still owed" in visit(campaign.organizer, campaign, "games/").text
    assert (
        send(alice, campaign, best=0, **{"fought.0": "on", "kills.0": 3, "wiped.0": "on"}).status_code == 302
    )
    assert duties_of(alice, campaign) == []
    assert "Look at alice's debrief" in duties_of(bob, campaign)
    assert "Attested" in visit(bob, campaign, "games/1/").text
    assert "attested" in visit(bob, campaign, f"player/{campaign.seats[0]}/").text
    base = f"/api/v1/campaigns/{campaign.id}/"
    sent = api(bob).get(f"{base}games/1/debriefs/").json()[0]
    assert (sent["attested"], sent["units"][0]["wiped_out"]) == (True, True)
    visit(bob, campaign, "games/1/", kind="agree_debrief", debrief=sent["id"])
    assert duties_of(bob, campaign) == ["Debrief game 1"]
    assert api(bob).get(f"{base}debriefs/owed/").json() == [{"game": 1, "seat": campaign.seats[1]}]
    before = campaign.seen.campaign
    call_command("rebuild")
    assert campaign.seen.campaign == before
    report = audit(b"".join(api(bob).get(f"{base}log/").streaming_content).splitlines())
    assert (report.findings, report.attested_debriefs, first_record(campaign).experience) == ([], 1, 4)


def test_a_refusal_names_the_unit_and_keeps_what_was_typed(campaign, alice):
    campaign.do("report", game=1, points=[3, 1])
    answer = send(alice, campaign, **{"fought.0": "on", "kills.0": 7, "losses.0": 77})
    assert answer.status_code == 400
    assert f"{first_record(campaign).unit}, losses" in answer.text
    assert 'value="7"' in answer.text
    assert visit(alice, campaign, form_of(campaign), army=1, **{"fought.0": "on"}).status_code == 409


def test_a_logged_game_asks_only_for_the_unit_of_the_match(campaign, alice):
    campaign.fight(casualties=3)
    campaign.confirm()
    assert "Choose your unit of the match" in duties_of(alice, campaign)
    assert "kills.0" not in visit(alice, campaign, form_of(campaign)).text
    with pytest.raises(BadInput, match="log gives 3"):
        campaign.do("debrief", game=1, seat=campaign.seats[0], units=[{"unit": 0, "kills": 4}])
    send(alice, campaign, best=0)
    record = first_record(campaign)
    assert (record.kills, record.experience, record.unit_of_the_match, record.attested) == (3, 5, 1, 0)


def test_a_plain_league_is_only_offered_it(make_user, alice, bob):
    campaign = club(make_user("olive"), alice, bob)
    campaign.do("report", game=1, points=[3, 1])
    assert (duties_of(alice, campaign), duties_of(campaign.organizer, campaign)) == ([], ["Open round 2"])
    shown = visit(alice, campaign, "games/1/").text
    assert "Debrief your army" in shown
    assert "Not debriefed" not in shown


@pytest.mark.parametrize("public", [False, True])
def test_each_page_is_for_those_whom_it_concerns(make_user, alice, bob, public):
    campaign, watcher = club(make_user("olive"), alice, bob, public=public), make_user("walt")
    members.join(watcher, campaign.seen.row.live_invite, play=False)
    campaign.do("report", game=1, points=[3, 1])
    people = (campaign.organizer, alice, bob, watcher, make_user("otto"), None)
    awards, outsider = f"player/{campaign.seats[0]}/experience/", 403 if public else 404

    def answers(to, **posted):
        return [visit(user, campaign, to, **posted).status_code for user in people]

    for to in ("debriefs/", awards):
        assert answers(to) == [200] * 4 + ([200, 200] if public else [404, 302])
    assert answers(form_of(campaign))[:5] == [200, 200, 403, 403, outsider]
    assert answers(form_of(campaign))[5] in (302, 403)
    sent = [send(user, campaign, **{"fought.0": "on"}).status_code for user in people]
    assert sent == [302, 302, 403, 403, outsider, 302]
    assert answers(awards, unit=0, experience=4, reason="<b>Paint", kind="award") == [
        302,
        *[403] * 3,
        outsider,
        302,
    ]
    assert first_record(campaign).experience == 6
    assert "&lt;b&gt;Paint" in visit(bob, campaign, awards).text


def test_a_debrief_takes_a_few_taps_on_a_phone(live_server, page, campaign, alice):
    campaign.do("report", game=1, points=[3, 1])
    log_in(page, alice, live_server.url)
    page.goto(f"{live_server.url}/campaigns/{campaign.id}/{form_of(campaign)}")
    page.get_by_label("More kills: Alice Alpha").dblclick()
    page.get_by_label("Alice Alpha was wiped out").check()
    page.get_by_label("Fewer losses: Alice Alpha").click()
    page.get_by_label("More losses: Alice Rhino").click()
    page.get_by_label("Alice Beta fought").uncheck()
    page.get_by_role("button", name="Save the debrief").click()
    page.get_by_text("2 kills and 10 losses", exact=True).wait_for()
    records = service_records(campaign.seen.campaign, campaign.seats[0])
    assert [(one.battles, one.losses, one.wiped_out) for one in records] == [(1, 9, 0), (0, 0, 0), (1, 1, 1)]
