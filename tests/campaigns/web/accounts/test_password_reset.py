import re
from datetime import datetime, timedelta

import pytest
from django.contrib.auth.tokens import default_token_generator
from django.test import Client

from campaigns.services.accounts import logins, resets
from campaigns.services.errors import TooMany
from rules.errors import BadInput
from tests.support.battles import client_of

NEW = "a-brand-new-password"
TYPED = {"new_password": NEW, "again": NEW}


@pytest.fixture
def admin(make_user):
    return make_user("root", is_admin=True)


def test_an_admins_link_sets_a_password_once_and_logs_other_devices_out(admin, alice, client):
    phone = client_of(alice)
    page = client_of(admin).post("/accounts/", {"account": alice.pk})
    link = re.search(r'value="http://testserver(/reset/[^"]+)"', page.text)[1]
    assert "For alice" in client.get(link).text
    assert client.post(link, {"new_password": "short", "again": "short"}).status_code == 400
    assert "Welcome, alice" in client.post(link, TYPED, follow=True).text
    assert phone.get("/account/").status_code == 302
    assert Client().post(link, TYPED).status_code == 404


def test_a_link_expires_and_fits_one_account(alice, bob, client, monkeypatch):
    token = resets.link_for(alice).token
    for wrong in (token.replace(alice.pk, bob.pk), token[:-1], "é-é", alice.pk):
        assert client.get(f"/reset/{wrong}/").status_code == 404
    monkeypatch.setattr(
        default_token_generator, "_now", lambda: datetime.now() + timedelta(days=3, minutes=1)
    )
    assert "has expired" in client.get(f"/reset/{token}/").text


def test_only_a_site_admin_lists_accounts_or_makes_links(admin, alice, api, client):
    assert client.get("/accounts/").status_code == 302
    assert client_of(alice).post("/accounts/", {"account": admin.pk}).status_code == 403
    for caller, status in ((api(), 401), (api(alice), 403)):
        assert caller.get("/api/v1/accounts/").status_code == status
        assert caller.post(f"/api/v1/accounts/{admin.pk}/reset-link/").status_code == status
    assert [one["username"] for one in api(admin).get("/api/v1/accounts/").json()] == ["alice", "root"]
    assert list(client_of(admin).get("/accounts/?name=LIC").context["accounts"]) == [alice]


def test_a_reset_by_the_api_lets_in_someone_who_had_guessed_too_often(admin, alice, api):
    for _ in range(logins.GUESSES_AT_A_NAME_FROM_ONE_ADDRESS):
        with pytest.raises(BadInput):
            logins.log_in("alice", "wrong", "phone")
    with pytest.raises(TooMany):
        logins.log_in("alice", "wrong", "phone")
    token = api(admin).post(f"/api/v1/accounts/{alice.pk}/reset-link/").json()["token"]
    assert api().post("/api/v1/password-reset/", {"token": token, "new_password": NEW}).status_code == 204
    assert logins.log_in("alice", NEW, "phone") == alice
