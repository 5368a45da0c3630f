"""Backup and restore, with the real commands."""

import gzip
import json
import sqlite3
import stat
import threading
from contextlib import closing

import pytest
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from tests.support.game import marines
from tests.support.pictures import upload
from tests.support.processes import Server, run_command

SHOT = {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 24}


def caller(server, token):
    def call(path, body=None):
        status, answer = server.request(f"/api/v1/{path}", body, token=token)
        assert status < 300, answer
        return answer

    return call


def rows_of(backup):
    return gzip.decompress(backup.read_bytes()).splitlines()[1:]


@pytest.fixture(scope="module")
def backed_up(tmp_path_factory):
    """Taken while a player keeps writing notes. Gives the file, a token, a battle, its heads, a picture."""
    folder = tmp_path_factory.mktemp("backed-up")
    with closing(Server(folder)) as server:
        server.start()
        token = server.token("alice")
        call = caller(server, token)
        army = call("armies/", {"name": "Z\u00fcrich", "points": 12.5, "units": [marines(10)]})["id"]
        call("missions/", {"name": "Club night"})
        campaign = f"campaigns/{call('campaigns/', {'name': 'Winter Campaign'})['id']}/"
        badge = f"/api/v1/{campaign}members/{call(f'{campaign}members/', {'name': 'Ada'})['seat']}/badge/"
        form, kind = encode_multipart(BOUNDARY, {"file": upload()}), {"Content-Type": MULTIPART_CONTENT}
        url = server.request(badge, form, token=token, method="PUT", headers=kind)[1]["badge"]["url"]
        picture = url, server.request(url, token=token)
        battle = f"battles/{call('battles/', {'armies': [army, army]})['id']}/"
        heads, done = [call(f"{battle}actions/", SHOT)["head"]], threading.Event()

        def keep_writing():
            while not done.wait(0.02):
                heads.append(call(f"{battle}actions/", {"kind": "note", "note": "Still here"})["head"])

        writer = threading.Thread(target=keep_writing)
        writer.start()
        made = server.run("backup", folder / "league.backup")
        done.set()
        writer.join()
        assert made.returncode == 0, made.stderr
    return folder / "league.backup", token, battle, heads, picture


def test_a_backup_is_private(backed_up):
    assert stat.S_IMODE(backed_up[0].stat().st_mode) == 0o600


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_a_restored_battle_has_the_same_head_and_plays_on_from_the_same_seed(
    backed_up, server, database, request
):
    backup, token, battle, heads, (url, picture) = backed_up
    variables = {"DATABASE_URL": request.getfixturevalue("postgres").url} if database == "postgres" else {}
    again = server.data_dir.parent / "again.backup"
    for command, path in (("restore", backup), ("backup", again)):
        done = run_command(server.data_dir, command, path, **variables)
        assert done.returncode == 0, done.stderr
    tables = [sorted(map(json.loads, rows_of(file)), key=canonical) for file in (backup, again)]
    assert tables[0] == tables[1]

    server.start(**variables)
    call = caller(server, token)
    assert call(battle)["head"] in heads
    assert (server.request(url, token=token), picture[1][8:12]) == (picture, b"WEBP")
    assert call("missions/")[-1]["name"] == "Club night"
    for command in ({"kind": "next_turn"}, SHOT | {"attacker": "b1", "target": "a1"}, {"kind": "finish"}):
        call(f"{battle}actions/", command)
    checks = call(f"{battle}audit/")["streams"][0]["checks"]
    assert {checks[name]["status"] for name in ("chain", "dice", "rules", "stored_state")} == {"passed"}


def canonical(row):
    return json.dumps(row, sort_keys=True)


def test_a_damaged_backup_restores_nothing_and_a_full_install_is_never_overwritten(backed_up, tmp_path):
    whole, data = backed_up[0], tmp_path / "data"
    (tmp_path / "cut").write_bytes(whole.read_bytes()[:-6])
    (tmp_path / "text").write_text("hello")
    (tmp_path / "row").write_bytes(
        gzip.compress(gzip.decompress(whole.read_bytes()).replace(b"\n[", b"\n[0,"))
    )
    causes = {"cut": "cut off", "row": "damaged", "text": "not a backup", "missing": "cannot be read"}
    for name, cause in causes.items():
        refused = run_command(data, "restore", tmp_path / name)
        assert (refused.returncode, cause in refused.stderr) == (2, True), refused.stderr
    assert "nothing to back up" in run_command(data, "backup", tmp_path / "empty").stderr
    assert run_command(data, "restore", whole).returncode == 0
    assert "not empty" in run_command(data, "restore", whole).stderr


def test_sqlite_is_backed_up_before_a_migration(backed_up, tmp_path):
    data = tmp_path / "data"
    run_command(data, "restore", backed_up[0])
    assert not list(data.glob("backups/*"))
    with closing(sqlite3.connect(data / "fluffhammer.sqlite3")) as database, database:
        database.execute("DROP TABLE django_session")
        database.execute("DELETE FROM django_migrations WHERE app = 'sessions'")
    assert run_command(data, "adduser", "bob", "--token").returncode == 0
    (kept,) = data.glob("backups/*")
    assert rows_of(kept) == rows_of(backed_up[0])
