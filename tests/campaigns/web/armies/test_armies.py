import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from campaigns.rosters import Notice
from campaigns.rosters.starters import STARTERS
from campaigns.services.armies import armies
from campaigns.services.battles import battles
from rules.reading import army_data, read_army

SLUG, STARTER = next(iter(STARTERS.items()))
MARKUP = '<script>alert("x")</script>'


@pytest.fixture
def army(alice):
    return armies.from_starter(alice, SLUG)


@pytest.fixture
def owner(client, alice):
    client.force_login(alice)
    return client


@pytest.mark.parametrize("slug", STARTERS)
def test_a_starter_is_stored_whole_and_shows_every_unit(owner, alice, slug):
    page = owner.post(f"/armies/starters/{slug}/", follow=True)
    assert armies.owned_by(alice).get().profile() == STARTERS[slug]
    assert page.text.count('class="card unit"') == len(STARTERS[slug].units)


def test_a_downloaded_army_uploads_as_the_same_army(owner, alice, army):
    file = owner.get(f"/armies/{army.pk}/export/json/")
    assert file["Content-Disposition"].startswith("attachment")
    owner.post("/armies/new/", {"file": SimpleUploadedFile("again.json", file.content)})
    assert [row.profile() for row in armies.owned_by(alice)] == [STARTER, STARTER]


def test_a_pasted_army_with_a_fault_names_the_field_and_keeps_the_text(owner, alice):
    data = army_data(STARTER)
    data["units"][0]["models"][0]["bs"] = 77
    page = owner.post("/armies/new/", {"text": json.dumps(data)})
    assert page.status_code == 400
    assert f"{STARTER.units[0].name}, {STARTER.units[0].models[0].name}, BS" in page.text
    assert "&quot;bs&quot;: 77" in page.text
    assert not armies.owned_by(alice)


@pytest.mark.parametrize("content", [b"", b"\x89PNG\r\n\x1a\n\x00\xff", b"{", b"[]"])
def test_a_file_that_is_no_army_is_refused_on_the_form(owner, alice, content):
    page = owner.post("/armies/new/", {"file": SimpleUploadedFile("list.json", content)})
    assert page.status_code == 400
    assert 'id="id_file_error"' in page.text
    assert not armies.owned_by(alice)


def test_a_full_account_is_told_its_limit_and_keeps_what_was_pasted(owner, army, monkeypatch):
    monkeypatch.setattr(armies, "MAX_ARMIES", 1)
    page = owner.post("/armies/new/", {"text": '{"name": "One too many", "units": []}'})
    assert page.status_code == 429
    assert "at most 1 armies" in page.text
    assert "One too many" in page.text


def test_an_empty_army_is_created_given_points_and_copied(owner, alice):
    url = owner.post("/armies/new/", {"name": "Levy"}).url
    owner.post(url, {"name": "Levy", "points": "25"})
    owner.post(f"{url}copy/")
    assert {(a.name, a.total_points) for a in armies.owned_by(alice)} == {("Levy", 25), ("Levy (copy)", 25)}


def test_the_owner_renames_and_deletes(owner, alice, army):
    assert owner.post(f"/armies/{army.pk}/", {"name": " "}).status_code == 400
    owner.post(f"/armies/{army.pk}/", {"name": "Second  Company"})
    assert "Second Company" in owner.get("/armies/").text
    assert owner.get(f"/armies/{army.pk}/delete/").status_code == 405
    assert "No armies yet" in owner.post(f"/armies/{army.pk}/delete/", follow=True).text


@pytest.mark.parametrize(
    ("method", "tail"), [("get", ""), ("post", ""), ("post", "copy/"), ("post", "delete/")]
)
def test_nobody_else_sees_or_changes_an_army(client, alice, bob, army, method, tail):
    send, url = getattr(client, method), f"/armies/{army.pk}/{tail}"
    assert send(url, {"name": "Mine"}).url.startswith("/login/")
    client.force_login(bob)
    assert send(url, {"name": "Mine"}).status_code == 404
    assert army.pk not in client.get("/armies/").text
    assert armies.get(alice, army.pk).name == STARTER.name


@pytest.mark.parametrize("url", ["/armies/", "/armies/new/", f"/armies/starters/{SLUG}/"])
def test_a_visitor_is_sent_to_log_in(client, db, url):
    assert client.post(url).url == f"/login/?next={url}"


def test_markup_in_any_name_stays_text(owner, alice):
    data = army_data(STARTER)
    unit = data["units"][0]
    model = unit["models"][0]
    model["armour"] = data["name"] = MARKUP
    for part in (unit, model, model["weapons"][0]):
        part.update(name=MARKUP, rules=[MARKUP])
    army = armies.create(alice, read_army(data), [Notice(MARKUP, 0)])
    for url in (
        "/armies/",
        *(f"/armies/{army.pk}/{tail}" for tail in ("", "review/", f"units/{army.units.first().pk}/")),
    ):
        text = owner.get(url).text
        assert "<script>alert" not in text
        assert "&lt;script&gt;alert" in text


def test_warnings_and_gaps_lead_to_their_unit(owner, alice):
    data = army_data(STARTER)
    data["units"][1]["models"][0]["bs"] = None
    army = armies.create(alice, read_army(data), [Notice("The count is a guess.", 2)])
    text = owner.get(f"/armies/{army.pk}/").text
    assert f'review/#review-{army.units.all()[1].pk}"' in text
    assert "1 incomplete unit" in owner.get("/armies/").text
    assert "The count is a guess." in owner.get(f"/armies/{army.pk}/review/").text
    assert "cannot fight without: BS." in text


def test_every_sample_roster_uploads_and_shows_its_units(owner, alice, samples):
    rosters = sorted((samples / "battlescribe" / "rosters").glob("*.ros*"))
    assert rosters
    for roster in rosters:
        file = SimpleUploadedFile(roster.name, roster.read_bytes())
        page = owner.post("/armies/new/", {"file": file}, follow=True)
        assert page.status_code == 200, roster.name
        assert page.text.count('class="card unit"') == armies.owned_by(alice).first().unit_count


@pytest.mark.parametrize("way", ["upload", "starter"])
def test_a_friend_who_adds_an_army_is_led_back_to_the_battle(owner, alice, bob, way):
    join = f"/join/{battles.start(bob, [armies.from_starter(bob, SLUG).pk]).join_token}/"
    adding = re.search(r'href="(/armies/new/[^"]*)">Add it first', owner.get(join).text)[1]
    if way == "upload":
        file = SimpleUploadedFile("army.json", json.dumps(army_data(STARTER)).encode())
        review = owner.post(adding, {"file": file}, follow=True)
    else:
        review = owner.post(
            re.search(rf'action="([^"]*{SLUG}[^"]*)"', owner.get(adding).text)[1], follow=True
        )
    assert f'href="{join}?army={armies.owned_by(alice).get().pk}"' in review.text


def test_the_way_back_is_never_to_another_site(owner, army):
    assert "example.org" not in owner.get(f"/armies/{army.pk}/review/?next=//example.org/").text
