"""A campaign's events into its state. No rule is run here."""

from msgspec.structs import replace

from ..battle.events import SeedCommitted, SeedRevealed
from ..battle.evolve import OutOfPlace
from ..battle.state import Seed
from .events import CampaignOpened, LeagueEvent
from .state import Change, League


def apply(league: League, change: Change) -> League:
    return replace(
        league,
        terms=change.terms or league.terms,
        ended=league.ended if change.ended is None else change.ended,
        players=league.players | {player.id: player for player in change.players},
        rounds=league.rounds | {one.number: one for one in change.rounds},
        games=league.games | {game.id: game for game in change.games},
        territories=league.territories | {land.id: land for land in change.territories},
        awards=league.awards + change.awards,
    )


def evolve(league: League | None, event: LeagueEvent) -> League:
    if isinstance(event, CampaignOpened):
        if league is not None:
            raise OutOfPlace("the campaign is opened twice")
        return League(seq=1, revision=event.revision, terms=event.terms)
    if league is None:
        raise OutOfPlace("the log does not begin with the campaign's opening")
    league, seed = replace(league, seq=league.seq + 1), league.seed
    if isinstance(event, SeedCommitted):
        return replace(league, seed=Seed(hash=event.hash))
    if not isinstance(event, SeedRevealed) and not event.rolled:
        return apply(league, event.change)
    if seed is None:
        raise OutOfPlace("no dice seed was committed before this")
    if isinstance(event, SeedRevealed):
        return replace(league, seed=replace(seed, revealed=event.seed))
    return replace(apply(league, event.change), seed=replace(seed, drawn=seed.drawn + len(event.rolled)))
