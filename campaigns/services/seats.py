"""Who may see a battle, and what each of them is told about who is playing it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import groupby
from typing import Any, cast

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
    default = "This battle has not started: it needs a second army."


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


def _seats() -> QuerySet[Any]:
    return rows.Seat.objects.annotate(username=F("user__username"), member_name=F("member__name"))


_BATTLE = Lookup(lambda battle_id: rows.Battle.objects.filter(pk=battle_id).defer("ruleset").order_by())
_SEATS = Lookup(lambda battle_id: _seats().filter(battle_id=battle_id))


def of(user: User, *, offset: int = 0, limit: int | None = None) -> list[Listed]:
    """Newest first, with challenges made and received."""
    mine = rows.Battle.objects.filter(pk__in=rows.Seat.objects.filter(user=user).values("battle"))
    chosen = mine.values("pk")[offset : None if limit is None else offset + limit]
    seats = _seats().filter(battle__in=chosen).select_related("battle__stream", "battle__campaign")
    seats = seats.defer("battle__ruleset", "battle__stream__secret", "battle__stream__snapshot")
    ordered = seats.order_by("-battle__created_at", "battle_id", "side")
    return [_listed(user, list(both)) for _, both in groupby(ordered, lambda seat: seat.battle_id)]


def listing(viewer: Viewer, battle_id: str) -> Listed:
    """One battle, whether or not it has started."""
    visitor, seats = viewer if isinstance(viewer, Visitor) else Visitor(viewer), _seats_of(battle_id)
    if not seats or (acting := _rights(visitor, seats)) is None:
        raise NotFound(NO_SUCH_BATTLE)
    return _as_seen(visitor, acting, seats)


def unguarded(battle_id: str) -> Listed:
    """As an onlooker sees it, for a caller who has checked the right to see its campaign."""
    return _as_seen(Visitor(), ONLOOKER, _seats_of(battle_id))


def playing(viewer: Viewer, battle_id: str) -> Listed:
    """The same, for someone about to change it."""
    listed = listing(viewer, battle_id)
    if not listed.plays:
        raise Forbidden("You are watching this battle. Only its players can do that.")
    return listed


def invitation(user: User, token: str) -> Listed:
    """The battle behind a join link. Once someone has joined, the link works only for its players."""
    seats = list(_seats().filter(battle__join_token=token)) if token.isalnum() else []
    listed = _listed(user, seats) if seats else None
    if listed is None or not (listed.join_token or (listed.started and listed.seat.sides)):
        raise NotFound("This link has been used or withdrawn, or has expired. Ask for a new one.")
    return listed


def _seats_of(battle_id: str) -> list[rows.Seat]:
    seats = []
    for battle in _BATTLE(battle_id) if battle_id.isalnum() else ():
        seats = _SEATS(battle_id)
        for seat in seats:
            seat.battle = battle
    return seats


def _rights(visitor: Visitor, seats: Sequence[rows.Seat]) -> Seat | None:
    """Who may see a battle, and for which sides they act. None may not see it; no sides may only watch."""
    if own := [seat for seat in seats if _owns(visitor, seat)]:
        return Seat(id=own[0].pk, sides=tuple(seat.side for seat in seats if seat in own or _is_lent(seat)))
    battle = seats[0].battle
    if (
        battle.campaign
        and visitor.user
        and (member := battle.campaign.members.filter(user=visitor.user).first())
    ):
        # An organizer's own game is caught above, so in that one they are a player like any other.
        return Seat(id=member.pk, organizer=True) if member.organizer else ONLOOKER
    invited = battle.watch_token and battle.watch_token in visitor.tokens
    return ONLOOKER if invited or (battle.campaign and battle.campaign.public) else None


def _owns(visitor: Visitor, seat: rows.Seat) -> bool:
    return visitor.user is not None and seat.user_id == visitor.user.pk


def _is_lent(seat: rows.Seat) -> bool:
    """A side with no account behind it is the opponent's to run, or the battle could never go on."""
    return seat.delegated or (seat.accepted and seat.user_id is None)


def _listed(user: User, seats: Sequence[rows.Seat]) -> Listed:
    return _as_seen(Visitor(user), _rights(Visitor(user), seats) or ONLOOKER, seats)


def _as_seen(visitor: Visitor, acting: Seat, seats: Sequence[rows.Seat]) -> Listed:
    return Listed(seats[0].battle, acting, tuple(_side(seat, _owns(visitor, seat)) for seat in seats))


def _side(seat: Any, yours: bool) -> Side:
    """Of a row from `_seats`."""
    shown = yours or seat.accepted
    player = seat.member_name if seat.member_id else seat.username if shown and seat.user_id else ""
    no_account = seat.accepted and seat.user_id is None
    return Side(
        seat.pk, player, seat.army_name if shown else "", yours, seat.accepted, _is_lent(seat), no_account
    )
