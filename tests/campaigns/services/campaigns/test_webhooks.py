"""What a campaign posts, and when. Only a mock on loopback is ever called."""

from datetime import timedelta

import pytest
from django.db import connection
from django.db.models.functions import Now
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from campaigns import store
from campaigns.ledger.audit.export import audit
from campaigns.ledger.chain import read_receipt, receipts_in
from campaigns.ledger.replay import CAMPAIGN
from campaigns.models.webhook import Webhook
from campaigns.services.accounts import erasure
from campaigns.services.campaigns import deletion, duties, founding, members, rulings
from campaigns.services.webhooks import announcements, delivery, webhooks
from campaigns.services.webhooks.senders import Senders
from tests.support.battles import client_of
from tests.support.campaigns import club
from tests.support.chat import SECRET, mock_chat


@pytest.fixture
def chat(settings):
    with mock_chat() as chat:
        settings.WEBHOOK_HOSTS = [chat.host]
        yield chat


@pytest.fixture
def season(chat, make_user, alice, bob):
    season = club(make_user("olga"), alice, bob)
    webhooks.save(season.organizer, season.id, {"url": chat.url})
    return season


def work():
    while campaign_id := delivery.due().values_list("pk", flat=True).first():
        delivery.deliver(campaign_id)


def wait_out_pauses():
    Webhook.objects.update(retry_at=None, quiet_until=None)
    work()


def status(season):
    return webhooks.status(season.seen)


def has_duty(season):
    return any(duty.place == "webhook" for duty in duties.duties_of(season.seen))


def hours_ahead(hours):
    return (timezone.now() + timedelta(hours=hours)).isoformat()


def test_the_club_hears_a_game_in_order_with_receipts_that_audit(season, chat, bob, api, settings):
    settings.PUBLIC_URL = "https://league.example.org"
    battle = season.fight()
    season.confirm()
    dispute = season.do("dispute", bob, game=1, attack=3, reason="Erasable.").seq
    ruling = {"kind": "rule", "game": 1, "dispute": dispute, "verdict": "amend", "casualties": 1}
    rulings.preview(season.organizer, season.id, ruling | {"reason": "Erasable."})
    rulings.rule(season.organizer, season.id, ruling | {"reason": "Erasable."})
    season.do("open_round")
    assert (chat.bodies, status(season).waiting) == ([], 4)
    work()
    store.rebuild(CAMPAIGN, season.id)
    work()
    result, disputed, ruled, paired = chat.texts
    assert result.startswith("Winter Campaign: alice beat bob")
    assert result.endswith(settings.PUBLIC_URL + reverse("campaign-game", args=[season.id, 1]))
    assert paired.endswith(settings.PUBLIC_URL + reverse("campaign-rounds", args=[season.id]))
    assert "bob disputed an attack" in disputed
    assert "olga ruled on alice against bob" in ruled
    assert "Round 2 began" in paired
    assert " plays " in paired
    assert "Erasable" not in str(chat.bodies)
    assert [read_receipt(one).stream for one in receipts_in(result)] == [season.id, battle]
    export = api(bob).get(f"/api/v1/campaigns/{season.id}/log/").getvalue()
    report = audit(export.splitlines(), [read_receipt(one) for one in receipts_in("\n".join(chat.texts))])
    assert report.sound
    assert {stream.checks["receipts"].status for stream in report.streams} == {"passed"}
    assert SECRET.encode() not in export


def test_a_forfeit_by_dropping_out_is_a_result(season, chat):
    season.do("drop", seat=season.seats[1])
    work()
    [text] = chat.texts
    assert "bob forfeited to alice" in text
    assert len(receipts_in(text)) == 1


def test_long_pairings_carry_on_after_a_failure_with_no_line_lost_or_repeated(season, chat):
    for number in range(30):
        members.fill_seat(season.organizer, season.id, f"Player {number:02} {'x' * 150}")
    season.do("open_round")
    chat.answers += [(204, {}, ""), (500, {}, "")]
    work()
    assert len(chat.texts) == 1
    wait_out_pauses()
    assert len(chat.texts) > 2
    assert ["".join(chat.texts).count(f"Player {number:02}") for number in range(30)] == [1] * 30


