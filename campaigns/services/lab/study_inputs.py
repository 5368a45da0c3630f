"""A player's references, such as an army's id, as the inline inputs that a study keeps for good."""

from collections.abc import Callable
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
    return [*armies.owned_by(user).values_list("pk", "name"), *starters]


def army_file(user: User, key: str) -> dict[str, Any]:
    """A key is the id of one of the player's armies, or a starter's slug."""
    army = STARTERS[key] if key in STARTERS else armies.get(user, key).profile()
    return army_data(replace(army, rule_texts={}))


def unit_file(user: User, key: str) -> dict[str, Any]:
    return unit_data(unit_picks.get(user, key))


def inline(*, armies: tuple[str, ...] = (), units: tuple[str, ...] = ()) -> Freeze:
    """For inputs in which these places (`target`, or `scenario.target`) may hold a key instead of a file."""

    def freeze(user: User, inputs: dict[str, Any]) -> dict[str, Any]:
        for places, look_up, noun in ((armies, army_file, "an army"), (units, unit_file, "a unit")):
            for place in places:
                try:
                    inputs = _filled(inputs, place, user, look_up)
                except NotFound:
                    raise BadInput(place, f"is not {noun} of yours or of the starters") from None
        return inputs

    return freeze


def _filled(data: Any, place: str, user: User, look_up: Callable[[User, str], dict[str, Any]]) -> Any:
    if not place:
        return look_up(user, data) if isinstance(data, str) else data
    key, _, rest = place.partition(".")
    if not isinstance(data, dict) or key not in data:
        return data
    return data | {key: _filled(data[key], rest, user, look_up)}
