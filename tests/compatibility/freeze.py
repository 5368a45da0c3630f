"""Freezes what this release stores: `python -m tests.compatibility.freeze NAME`.

A release that adds an event type or changes a format adds a folder. No folder is ever made again.
"""

import gzip
import hashlib
import json
import random
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from urllib.parse import urlencode

from campaigns.ledger.replay import BATTLE
from rules.battle.autoplay import next_command
from rules.core.shapes import plain
from tests.compatibility.corpus import FROZEN
from tests.compatibility.recorder import scripted
from tests.compatibility.rule_logs import every_rule
from tests.compatibility.scenarios.additions import MISSIONS
from tests.compatibility.season import PASSWORD, Player, play_season, run_jobs
from tests.compatibility.war import War, adopted_campaign
from tests.support.chat import mock_chat
from tests.support.processes import ROOT, Server
from tests.support.random_play import RULESETS, random_command

TRIES = 400
KEYED_SHOT = {"kind": "shoot", "attacker": "a3", "target": "b3", "range": 12, "ask": False}
KEY = {"Idempotency-Key": "sent-before-the-upgrade"}
RULE_TEXTS = {"Our Own Rule": 'It counts as "scoring",\nand never runs.'}
CATALOGUE = (ROOT / "tests/fixtures/rosters/stores.cat").read_bytes()


def start(red, blue, **terms):
    path = f"battles/{red('battles/', {'armies': [red.starter(0), blue.starter(1)], **terms})['id']}/"
    blue(f"{path}accept/", {})
    return path


def caught_up(player, path, battle=None):
    logged = player(f"{path}events/?after={battle.progress.seq if battle else 0}")
    return BATTLE.replay((json.dumps(entry["event"]) for entry in logged), battle)


def play_out(players, path, chance):
    battle = caught_up(players[0], path)
    while command := next_command(battle, chance):
        players[battle.board.clock.side](f"{path}actions/", plain(command))
        battle = caught_up(players[0], path, battle)


def play_wildly(players, path, chance):
    """Many of these commands are refused, which stores nothing."""

    def attempt(player, command):
        player.server.request(f"/api/v1/{path}actions/", command, token=player.token)

    battle = None
    for _ in range(TRIES):
        battle = caught_up(players[0], path, battle)
        player = players[battle.board.clock.side] if chance.random() < 0.7 else chance.choice(players)
        if (command := random_command(chance, battle))["kind"] not in ("finish", "abandon"):
            attempt(player, command)
    while players[0](path)["pending"]:
        for player in players:
            attempt(player, {"kind": "answer", "entries": [{"auto": True}]})
    attempt(players[0], {"kind": "finish"})


def friendlies(red, blue):
    """One played out by the engine, some played at random, one abandoned and one left in mid-attack."""
    chance = random.Random(1)
    paths = [start(red, blue, ruleset=ruleset) for ruleset in ({}, *RULESETS, {}, {})]
    lawful, *wild, abandoned, paused = paths
    play_out((red, blue), lawful, chance)
    for path in wild:
        play_wildly((red, blue), path, chance)
    red.act(abandoned, "undo", action=red.act(abandoned, "finish")["event"]["seq"])  # It takes a second seed.
    for request in red(abandoned)["requests"]:
        blue.act(abandoned, "consent", request=request["seq"], agree=True)
    red.act(abandoned, "abandon")
    red(f"{paused}actions/", KEYED_SHOT, headers=KEY)
    red.act(paused, "shoot", attacker="a1", target="b1", range=12, dice="typed")
    return paths


def send_a_form(server):
    """A page's form is remembered for an hour, in a table of its own."""
    token = "f" * 32
    form = urlencode({"csrfmiddlewaretoken": token, "username": "red", "password": PASSWORD}).encode()
    headers = {"Content-Type": "application/x-www-form-urlencoded", "Cookie": f"csrftoken={token}"}
    assert server.request("/login/", form, headers=headers)[0] == 200


def lasting(answer):
    """Returns it without markup, and without what a job says of the workers that are running just now."""
    if isinstance(answer, list):
        return list(map(lasting, answer))
    if not isinstance(answer, dict):
        return answer
    passing = ("workers", "warning") if "workers" in answer else ()
    return {
        field: lasting(value)
        for field, value in answer.items()
        if field not in passing and not field.endswith("html")
    }


