"""Replaying whole battles, against the eventsourcing library replaying the same events. In memory."""

import json
import os
import sys
import tempfile
from collections.abc import Callable
from random import Random
from typing import Any

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

from fluffhammer import boot

from .timing import machine, report, seconds

BATTLES, REPEATS = 4, 15


class Tally(Aggregate):
    """It only keeps the latest event, where our replay works out the whole board."""

    @event("Logged")
    def log(self, data: Any) -> None:
        self.latest = data


def _played() -> list[list[str]]:
    """The stored lines of battles between two starter armies."""
    from campaigns import store
    from campaigns.models import User
    from campaigns.rosters.starters import STARTERS
    from campaigns.services.armies import armies
    from campaigns.services.battles import battles
    from campaigns.services.demo import demo

    user, logs = User.objects.create_user("benchmark"), []
    lists = [armies.from_starter(user, slug).pk for slug in list(STARTERS)[:2]]
    for number in range(BATTLES):
        battle = battles.start(user, lists).id
        demo.play_out([user, user], battle, Random(number))
        logs.append(store.lines(battle, 1, battles.get(user, battle).seq))
    return logs


def _theirs(logs: list[list[str]], payload: Callable[[str], Any]) -> float:
    application: Any = Application(env={"PERSISTENCE_MODULE": "eventsourcing.popo"})
    tallies = [Tally() for _ in logs]
    for tally, lines in zip(tallies, logs, strict=True):
        for line in lines:
            tally.log(payload(line))
        application.save(tally)
        if application.repository.get(tally.id).latest != payload(lines[-1]):
            raise RuntimeError("The library did not replay to the last event.")
    return seconds(lambda: [application.repository.get(tally.id).version for tally in tallies], REPEATS)


def measure() -> bool:
    from campaigns.ledger.replay import BATTLE

    logs = _played()
    count = sum(map(len, logs))
    report("Events in a battle", count / BATTLES, "")
    report("An event's mean size", sum(len(line.encode()) for log in logs for line in log) / count, "bytes")
    report("A battle's last snapshot", len(BATTLE.snapshot(BATTLE.replay(logs[0]))), "bytes")
    ours = seconds(lambda: [BATTLE.replay(lines).progress.seq for lines in logs], REPEATS)
    same, flat = _theirs(logs, json.loads), _theirs(logs, lambda line: "x" * len(line))
    report("Our replay, for each event", ours / count * 1e6, "µs")
    report("The library's, of the same data", same / count * 1e6, "µs")
    report("The library's, of one string of that size", flat / count * 1e6, "µs")
    report("Against one string, we are faster by", flat / ours, "x")
    return report("On the same data, we are faster by", same / ours, "x", at_least=1)


def main() -> int:
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        for name in ("DATABASE_URL", "REDIS_URL"):  # Never fill a real database, or wake real workers.
            os.environ.pop(name, None)
        os.environ["FLUFFHAMMER_DATA_DIR"] = folder
        boot.migrate()
        return 0 if measure() else 1


if __name__ == "__main__":
    sys.exit(main())
