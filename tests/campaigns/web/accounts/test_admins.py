from datetime import timedelta

import pytest

from campaigns.http.account_links import first_admin_path
from campaigns.models import User
from campaigns.services.accounts import admins

pytestmark = pytest.mark.django_db


def claim(client, token):
    return client.post("/api/v1/accounts/first-admin/", {"token": token}).status_code


def admin_names():
    return {user.username for user in User.objects.filter(is_admin=True)}


def test_the_link_lets_a_newcomer_into_an_invite_only_site_and_makes_them_admin(client, settings, password):
    settings.INVITE_ONLY = True
    link = first_admin_path(admins.offer())
    assert "Create an account" in client.get(link).text
    typed = {"username": "Olga", "password": password, "again": password, "next": link}
    assert "Make Olga site admin" in client.post("/signup/", typed, follow=True).text
    assert admin_names() == set()
    assert [client.post(link)["Location"] for _ in range(2)] == ["/accounts/"] * 2
    assert admin_names() == {"Olga"}
    assert admins.offer() is None


def test_the_link_works_once_even_if_its_admin_leaves(api, alice, bob):
    token = admins.offer()
    assert [claim(api(), token), claim(api(bob), "0" * 32), claim(api(bob), "")] == [401, 404, 404]
    assert [claim(api(alice), token), claim(api(bob), token)] == [200, 404]
    alice.delete()
    assert (claim(api(bob), token), admin_names()) == (404, set())


def test_a_link_ends_with_the_next_start_with_time_and_with_another_admin(api, bob, make_user, monkeypatch):
    earlier, _ = admins.offer(), admins.offer()
    assert claim(api(bob), earlier) == 404
    with monkeypatch.context() as patch:
        patch.setattr(admins, "LINK_LIFE", timedelta(seconds=-1))
        assert claim(api(bob), admins.offer()) == 404
    token = admins.offer()
    make_user("Olga", is_admin=True)
    assert (claim(api(bob), token), admin_names()) == (404, {"Olga"})


def test_admins_appoint_and_dismiss_each_other_but_never_the_last(api, client, alice, bob, make_user):
    olga = make_user("Olga", is_admin=True)
    assert api(bob).put(f"/api/v1/accounts/{bob.pk}/admin/").status_code == 403
    assert api(olga).delete(f"/api/v1/accounts/{olga.pk}/admin/").status_code == 409
    assert api(olga).put("/api/v1/accounts/nobody/admin/").status_code == 404
    assert api(olga).put(f"/api/v1/accounts/{alice.pk}/admin/").json()["is_admin"]
    assert api(olga).put(f"/api/v1/accounts/{bob.pk}/admin/").json()["is_admin"]
    assert api(olga).delete(f"/api/v1/accounts/{bob.pk}/admin/").status_code == 204
    assert admin_names() == {"Olga", "alice"}
    client.force_login(alice)
    assert "bob is now" in client.post(f"/accounts/{bob.pk}/admin/", {"appoint": ""}, follow=True).text
    client.post(f"/accounts/{olga.pk}/admin/", {"dismiss": ""})
    assert admin_names() == {"alice", "bob"}


def test_the_login_page_names_the_command_that_a_clone_has(client, settings):
    settings.COMMAND = ".venv/bin/fluffhammer"
    assert ".venv/bin/fluffhammer resetlink NAME" in client.get("/login/").text
