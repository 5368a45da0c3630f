"""Who may see a battle, and what each of them is told about who is playing it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple, cast

from django.conf import settings
from django.db.models import F, QuerySet
from django.utils import timezone

from campaigns.lookups import Lookup
from campaigns.models import User
from campaigns.models import battle as rows
from campaigns.models.event import Stream
from campaigns.narration import Names
from rules.battle.state import Seat, Setup

from ..errors import Conflict, Forbidden, NotFound

JOIN_LINK_LIFE = timedelta(days=14)
NO_SUCH_BATTLE = "You have no such battle."
ONLOOKER = Seat(id="", sides=())
_STREAM = Lookup(lambda stream_id: Stream.objects.filter(pk=stream_id))


class NotStarted(Conflict):
    default = "This battle has not started: it is waiting for a player to accept or join."


@dataclass(frozen=True)
class Visitor:
    """Someone who may hold spectators' links, with or without an account."""

    user: User | None = None
    tokens: tuple[str, ...] = ()


Viewer = User | Visitor


@dataclass(frozen=True)
class Side:
    """One army's seat. Its names are erasable, and empty until its player has accepted."""

    seat: str
    player: str
    army: str
    yours: bool
    accepted: bool
    delegated: bool
    """Its allies may act for it too, and so may the opponents once its whole side is handed over."""
    no_account: bool = False
    """Nobody can agree or confirm for this army."""
    side: int = 0
    place: int = 0
    """0 for a side's first army, and 1 or 2 for an ally."""
    open: bool = False
    """It waits for whoever opens the join link."""

    def label(self) -> str:
        number = 1 + self.side + 2 * self.place
        return self.army or f"{'Army' if self.player else 'Former player'} {number}"


@dataclass(frozen=True)
class BattleListing:
    """A battle, started or not, as one person sees it."""

    row: rows.Battle
    seat: Seat
    seats: tuple[Side, ...]
    """By side, then by place."""

    @property
    def sides(self) -> tuple[Side, ...]:
        """The first army of each."""
        return tuple(one for one in self.seats if not one.place)

    @property
    def allies(self) -> tuple[Side, ...]:
        return tuple(one for one in self.seats if one.place)

    @property
    def id(self) -> str:
        return self.row.pk

    @property
    def plays(self) -> bool:
        return self.seat.runs(0) or self.seat.runs(1)

    @property
    def own(self) -> Side | None:
        return next((one for one in self.seats if one.yours), None)

    @property
    def opponent(self) -> Side | None:
        """The first army that is another player's, from across the table if there is one."""
        if (own := self.own) is None:
            return None
        others = (one for one in self.seats if not one.yours)
        return min(others, key=lambda one: one.side == own.side, default=None)

    @property
    def seating(self) -> str:
        """A text that changes when open pages must load again: at a handover, or after an upgrade."""
        return "".join(str(int(side.delegated)) for side in self.seats) + f" {settings.RELEASE}"

    @property
    def started(self) -> bool:
        return self.row.stream_id is not None

    @property
    def stream(self) -> Stream:
        """The battle's stream, which is read from the database when it is first needed."""
        self.require_started()
        if not rows.Battle.stream.is_cached(self.row):
            [self.row.stream] = _STREAM(self.id)
        return cast(Stream, self.row.stream)

    def require_started(self) -> None:
        if not self.started:
            raise NotStarted("This challenge was declined." if self.row.status == "declined" else "")

    def names(self, setup: Setup) -> Names:
        return Names(setup, self.labels, {one.seat: one.player for one in self.seats})

    @property
    def labels(self) -> tuple[list[str], list[str]]:
        """What each side's armies are called."""
        first, second = ([one.label() for one in self.seats if one.side == side] for side in (0, 1))
        return first, second

    @property
    def can_accept(self) -> bool:
        return self.row.status == "waiting" and any(side.yours and not side.accepted for side in self.seats)

    @property
    def join_token(self) -> str:
        """The join link's token, or "" if the link no longer works."""
        live = self.row.status == "waiting" and timezone.now() < self.row.created_at + JOIN_LINK_LIFE
        return self.row.join_token if live and self.open_seats else ""

    @property
    def open_seats(self) -> list[Side]:
        return [one for one in self.seats if one.open]

    @property
    def awaited(self) -> str:
        """A text that changes whenever a player accepts, joins or leaves."""
        return "".join("o" if one.open else str(int(one.accepted)) for one in self.seats)

    @property
    def borrowed(self) -> list[Side]:
        """Other players' armies that this person runs."""
        lent = (one for one in self.seats if one.delegated and not one.yours)
        return [one for one in lent if one.side in self.seat.sides]

    @property
    def stand_ins(self) -> list[str]:
        """The players who may act for this person's armies once those are handed over."""
        own = {one.side for one in self.seats if one.yours}
        others = [one for one in self.seats if not (one.yours or one.no_account)]
        allies_keep = any(one.side in own and not one.delegated for one in others)
        return list(dict.fromkeys(one.player for one in others if one.side in own or not allies_keep))


class _Holder(NamedTuple):
    """A seat's row, with its names."""

    id: str
    side: int
    place: int
    user_id: str | None
    user__username: str | None
    member__name: str | None
    army_name: str
    accepted: bool
    delegated: bool

    @property
    def no_account(self) -> bool:
        return bool(self.accepted) and self.user_id is None

    @property
    def is_lent(self) -> bool:
        """Whether others may run this army.

        They may if it has no account, or the battle could never go on.
        """
        return bool(self.delegated) or self.no_account


