"""What a campaign's log holds. Types and fields are a stored format: add to them, never change them."""

from ..battle.events import Event, Opened, SeedCommitted, SeedRevealed
from ..battle.state import Seat
from ..core.profiles import Record
from .commands import AnyCommand
from .state import Change, Facts
from .terms import Terms


class CampaignOpened(Opened, frozen=True, kw_only=True, tag="campaign_opened"):
    revision: int
    terms: Terms


class Recovery(Record, frozen=True, kw_only=True):
    """One unit's rolls: a die for each casualty, then one for each piece of lasting damage."""

    seat: str
    unit: str
    faces: tuple[int, ...]
    models: int = 0
    repairs: int = 0


class Decided(Event, frozen=True, kw_only=True):
    """The result of one command. An audit gives `decide` the same seat, command, facts and dice."""

    seat: Seat
    command: AnyCommand
    facts: Facts | None = None
    """The game's battle as it stood, for a command that depends on it."""
    rolled: tuple[int, ...] = ()
    change: Change = Change()
    recoveries: tuple[Recovery, ...] = ()
    """Rolled as a round closes, or as a game that outlasted one is settled."""


class TermsChanged(Decided, frozen=True, kw_only=True, tag="terms_changed"):
    pass


class RuleProposed(Decided, frozen=True, kw_only=True, tag="rule_proposed"):
    pass


class ProposalAnswered(Decided, frozen=True, kw_only=True, tag="proposal_answered"):
    pass


class SeatChanged(Decided, frozen=True, kw_only=True, tag="seat_changed"):
    pass


class ArmyChanged(Decided, frozen=True, kw_only=True, tag="army_changed"):
    pass


class GrowthChanged(Decided, frozen=True, kw_only=True, tag="growth_changed"):
    pass


class UnitGrew(Decided, frozen=True, kw_only=True, tag="unit_grew"):
    pass


class AwardGiven(Decided, frozen=True, kw_only=True, tag="award_given"):
    pass


class TeamChanged(Decided, frozen=True, kw_only=True, tag="team_changed"):
    pass


class CostsChanged(Decided, frozen=True, kw_only=True, tag="costs_changed"):
    pass


class RoundOpened(Decided, frozen=True, kw_only=True, tag="round_opened"):
    pass


class RoundRearranged(Decided, frozen=True, kw_only=True, tag="round_rearranged"):
    pass


class ChapterChanged(Decided, frozen=True, kw_only=True, tag="chapter_changed"):
    pass


class RoundClosed(Decided, frozen=True, kw_only=True, tag="round_closed"):
    pass


class BattleBegun(Decided, frozen=True, kw_only=True, tag="battle_begun"):
    pass


class ResultReported(Decided, frozen=True, kw_only=True, tag="result_reported"):
    pass


class GameSettled(Decided, frozen=True, kw_only=True, tag="game_settled"):
    pass


class GameDebriefed(Decided, frozen=True, kw_only=True, tag="game_debriefed"):
    pass


class BattleCorrected(Decided, frozen=True, kw_only=True, tag="battle_corrected"):
    pass


class DisputeRaised(Decided, frozen=True, kw_only=True, tag="dispute_raised"):
    pass


class RulingMade(Decided, frozen=True, kw_only=True, tag="ruling_made"):
    own_game: bool = False


class TerritoryChanged(Decided, frozen=True, kw_only=True, tag="territory_changed"):
    pass


class CampaignEnded(Decided, frozen=True, kw_only=True, tag="campaign_ended"):
    pass


AnyDecided = (
    TermsChanged
    | RuleProposed
    | ProposalAnswered
    | SeatChanged
    | ArmyChanged
    | GrowthChanged
    | UnitGrew
    | AwardGiven
    | TeamChanged
    | CostsChanged
    | RoundOpened
    | RoundRearranged
    | ChapterChanged
    | RoundClosed
    | BattleBegun
    | ResultReported
    | GameSettled
    | GameDebriefed
    | BattleCorrected
    | DisputeRaised
    | RulingMade
    | TerritoryChanged
    | CampaignEnded
)
CampaignEvent = CampaignOpened | SeedCommitted | SeedRevealed | AnyDecided
