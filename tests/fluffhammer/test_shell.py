import subprocess
import sys

import pytest

from fluffhammer import shell
from tests.support.processes import environment


@pytest.mark.parametrize(
    ("windows", "python", "typed"),
    [
        (False, "/home/my club/.venv/bin/python", "'/home/my club/.venv/bin/python'"),
        (True, r"C:\club\.venv\Scripts\python.exe", r"C:\club\.venv\Scripts\python.exe"),
        (True, r"C:\Users\Ann O'Dea\python.exe", r"""C:\Users\"Ann O'Dea"\python.exe"""),
    ],
)
def test_a_printed_command_is_quoted_for_the_platforms_shell(monkeypatch, windows, python, typed):
    monkeypatch.setattr(shell, "WINDOWS", windows)
    monkeypatch.setattr(sys, "executable", python)
    assert shell.command() == f"{typed} -m fluffhammer"


@pytest.mark.parametrize(
    ("windows", "typed"), [(False, ".venv/bin/fluffhammer"), (True, r".venv\Scripts\fluffhammer")]
)
def test_a_clones_command_is_named_from_its_own_folder(monkeypatch, tmp_path, windows, typed):
    monkeypatch.setattr(shell, "WINDOWS", windows)
    assert shell.public_command(tmp_path) == "fluffhammer"
    monkeypatch.setattr(sys, "prefix", str(tmp_path / ".venv"))
    assert shell.public_command(tmp_path) == typed


def test_a_clones_messages_name_the_command_that_it_has_and_no_path(tmp_path):
    code = """
from fluffhammer import boot, shell
shell.public_command = lambda root: ".venv/bin/fluffhammer"
boot.setup()
from campaigns import apps, triggers
from campaigns.jobs.workers import NO_WORKER
from campaigns.services.battles.audits import _MEND
triggers.missing = lambda connection: ["one"]
print(ascii([NO_WORKER, _MEND, apps.log_is_guarded(["default"])[0].hint]))
"""
    said = subprocess.check_output([sys.executable, "-c", code], env=environment(tmp_path), text=True)
    for words in ("worker", "manage rebuild", "manage migrate"):
        assert f".venv/bin/fluffhammer {words}" in said
