import io
from contextlib import closing

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import transaction

from campaigns.ledger.audit.export import audit
from campaigns.models.campaign import Campaign
from campaigns.models.event import Stream
from campaigns.models.job import Job
from campaigns.services import receipts
from campaigns.services.accounts import erasure
from campaigns.services.campaigns import access, acts, audits, deletion, games, imports, logs, members
from campaigns.services.errors import Conflict
from tests.support.battles import client_of, log_in
from tests.support.campaigns import club
from tests.support.processes import Server, run_command


@pytest.fixture
def empty(make_user, alice, bob):
    """Its first round is open, with a game and a bye."""
    return club(make_user("olga"), alice, bob, make_user("cat"), description="Thursdays")


def exported(campaign):
    return b"".join(logs.export(campaign.organizer, campaign.id))


def test_only_an_organizer_deletes_it_and_then_it_is_gone_for_everyone(empty, alice, make_user, api):
    url, link = f"/api/v1/campaigns/{empty.id}/", empty.seen.row.live_invite
    callers = (None, make_user("outsider"), alice, empty.organizer, empty.organizer)
    assert [api(user).delete(url).status_code for user in callers] == [401, 404, 403, 204, 404]
    assert [api(alice).get(url + tail).status_code for tail in ("", "log/", "audit/")] == [404] * 3
    assert api(alice).post("/api/v1/campaigns/join/", {"token": link}).status_code == 404
    assert not access.of(alice)
    assert alice.armies.count() == 1


def test_closed_rounds_byes_and_an_ending_are_not_play(empty):
    empty.do("end", ended=True)
    deletion.delete(empty.organizer, empty.id)
    assert not Campaign.objects.exists()


@pytest.mark.parametrize("cause", ["battle", "reported result", "result", "dispute"])
def test_once_anything_was_played_the_refusal_says_what(empty, alice, bob, api, cause):
    if cause == "battle":
        games.begin(alice, empty.id, 1)
    else:
        empty.do("report", alice, game=1, points=[3, 1])
    if cause == "result":
        empty.confirm()
    if cause == "dispute":
        empty.do("dispute", bob, game=1, reason="It was a draw")
    answer = api(empty.organizer).delete(f"/api/v1/campaigns/{empty.id}/")
    assert (answer.status_code, f"Game 1 has a {cause}," in answer.text) == (409, True)
    page = client_of(empty.organizer).post(f"/campaigns/{empty.id}/delete/", follow=True).text
    assert f"Game 1 has a {cause}," in page
    assert "Delete the campaign" not in page


def test_no_name_note_audit_or_seed_is_left_and_upkeep_goes_on(empty, alice, password):
    members.fill_seat(empty.organizer, empty.id, "Zebedee")
    award = {"kind": "award", "seat": empty.seats[0], "points": 1, "reason": "Painted"}
    acts.act(empty.organizer, empty.id, award, "a-key-of-olgas")
    audits.start(alice, empty.id)
    words = ["Winter Campaign", "Thursdays", "Zebedee", "Painted", "a-key-of", Stream.objects.get().secret]

    def found():
        stored = str([list(model.objects.values()) for model in apps.get_models()])
        return [word for word in words if word in stored]

    assert found() == words
    deletion.delete(empty.organizer, empty.id)
    assert (found(), Job.objects.count()) == ([], 0)
    call_command("rebuild", stdout=(said := io.StringIO()))
    assert "Campaigns rebuilt: 0" in said.getvalue()
    for user in (empty.organizer, alice):
        erasure.delete_account(user, password, "")
    assert not Campaign.objects.exists()


def test_a_receipt_still_fits_a_deleted_campaign_but_not_a_played_one_that_vanished(empty, alice, bob):
    played = club(empty.organizer, alice, bob)
    played.do("report", alice, game=1, points=[3, 1])
    held, forged = [empty.seen.receipt, played.seen.receipt], f"{empty.id}:1:{'0' * 64}"
    deletion.delete(empty.organizer, empty.id)
    Campaign.objects.filter(pk=played.id).delete()
    assert receipts.unmatched([*held, forged]) == [held[1], forged]


@pytest.mark.parametrize("played_elsewhere", [False, True])
def test_its_export_brings_it_back_and_play_goes_on(empty, api, played_elsewhere):
    with transaction.atomic():
        if played_elsewhere:
            empty.fight()
            empty.confirm()
        export, receipt = exported(empty), empty.seen.receipt
        transaction.set_rollback(True)
    deletion.delete(empty.organizer, empty.id)
    seen = imports.take_in(empty.organizer, io.BytesIO(export))
    assert (seen.receipt, seen.row.name, seen.name(empty.seats[0])) == (receipt, "Winter Campaign", "alice")
    with pytest.raises(Conflict, match="already on this server"):
        imports.take_in(empty.organizer, io.BytesIO(export))
    empty.do("open_round")
    assert audit(exported(empty).splitlines()).sound


def test_an_export_from_before_its_last_change_is_refused_with_the_cause(empty):
    export = exported(empty)
    members.fill_seat(empty.organizer, empty.id, "Zebedee")
    deletion.delete(empty.organizer, empty.id)
    with pytest.raises(Conflict, match="was deleted from this server"):
        imports.take_in(empty.organizer, io.BytesIO(export))
    assert not Campaign.objects.exists()


def test_a_backup_made_after_a_deletion_restores(tmp_path):
    with closing(Server(tmp_path)) as server:
        server.start()
        token = server.token("alice")
        ids = [server.request("/api/v1/campaigns/", {"name": n}, token=token)[1]["id"] for n in ("A", "B")]
        assert server.request(f"/api/v1/campaigns/{ids[0]}/", token=token, method="DELETE")[0] == 204
        assert server.run("backup", tmp_path / "club.backup").returncode == 0
    assert run_command(tmp_path / "new", "restore", tmp_path / "club.backup").returncode == 0
    assert "Campaigns rebuilt: 1" in run_command(tmp_path / "new", "manage", "rebuild").stdout


def test_the_settings_page_asks_first_and_the_browser_raises_no_alarm(empty, page, live_server):
    log_in(page, empty.organizer, live_server.url)
    page.goto(f"{live_server.url}/campaigns/{empty.id}/settings/")
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.get_by_role("button", name="Delete the campaign").click()
    assert Campaign.objects.exists()
    page.once("dialog", lambda dialog: dialog.accept())
    with page.expect_response(lambda answer: "/receipts/?" in answer.url) as checked:
        page.get_by_role("button", name="Delete the campaign").click()
    assert checked.value.json() == {"unmatched": []}
    assert page.get_by_text("The campaign is deleted.").is_visible()
    assert not Campaign.objects.exists()
