"""Who holds each territory, where it is at stake, and how it has changed hands."""

from collections import defaultdict, deque
from datetime import datetime

from django.db.models import Q
from msgspec import Struct

from campaigns.ledger.replay import CAMPAIGN
from campaigns.models.event import Event
from campaigns.narration.league import conquest
from rules.league import commands as c
from rules.league import events as e
from rules.league.state import Game, Territory

from .access import Seen

MAX_HISTORY = 30
"""For each territory. The timeline has the rest."""


class Episode(Struct):
    seq: int
    at: datetime
    text: str
    game: int | None


class Holding(Struct):
    territory: Territory
    staked_in: Game | None
    history: list[Episode]
    """The latest first."""


def holdings(seen: Seen) -> list[Holding]:
    league, histories = seen.league, _histories(seen)
    staked = {s.territory: game for game in league.games.values() if not game.settled for s in game.stakes}
    return [
        Holding(land, staked.get(land.id), list(histories[land.id])) for land in league.territories.values()
    ]


def _histories(seen: Seen) -> dict[int, deque[Episode]]:
    """One query. A name cannot pass for the text that it looks for, as a line escapes its quotes."""
    found = Event.objects.filter(
        Q(type="territory_changed") | Q(line__contains='"territories":[{'),
        stream_id=seen.id,
        seq__lte=seen.league.seq,
    )
    histories: dict[int, deque[Episode]] = defaultdict(lambda: deque(maxlen=MAX_HISTORY))
    holders: dict[int, str | None] = {}
    for line in found.order_by("seq").values_list("line", flat=True).iterator(chunk_size=200):
        event = CAMPAIGN.codec.decode(line)
        if not isinstance(event, e.Decided):
            continue
        command, by, at = event.command, seen.name(event.seat.id), datetime.fromisoformat(event.at)
        if isinstance(command, c.StakeTerritory):
            histories[command.territory].appendleft(Episode(event.seq, at, f"{by} staked it.", command.game))
            continue
        for land in event.change.territories:
            if isinstance(command, c.AddTerritory):
                text = (
                    f"{by} put it on the map{f', held by {seen.name(land.holder)}' if land.holder else ''}."
                )
            elif isinstance(command, c.GrantTerritory):
                text = f"{by} " + (f"granted it to {seen.name(land.holder)}." if land.holder else "freed it.")
            else:
                text = "After a ruling, " * isinstance(command, c.Rule)
                text += conquest(land.name, holders.get(land.id), land.holder, seen.name)
            holders[land.id] = land.holder
            histories[land.id].appendleft(Episode(event.seq, at, text, land.decided_by))
    return histories
