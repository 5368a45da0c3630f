"""A campaign as it stands after some event. People appear only as seat ids."""

from typing import Literal

from ..battle.state import Seed
from ..effects import Effect
from ..profiles import Record
from .terms import Terms

LEAGUE_REVISION = 1
OWED = ("disputed", "unconfirmed", "playing", "unplayed")
"""The statuses of a game that somebody must still act on, the most pressing first."""
"""Pinned into each campaign, as a battle pins its engine's."""


class Card(Record, frozen=True, kw_only=True):
    """A unit of an enrolled army, and the state it is in. Its profile is in the event that enrolled it."""

    key: str
    """Its name, numbered if the army repeats it, so that its record outlives a change of list."""
    points: int = 0
    full: tuple[int, ...]
    wounds: tuple[int, ...]
    damage: tuple[Effect, ...] = ()
    """A vehicle's lasting damage."""

    @property
    def is_whole(self) -> bool:
        return self.wounds == self.full and not self.damage


class Enrolled(Record, frozen=True, kw_only=True):
    seq: int
    """The event that holds the frozen army."""
    points: int
    cards: tuple[Card, ...]


class Player(Record, frozen=True, kw_only=True):
    id: str
    army: Enrolled | None = None
    proposed: Enrolled | None = None
    """Waits for an organizer's approval."""
    dropped: int | None = None
    """The round in which they left."""
    spent: int = 0
    """Supply."""
    worn_by: int | None = None
    """The game that left the army as it is, unless something has changed it since."""


class Deeds(Record, frozen=True, kw_only=True):
    """What one unit did in one battle, and how it ended it."""

    key: str
    kills: int = 0
    losses: int = 0
    experience: int = 0
    wounds: tuple[int, ...]
    damage: tuple[Effect, ...] = ()
    wounds_before: tuple[int, ...]
    damage_before: tuple[Effect, ...] = ()
    """As it began the battle, and is left if the game is void."""


class Facts(Record, frozen=True, kw_only=True):
    """A finished battle's log, summed up to the event with this hash."""

    battle: str
    seq: int
    head: str
    points: tuple[int, int]
    winner: int | None = None
    deeds: tuple[tuple[Deeds, ...], tuple[Deeds, ...]]


class Result(Record, frozen=True, kw_only=True):
    how: Literal["logged", "score_only", "forfeit", "void"]
    points: tuple[int, int] = (0, 0)
    winner: int | None = None
    """A side. None is a draw, or a forfeit by both."""
    facts: Facts | None = None


class Report(Record, frozen=True, kw_only=True):
    """One player's word on a result, waiting for the other's."""

    seq: int
    by: str
    result: Result


class Settlement(Record, frozen=True, kw_only=True):
    seq: int
    result: Result
    supply: tuple[int, int] = (0, 0)
    ruled_by: str | None = None
    """The organizer, where the players did not both confirm it."""


class Ruling(Record, frozen=True, kw_only=True):
    seq: int
    by: str
    verdict: Literal["uphold", "amend", "void"]
    reason: str
    """The salted hash of the text, as every reason in the log is."""


class Dispute(Record, frozen=True, kw_only=True):
    seq: int
    by: str
    attack: int | None = None
    """An event of the battle. None disputes the result itself."""
    reason: str
    ruling: Ruling | None = None


class Stake(Record, frozen=True, kw_only=True):
    territory: int
    holder: str | None = None
    """Who held it when it was staked, and keeps it unless the game has a winner."""


class Game(Record, frozen=True, kw_only=True):
    id: int
    round: int
    seats: tuple[str, ...]
    """Side 0 and side 1; one seat alone has a bye."""
    withdrawn: bool = False
    battle: str | None = None
    origin: str | None = None
    """The hash of the battle's first event."""
    stakes: tuple[Stake, ...] = ()
    report: Report | None = None
    settled: Settlement | None = None
    disputes: tuple[Dispute, ...] = ()

    @property
    def is_bye(self) -> bool:
        return len(self.seats) == 1

    @property
    def open_disputes(self) -> list[Dispute]:
        return [dispute for dispute in self.disputes if dispute.ruling is None]

    @property
    def status(
        self,
    ) -> Literal["withdrawn", "bye", "disputed", "settled", "unconfirmed", "playing", "unplayed"]:
        if self.withdrawn or self.is_bye:
            return "withdrawn" if self.withdrawn else "bye"
        if self.open_disputes:
            return "disputed"
        if self.settled or self.report:
            return "settled" if self.settled else "unconfirmed"
        return "playing" if self.battle else "unplayed"

    def is_own(self, organizer: str | None) -> bool:
        """A ruling by someone who played in it."""
        return organizer in self.seats


class Round(Record, frozen=True, kw_only=True):
    number: int
    deadline: str | None = None
    """An instant in UTC, such as 2027-03-28T21:00:00Z."""
    closed: bool = False


class Award(Record, frozen=True, kw_only=True):
    """A bonus, or below zero a penalty."""

    seq: int
    seat: str
    round: int
    points: int = 0
    supply: int = 0
    reason: str


class Territory(Record, frozen=True, kw_only=True):
    id: int
    name: str
    holder: str | None = None
    decided_by: int | None = None
    """The game in which it was last at stake, unless an organizer has moved it since."""


class Change(Record, frozen=True, kw_only=True):
    """The values that an event leaves behind."""

    terms: Terms | None = None
    ended: bool | None = None
    players: tuple[Player, ...] = ()
    rounds: tuple[Round, ...] = ()
    games: tuple[Game, ...] = ()
    territories: tuple[Territory, ...] = ()
    awards: tuple[Award, ...] = ()


class League(Record, frozen=True, kw_only=True):
    seq: int
    revision: int
    terms: Terms
    ended: bool = False
    players: dict[str, Player] = {}
    rounds: dict[int, Round] = {}
    games: dict[int, Game] = {}
    territories: dict[int, Territory] = {}
    awards: tuple[Award, ...] = ()
    seed: Seed | None = None

    @property
    def round(self) -> int:
        """The latest, or 0 before the first."""
        return len(self.rounds)

    @property
    def round_is_open(self) -> bool:
        return bool(self.rounds) and not self.rounds[self.round].closed

    @property
    def active(self) -> list[str]:
        return [player.id for player in self.players.values() if player.dropped is None]

    def games_of(self, seat: str) -> list[Game]:
        return [game for game in self.games.values() if seat in game.seats and not game.withdrawn]

    def supply_of(self, seat: str) -> int:
        """Below zero after a ruling took back what was already spent."""
        earned = sum(g.settled.supply[g.seats.index(seat)] for g in self.games_of(seat) if g.settled)
        return (
            earned
            + sum(award.supply for award in self.awards if award.seat == seat)
            - self.players[seat].spent
        )
