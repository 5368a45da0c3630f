"""Applies a campaign's events to its state. No rule is run here."""

from typing import TypeVar

from msgspec.structs import replace

from ..battle.events import SeedCommitted, SeedRevealed
from ..battle.evolve import OutOfPlace
from ..battle.state import Seed
from .events import CampaignEvent, CampaignOpened
from .state import Campaign, Change

K = TypeVar("K")
V = TypeVar("V")


def _without(table: dict[K, V], removed: tuple[K, ...]) -> dict[K, V]:
    return {key: value for key, value in table.items() if key not in removed} if removed else table


def apply(campaign: Campaign, change: Change) -> Campaign:
    teams = campaign.teams | {team.id: team for team in change.teams}
    chapters = campaign.chapters | {one.round: one for one in change.chapters}
    lands = campaign.territories | {land.id: land for land in change.territories}
    costs = campaign.costs | {one.key: one for one in change.costs}
    return replace(
        campaign,
        revision=change.revision or campaign.revision,
        terms=change.terms or campaign.terms,
        ended=campaign.ended if change.ended is None else change.ended,
        players=campaign.players | {player.id: player for player in change.players},
        rounds=campaign.rounds | {one.number: one for one in change.rounds},
        chapters=_without(chapters, change.removed_chapters),
        games=campaign.games | {game.id: game for game in change.games},
        territories=_without(lands, change.removed_territories),
        map=change.map or campaign.map,
        teams=_without(teams, change.removed_teams),
        last_team=max([campaign.last_team, *teams]),
        growth=change.growth or campaign.growth,
        costs=_without(costs, change.removed_costs),
        awards=campaign.awards + change.awards,
        proposals=(*(one for one in campaign.proposals if one.seq not in change.answered), *change.proposed),
    )


def evolve(campaign: Campaign | None, event: CampaignEvent) -> Campaign:
    if isinstance(event, CampaignOpened):
        if campaign is not None:
            raise OutOfPlace("the campaign is opened twice")
        return Campaign(seq=1, revision=event.revision, terms=event.terms)
    if campaign is None:
        raise OutOfPlace("the log does not begin with the campaign's opening")
    campaign, seed = replace(campaign, seq=campaign.seq + 1), campaign.seed
    if isinstance(event, SeedCommitted):
        return replace(campaign, seed=Seed(hash=event.hash))
    if not isinstance(event, SeedRevealed) and not event.rolled:
        return apply(campaign, event.change)
    if seed is None:
        raise OutOfPlace("no dice seed was committed before this")
    if isinstance(event, SeedRevealed):
        return replace(campaign, seed=replace(seed, revealed=event.seed))
    return replace(apply(campaign, event.change), seed=replace(seed, drawn=seed.drawn + len(event.rolled)))
