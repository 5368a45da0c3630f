"""What 1.1.0 froze besides the usual files: every built-in rule in play, and its new kinds of file."""

import json
import sqlite3
from contextlib import closing
from functools import cache

import pytest
from msgspec.structs import replace

from campaigns.ledger.audit.export import audit
from rules.core.rule_shapes import RuleEffect
from rules.reading import read_ruleset
from rules.special.built_in import library_of
from tests.compatibility.corpus import FROZEN, logs_in, unpacked
from tests.compatibility.mistakes import mistakes_in, playing_by, plays_otherwise
from tests.compatibility.rule_logs import UNPLAYED
from tests.compatibility.test_stored import lost, record_of
from tests.compatibility.war import MISSION, TAUGHT

FOLDER = FROZEN / "1.1.0"
LIBRARY = library_of(2, ())
PLAYED = [rule for rule in LIBRARY.rules if rule.status == "played"]
NOT_PLAYED = [rule for rule in LIBRARY.rules if rule.status != "played"]
MISSIONS = ["supply-drop", "signal-towers", "body-count", "the-black-box", "hold-the-gate", "ring-of-fire"]
CHANGES_NOTHING = {
    # No code reads this trait.
    "Skyborne": ["without skyborne"],
    # These two change only the words of a question.
    "Subterranean Assault": ["without stops_short"],
    "Inertial Guidance System": ["without stops_short"],
    # A unit that comes only by Deep Strike may come by it.
    "Monolith Deep Strike": ["without Deep Strike"],
    # Every face is at least 1.
    "Always Wounds": ["wounds_on with set 0"],
    # Strikedown is a reminder.
    "Assail": ["witchfire with no Strikedown"],
    # It rolls neither to hit nor to wound, and allows no save that cover adds to.
    "Psychic Shriek": [
        f"witchfire with {what}" for what in ("s 0", "s 2", "no Always Hits", "no Ignores Cover")
    ],
}
"""The mistakes that no battle can show."""


@cache
def logs_by_rule():
    found = {}
    for log in logs_in(FOLDER / "special-rules.jsonl.gz"):
        found.setdefault(json.loads(log[0])["seats"][0]["army"], []).append(log)
    return found


def events_of(log):
    return list(map(json.loads, log[1:]))


def rules_listed(log):
    units = [pin["unit"] for pin in json.loads(log[1])["setup"]["units"]]
    models = [model for unit in units for model in unit["models"]]
    return {rule for bearer in (*units, *models) for rule in bearer.get("rules", ())}


def test_no_built_in_rule_is_missing_from_the_logs():
    logs = logs_by_rule()
    listed = {name: set().union(*map(rules_listed, logs[name])) for name in logs}
    assert [rule.name for rule in PLAYED if rule.name not in listed.get(rule.name, ())] == []
    assert [rule.name for rule in NOT_PLAYED if rule.name not in listed[UNPLAYED]] == []


@pytest.mark.parametrize("rule", PLAYED, ids=lambda rule: rule.name)
def test_leaving_out_part_of_a_rule_or_changing_a_number_fails_the_audit(rule):
    logs, unnoticed = list(logs_by_rule()[rule.name]), []
    for mistake in mistakes_in(rule, LIBRARY):
        with playing_by(2, mistake.rule):
            log = next(filter(plays_otherwise, logs), None)
        if log is None:
            unnoticed.append(mistake.told)
        else:
            # The logs are in the order of the mistakes, so the next one is likeliest to show here or later.
            logs = logs[logs.index(log) :] + logs[: logs.index(log)]
    assert unnoticed == CHANGES_NOTHING.get(rule.name, [])


def test_giving_an_effect_to_a_rule_that_had_none_fails_the_audit():
    log, unnoticed = logs_by_rule()[UNPLAYED][0], []
    for rule in NOT_PLAYED:
        with playing_by(2, replace(rule, effects=(RuleEffect(stat="bs", add=1),), question="", aura=None)):
            if not plays_otherwise(log):
                unnoticed.append(rule.name)
    assert unnoticed == []


