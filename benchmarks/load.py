"""A busy club night, and an attack against a bare DRF view, on a real server. It needs two idle cores.

Name `sqlite` or `postgresql` to take only one.
"""

import argparse
import multiprocessing
import os
import socket
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from random import Random
from statistics import median, quantiles
from typing import Any

import psutil

from rules.missions.built_in import BUILT_IN_MISSIONS
from tests.support.postgres import Postgres
from tests.support.processes import Server, environment, wait_for

from .armies import SQUADS
from .club import Failed, Line, Page, Table, set_out
from .scenarios import FIREFIGHT
from .timing import machine, report

PAGES_A_BATTLE = 4
POLL_SECONDS, ATTACK_SECONDS = 1.0, 10.0
CLIENTS, STALLED = 8, 200
ROUNDS, TABLES_A_ROUND = 5, 2 * CLIENTS
JOBS = "/api/v1/simulations/"

Request = Callable[[Line], object]


@contextmanager
def _database(name: str) -> Iterator[dict[str, str]]:
    if name == "sqlite":
        yield {}
        return
    with tempfile.TemporaryDirectory() as folder:
        postgres = Postgres(folder)
        try:
            postgres.start(fsync="on")
            yield {"DATABASE_URL": postgres.url}
        finally:
            postgres.stop("immediate")


def _processor_time(server: Server) -> float:
    """Of the web processes: not the simulation's worker, nor PostgreSQL."""
    first = psutil.Process(server.process.pid)
    web = [one for one in (first, *first.children()) if "--embedded" not in one.cmdline()]
    return float(sum(sum(one.cpu_times()[:2]) for one in web))


def _flat_out(server: Server, runs: Sequence[Sequence[Request]]) -> tuple[float, float]:
    """Requests a second, and the server's milliseconds for each. One client makes a run's, in order."""

    def make(run: Sequence[Request]) -> None:
        with closing(Line(server.port)) as line:
            for request in run:
                request(line)

    count, used, start = sum(map(len, runs)), _processor_time(server), time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(make, runs))
    return count / (time.perf_counter() - start), (_processor_time(server) - used) * 1000 / count


def _opened(server: Server, tables: Sequence[Table], each: int) -> list[Page]:
    pages = [Page(table, number % 2) for table in tables for number in range(each)]
    _flat_out(server, [[page.poll] for page in pages])
    return pages


def _attacks(table: Table) -> list[Request]:
    def attack(shot: dict[str, Any], line: Line) -> None:
        line.post(f"/api/v1/battles/{table.battle}/actions/", shot | {"ask": False}, table.token)

    return [partial(attack, shot) for shot in table.shots]


def _throughput(server: Server, tables: Sequence[Table]) -> bool:
    def insert(line: Line) -> None:
        line.post("/bare/", {"key": "row"}, "")

    def redraw(table: Table, line: Line) -> None:
        Page(table, 0).poll(line)

    def one_round(batch: Sequence[Table]) -> dict[str, tuple[float, float]]:
        pages = _opened(server, batch, 1)
        return {
            "An idle poll": _flat_out(server, [[page.poll] * SQUADS for page in pages]),
            "A bare insert": _flat_out(server, [[insert] * 4 * SQUADS for _ in batch]),
            "An attack": _flat_out(server, [_attacks(table) for table in batch]),
            "A poll with news": _flat_out(server, [[partial(redraw, table)] * 2 for table in batch]),
        }

    # The kinds take turns, so that a slow moment falls on them alike. The first round warms up.
    _, *rounds = (one_round(tables[n :: ROUNDS + 1]) for n in range(ROUNDS + 1))
    for label in rounds[0]:
        report(f"{label}, {CLIENTS} clients", median(one[label][0] for one in rounds), "a second")
        report("  the server's processor time for each", median(one[label][1] for one in rounds), "ms")
    ratio = median(one["An attack"][0] / one["A bare insert"][0] for one in rounds)
    return report("Attacks against bare inserts", ratio, "x", at_least=0.25)


@contextmanager
def _stalled(server: Server) -> Iterator[None]:
    """Posts that stop halfway, as a phone's do when it leaves the Wi-Fi."""
    with ExitStack() as connections:
        for _ in range(STALLED):
            one = connections.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            one.sendall(b"POST /login/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\nusername=")
        yield


