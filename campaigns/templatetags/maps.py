"""The campaign map, for a page whose view does not supply it."""

from django import template

from campaigns.services.campaigns.access import Seen
from campaigns.web.campaigns.map_view import MapView

register = template.Library()


@register.simple_tag
def map_of(seen: Seen) -> MapView:
    return MapView(seen)
