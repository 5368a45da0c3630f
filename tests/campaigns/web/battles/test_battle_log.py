from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from playwright.sync_api import expect

from campaigns.narration import narrate
from campaigns.services.battles import battle_story, battles
from campaigns.services.battles.battle_story import Story
from tests.campaigns.test_random_battles import play, start
from tests.support.battles import army_of, client_of, log_in

SHOT = {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 12}


class Reader:
    """One player, who runs both sides."""

    def __init__(self, user):
        self.user, self.client = user, client_of(user)
        self.id = battles.start(user, [army_of(user, "Red").pk, army_of(user, "Blue").pk]).id
        self.log = f"/battles/{self.id}/log/"

    def act(self, command, **more):
        return battles.act(self.user, self.id, command | more).seq

    def story(self, query=""):
        return self.client.get(f"/api/v1/battles/{self.id}/story/?{query}")

    def entries(self, query=""):
        return {entry["seq"]: entry for entry in self.story(query).json()}


@pytest.fixture
def reader(alice):
    return Reader(alice)


def test_a_correction_and_its_attack_link_to_each_other_across_pages(reader, monkeypatch):
    monkeypatch.setattr(battle_story, "LINES_A_PAGE", 3)
    shot = reader.act(SHOT, casualties=3)
    assert f"?correct={shot}&amp;unit=b1" in reader.client.get(reader.log).text
    mend = reader.act({"kind": "adjust", "unit": "b1", "models_left": 8, "corrects": shot})
    assert f'{mend}/">Corrected at event {mend}<' in reader.client.get(reader.log).text
    assert f'{shot}/">Corrects event {shot}<' in reader.client.get(f"{reader.log}?around={mend}").text
    assert (
        reader.entries(f"after={shot}")[mend]["text"]
        == "Event 3 was corrected for Blue Alpha. That left 8 models."
    )
    reader.act({"kind": "undo", "action": mend})
    assert reader.entries()[shot]["corrected_by"] == []


def test_a_units_entries_include_their_undoing_and_dropped_dice(reader):
    shot = reader.act(SHOT)
    undo = reader.act({"kind": "undo", "action": shot})
    began = reader.act(SHOT, dice="typed")
    reader.act({"kind": "answer", "entries": [{"faces": [5] * 20}]})
    dropped = reader.act({"kind": "cancel", "action": began})
    reader.act(SHOT, attacker="a2", target="b2", casualties=0)
    entries = reader.entries("unit=b1")
    assert list(entries) == [shot, undo, dropped]
    assert (entries[shot]["undone_by"], len(entries[shot]["working"][0]["faces"])) == (undo, 20)
    assert entries[dropped]["working"][0]["faces"] == [5] * 20
    assert reader.entries("turn=2") == {}


def test_a_note_sent_twice_appears_once_under_its_entry_as_text(reader):
    shot = reader.act(SHOT)
    for _ in range(2):
        sent = reader.client.post(
            f"{reader.log}{shot}/notes/?unit=a1", {"note": "<i>Cocked</i>", "seen": shot}
        )
    assert sent["Location"] == f"{reader.log}?unit=a1&around={shot}#event-{shot}"
    assert reader.client.get(sent["Location"]).text.count("&lt;i&gt;Cocked") == 1
    assert reader.entries()[shot]["notes"] == [{"seq": shot + 1, "author": "alice", "text": "<i>Cocked</i>"}]


def test_a_note_that_is_too_long_comes_back_to_be_shortened(reader):
    refused = reader.client.post(f"{reader.log}1/notes/", {"note": "x" * 2001})
    assert (refused.status_code, "x" * 2001 in refused.text) == (400, True)


def test_bad_filters_and_outsiders_are_refused(reader, bob):
    assert [reader.story(query).status_code for query in ("unit=z9", "turn=x", "after=-1")] == [400] * 3
    reader.client = client_of(bob)
    assert reader.story().status_code == 404
    assert reader.client.post(f"{reader.log}1/notes/", {"note": "Hello"}).status_code == 404


def test_a_longer_log_costs_no_more_queries_and_only_its_page_is_narrated(reader, monkeypatch):
    monkeypatch.setattr(battle_story, "LINES_A_PAGE", 5)
    narrated, queries = [], []
    monkeypatch.setattr(
        battle_story, "narrate", lambda e, names: narrated.append(len(e)) or narrate(e, names)
    )
    for _ in range(2):
        for _ in range(20):
            reader.act({"kind": "score", "side": 0, "points": 1})
        with CaptureQueriesContext(connection) as made:
            assert reader.client.get(reader.log).status_code == 200
        queries.append(len(made))
    assert (queries[0], narrated) == (queries[1], [5, 5])


def test_a_battle_read_in_pages_as_it_grows_is_told_as_it_is_in_one_piece(alice, bob, monkeypatch):
    monkeypatch.setattr(battle_story, "LINES_A_PAGE", 3)
    chance = Random(1)
    battle_id = start(chance, (alice, bob))
    for _ in play(chance, (alice, bob), battle_id):
        story = Story(battles.get(alice, battle_id))
    whole = narrate(battles.events(alice, battle_id), story.names)
    paged = [line for number in range(story.page().pages) for line in story.page(number=number + 1).lines]
    assert len(paged) > 20
    assert paged == [whole[line.seq - 1] for line in paged]


def test_the_replay_steps_and_plays_in_place_and_skips_bookkeeping(page, live_server, reader):
    reader.act(SHOT, casualties=2)
    reader.act({"kind": "note", "note": "Lunch"})
    last = reader.act(SHOT, attacker="a2", casualties=1, target="b2")
    log_in(page, reader.user, live_server.url)
    page.goto(f"{live_server.url}{reader.log}1/")
    page.evaluate("window.stayed = true")
    page.get_by_role("slider").press("ArrowRight")
    expect(page.locator("#armies")).to_contain_text("Blue Alpha 8/10")
    expect(page.get_by_role("slider")).to_be_focused()
    page.get_by_role("link", name="Back").press("Enter")
    expect(page.locator("#armies")).to_contain_text("Blue Alpha 10/10")
    page.get_by_role("button", name="Play").press("Space")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    expect(page.locator("#replay-step")).to_contain_text("Step 3 of 3")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    assert page.url.endswith(f"/log/{last}/")
    assert page.evaluate("window.stayed && document.documentElement.scrollWidth <= 360")
    page.get_by_role("link", name="Find it in the log").click()
    entry = page.locator(f"#event-{last}")
    entry.locator("summary").click()
    entry.get_by_role("textbox").fill("A lucky shot")
    entry.get_by_role("button", name="Add note").click()
    expect(entry.locator(".remark")).to_have_text("alice A lucky shot")
