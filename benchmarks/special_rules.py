"""What special rules cost, beside release 1.0.0: `python -m benchmarks.special_rules ROSTER ROSTER`.

It takes the release from this checkout's git history. Each version has its own process, and they take
turns, so that both meet the same machine.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from shutil import unpack_archive
from statistics import median

from .timing import machine, report

RELEASE, ROUNDS = "ffba21e", 15
CHECKOUT = Path(__file__).parent.parent
MEASURES = {
    "logged": ("A logged attack without effects", 1.15),
    "odds": ("Its exact odds", 1.15),
    "shoot": ("The rosters' matrix, shooting", 2),
    "strike": ("The rosters' matrix, on the charge", 2),
}


def _released(folder: Path) -> Path:
    subprocess.run(["git", "archive", "-o", folder / "release.tar", RELEASE], cwd=CHECKOUT, check=True)
    unpack_archive(folder / "release.tar", folder / "release")
    return folder / "release"


@contextmanager
def _version(source: Path, data: Path, rosters: list[str]) -> Iterator[subprocess.Popen[str]]:
    # Never fill a real database, or wake real workers.
    env = {name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "REDIS_URL")}
    env |= {"PYTHONPATH": str(source), "FLUFFHAMMER_DATA_DIR": str(data)}
    command = [sys.executable, "-P", str(Path(__file__).with_name("one_version.py")), *rosters]
    with subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:
        yield run


def _seconds(version: subprocess.Popen[str], measure: str) -> float:
    assert version.stdout
    print(measure, file=version.stdin, flush=True)
    return float(version.stdout.readline())


def main(rosters: list[str]) -> int:
    if len(rosters) != 2:
        sys.exit("Name two army files, such as BattleScribe rosters.")
    print(machine())
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        both = [
            stack.enter_context(_version(source, folder / name, rosters))
            for name, source in (("old", _released(folder)), ("new", CHECKOUT))
        ]
        met = []
        for measure, (label, most) in MEASURES.items():
            rounds = [[_seconds(version, measure) for version in both] for _ in range(ROUNDS)]
            report(f"{label}: 1.0.0", median(old for old, _ in rounds) * 1000, "ms")
            ratio = median(new / old for old, new in rounds)
            met.append(report("  Now, against that", ratio, "x", at_most=most))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
