"""Who may see a battle, and what each of them is told about who is playing it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple, cast

from django.db.models import F, QuerySet
from django.utils import timezone

from campaigns.lookups import Lookup
from campaigns.models import User
from campaigns.models import battle as rows
from campaigns.models.event import Stream
from campaigns.narration import Names
from rules.battle.state import Seat, Setup

from .errors import Conflict, Forbidden, NotFound

JOIN_LINK_LIFE = timedelta(days=14)
NO_SUCH_BATTLE = "You have no such battle."
ONLOOKER = Seat(id="", sides=())


class NotStarted(Conflict):
    default = "This battle has not started: it is waiting for an opponent to accept or join."


@dataclass(frozen=True)
class Visitor:
    """Someone who may hold spectators' links, with or without an account."""

    user: User | None = None
    tokens: tuple[str, ...] = ()


Viewer = User | Visitor


@dataclass(frozen=True)
class Side:
    """The names are erasable, so either may be empty. So are those of a player who has not accepted."""

    seat: str
    player: str
    army: str
    yours: bool
    accepted: bool
    delegated: bool
    """The opponent may act for this side too."""
    no_account: bool = False
    """Nobody can agree or confirm for this side."""

    def label(self, number: int) -> str:
        return self.army or f"{'Army' if self.player else 'Former player'} {number}"


@dataclass(frozen=True)
class Listed:
    """A battle, started or not, as one person sees it."""

    row: rows.Battle
    seat: Seat
    sides: tuple[Side, ...]

    @property
    def id(self) -> str:
        return self.row.pk

    @property
    def plays(self) -> bool:
        return self.seat.runs(0) or self.seat.runs(1)

    @property
    def own(self) -> Side | None:
        return next((side for side in self.sides if side.yours), None)

    @property
    def opponent(self) -> Side | None:
        return next((side for side in self.sides if self.own and not side.yours), None)

    @property
    def seating(self) -> str:
        """It changes whenever a side is handed over or taken back."""
        return "".join(str(int(side.delegated)) for side in self.sides)

    @property
    def started(self) -> bool:
        return self.row.stream_id is not None

    @property
    def stream(self) -> Stream:
        """Read when it is first wanted."""
        self.require_started()
        return cast(Stream, self.row.stream)

    def require_started(self) -> None:
        if not self.started:
            raise NotStarted("This challenge was declined." if self.row.status == "declined" else "")

    def names(self, setup: Setup) -> Names:
        first, second = (side.label(n) for n, side in enumerate(self.sides, 1))
        return Names(setup, (first, second), {side.seat: side.player for side in self.sides})

    @property
    def can_accept(self) -> bool:
        return self.row.status == "waiting" and any(side.yours and not side.accepted for side in self.sides)

    @property
    def join_token(self) -> str:
        """Empty unless the link still works."""
        live = self.row.status == "waiting" and timezone.now() < self.row.created_at + JOIN_LINK_LIFE
        return self.row.join_token if live else ""


class _Holder(NamedTuple):
    """A seat's row, with its names."""

    id: str
    side: int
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
        """A side with no account behind it is the opponent's to run, or the battle could never go on."""
        return bool(self.delegated) or self.no_account


class _Seated(NamedTuple):
    battle: rows.Battle
    seats: list[_Holder]


def _with_seats(**which: object) -> QuerySet[rows.Battle]:
    """Each battle comes once for each of its seats, so that one query reads both."""
    columns = {f"seat_{n}": F(f"seats__{name}") for n, name in enumerate(_Holder._fields)}
    found: QuerySet[rows.Battle] = rows.Battle.objects.filter(**which).annotate(**columns)
    return found.defer("ruleset").order_by("-created_at", "id", "seats__side")


def _seated(found: Iterable[rows.Battle]) -> list[_Seated]:
    seat_of = attrgetter(*(f"seat_{n}" for n in range(len(_Holder._fields))))
    return [_Seated(battle, [_Holder(*seat_of(one)) for one in both]) for battle, both in groupby(found)]


_BY_ID = Lookup(lambda battle_id: _with_seats(pk=battle_id))


def of(user: User, *, offset: int = 0, limit: int | None = None) -> list[Listed]:
    """Newest first, with challenges made and received."""
    mine = rows.Battle.objects.filter(pk__in=rows.Seat.objects.filter(user=user).values("battle"))
    chosen = mine.values("pk")[offset : None if limit is None else offset + limit]
    found = _with_seats(pk__in=chosen).select_related("stream", "campaign")
    return [_listed(user, one) for one in _seated(found.defer("stream__secret", "stream__snapshot"))]


def listing(viewer: Viewer, battle_id: str) -> Listed:
    """One battle, whether or not it has started."""
    visitor = viewer if isinstance(viewer, Visitor) else Visitor(viewer)
    found = _seated(_BY_ID(battle_id)) if battle_id.isalnum() else []
    if not found or (acting := _rights(visitor, found[0])) is None:
        raise NotFound(NO_SUCH_BATTLE)
    return _as_seen(visitor, acting, found[0])


def unguarded(battle_id: str) -> Listed:
    """As an onlooker sees it, for a caller who has checked the right to see its campaign."""
    return _as_seen(Visitor(), ONLOOKER, _seated(_BY_ID(battle_id))[0])


def playing(viewer: Viewer, battle_id: str) -> Listed:
    """The same, for someone about to change it."""
    listed = listing(viewer, battle_id)
    if not listed.plays:
        raise Forbidden("You are watching this battle. Only its players can do that.")
    return listed


def invitation(user: User, token: str) -> Listed:
    """The battle behind a join link. Once someone has joined, the link works only for its players."""
    found = _seated(_with_seats(join_token=token)) if token.isalnum() else []
    listed = _listed(user, found[0]) if found else None
    if listed is None or not (listed.join_token or (listed.started and listed.seat.sides)):
        raise NotFound("This link has been used or withdrawn, or has expired. Ask for a new one.")
    return listed


def _rights(visitor: Visitor, seated: _Seated) -> Seat | None:
    """Who may see a battle, and for which sides they act. None may not see it; no sides may only watch."""
    battle, seats = seated
    if own := [seat for seat in seats if _owns(visitor, seat)]:
        return Seat(id=own[0].id, sides=tuple(seat.side for seat in seats if seat in own or seat.is_lent))
    campaign = battle.campaign
    if campaign and visitor.user and (member := campaign.members.filter(user=visitor.user).first()):
        # An organizer's own game is caught above, so in that one they are a player like any other.
        return Seat(id=member.pk, organizer=True) if member.organizer else ONLOOKER
    invited = battle.watch_token and battle.watch_token in visitor.tokens
    return ONLOOKER if invited or (campaign and campaign.public) else None


def _owns(visitor: Visitor, seat: _Holder) -> bool:
    return visitor.user is not None and seat.user_id == visitor.user.pk


def _listed(user: User, seated: _Seated) -> Listed:
    return _as_seen(Visitor(user), _rights(Visitor(user), seated) or ONLOOKER, seated)


def _as_seen(visitor: Visitor, acting: Seat, seated: _Seated) -> Listed:
    return Listed(seated.battle, acting, tuple(_side(seat, _owns(visitor, seat)) for seat in seated.seats))


def _side(seat: _Holder, yours: bool) -> Side:
    shown = yours or seat.accepted
    account = (seat.user__username or "") if shown else ""
    player = account if seat.member__name is None else seat.member__name
    army = seat.army_name if shown else ""
    return Side(seat.id, player, army, yours, bool(seat.accepted), seat.is_lent, seat.no_account)
