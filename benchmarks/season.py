"""A season of 64 players and 100,000 events: the standings' queries, its audit and re-audit, and its import.

Give another number of events as the argument for a quicker run.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING
from unittest.mock import patch

import django
from django.core.management import call_command

from .armies import opening_shots, two_armies
from .timing import machine, peak_megabytes, report

if TYPE_CHECKING:
    from campaigns.models import User

PLAYERS, FEW, EVENTS = 64, 8, 100_000
EVENTS_A_BATTLE = 400


def _fight(battle_id: str, events: int) -> None:
    """Attacks, each undone so that the armies last, written in one transaction."""
    from campaigns import store
    from campaigns.ledger import seeds
    from campaigns.ledger.replay import BATTLE
    from rules.battle.commands import read_command
    from rules.battle.decide import decide
    from rules.battle.state import Seat

    with store.writing(BATTLE, battle_id) as log:
        states = {}

        def send(data: dict[str, object]) -> None:
            states[log.stream.seq + 1] = log.state
            log.append(
                decide(
                    log.state,
                    read_command(data),
                    Seat(id="both", sides=(0, 1)),
                    dice=lambda number: seeds.die(log.stream.secret, (), number),
                    before=states.__getitem__,
                )
            )

        shots = cycle(list(opening_shots(log.state)))
        while log.stream.seq < events:
            send(next(shots) | {"ask": False})
            send({"kind": "undo", "action": log.stream.seq})


def _season(user: "User", rosters: Sequence[Path], players: int, events: int) -> str:
    """Swiss rounds until it has so many events. The rest of the last round reports only scores."""
    from campaigns.services.armies import armies
    from campaigns.services.battles import battles
    from campaigns.services.campaigns import acts, founding, games, logs, members

    campaign, rng = founding.create(user, {"name": "Season", "attrition": True}).id, Random(1)
    lists = [armies.create(user, army).pk for army in two_armies(rosters)]
    for number, army in zip(range(players), cycle(lists)):
        members.enrol(user, campaign, army, members.fill_seat(user, campaign, f"Player {number}").pk)
    while True:
        state = acts.act(user, campaign, {"kind": "open_round"})[0].campaign
        for game in (game for game in state.games.values() if game.status == "unplayed"):
            points = [rng.randrange(10), rng.randrange(10)]
            if sum(extent.events for extent in logs.extents(campaign)) < events:
                battle = games.begin(user, campaign, game.id).id
                _fight(battle, EVENTS_A_BATTLE)
                battles.act(user, battle, {"kind": "finish", "points": points})
            else:
                acts.act(user, campaign, {"kind": "report", "game": game.id, "points": points})
        if sum(extent.events for extent in logs.extents(campaign)) >= events:
            return campaign


def _one_more_game(user: "User", campaign: str) -> None:
    from campaigns.services.battles import battles
    from campaigns.services.campaigns import acts, games

    state = acts.act(user, campaign, {"kind": "open_round"})[0].campaign
    game = next(game for game in state.games.values() if game.status == "unplayed")
    battle = games.begin(user, campaign, game.id).id
    _fight(battle, EVENTS_A_BATTLE)
    battles.act(user, battle, {"kind": "finish", "points": [1, 0]})


def _audit(campaign: str) -> None:
    """As a worker does it, in a process of its own so that the peak of memory is the audit's."""
    from campaigns.jobs import shifts
    from campaigns.models import User
    from campaigns.services.campaigns import access, audits
    from campaigns.services.lab.job_kinds import work_of

    user, start = User.objects.get(), time.process_time()
    audits.start(user, campaign)
    while shifts.work_a_shift("benchmark", work_of):
        pass
    taken, seen = time.process_time() - start, access.get(user, campaign)
    job = audits.latest(user, seen)
    found = audits.report_of(job, seen) if job else None
    if found is None or not found.sound:
        raise RuntimeError(f"The season did not pass its audit: {found and found.first_bad}")
    print(sum(stream.events for stream in found.streams), taken, peak_megabytes())


def _import(path: str) -> None:
    """Into an empty database. Timed by the clock, since a commit waits for the disk."""
    from campaigns import store
    from campaigns.models import User
    from campaigns.services.campaigns import imports

    atomic, held = store.atomic, []

    @contextmanager
    def timed() -> Iterator[None]:
        start = time.perf_counter()
        with atomic():
            yield
        held.append(time.perf_counter() - start)

    call_command("migrate", verbosity=0)
    user, start = User.objects.create_user("benchmark"), time.perf_counter()
    with patch.object(store, "atomic", timed), Path(path).open("rb") as file:
        imports.take_in(user, file)
    print(time.perf_counter() - start, max(held))


def _imported(pieces: Iterable[bytes]) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "season.jsonl")
        with path.open("wb") as file:
            file.writelines(pieces)
        command = [sys.executable, "-m", "benchmarks.season", "--import", str(path)]
        output = subprocess.check_output(command, env=os.environ | {"FLUFFHAMMER_DATA_DIR": folder})
    taken, held = map(float, output.split())
    report("Its import", taken, "s")
    report("The longest hold on the write lock", held, "s")
    return report("That hold against the whole import", held / taken, "x", at_most=0.05)


def measure(events: int, rosters: Sequence[Path]) -> bool:
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    from campaigns.models import User
    from campaigns.services.campaigns import logs

    user, client = User.objects.create_user("benchmark"), Client(SERVER_NAME="localhost")
    client.force_login(user)

    def queries(campaign: str) -> int:
        connection.queries_log.clear()
        with CaptureQueriesContext(connection) as made:
            if client.get(f"/campaigns/{campaign}/").status_code != 200:
                raise RuntimeError("The standings did not open.")
        return len(made)

    def audited(campaign: str, which: str = "The audit") -> tuple[float, float, float]:
        command = [sys.executable, "-m", "benchmarks.season", "--audit", campaign]
        count, taken, peak = map(float, subprocess.check_output(command).split())
        report(f"{which} of {count:,.0f} events", taken, "s")
        report("Its worker's peak memory", peak, "MB")
        return taken / count, peak, taken

    few = queries(_season(user, rosters, FEW, 1))
    report(f"The standings' queries for {FEW} players", few, "")
    tenth = audited(_season(user, rosters, PLAYERS, events // 10))
    full = _season(user, rosters, PLAYERS, events)
    met = [report(f"The standings' queries for {PLAYERS} players", queries(full), "", at_most=few)]
    whole = audited(full)
    met.append(report("Time an event, full against a tenth", whole[0] / tenth[0], "x", at_most=1.5))
    met.append(report("Peak memory, full against a tenth", whole[1] / tenth[1], "x", at_most=1.5))
    _one_more_game(user, full)
    again = audited(full, "The re-audit")
    met.append(
        report("The re-audit after one game, against a full one", again[2] / whole[2], "x", at_most=0.05)
    )
    met.append(_imported(logs.export(user, full)))
    return all(met)


def main(arguments: list[str]) -> int:
    if arguments and (step := {"--audit": _audit, "--import": _import}.get(arguments[0])):
        django.setup()
        step(arguments[1])
        return 0
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("events", type=int, nargs="?", default=EVENTS)
    parser.add_argument("--rosters", type=Path, nargs=2, default=(), metavar="FILE", help="the two armies")
    args = parser.parse_args(arguments)
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        for name in ("DATABASE_URL", "REDIS_URL"):  # Never fill a real database, or wake real workers.
            os.environ.pop(name, None)
        os.environ.update(FLUFFHAMMER_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="fluffhammer.settings")
        django.setup()
        call_command("migrate", verbosity=0)
        return 0 if measure(args.events, args.rosters) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