def stock(server, chat):
    """The files to keep, and what the API says of all that is stored, by the player who asked."""
    organizer, *players = (
        Player.signed_up(server, name) for name in ("warden", "red", "blue", "green", "gold")
    )
    red, blue, green, _ = players
    campaign = play_season(organizer, players)
    battles = friendlies(red, blue)
    jobs = run_jobs(organizer, campaign)
    red.upload("catalogues/", "stores.cat", CATALOGUE)
    organizer(f"{campaign}dice/")  # Its counts are stored when they are first asked for.
    war = War(organizer, players, chat)
    war.play()
    adopted = adopted_campaign(organizer, (FROZEN / "1.0.0/campaign.jsonl.gz").read_bytes())
    send_a_form(server)
    green("account/delete/", {"password": PASSWORD})

    starter = red(f"armies/{red.starter(1)}/export/json/")
    army = f"armies/{red('armies/', starter | {'rule_texts': RULE_TEXTS})['id']}/"
    rules = next(f"rulesets/{one['id']}/" for one in organizer("rulesets/") if one["name"] == "Club rules")
    seats = [
        member["seat"]
        for member in organizer(campaign)["members"]
        if member["seat"] != organizer(campaign)["your_seat"]
    ]
    fought = [f"battles/{game['battle']}/" for game in organizer(f"{campaign}games/") if game["battle"]]
    of_campaign = [
        "",
        "games/",
        "standings/",
        "territories/",
        *(f"members/{seat}/records/" for seat in seats),
    ]
    routes = {
        organizer: [
            *(campaign + route for route in of_campaign),
            *fought,
            *jobs,
            f"{rules}versions/1/",
            rules,
            *war.routes,
        ],
        red: [army, "armoury/?q=Carbine", *battles, f"{battles[1]}?at=110"],
    }
    logs = {
        name: organizer(f"{route}log/")
        for name, route in (("campaign", campaign), ("war", war.route), ("adopted", adopted))
    }
    logs |= {f"battle-{number}": red(f"{path}log/") for number, path in enumerate(battles, 1)}
    files = {f"{name}.jsonl.gz": packed(log) for name, log in logs.items()}
    files |= {
        f"army.{form}": as_bytes(red(f"{army}export/{form}/")) for form in ("json", "toml", "csv", "xlsx")
    }
    files["ruleset.json"] = as_bytes(organizer(f"{rules}versions/2/export/json/"))
    files["taught-ruleset.json"] = as_bytes(organizer(f"{war.ruleset}versions/2/export/json/"))
    files["mission.json"] = as_bytes(organizer(f"{war.mission}export/json/"))
    files["war.zip"] = organizer(f"{war.route}archive/")
    return files, {
        "war": {
            "route": war.route,
            "calendar": war.calendar,
            "pictures": {route: hashlib.sha256(organizer(route)).hexdigest() for route in war.pictures},
        },
        "login": {"username": "red", "password": PASSWORD},
        "paused": {"token": red.token, "route": battles[-1]},
        "campaign": {"token": organizer.token, "route": campaign},
        "answers": {
            player.token: {route: lasting(player(route)) for route in mine} for player, mine in routes.items()
        },
    }


def as_bytes(answer):
    return answer if isinstance(answer, bytes) else json.dumps(answer, indent=1).encode()


def packed(content):
    return gzip.compress(content, mtime=0)


def write_folder(folder, files):
    folder.mkdir(parents=True)
    for file, content in files.items():
        (folder / file).write_bytes(content)
    sums = (f"{hashlib.sha256(content).hexdigest()}  {file}\n" for file, content in sorted(files.items()))
    (folder / "SHA256SUMS").write_text("".join(sums))


def main(name):
    folder = FROZEN / name
    if folder.exists():
        sys.exit(f"{name} is frozen already. Choose a new name.")
    with tempfile.TemporaryDirectory() as scratch, closing(Server(Path(scratch))) as server:
        with mock_chat() as chat:
            files, record = stock(server.start(FLUFFHAMMER_WEBHOOK_HOSTS=chat.host), chat)
        server.stop()
        backup, copy = Path(scratch, "backup"), Path(scratch, "copy")
        assert server.run("backup", backup).returncode == 0
        with closing(sqlite3.connect(server.data_dir / "fluffhammer.sqlite3")) as database:
            database.execute("VACUUM INTO ?", [str(copy)])
        files |= {"league.backup": backup.read_bytes(), "fluffhammer.sqlite3.gz": packed(copy.read_bytes())}
    missions = (scripted(one, f"mission {one.mission.slug}") for one in MISSIONS)
    files |= {"missions.jsonl.gz": packed(b"".join(missions)), "special-rules.jsonl.gz": packed(every_rule())}
    files["record.json.gz"] = packed(as_bytes(record))
    write_folder(folder, files)


if __name__ == "__main__":
    main(*sys.argv[1:])
