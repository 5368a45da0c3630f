"""Our own command, as the operator must type it. A clone keeps it in a virtual environment, off the PATH."""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path, PureWindowsPath

WINDOWS = os.name == "nt"


def command() -> str:
    """Returns what starts this very install, from the working folder."""
    on_path = shutil.which("fluffhammer")
    if on_path and os.path.realpath(on_path) == os.path.realpath(sys.argv[0]):
        return "fluffhammer"
    return f"{quoted(sys.executable)} -m fluffhammer"


def public_command(root: Path) -> str:
    """Returns the command for words that anyone may read. It gives away no path.

    A clone's is typed in the clone's folder, `root`, as the manual's commands are.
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
