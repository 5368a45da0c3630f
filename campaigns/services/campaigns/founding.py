"""Starting a campaign, and changing its details and terms."""

from functools import cache
from typing import Annotated, Any
from zoneinfo import available_timezones

import msgspec
from msgspec.structs import replace

from campaigns import store
from campaigns.ledger.replay import CAMPAIGN
from campaigns.models import User
from campaigns.models.base import new_id
from campaigns.models.campaign import Campaign, Member
from rules.campaign.commands import ChangeTerms
from rules.campaign.decide import open_campaign
from rules.campaign.terms import Terms
from rules.core.profiles import Name
from rules.core.shapes import plain, read
from rules.errors import BadInput

from ..errors import TooMany
from ..lab import rulesets
from . import accepted_rules, access, acts, members
from .access import Seen

MAX_CAMPAIGNS = 200
MAX_DESCRIPTION = 5000


class Details(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    name: Name
    description: Annotated[str, msgspec.Meta(max_length=MAX_DESCRIPTION)] = ""
    time_zone: Annotated[str, msgspec.Meta(max_length=64)] = "UTC"
    public: bool = False


class _Dropping(msgspec.Struct):
    drop_accepted_rules: bool = False


DETAILS = Details.__struct_fields__


@cache
def time_zones() -> list[str]:
    """Returns the names of the time zones. It is cached because finding them searches the disk."""
    return sorted(available_timezones() - {"localtime", "Factory"})


def read_details(data: Any) -> Details:
    details = read(data, Details)
    details.name = " ".join(details.name.split())
    if not details.name:
        raise BadInput("name", "is required")
    if details.time_zone not in time_zones():
        raise BadInput("time_zone", 'is not a time zone such as "Europe/London"')
    return details


def check_room(user: User) -> None:
    if Member.objects.filter(user=user, organizer=True).count() >= MAX_CAMPAIGNS:
        raise TooMany(f"An account organizes at most {MAX_CAMPAIGNS} campaigns.")


def _read(user: User, data: Any, row: Campaign | None, terms: Terms) -> tuple[Details, Terms, str | None]:
    """Returns the details and terms with these changes, and the name of a new ruleset if one was chosen."""
    if not isinstance(data, dict):
        raise BadInput("", "expected an object")
    present = {name: getattr(row, name) for name in DETAILS} if row else {}
    details = read_details(present | {key: value for key, value in data.items() if key in DETAILS})
    given = {key: value for key, value in data.items() if key not in (*DETAILS, "ruleset")}
    if isinstance(given.get("scoring"), dict):
        given["scoring"] = plain(terms.scoring) | given["scoring"]
    terms, chosen = read(plain(terms) | given, Terms), data.get("ruleset")
    if chosen is None:
        return details, terms, None
    ruleset, label = rulesets.chosen(user, chosen)
    return details, replace(terms, ruleset=ruleset), label


def create(user: User, data: Any) -> Seen:
    """Founds a campaign, with the user as its organizer.

    `data` holds Details and Terms. Its `ruleset` is a saved one's key, or options.
    """
    details, terms, label = _read(user, data, None, Terms())
    with store.atomic():
        check_room(user)
        with store.opening(CAMPAIGN, new_id(), open_campaign(terms)) as log:
            fields = msgspec.structs.asdict(details)
            row = Campaign.objects.create(
                id=log.stream.pk, stream=log.stream, ruleset_name=label or "", **fields
            )
        Member.objects.create(campaign=row, user=user, name=user.username, organizer=True)
        members.renew_invite(user, row.pk)
    return access.get(user, row.pk)


def change(user: User, campaign_id: str, data: Any) -> Seen:
    """Changes any of what `create` takes, with an optional `reason`. Battles already begun keep their rules.

    Special rules accepted by proposal are added to a new `ruleset`, unless `drop_accepted_rules` is set.
    """
    with acts.session(user, campaign_id) as opened:
        seen = opened.seen
        seen.must_organize()
        drops, reason = read(data, _Dropping).drop_accepted_rules, data.get("reason")
        rest = {key: value for key, value in data.items() if key not in ("reason", "drop_accepted_rules")}
        details, terms, label = _read(user, rest, seen.row, seen.campaign.terms)
        if label is not None and not drops:
            ruleset = accepted_rules.carried_into(terms.ruleset, seen)
            if ruleset != terms.ruleset:
                terms, label = replace(terms, ruleset=ruleset), accepted_rules.amended(label)
        if terms != seen.campaign.terms:
            opened.send(read({"kind": "terms", "terms": plain(terms), "reason": reason or None}, ChangeTerms))
        named = {} if label is None else {"ruleset_name": label}
        Campaign.objects.filter(pk=campaign_id).update(**msgspec.structs.asdict(details), **named)
    return access.get(user, campaign_id)
