import codecs
import gzip
import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError, connection, transaction

from campaigns import store
from campaigns.ledger.audit.export import audit
from campaigns.ledger.chain import read_receipt
from campaigns.models.battle import Battle
from campaigns.models.event import Event, Stream
from campaigns.models.note import Note
from campaigns.services.accounts import erasure
from campaigns.services.battles import battles
from campaigns.services.campaigns import acts, games, imports, logs, members, unpacking
from tests.support.battles import client_of
from tests.support.campaigns import club

ROUTE = "/api/v1/campaigns/import/"
SHOT = {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 12}


@pytest.fixture
def export(make_user):
    """From a server that is gone: game 1 is disputed, and game 2 is in mid-battle, with dice rolled."""
    with transaction.atomic():
        campaign = club(*map(make_user, ("olga", "ann", "ben", "cat", "dan")))
        campaign.fight()
        campaign.do("dispute", campaign.players[1], game=1, reason="<b>Out of range</b>")
        battle_id = games.begin(campaign.players[2], campaign.id, 2).id
        battles.act(campaign.players[2], battle_id, {"kind": "note", "note": "Cat was here"})
        battles.act(campaign.players[2], battle_id, SHOT)
        exported = b"".join(logs.export(campaign.organizer, campaign.id))
        transaction.set_rollback(True)
    return exported


def events_in(exported):
    return [line for line in exported.splitlines() if "format" not in json.loads(line)]


def send(client, content):
    return client.post(ROUTE, content, content_type="application/x-ndjson")


@pytest.mark.parametrize(
    "saved", [bytes, gzip.compress, lambda text: codecs.BOM_UTF8 + text.replace(b"\n", b"\r\n")]
)
def test_an_import_stores_the_very_same_lines_names_and_notes(export, alice, api, saved):
    answer = send(api(alice), saved(export))
    assert answer.status_code == 201, answer.text
    again = b"".join(logs.export(alice, answer.json()["id"]))
    assert events_in(again) == events_in(export)
    assert all(text in again for text in (b'"ann"', b"Out of range", b"Cat was here", b"Winter Campaign"))
    assert audit(export.splitlines(), [read_receipt(answer.json()["receipt"])]).sound
    assert send(api(alice), export).status_code == 409


def test_seats_are_handed_over_and_play_goes_on_under_a_new_seed(export, alice, bob, password):
    seen = imports.take_in(alice, io.BytesIO(export))
    assert [member.user for member in seen.members.values() if member.user or member.organizer] == [alice]
    game = seen.game(2)
    members.claim_seat(bob, members.offer_seat(alice, seen.id, game.seats[0]).live_claim)
    before = Stream.objects.get(pk=game.battle).seq
    assert battles.act(bob, game.battle, SHOT | {"attacker": "a2", "target": "b2"}).event.rolled
    assert Event.objects.get(stream=game.battle, seq=before + 1).type == "seed_committed"
    battles.act(bob, game.battle, {"kind": "finish", "points": [2, 0]})
    acts.act(alice, seen.id, {"kind": "award", "seat": game.seats[0], "points": 1, "reason": "Painted"})
    erasure.delete_account(bob, password, "")
    assert set(Note.objects.values_list("text", flat=True)) == {"<b>Out of range</b>", "Painted"}
    assert audit(b"".join(logs.export(alice, seen.id)).splitlines()).sound


def test_each_battle_is_stored_alone_and_an_import_cut_short_can_be_sent_again(export, alice, monkeypatch):
    adopt, outside, calls = store.adopt, len(connection.atomic_blocks), []

    def full_disk_at_the_last(kind, *rest):
        calls.append((kind.name, len(connection.atomic_blocks) - outside))
        if len(calls) == 3:
            raise OperationalError("database or disk is full")
        return adopt(kind, *rest)

    monkeypatch.setattr(store, "adopt", full_disk_at_the_last)
    with pytest.raises(OperationalError):
        imports.take_in(alice, io.BytesIO(export))
    assert (alice.memberships.count(), Battle.objects.count(), Note.objects.count()) == (0, 0, 0)
    seen = imports.take_in(alice, io.BytesIO(export))
    assert calls == [("battle", 0), ("battle", 0), ("campaign", 1), ("campaign", 1)]
    assert events_in(b"".join(logs.export(alice, seen.id))) == events_in(export)


def last_log(export):
    return export.rindex(b'{"format"')


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text.replace(b'"casualties":3', b'"casualties":4', 1), "at event 3 of log"),
        (lambda text: text[:-40], "fails its audit at event"),
        (lambda text: text[: last_log(text)], "game 2"),
        (lambda text: text[last_log(text) :], "single battle"),
        (lambda text: text + text[last_log(text) :], "log"),
        (lambda text: text.replace(b"Cat was here", b"Dog was here"), "not the text that was logged"),
        (lambda text: text.replace(b'"UTC"', b'"Mars"'), "time zone"),
        (lambda text: text.replace(b'"ann"', b'"%s"' % (b"n" * 999)), "past the limit"),
        (lambda text: gzip.compress(text)[:-20], "cut off or damaged"),
        (lambda text: gzip.compress(b"\n" * (unpacking.MAX_LINES + 1)), "500,000 lines"),
        (lambda text: text.replace(b'"side":1,"player"', b'"side":0,"player"'), "sides 0 and 1"),
        (lambda text: text.replace(b'"events":', b'"events":9999', 1), "60,000 events"),
        (lambda text: b"", "is empty"),
        (lambda text: b"name,points\n", "not the header"),
    ],
)
def test_an_unsound_file_is_refused_whole(export, alice, api, spoil, cause):
    answer = send(api(alice), spoil(export))
    assert (answer.status_code, Stream.objects.count()) == (400, 0)
    assert cause in answer.text.lower()


def test_the_import_has_a_limit_of_its_own(alice, api, settings, monkeypatch):
    settings.MAX_UPLOAD_BYTES = 1000
    big = b"x" * 200_000
    assert api(alice).post("/api/v1/armies/", big, content_type="application/json").status_code == 413
    assert send(api(alice), big).status_code == 400
    page = client_of(alice).post("/campaigns/import/", {"file": SimpleUploadedFile("big.jsonl", big)})
    assert page.status_code == 400
    assert api(alice).post(ROUTE, {}, CONTENT_LENGTH=str(2 * unpacking.MAX_BYTES)).status_code == 413
    monkeypatch.setattr(unpacking, "MAX_BYTES", 1000)
    assert "unpacked" in send(api(alice), gzip.compress(big)).text


def test_the_page_imports_for_anyone_logged_in(export, alice, api, client):
    assert client.get("/campaigns/import/").status_code == 302
    assert send(api(), export).status_code == 401
    browser = client_of(alice)

    def upload():
        file = SimpleUploadedFile("winter.jsonl.gz", gzip.compress(export))
        return browser.post("/campaigns/import/", {"file": file}, follow=True)

    assert "Winter Campaign is imported" in upload().text
    assert "already on this server" in upload().text
