from typing import Any

from django import forms, template
from django.urls import reverse
from django.utils.html import format_html

from campaigns.web.lab.studies.frame import StudyPage, pages
from rules.core.ruleset import STANDARD, Terrain
from rules.system.baseline import BASELINE_NOTE
from rules.system.systems import system_of

register = template.Library()


@register.simple_tag
def study_pages() -> list[StudyPage]:
    """Returns the studies that have a form of their own."""
    return [page for page in pages().values() if page.form]


@register.filter
def with_reference_link(note: str) -> str:
    """Returns a result's note, with a link if it points to the rules reference."""
    if note != BASELINE_NOTE:
        return note
    link = '{} <a href="{}#stock-7th-edition">See what it simplifies</a>.'
    return format_html(link, note[: note.index(".") + 1], reverse("rules"))


@register.inclusion_tag("lab/terrain.html", takes_context=True)
def terrain_of(context: template.Context, menu: forms.BoundField, *, follows: bool = True) -> dict[str, Any]:
    """Draws the terrain of the ruleset chosen in `menu`. With `follows`, each new choice redraws it."""
    picked = getattr(menu.field, "picked", None)
    ruleset = picked.ruleset if picked else STANDARD
    return {
        "terrain": [("Open", Terrain()), *ruleset.terrain.items()],
        "words": system_of(ruleset).cover_in_words,
        "follows": follows,
        "request": context["request"],
    }
