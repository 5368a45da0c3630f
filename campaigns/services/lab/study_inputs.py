"""A player's references, such as an army's id, as the inline inputs that a study keeps for good."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace

from campaigns.models import User
from campaigns.rosters.starters import STARTERS
from rules.errors import BadInput
from rules.reading import army_data, unit_data

from ..armies import armies
from ..errors import NotFound
from . import unit_picks

Freeze = Callable[[User, dict[str, Any]], dict[str, Any]]
"""Is given whatever the user sent, but with `ruleset` as options. It checks what they may read."""


def army_menu(user: User) -> list[tuple[str, str]]:
    """(key, name), with the player's own armies first."""
    starters = [(slug, f"{army.name} (starter)") for slug, army in STARTERS.items()]
    return unit_picks.numbered([*armies.owned_by(user).values_list("pk", "name"), *starters])


def army_file(user: User, key: str) -> dict[str, Any]:
    """A key is the id of one of the player's armies, or a starter's slug."""
    army = STARTERS[key] if key in STARTERS else armies.get(user, key).profile()
    return army_data(replace(army, rule_texts={}))


def unit_file(user: User, key: str) -> dict[str, Any]:
    return unit_data(unit_picks.get(user, key))


def inline(*, armies: tuple[str, ...] = (), units: tuple[str, ...] = ()) -> Freeze:
    """Returns what puts a file in place of each key at these paths.

    A path is such as `target` or `scenario.target`, or `field.[]` for each item of a list.
    """

    def freeze(user: User, inputs: dict[str, Any]) -> dict[str, Any]:
        for paths, look_up, noun in ((armies, army_file, "an army"), (units, unit_file, "a unit")):
            for path in paths:
                inputs = _filled(inputs, path, partial(look_up, user), noun)
        return inputs

    return freeze


def _filled(data: Any, path: str, look_up: Callable[[str], dict[str, Any]], noun: str, at: str = "") -> Any:
    if path == "[]":
        if not isinstance(data, list):
            return data
        return [_filled(one, "", look_up, noun, f"{at}[{n}]") for n, one in enumerate(data)]
    if not path:
        try:
            return look_up(data) if isinstance(data, str) else data
        except NotFound:
            raise BadInput(at, f"is not {noun} of yours or of the starters") from None
    key, _, rest = path.partition(".")
    if not isinstance(data, dict) or key not in data:
        return data
    return data | {key: _filled(data[key], rest, look_up, noun, f"{at}.{key}".removeprefix("."))}