def test_a_deadline_is_recalled_once_again_if_it_moves_and_only_while_games_are_owed(
    season, chat, monkeypatch
):
    def reminders():
        work()
        return [text for text in chat.texts if "a reminder" in text]

    season.do("deadline", round=1, deadline=hours_ahead(30))
    assert reminders() == []
    assert timezone.now() < Webhook.objects.get().remind_at < timezone.now() + timedelta(hours=6)
    monkeypatch.setattr(announcements, "NOTICE", timedelta(hours=31))
    Webhook.objects.update(remind_at=Now())
    assert "1 game still owed.\nalice against bob." in reminders()[0]
    season.do("add_territory", name="The ford")
    assert len(reminders()) == 1
    season.do("deadline", round=1, deadline=hours_ahead(3))
    assert len(reminders()) == 2
    season.do("deadline", round=1, deadline=hours_ahead(-3))
    assert len(reminders()) == 2
    season.do("report", game=1, points=[1, 0])
    season.do("deadline", round=1, deadline=hours_ahead(4))
    assert len(reminders()) == 2


def test_not_even_a_retry_cuts_short_the_services_pause(season, chat):
    chat.answers.append((429, {}, '{"retry_after": 600}'))
    season.do("report", game=1, points=[1, 0])
    work()
    assert status(season).next_try_at > timezone.now() + timedelta(minutes=9)
    webhooks.retry(season.organizer, season.id)
    delivery.deliver(season.id)
    assert len(chat.bodies) == 1
    wait_out_pauses()
    assert chat.bodies == chat.taken * 2


def test_slack_is_given_a_second_after_each_message(season, chat):
    webhooks.save(season.organizer, season.id, {"url": chat.url, "service": "slack"})
    webhooks.send_test(season.organizer, season.id)
    work()
    hook = Webhook.objects.get()
    assert hook.quiet_until - hook.sent_at == timedelta(seconds=1)
    assert "content" not in chat.taken[0]


def test_faults_are_tried_ever_more_slowly_and_in_the_end_given_up(season, chat, monkeypatch):
    monkeypatch.setattr(delivery, "MAX_FAILURES", 4)
    chat.answers += [(502, {}, "")] * 4
    season.do("report", game=1, points=[1, 0])
    for seconds in (1, 2, 4):
        Webhook.objects.update(retry_at=None)
        delivery.deliver(season.id)
        now = status(season)
        assert (now.status, (now.next_try_at - now.last_failed_at).total_seconds()) == ("failing", seconds)
        assert has_duty(season) == (seconds == 4)
    wait_out_pauses()
    assert status(season).status == "stopped"


def test_a_webhook_that_is_gone_stops_and_its_successor_gets_the_latest_backlog(season, chat, monkeypatch):
    monkeypatch.setattr(delivery, "MAX_BACKLOG", 2)
    chat.answers.append((404, {}, ""))
    for _ in range(3):
        season.do("open_round")
        wait_out_pauses()
    assert (len(chat.bodies), status(season).status, has_duty(season)) == (1, "stopped", True)
    webhooks.save(season.organizer, season.id, {"url": chat.url + "2"})
    work()
    assert [text.split("\n")[0] for text in chat.texts] == [
        f"Winter Campaign: Round {n} began." for n in (3, 4)
    ]
    assert webhooks.status(season.seen).skipped == 1
    webhooks.retry(season.organizer, season.id)
    assert not has_duty(season)


def test_a_message_that_is_rejected_does_not_hold_up_the_next(season, chat):
    chat.answers.append((400, {}, ""))
    season.do("report", game=1, points=[1, 0])
    season.do("open_round")
    work()
    assert (len(chat.texts), status(season).skipped, has_duty(season)) == (1, 1, True)


def test_a_host_that_is_no_longer_listed_is_not_called(season, chat, settings):
    webhooks.send_test(season.organizer, season.id)
    with mock_chat() as other:
        settings.WEBHOOK_HOSTS = [other.host]
        work()
    assert chat.bodies == []
    assert "FLUFFHAMMER_WEBHOOK_HOSTS" in status(season).last_error


