"""The dates agreed or proposed for games. They are exported only for a member."""

from collections.abc import Iterator
from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from campaigns.models.calendar import GameDate
from rules.battle.commands import Id
from rules.campaign.commands import MAX_GAMES, Number
from rules.errors import BadInput

from .. import game_dates
from ..access import Seen
from ..extras import Arrival, Kind

Moment = Annotated[datetime, Meta(tz=True)]


class ExportedDate(Struct):
    game: Number
    agreed: Moment | None = None
    proposed: Moment | None = None
    proposed_by: Id | None = None


def _export(seen: Seen) -> Iterator[ExportedDate]:
    for number, one in game_dates.of(seen, seen.campaign.games.values() if seen.me else ()).items():
        if one.agreed or one.proposed:
            yield ExportedDate(number, one.agreed, one.proposed, one.proposed_by)


def _arrive(arrival: Arrival, dates: list[ExportedDate]) -> Iterator[GameDate]:
    games = arrival.campaign.games
    for one in {one.game: one for one in dates if one.game in games}.values():
        if any(moment and not 1999 <= moment.year <= 3000 for moment in (one.agreed, one.proposed)):
            raise BadInput("", f"has a date for game {one.game} that is not between the years 1999 and 3000")
        yield GameDate(
            campaign_id=arrival.id,
            game=one.game,
            seats=game_dates.pair_of(games[one.game]),
            agreed=one.agreed,
            proposed=one.proposed,
            proposed_by=arrival.member(one.proposed_by) or "",
        )


KIND = Kind(
    name="game_dates",
    shape=ExportedDate,
    limit=MAX_GAMES,
    export=_export,
    arrive=_arrive,
    of_campaign=lambda campaign_id: [GameDate.objects.filter(campaign=campaign_id)],
)
