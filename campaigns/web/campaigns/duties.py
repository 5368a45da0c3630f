"""Links to what one person should do next in their campaigns."""

from typing import NamedTuple

from django.urls import reverse

from campaigns.models import User
from campaigns.services.campaigns import duties
from campaigns.services.campaigns.access import Seen


class DutyLink(NamedTuple):
    text: str
    address: str


def _link(seen: Seen, duty: duties.Duty, query: str = "") -> DutyLink:
    return DutyLink(duty.text, reverse(f"campaign-{duty.place}", args=[seen.id, *duty.ids]) + query)


def duties_of(seen: Seen) -> list[DutyLink]:
    return [_link(seen, duty) for duty in duties.duties_of(seen)]


def summaries(user: User, start: int, count: int) -> list[tuple[Seen, list[DutyLink]]]:
    """Some of this person's campaigns, newest first, each with its duties."""
    return [(seen, duties_of(seen)) for seen in duties.newest_campaigns(user, start, count)]


def enrolments(user: User, army_id: str) -> list[DutyLink]:
    """The way back, with this army, to each campaign that waits for one."""
    return [_link(seen, duty, f"?army={army_id}") for seen, duty in duties.enrolments(user)]
