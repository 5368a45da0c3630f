import pytest

from campaigns.services import rates
from tests.security.walk import routes
from tests.support.battles import battle_between, client_of
from tests.support.jobs import VOLLEY


@pytest.fixture(autouse=True)
def _two_a_minute(monkeypatch):
    monkeypatch.setattr(rates, "time", lambda: 15)
    for what, rate in rates.RATES.items():
        monkeypatch.setitem(rates.RATES, what, rate._replace(a_minute=2))


def test_every_limit_names_real_routes():
    named = {name for rate in rates.RATES.values() for name in rate.routes.split()}
    assert named - {route.name for route in routes()} == set()


def test_a_limit_holds_one_account_for_the_rest_of_the_minute(api, alice, bob, monkeypatch):
    answers = [api(alice).post("/api/v1/odds/", VOLLEY) for _ in range(3)]
    assert [answer.status_code for answer in answers] == [200, 200, 429]
    assert answers[2].json()["detail"] == "The limit for odds is 2 a minute. Try again in 45 s."
    assert client_of(alice).get("/lab/").status_code == 429
    assert api(bob).post("/api/v1/odds/", VOLLEY).status_code == 200
    monkeypatch.setattr(rates, "time", lambda: 60)
    assert api(alice).post("/api/v1/odds/", VOLLEY).status_code == 200


def test_visitors_at_one_address_share_a_larger_limit(client, db):
    seen = [client.get("/lab/shared/none/export/csv/").status_code for _ in range(11)]
    assert seen == [404] * 10 + [429]


def test_play_goes_on_past_a_limit(api, alice, bob):
    battle = f"/battles/{battle_between(alice, bob)}/"
    assert [api(alice).get(f"/api/v1{battle}log/").status_code for _ in range(3)] == [200, 200, 429]
    for _ in range(3):
        assert api(alice).post(f"/api/v1{battle}actions/", {"kind": "note", "note": "On."}).status_code == 201
        assert client_of(alice).get(battle).status_code == 200
