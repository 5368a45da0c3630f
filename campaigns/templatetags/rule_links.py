"""Special rules' names as links to their text: `{% load rule_links %}{% rule_links names %}`."""

from collections.abc import Iterable
from urllib.parse import urlencode

from django import template
from django.urls import reverse
from django.utils.html import conditional_escape, format_html, format_html_join

register = template.Library()


@register.simple_tag(takes_context=True)
def rule_link(context: template.Context, name: str) -> str:
    """Returns the name as a link on an army's page or in a battle, and as plain text elsewhere."""
    request = getattr(context, "request", None)
    route = request and request.resolver_match
    if request and route and route.url_name == "army":
        chosen = {"ruleset": request.GET["ruleset"]} if "ruleset" in request.GET else {}
        page = reverse("army-rule", args=[route.kwargs["army_id"]])
    elif route and "battle_id" in route.kwargs:
        page, chosen = reverse("battle-rule", args=[route.kwargs["battle_id"]]), {}
    else:
        return conditional_escape(name)
    return format_html(
        '<a class="rule-link" href="{}?{}">{}</a>', page, urlencode(chosen | {"name": name}), name
    )


@register.simple_tag(takes_context=True)
def rule_links(context: template.Context, names: Iterable[str]) -> str:
    return format_html_join(", ", "{}", ((rule_link(context, name),) for name in names))
