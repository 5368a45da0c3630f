"""Every route, over a populated install. A new route is walked too, or fails for want of a blank's value."""

import csv
import io
import re
import zipfile
from html.parser import HTMLParser
from typing import NamedTuple
from urllib.parse import urlencode

import pytest
from django.apps import apps
from django.db import transaction
from django.test import Client

from campaigns import store
from campaigns.models import User
from campaigns.models.event import Stream
from campaigns.services.campaigns import members
from tests.security.install import ARMY, SHOT, TELL, UNIT, WEBHOOK_SECRET, marked, populate
from tests.security.walk import routes
from tests.support.battles import client_of

pytestmark = pytest.mark.django_db

# Bodies that an owner could send, so that what refuses an outsider is the access rule.
BODIES = {
    "api:army": ARMY,
    "api:army-units": UNIT,
    "api:army-unit": UNIT,
    "api:battle-actions": {"kind": "note", "note": "Mine now."},
    "api:campaign-actions": {"kind": "add_territory", "name": "Mine now"},
    **{
        key: {"name": "Mine now"}
        for key in [
            "api:ruleset",
            "api:mission",
            "api:campaign",
            "api:campaign-member",
            "api:campaign-members",
        ]
    },
}
# Only the player reads these. That nobody else can is for the outsider's walk to show.
OWNERS_ALONE = {"army_id", "catalogue_id", "entry_id", "ruleset_id", "job_id", "mission_slug", "slug"}


class Answer(NamedTuple):
    role: str
    url: str
    status: int
    media_type: str
    text: str


def answer_of(role, url, response):
    body = response.getvalue()
    if body.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(body)) as book:
            body = b"".join(map(book.read, book.namelist()))
    media_type = response.get("Content-Type", "").partition(";")[0]
    return Answer(role, url, response.status_code, media_type, body.decode("utf-8-sig", "replace"))


def live_seeds():
    """A seed is live until some event reveals it."""
    events = apps.get_model("campaigns.Event").objects.filter(type__icontains="reveal")
    streams = Stream.objects.exclude(secret="")
    return {row.secret: row.kind for row in streams if not events.filter(line__contains=row.secret).exists()}


@pytest.fixture(scope="module")
def crawl(django_db_setup, django_db_blocker):
    """Every GET as every role, and the seeds that were live meanwhile."""
    with django_db_blocker.unblock(), transaction.atomic():
        install = populate()
        spectator = User.objects.create_user("spectator")
        members.join(spectator, install.links["campaign-join/token"][0], play=False)
        clients = {role: client_of(user) for role, user in install.people.items()}
        watching = {"Spectator-Token": install.links["battle-watch/token"][0]}
        clients |= {"spectator": client_of(spectator), "visitor": Client(headers=watching)}
        clients["visitor"].get(f"/watch/{watching['Spectator-Token']}/")
        values = install.ids | install.words | install.links
        answers = []
        for route in routes():
            query = f"?{urlencode({'name': marked('rule')})}" if route.name.endswith("-rule") else ""
            for url in route.urls(values) if route.name != "api:schema" else ():
                for role, client in clients.items():
                    answers.append(answer_of(role, url, client.get(url + query)))
                    if answers[-1].status == 405 or OWNERS_ALONE & set(route.blanks):
                        break
        seeds = live_seeds()
        transaction.set_rollback(True)
    return answers, seeds


def test_no_answer_holds_a_live_seed(crawl):
    answers, seeds = crawl
    assert len(seeds) >= 2
    assert sum(answer.status == 200 for answer in answers) > 200
    assert [answer[:2] for answer in answers if any(seed in answer.text for seed in seeds)] == []


def test_no_answer_holds_a_webhooks_url(crawl):
    assert any("none.invalid" in answer.text for answer in crawl[0])
    assert [answer[:2] for answer in crawl[0] if WEBHOOK_SECRET in answer.text] == []


class Intruders(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found = f"<{TELL}" in page
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.found |= any(TELL in name for name, _ in attrs)


def has_formula(text, delimiter):
    return any(
        cell.startswith("=") for row in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in row
    )


COMES_ALIVE = {
    "text/html": lambda text: Intruders(text).found,
    "text/calendar": lambda text: re.search(r"(?m)^DESCRIPTION:.*<", text.replace("\r\n ", "")),
    "text/csv": lambda text: has_formula(text, ","),
    "text/tab-separated-values": lambda text: has_formula(text, "\t"),
    "text/markdown": lambda text: re.search(rf"(?<!\\)<{TELL}", text),
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": lambda text: "<f>" in text,
}
INERT = {
    "application/json",
    "application/toml",
    "application/x-ndjson",
    "application/jsonl",
    "application/zip",
}


def test_markup_and_formulas_stay_text_in_every_page_and_download(crawl):
    tainted = [answer for answer in crawl[0] if TELL in answer.text]
    assert {answer.media_type for answer in tainted} - INERT == set(COMES_ALIVE)
    live = [
        one[:2] for one in tainted if one.media_type not in INERT and COMES_ALIVE[one.media_type](one.text)
    ]
    assert live == []


def test_a_fault_while_the_dice_are_out_logs_no_seed(monkeypatch, caplog):
    install = populate()
    seeds = live_seeds()

    def fail(writer, *args, **kwargs):
        raise RuntimeError("forced", writer, args, kwargs)

    monkeypatch.setattr(store.Writer, "append", fail)
    posts = [
        ("player", f"battles/{install.ids['battle_id'][1]}", {"kind": "note", "note": SHOT["note"]}),
        ("player", f"battles/{install.ids['battle_id'][2]}", {"kind": "next_turn"}),
        ("organizer", f"campaigns/{install.ids['campaign_id'][0]}", BODIES["api:campaign-actions"]),
    ]
    for role, path, body in posts:
        client = client_of(install.people[role])
        client.raise_request_exception = False
        response = client.post(f"/api/v1/{path}/actions/", body, "application/json")
        assert response.status_code == 500
        assert not any(seed in response.text + caplog.text for seed in seeds)
    assert seeds
    assert "Traceback" in caplog.text


def everything():
    models = apps.get_app_config("campaigns").get_models()
    return {model.__name__: list(model.objects.order_by("pk").values()) for model in models}


@pytest.mark.parametrize("logged_in", [True, False])
def test_an_outsider_with_real_ids_learns_nothing_and_changes_nothing(alice, logged_in):
    install = populate()
    client = client_of(alice) if logged_in else Client()
    made_up = {blank: ["z" * len(ids[0])] for blank, ids in install.ids.items()}
    before, faults = everything(), []

    def send(method, route, url):
        if method == "post" and not route.name.startswith("api:"):
            return answer_of(
                method, url, client.post(url, {"name": "Mine now", "kind": "note", "note": "Hi"})
            )
        body = () if method == "get" else (BODIES.get(route.name, {}), "application/json")
        return answer_of(method, url, getattr(client, method)(url, *body))

    for route in routes():
        if not install.ids.keys() & set(route.blanks):
            assert route.urls(install.words | install.links)
            continue
        words = {blank: values[:1] for blank, values in install.words.items()}
        methods = [one for one in ("get", "post", "put", "patch", "delete") if hasattr(route.view, one)]
        for method in methods or ("get", "post"):
            missing = send(method, route, route.urls(words | made_up)[0])
            for url in route.urls(words | install.ids):
                answer = send(method, route, url)
                if answer.status != missing.status or answer.status == 200 or TELL in answer.text:
                    faults.append((*answer[:3], missing.status))
    assert not faults, "\n".join(map(str, faults))
    assert everything() == before