def test_nobody_posts_under_anothers_lease_until_it_runs_out(season, chat):
    webhooks.send_test(season.organizer, season.id)
    Webhook.objects.update(holder="another", renewed_at=timezone.now() + timedelta(minutes=5))
    delivery.deliver(season.id)
    assert chat.bodies == []
    Webhook.objects.update(renewed_at=timezone.now() - timedelta(minutes=5))
    work()
    assert "this is a test" in chat.texts[0]


def test_an_idle_sweep_only_reads(season, django_assert_num_queries):
    work()
    with django_assert_num_queries(2):
        Senders().start_due()


def test_a_deleted_or_closed_campaign_keeps_no_url(chat, alice, password):
    deleted, closed = (founding.create(alice, {"name": name}).id for name in "AB")
    for campaign_id in (deleted, closed):
        webhooks.save(alice, campaign_id, {"url": chat.url})
    deletion.delete(alice, deleted)
    erasure.delete_account(alice, password, "127.0.0.1")
    assert not Webhook.objects.exists()


def test_the_api_and_the_page_set_test_and_remove_it_and_never_show_the_url(season, chat, api):
    client, browser = api(season.organizer), client_of(season.organizer)
    page, route = f"/campaigns/{season.id}/webhook/", f"/api/v1/campaigns/{season.id}/webhook/"
    unlisted = {"url": chat.url.replace("127.0.0.1", "localhost")}
    answers = [
        client.delete(route),
        client.post(f"{route}test/"),
        client.put(route, unlisted),
        client.put(route, {"url": [chat.url]}),
        client.put(route, {"url": chat.url}),
        client.post(f"{route}test/"),
        client.post(f"{route}retry/"),
        browser.post(page, {"do": "remove"}),
        browser.post(page, unlisted),
        browser.post(page, {"url": f" {chat.url} "}),
        browser.post(page, {"do": "test"}),
    ]
    assert [one.status_code for one in answers] == [204, 409, 400, 400, 200, 202, 202, 302, 400, 302, 302]
    chat.answers.append((403, {}, SECRET))
    work()
    answers += [browser.get(page), browser.get(page, headers={"HX-Request": "true"}), client.get(route)]
    assert all("does not allow posts" in one.text for one in answers[-3:])
    assert [one for one in answers if SECRET in one.text] == []


@pytest.mark.parametrize("public", [False, True])
def test_only_an_organizer_reaches_it(season, chat, api, make_user, public):
    founding.change(season.organizer, season.id, {"public": public})
    spectator, outsider = make_user("sam"), make_user("otto")
    members.join(spectator, season.seen.row.live_invite, play=False)
    page, before = f"/campaigns/{season.id}/webhook/", list(Webhook.objects.values())
    refusals = dict.fromkeys((*season.players, spectator), 403) | {
        outsider: 403 if public else 404,
        None: 401,
    }
    for user, refusal in refusals.items():
        client, browser, route = api(user), client_of(user) if user else Client(), f"/api/v1{page}"
        answers = [client.get(route), client.put(route, {"url": chat.url + "2"}), client.delete(route)]
        answers += [client.post(f"{route}{action}/") for action in ("test", "retry")]
        assert {answer.status_code for answer in answers} == {refusal}
        answers = [browser.get(page), browser.post(page, {"do": "remove"})]
        assert {answer.status_code for answer in answers} == {refusal if user else 302}
    assert list(Webhook.objects.values()) == before


def test_the_page_costs_the_same_queries_for_8_players_and_for_64(season, chat):
    browser, counts = client_of(season.organizer), []
    for size in (8, 64):
        for number in range(len(season.seen.campaign.players), size):
            members.fill_seat(season.organizer, season.id, f"Player {number}")
        season.do("open_round")
        with CaptureQueriesContext(connection) as queries:
            assert "waiting" in browser.get(f"/campaigns/{season.id}/webhook/").text
        counts.append(len(queries))
    assert counts[1] <= counts[0]
