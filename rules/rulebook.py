"""All that a battle or a campaign is played by."""

from typing import NamedTuple

from .core.ruleset import STANDARD, Ruleset
from .revisions import REVISION, Fix
from .special.built_in import library_of
from .special.library import Library


class Rulebook(NamedTuple):
    revision: int
    ruleset: Ruleset
    special: Library
    stage: str = ""
    """Only for the lab: a game system part of the way from stock rules, by its key in `STAGES`."""

    @classmethod
    def of(cls, ruleset: Ruleset = STANDARD, revision: int = REVISION) -> "Rulebook":
        return cls(revision, ruleset, library_of(revision, ruleset.special_rules))

    def has(self, fix: Fix) -> bool:
        return self.revision >= fix.revision


STANDARD_RULEBOOK = Rulebook.of()
"""Today's rules with no house rules, for what belongs to no battle, such as reading an army's file."""
BUILT_IN_RULES = STANDARD_RULEBOOK.special
