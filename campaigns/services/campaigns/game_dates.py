"""Agreeing when a game is played: one side proposes and the other accepts, or an organizer sets it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime

from django.utils import timezone
from msgspec import Struct

from campaigns.models import User
from campaigns.models.calendar import GameDate
from rules.campaign.state import Game
from rules.errors import BadInput, Impossible

from ..errors import Conflict, Forbidden
from . import acts, deadlines
from .access import Seen


class Dates(Struct, frozen=True):
    """When a game is to be played. An agreed date stands until another proposal is accepted."""

    agreed: datetime | None = None
    proposed: datetime | None = None
    proposed_by: str | None = None


def pair_of(game: Game) -> str:
    return " ".join(sorted(game.seats))


def is_to_come(seen: Seen, game: Game) -> bool:
    return game.status in ("unplayed", "playing") and not seen.campaign.ended


def of(seen: Seen, games: Iterable[Game]) -> dict[int, Dates]:
    """Returns the dates of those of these games that have any. It costs one query, or none."""
    wanted = {game.id: game for game in games if not game.withdrawn}
    rows = GameDate.objects.filter(campaign=seen.row) if wanted else ()
    return {
        row.game: _dates(seen, wanted[row.game], row)
        for row in rows
        if row.game in wanted and row.seats == pair_of(wanted[row.game])
    }


def _dates(seen: Seen, game: Game, row: GameDate) -> Dates:
    if row.proposed and row.proposed_by in game.players and is_to_come(seen, game):
        return Dates(row.agreed, row.proposed, row.proposed_by)
    return Dates(row.agreed)


def of_game(seen: Seen, number: int) -> Dates:
    """Returns a game's dates. Only members may read them, as they tell where people will be."""
    game = seen.game(number)
    if seen.me is None:
        raise Forbidden("Only this campaign's members can see when its games are played.")
    return of(seen, [game]).get(number, Dates())


def is_asked(seen: Seen, game: Game, dates: Dates) -> bool:
    """Whether the viewer is one of those whom the proposal waits for."""
    return bool(seen.me and dates.proposed_by and seen.me.pk in game.opponents_of(dates.proposed_by))


@contextmanager
def _changing(user: User, campaign_id: str, number: int) -> Iterator[tuple[Seen, Game, GameDate]]:
    with acts.session(user, campaign_id) as opened:
        seen = opened.seen
        game = seen.game(number)
        if not (seen.organizes or seen.seat.id in game.players):
            raise Forbidden("Only this game's players, or an organizer, can arrange it.")
        if not is_to_come(seen, game):
            raise Impossible("not_to_come", f"Game {number} is not waiting to be played.")
        row, _ = GameDate.objects.get_or_create(campaign=seen.row, game=number)
        if row.seats != pair_of(game):
            row = GameDate(pk=row.pk, campaign=seen.row, game=number, seats=pair_of(game))
        yield seen, game, row
        row.save()


def _moment(seen: Seen, text: str) -> datetime:
    if ":" not in text:
        raise BadInput("at", "must be a date and a time, such as 2027-03-28 19:00")
    return datetime.fromisoformat(deadlines.instant_for("at", text, seen.row.time_zone) or "")


def propose(user: User, campaign_id: str, number: int, at: str, *, ruling: bool = False) -> Dates:
    """Proposes a date. It is agreed at once if the other side proposed the same, or if an organizer sets it.

    An organizer who plays in the game sets it only with `ruling`.
    """
    with _changing(user, campaign_id, number) as (seen, game, row):
        if ruling:
            seen.must_organize()
        moment = _moment(seen, at)
        if moment < timezone.now():
            raise BadInput("at", "is in the past")
        matches = moment == row.proposed and is_asked(seen, game, _dates(seen, game, row))
        if ruling or matches or seen.seat.id not in game.players:
            row.agreed, row.proposed, row.proposed_by = moment, None, ""
        elif moment == row.agreed:
            row.proposed, row.proposed_by = None, ""
        else:
            row.proposed, row.proposed_by = moment, seen.seat.id
    return _dates(seen, game, row)


def accept(user: User, campaign_id: str, number: int, at: str) -> Dates:
    """Accepts the proposed date.

    `at` is the date that the user saw, in case the proposal has changed since.
    """
    with _changing(user, campaign_id, number) as (seen, game, row):
        dates, moment = _dates(seen, game, row), _moment(seen, at)
        if moment == dates.agreed:
            return dates
        if moment != dates.proposed:
            raise Conflict("The proposed date has changed. Check the new one before you accept it.")
        if not (seen.organizes or is_asked(seen, game, dates)):
            raise Forbidden("An opponent must accept your side's proposal.")
        row.agreed, row.proposed, row.proposed_by = moment, None, ""
    return _dates(seen, game, row)


def call_off(user: User, campaign_id: str, number: int) -> None:
    """Clears the agreed date and any proposal."""
    with _changing(user, campaign_id, number) as (_, _, row):
        row.agreed, row.proposed, row.proposed_by = None, None, ""
