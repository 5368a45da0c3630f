"""The chronicle's parts, for any page of a campaign: `{% load chronicle %}`."""

import html
from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import conditional_escape, format_html, strip_tags
from django.utils.safestring import SafeString
from django.utils.text import Truncator

from campaigns.models.post import Post
from campaigns.narration.recaps.record import Mention
from campaigns.services.campaigns.access import Seen
from campaigns.services.campaigns.chronicle import entries, posts, recaps
from campaigns.web.campaigns.fixtures import fixture
from rules.campaign.state import Game

from .markdown import markdown

register = template.Library()
register.simple_tag(entries.latest, name="latest_entries")
register.simple_tag(posts.author_of)
register.simple_tag(fixture)

EXCERPT = 200


@register.simple_tag
def recap_html(seen: Seen, recap: recaps.Recap) -> SafeString:
    """Returns its text, with each unit a link to its page."""

    def drawn(part: str | Mention) -> str:
        if isinstance(part, str) or part.position is None:
            return conditional_escape(str(part))
        page = reverse("campaign-unit", args=[seen.id, part.seat, part.position])
        return format_html('<a href="{}">{}</a>', page, part.name)

    return SafeString("".join(map(drawn, recap.parts)))


@register.inclusion_tag("campaigns/chronicle/post.html", takes_context=True)
def chronicle_post(context: template.Context, post: Post, whole: bool = False) -> dict[str, Any]:
    """Draws a post. `whole` is for the post's own page, which has large photographs and the buttons."""
    seen: Seen = context["seen"]
    game = seen.campaign.games.get(post.game or 0)
    return {
        "seen": seen,
        "post": post,
        "whole": whole,
        "about": seen.title(game) if game else "",
        "may_edit": posts.may_edit(seen, post),
        "may_delete": posts.may_delete(seen, post),
        "csrf_token": context.get("csrf_token"),
    }


@register.inclusion_tag("campaigns/chronicle/of_game.html")
def chronicle_of_game(seen: Seen, game: Game) -> dict[str, Any]:
    return {
        "seen": seen,
        "game": game,
        "recap": recaps.of(seen, game),
        "posts": seen.row.posts.filter(game=game.id).defer("text")[: entries.PAGE],
        "may_write": posts.may_write(seen),
    }


@register.filter
def excerpt(entry: entries.Entry) -> str:
    """Returns its first words, as plain text."""
    text = html.unescape(strip_tags(markdown(entry.text))) if entry.post else entry.text
    return Truncator(" ".join(text.split())).chars(EXCERPT)
