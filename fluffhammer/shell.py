"""The `fluffhammer` command as the operator must type it, which in a clone is not on the PATH."""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path, PureWindowsPath

WINDOWS = os.name == "nt"


def command() -> str:
    """Returns the command that starts this install from any folder."""
    on_path = shutil.which("fluffhammer")
    if on_path and os.path.realpath(on_path) == os.path.realpath(sys.argv[0]):
        return "fluffhammer"
    return f"{quoted(sys.executable)} -m fluffhammer"


def public_command(root: Path) -> str:
    """Returns the command to show on public pages, which must not reveal a path.

    In a clone it is relative to the clone's folder, `root`, as the manual's commands are.
    """
    if Path(sys.prefix).resolve() != (root / ".venv").resolve():
        return "fluffhammer"
    return r".venv\Scripts\fluffhammer" if WINDOWS else ".venv/bin/fluffhammer"


def quoted(path: str) -> str:
    """Returns a full path as one word of this platform's shell."""
    if not WINDOWS:
        return shlex.quote(path)
    # PowerShell takes a line that starts with a quote for a string, so the quotes go round single folders.
    whole = PureWindowsPath(path)
    parts = (part if re.fullmatch(r"[\w.-]+", part) else f'"{part}"' for part in whole.parts[1:])
    return whole.anchor + "\\".join(parts)
