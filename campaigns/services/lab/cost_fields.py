"""The armies that a study of costs is made against: a player's own, or a campaign's."""

from typing import Any

from campaigns.models import User
from rules.core.shapes import read
from rules.errors import BadInput
from rules.lab.costs import CostsInputs
from rules.reading import army_data

from ..campaigns import access, members
from ..errors import NotFound
from .study_inputs import army_file


def frozen(user: User, inputs: dict[str, Any]) -> dict[str, Any]:
    """Returns the inputs with every army as a file. A campaign's approved armies replace any others."""
    given = read(inputs, CostsInputs)
    if given.campaign is not None:
        return inputs | {"armies": _approved(user, given.campaign)}
    armies = []
    for place, army in enumerate(given.armies):
        try:
            armies.append(army_file(user, army) if isinstance(army, str) else army)
        except NotFound:
            raise BadInput(f"armies[{place}]", "is not an army of yours or of the starters") from None
    return inputs | {"armies": armies}


def _approved(user: User, campaign_id: str) -> list[dict[str, Any]]:
    seen = access.get(user, campaign_id)
    armies = [
        army_data(members.frozen(seen, army, seen.member(seat).army_name))
        for seat in seen.campaign.active
        if (army := seen.campaign.players[seat].army)
    ]
    if not armies:
        raise BadInput("campaign", "has no approved army yet")
    return armies


def shown(user: User | None, inputs: dict[str, Any], result: dict[str, Any]) -> dict[str, Any]:
    """Returns the result with its campaign, if it has one. NotFound for someone who cannot see that today."""
    if inputs.get("campaign") is None:
        return result
    seen = access.get(user, inputs["campaign"])
    return result | {"campaign": {"id": seen.id, "name": seen.row.name}}
