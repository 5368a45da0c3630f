import codecs
import io
import json

import pytest
from django.core.management import call_command
from django.test import Client

from campaigns.jobs import shifts
from campaigns.ledger.audit.export import audit, lines_of, streams_of
from campaigns.ledger.chain import GENESIS, digest, read_receipt
from campaigns.models.battle import Battle
from campaigns.models.event import Stream
from campaigns.services.battles import battles
from campaigns.services.campaigns import audits, founding, logs, rulings
from campaigns.services.lab.job_kinds import work_of
from tests.support.battles import client_of
from tests.support.campaigns import club


@pytest.fixture
def season(make_user, alice, bob):
    """Two battles with attrition. The second opens with losses, and a ruling voids its attack."""
    one = club(make_user("olga"), alice, bob, attrition=True, recovers_on=6)
    one.fight(casualties=8)
    one.confirm()
    one.do("open_round", pairings=[one.seats])
    one.fight(2, casualties=1)
    one.confirm(2)
    raised = one.do("dispute", bob, game=2, attack=3, reason="Out of range")
    ruling = {"kind": "rule", "game": 2, "dispute": raised.seq, "verdict": "void", "reason": "It was"}
    rulings.rule(one.organizer, one.id, ruling)
    return one


def exported(season):
    return b"".join(logs.export(season.organizer, season.id))


def split(data):
    """Each log as its lines, the header first."""
    lines = data.splitlines()
    sizes = [sum(1 for _ in events) + 1 for _, events in streams_of(lines)]
    return [[lines.pop(0) for _ in range(size)] for size in sizes]


def checked(streams, *receipts):
    return audit((line for log in streams for line in log), [read_receipt(text) for text in receipts])


def forged(log, edit):
    """With every hash worked out again."""
    header, *events = map(json.loads, log)
    edit(events)
    lines, head = [], GENESIS
    for seq, event in enumerate(events, 1):
        line = json.dumps(event | {"seq": seq, "prev": head}, separators=(",", ":"), ensure_ascii=False)
        lines.append(line.encode())
        head = digest(lines[-1])
    return [json.dumps(header | {"events": len(lines), "head": head}).encode(), *lines]


def seq_of(log, kind):
    return next(seq for seq, line in enumerate(log) if json.loads(line).get("type") == kind)


def place(report):
    return report.first_bad.stream, report.first_bad.check, report.first_bad.seq


def on_the_server(season):
    audits.start(season.organizer, season.id)
    shifts.work_a_shift("test", work_of, 60)
    return audits.report_of(audits.latest(season.organizer, season.seen), season.seen)


def test_an_export_verifies_whole_resaved_and_battle_by_battle(season):
    data = exported(season)
    resaved = io.BufferedReader(io.BytesIO(codecs.BOM_UTF8 + data.replace(b"\n", b"\r\n")))
    report = audit(lines_of(resaved), [read_receipt(text) for text in audits.receipts(season.seen)])
    assert (report.findings, report.verdict, report.attacks.attested) == ([], "matches the receipts", 2)
    assert {one.player: one.adjustments for one in report.players} == {"olga": 1, "alice": 0, "bob": 0}
    assert "All 8 of the server's dice" in report.streams[0].checks["dice"].detail
    alone = checked(split(data)[2:])
    assert alone.sound
    assert "losses from earlier games" in alone.checks["rules"].detail
    assert season.seen.row.invite_token.encode() not in data


def test_an_edited_dropped_moved_or_cut_off_event_is_named_in_either_kind_of_log(season):
    streams = split(exported(season))
    for n, log in enumerate(streams):
        for seq in range(1, len(log)):
            edited = log[seq].replace(b'"at":"2', b'"at":"1')
            spoiled = [[*log[:seq], edited, *log[seq + 1 :]], log[:seq] + log[seq + 1 :], log[:seq]]
            if seq + 1 < len(log):
                spoiled.append([*log[:seq], log[seq + 1], log[seq], *log[seq + 2 :]])
            for bad in spoiled:
                report = checked([*streams[:n], bad, *streams[n + 1 :]])
                assert place(report) == (json.loads(log[0])["stream"], "chain", seq)


