"""The rules reference: docs/rules.md as a page that anyone may read."""

import re
from functools import cache
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path, reverse
from django.utils.safestring import mark_safe
from django.utils.text import slugify
from django.views.decorators.http import require_safe
from markdown_it import MarkdownIt

from .access import public

# The wheel carries its copy beside the templates, as the checkout does.
SOURCE = settings.TEMPLATES_DIR.parent / "docs" / "rules.md"
_TITLE_OR_COMMENT = re.compile(r"^(# .*|<!--.*-->)$", re.MULTILINE)
_SCROLLER = '<div class="scroll" tabindex="0" role="group" aria-label="Table"><table class="table">'


@cache
def _reference() -> dict[str, Any]:
    text = _TITLE_OR_COMMENT.sub("", SOURCE.read_text(encoding="utf-8"))
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = markdown.parse(text.replace("(home-brewers.md#rulesets)", f"({reverse('rulesets')})"))
    contents = []
    for place, token in enumerate(tokens):
        if token.type == "heading_open":
            title = tokens[place + 1].content
            token.attrSet("id", slugify(title))
            if token.tag == "h2":
                contents.append((slugify(title), title))
        elif token.attrs.pop("style", None):  # A centred column. The security policy bars inline styles.
            token.attrSet("class", "centred")
    html = markdown.renderer.render(tokens, markdown.options, {})
    html = html.replace("<table>", _SCROLLER).replace("</table>", "</table></div>")
    return {"contents": contents, "body": mark_safe(html)}


@public
@require_safe
def reference(request: HttpRequest) -> HttpResponse:
    return render(request, "rulesets/reference.html", _reference())


urlpatterns = [path("rules/", reference, name="rules")]
