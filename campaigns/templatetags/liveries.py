"""Teams' and players' liveries in a campaign's pages."""

from django import template

from campaigns.services.campaigns.liveries import livery_of, team_livery

register = template.Library()
register.simple_tag(livery_of)
register.filter(team_livery)
