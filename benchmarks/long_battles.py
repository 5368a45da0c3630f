"""Logging an attack, and opening the table, late in a long battle against early in a short one."""

import os
import sys
import tempfile
from functools import partial
from statistics import median

import django
from django.core.management import call_command

from .timing import machine, report, seconds

EARLY, LATE = 50, 5_000
ROUNDS = 15
SHOT = {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 12}


def measure() -> bool:
    # Models can be imported only once Django is set up.
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    from campaigns.models import User
    from campaigns.rosters.starters import STARTERS
    from campaigns.services.armies import armies
    from campaigns.services.battles import battles

    user = User.objects.create_user("benchmark")
    army = armies.from_starter(user, next(iter(STARTERS))).pk
    client = Client(SERVER_NAME="localhost")
    client.force_login(user)

    def battle_of(events: int) -> str:
        """Attacks, each undone, so that both battles have the same armies left."""
        battle_id = battles.start(user, [army, army]).id
        seq = battles.get(user, battle_id).seq
        while seq < events:
            seq = battles.act(user, battle_id, SHOT).seq
            seq = battles.act(user, battle_id, {"kind": "undo", "action": seq}).seq
        return battle_id

    def attack(battle_id: str) -> None:
        url = f"/api/v1/battles/{battle_id}/actions/"
        answer = client.post(url, SHOT, content_type="application/json")
        if answer.status_code != 201:
            raise RuntimeError(answer.text)

    def cost(battle_id: str) -> float:
        taken = seconds(partial(attack, battle_id), repeats=1)
        battles.act(user, battle_id, {"kind": "undo", "action": battles.get(user, battle_id).seq})
        return taken

    def queries(battle_id: str) -> int:
        with CaptureQueriesContext(connection) as made:
            if client.get(f"/battles/{battle_id}/").status_code != 200:
                raise RuntimeError("The table did not open.")
        return len(made)

    both = battle_of(EARLY), battle_of(LATE)
    counts = [queries(one) for one in both]
    rounds = [[cost(one) for one in both] for _ in range(ROUNDS)]
    early, late = (median(times) for times in zip(*rounds, strict=True))
    report(f"An attack at event {EARLY}", early * 1000, "ms")
    report(f"An attack at event {LATE:,}", late * 1000, "ms")
    report(f"The table's queries at event {EARLY}", counts[0], "")
    steady = report(f"The table's queries at event {LATE:,}", counts[1], "", at_most=counts[0])
    return report("Late against early", late / early, "x", at_most=1.5) and steady


def main() -> int:
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("DATABASE_URL", None)  # Never fill a real database.
        os.environ.update(FLUFFHAMMER_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="fluffhammer.settings")
        django.setup()
        call_command("migrate", verbosity=0)
        return 0 if measure() else 1


if __name__ == "__main__":
    sys.exit(main())
