"""Teaching a mission special rules of its own, one at a time."""

from django.db import transaction
from msgspec.structs import replace

from campaigns.models import User
from rules.core.missions import Grant, Mission
from rules.core.rule_shapes import SpecialRule
from rules.missions.reading import mission_data
from rules.rulebook import BUILT_IN_RULES
from rules.special.spelling import key_of
from rules.special.teaching import merged, without

from ..errors import NotFound
from . import missions


def teach(user: User, slug: str, rule: SpecialRule, replaces: str = "") -> Mission:
    """Returns the mission with this rule.

    A new rule is granted to every unit, and a renamed one keeps its grants.
    """
    with transaction.atomic():
        old = _locked(user, slug)
        grants = tuple(replace(one, rule=rule.name) if _names(one, replaces) else one for one in old.grants)
        rules = merged(without(old.special_rules, replaces), (rule,))
        if len(rules) > len(old.special_rules) and BUILT_IN_RULES.find(rule.name) is None:
            grants += (Grant(rule=rule.name),)
        return missions.save(user, slug, mission_data(replace(old, special_rules=rules, grants=grants)))


def forget(user: User, slug: str, name: str) -> Mission:
    """Returns the mission without this rule.

    Its grants are removed too, unless a built-in rule has its name.
    """
    with transaction.atomic():
        old = _locked(user, slug)
        rules = without(old.special_rules, name)
        if rules == old.special_rules:
            raise NotFound(f"{old.name} has no rule of its own by that name.")
        grants = tuple(one for one in old.grants if not _names(one, name) or BUILT_IN_RULES.find(name))
        return missions.save(user, slug, mission_data(replace(old, special_rules=rules, grants=grants)))


def _locked(user: User, slug: str) -> Mission:
    """Returns the mission under its owner's lock, so that two rules taught at once are both kept."""
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    return missions.editable(user, slug)


def _names(grant: Grant, name: str) -> bool:
    return bool(name) and key_of(grant.rule) == key_of(name)
