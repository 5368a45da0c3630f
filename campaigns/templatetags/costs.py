"""Points by a campaign's own costs, in its pages."""

from django import template

from campaigns.services.campaigns.access import Seen
from rules.campaign import costs
from rules.campaign.state import Enrolled
from rules.core.profiles import Unit

register = template.Library()


@register.simple_tag
def army_points(seen: Seen, army: Enrolled, word: str = "pts") -> str:
    """Returns words such as "1,620 pts (1,500 published)", or only the total if no costs are adopted."""
    published = f" ({costs.published_total(army):,} published)" if seen.campaign.costs else ""
    return f"{costs.total_of(seen.campaign, army):,} {word}{published}"


@register.simple_tag
def unit_price(seen: Seen, unit: Unit) -> costs.Price | None:
    return costs.price(seen.campaign, unit.name, int(unit.points or 0)) if seen.campaign.costs else None
