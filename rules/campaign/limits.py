"""A round's points limit, and whether an army fits it. Nothing else compares the two."""

from typing import NamedTuple

from .costs import published_total, total_of
from .state import Campaign, Enrolled

WELL_UNDER = 90
"""An army with less than this percentage of a chapter's limit should be enlarged."""


class Fit(NamedTuple):
    round: int
    limit: int | None
    points: int
    by_chapter: bool
    """The limit is the round's own, and not the campaign's."""
    published: int | None = None
    """The published total, where `points` are by the campaign's own costs."""

    @property
    def points_in_words(self) -> str:
        if self.published is None:
            return f"{self.points:,} points"
        return f"{self.points:,} points by this campaign's costs ({self.published:,} published)"

    @property
    def over(self) -> bool:
        return self.limit is not None and self.points > self.limit

    @property
    def bars_play(self) -> bool:
        """By published costs, the campaign's own limit is checked only at enrolment."""
        return self.over and (self.by_chapter or self.published is not None)

    @property
    def well_under(self) -> bool:
        return self.by_chapter and 0 < 100 * self.points < WELL_UNDER * (self.limit or 0)


def enrolling_round(campaign: Campaign) -> int:
    """Returns the open round, or else the one that opens next."""
    return campaign.round + (not campaign.round_is_open)


def fit(campaign: Campaign, army: Enrolled | None, round: int | None = None, *, new: bool = False) -> Fit:
    """Returns how the army stands against a round's limit: by default, the limit for enrolling today.

    It costs what its list claims, or what its units add up to if that is more. But the campaign's own limit
    takes a `new` list at its word, as stored logs have it. Adopted costs go on top.
    """
    number = round or enrolling_round(campaign)
    own = chapter.points_limit if (chapter := campaign.chapters.get(number)) else None
    points, published = army.points if army else 0, None
    if army and campaign.costs:
        points, published = total_of(campaign, army), published_total(army)
    elif army and (own or not new):
        points = published_total(army)
    return Fit(number, own or campaign.terms.points_limit, points, own is not None, published)


def fit_ahead(campaign: Campaign, army: Enrolled | None) -> Fit | None:
    """Returns how it stands against the next chapter's limit, if that is higher than today's."""
    now = fit(campaign, army)
    ahead = fit(campaign, army, now.round + 1)
    higher = now.limit is not None and (ahead.limit is None or ahead.limit > now.limit)
    return ahead if higher and ahead.round in campaign.chapters else None
