"""Chooses where a campaign's Export link leads."""

from django import template

from campaigns.services.campaigns import extras, pictures
from campaigns.services.campaigns.access import Seen

register = template.Library()


@register.filter
def export_route(seen: Seen) -> str:
    """Returns the name of the log's download if that holds everything, or else of the page of choices."""
    partial = pictures.of(seen).exists() or extras.for_header(seen).left_out
    return "campaign-exports" if partial else "campaign-export"