def test_forgeries_with_every_hash_recomputed_are_named(season, alice):
    own, first, second = split(exported(season))
    one, two = (season.seen.game(n).battle for n in (1, 2))
    settled, closed = seq_of(own, "game_settled"), seq_of(own, "round_closed")
    reported = seq_of(own, "result_reported")

    def other_winner(events):
        events[settled - 1]["change"]["games"][0]["settled"]["result"]["winner"] = 1

    def other_kills(events):
        events[:] = json.loads(json.dumps(events).replace('"kills": 8', '"kills": 9'))

    def other_die(events):
        rolled = events[closed - 1]["rolled"]
        rolled[0] = rolled[0] % 6 + 1

    for edit, check, seq in (
        (other_winner, "rules", settled),
        (other_kills, "rules", reported),
        (other_die, "dice", closed),
    ):
        assert place(checked([forged(own, edit), first, second])) == (season.id, check, seq)

    fewer = forged(first, lambda events: events[2].update(casualties=2))
    assert place(checked([own, fewer, second])) == (one, "rules", 3)
    assert place(checked([own, forged(first, list.pop), second])) == (one, "dice", 5)
    assert place(checked([own, first, forged(second, list.pop)]))[:2] == (two, "chain")
    healed = forged(second, lambda events: events[0].update(change=json.loads(first[1])["change"]))
    assert any("losses carried over" in found.detail for found in checked([own, first, healed]).findings)
    assert place(checked([own, second])) == (season.id, "chain", seq_of(own, "battle_begun"))
    assert "twice" in checked([own, first, second, second]).first_bad.detail

    early = forged(own, lambda events: events.__delitem__(slice(settled, None)))
    assert "never began" in checked([early, first, second]).first_bad.detail
    assert place(checked([early, first], season.seen.receipt))[:2] == (season.id, "receipts")
    later = forged(own, lambda events: events[0].update(revision=99))
    assert checked([later, first, second]).verdict == "partly checked"

    fix = {"kind": "adjust", "unit": "a1", "wounds": [0] + [1] * 9, "note": "Miscounted"}
    battles.act(season.organizer, one, fix)
    now = split(exported(season))
    assert checked(now).sound
    assert place(checked([own, *now[1:]])) == (one, "rules", len(first))


def test_the_server_finds_wrecked_projections_and_rebuild_mends_them(season):
    campaign = season.seen.campaign
    assert {check.status for check in on_the_server(season).checks.values()} == {"passed", "not asked"}
    snapshot = Stream.objects.get(pk=season.id).snapshot
    Stream.objects.filter(pk=season.id).update(snapshot=snapshot.replace('"winner":0', '"winner":1'))
    Battle.objects.filter(game=1).update(first_points=40)
    Battle.objects.filter(game=2).update(campaign=None, game=None)
    assert [found.check for found in on_the_server(season).findings] == ["chain", *["stored_state"] * 2]
    call_command("rebuild")
    assert (season.seen.campaign, on_the_server(season).findings) == (campaign, [])


def test_play_may_go_on_during_an_export_and_an_audit(season):
    pieces = logs.export(season.organizer, season.id)
    audits.start(season.organizer, season.id)
    season.do("open_round", pairings=[season.seats])
    season.fight(3, casualties=0)
    shifts.work_a_shift("test", work_of, 60)
    job = audits.latest(season.organizer, season.seen)
    report = audits.report_of(job, season.seen)
    assert (report.findings, report.checks["stored_state"].status, len(report.streams)) == ([], "passed", 3)
    assert "alice" not in job.result
    assert checked(split(b"".join(pieces))).sound


def test_the_page_takes_receipts_from_a_chat_and_refuses_one_cut_short(season, alice):
    client, url, receipt = client_of(alice), f"/campaigns/{season.id}/audit/", season.seen.receipt
    refused = client.post(url, {"receipts": f"<b>{receipt[:-5]}"})
    assert (refused.status_code, f"&lt;b&gt;{receipt[:-5]}" in refused.text) == (400, True)
    assert "0 of 3 logs" in client.post(url, {"receipts": f"[12:30:45] Bob: `{receipt}`"}, follow=True).text
    shifts.work_a_shift("test", work_of, 60)
    assert '<h2 class="good">Matches the receipts' in client.get(url).text


@pytest.mark.parametrize("public", [False, True])
def test_only_those_who_may_see_a_campaign_export_or_audit_it(make_user, alice, bob, api, public):
    one = club(make_user("olga"), alice, bob)
    founding.change(one.organizer, one.id, {"public": public})
    base = f"/campaigns/{one.id}/"
    for user in (one.organizer, alice, bob, make_user("eve"), None):
        allowed = public or user in (one.organizer, alice, bob)
        client = client_of(user) if user else Client()
        answers = [client.get(base + page) for page in ("audit/", "export/")]
        answers += [api(user).get(f"/api/v1{base}{route}") for route in ("log/", "receipts/")]
        assert [answer.status_code == 200 for answer in answers] == [allowed] * 4
        started = api(user).post(f"/api/v1{base}audit/")
        assert started.status_code == (401 if user is None else 202 if allowed else 404)
        if started.status_code == 202:
            shifts.work_a_shift("test", work_of, 60)
            assert api(user).get(started["Location"]).json()["result"]["sound"]
