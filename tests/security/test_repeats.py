"""Every form can be sent twice. A new page's forms are found and walked too."""

import re
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from html.parser import HTMLParser
from threading import Barrier
from urllib.parse import urljoin, urlsplit

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.db.models import F
from django.test import Client
from django.urls import resolve, reverse

from campaigns.models import User
from campaigns.models.sent_form import SentForm
from campaigns.services import sent_forms
from campaigns.services.accounts import erasure, resets
from campaigns.services.campaigns import access
from tests.security.install import CATALOGUE, populate
from tests.security.walk import routes
from tests.support.campaigns import club
from tests.support.sheets import Form

pytestmark = pytest.mark.django_db

NEW_PASSWORD = "another-horse-battery"
SIGN_UP = {"username": "carol", "password": NEW_PASSWORD, "again": NEW_PASSWORD}


def phone(user=None):
    client = Client(enforce_csrf_checks=True)
    if user:
        client.force_login(user)
    return client


def twin_of(client):
    """The same browser, which has not yet had the answer."""
    twin = phone()
    twin.cookies = deepcopy(client.cookies)
    return twin


def token_on(client, url):
    return {"csrfmiddlewaretoken": re.search(r'data-csrf="(\w+)"', client.get(url).text)[1]}


def rows():
    models = (one for one in apps.get_models() if one.__name__ not in ("SentForm", "Attempt"))
    return {model.__name__: list(model.objects.order_by("pk").values()) for model in models}


def outcome(response):
    return response.status_code, response.get("Location"), response.content


