"""Rules' names as army lists spell them."""

import re
import unicodedata

ANY_BRACKET = "(X)"
NUMBER = re.compile(r"\(?\s*([2-6])\s*\+\s*\)?\s*$")
MARKER_SIZE = re.compile(r"\(?\s*[\d/\"\u201d ]+\)?\s*$")

_BRACKET = re.compile(r"(.+?)\s*(?:[(\[](.+?)[)\]]?\W*|:\s*(.+)|\s-\s+(.+)|\s(\d+\+*|ML\s*\d))$")
_COUNT = r"\d+(?:\s*-\s*\d+)?\s*x\s*|x\s*\d+\s+|\d+\.?\s+|(?:the|a|an|one|two|pair of)\s+"
_LABEL = (
    r"(?:(?:tank |navy )?orders?|doctrine|wargear|upgrade|special rule|provenance|psychic(?: power)?)"
    r"\s*(?::|\s-\s)\s*"
)
_BUYER = r"squad(?:ron)?|unit|model|veteran|sergeant|platoon|section|team|crew|vehicle|tank|batter(?:y|ie)"
_NOTE = (
    r"\(?x\s*\d+\)?|\((?:details|formation|free|wargear|upgrade|squad|unit|[a-z]+ wide)\)|\(\+?\d+ ?pts?\)"
    r"|\((?:warp charge|wc):? ?\d\)"
)
_AROUND = re.compile(
    rf"^(?:{_COUNT}|{_LABEL})"
    rf"|(?:{_NOTE}|\s(?:for|on)\s+(?:the |all |entire |whole |each )*(?:{_BUYER})s?"
    r"|\supgrade|\sspecial rule)$",
    re.IGNORECASE,
)
_A_NUMBER = re.compile(
    r"(?i)\W*(?:(?:(?:mastery )?(?:level|lvl)|mastery|ml|warp charge)\W*)?(\d{1,2})\W*(?:save|models?)?\W*"
)
_JOINT = re.compile(r"\s*(?:,|;|/|\s\+\s|&|\band\b|\bwith\b|\bw/)\s*(?![^(]*\))", re.IGNORECASE)


def key_of(name: str) -> str:
    """Returns a key that is the same for spellings that differ only in case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", name.casefold().replace("&", "and"))


def loose_key_of(name: str) -> str:
    """Returns a key that is also the same for plurals, accents and American spellings."""
    plain = (
        unicodedata.normalize("NFKD", name.casefold()).replace("armor", "armour").replace("defens", "defenc")
    )
    return key_of(re.sub(r"(?<=\w\w)['\u2019]?s\b", "", plain))


def bracketed(spelling: str) -> tuple[str, str] | None:
    """The name and the words that qualify it, from "Hatred (Orks)", "Hatred: Orks" or "Psyker 2"."""
    found = _BRACKET.fullmatch(spelling.strip())
    return (found[1], next(filter(None, found.groups()[1:])).strip()) if found else None


def bare(spelling: str) -> str:
    """Returns the name without what a list puts round it, as in "1-3x Camo Netting for Squad"."""
    return _AROUND.sub("", spelling.strip()).strip()


def number_in(words: str) -> int | None:
    """The number that these words are. With a condition beside it, as in "4+ against fire", there is none."""
    found = _A_NUMBER.fullmatch(words)
    return int(found[1]) if found else None


def parts_of(spelling: str) -> list[str]:
    """The names in one such as "Searchlight and Smoke Launchers"."""
    return [part for part in _JOINT.split(spelling) if part]