class _Seated(NamedTuple):
    battle: rows.Battle
    seats: list[_Holder]


def _with_seats(**which: object) -> QuerySet[rows.Battle]:
    """Returns each battle once for each of its seats, so that one query reads both."""
    columns = {f"seat_{n}": F(f"seats__{name}") for n, name in enumerate(_Holder._fields)}
    found: QuerySet[rows.Battle] = rows.Battle.objects.filter(**which).annotate(**columns)
    return found.defer("ruleset", "mission").order_by("-created_at", "id", "seats__side", "seats__place")


def _seated(found: Iterable[rows.Battle]) -> list[_Seated]:
    seat_of = attrgetter(*(f"seat_{n}" for n in range(len(_Holder._fields))))
    return [_Seated(battle, [_Holder(*seat_of(one)) for one in each]) for battle, each in groupby(found)]


_BY_ID = Lookup(lambda battle_id: _with_seats(pk=battle_id))


def of(user: User, *, offset: int = 0, limit: int | None = None) -> list[BattleListing]:
    """Returns the user's battles and challenges, newest first."""
    mine = rows.Battle.objects.filter(pk__in=rows.Seat.objects.filter(user=user).values("battle"))
    chosen = mine.values("pk")[offset : None if limit is None else offset + limit]
    found = _with_seats(pk__in=chosen).select_related("stream", "campaign")
    return [_listing(user, one) for one in _seated(found.defer("stream__secret", "stream__snapshot"))]


def listing_of(viewer: Viewer, battle_id: str) -> BattleListing:
    """One battle, whether or not it has started."""
    visitor = viewer if isinstance(viewer, Visitor) else Visitor(viewer)
    found = _seated(_BY_ID(battle_id)) if battle_id.isalnum() else []
    if not found or (acting := _rights(visitor, found[0])) is None:
        raise NotFound(NO_SUCH_BATTLE)
    return _as_seen(visitor, acting, found[0])


def unguarded(battle_id: str) -> BattleListing:
    """Returns a battle as a spectator sees it. The caller has checked the right to see its campaign."""
    return _as_seen(Visitor(), ONLOOKER, _seated(_BY_ID(battle_id))[0])


def playing(viewer: Viewer, battle_id: str) -> BattleListing:
    """Returns a battle that the viewer may act in. Raises Forbidden for a spectator."""
    listing = listing_of(viewer, battle_id)
    if not listing.plays:
        raise Forbidden("You are watching this battle. Only its players can do that.")
    return listing


def invitation(user: User, token: str) -> BattleListing:
    """The battle behind a join link. Once every seat is taken, the link works only for its players."""
    found = _seated(_with_seats(join_token=token)) if token.isalnum() else []
    listing = _listing(user, found[0]) if found else None
    if listing is None or not (listing.join_token or (listing.seat.sides and not listing.open_seats)):
        raise NotFound("This link has been used or withdrawn, or has expired. Ask for a new one.")
    return listing


def _rights(visitor: Visitor, seated: _Seated) -> Seat | None:
    """Returns the seat that a visitor acts as.

    It has no sides if they only watch, and is None if they may not.
    """
    battle, seats = seated
    if own := [seat for seat in seats if _owns(visitor, seat)]:
        return _acting(own, seats)
    campaign = battle.campaign
    if campaign and visitor.user and (member := campaign.members.filter(user=visitor.user).first()):
        # An organizer's own game is caught above, so in that one they are a player like any other.
        return Seat(id=member.pk, organizer=True) if member.organizer else ONLOOKER
    invited = battle.watch_token and battle.watch_token in visitor.tokens
    return ONLOOKER if invited or (campaign and campaign.public) else None


def _acting(own: list[_Holder], seats: list[_Holder]) -> Seat:
    """Returns the seat of these armies' player.

    An army that is handed over goes to its allies, and to the opponents only when its whole side is.
    """
    kept = {seat.side for seat in seats if not seat.is_lent}
    sides = tuple(side for side in (0, 1) if side not in kept or any(seat.side == side for seat in own))
    others = (seat for seat in seats if seat.side in sides and not (seat in own or seat.is_lent))
    return Seat(id=own[0].id, sides=sides, others=tuple((seat.side, seat.place) for seat in others))


def _owns(visitor: Visitor, seat: _Holder) -> bool:
    return visitor.user is not None and seat.user_id == visitor.user.pk


def _listing(user: User, seated: _Seated) -> BattleListing:
    return _as_seen(Visitor(user), _rights(Visitor(user), seated) or ONLOOKER, seated)


def _as_seen(visitor: Visitor, acting: Seat, seated: _Seated) -> BattleListing:
    return BattleListing(
        seated.battle, acting, tuple(_side(seat, _owns(visitor, seat)) for seat in seated.seats)
    )


def _side(seat: _Holder, yours: bool) -> Side:
    shown = yours or seat.accepted
    account = (seat.user__username or "") if shown else ""
    player = account if seat.member__name is None else seat.member__name
    army = seat.army_name if shown else ""
    return Side(
        seat=seat.id,
        player=player,
        army=army,
        yours=yours,
        accepted=bool(seat.accepted),
        delegated=seat.is_lent,
        no_account=seat.no_account,
        side=seat.side,
        place=seat.place,
        open=not seat.accepted and seat.user_id is None,
    )
