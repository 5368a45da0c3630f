"""Chapters, points limits and agreed dates in a campaign's pages."""

from typing import Any

from django import template

from campaigns.services.campaigns import chapters, deadlines, game_dates
from campaigns.services.campaigns.access import Seen
from campaigns.services.campaigns.chapters import ShownChapter
from rules.campaign import limits
from rules.campaign.state import Enrolled, Game

register = template.Library()


@register.simple_tag
def chapter_of(seen: Seen, round: int | None) -> ShownChapter | None:
    return next(iter(chapters.of(seen, round or 0)), None)


@register.simple_tag
def current_and_next_chapter(seen: Seen) -> list[ShownChapter]:
    """Returns the open chapter, or else the next, and the one after it."""
    first = limits.enrolling_round(seen.campaign)
    numbers = sorted(number for number in seen.campaign.chapters if number >= first)[:2]
    return chapters.of(seen, *numbers) if numbers and not seen.campaign.ended else []


@register.simple_tag
def fit(seen: Seen, army: Enrolled | None = None) -> limits.Fit:
    """Returns how a list compares with its round's points limit. With no list, it gives today's limit."""
    return limits.fit(seen.campaign, army, army.for_round if army else None)


@register.simple_tag
def fit_ahead(seen: Seen) -> limits.Fit | None:
    return limits.fit_ahead(seen.campaign, None)


@register.simple_tag
def army_sizes(seen: Seen, game: Game) -> dict[str, Any]:
    """Returns the armies that are too large for the game's chapter, and the viewer's if it is small."""
    players, me = seen.campaign.players, seen.me.pk if seen.me else ""
    sizes = {seat: limits.fit(seen.campaign, players[seat].army, game.round) for seat in game.players}
    return {
        "over": [(seat, seen.name(seat), size) for seat, size in sizes.items() if size.bars_play],
        "small": sizes[me] if me in sizes and sizes[me].well_under else None,
    }


@register.simple_tag
def arrangement(seen: Seen, game: Game) -> dict[str, Any]:
    """Returns what `chapters/date.html` shows, which is nothing once the game is played."""
    if seen.me is None or not game_dates.is_to_come(seen, game):
        return {}
    dates, plays = game_dates.of_game(seen, game.id), seen.me.pk in game.players
    due, planned = deadlines.due(seen.campaign.rounds[game.round]), dates.proposed or dates.agreed
    return {
        "dates": dates,
        "by": seen.name(dates.proposed_by),
        "plays": plays,
        "may_arrange": plays or seen.organizes,
        "may_accept": game_dates.is_asked(seen, game, dates) or (seen.organizes and not plays),
        "late": bool(due and planned and planned > due),
    }
