import io
import json
import subprocess
import zipfile
from typing import NamedTuple

import pytest
from django.db import transaction
from django.test import Client
from PIL import Image

from campaigns.models.campaign import Campaign, Member
from campaigns.models.picture import Picture, PictureFile
from campaigns.models.unit_look import UnitLook
from campaigns.services.accounts import erasure
from campaigns.services.campaigns import access, archives, extras, imports, logs, looks, members, pictures
from tests.support.battles import client_of
from tests.support.campaigns import club
from tests.support.pictures import upload
from tests.support.processes import COMMAND


class Exports(NamedTuple):
    archive: bytes
    log: bytes
    seat: str


def dressed(make_user):
    season = club(*map(make_user, ("olga", "ann", "ben")))
    season.fight()
    seen, seat = access.get(season.players[0], season.id), season.seats[0]
    key = seen.campaign.players[seat].army.cards[0].key
    looks.set_colour(seen, seat, "#AA0033")
    looks.set_badge(seen, seat, upload("blue"))
    looks.set_nickname(seen, seat, key, "The Unbroken")
    looks.set_unit_picture(seen, seat, key, upload("red", (60, 20)))
    return season


@pytest.fixture
def exports(make_user):
    """From a server that is gone."""
    with transaction.atomic():
        season = dressed(make_user)
        files = (b"".join(way.export(season.organizer, season.id)) for way in (archives, logs))
        made = Exports(*files, season.seats[0])
        transaction.set_rollback(True)
    return made


def repacked(content, change=lambda name, data: data, folder=""):
    again = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(again, "w") as new:
        for name in old.namelist():
            if (data := change(name, old.read(name))) is not None:
                new.writestr(folder + name, data)
    return again.getvalue()


def send(client, content):
    return client.post("/api/v1/campaigns/import/", content, content_type="application/zip")


@pytest.mark.parametrize("saved", [bytes, lambda content: repacked(content, folder="Winter campaign/")])
def test_an_archive_moves_pictures_and_names_with_the_log(exports, alice, api, saved):
    answer = send(api(alice), saved(exports.archive))
    assert (answer.status_code, answer.json().get("warnings")) == (201, []), answer.text
    member, look = Member.objects.get(pk=exports.seat), UnitLook.objects.get()
    assert (member.colour, member.badge.member, look.nickname) == ("#aa0033", member, "The Unbroken")
    portrait = Image.open(io.BytesIO(client_of(alice).get(look.picture.get_absolute_url()).content))
    assert (portrait.size, portrait.getpixel((5, 5))[0] > 240) == ((60, 20), True)


def test_a_plain_log_carries_the_names_and_says_what_it_left_behind(exports, alice, api):
    assert json.loads(exports.log.splitlines()[0])["left_out"] == {"pictures": 2}
    [warning] = send(api(alice), exports.log).json()["warnings"]
    assert "left behind 2 pictures" in warning
    assert (UnitLook.objects.get().nickname, Picture.objects.count()) == ("The Unbroken", 0)


def test_rows_that_would_swell_the_header_travel_only_in_the_archive(make_user, monkeypatch):
    season = dressed(make_user)
    monkeypatch.setattr(extras, "MAX_IN_HEADER", 90)
    header = json.loads(next(logs.export(season.organizer, season.id)).splitlines()[0])
    assert (list(header["extras"]), header["left_out"]) == (["army_looks"], {"unit_looks": 1, "pictures": 2})
    with zipfile.ZipFile(io.BytesIO(b"".join(archives.export(season.organizer, season.id)))) as packed:
        assert b"The Unbroken" in packed.read("archive.json")


def last_picture(content, data):
    name = zipfile.ZipFile(io.BytesIO(content)).namelist()[-2]
    return repacked(content, lambda each, old: data if each == name else old)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda content: content[:-40], "cut off or damaged"),
        (lambda content: last_picture(content, b"<svg/>"), "is an SVG"),
        (lambda content: last_picture(content, None), "is missing"),
        (
            lambda content: repacked(content, lambda n, d: None if n == "archive.json" else d),
            "not one campaign's",
        ),
        (
            lambda content: repacked(content, lambda n, d: d.replace(b"#aa0033", b"red;}")),
            "army_looks.colour",
        ),
        (lambda content: repacked(content, lambda n, d: d.replace(b"Unbroken", b"x" * 99)), "60 characters"),
    ],
)
def test_a_spoilt_archive_is_refused_whole_and_the_sound_one_still_imports(exports, alice, api, spoil, words):
    answer = send(api(alice), spoil(exports.archive))
    assert (answer.status_code, words in answer.text) == (400, True), answer.text
    assert not (Campaign.objects.exists())
    assert not (PictureFile.objects.exists())
    assert send(api(alice), exports.archive).status_code == 201


def test_imported_pictures_are_limited_in_number(exports, alice, api, monkeypatch):
    monkeypatch.setattr(pictures, "MAX_FOR_A_MEMBER", 1)
    assert "limit of 1 for one member" in send(api(alice), exports.archive).text


def test_whoever_claims_an_imported_seat_can_erase_what_came_with_it(exports, alice, bob, password):
    seen = imports.take_in(alice, io.BytesIO(exports.archive))
    members.claim_seat(bob, members.offer_seat(alice, seen.id, exports.seat).live_claim)
    erasure.delete_account(bob, password, "")
    assert not (PictureFile.objects.exists())
    assert not (UnitLook.objects.exists())
    assert Member.objects.get(pk=exports.seat).colour == ""


def test_verify_audits_the_log_inside_an_archive(exports, cli, tmp_path):
    (tmp_path / "winter.zip").write_bytes(exports.archive)
    assert cli("verify", str(tmp_path / "winter.zip")).returncode == 0


def test_verify_says_why_it_cannot_read_an_archive_from_a_pipe(exports):
    ran = subprocess.run([*COMMAND, "verify", "-"], input=exports.archive, capture_output=True)
    assert ran.returncode == 2
    assert ran.stderr.startswith(b"standard input: an archive cannot be read from a pipe")


def test_export_leads_to_the_archive_only_once_the_log_would_lose_something(make_user, alice, bob):
    plain, season = club(alice, alice, bob), dressed(make_user)
    assert f"/campaigns/{plain.id}/export/" in client_of(alice).get(f"/campaigns/{plain.id}/more/").text
    client, home = client_of(season.organizer), f"/campaigns/{season.id}"
    assert f"{home}/exports/" in client.get(f"{home}/more/").text
    assert "It leaves out 2 pictures." in client.get(f"{home}/exports/").text
    for url in (f"{home}/archive/", f"/api/v1{home}/archive/"):
        assert client_of(season.players[1]).get(url).getvalue().startswith(b"PK")
        assert client_of(alice).get(url).status_code == 404
        assert Client().get(url).status_code in (302, 401)
