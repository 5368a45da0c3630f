"""What `serve`, `setup` and `test` share. It also runs on a Python that is too old for Fluffhammer."""

from __future__ import annotations

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
WINDOWS = os.name == "nt"
VERSIONS = ("3.14", "3.13", "3.12", "3.11")


def program(name: str) -> str:
    """Returns the path of one of the environment's programs."""
    return str(VENV / "Scripts" / f"{name}.exe" if WINDOWS else VENV / "bin" / name)


def set_up(extra: str = "") -> None:
    """Makes .venv and installs Fluffhammer in it. It does nothing until the dependencies change."""
    try:
        # A virtual environment survives neither a move nor the removal of its Python.
        if not _is_new_enough([program("python")]) or _stamp("made-in") != str(ROOT):
            _make_venv()
        listed = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
        wanted = hashlib.sha256(listed).hexdigest()
        if _stamp(f"installed-{extra or 'server'}") != wanted:
            _install(extra)
            # Each extra holds all that the smaller ones do.
            for done in ("server", "test", extra) if extra else ("server",):
                (VENV / f"installed-{done}").write_text(wanted, encoding="utf-8")
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        _fail(f"Could not set up .venv: {error}")


def hand_over(name: str, *arguments: str) -> NoReturn:
    """Runs one of the environment's programs, which gets this script's signals and gives its exit status."""
    command = [program(name), *arguments]
    if not WINDOWS:
        os.execv(command[0], command)
    # On Windows, exec would give the prompt back at once. Ctrl+C reaches the child through the console.
    child = subprocess.Popen(command)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.exit(child.wait())


def _make_venv() -> None:
    chosen = [[os.environ["PYTHON"]]] if os.environ.get("PYTHON") else []
    others = [["py", f"-{version}"] if WINDOWS else [f"python{version}"] for version in VERSIONS]
    python = next(filter(_is_new_enough, [*chosen, [sys.executable], *others, ["python"]]), None)
    if python is None:
        _fail("Fluffhammer needs Python 3.11 or later: see https://www.python.org/downloads/")
    if not _succeeds([*python, "-m", "venv", str(VENV)]):
        _fail("Could not make .venv. On Debian or Ubuntu, run: sudo apt install python3-venv")
    for stamp in VENV.glob("installed-*"):
        stamp.unlink()
    (VENV / "made-in").write_text(str(ROOT), encoding="utf-8")


def _install(extra: str) -> None:
    print("Installing Fluffhammer in .venv. This takes a minute, the first time only.", file=sys.stderr)
    pip = [program("python"), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if not _succeeds(
        [*pip, "--constraint", "constraints.txt", "--editable", f".[{extra}]" if extra else "."]
    ):
        _fail("The install failed. Check the network connection, and run this again.")


def _is_new_enough(python: list[str]) -> bool:
    test = "import sys; sys.exit(sys.version_info < (3, 11))"
    try:
        return subprocess.run([*python, "-c", test], capture_output=True).returncode == 0
    except OSError:
        return False


def _succeeds(command: list[str]) -> bool:
    return subprocess.run(command, cwd=ROOT, stdout=sys.stderr).returncode == 0


def _stamp(name: str) -> str:
    path = VENV / name
    return path.read_text(encoding="utf-8").rstrip("\n") if path.exists() else ""


def _fail(message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(2)
