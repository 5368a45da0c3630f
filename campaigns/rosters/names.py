"""The names in players' lists: tidying them, comparing them, and reading counts such as "2x" in them."""

import re
import unicodedata
from functools import lru_cache

from rules.core.profiles import MAX_NAME

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff]")
_NUMBER_WORDS = {"two": 2, "pair of": 2, "three": 3, "four": 4, "five": 5, "six": 6, "eight": 8, "ten": 10}
_COUNT = re.compile(
    rf"^(?:(?P<digits>\d\d?)(?: ?x ?| )(?=[a-z'])|(?:a )?(?P<word>{'|'.join(_NUMBER_WORDS)}) (?!hand))"
    r"|(?:^|[ (])x ?(?P<after>\d\d?)\b\)?| \(?(?P<before>\d\d?) ?x\b\)?|(?P<pair>\(pair\))",
    re.ASCII,
)
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_TAIL = re.compile(r" (?:with|in|on|for) | w/|,| - ")
_FILLER = {"the", "of", "a", "and", "legion", "additional", "extra", "squad", "unit", "x", *_NUMBER_WORDS}


def tidy(text: str, limit: int = MAX_NAME) -> str:
    """Returns the text as one printable line of at most `limit` characters."""
    return " ".join(_UNPRINTABLE.sub(" ", text[: limit * 4]).split())[:limit].strip()


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """Returns the text in a form for comparing: lower case, no accents, and ASCII quotes and dashes."""
    marks = {0x2018: "'", 0x2019: "'", 0x201C: '"', 0x201D: '"', 0x2033: '"', 0xD7: "x"}
    text = text.translate(marks | dict.fromkeys((0x2010, 0x2011, 0x2013, 0x2014, 0x2212), "-"))
    letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return " ".join("".join(letters).casefold().replace("armor", "armour").split())


def _singular(word: str) -> str:
    return re.sub(
        r"(?<=..)(?:(?<!s)s|z)$", "", re.sub(r"men$", "man", re.sub(r"ves$|(?<=kni)fe$", "f", word))
    )


@lru_cache(maxsize=4096)
def nouns(name: str) -> tuple[str, ...]:
    """Returns the main words of a name, in the singular: ("veteran",) for "Veterans w/ Shotgun (FW)"."""
    head = _TAIL.split(_ASIDE.sub(" ", plain(name)))[0]
    return tuple(_singular(word) for word in re.findall(r"[^\W\d][\w']*", head) if word not in _FILLER)


def is_plural(name: str) -> bool:
    head = _TAIL.split(_ASIDE.sub(" ", plain(name)))[0].strip()
    return bool(re.search(r"[^su']s$", head))


def likeness(one: str, other: str) -> float:
    """Returns the share of their main words that two names have in common, from 0 to 1."""
    first, second = set(nouns(one)), set(nouns(other))
    return len(first & second) / len(first | second) if first and second else 0


def count_in(name: str) -> int:
    """Returns the 2 of "2x Heavy Bolter", "Rockets x 2" or "Two Gun Drones", and otherwise 1."""
    found = _COUNT.search(plain(name))
    if not found:
        return 1
    if digits := found["digits"] or found["after"] or found["before"]:
        return max(1, int(digits))
    return _NUMBER_WORDS.get(found["word"], 2)
