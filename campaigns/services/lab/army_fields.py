"""The armies that units are valued against, in a study of changes or of costs."""

from typing import Any

from campaigns.models import User
from campaigns.rosters.starters import STARTERS
from rules.core.shapes import read
from rules.errors import BadInput
from rules.lab.army_changes.study import ChangesInputs
from rules.lab.costs import CostsInputs
from rules.reading import army_data

from ..campaigns import access, members
from .study_inputs import army_file, inline


def for_changes(user: User, inputs: dict[str, Any]) -> dict[str, Any]:
    """Returns the inputs with every army as a file. The usual field is the army itself and the starters."""
    has_field = read(inputs, ChangesInputs).field
    inputs = inline(armies=("army", "field.[]"))(user, inputs)
    if has_field:
        return inputs
    army, starters = inputs["army"], (army_file(user, slug) for slug in STARTERS)
    return inputs | {"field": [army, *(one for one in starters if one["units"] != army.get("units"))]}


def for_costs(user: User, inputs: dict[str, Any]) -> dict[str, Any]:
    """Returns the inputs with every army as a file. A campaign's approved armies replace any others."""
    campaign_id = read(inputs, CostsInputs).campaign
    if campaign_id is None:
        return inline(armies=("armies.[]",))(user, inputs)
    return inputs | {"armies": _approved(user, campaign_id)}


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


def with_campaign(user: User | None, inputs: dict[str, Any], result: dict[str, Any]) -> dict[str, Any]:
    """Returns the costs with their campaign, if any. NotFound for someone who cannot see it today."""
    if inputs.get("campaign") is None:
        return result
    seen = access.get(user, inputs["campaign"])
    return result | {"campaign": {"id": seen.id, "name": seen.row.name}}
