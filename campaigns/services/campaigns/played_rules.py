"""The rules that a campaign's battles were really played by, which change when its organizer changes them."""

from collections.abc import Iterable
from typing import NamedTuple

import msgspec
from django.db.models import Count, Min

from campaigns.models.battle import Battle
from rules.campaign.given_rules import without_given_rules
from rules.core.ruleset import Ruleset

from ..lab import rulesets


class PlayedRules(NamedTuple):
    name: str
    ruleset: Ruleset
    battles: int


def played_by(battle_ids: Iterable[str]) -> list[PlayedRules]:
    """Returns each different ruleset of these battles once, in the order of its first game."""
    rows = Battle.objects.filter(pk__in=list(battle_ids)).values_list("ruleset", "ruleset_name")
    found: dict[bytes, PlayedRules] = {}
    for text, name, count, _ in rows.annotate(count=Count("pk"), first=Min("game")).order_by("first"):
        ruleset = without_given_rules(msgspec.json.decode(text, type=Ruleset))
        key = msgspec.json.encode(ruleset, order="sorted")
        one = found.get(key, PlayedRules(name or rulesets.unnamed_label(ruleset), ruleset, 0))
        found[key] = one._replace(battles=one.battles + count)
    return list(found.values())
