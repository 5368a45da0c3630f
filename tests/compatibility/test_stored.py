"""What a release stored opens whole today. If one of these fails, mend the code and never the files."""

import hashlib
import json
from typing import get_args

import pytest

from campaigns.ledger.audit.export import audit
from rules.battle import commands as battle_commands
from rules.battle.events import BattleEvent
from rules.campaign import commands as campaign_commands
from rules.campaign.events import CampaignEvent
from rules.reading import read_ruleset
from tests.compatibility.corpus import FROZEN, unpacked
from tests.compatibility.freeze import KEY, KEYED_SHOT
from tests.compatibility.season import Player, play_season
from tests.support.processes import run_command

RELEASES = sorted(folder for folder in FROZEN.iterdir() if not folder.name.startswith("revision-"))
LOGS = sorted(FROZEN.glob("*/*.jsonl.gz"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def test_a_released_migration_is_never_edited():
    text = (FROZEN.parents[2] / "campaigns/migrations/0001_initial.py").read_text("utf-8")
    assert hashlib.sha256(text.encode()).hexdigest().startswith("52d98b40868ef805370d979403007eaf")


def record_of(release):
    return json.loads(unpacked(release / "record.json.gz"))


def lost(then, now, place=""):
    """The places where an earlier answer no longer holds. New fields are welcome."""
    if isinstance(then, dict) and isinstance(now, dict):
        return [at for key in then for at in lost(then[key], now.get(key, ...), f"{place}.{key}")]
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return [
            at for n, pair in enumerate(zip(then, now, strict=True)) for at in lost(*pair, f"{place}.{n}")
        ]
    return [] if then == now else [place]


def headers_and_events(log):
    """A header may gain fields, but an event stays the same to the byte."""
    return [json.loads(line) if line.startswith(b'{"format"') else line for line in log.splitlines()]


def check_whole(server, release):
    record = record_of(release)
    for token, answers in record["answers"].items():
        player = Player(server, token)
        assert [at for route, then in answers.items() for at in lost(then, player(route), route)] == []
    if war := record.get("war"):
        organizer = Player(server, record["campaign"]["token"])
        assert {route: hashlib.sha256(organizer(route)).hexdigest() for route in war["pictures"]} == war[
            "pictures"
        ]
        assert b"DTSTART:21000328T180000Z" in server.request(war["calendar"])[1]
        assert organizer(f"{war['route']}webhook/")["service"] == "discord"
    player = Player(server, Player(server, None)("login/", record["login"])["token"])
    paused = record["paused"]["route"]
    assert player(f"{paused}actions/", KEYED_SHOT, headers=KEY)["seq"] < player(paused)["seq"]
    while player(paused)["pending"]:
        player.act(paused, "answer", entries=[{"auto": True}])
    player.act(paused, "finish")
    checks = player(f"{paused}audit/")["streams"][0]["checks"]
    assert {checks[name]["status"] for name in ("chain", "dice", "rules", "stored_state")} == {"passed"}
    organizer, campaign = Player(server, record["campaign"]["token"]), record["campaign"]["route"]
    logs = (unpacked(release / "campaign.jsonl.gz"), organizer(f"{campaign}log/"))
    assert lost(*map(headers_and_events, logs)) == []
    assert organizer.act(campaign, "open_round")["games"]


@pytest.mark.parametrize("folder", sorted(FROZEN.iterdir()), ids=lambda folder: folder.name)
def test_the_files_are_as_they_were_frozen(folder):
    files = (path for path in sorted(folder.iterdir()) if path.name != "SHA256SUMS")
    sums = [f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}" for path in files]
    assert sums == (folder / "SHA256SUMS").read_text().splitlines()


def test_every_type_of_event_and_kind_of_command_is_frozen():
    seen = {"battle": set(), "campaign": set()}
    for log in LOGS:
        for line in map(json.loads, unpacked(log).splitlines()):
            if "format" in line:
                stream = seen[line["kind"]]
            else:
                stream |= {line["type"], line.get("command", {}).get("kind")}
    for name, events, commands in (
        ("battle", BattleEvent, battle_commands),
        ("campaign", CampaignEvent, campaign_commands),
    ):
        types = {shape.__struct_config__.tag for shape in get_args(events)}
        assert (types | set(commands.KINDS)) - seen[name] == set()


@each_release
def test_a_database_opens_and_play_goes_on_in_it(release, server):
    server.data_dir.mkdir()
    (server.data_dir / "fluffhammer.sqlite3").write_bytes(unpacked(release / "fluffhammer.sqlite3.gz"))
    assert server.start().run("manage", "rebuild").returncode == 0
    check_whole(server, release)


@each_release
@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_a_backup_is_restored_and_play_goes_on_in_it(release, server, database, request):
    variables = {"DATABASE_URL": request.getfixturevalue("postgres").url} if database == "postgres" else {}
    restored = run_command(server.data_dir, "restore", release / "league.backup", **variables)
    assert restored.returncode == 0, restored.stderr
    check_whole(server.start(**variables), release)


@pytest.mark.parametrize("log", LOGS, ids=lambda log: f"{log.parent.name}/{log.name}")
def test_an_exported_log_passes_its_audit_with_the_rules_run_again(log):
    report = audit(unpacked(log).splitlines())
    assert report.findings == []
    # A release keeps battles that are still being played, whose dice cannot be checked yet.
    checks = ("chain", "rules") if log.parent in RELEASES else ("chain", "rules", "dice")
    assert {stream.checks[check].status for stream in report.streams for check in checks} == {"passed"}


@each_release
def test_an_exported_campaign_is_imported_with_the_same_standings(release, api, alice):
    record, export = record_of(release), (release / "campaign.jsonl.gz").read_bytes()
    imported = api(alice).generic("POST", "/api/v1/campaigns/import/", export, "application/gzip")
    assert imported.status_code == 201, imported.json()
    token, route = record["campaign"]["token"], record["campaign"]["route"] + "standings/"
    assert lost(record["answers"][token][route], api(alice).get(f"/api/v1/{route}").json()) == []


@each_release
@pytest.mark.parametrize("form", ["json", "toml", "csv", "xlsx"])
def test_an_army_file_gives_the_same_army(release, form, cli):
    converted = json.loads(cli("convert", release / f"army.{form}", "--json").stdout)
    army = json.loads((release / "army.json").read_bytes())
    if form in ("csv", "xlsx"):
        army.pop("rule_texts", None)  # A spreadsheet has no place for them.
    assert lost(army, converted) == []


@each_release
def test_a_ruleset_file_gives_the_same_rules(release):
    ruleset = read_ruleset(json.loads((release / "ruleset.json").read_bytes())["ruleset"])
    assert (ruleset.hull_points, ruleset.pen_overrides) == ("every_hit", {"Boltgun": 3})


def test_a_program_for_the_first_release_still_runs_a_season(server):
    server.start()
    organizer, *players = (Player.signed_up(server, f"player{n}") for n in range(5))
    assert audit(organizer(f"{play_season(organizer, players)}log/").splitlines()).findings == []
