import os
import subprocess
import sys

import pytest

from fluffhammer.console import CommandError, one_line, reading
from rules.errors import BadInput
from tests.support.processes import COMMAND, environment, free_port


def test_building_the_help_loads_nothing_heavy_and_makes_no_folder(tmp_path):
    script = (
        "import sys, fluffhammer.cli as c; c.main([]); print({'django', 'celery', 'numpy'} & {*sys.modules})"
    )
    ran = subprocess.run(
        [sys.executable, "-c", script], env=environment(tmp_path / "data"), capture_output=True, text=True
    )
    assert "adduser" in ran.stderr
    assert ran.stdout == "set()\n"
    assert not (tmp_path / "data").exists()


def test_bad_input_names_the_file_the_place_and_the_cause(tmp_path):
    (tmp_path / "army.json").write_text("{}")
    blamed = pytest.raises(CommandError, match=r"army\.json: units: is required$")
    with blamed, reading(str(tmp_path / "army.json")):
        raise BadInput("units", "is required")


@pytest.mark.parametrize(("name", "cause"), [("gone", "no such file"), (".", "directory"), ("big", "limit")])
def test_a_file_that_cannot_be_read_says_why(tmp_path, monkeypatch, name, cause):
    monkeypatch.setattr("fluffhammer.console.MAX_UPLOAD_BYTES", 4)
    (tmp_path / "big").write_text("12345")
    with pytest.raises(CommandError, match=cause), reading(str(tmp_path / name)):
        pass


def test_text_from_a_file_cannot_drive_the_terminal():
    assert one_line("Kâl\n\x1b[2J") == r"Kâl\n\x1b[2J"


def test_a_closed_pipe_ends_a_command_quietly(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    ran = subprocess.run(
        [*COMMAND, "manage", "version"], env=environment(tmp_path), stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert (ran.returncode, ran.stderr) == (141, b"")


def test_adduser_migrates_checks_the_password_and_refuses_a_taken_name(cli):
    weak = cli("adduser", "Åsa", stdin="short\n")
    assert weak.returncode == 2
    assert "too short" in weak.stderr
    added = cli("adduser", "Åsa", "--admin", stdin="a long enough one\n", PYTHONIOENCODING="ascii")
    assert added.stdout == "Added \\xc5sa, a site admin.\n"
    again = cli("adduser", "åsa", "--token")
    assert (again.returncode, again.stderr) == (2, 'The name "åsa" is taken.\n')


def test_a_database_that_is_down_is_one_line_with_no_password(cli):
    ran = cli(
        "adduser", "alice", "--token", DATABASE_URL=f"postgres://me:hunter2@127.0.0.1:{free_port()}/campaign"
    )
    assert ran.returncode == 2
    assert ran.stderr.startswith("Cannot use the database campaign: ")
    assert ran.stderr.count("\n") == 1
    assert "hunter2" not in ran.stderr
