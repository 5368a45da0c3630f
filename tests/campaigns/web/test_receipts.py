"""The receipts that a browser keeps, on a site that it reaches over plain HTTP."""

import hashlib
import json

import pytest
from django.db import connection, transaction
from playwright.sync_api import expect

from campaigns import store, triggers
from campaigns.ledger.replay import BATTLE, CAMPAIGN
from campaigns.models.battle import Battle
from campaigns.models.event import Event, Stream
from campaigns.services import receipts
from campaigns.services.battles import battles
from campaigns.services.battles.audits import MAX_RECEIPTS, with_kept
from tests.support.battles import battle_between, client_of, log_in
from tests.support.campaigns import club
from tests.support.jobs import finish_all
from tests.support.triggers import remove_triggers

# As on plain HTTP. The test server is localhost, which browsers trust like HTTPS.
NO_CRYPTO = "delete Crypto.prototype.subtle"
KEPT = "(id) => JSON.parse(localStorage.getItem(`receipts:log:${id}`))?.receipts"
expect.set_options(timeout=20_000)


def score(user, battle, points=1, times=1):
    for _ in range(times):
        view = battles.act(user, battle, {"kind": "score", "side": 0, "points": points})
    return view.receipt


def tampered(change):
    with transaction.atomic():
        remove_triggers(connection)
        change()
        triggers.install(connection)


def roll_back(stream, seq, kind=BATTLE):
    """Leaves the log as a backup taken at event `seq` has it."""

    def change():
        Event.objects.filter(stream_id=stream, seq__gt=seq).delete()
        Stream.objects.filter(pk=stream).update(seq=0)
        store.rebuild(kind, stream)

    tampered(change)


@pytest.fixture
def battle(alice, bob):
    """Five events long."""
    battle = battle_between(alice, bob)
    score(alice, battle, times=3)
    return battle


class Phone:
    def __init__(self, page, site):
        self.page, self.site = page, site
        self.warnings = page.locator("#receipt-warnings")

    def visit(self, path):
        self.page.goto(self.site + path, wait_until="networkidle")

    def kept(self, stream):
        return self.page.evaluate(KEPT, stream)

    def comes_to_keep(self, receipt):
        self.page.wait_for_function(
            f"(receipt) => String(({KEPT})(receipt.split(':')[0])) === receipt", arg=receipt
        )

    def evidence(self):
        return self.warnings.locator("textarea").input_value().split()

    def is_silent(self):
        stored = self.page.evaluate("Object.keys(localStorage).filter((key) => key.includes('warning'))")
        return self.warnings.is_hidden() and not stored


@pytest.fixture
def phone(live_server, page, alice):
    page.context.add_init_script(NO_CRYPTO)
    log_in(page, alice, live_server.url)
    return Phone(page, live_server.url)


def test_the_browsers_hash_is_sha_256(phone):
    texts = ["x" * length for length in (*range(130), 100_000)] + ["Zw\u00f6lf \u2028 \U0001f3b2"]
    phone.visit("/battles/")
    script = "async (texts) => texts.map((await import('/static/js/receipts/sha256.js')).sha256)"
    assert phone.page.evaluate("crypto.subtle") is None
    assert phone.page.evaluate(script, texts) == [hashlib.sha256(text.encode()).hexdigest() for text in texts]


def test_the_receipt_follows_play_and_later_visits_in_silence(phone, battle, alice, monkeypatch):
    monkeypatch.setattr(receipts, "LINES_AT_ONCE", 2)
    phone.page.goto(f"{phone.site}/battles/{battle}/")
    phone.comes_to_keep(battles.get(alice, battle).receipt)
    phone.comes_to_keep(score(alice, battle))
    phone.visit("/armies/")
    latest = score(alice, battle, times=6)
    phone.visit(f"/battles/{battle}/log/3/")
    assert (phone.kept(battle), phone.is_silent()) == ([latest], True)


def test_a_rollback_is_told_lastingly_and_its_evidence_outlives_more_play(phone, battle, alice):
    seen = battles.get(alice, battle).receipt
    phone.visit(f"/battles/{battle}/log/")
    roll_back(battle, 3)
    phone.visit(f"/battles/{battle}/log/")
    expect(phone.warnings).to_contain_text("The log of Red against Blue was rolled back.")
    expect(phone.warnings).to_contain_text("it ended at event 3")
    latest = score(alice, battle, points=2, times=4)
    for path in (f"/battles/{battle}/report/", "/battles/", "/"):
        phone.visit(path)
        assert (phone.warnings.is_visible(), phone.evidence()) == (True, [seen])
    assert phone.kept(battle) == [latest]


@pytest.mark.parametrize("played_on", [2, 5])
def test_a_history_that_was_replaced_is_told(phone, battle, alice, played_on):
    seen = battles.get(alice, battle).receipt
    phone.visit(f"/battles/{battle}/log/")
    roll_back(battle, 3)
    score(alice, battle, points=2, times=played_on)
    phone.visit(f"/battles/{battle}/log/")
    expect(phone.warnings).to_contain_text("was rewritten")
    assert phone.evidence() == [seen]


