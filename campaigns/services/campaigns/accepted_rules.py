"""The special rules that an organizer accepted from proposals. They are kept when the ruleset changes."""

from msgspec.structs import replace

from campaigns.ledger.replay import CAMPAIGN
from campaigns.models.campaign import Campaign
from campaigns.models.event import Event
from rules.campaign.commands import AnswerProposal, ProposeRule
from rules.campaign.events import Decided
from rules.core.profiles import MAX_NAME
from rules.core.ruleset import Ruleset
from rules.core.shapes import plain
from rules.errors import BadInput
from rules.special.teaching import Taught, merged

from ..lab import rulesets
from .access import Seen

_AMENDED = ", amended"


def in_force(seen: Seen) -> Taught:
    """Returns those of the campaign's special rules that an organizer accepted from a proposal."""
    taught = seen.campaign.terms.ruleset.special_rules
    if not taught:
        return ()
    rows = Event.objects.filter(stream_id=seen.id, type__in=("rule_proposed", "proposal_answered"))
    proposed, accepted = {}, set()
    for line in rows.order_by("seq").values_list("line", flat=True).iterator(chunk_size=50):
        match CAMPAIGN.codec.decode(line):
            case Decided(seq=seq, command=ProposeRule(rule=rule)):
                proposed[seq] = rule
            case Decided(command=AnswerProposal(proposal=seq, accept=True)):
                accepted.add(proposed.get(seq))
    return tuple(rule for rule in taught if rule in accepted)


def carried_into(ruleset: Ruleset, seen: Seen) -> Ruleset:
    """Returns the ruleset with the accepted rules, each in the place of any that has its name."""
    taught = merged(ruleset.special_rules, in_force(seen))
    if taught == ruleset.special_rules:
        return ruleset
    try:
        return rulesets.read_options(plain(replace(ruleset, special_rules=taught)))
    except BadInput as error:
        raise BadInput(
            "ruleset",
            f"The special rules accepted by proposal do not fit this ruleset: {error.message}. "
            "Add what they need to it, or drop them",
        ) from None


def amended(name: str) -> str:
    """Returns the name for rules that are no longer the saved version that they are named after."""
    return name[: MAX_NAME - len(_AMENDED)] + _AMENDED if name and not name.endswith(_AMENDED) else name


def mark_amended(row: Campaign) -> None:
    row.ruleset_name = amended(row.ruleset_name)
    row.save(update_fields=["ruleset_name"])
