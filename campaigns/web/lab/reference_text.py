"""docs/rules.md and the built-in rules, cut into sections and entries that a search can show or hide."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from html import unescape
from typing import NamedTuple

from django.conf import settings
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import slugify
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from rules.rulebook import BUILT_IN_RULES

# The wheel carries its copy beside the templates, as the checkout does.
SOURCE = settings.TEMPLATES_DIR.parent / "docs" / "rules.md"
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
_TITLE_OR_COMMENT = re.compile(r"^(# .*|<!--.*-->)$", re.MULTILINE)
_MANUAL_LINK = re.compile(r"\[([^][]+)\]\(([\w-]+)\.md(?:#[\w-]*)?\)")
_SECOND_TRY = re.compile(r"(?<=>\d\+)/\d\+(?=</td>)")


class Entry(NamedTuple):
    """A paragraph, an item of a list or a row of a table."""

    tag: str
    html: SafeString
    """Without that tag."""
    anchor: str = ""


class Block(NamedTuple):
    tag: str
    """`ul`, `ol` or `table`, or `div` for a paragraph."""
    entries: list[Entry]
    head: SafeString = SafeString()


class Part(NamedTuple):
    """What follows a subheading. A section's first part has no title."""

    title: str
    blocks: list[Block]


class Section(NamedTuple):
    """The first is what comes before any heading, and has no title."""

    title: str
    anchor: str
    parts: list[Part]


def words_in(html: str) -> str:
    """Returns the words in lower case, each after a space. reference.js does the same."""
    text = unescape(re.sub(r"<[^>]*>", " ", html))
    return "".join(f" {word}" for word in search_words(text))


def search_words(text: str) -> list[str]:
    return re.findall(r"[\w+]+", re.sub("['\N{RIGHT SINGLE QUOTATION MARK}]", "", text.lower()))


def _on_site(link: re.Match[str]) -> str:
    """Returns a link into the manual as one to the site's page on that subject, or else as plain text."""
    words, page = link.groups()
    pages = {
        "special-rules": "#built-in",
        "missions": reverse("missions"),
        "home-brewers": reverse("rulesets"),
    }
    return f"[{words}]({pages[page]})" if page in pages else words


@cache
def sections() -> list[Section]:
    text = _TITLE_OR_COMMENT.sub("", SOURCE.read_text(encoding="utf-8"))
    tokens = _MARKDOWN.parse(_MANUAL_LINK.sub(_on_site, text))
    for token in tokens:
        if token.attrs.pop("style", None):  # A centred column. The security policy bars inline styles.
            token.attrSet("class", "centred")
    found = [Section("", "terms", [Part("", [])])]
    for node in SyntaxTreeNode(tokens).children:
        if node.type != "heading":
            found[-1].parts[-1].blocks.append(_block(node, named=found[-1].anchor == "special-rules"))
        elif node.tag == "h2":
            title = node.children[0].content
            found.append(Section(title, slugify(title), [Part("", [])]))
        else:
            found[-1].parts.append(Part(node.children[0].content, []))
    listed = {e.anchor for one in found for part in one.parts for block in part.blocks for e in block.entries}
    others = Block("ul", [entry for entry in _built_in() if entry.anchor not in listed])
    return [*found, Section("Rules of wargear and armies", "built-in", [Part("", [others])])]


def _html(nodes: Iterable[SyntaxTreeNode]) -> SafeString:
    tokens = [token for node in nodes for token in node.to_tokens()]
    html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    return mark_safe(_SECOND_TRY.sub(r'<span class="second-try">\g<0></span>', html))


def _block(node: SyntaxTreeNode, *, named: bool) -> Block:
    if node.type == "table":
        head, body = node.children
        return Block("table", [Entry("tr", _html(row.children)) for row in body.children], _html([head]))
    if node.tag not in ("ul", "ol"):
        return Block("div", [Entry("div", _html([node]))])
    items = [_html(item.children) for item in node.children]
    return Block(node.tag, [Entry("li", item, _rule_anchor(item) if named else "") for item in items])


def _rule_anchor(item: str) -> str:
    name = re.match(r"<strong>(.*?)</strong>", item)
    return f"rule-{slugify(unescape(name[1]))}" if name else ""


def _built_in() -> Iterator[Entry]:
    for rule in sorted(BUILT_IN_RULES.rules, key=lambda rule: rule.name.casefold()):
        says = f"The same as {rule.same_as}." if rule.same_as else f"{rule.summary} {rule.reminder}"
        item = format_html("<strong>{}.</strong> {}", rule.name, says)
        yield Entry("li", item, _rule_anchor(item))
