"""A campaign's export: its own log, then each of its battles'."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import F, Q
from msgspec import UNSET
from msgspec.structs import replace

from campaigns.ledger.header import FORMAT, CampaignDetails, Header, MemberName
from campaigns.models import User
from campaigns.models.event import Stream

from ..battles import battle_logs
from ..battles.seats import unguarded
from . import access, extras
from .access import Seen


class Extent(NamedTuple):
    """How far a log had got."""

    stream: str
    events: int
    head: str


def extents(campaign_id: str) -> list[Extent]:
    """Returns how far the campaign's log and its battles' have got.

    One query reads them all at the same moment.
    """
    streams = Stream.objects.filter(Q(pk=campaign_id) | Q(battle__campaign=campaign_id))
    ordered = streams.order_by(F("battle__game").asc(nulls_first=True), "pk")
    return [Extent(*row) for row in ordered.values_list("pk", "seq", "head")]


def _campaign_header(seen: Seen, extent: Extent) -> Header:
    row = seen.row
    return Header(
        format=FORMAT,
        **extent._asdict(),
        kind="campaign",
        ruleset_name=row.ruleset_name,
        notes=battle_logs.notes_of(seen.id),
        details=CampaignDetails(row.name, row.description, row.time_zone, row.public),
        members=tuple(
            MemberName(one.pk, one.name, seen.role_of(one), one.army_name, one.proposed_army_name)
            for one in seen.people
        ),
    )


def export(user: User | None, campaign_id: str) -> Iterator[bytes]:
    """Returns the logs so far as pieces of JSON Lines. Any refusal is raised before the first piece."""
    own, *battles = extents(access.get(user, campaign_id).id)
    # Read again, so that every seat which the log names by then has its name.
    seen = access.get(user, campaign_id)
    fitted = extras.for_header(seen)
    heading = replace(
        _campaign_header(seen, own), extras=fitted.extras or UNSET, left_out=fitted.left_out or UNSET
    )
    return _pieces(heading, battles)


def _pieces(heading: Header, battles: list[Extent]) -> Iterator[bytes]:
    yield from battle_logs.exported(heading)
    for extent in battles:
        now = battle_logs.header(unguarded(extent.stream))
        yield from battle_logs.exported(replace(now, events=extent.events, head=extent.head))
