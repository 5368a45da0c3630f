"""The largest lawful inputs, each against a smaller one or a plainer way of doing the same.

Name some of redraw, audit, workbook, pairing and lab to run only those.
"""

import io
import os
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from random import Random
from typing import TYPE_CHECKING, Any
from unittest.mock import patch

import django
from django.core.management import call_command
from django.test import Client
from msgspec.structs import replace
from openpyxl import Workbook

from campaigns.rosters import exports
from campaigns.rosters.spreadsheets.layout import army_rows
from campaigns.rosters.starters import STARTERS
from rules.campaign import pairings
from rules.core.profiles import MAX_MODELS, MAX_UNITS, Army, Unit
from tests.support.season import Season

from .timing import machine, report, seconds

if TYPE_CHECKING:
    from campaigns.models import User

SHOT = {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 12, "dice": "server", "ask": False}
UNITS = [unit for army in STARTERS.values() for unit in army.units]


def army_of(count: int) -> Army:
    return Army(name="Host", units=tuple(UNITS[n % len(UNITS)] for n in range(count)))


def horde(models: int) -> Unit:
    """One unit whose every gun can overheat, so that each firer may have a save of its own to make."""
    model = UNITS[0].models[-1]
    gun = replace(model.weapons[0], rules=("Gets Hot",))
    return replace(UNITS[0], models=(replace(model, count=models, weapons=(gun,)),))


def battle_of(user: "User", army: Army, attacks: int = 0) -> str:
    """Each attack is undone, so that the army lasts."""
    from campaigns.services.armies import armies
    from campaigns.services.battles import battles

    battle = battles.start(user, [armies.create(user, army).pk] * 2).id
    for _ in range(attacks):
        battles.act(user, battle, {"kind": "undo", "action": battles.act(user, battle, SHOT).seq})
    return battle


def _page(user: "User", path: str) -> float:
    client = Client(SERVER_NAME="localhost")
    client.force_login(user)
    if client.get(path).status_code != 200:
        raise RuntimeError(f"{path} did not open.")
    return seconds(partial(client.get, path))


def redraw(user: "User") -> bool:
    each = []
    for units in (100, 2 * MAX_UNITS):
        taken = _page(user, f"/battles/{battle_of(user, army_of(units // 2))}/live/")
        report(f"A redraw of {units:,} units", taken, "s")
        each.append(taken / units)
    return report("Time a unit, the larger against the smaller", each[1] / each[0], "x", at_most=1.5)


def audit(user: "User") -> bool:
    from campaigns.services.battles import battles

    each = []
    for models in (MAX_MODELS // 10, MAX_MODELS):
        battle = battle_of(user, Army(name="Horde", units=(horde(models),)), attacks=10)
        taken = seconds(partial(battles.audit, user, battle, fresh=True), 2)
        report(f"Ten volleys of {models:,} models, audited", taken, "s")
        each.append(taken / models)
    report("The same from its kept result", seconds(partial(battles.audit, user, battle)), "s")
    return report("Time a model, the larger against the smaller", each[1] / each[0], "x", at_most=1.5)


def workbook(user: "User") -> bool:
    model = UNITS[0].models[-1]
    guns = tuple(replace(model.weapons[0], name=f"Gun {n}") for n in range(40))
    unit = replace(UNITS[0], models=(replace(model, weapons=guns),))
    army = Army(name="Arsenal", units=(unit,) * MAX_UNITS)

    def cell_by_cell() -> None:
        book = Workbook()
        for row in army_rows(army):
            book.worksheets[0].append({n: value for n, value in enumerate(row, 1) if value is not None})
        book.save(io.BytesIO())

    ours = seconds(partial(exports.write, army, "xlsx"), 1)
    report(f"A workbook of {MAX_UNITS * len(guns):,} weapons", ours, "s")
    return report("Against openpyxl's own cells, unstyled", ours / seconds(cell_by_cell, 1), "x", at_most=0.5)


def pairing(user: "User") -> bool:
    season: Any = Season([f"p{n}" for n in range(256)])
    chance = Random(1)
    for _ in range(4):
        for game in season.next_round():
            season.score(game.id, chance.randrange(10), chance.randrange(10))
    ours = seconds(partial(pairings.propose, season.campaign), 1)
    with patch.object(pairings, "_SMALL_FIELD", 256):
        every = seconds(partial(pairings.propose, season.campaign), 1)
    report("Pairing round 5 for 256 players", ours, "s")
    return report("Against weighing every pair", ours / every, "x", at_most=0.25)


def lab(user: "User") -> bool:
    from campaigns.services.armies import armies

    bare = _page(user, "/lab/")
    for _ in range(200):
        armies.create(user, army_of(10))
    full = _page(user, "/lab/")
    report("The lab's page with 200 armies of 10 units", full, "s")
    return report("Against the page with none", full / bare, "x", at_most=4)


MEASURES: dict[str, Callable[["User"], bool]] = {
    measure.__name__: measure for measure in (redraw, audit, workbook, pairing, lab)
}


def set_up(folder: str) -> None:
    for name in ("DATABASE_URL", "REDIS_URL"):  # Never fill a real database, or wake real workers.
        os.environ.pop(name, None)
    os.environ.update(FLUFFHAMMER_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="fluffhammer.settings")
    django.setup()
    call_command("migrate", verbosity=0)


def main(names: list[str]) -> int:
    if not set(names) <= MEASURES.keys():
        sys.exit(f"Name some of: {', '.join(MEASURES)}.")
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        set_up(folder)
        from campaigns.models import User

        met = [MEASURES[name](User.objects.create_user(name)) for name in dict.fromkeys(names or MEASURES)]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
