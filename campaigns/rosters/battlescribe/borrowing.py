"""Profiles that a roster leaves off one selection, but has elsewhere under the same name."""

from collections.abc import Iterable

from ..imported import STAT_LINE, Doubt
from ..names import nouns
from ..stat_lines import is_stat_line
from .arms import arms_of
from .drafts import Arm, Item, ModelGroup, UnitDraft, family_of
from .tree import Profile


class Lender:
    def __init__(self, profiles: Iterable[Profile]) -> None:
        self.models: dict[tuple[str, ...], Profile] = {}
        self.weapons: dict[tuple[str, ...], Profile] = {}
        for profile in profiles:
            if words := nouns(profile.name):
                if is_stat_line(profile.cells):
                    self.models.setdefault(words, profile)
                elif profile.is_weapon:
                    self.weapons.setdefault(words, profile)

    def complete(self, draft: UnitDraft) -> None:
        for group in draft.groups:
            group.kit = tuple(map(self._armed, group.kit))
            if group.line is None:
                self._lend_line(group, draft)

    def _lend_line(self, group: ModelGroup, draft: UnitDraft) -> None:
        profile = self.models.get(nouns(group.name))
        if profile and all(other.family == family_of(profile.line) for other in draft.groups if other.line):
            group.line = line = profile.line
            doubt = f'"{group.name}" has no stat line, so it uses one from elsewhere in the roster'
            group.doubts = (*line.doubts, Doubt(doubt, (STAT_LINE,)))

    def _armed(self, piece: Arm | Item) -> Arm | Item:
        if isinstance(piece, Item) or piece.sources or not (profile := self.weapons.get(nouns(piece.name))):
            return piece
        arm = arms_of(piece.name, [profile], ())[0]
        doubt = f"{piece.name} has no profile, so it uses one from elsewhere in the roster"
        return arm._replace(doubts=(*arm.doubts, Doubt(doubt, weapon=arm.name)))
