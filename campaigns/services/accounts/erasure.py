"""Deleting an account. Events name seats and hold notes as hashes, so no chain has to change."""

import re
from typing import NamedTuple

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db import IntegrityError, OperationalError
from django.db.models import Q

from campaigns import store
from campaigns.jobs import leases
from campaigns.ledger.replay import BATTLE, CAMPAIGN
from campaigns.models.account import User, name_key
from campaigns.models.battle import Battle, Seat
from campaigns.models.campaign import Campaign, Member
from campaigns.models.event import Stream
from campaigns.models.job import ACTIVE, Status
from campaigns.models.note import Note
from campaigns.models.ruleset import RulesetVersion
from campaigns.models.webhook import Webhook

from ..campaigns import extras
from ..errors import Conflict
from . import logins

CLOSED = "Closed campaign"
TRIES = 5
DEADLOCK = "40P01"
"""PostgreSQL's code for a transaction that it ended so that another could go on."""

_HASH = re.compile(r'"([0-9a-f]{64})"')


class Alone(NamedTuple):
    """The campaigns that have no other organizer."""

    to_hand_over: list[Campaign]
    to_close: list[Campaign]
    """Nobody else in them has an account."""


def organized_alone(user: User) -> Alone:
    alone = Alone([], [])
    for row in Campaign.objects.filter(members__user=user, members__organizer=True):
        others = set(row.members.exclude(user=None).exclude(user=user).values_list("organizer", flat=True))
        if True not in others:
            (alone.to_hand_over if others else alone.to_close).append(row)
    return alone


def delete_account(user: User, password: str, address: str) -> None:
    """Deletes the account in one transaction. Raises Conflict if a campaign still needs this organizer."""
    logins.check_own_password(user, "password", password, address)
    user_id = user.pk
    for tries_left in reversed(range(TRIES)):
        try:
            with store.atomic():
                _erase(user)
            return
        except (IntegrityError, OperationalError) as error:
            user.pk = user_id  # Django clears it before the commit, which may be what failed.
            raced = isinstance(error, IntegrityError) or getattr(error.__cause__, "sqlstate", "") == DEADLOCK
            if not (raced and tries_left):
                raise


def _erase(user: User) -> None:
    # While the row is locked, nothing new can come to refer to it.
    if not User.objects.select_for_update().filter(pk=user.pk).first():
        return
    # Roles change under these locks, so two organizers cannot both leave at once.
    joined = Member.objects.filter(user=user).values("campaign")
    list(Stream.objects.select_for_update().filter(pk__in=joined).order_by("pk").values_list("pk"))
    alone = organized_alone(user)
    if alone.to_hand_over:
        names = ", ".join(f'"{row.name}"' for row in alone.to_hand_over)
        raise Conflict(f"You are the only organizer of {names}. Make someone else one first.")
    for row in alone.to_close:
        _close(row)
    for member in Member.objects.filter(Q(user=user) | Q(former_user=user)):
        _leave_campaign(user, member)
    _leave_battles(user)
    for job_id in user.jobs.filter(status__in=ACTIVE).values_list("pk", flat=True):
        leases.close(job_id, Status.CANCELLED)
    logins.forget_guesses(user)
    theirs = [s.pk for s in Session.objects.iterator() if s.get_decoded().get(SESSION_KEY) == user.pk]
    Session.objects.filter(pk__in=theirs).delete()
    user.delete()  # With its notes, armies, rulesets, catalogues, jobs and tokens.


def _close(row: Campaign) -> None:
    """Erases a campaign's names and texts, because no account is left that could erase them later."""
    Campaign.objects.filter(pk=row.pk).update(
        name=CLOSED, description="", ruleset_name="", public=False, invite_token=""
    )
    row.members.update(name="", army_name="", proposed_army_name="", colour="", claim_token="")
    row.battles.update(ruleset_name="", watch_token="")
    Webhook.objects.filter(campaign=row).delete()
    Seat.objects.filter(battle__campaign=row).update(army_name="")
    Note.objects.filter(Q(stream=row.pk) | Q(stream__battle__campaign=row)).delete()
    extras.erase_campaign(row.pk)


def _leave_campaign(user: User, member: Member) -> None:
    _unname_rulesets(user, member)
    if member.user and member.user != user:
        if user.username_key in (name_key(member.name), name_key(member.name.rpartition(" (")[0])):
            member.name = member.user.username
            member.save(update_fields=["name"])
        return
    seats = Seat.objects.filter(member=member)
    _erase_imported_notes(member, {member.pk, *seats.values_list("pk", flat=True)})
    extras.erase_member(member)
    seats.update(army_name="", delegated=True)
    if member.pk in store.state_of(CAMPAIGN, member.campaign.stream).players:
        Member.objects.filter(pk=member.pk).update(
            name="", army_name="", proposed_army_name="", colour="", organizer=False, claim_token=""
        )
    else:
        member.delete()


def _unname_rulesets(user: User, member: Member) -> None:
    """Erases the names of this account's rulesets from a campaign.

    A name that matches no saved ruleset any more is assumed to be an organizer's.
    """
    row = member.campaign
    saved = RulesetVersion.objects.select_related("saved").defer("data")
    owners = {v.label: v.saved.owner_id for v in saved.filter(saved__owner__memberships__campaign=row)}
    owners |= {v.label: user.pk for v in saved.filter(saved__owner=user)}
    unknown = user.pk if member.organizer and member.user == user else None
    in_use = {row.ruleset_name, *row.battles.values_list("ruleset_name", flat=True)}
    theirs = [name for name in in_use if owners.get(name, unknown) == user.pk]
    Campaign.objects.filter(pk=row.pk, ruleset_name__in=theirs).update(ruleset_name="")
    row.battles.filter(ruleset_name__in=theirs).update(ruleset_name="")


def _erase_imported_notes(member: Member, seats: set[str]) -> None:
    """Deletes these seats' imported notes, which have no author on this server.

    Each belongs to the seat whose event is the first to hold its hash.
    """
    within = Q(stream=member.campaign_id) | Q(stream__battle__campaign=member.campaign_id)
    notes = Note.objects.filter(within, author=None)
    for stream in Stream.objects.filter(pk__in=notes.values("stream")).only("kind", "seq"):
        codec = BATTLE.codec if stream.kind == BATTLE.name else CAMPAIGN.codec
        unplaced = set(notes.filter(stream=stream).values_list("digest", flat=True))
        for line in store.each_line(stream.pk, stream.seq):
            if held := unplaced.intersection(_HASH.findall(line)):
                unplaced -= held
                if (seat := getattr(codec.decode(line), "seat", None)) and seat.id in seats:
                    Note.objects.filter(stream=stream, digest__in=held).delete()


def _leave_battles(user: User) -> None:
    seats = Seat.objects.filter(user=user)
    Battle.objects.filter(Q(host=user) | Q(pk__in=seats.values("battle")), stream=None).delete()
    Battle.objects.filter(host=user, campaign=None).update(ruleset_name="")
    seats.update(army_name="")
