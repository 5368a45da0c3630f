import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from campaigns.models import User
from campaigns.models.attempt import Attempt
from campaigns.services.accounts import logins, throttle, tokens

NEW = "a-brand-new-password"


def logged_in(client):
    return client.get("/account/").status_code == 200


def test_a_visitor_signs_up_with_no_email_and_is_told_what_to_do_next(client, db):
    assert "Create an account" in client.get("/").text
    page = client.post("/signup/", {"username": "<b>Zoë</b>", "password": NEW, "again": NEW}, follow=True)
    assert "Add an army" in page.text
    assert "&lt;b&gt;Zoë" in page.text
    assert "<b>" not in page.text


@pytest.mark.parametrize(
    ("name", "first", "again", "cause"),
    [
        ("ALICE", NEW, NEW, "is taken"),
        ("carol", NEW, "other", "passwords differ"),
        ("carol", "short", "short", "too short"),
        ("carol", "password123", "password123", "too common"),
        ("carol", "x" * 201, "x" * 201, "limit of 200"),
    ],
)
def test_a_refused_sign_up_says_why_and_keeps_the_name(client, alice, name, first, again, cause):
    page = client.post("/signup/", {"username": name, "password": first, "again": again})
    assert (page.status_code, User.objects.count()) == (400, 1)
    assert cause in page.text
    assert f'value="{name}"' in page.text


@pytest.mark.parametrize(
    ("wanted", "reached"), [("/armies/", "/armies/"), ("//example.org/", "/"), ("https://example.org/", "/")]
)
def test_logging_in_leads_on_to_a_page_of_this_site_only(client, alice, password, wanted, reached):
    assert client.post("/login/", {"username": "Alice ", "password": password, "next": wanted}).url == reached
    assert logged_in(client)


def test_logging_out_takes_a_post(client, alice):
    client.force_login(alice)
    assert client.get("/logout/").status_code == 405
    client.post("/logout/")
    assert not logged_in(client)


def test_wrong_passwords_hold_up_one_address_for_a_while(client, alice, password):
    def attempt(password, address="127.0.0.1"):
        return client.post(
            "/login/", {"username": "alice", "password": password}, REMOTE_ADDR=address
        ).status_code

    limit = logins.GUESSES_AT_A_NAME_FROM_ONE_ADDRESS
    assert {attempt(password) for _ in range(limit + 1)} == {302}
    assert {attempt("wrong") for _ in range(limit)} == {400}
    assert attempt(password) == 429
    assert attempt(password, "127.0.0.2") == 302
    Attempt.objects.update(at=timezone.now() - timedelta(minutes=throttle.WINDOW_MINUTES + 1))
    assert attempt(password) == 302


def test_changing_a_password_needs_the_old_one_and_logs_out_other_devices(client, alice, password):
    other = Client()
    other.force_login(alice)
    client.force_login(alice)
    change = {"old_password": "wrong", "new_password": NEW, "again": NEW}
    assert "not your current password" in client.post("/account/password/", change).text
    assert logged_in(other)
    client.post("/account/password/", change | {"old_password": password})
    assert (logged_in(client), logged_in(other)) == (True, False)
    assert other.login(username="alice", password=NEW)


def test_a_token_is_shown_once_and_only_its_owner_revokes_it(client, alice, bob):
    client.force_login(alice)
    secret = re.search(r"fh_\w+", client.post("/account/", {"label": "<i>bot"}).text)[0]
    listing = client.get("/account/").text
    assert secret not in listing
    assert "<i>bot" not in listing
    revoke = f"/account/tokens/{alice.tokens.get().pk}/revoke/"
    client.force_login(bob)
    assert client.post(revoke).status_code == 404
    assert tokens.owner_of(secret) == alice
    client.force_login(alice)
    client.post(revoke)
    assert tokens.owner_of(secret) is None


@pytest.mark.parametrize("url", ["/account/", "/account/password/", "/account/tokens/abc/revoke/"])
def test_a_visitor_is_sent_to_log_in(client, db, url):
    assert client.post(url).url == f"/login/?next={url}"
