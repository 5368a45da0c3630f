import gzip
import os
import sqlite3
import subprocess
import zoneinfo
from contextlib import closing

import pytest
from django.core.exceptions import ImproperlyConfigured

from campaigns.services import outages
from fluffhammer import environment
from tests.support import processes
from tests.support.processes import COMMAND, run_command, wait_for


def test_zones_come_from_the_package_and_one_that_django_would_crash_on_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("FLUFFHAMMER_TIME_ZONE", "Europe/London")
    assert (environment.time_zone(), zoneinfo.TZPATH) == ("Europe/London", ())
    monkeypatch.setattr(environment, "SYSTEM_ZONES", tmp_path)
    with pytest.raises(ImproperlyConfigured, match="does not know Europe/London"):
        environment.time_zone()


def test_a_damaged_page_is_named_with_its_cure(tmp_path):
    path = tmp_path / "club.sqlite3"
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE units (name)")
    path.write_bytes(path.read_bytes()[:4096] + b"x" * 4096)
    with closing(sqlite3.connect(path)) as database, pytest.raises(sqlite3.DatabaseError) as failure:
        database.execute("SELECT * FROM units")
    assert outages.explain(failure.value) == outages.DAMAGED


def test_the_check_finds_a_damaged_page_and_points_to_the_backups(cli, tmp_path):
    path = tmp_path / "club.sqlite3"
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE units (name)")
    assert cli("manage", "check", DATABASE_URL=f"sqlite:///{path}").returncode == 0
    path.write_bytes(path.read_bytes()[:4096] + b"x" * 4096)
    checked = cli("manage", "check", DATABASE_URL=f"sqlite:///{path}")
    assert (checked.returncode, "is damaged" in checked.stderr, "backup" in checked.stderr) == (1, True, True)


def test_the_health_check_names_damage_that_comes_while_serving(server):
    server.start()
    assert server.request("/healthz")[0] == 200
    path = server.data_dir / "fluffhammer.sqlite3"
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        (page,) = database.execute("SELECT rootpage FROM sqlite_master WHERE name LIKE '%_army'").fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"x" * 4096)
    wait_for(lambda: server.request("/healthz")[0] == 503, "the damage to be seen")
    assert server.request("/healthz")[1]["detail"] == outages.DAMAGED


@pytest.mark.posix
def test_a_read_only_data_folder_can_be_backed_up(tmp_path):
    data, file = tmp_path / "data", tmp_path / "backup.gz"
    assert run_command(data, "adduser", "alice", "--token").returncode == 0
    for path in (*data.iterdir(), data):
        path.chmod(0o500)
    bound = ["setpriv", "--bounding-set=-dac_override"] * (os.geteuid() == 0)  # Root may write anywhere.
    assert subprocess.run([*bound, "touch", data / "new"], capture_output=True).returncode
    command = [*bound, *COMMAND, "backup", file]
    made = subprocess.run(command, env=processes.environment(data), capture_output=True)
    assert made.returncode == 0, made.stderr
    assert b'"alice"' in gzip.decompress(file.read_bytes())
