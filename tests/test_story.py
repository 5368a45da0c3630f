"""A newcomer's first evening, in Chromium, against the real command."""

import re

from playwright.sync_api import expect

from tests.support.game import marines
from tests.support.processes import ROOT

ROSTER = ROOT / "tests/fixtures/rosters/border-patrol.ros"

expect.set_options(timeout=20_000)


def test_a_roster_goes_to_battle_and_its_log_outlasts_the_server(server, page, tmp_path):
    def log_in():
        name, password = re.search(r"name: (\S+)\s+password: (\S+)", server.output).groups()
        page.goto(f"{server.url}/battles/")
        page.get_by_label("Name").fill(name)
        page.get_by_label("Password").fill(password)
        page.get_by_role("button", name="Log in").click()
        expect(page.get_by_role("heading", name="Your battles")).to_be_visible()

    def follow(name):
        page.get_by_role("link", name=name, exact=True).click()
        page.wait_for_load_state()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, page.url

    def unit(name):
        return page.locator(".unit-button", has_text=name)

    def table():
        return page.locator("#armies").inner_text()

    server.start("--demo")
    log_in()
    follow("Armies")
    follow("Add an army")
    page.get_by_label("Roster or army file").set_input_files(ROSTER)
    page.get_by_role("button", name="Upload").click()
    follow("Go to the army")
    follow("Start a battle")
    page.get_by_role("button", name="Start the battle").click()
    expect(page.locator("#armies")).to_contain_text("22 of 22 models")
    battle, fresh = page.url, table()

    unit("Second Squad").click()
    unit("Infantry Squad").click()
    expect(page.locator("#needs")).to_contain_text("Lasgun 16 shots, 4+, 4+, save 5+")
    page.get_by_role("button", name="Roll", exact=True).click()
    expect(page.locator("#latest")).to_contain_text("Second Squad fired at Infantry Squad")
    expect(unit("Second Squad")).to_contain_text("Fired")
    after = table()

    follow("Log")
    page.get_by_text("Dice and working").click()
    to_hit = page.locator(".working li", has_text="Lasgun · To hit")
    faces = [int(face) for face in to_hit.locator(".die").all_inner_texts()]
    assert len(faces) == 16
    expect(to_hit).to_contain_text(f"BS 3, hit on 4+: {sum(face >= 4 for face in faces)} of 16")
    follow("Event 3")
    assert table() == after
    follow("← Back")
    expect(page.locator("#armies")).not_to_contain_text("Fired")
    assert table() == fresh != after

    page.goto("about:blank")
    server.restart()
    log_in()
    page.goto(battle)
    assert table() == after

    follow("Audit")
    receipt = page.get_by_label("Your receipt").input_value()
    with page.expect_download() as download:
        page.get_by_role("link", name="Export the log").click()
    download.value.save_as(tmp_path / "battle.jsonl")
    verified = server.run("verify", tmp_path / "battle.jsonl", "--receipt", receipt)
    assert verified.returncode == 0, verified.stdout + verified.stderr
    assert "matches the receipts" in verified.stdout.lower()

    follow("Lab")
    page.get_by_label("Trials").fill("2000")
    page.get_by_role("button", name="Run a simulation").click()
    expect(page.locator("#progress svg.chart").first).to_be_visible(timeout=60_000)
    expect(page.locator("#progress")).to_contain_text("2,000 trials")


def test_an_attack_left_halfway_is_finished_after_the_server_restarts(server):
    server.start()
    token = server.token("alice")

    def call(path, body=None):
        return server.request(f"/api/v1/{path}", body, token=token)[1]

    army = call("armies/", {"name": "Red", "units": [marines(10)]})["id"]
    battle = f"battles/{call('battles/', {'armies': [army, army], 'dice': 'typed'})['id']}/"
    shot = {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 12, "entries": [{"count": 13}]}
    waiting = call(f"{battle}actions/", shot)["pending"]

    server.restart()
    assert call(battle)["pending"] == waiting
    answer = {"kind": "answer", "entries": [{"count": 7}, {"count": 2}]}
    assert call(f"{battle}actions/", answer)["event"]["casualties"] == 2
