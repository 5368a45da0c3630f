"""The manual's pages, and the examples in them."""

import re
from textwrap import dedent
from typing import NamedTuple

from .processes import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
_FENCE = re.compile(r"^ *```(.*)\n((?s:.*?))^ *```$", re.MULTILINE)


class Example(NamedTuple):
    page: str
    language: str
    text: str


EXAMPLES = [
    Example(page.stem, language, dedent(text))
    for page in PAGES
    for language, text in _FENCE.findall(page.read_text())
]


def examples(*languages):
    return [example for example in EXAMPLES if example.language in languages]
