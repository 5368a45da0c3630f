"""Commands on the campaign as a whole."""

from ...battle.commands import Seq
from ...core.rule_shapes import SpecialRule
from ..terms import Terms
from .base import Command, Number


class ChangeTerms(Command, frozen=True, kw_only=True, tag="terms"):
    """Battles already begun keep the ruleset that they pinned."""

    terms: Terms


class AdoptRevision(Command, frozen=True, kw_only=True, tag="adopt_revision"):
    """The campaign is decided by a later revision of the rules from this event on."""

    revision: Number | None = None
    """Left out, the server puts in its latest before the command is logged."""


class ProposeRule(Command, frozen=True, kw_only=True, tag="propose_rule"):
    """A special rule for the campaign's ruleset, which waits for an organizer."""

    rule: SpecialRule


class AnswerProposal(Command, frozen=True, kw_only=True, tag="answer_proposal"):
    """An accepted rule holds in battles begun from now on. Its proposer may withdraw it, by declining."""

    proposal: Seq
    accept: bool


class End(Command, frozen=True, kw_only=True, tag="end"):
    ended: bool = True
    """False takes the campaign up again."""
