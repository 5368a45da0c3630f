"""Freezes how the engine plays today: `python -m tests.compatibility.freeze_revision`.

Each revision of the engine gets one folder, while it is current. No folder is ever made again.
"""

import re
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from rules.revisions import REVISION, Fix
from tests.compatibility.corpus import FROZEN
from tests.compatibility.freeze import packed, write_folder
from tests.compatibility.recorder import at_random, scripted
from tests.compatibility.scenarios import campaign
from tests.compatibility.scenarios.additions import ADDITIONS, MISHAPS, PERILS
from tests.compatibility.scenarios.mixed import MIXED
from tests.compatibility.scenarios.options import OPTIONS
from tests.compatibility.scenarios.rulings import RULINGS, UNIT_TYPES
from tests.compatibility.scenarios.two_seats import DECIDING, ENTERING
from tests.support.processes import Server

RANDOM_TRIES = 400

PLAYS = DECIDING | ENTERING | RULINGS | ADDITIONS
"""By the fix that a battle shows, or else by a name."""
SCRIPTED = {
    "option": OPTIONS,
    "fix": {fix.name: [one] for fix, one in PLAYS.items() if isinstance(fix, Fix)},
    "play": {name: [one] for name, one in PLAYS.items() if isinstance(name, str)}
    | {"every unit type": UNIT_TYPES, "perils": PERILS, "mishaps": MISHAPS},
}
"""By group and name, the battles that share a file."""


def file_name(*words):
    return "-".join(re.findall(r"[a-z0-9]+", " ".join(words).casefold().replace("'", ""))) + ".jsonl.gz"


def battles():
    for group, named in SCRIPTED.items():
        for name, scenarios in named.items():
            logs = (scripted(one, f"{group} {name} {n}") for n, one in enumerate(scenarios, 1))
            yield file_name(group, name), b"".join(logs)
    for n, scenario in enumerate(MIXED, 1):
        yield file_name(f"random {n}"), at_random(scenario, f"random {n}", RANDOM_TRIES)


def main():
    folder = FROZEN / f"revision-{REVISION}"
    if folder.exists():
        sys.exit(f"Revision {REVISION} is frozen already.")
    logs = dict(battles())
    with tempfile.TemporaryDirectory() as scratch, closing(Server(Path(scratch))) as server:
        logs[file_name("campaign")] = campaign.played(server.start())
    write_folder(folder, {name: packed(log) for name, log in logs.items()})


if __name__ == "__main__":
    main()
