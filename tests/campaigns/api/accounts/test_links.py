import pytest
from django.test import Client

from tests.support.jobs import VOLLEY, finish_all
from tests.support.logs import friendly

NO_LINK = {"url": None, "token": None, "expires_at": None}


def result(client, kind):
    body = {"kind": "attack", **VOLLEY} if kind == "studies" else {"scenario": VOLLEY, "trials": 100}
    url = client.post(f"/api/v1/{kind}/", body)["Location"]
    finish_all()
    return url


def opens(link):
    return Client().get(link["url"], follow=True).status_code == 200


@pytest.mark.parametrize("kind", ["battles", "simulations", "studies"])
def test_a_link_is_made_read_renewed_and_revoked_alike(api, alice, bob, kind):
    owner = api(alice)
    url = (f"/api/v1/battles/{friendly(alice)}/" if kind == "battles" else result(owner, kind)) + "share/"
    assert owner.get(url).json() == NO_LINK
    made = owner.post(url)
    first = made.json()
    assert (made.status_code, made["Cache-Control"], owner.get(url).json()) == (201, "no-store", first)
    assert [call(url).status_code for call in (api(bob).get, api(bob).post, api(bob).delete)] == [404] * 3
    assert opens(first)
    second = owner.post(url).json()
    assert (opens(first), opens(second)) == (False, True)
    assert owner.delete(url).status_code == 204
    assert (opens(second), owner.get(url).json()) == (False, NO_LINK)


@pytest.mark.parametrize("kind", ["simulations", "studies"])
@pytest.mark.parametrize("format", ["csv", "json"])
def test_a_token_downloads_a_result_until_it_is_revoked(api, alice, kind, format):
    url = result(api(alice), kind)
    shared = f"/api/v1/shared/{api(alice).post(url + 'share/').json()['token']}/export/{format}/"
    own = api(alice).get(f"{url}export/{format}/")
    assert own["Content-Disposition"].endswith(f'.{format}"')
    assert api().get(shared).content == own.content
    api(alice).delete(url + "share/")
    assert api().get(shared).status_code == 404


def test_a_spectator_reads_all_of_a_battle(api, alice):
    url = f"/api/v1/battles/{friendly(alice)}/"
    headers = {"Spectator-Token": api(alice).post(url + "share/").json()["token"]}
    for route in ("", "ruleset/", "story/", "report/", "report/export/md/"):
        assert [api().get(url + route, headers=sent).status_code for sent in (headers, {})] == [200, 401]


def test_an_invitation_has_a_page_to_send(api, alice):
    campaign = api(alice).post("/api/v1/campaigns/", {"name": "Winter"}).json()["id"]
    link = api(alice).post(f"/api/v1/campaigns/{campaign}/invite/").json()
    assert link.keys() == NO_LINK.keys()
    assert "Winter" in Client().get(link["url"]).text
