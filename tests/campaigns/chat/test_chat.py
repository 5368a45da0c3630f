"""Addresses, messages and single posts. Only a mock on loopback is ever called."""

import re
import time

import pytest
from django.core.exceptions import ImproperlyConfigured

from campaigns.chat import posting
from campaigns.chat.addresses import allowed_address
from campaigns.chat.messages import LIMITS, Announcement, message_of
from campaigns.ledger.chain import receipts_in
from fluffhammer import environment
from rules.errors import BadInput
from tests.support.chat import SECRET, mock_chat

PATH = f"/api/webhooks/1/{SECRET}"
RECEIPT = f"abcdefghijkmnpqr:100:{'a' * 64}"


@pytest.mark.parametrize(
    "start",
    [
        "http://discord.com",
        "https://discord.com:8443",
        "https://discord.com.",
        "https://discord.com.example.org",
        "https://notdiscord.com",
        "https://discord.com@example.org",
        "https://user@discord.com",
        "https://example.org\\@discord.com",
        "https://discord.com\\.example.org",
        "https://example.org#discord.com",
        "https://di\N{LATIN SMALL LETTER LONG S}cord.com",
        "https://discord.com/channels",
        "https://discord.com\n",
        "ftp://discord.com",
        "discord.com",
        "http://127.0.0.1",
    ],
)
def test_by_default_any_other_address_is_refused_without_being_repeated(start):
    with pytest.raises(BadInput) as refusal:
        allowed_address(start + PATH, [])
    assert refusal.value.field == "url"
    assert SECRET not in str(refusal.value)


def test_the_service_is_told_from_the_host_or_the_path():
    discord = allowed_address(f"HTTPS://Discord.com:443{PATH}?thread_id=7", [])
    assert (discord.service, discord.confirming_target) == ("discord", f"{PATH}?thread_id=7&wait=true")
    assert SECRET not in repr(discord)
    assert allowed_address("https://hooks.slack.com/services/T/B/x", []).service == "slack"
    listed = [
        allowed_address(f"http://chat:81{path}", ["chat:81"]) for path in (PATH, "/services/T", "/hook")
    ]
    assert [address.service for address in listed] == ["discord", "slack", "other"]


@pytest.mark.parametrize("start", ["http://chat:82", "http://chat", "http://talk:81", "https://discord.com"])
def test_the_operators_list_is_exact_and_replaces_the_default(start):
    assert allowed_address(f"http://talk{PATH}", ["chat:81", "talk"]).port == 80
    with pytest.raises(BadInput, match="FLUFFHAMMER_WEBHOOK_HOSTS"):
        allowed_address(start + PATH, ["chat:81", "talk"])


def test_a_bad_list_of_hosts_names_its_variable(monkeypatch):
    monkeypatch.setenv("FLUFFHAMMER_WEBHOOK_HOSTS", "Chat.example.org, [::1]:81")
    assert environment.webhook_hosts() == ["chat.example.org", "[::1]:81"]
    monkeypatch.setenv("FLUFFHAMMER_WEBHOOK_HOSTS", "https://chat.example.org")
    with pytest.raises(ImproperlyConfigured, match="FLUFFHAMMER_WEBHOOK_HOSTS"):
        environment.webhook_hosts()


@pytest.mark.parametrize("service", LIMITS)
def test_names_ping_link_and_format_nothing_and_spoil_no_receipt(service):
    name = "# @everyone @here <!channel> <@123> [a](https://example.org) <b|c> **d** _e_ ```\n> abcdefghi:1:f"
    body = message_of(Announcement([f"{name} beat ann_b at 21:00."], [("Receipt", RECEIPT)]), service).body
    text = body.get("content") or body["text"]
    told, receipt = text.split("\n")
    assert not re.search(r"^#|@\w|[<>*`|\[\]]|://|example\.org|_e_", told)
    assert told.endswith("beat ann_b at 21:00.")
    assert receipt == f"Receipt: `{RECEIPT}`"
    assert receipts_in(text) == [RECEIPT]
    assert body.get("allowed_mentions") == (None if service == "slack" else {"parse": []})
    assert ("&lt;!channel&gt;" in text) == (service == "slack")


@pytest.mark.parametrize("service", LIMITS)
def test_a_long_announcement_is_split_between_lines_within_the_limit(service):
    lines = [f"Player {number} plays {'🎲' * 30}" for number in range(128)]
    announcement, texts, line = Announcement([*lines, "&" * 5000], [("Receipt", RECEIPT)]), [], 0
    while line is not None:
        body, line = message_of(announcement, service, line)
        texts.append(body.get("content") or body["text"])
    assert max(len(text.encode("utf-16-le")) // 2 for text in texts) <= LIMITS[service]
    assert "\n".join(texts).split("\n")[:128] == lines
    assert RECEIPT in texts[-1]


def outcome_of(answer):
    with mock_chat() as chat:
        chat.answers.append(answer)
        return posting.post(allowed_address(chat.url, [chat.host]), {"content": "Hello"})


@pytest.mark.parametrize(
    ("status", "headers", "body", "verdict", "pause"),
    [
        (204, {"X-RateLimit-Remaining": 3, "X-RateLimit-Reset-After": 2}, "", "sent", 0),
        (204, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset-After": 1.5}, "", "sent", 1.5),
        (429, {"Retry-After": 30}, "rate_limited", "later", 30),
        (429, {}, '{"retry_after": 64.5}', "later", 64.5),
        (429, {"Retry-After": 2}, '{"retry_after": 1800}', "later", 2),
        (429, {"Retry-After": "nan"}, '{"retry_after": []}', "later", 0),
        (503, {"Retry-After": "Fri, 31 Dec 2999 23:59:59 GMT"}, SECRET, "later", posting.MAX_PAUSE_SECONDS),
        (400, {}, SECRET, "rejected", 0),
        *((status, {}, SECRET, "refused", 0) for status in (401, 403, 404, 410)),
    ],
)
def test_an_answer_is_read_as_the_services_mean_it(status, headers, body, verdict, pause):
    outcome = outcome_of((status, headers, body))
    assert (outcome.verdict, outcome.pause) == (verdict, pause)
    assert SECRET not in outcome.error


@pytest.mark.parametrize("status", [302, 307])
def test_a_redirect_is_not_followed(status):
    with mock_chat() as elsewhere:
        assert outcome_of((status, {"Location": elsewhere.url}, "")).verdict == "refused"
        assert elsewhere.bodies == []


def test_an_answer_that_trickles_for_ever_is_cut_off(monkeypatch):
    def trickle(handler):
        while True:
            handler.wfile.write(b"H")
            time.sleep(0.02)

    monkeypatch.setattr(posting, "TIMEOUT_SECONDS", 0.2)
    assert outcome_of(trickle) == ("later", "The service did not answer within 0.2 seconds.", 0)