def test_changing_nothing_by_the_same_means_passes_the_audit():
    with playing_by(2, LIBRARY.find("Prescience")):
        assert all(audit(log).sound for log in logs_by_rule()["Prescience"])


def test_each_built_in_mission_is_played_to_its_end_and_scored():
    battles = list(map(events_of, logs_in(FOLDER / "missions.jsonl.gz")))
    assert [events[0]["setup"]["mission"]["slug"] for events in battles] == MISSIONS
    for events in battles:
        ended = next(event for event in events if event["type"] == "battle_ended")
        assert sum(ended["change"]["outcome"]["points"]) > 0


def test_each_default_honour_scar_and_item_is_on_a_unit_that_shoots_and_is_shot_at():
    campaign, battle, _ = logs_in(FOLDER / "war.jsonl.gz")
    commands = [event.get("command", {}) for event in events_of(campaign)]
    entries = next(command["entries"] for command in commands if command.get("kind") == "set_growth")
    opening, *events = events_of(battle)
    shots = [event["command"] for event in events if event.get("command", {}).get("kind") == "shoot"]
    acted = {shot["attacker"] for shot in shots} & {shot["target"] for shot in shots}
    units = [pin["unit"] for pin in opening["setup"]["units"] if pin["id"] in acted]
    borne = {rule for unit in units for rule in unit.get("rules", ())}
    assert {entry["table"] for entry in entries} == {"honour", "scar", "item"}
    assert {f"{entry['rule']['name']} ({entry['table']})" for entry in entries} - borne == set()


def test_every_table_has_rows_but_those_of_running_jobs(tmp_path):
    (path := tmp_path / "copy").write_bytes(unpacked(FOLDER / "fluffhammer.sqlite3.gz"))
    with closing(sqlite3.connect(path)) as database:
        ours = "SELECT name FROM sqlite_master WHERE type = 'table' AND name LIKE 'campaigns_%'"
        tables = [name for (name,) in database.execute(ours)]
        empty = [name for name in tables if not database.execute(f"SELECT 1 FROM {name}").fetchone()]
    assert "campaigns_webhook" in tables
    assert sorted(empty) == ["campaigns_chunk", "campaigns_worker"]


def test_an_archive_is_imported_with_its_standings_posts_and_pictures(api, alice):
    record, client = record_of(FOLDER), api(alice)
    archive = (FOLDER / "war.zip").read_bytes()
    imported = client.generic("POST", "/api/v1/campaigns/import/", archive, "application/zip")
    assert imported.status_code == 201, imported.json()
    route, answers = record["war"]["route"], record["answers"][record["campaign"]["token"]]
    for part in ("standings/", "standings/teams/", "territories/", "costs/"):
        assert lost(answers[route + part], client.get(f"/api/v1/{route}{part}").json()) == []
    [post] = client.get(f"/api/v1/{route}posts/").json()
    assert (post["title"], post["text"]) == ("The ford", "We **held**.")
    [photograph] = post["photographs"]
    assert client.get(f"/api/v1/{route}pictures/{photograph['picture']['id']}/").status_code == 200


def test_a_mission_file_gives_the_same_mission(api, alice):
    file = json.loads((FOLDER / "mission.json").read_bytes())
    slug = api(alice).post("/api/v1/missions/", file).json()["slug"]
    again = api(alice).get(f"/api/v1/missions/{slug}/export/json/").json()
    assert lost(MISSION, file) == lost(file | {"slug": slug}, again) == []


def test_a_ruleset_file_gives_the_same_taught_rules():
    [rule] = read_ruleset(json.loads((FOLDER / "taught-ruleset.json").read_bytes())["ruleset"]).special_rules
    [effect] = rule.effects
    assert (rule.name, effect.roll, effect.reroll, effect.when.within) == (TAUGHT["name"], "hit", "ones", 12)
