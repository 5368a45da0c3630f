"""The rules reference: docs/rules.md as a page that anyone may read and search."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from ..access import public
from .reference_text import Block, Section, search_words, sections, words_in

MAX_SEARCH = 100


class Searched(NamedTuple):
    """A section, part, block or entry, with what is inside it."""

    it: Any
    matches: int
    inside: tuple["Searched", ...] = ()


def _holding(it: Any, inside: Iterable[Searched]) -> Searched:
    held = tuple(inside)
    return Searched(it, sum(one.matches for one in held), held)


def _searched(section: Section, wanted: list[str]) -> Searched:
    """An entry matches if each wanted word begins one of its own, or one of the headings above it."""

    def entries(block: Block, title: str) -> Iterable[Searched]:
        above = words_in(f"{section.title} {title} {block.head}")
        for entry in block.entries:
            words = above + words_in(entry.html) if wanted else ""
            yield Searched(entry, all(f" {word}" in words for word in wanted))

    parts = (
        _holding(part, (_holding(block, entries(block, part.title)) for block in part.blocks))
        for part in section.parts
    )
    return _holding(section, parts)


@public
@require_safe
def reference(request: HttpRequest) -> HttpResponse:
    query = request.GET.get("q", "")[:MAX_SEARCH]
    wanted = search_words(query)
    page = _holding(None, (_searched(section, wanted) for section in sections()))
    context = {"page": page, "query": query, "searching": bool(wanted), "max_search": MAX_SEARCH}
    return render(request, "lab/rulesets/reference.html", context)


urlpatterns = [path("rules/", reference, name="rules")]
