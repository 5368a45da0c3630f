import pytest
from django.db import connection

from campaigns.jobs import workers
from campaigns.ledger.audit import battles as battle_audit
from campaigns.models.audit import KeptAudit
from campaigns.models.battle import Battle
from campaigns.models.event import Event, Stream
from campaigns.models.job import Job
from campaigns.rosters.starters import STARTERS
from campaigns.services.armies import armies
from campaigns.services.battles import audit_requests, battles, kept_audits
from campaigns.services.campaigns import audits
from tests.support.battles import client_of
from tests.support.campaigns import club
from tests.support.jobs import finish_all
from tests.support.triggers import remove_triggers

SHOT = {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 12, "dice": "server", "ask": False}


@pytest.fixture
def battle(alice):
    army = armies.from_starter(alice, next(iter(STARTERS))).pk
    battle = battles.start(alice, [army, army]).id
    battles.act(alice, battle, {"kind": "undo", "action": battles.act(alice, battle, SHOT).seq})
    return battle


@pytest.fixture
def decided(monkeypatch):
    """The commands that audits have played again."""
    commands, decide = [], battle_audit.decide

    def counting(battle, command, *more, **named):
        commands.append(command)
        return decide(battle, command, *more, **named)

    monkeypatch.setattr(battle_audit, "decide", counting)
    return commands


def substance(report):
    return report.verdict, report.findings, report.checks, report.attacks, report.players


def test_an_event_is_played_once_until_a_fresh_audit_is_asked_for(alice, battle, decided):
    first, second = battles.audit(alice, battle), battles.audit(alice, battle)
    assert (len(decided), first.kept_at, substance(second)) == (2, None, substance(first))
    assert second.kept_at
    assert second.streams[0].kept_events == first.streams[0].events
    assert "alice" not in KeptAudit.objects.get().signed
    battles.act(alice, battle, SHOT)
    grown = battles.audit(alice, battle)
    assert (len(decided), grown.streams[0].kept_events) == (3, first.streams[0].events)
    fresh = battles.audit(alice, battle, fresh=True)
    assert (len(decided), fresh.kept_at, substance(fresh)) == (6, None, substance(grown))


def edit_an_event(battle):
    remove_triggers(connection)
    event = Event.objects.get(stream=battle, seq=3)
    Event.objects.filter(pk=event.pk).update(line=event.line.replace('"range":12', '"range":99'))


@pytest.mark.parametrize(
    "tamper",
    [
        edit_an_event,
        lambda battle: Stream.objects.filter(pk=battle).update(head="0" * 64),
        lambda battle: Stream.objects.filter(pk=battle).update(snapshot="{}"),
        lambda battle: Battle.objects.filter(pk=battle).update(first_points=40),
    ],
)
def test_a_kept_result_hides_no_tampering(alice, battle, tamper):
    assert battles.audit(alice, battle).sound
    tamper(battle)
    after, again = battles.audit(alice, battle), battles.audit(alice, battle)
    assert not after.sound
    assert substance(after) == substance(again) == substance(battles.audit(alice, battle, fresh=True))


def test_receipts_are_checked_each_time(alice, battle):
    assert (
        battles.audit(alice, battle, [battles.get(alice, battle).receipt]).verdict == "matches the receipts"
    )
    wrong = battles.audit(alice, battle, [f"{battle}:2:{'0' * 64}"])
    assert (wrong.first_bad.check, bool(wrong.kept_at)) == ("receipts", True)
    assert battles.audit(alice, battle).verdict == "internally consistent"


def test_a_result_that_was_edited_or_made_by_other_code_is_not_used(alice, battle, monkeypatch):
    battles.audit(alice, battle)
    KeptAudit.objects.update(signed=KeptAudit.objects.get().signed.replace('"rederived":1', '"rederived":9'))
    assert battles.audit(alice, battle).kept_at is None
    monkeypatch.setattr(kept_audits, "_code", lambda: "another release")
    assert battles.audit(alice, battle).kept_at is None


def test_a_long_audit_goes_to_one_worker_for_all_who_ask(alice, battle, api, monkeypatch):
    monkeypatch.setattr(audit_requests, "MAX_SECONDS", -1)
    route, page = f"/api/v1/battles/{battle}/audit/", client_of(alice)
    assert api(alice).get(route).status_code == 200  # There is no worker to give it to.
    workers.sign_in("test", 1)
    assert api(alice).get(f"{route}?fresh=true").status_code == 200  # As programs for 1.0.0 expect.
    waiting = api(alice).get(f"{route}?fresh=true", headers={"Prefer": "respond-async"})
    assert (waiting.status_code, waiting["Location"], waiting["Retry-After"]) == (202, route, "2")
    assert page.get(f"/battles/{battle}/audit/?fresh=true")["Refresh"] == f"2; url=/battles/{battle}/audit/"
    assert Job.objects.count() == 1
    finish_all()
    assert api(alice).get(route).json()["kept_at"]
    assert "that result is used again" in page.get(f"/battles/{battle}/audit/").text


def test_a_campaigns_audit_plays_only_the_new_game_again(make_user, alice, bob, api, decided):
    season = club(make_user("olga"), alice, bob)

    def audited(query=""):
        decided.clear()
        assert api(alice).post(f"/api/v1/campaigns/{season.id}/audit/{query}").status_code == 202
        finish_all()
        return audits.report_of(audits.latest(alice, season.seen), season.seen), len(decided)

    season.fight(casualties=1)
    season.confirm()
    _, one_game = audited()
    season.do("open_round", pairings=[season.seats])
    season.fight(2, casualties=1)
    again, played = audited()
    assert ([bool(log.kept_at) for log in again.streams], played) == ([False, True, False], one_game)
    assert "earlier results for 1 battle," in client_of(alice).get(f"/campaigns/{season.id}/audit/").text
    fresh, played = audited("?fresh=true")
    assert (fresh.kept_at, played, substance(fresh)) == (None, 2 * one_game, substance(again))
