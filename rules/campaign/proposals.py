"""Special rules that players propose to a campaign, and an organizer's answers."""

from msgspec.structs import replace

from ..core.rule_shapes import SpecialRule
from ..errors import Impossible
from ..special.teaching import with_rule
from . import commands as c
from .decision import Decision, check_room
from .state import Proposal
from .terms import Terms


def _terms_with(decision: Decision, rule: SpecialRule) -> Terms:
    terms = decision.campaign.terms
    taught = with_rule(terms.ruleset.special_rules, rule, decision.campaign.library_revision)
    return replace(terms, ruleset=replace(terms.ruleset, special_rules=taught))


def propose(decision: Decision, command: c.ProposeRule) -> None:
    campaign, rule, seat = decision.campaign, command.rule, decision.seat
    if not seat.organizer:
        decision.active_player(seat.id)
    if _terms_with(decision, rule) == campaign.terms:
        raise Impossible("no_change", f"This campaign already plays {rule.name} that way.")
    if any(waiting.rule == rule for waiting in campaign.proposals):
        raise Impossible("already_proposed", f"{rule.name} is already waiting for an organizer's answer.")
    own = sum(waiting.by == seat.id for waiting in campaign.proposals)
    check_room(own + 1, c.MAX_OWN_PROPOSALS, "unanswered proposals from one player")
    check_room(len(campaign.proposals) + 1, c.MAX_PROPOSALS, "unanswered proposals")
    decision.write(proposed=(Proposal(seq=decision.seq, by=seat.id, rule=rule),))


def answer(decision: Decision, command: c.AnswerProposal) -> None:
    proposal = decision.campaign.proposal(command.proposal)
    if proposal is None:
        raise Impossible("no_such_proposal", f"Event {command.proposal} is not a proposal that is waiting.")
    if command.accept:
        decision.organizer_only()
        decision.write(terms=_terms_with(decision, proposal.rule))
    decision.only_for(proposal.by)
    decision.write(answered=(proposal.seq,))
