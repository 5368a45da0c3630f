"""Telling kept results apart, naming them, and reading one while it is still being worked out."""

import re
from html import unescape

import pytest

from campaigns.jobs import leases
from campaigns.rosters.starters import STARTERS
from campaigns.services.lab import jobs, studies
from campaigns.services.lab.job_kinds import work_of
from tests.support.jobs import VOLLEY, finish_all

from .test_lab import simulate
from .test_lab_forms import log_in

FIRST, SECOND = list(STARTERS)[:2]
ARMIES = {"kind": "armies", "army_a": FIRST, "army_b": SECOND, "trials": 20, "seed": 3}


@pytest.fixture
def lab(client, alice):
    client.force_login(alice)
    return client


def cards(lab):
    found = re.findall(r'<a class="card" id="job.*?</a>', lab.get("/lab/results/").text, re.DOTALL)
    return [" ".join(unescape(re.sub("<[^>]+>", "", card)).split()) for card in reversed(found)]


def test_results_of_one_matchup_are_told_apart_by_question_rules_situation_and_trials(lab, alice):
    simulate(lab, range=20, protective_cover=2, evasion="off")
    for inputs in (
        {"kind": "attack", **VOLLEY, "ruleset": "7th"},
        {"kind": "sweep", "scenario": VOLLEY, "vary": [{"what": "av", "values": [3, 5]}]},
        ARMIES,
        {"kind": "compare", "study": ARMIES | {"assault": True, "range": 24}, "after": "7th"},
        {"kind": "costs", "armies": [FIRST]},
    ):
        studies.start(alice, inputs)
    wanted = [
        ("Simulation", 'Range 20"', "Protective cover 2", "House rules (Evasion", "2,000 trials · seed 1"),
        ("One attack", "Stock 7th edition"),
        ("Sweep", "Target's AV: 3, 5", "Standard rules"),
        ("Army against army", "Shooting only", 'Range 12"', "20 trials"),
        ("compared", "Close, charge and fight", 'Range 24"', "Standard rules, then Stock 7th edition"),
        ("Suggested costs", "Standard rules"),
    ]
    for card, words in zip(cards(lab), wanted, strict=True):
        assert [one for one in words if one not in card] == [], card


def test_only_its_owner_renames_a_result_and_a_worker_does_not_undo_it(lab, bob):
    url = simulate(lab).url
    lease = leases.take("test")
    lab.post(url + "rename/", {"title": " <b>For  Friday "})
    work = work_of(lease.job.kind, lease.job.inputs)
    leases.deliver(lease, work, [work.run(0)], 1)
    for title in (" ", "x" * (jobs.MAX_TITLE + 1)):
        assert "must have from 1 to" in lab.post(url + "rename/", {"title": title}, follow=True).text
    assert "<h3>&lt;b&gt;For Friday</h3>" in lab.get("/lab/results/").text
    lab.force_login(bob)
    assert lab.post(url + "rename/", {"title": "Mine"}).status_code == 404
    lab.logout()
    assert "login" in lab.post(url + "rename/", {"title": "Mine"}).url


def test_a_progress_update_leaves_the_reader_where_they_were(
    lab, alice, live_server, page, settings, monkeypatch
):
    monkeypatch.setattr(jobs, "HEAD_START_SECONDS", 0)
    job = studies.start(alice, {"kind": "matrix", "attackers": FIRST, "targets": SECOND})
    lease = leases.take("test")
    work = work_of(lease.job.kind, lease.job.inputs)
    leases.deliver(lease, work, [work.run(0)], 1)
    log_in(page, lab, live_server, settings)
    page.goto(f"{live_server.url}/lab/studies/{job.pk}/")
    page.get_by_role("radio", name="Per point").check()
    fold, sheet = (
        page.locator("summary", has_text="Every figure"),
        page.get_by_role("region", name="Every figure"),
    )
    fold.click()
    fold.evaluate("one => one.scrollIntoView({behavior: 'instant'})")
    across = sheet.evaluate("one => (one.scrollLeft = 10, one.scrollLeft)")
    top = fold.bounding_box()["y"]
    finish_all()
    page.get_by_text("Exact", exact=True).wait_for()
    assert (page.get_by_role("radio", name="Per point").is_checked(), sheet.is_visible()) == (True, True)
    assert fold.evaluate("one => one === document.activeElement")
    assert sheet.evaluate("one => one.scrollLeft") == across
    assert fold.bounding_box()["y"] == pytest.approx(top, abs=2)
