from datetime import UTC, datetime

import pytest

from campaigns.services.campaigns.deadlines import instant_of, suggested
from rules.errors import BadInput
from tests.support.season import Season

LONDON = "Europe/London"


@pytest.mark.parametrize(
    ("text", "zone", "which", "instant"),
    [
        ("2027-03-21T21:00", LONDON, "", "2027-03-21T21:00:00Z"),
        ("2027-03-28T21:00", LONDON, "second", "2027-03-28T20:00:00Z"),
        ("2027-10-31T01:30", LONDON, "first", "2027-10-31T00:30:00Z"),
        ("2027-10-31T01:30", LONDON, "second", "2027-10-31T01:30:00Z"),
        ("2027-04-04T01:45", "Australia/Lord_Howe", "second", "2027-04-03T15:15:00Z"),
        ("2027-01-10", LONDON, "", "2027-01-10T23:59:00Z"),
        (" ", LONDON, "", None),
    ],
)
def test_a_deadline_is_read_on_the_campaigns_clock(text, zone, which, instant):
    assert instant_of(text, zone, which) == instant


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("2027-03-28T01:30", "does not exist"),
        ("2027-10-31T01:30", "comes twice"),
        ("2027-02-30T12:00", "not a date"),
        ("0001-01-01T00:00", "2000 to 2999"),
    ],
)
def test_a_time_that_names_no_one_moment_is_refused(text, why):
    with pytest.raises(BadInput, match=why):
        instant_of(text, LONDON)


@pytest.mark.parametrize(
    ("last", "month", "next_one"),
    [
        ("2027-03-21T21:00:00Z", 1, "2027-03-28T21:00:00+01:00"),
        ("2027-10-24T20:00:00Z", 1, "2027-10-31T21:00:00+00:00"),
        ("2027-03-21T01:30:00Z", 1, "2027-03-28T02:30:00+01:00"),
        ("2027-10-24T00:30:00Z", 1, "2027-10-31T01:30:00+00:00"),
        ("2027-03-21T21:00:00Z", 5, "2027-05-02T21:00:00+01:00"),
    ],
)
def test_the_next_deadline_keeps_its_wall_clock_time(last, month, next_one):
    season = Season("ab")
    season.do("open_round", pairings=[], deadline=last)
    assert suggested(season.campaign, LONDON, datetime(2027, month, 1, tzinfo=UTC)).isoformat() == next_one
