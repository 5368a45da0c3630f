import pytest

from campaigns.services.armies import armies, armoury
from tests.support.api_world import CATALOGUE, World
from tests.support.logs import NEXT_TURN

LISTS = [
    "accounts/?",
    "account/tokens/?",
    "armies/?",
    "armoury/?kind=weapon&q=r",
    "battles/?",
    "battles/{battle_id}/events/?",
    "battles/{battle_id}/story/?",
    "campaigns/?public=true",
    "campaigns/{campaign_id}/timeline/?",
    "catalogues/?",
    "rulesets/?",
    "rulesets/{ruleset_id}/versions/?",
    "simulations/?",
    "studies/?",
]


def followed(client, url):
    while url:
        answer = client.get(url)
        yield answer.json()
        url = answer.headers.get("Link", "").removeprefix("<").removesuffix('>; rel="next"')


def test_following_the_links_gives_a_whole_list_once(api, alice, bob):
    alice.is_admin = True
    alice.save()
    client = api(alice)
    world = World(client, alice, bob)
    armoury.load(alice, "more.cat", CATALOGUE.replace(b"Stores", b"More"))
    for route, body in {
        "campaigns": {"name": "Spring", "public": True},
        "rulesets": {"name": "Draft"},
        f"battles/{world.ids['battle_id']}/actions": NEXT_TURN,
        **{kind: world.bodies[kind] for kind in world.jobs},
    }.items():
        assert client.post(f"/api/v1/{route}/", body).status_code < 300
    client.put(f"/api/v1/rulesets/{world.ids['ruleset_id']}/", {})
    for route in LISTS:
        url = "/api/v1/" + route.format(**world.ids)
        [whole] = followed(client, url)
        assert len(whole) > 1, route
        assert list(followed(client, f"{url}&limit=1")) == [[one] for one in whole], route
        assert list(followed(client, f"{url}&offset=999999999&after=999999999")) == [[]], route


def test_a_link_leads_to_the_public_address(api, alice, settings):
    settings.PUBLIC_URL = "https://league.example.org"
    for _ in range(2):
        armies.from_starter(alice, "ashen-wardens")
    link = api(alice).get("/api/v1/armies/?limit=1")["Link"]
    assert link == '<https://league.example.org/api/v1/armies/?limit=1&offset=1>; rel="next"'


@pytest.mark.parametrize("query", ["limit=0", "limit=201", "offset=-1", "offset=٣", "public=yes", "public=2"])
def test_a_bad_number_or_flag_is_named(api, alice, query):
    refused = api(alice).get(f"/api/v1/campaigns/?{query}")
    assert (refused.status_code, refused.json()["field"]) == (400, query.partition("=")[0])


@pytest.mark.parametrize(("flag", "listed"), [("true", 1), ("True", 1), ("1", 1), ("false", 0), ("0", 0)])
def test_a_flag_is_a_word_or_a_digit(api, alice, bob, flag, listed):
    api(alice).post("/api/v1/campaigns/", {"name": "Open", "public": True})
    assert len(api(bob).get("/api/v1/campaigns/", {"public": flag}).json()) == listed
