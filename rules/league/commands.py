"""What a seat can ask of a campaign."""

from typing import Annotated, Literal, get_args

from msgspec import Meta

from ..battle.commands import Id, Models, Score, Seq, Side, Text
from ..profiles import MAX_POINTS, MAX_UNITS, Name, Record, Unit
from .terms import LeaguePoints, Terms

MAX_PLAYERS = 256
MAX_ROUNDS = 260
MAX_GAMES = 5000
MAX_TERRITORIES = 500
MAX_AWARDS = 2000
MAX_DISPUTES = 20
"""On one game."""

Number = Annotated[int, Meta(ge=1, le=1_000_000)]
Instant = Annotated[str, Meta(pattern=r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$")]
Pairing = Annotated[tuple[Id, ...], Meta(min_length=1, max_length=2)]


class Command(Record, frozen=True, kw_only=True, tag_field="kind"):
    reason: Text | None = None
    """In a stored event, the salted hash of the text, so that it can be erased."""

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)


class ChangeTerms(Command, frozen=True, kw_only=True, tag="terms"):
    """Battles already begun keep the ruleset that they pinned."""

    terms: Terms


class ForSeat(Command, frozen=True, kw_only=True):
    seat: Id


class AddSeat(ForSeat, frozen=True, kw_only=True, tag="add_seat"):
    """Also brings back a player who dropped."""


class Drop(ForSeat, frozen=True, kw_only=True, tag="drop"):
    """Their games that nobody has begun or reported are forfeit."""


class Enrol(ForSeat, frozen=True, kw_only=True, tag="enrol"):
    points: Annotated[int, Meta(ge=-MAX_POINTS, le=MAX_POINTS * MAX_UNITS)]
    units: tuple[Unit, ...]


class Approve(ForSeat, frozen=True, kw_only=True, tag="approve"):
    army: Seq
    """The event that enrolled it, so that a list changed meanwhile is not approved unseen."""
    approved: bool = True


class Reinforce(ForSeat, frozen=True, kw_only=True, tag="reinforce"):
    unit: Annotated[int, Meta(ge=0, lt=MAX_UNITS)]
    """Its position in the army, from 0."""
    models: Annotated[int, Meta(ge=1, le=2000)] = 1


class GiveAward(ForSeat, frozen=True, kw_only=True, tag="award"):
    points: LeaguePoints = 0
    supply: Annotated[int, Meta(ge=-MAX_POINTS, le=MAX_POINTS)] = 0


class OpenRound(Command, frozen=True, kw_only=True, tag="open_round"):
    pairings: Annotated[tuple[Pairing, ...], Meta(max_length=MAX_PLAYERS)] | None = None
    """Left out, the server proposes them by the campaign's system before the command is logged."""
    deadline: Instant | None = None


class MoveDeadline(Command, frozen=True, kw_only=True, tag="deadline"):
    round: Number
    deadline: Instant | None = None


class CloseRound(Command, frozen=True, kw_only=True, tag="close_round"):
    """With attrition, every army rolls to recover. A game that is still owed can be played late."""


class Swap(Command, frozen=True, kw_only=True, tag="swap"):
    """Two players change places in this round's pairings."""

    seats: tuple[Id, Id]


class Challenge(Command, frozen=True, kw_only=True, tag="challenge"):
    """One more game in this round. A player may only add their own, and only under free challenges."""

    seats: tuple[Id, Id]


class ForGame(Command, frozen=True, kw_only=True):
    game: Number


class Withdraw(ForGame, frozen=True, kw_only=True, tag="withdraw"):
    pass


class Begin(ForGame, frozen=True, kw_only=True, tag="begin"):
    battle: Id
    origin: str
    first: Id
    """The seat that goes first, as side 0."""


class ReportResult(ForGame, frozen=True, kw_only=True, tag="report"):
    """With no `points`, the result is the finished battle's. An organizer's report settles the game."""

    points: tuple[Score, Score] | None = None
    winner: Side | None = None
    """By default, whoever has more points."""
    ruling: bool = False
    """For an organizer who played in this game, and settles it all the same."""


class Confirm(ForGame, frozen=True, kw_only=True, tag="confirm"):
    report: Seq


class Forfeit(ForGame, frozen=True, kw_only=True, tag="forfeit"):
    seats: Pairing


class FollowBattle(ForGame, frozen=True, kw_only=True, tag="follow_battle"):
    """Records a battle's new head after a correction to it."""


class RaiseDispute(ForGame, frozen=True, kw_only=True, tag="dispute"):
    attack: Seq | None = None


class Rule(ForGame, frozen=True, kw_only=True, tag="rule"):
    """A ruling changes the winner only if it says so, with `points` or `no_result`."""

    verdict: Literal["uphold", "amend", "void"]
    dispute: Seq | None = None
    """Left out, the organizer mends a settled result that nobody has disputed."""
    casualties: Models | None = None
    """To amend an attack: how many models its target should have lost."""
    points: tuple[Score, Score] | None = None
    winner: Side | None = None
    no_result: bool = False
    """The game counts for nobody."""


class AddTerritory(Command, frozen=True, kw_only=True, tag="add_territory"):
    name: Name
    holder: Id | None = None


class GrantTerritory(Command, frozen=True, kw_only=True, tag="grant_territory"):
    territory: Number
    holder: Id | None = None


class StakeTerritory(ForGame, frozen=True, kw_only=True, tag="stake"):
    territory: Number


class End(Command, frozen=True, kw_only=True, tag="end"):
    ended: bool = True
    """False takes the campaign up again."""


AnyCommand = (
    ChangeTerms
    | AddSeat
    | Drop
    | Enrol
    | Approve
    | Reinforce
    | GiveAward
    | OpenRound
    | MoveDeadline
    | CloseRound
    | Swap
    | Challenge
    | Withdraw
    | Begin
    | ReportResult
    | Confirm
    | Forfeit
    | FollowBattle
    | RaiseDispute
    | Rule
    | AddTerritory
    | GrantTerritory
    | StakeTerritory
    | End
)
KINDS: dict[str, type[AnyCommand]] = {shape.__struct_config__.tag: shape for shape in get_args(AnyCommand)}
