"""Getting people into a campaign with no mail server: one invite link, and seats to hand over."""

import math
from datetime import timedelta
from itertools import chain, count

from django.utils import timezone

from campaigns import store
from campaigns.ledger.replay import CAMPAIGN
from campaigns.models import User
from campaigns.models.account import name_key
from campaigns.models.base import new_id
from campaigns.models.battle import Seat
from campaigns.models.calendar import CalendarFeed
from campaigns.models.campaign import ARMY_FIELDS, Campaign, Member
from rules.battle.opening import whole_points
from rules.campaign.commands import AddSeat, Approve, Enrol
from rules.campaign.events import ArmyChanged
from rules.campaign.state import Enrolled
from rules.core.profiles import Army, Name
from rules.core.shapes import read
from rules.errors import BadInput

from ..armies import armies
from ..errors import Conflict, NotFound, TooMany
from . import access, acts
from .access import Seen

LINK_LIFE = timedelta(days=30)
MAX_MEMBERS = 1000
_DEAD_LINK = "This link has been used or replaced, or has expired. Ask an organizer for a new one."


def renew_invite(user: User, campaign_id: str, *, working: bool = True) -> Seen:
    """Ends the invitation's link and makes a new one. With `working` false it makes no new one."""
    access.get(user, campaign_id).must_organize()
    Campaign.objects.filter(pk=campaign_id).update(
        invite_token=new_id() if working else "", invite_expires_at=timezone.now() + LINK_LIFE
    )
    return access.get(user, campaign_id)


def invitation(token: str) -> Campaign:
    row = Campaign.objects.filter(invite_token=token).first() if token.isalnum() else None
    if row is None or not row.live_invite:
        raise NotFound(_DEAD_LINK)
    return row


def _add_member(seen: Seen, user: User | None, name: str) -> Member:
    if len(seen.members) >= MAX_MEMBERS:
        raise TooMany(f"A campaign holds at most {MAX_MEMBERS:,} people.")
    return Member.objects.create(campaign=seen.row, user=user, name=name)


def join(user: User, token: str, *, play: bool = True) -> Seen:
    """Adds the user as a player, or else as a spectator. Joining twice changes nothing."""
    campaign_id = invitation(token).pk
    with store.atomic():
        with acts.locked(user, campaign_id) as opened:
            if opened.seen.me is None:
                _add_member(opened.seen, user, _free_name(opened.seen, user.username))
        with acts.locked(user, campaign_id) as opened:
            me = opened.seen.me
            if play and me and not opened.seen.plays:
                opened.send(AddSeat(seat=me.pk), joining=True)
    return access.get(user, campaign_id)


def fill_seat(user: User, campaign_id: str, name: str) -> Member:
    """Adds a player who has no account. An organizer acts for them until the seat is handed over."""
    with acts.session(user, campaign_id) as opened:
        opened.seen.must_organize()
        member = _add_member(opened.seen, None, _name(opened.seen, name))
        opened.send(AddSeat(seat=member.pk))
    return member


def _name(seen: Seen, name: str, member: Member | None = None) -> str:
    try:
        name = read(" ".join(name.split()), Name)
    except BadInput as error:
        raise error.inside("name") from None
    if namesake(seen, name) not in (None, member):
        raise BadInput("name", "is taken in this campaign")
    return name


def namesake(seen: Seen, name: str) -> Member | None:
    return next((one for one in seen.members.values() if name_key(one.name) == name_key(name)), None)


def _free_name(seen: Seen, name: str) -> str:
    """Returns the name, with a number if it is taken, so that the standings tell the two players apart."""
    numbered = (f"{name} ({number})" for number in count(2))
    return next(one for one in chain([name], numbered) if namesake(seen, one) is None)