def _club_nights(server: Server, tables: Sequence[Table], seconds: float) -> bool:
    """One night with a sound network, and one with stalled connections, each on half of the tables."""
    token = tables[0].token
    status, job = server.request(JOBS, {"scenario": FIREFIGHT, "trials": 10**9}, token=token)
    if status != 202:
        raise RuntimeError(f"The simulation was refused: {job}")

    def simulating() -> bool:
        return bool(server.request(f"{JOBS}{job['id']}/", token=token)[1]["status"] == "running")

    wait_for(simulating, "the simulation to start", 20)
    sound, no_errors = _club_night(server, tables[::2], seconds)
    quick = report("An attack's p95", sound, "ms", at_most=200)
    print(f"With {STALLED} stalled connections:")
    with _stalled(server):
        stalled, none_then = _club_night(server, tables[1::2], seconds)
    steady = report("An attack's p95, against the first night's", stalled / sound, "x", at_most=2)
    if not (simulated := simulating()):
        print("The simulation ENDED EARLY. Give fewer seconds.")
    return quick and no_errors and steady and none_then and simulated


def _club_night(server: Server, tables: Sequence[Table], seconds: float) -> tuple[float, bool]:
    """An attack's p95 in milliseconds, and whether there were no errors."""
    rng = Random(1)
    pages = _opened(server, tables, PAGES_A_BATTLE)
    errors: list[Failed] = []
    used, start = _processor_time(server), time.perf_counter() + 0.5

    def repeat(request: Request, pause: float, offset: float) -> list[float]:
        """As on the page, the pause begins when the answer comes."""
        waits, due = [], start + offset * pause
        with closing(Line(server.port)) as line:
            while due < start + seconds:
                time.sleep(max(0, due - time.perf_counter()))
                try:
                    request(line)
                except Failed as error:
                    errors.append(error)
                waits.append(time.perf_counter() - due)
                due = time.perf_counter() + pause
        return waits

    loops = [(page.attack, ATTACK_SECONDS) for page in pages[::PAGES_A_BATTLE]]
    loops += [(page.aim, ATTACK_SECONDS) for page in pages[::PAGES_A_BATTLE]]
    loops += [(page.poll, POLL_SECONDS) for page in pages]
    with ThreadPoolExecutor(len(loops)) as pool:
        running = [pool.submit(repeat, request, pause, rng.random()) for request, pause in loops]
    attacks = [wait * 1000 for loop in running[: len(tables)] for wait in loop.result()]
    print(f"{len(tables)} battles and {len(pages)} pages for {seconds:g} s: {len(attacks)} attacks")
    report("Requests", sum(len(loop.result()) for loop in running) / seconds, "a second")
    report("The server's processor time", (_processor_time(server) - used) / seconds, "cores")
    report("An attack's median", median(attacks), "ms")
    for error in errors[:3]:
        print(error)
    return quantiles(attacks, n=20, method="inclusive")[-1], report("Errors", len(errors), "", at_most=0)


def measure(
    database: str, battles: int, seconds: float, rosters: Sequence[Path], mission: str | None
) -> bool:
    print(f"\n{database}, at a load average of {os.getloadavg()[0]:.1f}")
    with (
        tempfile.TemporaryDirectory() as folder,
        _database(database) as variables,
        closing(Server(Path(folder), [sys.executable, "-m", "benchmarks.bare_site"])) as server,
    ):
        server.start(**variables)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            count = 2 * battles + (ROUNDS + 1) * TABLES_A_ROUND
            settings = environment(server.data_dir, **variables)
            tables = pool.submit(set_out, settings, count, rosters, mission).result()
        nights, rest = tables[: 2 * battles], tables[2 * battles :]
        return all([_throughput(server, rest), _club_nights(server, nights, seconds)])


def main() -> int:
    databases = ["sqlite", "postgresql"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", nargs="?", choices=databases)
    parser.add_argument("--battles", type=int, default=50, choices=range(10, 201), metavar="10..200")
    parser.add_argument("--seconds", type=int, default=20, choices=range(5, 41), metavar="5..40")
    parser.add_argument("--rosters", type=Path, nargs=2, default=(), metavar="FILE", help="the two armies")
    parser.add_argument("--mission", choices=BUILT_IN_MISSIONS)
    args = parser.parse_args()
    print(machine())
    chosen = [args.database] if args.database else databases
    met = [measure(name, args.battles, args.seconds, args.rosters, args.mission) for name in chosen]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
