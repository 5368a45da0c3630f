"""Teaching special rules to a player's rulesets. Each lesson is a new version."""

from django.db import transaction
from django.db.models import F, QuerySet
from msgspec.structs import replace

from campaigns.models import User
from campaigns.models.ruleset import RulesetVersion
from rules.core.rule_shapes import SpecialRule
from rules.core.ruleset import STANDARD, Ruleset
from rules.revisions import REVISION
from rules.special.teaching import with_rule, without

from ..errors import NotFound
from . import rulesets

FIRST_NAME = "My taught rules"
_HOLDS_A_RULE = '"special_rules":[{'


def _newest(user: User) -> QuerySet[RulesetVersion]:
    found = RulesetVersion.objects.filter(saved__owner=user, number=F("saved__latest"))
    return found.select_related("saved").order_by("-saved__saved_at")


def usual(user: User) -> RulesetVersion | None:
    """Returns the newest version of the player's last saved ruleset that holds a taught rule."""
    return _newest(user).filter(data__contains=_HOLDS_A_RULE).first()


def for_next_battle(user: User) -> str:
    """Returns the usual ruleset's key, unless it changes options too, which nobody should get unasked."""
    one = usual(user)
    return one.key if one and replace(one.ruleset, special_rules=()) == STANDARD else ""


def taught(ruleset: Ruleset, rule: SpecialRule, replaces: str = "") -> Ruleset:
    """Returns the ruleset with this rule, in place of one of its name and of the one that it `replaces`."""
    others = (
        ruleset.special_rules if replaces in ("", rule.name) else without(ruleset.special_rules, replaces)
    )
    return replace(ruleset, special_rules=with_rule(others, rule, REVISION))


def teach(user: User, ruleset_id: str | None, rule: SpecialRule, replaces: str = "") -> RulesetVersion:
    """Saves the rule in a new version of a ruleset or, with no id, in a new ruleset."""
    note = f"Taught {rule.name}"
    with transaction.atomic():
        _lock_account(user)
        if ruleset_id is None:
            return rulesets.create(user, _unused_name(user), taught(STANDARD, rule), note)
        last = rulesets.version(user, ruleset_id)
        ruleset = taught(last.ruleset, rule, replaces)
        if ruleset == last.ruleset:
            return last
        return rulesets.save(user, ruleset_id, last.saved.name, ruleset, note)


def forget(user: User, ruleset_id: str, name: str) -> RulesetVersion:
    """Saves a version without the rule. The earlier versions keep it."""
    with transaction.atomic():
        _lock_account(user)
        last = rulesets.version(user, ruleset_id)
        left = without(last.ruleset.special_rules, name)
        gone = next((rule for rule in last.ruleset.special_rules if rule not in left), None)
        if gone is None:
            raise NotFound(f"{last.saved.name} has no taught rule of that name.")
        ruleset = replace(last.ruleset, special_rules=left)
        return rulesets.save(user, ruleset_id, last.saved.name, ruleset, f"Removed {gone.name}")


def _lock_account(user: User) -> None:
    """Two rules that are taught at once must both be kept."""
    User.objects.select_for_update(no_key=True).get(pk=user.pk)


def _unused_name(user: User) -> str:
    taken = set(rulesets.owned_by(user).values_list("name", flat=True))
    names = (f"{FIRST_NAME} {number}" for number in range(2, len(taken) + 2))
    return next(name for name in (FIRST_NAME, *names) if name not in taken)
