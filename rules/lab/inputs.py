"""Reading the armies and the ruleset that a study is given."""

from collections.abc import Mapping
from typing import Annotated, Any

from msgspec import Meta

from ..core.profiles import Army
from ..core.ruleset import Ruleset
from ..errors import BadInput
from ..reading import read_army, read_ruleset


def ruleset_in(inputs: Mapping[str, Any], key: str = "ruleset") -> Ruleset:
    """The standard rules unless the inputs say otherwise."""
    try:
        return read_ruleset({} if inputs.get(key) is None else inputs[key])
    except BadInput as error:
        raise error.inside(key) from None


RulesetInput = Annotated[
    dict[str, Any] | str | None, Meta(description="Options, or a saved ruleset's id. Standard if left out.")
]

MAX_UNITS_A_SIDE = 60
ArmyInput = Annotated[
    dict[str, Any] | str, Meta(description="An army file, an army's id or a starter's slug.")
]


def army_in(data: Any, field: str) -> Army:
    """Returns the army that was given under this field."""
    try:
        return read_army(data)
    except BadInput as error:
        raise error.inside(field) from None


def limited_army_in(data: Any, field: str) -> Army:
    """Returns the same, for a study that sets each of its units against each of another army's."""
    army = army_in(data, field)
    if not army.units:
        raise BadInput(field, "must have at least one unit")
    if len(army.units) > MAX_UNITS_A_SIDE:
        raise BadInput(field, f"has {len(army.units)} units, past a study's limit of {MAX_UNITS_A_SIDE}")
    return army
