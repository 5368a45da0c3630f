"""The sheets for any roll or test that the engine does not know of."""

from typing import Any, get_args, get_type_hints

from django.http import QueryDict

from rules.battle.commands import MAX_ROLLED, TakeTest
from rules.battle.table import model_id

from .page import BattlePage, UnitSummary
from .sheet import Sheet, never, own_in_play
from .whole_battle import sides_of

TESTS = [(test, TakeTest(unit="", test=test).title) for test in get_args(get_type_hints(TakeTest)["test"])]
MODIFIERS = [("", "None"), *((str(n), f"{n:+}") for n in (-1, -2, -3, -4, -5, 1, 2, 3))]


def _roll(page: BattlePage, typed: QueryDict) -> dict[str, Any]:
    return sides_of(page, typed) | {"most": MAX_ROLLED, "waiting": bool(page.battle.progress.pending)}


def _test(page: BattlePage, typed: QueryDict, unit: UnitSummary) -> dict[str, Any]:
    kinds = {figure.name: model_id(figure) for figure in page.table.squad(unit.id).living}
    models = [("", "The unit, at its best value"), *((key, name) for name, key in kinds.items())]
    return {"tests": TESTS, "modifiers": MODIFIERS, "models": models if len(kinds) > 1 else []}


SHEETS = (
    Sheet("test", "Take a test", "unit", _test, own_in_play, never),
    Sheet("roll", "Roll dice", "battle", _roll, likely=never),
)
