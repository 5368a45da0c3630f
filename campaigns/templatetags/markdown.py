"""What people wrote in Markdown, as harmless HTML: `{% load markdown %}{{ text|markdown }}`."""

import re
from collections.abc import Iterator
from functools import lru_cache

from django import template
from django.utils.html import format_html, linebreaks
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

register = template.Library()

MAX_LENGTH = 20_000
MAX_BRACKETS = 1000
MAX_CELLS = 4000
"""Past any of these a text is shown as it was typed, as it would be slow to parse or huge to send."""
MAX_NESTING = 12
MAX_ADDRESS = 2000

# A browser reads "//host" and "/\host" as another site. The parser has percent-encoded any backslash.
_ALLOWED_LINK = re.compile(r"https?://[^/]|mailto:|/(?!/)|#", re.IGNORECASE)


class _SafeLinks(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return len(url) <= MAX_ADDRESS and _ALLOWED_LINK.match(url) is not None


def _with_safe_links(tokens: list[Token]) -> Iterator[Token]:
    """Yields the tokens with links marked nofollow, and images as links, so nothing loads from elsewhere."""
    linked = False
    for token in tokens:
        if token.type == "image":
            label = Token("text", "", 0, content=token.content or str(token.attrs["src"]))
            link = Token("link_open", "a", 1, attrs={"href": token.attrs["src"]})
            yield from [label] if linked else _with_safe_links([link, label, Token("link_close", "a", -1)])
            continue
        if token.tag == "a" and (linked := token.nesting == 1):
            token.attrSet("rel", "nofollow noopener")
        yield token


def _adapt_to_page(state: StateCore) -> None:
    for token in state.tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(6, int(token.tag[1]) + state.env['under'])}"
        if token.type in ("th_open", "td_open") and (style := token.attrs.pop("style", None)):
            token.attrSet("class", str(style).removeprefix("text-").replace(":", "-"))
        if token.type == "fence":
            token.info = ""  # It would become a class.
        if token.children:
            token.children = list(_with_safe_links(token.children))


_PARSER = _SafeLinks("commonmark", {"html": False, "breaks": True, "maxNesting": MAX_NESTING})
# References are off because one long address could be repeated thousands of times.
_PARSER.enable(["table", "strikethrough"]).disable("reference")
_PARSER.core.ruler.push("adapt_to_page", _adapt_to_page)


def _is_too_large(text: str) -> bool:
    lines = text.splitlines()
    cells = len(lines) * max((line.count("|") for line in lines), default=0)
    return len(text) > MAX_LENGTH or text.count("[") > MAX_BRACKETS or cells > MAX_CELLS


@register.filter
@lru_cache(maxsize=128)
def markdown(text: str, under: int = 2) -> SafeString:
    """Returns a block of HTML whose headings are below `under`, the level of the page's heading above it."""
    html = (
        linebreaks(text, autoescape=True) if _is_too_large(text) else _PARSER.render(text, {"under": under})
    )
    return format_html('<div class="markdown">{}</div>', SafeString(html))