def change_member(
    user: User,
    campaign_id: str,
    seat: str,
    *,
    name: str | None = None,
    organizer: bool | None = None,
    play: bool = False,
) -> Member:
    """Rename a seat, make or unmake an organizer, or with `play` seat a spectator or a dropped player."""
    with acts.session(user, campaign_id) as opened:
        seen = opened.seen
        member = seen.member(seat)
        if member != seen.me or organizer is not None or play:
            seen.must_organize()
        if name is not None:
            member.name = _name(seen, name, member)
        if organizer is not None:
            member.organizer = organizer
            if organizer and member.user_id is None:
                raise Conflict("An organizer needs an account. Hand the seat over first.")
            if not any(other.organizer and other.user_id for other in seen.members.values()):
                raise Conflict("A campaign needs an organizer. Make someone else one first.")
        if play and seat not in seen.campaign.active:
            opened.send(AddSeat(seat=seat))
        member.save(update_fields=["name", "organizer"])
    return member


def remove_member(user: User, campaign_id: str, seat: str) -> None:
    """Removes a spectator. A player's seat stays in the results, but is taken from their account."""
    with acts.session(user, campaign_id) as opened:
        seen = opened.seen
        member = seen.member(seat)
        if member != seen.me:
            seen.must_organize()
        if member.organizer:
            raise Conflict("An organizer must step down first.")
        if seat in seen.campaign.players:
            _hand_to(member, None)
        else:
            member.delete()


def offer_seat(user: User, campaign_id: str, seat: str) -> Member:
    """Makes the link, `live_claim`, by which a seat with no account is taken."""
    seen = access.get(user, campaign_id)
    seen.must_organize()
    member = seen.member(seat)
    if member.user_id is not None:
        raise Conflict(f"{member} already has an account.")
    member.claim_token, member.claim_expires_at = new_id(), timezone.now() + LINK_LIFE
    member.save(update_fields=["claim_token", "claim_expires_at"])
    return member


def offered_seat(token: str) -> Member:
    member = Member.objects.filter(claim_token=token, user=None).first() if token.isalnum() else None
    if member is None or not member.live_claim:
        raise NotFound(_DEAD_LINK)
    return member


def claim_seat(user: User, token: str) -> Seen:
    """Gives the user an offered seat, with its results, army and battles. They stop being a spectator."""
    campaign_id = offered_seat(token).campaign_id
    with acts.locked(user, campaign_id) as opened:
        member, seen = offered_seat(token), opened.seen
        if seen.plays:
            raise Conflict("You already have a seat in this campaign.")
        if seen.me:
            member.organizer = seen.me.organizer
            Member.objects.filter(pk=seen.me.pk).update(user=None, former_user=user, organizer=False)
            if not seen.me.organizer:
                seen.me.delete()
        member.name = member.name or _free_name(seen, user.username)
        _hand_to(member, user)
    return access.get(user, campaign_id)


def _hand_to(member: Member, user: User | None) -> None:
    member.former_user_id = member.user_id or member.former_user_id
    member.user, member.claim_token = user, ""
    member.save()
    CalendarFeed.objects.filter(member=member).delete()
    Seat.objects.filter(member=member).update(user=user, delegated=user is None)


def enrol(user: User, campaign_id: str, army_id: str, seat: str | None = None) -> Seen:
    """Freezes a copy of one of your armies. An organizer may do it for another seat, and so approve it."""
    with acts.session(user, campaign_id) as opened:
        member = opened.seen.member(seat or opened.seen.seat.id)
        if member != opened.seen.me:
            opened.seen.must_organize()
        army = armies.get(user, army_id).profile()
        units = tuple(map(whole_points, army.units))
        event = opened.send(Enrol(seat=member.pk, points=math.ceil(army.counted_points), units=units))
        member.proposed_army_name, member.proposed_army_id = army.name, army_id
        member.save(update_fields=ARMY_FIELDS)
        if member != opened.seen.me:
            opened.send(Approve(seat=member.pk, army=event.seq))
    return opened.seen


def frozen(seen: Seen, enrolled: Enrolled, name: str) -> Army:
    """An army as it was enrolled."""
    event = store.event_at(CAMPAIGN, seen.id, enrolled.seq)
    if not (isinstance(event, ArmyChanged) and isinstance(event.command, Enrol)):
        raise NotFound("The log does not hold that army.")
    return Army(name=name or "Army", points=event.command.points, units=event.command.units)
