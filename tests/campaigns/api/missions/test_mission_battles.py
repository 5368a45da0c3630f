import pytest

from rules.missions.built_in import BUILT_IN_MISSIONS
from tests.support.logs import FINISH, NEXT_TURN, SHOOT, muster

BATTLES = "/api/v1/battles/"


@pytest.mark.parametrize("slug", BUILT_IN_MISSIONS)
def test_every_built_in_mission_is_listed_played_and_audited(api, alice, slug):
    client = api(alice)
    [listed] = [one for one in client.get("/api/v1/missions/").json() if one["slug"] == slug]
    state = client.post(BATTLES, {"armies": [muster(alice), muster(alice)], "mission": slug}).json()
    assert state["mission"] == listed
    for action in (SHOOT, NEXT_TURN, FINISH):
        assert client.post(f"{BATTLES}{state['id']}/actions/", action).status_code == 201
    assert client.get(f"{BATTLES}{state['id']}/audit/").json()["findings"] == []


def test_an_unknown_slug_is_refused_by_its_field(api, alice):
    refused = api(alice).post(BATTLES, {"armies": [muster(alice), muster(alice)], "mission": "no-such"})
    assert (refused.status_code, refused.json()["field"]) == (400, "mission")
