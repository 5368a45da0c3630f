"""The army that a study of changes is about, and the field that it meets."""

from typing import Any

from campaigns.models import User
from campaigns.rosters.starters import STARTERS
from rules.core.shapes import read
from rules.errors import BadInput
from rules.lab.army_changes.study import ChangesInputs

from ..errors import NotFound
from .study_inputs import army_file


def frozen(user: User, inputs: dict[str, Any]) -> dict[str, Any]:
    """Returns the inputs with every army as a file. The usual field is the army itself and the starters."""
    given = read(inputs, ChangesInputs)
    army = _file(user, given.army, "army")
    field = [_file(user, one, f"field[{place}]") for place, one in enumerate(given.field)]
    if not field:
        starters = (army_file(user, slug) for slug in STARTERS)
        field = [army, *(one for one in starters if one["units"] != army.get("units"))]
    return inputs | {"army": army, "field": field}


def _file(user: User, army: dict[str, Any] | str, place: str) -> dict[str, Any]:
    try:
        return army_file(user, army) if isinstance(army, str) else army
    except NotFound:
        raise BadInput(place, "is not an army of yours or of the starters") from None