def test_an_open_table_warns_when_the_battle_is_rolled_back_under_it(phone, battle, alice):
    phone.page.goto(f"{phone.site}/battles/{battle}/")
    seen = score(alice, battle)
    expect(phone.page.locator("#clock")).to_have_attribute("data-seq", "6")
    roll_back(battle, 5)
    expect(phone.warnings).to_contain_text("was rolled back")
    assert phone.evidence() == [seen]


def test_an_old_event_edited_in_place_is_told(phone, battle):
    phone.visit(f"/battles/{battle}/log/")
    third = Event.objects.filter(stream_id=battle, seq=3)
    tampered(lambda: third.update(line=third.get().line.replace('"points":1', '"points":9')))
    phone.visit(f"/battles/{battle}/log/")
    expect(phone.warnings).to_contain_text("event 3 no longer fitted")


def test_a_server_cannot_pass_off_a_new_history_by_repeating_the_old_event(phone, battle, alice):
    phone.visit(f"/battles/{battle}/log/")
    seen, old = battles.get(alice, battle).receipt, store.lines(battle, 5, 5)
    roll_back(battle, 3)
    score(alice, battle, points=2, times=3)
    lie = {"events": 6, "first": 5, "lines": old + store.lines(battle, 6, 6), "broken_at": None}
    phone.page.route("**/chain/*", lambda route: route.fulfill(json=lie))
    phone.visit(f"/battles/{battle}/log/")
    expect(phone.warnings).to_contain_text("event 6 no longer fitted")
    assert seen in phone.evidence()
    assert seen in phone.kept(battle)


@pytest.mark.parametrize("path", ["/battles/", "/battles/{}/"])
def test_a_missing_battle_is_told_on_the_list_and_at_its_old_address(phone, battle, path):
    phone.visit(f"/battles/{battle}/log/")
    Battle.objects.filter(pk=battle).delete()
    phone.visit(path.format(battle))
    expect(phone.warnings).to_contain_text("The log of Red against Blue is missing.")


def test_being_logged_out_or_someone_else_is_no_alarm(phone, battle, make_user):
    phone.visit(f"/battles/{battle}/log/")
    phone.page.context.clear_cookies()
    with phone.page.expect_response("**/receipts/?*"):
        phone.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    log_in(phone.page, make_user("carol"), phone.site)
    phone.visit(f"/battles/{battle}/")
    assert phone.is_silent()


@pytest.mark.parametrize(
    "answer",
    [None, {"status": 503}, {"status": 404}, {"body": "<h1>Log in to the Wi-Fi</h1>"}, {"json": {}}],
)
def test_a_failing_network_is_no_alarm_and_loses_nothing(phone, battle, alice, answer, console_errors):
    seen = battles.get(alice, battle).receipt
    phone.visit(f"/battles/{battle}/log/")
    latest = score(alice, battle)
    for pattern in ("**/chain/*", "**/receipts/?receipt=*"):
        phone.page.route(pattern, lambda route: route.fulfill(**answer) if answer else route.abort())
    phone.visit(f"/battles/{battle}/log/")
    assert (phone.kept(battle), phone.is_silent()) == ([seen, latest], True)
    console_errors[:] = [error for error in console_errors if "Failed to load resource" not in error]


@pytest.mark.parametrize(
    "script",
    [
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error('Denied'); } })",
        "Storage.prototype.setItem = () => { throw new Error('Full'); }",
        "localStorage.setItem('receipts:log:ID', '{'); localStorage.setItem('receipts:warning:ID', '[1]')",
    ],
)
def test_pages_work_in_silence_when_storage_is_denied_full_or_garbled(phone, battle, alice, script):
    phone.page.add_init_script(script.replace("ID", battle))
    phone.visit(f"/battles/{battle}/audit/")
    expect(phone.page.locator("#verdict")).to_contain_text("Internally consistent")
    phone.page.goto(f"{phone.site}/battles/{battle}/")
    score(alice, battle)
    expect(phone.page.locator("#clock")).to_have_attribute("data-seq", "6")
    assert phone.warnings.is_hidden()


def test_a_late_answer_in_one_tab_is_no_alarm_and_a_warning_reaches_both(phone, battle, alice):
    late = []
    phone.page.route("**/chain/*", lambda route: late.append((route, route.fetch())), times=1)
    phone.page.goto(f"{phone.site}/battles/{battle}/log/")
    while not late:
        phone.page.wait_for_timeout(20)
    latest, other = score(alice, battle, times=2), Phone(phone.page.context.new_page(), phone.site)
    other.visit(f"/battles/{battle}/log/")
    late[0][0].fulfill(response=late[0][1])
    phone.page.wait_for_load_state("networkidle")
    other.visit(f"/battles/{battle}/log/")
    assert (other.kept(battle), phone.is_silent(), other.is_silent()) == ([latest], True, True)

    roll_back(battle, 4)
    other.visit(f"/battles/{battle}/log/")
    expect(phone.warnings).to_contain_text("was rolled back")


