import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from campaigns.services.armies import armoury
from campaigns.services.errors import NotFound, TooMany
from rules.errors import BadInput
from tests.campaigns.rosters.catalogues import RIFLE, Writer, dune_watch


@pytest.fixture
def watch(alice):
    return armoury.load(alice, "watch.cat", dune_watch())


def upload(data):
    return {"file": SimpleUploadedFile("watch.cat", data)}


def names(user, text, kind=None):
    return [entry.name for entry in armoury.search(user, text, kind)]


def test_a_new_armoury_holds_the_starters(alice):
    for kind in ("model", "weapon"):
        first, *_ = found = armoury.search(alice, "", kind)
        assert {entry.kind for entry in found} == {kind}
        assert armoury.entry(alice, first.id) == first


def test_search_ignores_case_accents_and_punctuation_and_puts_the_nearest_first(alice):
    w = Writer()
    guns = ("Twin-linked Zh\u00e9'gun", "Zhegun Battery", "Zhegun")
    armoury.load(alice, "", w.file(*(w.profile(name, RIFLE) for name in guns)))
    assert names(alice, "ZHEGUN") == list(reversed(guns))
    assert names(alice, "zhegun twin linked") == [guns[0]]
    assert names(alice, "zhegun", "model") == names(alice, "zhe%q\x00") == []


def test_a_catalogue_replaces_its_namesake_even_in_a_full_armoury(alice, watch, monkeypatch):
    monkeypatch.setattr(armoury, "MAX_CATALOGUES", 1)
    armoury.load(alice, "", dune_watch("2.03"))
    assert names(alice, "dune rifle") == ["Dune Rifle"]
    with pytest.raises(TooMany):
        armoury.load(alice, "", dune_watch(name="Another"))
    monkeypatch.setattr(armoury, "MAX_ENTRIES", 2)
    with pytest.raises(BadInput, match="limit of 2"):
        armoury.load(alice, "", dune_watch())
    assert armoury.catalogues(alice).count() == 1


def test_a_player_loads_a_catalogue_sees_what_was_left_out_and_removes_it(client, alice):
    client.force_login(alice)
    page = client.post("/armoury/", upload(dune_watch(name="<b>Dune</b>")), follow=True)
    assert "Beacon (weapon) is left out" in page.text
    assert "<b>Dune" not in page.text
    assert "Sand Crawler" in client.get("/armoury/?q=sand").text
    client.post(f"{page.request['PATH_INFO']}delete/")
    assert "Nothing matches" in client.get("/armoury/?q=sand+crawler").text


def test_a_refused_file_is_explained_on_the_form(client, alice):
    client.force_login(alice)
    page = client.post("/armoury/", upload(b"<roster/>"))
    assert (page.status_code, "Add an army" in page.text) == (400, True)


def test_nobody_else_reaches_a_catalogue(client, api, alice, bob, watch):
    [rifle] = armoury.search(alice, "dune rifle")
    page, route = watch.get_absolute_url(), f"/api/v1/catalogues/{watch.pk}/"
    assert client.get(page).status_code == client.get("/armoury/").status_code == 302
    assert api().get(route).status_code == api().get("/api/v1/armoury/").status_code == 401
    client.force_login(bob)
    assert client.get(page).status_code == client.post(f"{page}delete/").status_code == 404
    assert api(bob).get(route).status_code == api(bob).delete(route).status_code == 404
    assert api(bob).get("/api/v1/catalogues/").json() == names(bob, "dune rifle") == []
    with pytest.raises(NotFound):
        armoury.entry(bob, rifle.id)


def test_the_api_loads_searches_and_removes(api, alice):
    client = api(alice)
    loaded = client.post("/api/v1/catalogues/", upload(dune_watch()), format="multipart").json()
    assert (loaded["model_count"], loaded["weapon_count"], len(loaded["left_out"])) == (2, 1, 1)
    [found] = client.get("/api/v1/armoury/?q=sand+crawler&kind=model").json()
    assert (found["source"], found["unit_type"], found["data"]["front"]) == ("Dune Watch", "vehicle", 12)
    assert client.get(f"/api/v1/armoury/{found['id']}/").json() == found
    assert client.delete(f"/api/v1/catalogues/{loaded['id']}/").status_code == 204
    assert client.get(f"/api/v1/armoury/{found['id']}/").status_code == 404


@pytest.mark.parametrize("query", ["kind=tank", "limit=0", "limit=201", "limit=many", "q=" + "a" * 201])
def test_the_api_refuses_a_bad_search(api, alice, query):
    assert api(alice).get(f"/api/v1/armoury/?{query}").status_code == 400


def test_results_follow_the_typing(live_server, page, client, alice, watch):
    client.force_login(alice)
    cookies = [{"name": name, "value": c.value, "url": live_server.url} for name, c in client.cookies.items()]
    page.context.add_cookies(cookies)
    page.goto(f"{live_server.url}/armoury/")
    page.get_by_label("Search by name").press_sequentially("dune ri")
    expect(page.locator("#found")).to_contain_text("1 match.")
    page.get_by_text("Models", exact=True).click()
    expect(page.locator("#found")).to_contain_text("Nothing matches")