class Tags(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.found.append((tag, dict(attrs)))


def forms_on(url, html):
    """Each way to post from a page, as its address and fields, with blank boxes filled in."""
    for markup in re.findall(r'<form[^>]*method="post".*?</form>', html, re.DOTALL):
        tags, form = Tags(markup).found, Form(re.sub(r"<option(?![^>]*value=)", '<option value=""', markup))
        for box in form.controls:
            if not box["value"] and box.get("name") in ("name", "reason", "label", "phrase", "note"):
                box["value"] = "Twice"
        buttons = [given for tag, given in tags if tag == "button" and given.get("type") != "button"]
        for button in [one for one in buttons if "hx-post" not in one] or [{}]:
            pressed = {button["name"]: [button.get("value", "")]} if "name" in button else {}
            action = button.get("formaction") or tags[0][1].get("action") or ""
            yield urljoin(url, action), form.fields() | pressed


def test_every_form_on_every_page_changes_nothing_more_and_answers_alike_when_sent_again():
    install = populate()
    values = install.ids | install.words | install.links
    pages = [route for route in routes() if hasattr(route.view, "access") and "api:" not in route.name]
    clients = [phone(install.people[role]) for role in ("player", "organizer")]
    forms = {}
    for route in pages:
        for url in route.urls(values) if not {"format", "entry_id"} & set(route.blanks) else ():
            for client in clients:
                response = client.get(url)
                is_page = response.status_code == 200 and "html" in response["Content-Type"]
                for action, fields in forms_on(url, response.text) if is_page else ():
                    name = resolve(urlsplit(action).path).url_name
                    assert "csrfmiddlewaretoken" in fields or name == "battle-act", (url, action)
                    verb = str([fields.get(key) for key in ("do", "kind")])
                    forms.setdefault((name, verb, *sorted(fields)), (client, action, fields))
    # A route whose form no page shows just now is posted to bare.
    token = token_on(clients[0], "/account/"), token_on(clients[1], "/account/")
    for route in pages:
        if not any(route.name == name for name, *_ in forms):
            for number, client in enumerate(clients):
                forms[route.name, number] = client, route.urls(values)[0], token[number]
    before, changed, faults = rows(), set(), []
    for (name, *_), (client, action, fields) in forms.items():
        with transaction.atomic():
            browser = twin_of(client)
            first = browser.post(action, fields)
            if first.status_code < 400 and (after := rows()) != before and name != "battle-act":
                changed.add(name)
                repeats = [outcome(one.post(action, fields)) for one in (browser, twin_of(client))]
                if repeats != [outcome(first)] * 2 or rows() != after:
                    faults.append(action)
            transaction.set_rollback(True)
    assert faults == []
    assert changed >= {"campaign-new", "army-new", "army-copy", "ruleset-new", "account", "campaign-rounds"}
    assert len(changed) >= 30


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("form", ["signup", "reset", "token", "army"])
def test_four_taps_at_once_run_once_and_all_get_the_answer(alice, form):
    user, url, typed = {
        "signup": (None, "/signup/", SIGN_UP),
        "reset": (
            None,
            reverse("password-reset", args=[resets.link_for(alice).token]),
            {"new_password": NEW_PASSWORD, "again": NEW_PASSWORD},
        ),
        "token": (alice, "/account/", {"label": "Script"}),
        "army": (alice, reverse("army-new"), {"name": "Red"}),
    }[form]
    client, together = phone(user), Barrier(4)
    fields = token_on(client, url) | typed
    twins = [twin_of(client) for _ in range(4)]

    def tap(twin):
        together.wait()
        try:
            return outcome(twin.post(url, fields))
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        [answer] = set(pool.map(tap, twins))
    assert answer[0] == (200 if form == "token" else 302)
    assert outcome(twins[0].post(url, fields)) == answer
    assert [twin.get("/account/").status_code for twin in twins] == [200] * 4
    made = User.objects.count() - 1, alice.tokens.count(), alice.armies.count()
    assert made == (form == "signup", form == "token", form == "army")


def test_a_ruling_sent_twice_is_made_once_and_reports_no_failure(make_user, alice, bob):
    campaign = club(make_user("olga"), alice, bob)
    campaign.fight()
    dispute = campaign.do("dispute", bob, game=1, attack=3, reason="Out of range").seq
    client, url = phone(campaign.organizer), reverse("campaign-dispute", args=[campaign.id, 1, dispute])
    fields = token_on(client, url) | {"verdict": "uphold", "reason": "It was in range"}
    assert [client.post(url, fields).status_code for _ in range(2)] == [302, 302]
    assert campaign.seen.campaign.seq == dispute + 1


def test_an_upload_is_a_repeat_only_if_its_bytes_are_the_same(alice):
    client, url = phone(alice), reverse("armoury")
    token = token_on(client, url)

    def upload(text):
        client.post(url, token | {"file": SimpleUploadedFile("club.cat", text.encode())})
        return rows()["Catalogue"]

    first = upload(CATALOGUE)
    assert first
    assert upload(CATALOGUE) == first
    assert upload(CATALOGUE.replace("entry", "other")) != first


def test_going_back_to_edit_a_form_sends_a_new_one_even_with_the_first_values(alice):
    client, url = phone(alice), reverse("army-new")
    token = token_on(client, url)
    for name in ("Red", "Red", "Blue", "Red"):
        client.post(url, token | {"name": name})
    client.post(url, token_on(client, url) | {"name": "Red"})
    assert sorted(army.name for army in alice.armies.all()) == ["Blue", "Red", "Red", "Red"]


def test_a_refused_form_goes_through_once_its_cause_is_gone(make_user):
    namesake, client = make_user("carol"), phone()
    fields = token_on(client, "/signup/") | SIGN_UP
    assert client.post("/signup/", fields).status_code == 400
    namesake.delete()
    assert client.post("/signup/", fields).status_code == 302


def test_another_browser_is_not_given_the_answer():
    client, other = phone(), phone()
    fields = token_on(client, "/signup/") | SIGN_UP
    client.post("/signup/", fields)
    other.get("/signup/")
    assert other.post("/signup/", fields).status_code == 403
    assert other.get("/account/").status_code == 302


def test_a_kept_answer_hides_its_secret_and_goes_with_the_account(alice, password):
    client = phone(alice)
    secret = re.search(r"fh_\w+", client.post("/account/", token_on(client, "/account/")).text)[0]
    kept = bytes(SentForm.objects.get().answer)
    assert kept
    assert secret.encode() not in kept
    erasure.delete_account(alice, password, "")
    assert not SentForm.objects.exists()


def test_an_answer_expires(alice):
    client, url = phone(alice), reverse("army-new")
    fields = token_on(client, url) | {"name": "Red"}
    client.post(url, fields)
    SentForm.objects.update(sent_at=F("sent_at") - sent_forms.KEPT_FOR)
    client.post(url, fields)
    assert (alice.armies.count(), SentForm.objects.count()) == (2, 1)


def test_a_claim_with_no_answer_holds_repeats_back_until_it_is_abandoned(alice, monkeypatch):
    monkeypatch.setattr(sent_forms, "WAIT_SECONDS", 0.2)
    client, url = phone(alice), reverse("campaign-new")
    [(_, fields)] = forms_on(url, client.get(url).text)
    with monkeypatch.context() as dying:
        dying.setattr(sent_forms, "keep", lambda *_: None)
        client.post(url, fields)
    assert "still working on it" in client.post(url, fields).text
    assert access.of(alice).count() == 1
    SentForm.objects.update(sent_at=F("sent_at") - sent_forms.ABANDONED_AFTER)
    assert client.post(url, fields).status_code == 302
