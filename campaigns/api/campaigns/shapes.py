"""The shapes in which the API returns a campaign. People are seat ids, and `members` has their names."""

from typing import Literal

from msgspec import Struct

from campaigns.models.campaign import Campaign, Member
from campaigns.services.campaigns import cautions
from campaigns.services.campaigns.access import Role, Seen
from campaigns.services.campaigns.rulings import result_of
from rules.campaign.state import Game, Proposal
from rules.campaign.terms import Terms
from rules.revisions import REVISION


class CampaignSummary(Struct, kw_only=True):
    id: str
    name: str
    description: str
    time_zone: str
    public: bool


class CampaignMember(Struct, kw_only=True):
    seat: str
    name: str
    role: Role
    plays: bool
    has_account: bool
    dropped_in_round: int | None
    army: str | None
    proposed_army: int | None
    """What `approve` takes as `army`, while a list waits."""
    next_army_round: int | None
    """The chapter for which a list was sent ahead. Once that is approved, `proposed_army` is null."""
    supply: int
    team: int | None
    warnings: list[str]
    """About the list that waits, or else the approved one."""


class CampaignRound(Struct):
    number: int
    deadline: str | None
    closed: bool


class CampaignTeam(Struct):
    id: int
    name: str
    colour: str


class CampaignState(CampaignSummary, kw_only=True):
    seq: int
    receipt: str
    your_seat: str | None
    your_role: Role
    ruleset_name: str
    terms: Terms
    ended: bool
    revision: int
    latest_revision: int
    """If it is later than `revision`, an organizer can send `adopt_revision`."""
    rounds: list[CampaignRound]
    members: list[CampaignMember]
    teams: list[CampaignTeam]
    proposals: tuple[Proposal, ...]
    """Special rules that wait for an organizer's `answer_proposal`."""


class GameResult(Struct):
    how: Literal["logged", "score_only", "forfeit", "void"]
    points: tuple[int, int]
    winner: int | None
    """A side."""
    conceded: bool


class GameDispute(Struct, kw_only=True):
    id: int
    by: str
    attack: int | None
    verdict: Literal["uphold", "amend", "void"] | None
    """Null while it waits for a ruling."""
    own_game: bool
    """Whoever ruled on it played in the game."""


class CampaignGame(Struct, kw_only=True):
    id: int
    round: int
    seats: tuple[str, ...]
    """Side 0 and side 1; one alone has a bye."""
    allies: tuple[tuple[str, ...], tuple[str, ...]]
    """The further seats of each side."""
    status: str
    """One of unplayed, playing, unconfirmed, disputed, settled, bye and withdrawn."""
    battle: str | None
    abandoned_battles: list[str]
    """While `battle` is among them, another can be begun."""
    awaits: str | None
    """A challenged seat that has not yet accepted."""
    stakes: list[int]
    result: GameResult | None
    """As settled, or else as reported."""
    report: int | None
    """What `confirm` takes, while a report waits."""
    reported_by: str | None
    ruled_by: str | None
    disputes: list[GameDispute]


def summary(row: Campaign) -> CampaignSummary:
    return CampaignSummary(**{name: getattr(row, name) for name in CampaignSummary.__struct_fields__})


def member(seen: Seen, one: Member) -> CampaignMember:
    player = seen.campaign.players.get(one.pk)
    army, waiting = (player.army, player.proposed) if player else (None, None)
    return CampaignMember(
        seat=one.pk,
        name=str(one),
        role=seen.role_of(one),
        plays=player is not None,
        has_account=one.user_id is not None,
        dropped_in_round=player.dropped if player else None,
        army=one.army_name if player and player.army else None,
        proposed_army=waiting.seq if waiting and not waiting.approved else None,
        next_army_round=waiting.for_round if waiting else None,
        team=player.team if player else None,
        supply=seen.campaign.supply_of(one.pk) if player else 0,
        warnings=cautions.about_new_list(seen, waiting) if waiting else cautions.about_army(seen, army),
    )


def state(seen: Seen) -> CampaignState:
    return CampaignState(
        **{name: getattr(seen.row, name) for name in CampaignSummary.__struct_fields__},
        seq=seen.row.stream.seq,
        receipt=seen.receipt,
        your_seat=seen.me.pk if seen.me else None,
        your_role=seen.role,
        ruleset_name=seen.row.ruleset_name,
        terms=seen.campaign.terms,
        ended=seen.campaign.ended,
        revision=seen.campaign.revision,
        latest_revision=REVISION,
        rounds=[CampaignRound(one.number, one.deadline, one.closed) for one in seen.campaign.rounds.values()],
        members=[member(seen, one) for one in seen.people],
        teams=[CampaignTeam(one.id, one.name, one.colour) for one in seen.campaign.teams.values()],
        proposals=seen.campaign.proposals,
    )


def game(one: Game) -> CampaignGame:
    result = result_of(one)
    return CampaignGame(
        id=one.id,
        round=one.round,
        seats=one.seats,
        allies=one.allies,
        status=one.status,
        battle=one.battle,
        abandoned_battles=[key for key in one.battles if key != one.battle or one.abandoned_by],
        awaits=one.awaits,
        stakes=[stake.territory for stake in one.stakes],
        result=GameResult(result.how, result.points, result.winner, result.conceded) if result else None,
        report=one.report.seq if one.report else None,
        reported_by=one.report.by if one.report else None,
        ruled_by=one.settled.ruled_by if one.settled else None,
        disputes=[
            GameDispute(
                id=dispute.seq,
                by=dispute.by,
                attack=dispute.attack,
                verdict=dispute.ruling.verdict if dispute.ruling else None,
                own_game=dispute.ruling is not None and one.is_own(dispute.ruling.by),
            )
            for dispute in one.disputes
        ],
    )
