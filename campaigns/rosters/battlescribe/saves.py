"""The saves that a description of wargear or of a rule gives, and when each holds."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Literal, NamedTuple, cast

from rules.core.profiles import OldSave
from rules.core.ruleset import STANDARD

from ..names import plain
from .tree import Text

When = Literal["", "Melee", "Shooting", "Front", "Conditional"]

_INVULNERABLE = re.compile(
    r"([2-6])\+\+(?!\+)|([2-6])\+ ?inv|inv[ua]\w* (?:save|sv) of (?:an? )?([2-6])\+"
    r"|(?:increas|improv|ris)\w* to (?:an? )?([2-6])\+"
)
_ARMOUR = re.compile(
    r"(?:^|(?:confer|grant|give|provide|afford|gain|ha[sv]|receive)\w* (?:[\w']+ ){0,4}?)"
    r"(?:([2-6])\+ ?(?:armour|sv\b|save\b|/ ?[2-6]\+\+)|armour save (?:of|to) ([2-6])\+)"
)
_CONDITION = re.compile(
    r"\b(?:against|within|until|if|when|whilst|while|unless|instead|facing|during|once|may|can|enemy|vs|melee"
    r"|combat(?! shield)|phase|turn|re-?roll\w*|embarked|except|challenge"
    r"|from|that moves|that have an?|on top)\b"
)
_NEXT_CLAUSE = re.compile(
    r"(?:,? (?:and|but)|,) "
    r"(?!(?:but )?(?:only|against|if|when|whil|unless|until|except|explosion|in (?:close|melee)))"
)
_OTHER_ROLL = re.compile(r"^(?!.*inv[ua]).*(?:feel no pain|fnp|cover|reanimation)")
_BONUS = re.compile(r"\+1 to .{0,30}inv|\bby \+?1\b.{0,12}\+\+|\bmax(?:imum)?\b")
_MENU = re.compile(r"\bchoose\b|one of the following|listed below|\b\d-\d:? (?:- )?[a-z]")
_WHOLE_UNIT = re.compile(
    r"(?:and|&) (?:his|her|its|their|the) (?:unit|squad)|(?:and|&) (?:unit|squad)\b"
    r"|models? in (?:his|her|its|their|the(?: [\w']+)?|any) (?:unit|squad)|any unit (?:he|she|it|they) join"
)
_WHILE_ALIVE = re.compile(r"(?:as long as|whil\w+) [^,]* (?:is alive|lives)")
_ATTACKS: tuple[tuple[When, str], ...] = (
    (
        "",
        r"against (?:any|all) (?:hits|attacks|wounds)(?: it receives| that have breached its void shields)?",
    ),
    (
        "Shooting",
        r"(?:against|from|vs) (?:all |any |direct )?(?:shooting|ranged)(?: attacks?)?(?: and explosions)?",
    ),
    (
        "Melee",
        r"(?:against [a-z ]*?)?(?:in|during|against|vs) (?:the |all |any )?"
        r"(?:close com\w+|melee|assault|combat|fight)"
        r"(?: attacks?| (?:sub-)?phase)?",
    ),
    ("Front", r"against [a-z ]*?\bfront(?: armour| arc| facing)*"),
)


class InvulnerableSave(NamedTuple):
    """An invulnerable save. With no `when`, it always holds."""

    save: OldSave
    when: When = ""
    unit_wide: bool = False

    @property
    def rule(self) -> str:
        """Returns the name of the built-in rule that plays it."""
        words = ("Unit" * self.unit_wide, self.when, f"IV ({STANDARD.iv_by_invulnerable[self.save]})")
        return " ".join(filter(None, words))


def _sentences(text: Text) -> Iterator[str]:
    sentences = re.split(r"[.;](?: |$)|(?<!\d) - (?=[a-z]+ )", plain(text.description))
    return (sentence for sentence in sentences if not _OTHER_ROLL.search(sentence))


def _save(found: re.Match[str]) -> OldSave:
    return cast(OldSave, f"{next(filter(None, found.groups()))}+")


def _clause(rest: str) -> str:
    """Returns the words that follow a save, up to where the sentence changes subject."""
    unbroken = re.sub(r"\([^()]*\)", lambda aside: re.sub(",| and", "", aside[0]), rest)
    return _NEXT_CLAUSE.split(unbroken, maxsplit=1)[0]


def armour_save_in(texts: Iterable[Text]) -> OldSave | None:
    """Returns the armour save that the texts give with no condition, if there is one."""
    for text in texts:
        for sentence in takewhile(lambda sentence: not _MENU.search(sentence), _sentences(text)):
            found = _ARMOUR.search(sentence)
            if found and not _CONDITION.search(sentence[: found.end()] + _clause(sentence[found.end() :])):
                return _save(found)
    return None


def invulnerable_saves_in(texts: Iterable[Text]) -> list[InvulnerableSave]:
    """Returns each invulnerable save that the texts give.

    If there is one against shooting and one in melee, the worse of them is added with no condition.
    """
    saves = [one for text in texts for one in _invulnerable_saves_of(text)]
    by_attack = {one.when: one for one in saves if one.when in ("Melee", "Shooting")}
    if len(by_attack) == 2:
        saves.append(max(by_attack.values())._replace(when=""))
    return list(dict.fromkeys(saves))


def _invulnerable_saves_of(text: Text) -> Iterator[InvulnerableSave]:
    is_menu = False
    for sentence in _sentences(text):
        is_menu = is_menu or bool(_MENU.search(sentence))
        if _BONUS.search(sentence) or not re.search(r"inv[ua]|\+ ?inv|\+\+", sentence):
            continue
        mentions = list(_INVULNERABLE.finditer(sentence))
        for found, following in zip(mentions, [*mentions[1:], None], strict=False):
            opening = _WHILE_ALIVE.sub("", sentence[: mentions[0].start()])
            rest = _clause(sentence[found.end() : following.start() if following else None])
            when = "Conditional" if is_menu else _when(opening, rest)
            unit_wide = bool(_WHOLE_UNIT.search(f"{opening} {rest}")) and when in ("", "Shooting")
            yield InvulnerableSave(_save(found), when, unit_wide)


def _when(opening: str, rest: str) -> When:
    words = f"{opening} | {rest}"
    for when, pattern in _ATTACKS:
        left, count = re.subn(rf"{pattern}(?= ?[,|)]| ?$| (?:the|a|it|this)\b)", "", words)
        if count and not _CONDITION.search(left):
            return when
    return "Conditional" if _CONDITION.search(words) else ""
