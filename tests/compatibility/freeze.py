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

from campaigns.ledger.replay import BATTLE
from rules.battle.autoplay import next_command
from rules.core.shapes import plain
from tests.compatibility.season import PASSWORD, Player, play_season, run_jobs
from tests.support.processes import ROOT, Server
from tests.support.random_play import RULESETS, random_command

FROZEN = Path(__file__).with_name("frozen")
TRIES = 400
KEYED_SHOT = {"kind": "shoot", "attacker": "a3", "target": "b3", "range": 12, "ask": False}
KEY = {"Idempotency-Key": "sent-before-the-upgrade"}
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


def load_catalogue(player):
    head = b'--cut\r\nContent-Disposition: form-data; name="file"; filename="stores.cat"\r\n\r\n'
    form = {"Content-Type": "multipart/form-data; boundary=cut"}
    player("catalogues/", head + CATALOGUE + b"\r\n--cut--\r\n", headers=form)


def lasting(answer):
    """Without what a job says of the workers that are running just now."""
    if isinstance(answer, dict) and "workers" in answer:
        return {field: value for field, value in answer.items() if field not in ("workers", "warning")}
    return answer


def stock(server):
    """The files to keep, and what the API says of all that is stored, by the player who asked."""
    organizer, *players = (
        Player.signed_up(server, name) for name in ("warden", "red", "blue", "green", "gold")
    )
    red, blue, green, _ = players
    campaign = play_season(organizer, players)
    battles = friendlies(red, blue)
    jobs = run_jobs(organizer, campaign)
    load_catalogue(red)
    organizer(f"{campaign}dice/")  # Its counts are stored when they are first asked for.
    green("account/delete/", {"password": PASSWORD})

    army, rules = f"armies/{red.starter(1)}/", f"rulesets/{organizer('rulesets/')[0]['id']}/"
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
        ],
        red: [army, "armoury/?q=Carbine", *battles, f"{battles[1]}?at=110"],
    }
    logs = {"campaign": organizer(f"{campaign}log/")}
    logs |= {f"battle-{number}": red(f"{path}log/") for number, path in enumerate(battles, 1)}
    files = {f"{name}.jsonl.gz": packed(log) for name, log in logs.items()}
    files |= {
        f"army.{form}": as_bytes(red(f"{army}export/{form}/")) for form in ("json", "toml", "csv", "xlsx")
    }
    files["ruleset.json"] = as_bytes(organizer(f"{rules}versions/2/export/json/"))
    return files, {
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
        files, record = stock(server.start())
        server.stop()
        backup, copy = Path(scratch, "backup"), Path(scratch, "copy")
        assert server.run("backup", backup).returncode == 0
        with closing(sqlite3.connect(server.data_dir / "fluffhammer.sqlite3")) as database:
            database.execute("VACUUM INTO ?", [str(copy)])
        files |= {"league.backup": backup.read_bytes(), "fluffhammer.sqlite3.gz": packed(copy.read_bytes())}
    files["record.json.gz"] = packed(as_bytes(record))
    write_folder(folder, files)


if __name__ == "__main__":
    main(*sys.argv[1:])