def test_a_battles_audit_uses_the_kept_receipts_even_after_the_warning_is_hidden(phone, battle):
    verdict = phone.page.locator("#verdict")
    phone.visit(f"/battles/{battle}/audit/")
    expect(verdict.locator("h2")).to_have_text("Internally consistent")
    phone.visit(f"/battles/{battle}/audit/")
    expect(verdict.locator("h2")).to_have_text("Matches the receipts")
    roll_back(battle, 3)
    phone.visit(f"/battles/{battle}/log/")
    phone.page.once("dialog", lambda dialog: dialog.accept())
    phone.page.get_by_text("What to do").click()
    phone.page.get_by_role("button", name="Hide this warning").click()
    phone.visit(f"/battles/{battle}/log/")
    assert phone.warnings.is_hidden()
    phone.visit(f"/battles/{battle}/audit/")
    expect(verdict).to_contain_text("A receipt is for event 5, but the log ends at 3.")
    expect(phone.warnings).to_contain_text("was rolled back")


def test_a_campaign_is_kept_from_its_battles_page_and_audited_with_both(phone, alice, bob, make_user):
    campaign = club(make_user("olga"), alice, bob)
    before = campaign.seen.campaign.seq
    battle = campaign.fight()

    def audited():
        phone.visit(f"/campaigns/{campaign.id}/audit/")
        with phone.page.expect_navigation():
            phone.page.get_by_role("button", name="Run the audit").click()
        finish_all()
        return phone.page.locator("#audit")

    phone.visit(f"/battles/{battle}/log/")
    assert phone.kept(campaign.id) == [campaign.seen.receipt]
    expect(audited().locator("h2").first).to_have_text("Matches the receipts")

    Battle.objects.filter(pk=battle).delete()
    roll_back(campaign.id, before, CAMPAIGN)
    phone.visit(f"/campaigns/{campaign.id}/")
    expect(phone.warnings).to_contain_text("The log of Winter Campaign was rolled back.")
    expect(phone.warnings).to_contain_text("The log of Alice against Bob is missing.")
    expect(audited()).to_contain_text(f"A receipt is for the log {battle}, which is not in this file.")
    expect(phone.page.locator("#audit")).to_contain_text(f"but the log ends at {before}")


def test_storage_keeps_to_its_limits_and_never_drops_a_standing_warning(phone):
    phone.visit("/armies/")
    counts = phone.page.evaluate(
        """async () => {
          const kept = await import("/static/js/receipts/kept.js");
          const receipt = (id, seq) => `log${id}:${seq}:${"a".repeat(64)}`;
          let clock = 0;
          Date.now = () => ++clock;
          const stored = [];
          for (let id = 0; id < 205; id++) {
            kept.remember(receipt(id, 1), { kind: "battle", title: "A battle" });
            stored.push(kept.warn(kept.logOf(`log${id}`), "gone", 0, [receipt(id, 1)]));
          }
          for (let seq = 2; seq < 30; seq++) kept.remember(receipt(204, seq), {});
          const seqs = kept.logOf("log204").receipts.map(kept.seqOf);
          return [kept.logs().length, kept.logOf("log4"), stored.indexOf(false), kept.warnings()[0].id, seqs];
        }"""
    )
    assert counts == [200, None, 200, "log0", [1, *range(21, 30)]]


def test_an_outsider_cannot_tell_a_private_log_from_none_without_its_receipt(client, alice, battle):
    real = battles.get(alice, battle).receipt
    guesses = [f"{battle}:5:{'0' * 64}", f"nowhere:5:{real[-64:]}", f"{battle}:9999999999:{real[-64:]}"]
    assert client.get("/receipts/", {"receipt": [real, *guesses]}).json() == {"unmatched": guesses}
    assert client.get("/receipts/").json() == {"unmatched": []}
    assert client.get("/receipts/", {"receipt": "nonsense"}).status_code == 400
    assert "at most 30" in client.get("/receipts/", {"receipt": [real] * 31}).text


@pytest.mark.parametrize(("asked", "first"), [(-1, 1), (4, 4), (99, 5)])
def test_the_chain_is_given_from_an_event_or_its_end(alice, battle, asked, first):
    stretch = client_of(alice).get(f"/battles/{battle}/chain/?from={asked}&whole").json()
    assert [json.loads(line)["seq"] for line in stretch["lines"]] == list(range(first, 6))
    assert (stretch["events"], stretch["first"], stretch["broken_at"]) == (5, first, None)


def test_kept_receipts_never_crowd_out_pasted_ones():
    pasted = [f"pasted{n}" for n in range(MAX_RECEIPTS - 1)]
    assert with_kept(pasted, "pasted0 evidence latest") == [*pasted, "evidence"]
