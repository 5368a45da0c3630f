"""An account that is deleted while it is in use."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from django.db import connection, transaction
from django.urls import reverse

from campaigns.models import User
from campaigns.services.accounts import erasure, tokens


@pytest.fixture
def overtaken(transactional_db, monkeypatch):
    """The account goes after the request was let in, and before it writes its token."""
    issue = tokens.issue

    def late(user, *args, **kwargs):
        User.objects.filter(pk=user.pk).delete()
        return issue(user, *args, **kwargs)

    return lambda: monkeypatch.setattr(tokens, "issue", late)


def test_an_api_write_that_the_deletion_overtakes_answers_401(overtaken, api, alice):
    client = api(alice)
    overtaken()
    response = client.post("/api/v1/account/tokens/", {"label": "phone"})
    assert (response.status_code, response.json()["detail"]) == (401, "This account has been deleted.")


def test_a_form_that_the_deletion_overtakes_leads_to_the_login_page(overtaken, client, alice):
    client.force_login(alice)
    overtaken()
    response = client.post(reverse("account"), {"label": "phone"})
    assert response.status_code == 302
    assert "login" in response["Location"]


@pytest.mark.postgres
def test_a_deletion_that_loses_a_deadlock_is_tried_again(transactional_db, alice, bob, password, monkeypatch):
    writing, deleting, tries = Event(), Event(), []
    alice_id, leave = alice.pk, erasure._leave_battles

    def lock(user_id):
        list(User.objects.select_for_update().filter(pk=user_id))

    def write():
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET LOCAL deadlock_timeout = '1min'")  # So that the deletion is the loser.
            lock(bob.pk)
            writing.set()
            deleting.wait(30)
            lock(alice_id)
        connection.close()

    def cross(user):
        tries.append(user.pk)
        deleting.set()
        lock(bob.pk)
        leave(user)

    monkeypatch.setattr(erasure, "_leave_battles", cross)
    with ThreadPoolExecutor(1) as pool:
        writer = pool.submit(write)
        writing.wait(30)
        erasure.delete_account(alice, password, "")
        writer.result()
    assert tries == [alice_id, alice_id]
    assert list(User.objects.all()) == [bob]
