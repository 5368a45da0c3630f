"""Who holds each territory, where it is at stake, and how it has changed hands."""

from collections import defaultdict, deque
from datetime import datetime

from django.db.models import Q
from msgspec import Struct, field

from campaigns.ledger.replay import CAMPAIGN
from campaigns.models.event import Event
from campaigns.narration.campaign import conquest
from campaigns.narration.maps import attack_in_words
from rules.campaign import commands as c
from rules.campaign import events as e
from rules.campaign.maps.attacks import Front, at_stake, targets
from rules.campaign.state import Game, Territory

from .access import Seen

MAX_HISTORY = 30
"""For each territory. The timeline has the rest."""


class Episode(Struct):
    seq: int
    at: datetime
    text: str
    game: int | None


class Past(Struct):
    episodes: deque[Episode] = field(default_factory=lambda: deque(maxlen=MAX_HISTORY))
    """The latest first."""
    holders: dict[int, str | None] = {}
    """By each round in which that was decided, in order. Round 0 is the start."""

    def holder_after(self, number: int) -> str | None:
        return next((seat for since, seat in reversed(self.holders.items()) if since <= number), None)

    def note(self, episode: Episode, number: int, holder: str | None) -> None:
        """Records a change of holder.

        A late game counts for its own round, unless a later round changed the holder.
        """
        self.episodes.appendleft(episode)
        self.holders[max([number, *self.holders])] = holder


class Holding(Struct):
    territory: Territory
    staked_in: Game | None
    past: Past


def holdings(seen: Seen) -> list[Holding]:
    staked, pasts = at_stake(seen.campaign), _pasts(seen)
    return [Holding(land, staked.get(n), pasts[n]) for n, land in sorted(seen.campaign.territories.items())]


def stakeable(seen: Seen, game: Game) -> list[Territory]:
    """Returns what the viewer may stake or attack in this game. An organizer may have to overrule."""
    campaign, me = seen.campaign, seen.seat.id
    if not (seen.organizes or (game.status == "unplayed" and game.battle is None)):
        return []
    taken = at_stake(campaign)
    free = [land for land in campaign.territories.values() if land.id not in taken]
    if not campaign.map:
        holders = (None, *game.players) if seen.organizes else (None, me)
        return [land for land in free if land.holder in holders]
    own = [land for land in free if land.holder == me and me in game.players]
    if not seen.organizes:
        return targets(campaign, game, me) + own
    fronts = [Front(campaign, game, seat) for seat in ([me] if me in game.players else game.seats)]
    return [land for land in free if any(front.is_target(land) for front in fronts)] + own


def _pasts(seen: Seen) -> dict[int, Past]:
    """Returns each territory's history, in one query.

    No name can match the search, as JSON escapes its quotes.
    """
    found = Event.objects.filter(
        Q(type__in=("territory_changed", "round_opened")) | Q(line__contains='"territories":[{'),
        stream_id=seen.id,
        seq__lte=seen.campaign.seq,
    ).exclude(type="round_closed")
    pasts: dict[int, Past] = defaultdict(Past)
    number, fought = 0, False
    for line in found.order_by("seq").values_list("line", flat=True).iterator(chunk_size=200):
        event = CAMPAIGN.codec.decode(line)
        if isinstance(event, e.RoundOpened):
            number += 1
        elif isinstance(event, e.TerritoryChanged):
            # A map that is dealt before the first conquest of round 1 is how the war started.
            opening = isinstance(event.command, c.GenerateMap) and number == 1 and not fought
            _note_change(seen, event, 0 if opening else number, pasts)
        elif isinstance(event, e.Decided):
            fought = True
            _note_conquests(seen, event, pasts)
    return pasts


def _note_conquests(seen: Seen, event: e.Decided, pasts: dict[int, Past]) -> None:
    for land in event.change.territories:
        past, game = pasts[land.id], seen.campaign.games.get(land.decided_by or 0)
        text = "After a ruling, " * isinstance(event.command, c.Rule)
        text += conquest(land.name, past.holder_after(c.MAX_ROUNDS), land.holder, seen.name)
        episode = Episode(event.seq, datetime.fromisoformat(event.at), text, land.decided_by)
        past.note(episode, game.round if game else 0, land.holder)


def _note_change(seen: Seen, event: e.TerritoryChanged, number: int, pasts: dict[int, Past]) -> None:
    command, by, at = event.command, seen.name(event.seat.id), datetime.fromisoformat(event.at)
    for gone in event.change.removed_territories:
        pasts.pop(gone, None)
    if isinstance(command, c.StakeTerritory | c.Unstake):
        text = f"{by} took back the stake."
        if isinstance(command, c.StakeTerritory):
            stake = event.change.games[0].stakes[-1]
            text = f"{attack_in_words(stake, 'it', by, seen.name)}." if stake.attacker else f"{by} staked it."
        pasts[command.territory].episodes.appendleft(Episode(event.seq, at, text, command.game))
        return
    for land in event.change.territories:
        holder = seen.name(land.holder)
        if land.id not in pasts:
            text = f"{by} put it on the map{f', held by {holder}' if land.holder else ''}."
        elif isinstance(command, c.GrantTerritory) or land.holder != pasts[land.id].holder_after(
            c.MAX_ROUNDS
        ):
            text = f"{by} granted it to {holder}." if land.holder else f"{by} freed it."
        else:
            continue
        if land.holder or land.id in pasts:
            pasts[land.id].note(Episode(event.seq, at, text, None), number, land.holder)
        else:
            pasts[land.id].episodes.appendleft(Episode(event.seq, at, text, None))
