import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from campaigns.ledger.audit.export import audit
from campaigns.models.mission import SavedMission
from campaigns.services.accounts.erasure import delete_account
from campaigns.services.campaigns import games, logs
from campaigns.services.missions import missions
from rules.missions.built_in import BUILT_IN_MISSIONS
from tests.support.campaigns import club
from tests.support.logs import muster

API = "/api/v1/"
MISSIONS, BATTLES = f"{API}missions/", f"{API}battles/"
BRIDGE = {"name": "The Bridge", "objectives": [{"name": "Span"}], "grants": [{"rule": "Stubborn"}]}


@pytest.fixture
def bridge(alice):
    return missions.create(alice, BRIDGE).slug


def upload(client, content):
    return client.post(MISSIONS, {"file": SimpleUploadedFile("mission", content)}, format="multipart")


def test_a_mission_is_made_changed_shared_as_a_file_and_deleted(api, alice, bob):
    client = api(alice)
    made = client.post(MISSIONS, BRIDGE).json()
    url = f"{MISSIONS}{made['slug']}/"
    assert (made["turns"], made["objectives"][0]["points"]) == (5, 3)
    changed = client.put(url, made | {"name": "The Ford", "turns": 4}).json()
    assert (changed["slug"], client.get(url).json()["turns"]) == (made["slug"], 4)
    assert [one["slug"] for one in client.get(MISSIONS).json()] == [*BUILT_IN_MISSIONS, made["slug"]]
    theirs = upload(api(bob), client.get(f"{url}export/json/").content).json()
    assert theirs["slug"] != made["slug"]
    assert theirs | {"slug": made["slug"]} == changed
    assert (client.delete(url).status_code, client.get(url).status_code) == (204, 404)


@pytest.mark.parametrize("name", ["Supply Drop", "Мост", "_ -_", "x" * 59 + " yz"])
def test_any_name_gives_a_slug_of_its_own(api, alice, name):
    slugs = {api(alice).post(MISSIONS, {"name": name, "slug": "supply-drop"}).json()["slug"] for _ in "12"}
    assert len(slugs - BUILT_IN_MISSIONS.keys()) == 2


def test_a_file_may_be_toml_and_has_limits(api, alice, monkeypatch):
    client = api(alice)
    assert upload(client, b'name = "Toml"\n[[objectives]]\nname = "Hill"\n').status_code == 201
    assert upload(client, b'name = "Toml"\nturns = 99').json()["field"] == "turns"
    assert "256 KB" in upload(client, b" " * (missions.MAX_FILE_BYTES + 1)).text
    monkeypatch.setattr(missions, "MAX_MISSIONS", 1)
    assert client.post(MISSIONS, BRIDGE).status_code == 429


@pytest.mark.parametrize(
    ("method", "rest"), [("get", ""), ("put", ""), ("delete", ""), ("get", "export/json/")]
)
def test_only_its_owner_reaches_a_mission(api, bob, bridge, method, rest):
    url, body = f"{MISSIONS}{bridge}/{rest}", [BRIDGE] * (method == "put")
    assert [getattr(api(user), method)(url, *body).status_code for user in (bob, None)] == [404, 401]


def test_a_built_in_mission_cannot_be_changed_nor_anothers_played(api, bob, bridge):
    client, url = api(bob), f"{MISSIONS}supply-drop/"
    assert (client.put(url, BRIDGE).status_code, client.delete(url).status_code) == (403, 403)
    refused = client.post(BATTLES, {"armies": [muster(bob), muster(bob)], "mission": bridge})
    assert (refused.status_code, refused.json()["field"]) == (400, "mission")


def test_a_challenge_shows_and_keeps_the_mission_that_it_was_made_with(api, alice, bob, bridge):
    host, guest = api(alice), api(bob)
    direct = host.post(BATTLES, {"armies": [muster(alice), muster(bob)], "mission": bridge}).json()
    token = host.post(BATTLES, {"armies": [muster(alice)], "mission": bridge}).json()["join_token"]
    missions.save(alice, bridge, {"name": "Another"})
    missions.delete(alice, bridge)
    shown = guest.get(f"{BATTLES}{direct['id']}/").json()["mission"]
    assert shown["name"] == "The Bridge"
    assert guest.get(f"{BATTLES}join/{token}/mission/").json() == shown
    assert api().get(f"{BATTLES}join/{token}/mission/").status_code == 401
    assert guest.post(f"{BATTLES}{direct['id']}/accept/").json()["mission"] == shown


def test_a_deleted_account_takes_its_missions_with_it(alice, password, bridge):
    delete_account(alice, password, "")
    assert not SavedMission.objects.exists()


def test_a_campaigns_game_takes_an_organizers_mission_but_not_a_rivals(api, alice, bob, make_user, bridge):
    carol = make_user("carol")
    private = missions.create(carol, {"name": "Private"}).slug
    url = f"{API}campaigns/{club(alice, bob, carol).id}/"
    assert [one["slug"] for one in api(bob).get(f"{url}missions/").json()] == [bridge]
    assert [api(user).get(f"{url}missions/").status_code for user in (make_user("dan"), None)] == [404, 401]
    assert api(bob).post(f"{url}games/1/battle/", {"mission": private}).json()["field"] == "mission"
    state = api(bob).post(f"{url}games/1/battle/", {"mission": bridge}).json()
    assert state["mission"]["slug"] == bridge
    assert api(bob).get(f"{BATTLES}{state['id']}/audit/").json()["findings"] == []


@pytest.mark.parametrize("slug", ["hold-the-gate", "ring-of-fire"])
def test_a_campaign_whose_game_has_a_mission_audits_clean(alice, bob, make_user, slug):
    campaign = club(alice, bob, make_user("carol"))
    games.begin(bob, campaign.id, 1, mission=slug)
    assert audit(b"".join(logs.export(alice, campaign.id)).splitlines()).findings == []
