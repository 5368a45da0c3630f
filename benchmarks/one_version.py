"""One side of `special_rules`. It reads a measure from each line of input, and prints its seconds.

It also runs on release 1.0.0, so it uses only what that has, and imports nothing new from `benchmarks`.
"""

import gc
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import django
from django.core.management import call_command

from benchmarks.scenarios import MIXED_UNIT
from benchmarks.timing import forget, seconds
from rules.lab.figures import result_of
from rules.lab.matrix import Matrix
from rules.odds import scenario_odds
from rules.scenario import read_scenario

REPEATS = 20
SHOT = {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 12}


class Player:
    def __init__(self) -> None:
        from django.test import Client

        from campaigns.models import User

        self.client = Client(SERVER_NAME="localhost")
        self.client.force_login(User.objects.create_user("benchmark"))

    def post(self, path: str, data: object, **how: str) -> Any:
        answer = self.client.post(f"/api/v1/{path}", data, **how)  # type: ignore[arg-type]
        if answer.status_code != 201:
            raise RuntimeError(answer.text)
        return answer.json()

    def send(self, path: str, data: object) -> Any:
        return self.post(path, data, content_type="application/json")

    def imported(self, path: str) -> Any:
        with Path(path).open("rb") as file:
            army = self.post("armies/", {"file": file})["id"]
        return self.client.get(f"/api/v1/armies/{army}/export/json/").json()

    def logged_attack(self) -> float:
        """Ten Marines shoot at ten, in a new battle."""
        armies = [
            self.send("armies/", {"name": side, "units": [MIXED_UNIT[side]]})["id"]
            for side in ("attacker", "target")
        ]
        actions = f"battles/{self.send('battles/', {'armies': armies})['id']}/actions/"
        times = []
        for _ in range(REPEATS):
            answers: list[Any] = []
            times.append(seconds(lambda got=answers: got.append(self.send(actions, SHOT)), 1))  # type: ignore[misc]
            self.send(actions, {"kind": "undo", "action": answers[0]["seq"]})
        return sum(times) / REPEATS


def _each(work: Callable[[], object]) -> float:
    return seconds(lambda: [work() for _ in range(REPEATS)]) / REPEATS


def main(rosters: list[str]) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "fluffhammer.settings"
    django.setup()
    call_command("migrate", verbosity=0)
    player, scenario = Player(), read_scenario(MIXED_UNIT)
    attackers, targets = map(player.imported, rosters)
    gc.freeze()  # Keeps the collection before each timing short.

    def matrix(kind: str) -> float:
        forget()
        inputs = {"attackers": attackers, "targets": targets, "attack": {"kind": kind}}
        return seconds(lambda: result_of(Matrix(inputs)), 1)

    measures: dict[str, Callable[[], float]] = {
        "logged": player.logged_attack,
        "odds": partial(_each, partial(scenario_odds, scenario)),
        "shoot": partial(matrix, "shoot"),
        "strike": partial(matrix, "strike"),
    }
    for line in sys.stdin:
        print(measures[line.strip()](), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
