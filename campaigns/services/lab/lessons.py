"""One rule, kept in a ruleset and proposed to a campaign and to an opponent in a single step."""

from typing import NamedTuple

from campaigns import store
from campaigns.models import User
from rules.battle.events import ConsentRequested
from rules.core.rule_shapes import SpecialRule
from rules.core.shapes import plain
from rules.errors import BadInput

from ..battles import battles
from ..campaigns import acts
from . import teaching

NEW = "new"


class Destinations(NamedTuple):
    """Each is left out if it is empty."""

    ruleset_id: str
    """Or NEW."""
    campaign_id: str
    battle_id: str


def deliver(user: User, rule: SpecialRule, to: Destinations, replaces: str = "") -> list[str]:
    """Sends the rule everywhere that was asked, or nowhere, and returns what to tell the player."""
    if not any(to):
        raise BadInput("", "Pick a ruleset to save it in, or a campaign to propose it to.")
    told = []
    with store.atomic():
        if to.ruleset_id:
            saved = teaching.teach(user, None if to.ruleset_id == NEW else to.ruleset_id, rule, replaces)
            told.append(f"{rule.name} is saved in {saved.label}.")
        if to.campaign_id:
            seen, _ = acts.act(user, to.campaign_id, {"kind": "propose_rule", "rule": plain(rule)})
            told.append(f"An organizer of {seen.row.name} must now accept it.")
        if to.battle_id:
            view = battles.act(user, to.battle_id, {"kind": "teach", "rule": plain(rule)})
            waits = isinstance(view.event, ConsentRequested)
            told.append(
                f"It applies in this battle {'once your opponent agrees' if waits else 'from now on'}."
            )
    return told
