"""An attack at one table, while eight clients repeat a costly request as fast as they are answered.

It starts `fluffhammer serve` on loopback, and goes by the clock.
"""

import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import quantiles
from typing import Any

from rules.core.profiles import MAX_MODELS, MAX_UNITS, Army
from tests.support.processes import Server

from .large_inputs import SHOT, army_of, battle_of, horde, set_up
from .timing import machine, report

CLIENTS, ATTACKS = 8, 20


def _p95(server: Any, token: str, battle: str) -> float:
    """In milliseconds. Each attack is undone."""
    path, times = f"/api/v1/battles/{battle}/actions/", []
    for _ in range(ATTACKS):
        start = time.perf_counter()
        status, answer = server.request(path, SHOT, token=token)
        times.append(1000 * (time.perf_counter() - start))
        if status != 201:
            raise RuntimeError(f"The attack was refused: {answer}")
        server.request(path, {"kind": "undo", "action": answer["seq"]}, token=token)
    return quantiles(times, n=20)[-1]


def _crowded(server: Any, token: str, battle: str, path: str, cookie: str) -> tuple[float, Counter[int]]:
    """Returns the attack's p95, and the statuses that the crowd got. The crowd ignores Retry-After."""
    done = threading.Event()

    def repeat() -> list[int]:
        statuses = []
        while not done.wait(0.05):
            statuses.append(server.request(path, headers={"Cookie": cookie})[0])
        return statuses

    with ThreadPoolExecutor(CLIENTS) as pool:
        crowd = [pool.submit(repeat) for _ in range(CLIENTS)]
        try:
            time.sleep(0.1)
            p95 = _p95(server, token, battle)
        finally:
            done.set()
    return p95, Counter(status for client in crowd for status in client.result())


def measure(server: Any) -> bool:
    from django.test import Client

    from campaigns.models import User
    from campaigns.services.accounts import tokens

    user, client = User.objects.create_user("benchmark"), Client()
    client.force_login(user)
    token, cookie = tokens.issue(user)[1], "; ".join(f"{c.key}={c.value}" for c in client.cookies.values())
    table, wide = battle_of(user, army_of(10)), battle_of(user, army_of(MAX_UNITS))
    heavy = battle_of(user, Army(name="Horde", units=(horde(MAX_MODELS),)), attacks=10)
    server.start()
    quiet, met = _p95(server, token, table), []
    report("An attack's p95, alone", quiet, "ms")
    for name, path in (
        ("fresh audits", f"/api/v1/battles/{heavy}/audit/?fresh=true"),
        ("logs of huge volleys", f"/battles/{heavy}/log/"),
        ("reports", f"/battles/{heavy}/report/"),
        ("tables of 1,000 units", f"/battles/{wide}/"),
    ):
        p95, statuses = _crowded(server, token, table, path, cookie)
        met.append(report(f"Beside eight {name}", p95, "ms", at_most=500))
        report(f"  against alone; answers {dict(statuses)}", p95 / quiet, "x")
    return all(met)


def main() -> int:
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        server: Any = Server(Path(folder))
        set_up(str(server.data_dir))
        try:
            return 0 if measure(server) else 1
        finally:
            server.close()


if __name__ == "__main__":
    sys.exit(main())
