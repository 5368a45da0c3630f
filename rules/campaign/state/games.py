"""A game, with its result, disputes and debriefs."""

from typing import Literal, Self

from msgspec.structs import replace

from ...battle.state import Status
from ...core.effects import Effect
from ...core.profiles import Record
from .players import EnrolledUnit

OWED = ("disputed", "unconfirmed", "playing", "unplayed")
"""The statuses of a game that somebody must still act on, the most pressing first."""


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
    army: int = 0
    """Which of its side's armies it belongs to."""


class Facts(Record, frozen=True, kw_only=True):
    """A battle's log, summed up to the event with this hash."""

    battle: str
    seq: int
    head: str
    points: tuple[int, int]
    winner: int | None = None
    deeds: tuple[tuple[Deeds, ...], tuple[Deeds, ...]]
    status: Status = "finished"
    conceded: bool = False

    @property
    def finished(self) -> bool:
        return self.status == "finished"

    @property
    def played(self) -> bool:
        """False for an unfinished battle in which nobody has scored or been hurt."""
        units = (one for side in self.deeds for one in side)
        hurt = any((one.wounds, one.damage) != (one.wounds_before, one.damage_before) for one in units)
        return self.finished or hurt or any(self.points)


class Result(Record, frozen=True, kw_only=True):
    how: Literal["logged", "score_only", "forfeit", "void"]
    points: tuple[int, int] = (0, 0)
    winner: int | None = None
    """A side. None is a draw, or a forfeit by both."""
    facts: Facts | None = None

    @property
    def was_played(self) -> bool:
        return self.how in ("logged", "score_only") or (self.how == "forfeit" and self.facts is not None)

    @property
    def conceded(self) -> bool:
        """The loser conceded its battle."""
        return bool(self.facts and self.facts.conceded and self.facts.winner == self.winner)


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
    battle: str | None = None
    """The attack's battle, once another has taken its place in the game."""


class Stake(Record, frozen=True, kw_only=True):
    territory: int
    holder: str | None = None
    """Who held it when it was staked, and keeps it unless the game has a winner."""
    by: str | None = None
    """Who staked it. Revision 1 did not record that."""
    attacker: str | None = None
    """On a map, the player who takes it if their side wins."""
    overruled: bool = False
    """An organizer allowed it, beyond the front line or the limit of attacks."""

    def won_by(self, winners: tuple[str, ...]) -> str | None:
        """Returns who holds it if these seats win. Ground that is defended stays with its holder."""
        if self.attacker in winners:
            return self.attacker
        kept = not winners or self.holder in winners or (self.attacker and self.holder)
        return self.holder if kept else winners[0]


class Replaced(Record, frozen=True, kw_only=True):
    """An abandoned battle whose place in its game another has taken."""

    battle: str
    origin: str | None
    seats: tuple[str, ...]
    abandoned_by: str | None


class DebriefedUnit(Record, frozen=True, kw_only=True):
    """What one unit did in a game with no log, as typed."""

    key: str
    size: int = 1
    points: int = 0
    had: int = 1
    """The models that it brought."""
    kills: int = 0
    losses: int = 0
    taken: int = 0
    """How many losses have been counted against the army so far."""
    fought: bool = True


class Debrief(Record, frozen=True, kw_only=True):
    """One army's account of a game. A logged game's has only the unit of the match."""

    seq: int
    seat: str
    by: str
    units: tuple[DebriefedUnit, ...] = ()
    unit_of_the_match: str | None = None
    agreed_by: str | None = None
    """An opponent who has looked at it."""
    ruled: bool = False
    """An organizer has amended it, or ruled on its game since."""

    def entries_for(self, cards: tuple[EnrolledUnit, ...]) -> dict[str, DebriefedUnit]:
        """Returns its entries by the present names of their units, as a renamed unit carries on."""
        left = {one.key: one for one in self.units}
        found = {card.key: left.pop(card.key) for card in cards if card.key in left}
        for card in (card for card in cards if card.key not in found):
            alike = (one for one in left.values() if (one.size, one.points) == (len(card.full), card.points))
            if entry := next(alike, None):
                found[card.key] = left.pop(entry.key)
        return found | left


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
    awaits: str | None = None
    """A challenged seat that has not yet accepted."""
    abandoned_by: str | None = None
    """Set while `battle` stands abandoned, so that another may begin."""
    replaced: tuple[Replaced, ...] = ()
    missed_recoveries: tuple[str, ...] = ()
    """A seat, for each round that closed while this game held its army."""
    allies: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())
    """The further seats of each side."""
    debriefs: tuple[Debrief, ...] = ()

    @property
    def sides(self) -> tuple[tuple[str, ...], ...]:
        """The seats of each side, allies last. A bye has one side."""
        return tuple((seat, *allies) for seat, allies in zip(self.seats, self.allies, strict=False))

    @property
    def players(self) -> tuple[str, ...]:
        return self.seats + self.allies[0] + self.allies[1]

    def side_of(self, seat: str) -> int:
        return next(side for side, seats in enumerate(self.sides) if seat in seats)

    def opponents_of(self, seat: str) -> tuple[str, ...]:
        return () if self.is_bye else self.sides[1 - self.side_of(seat)]

    def on_one_side(self, one: str, other: str) -> bool:
        return any(one in seats and other in seats for seats in self.sides)

    def with_sides(self, sides: tuple[tuple[str, ...], ...]) -> Self:
        allies = (sides[0][1:], sides[1][1:] if sides[1:] else ())
        return replace(self, seats=tuple(seats[0] for seats in sides), allies=allies)

    def led_by(self, seat: str) -> Self:
        """Returns the game with that seat's side as side 0."""
        return self.with_sides(self.sides[::-1]) if self.side_of(seat) else self

    @property
    def result(self) -> Result | None:
        """Settled, or only reported."""
        told = self.settled or self.report
        return told.result if told else None

    def debrief_of(self, seat: str) -> Debrief | None:
        return next((one for one in self.debriefs if one.seat == seat), None)

    def with_debrief(self, debrief: Debrief) -> Self:
        by_seat = {one.seat: one for one in (*self.debriefs, debrief)}
        return replace(self, debriefs=tuple(by_seat.values()))

    def deeds_of(self, seat: str, facts: Facts) -> list[Deeds]:
        """Returns what the units of that seat's own army did."""
        side = self.side_of(seat)
        army = self.sides[side].index(seat)
        return [one for one in facts.deeds[side] if one.army == army]

    @property
    def battles(self) -> dict[str, tuple[tuple[str, ...], ...]]:
        """Every battle begun for it, with the seats of its sides."""
        present = {self.battle: self.sides} if self.battle else {}
        return {one.battle: self.led_by(one.seats[0]).sides for one in self.replaced} | present

    @property
    def has_live_battle(self) -> bool:
        return self.battle is not None and self.abandoned_by is None

    def holds_army_of(self, seat: str) -> bool:
        """Whether the seat's army is in this game's battle, and its losses are still to come."""
        return self.has_live_battle and not (self.settled or self.withdrawn) and seat != self.awaits

    def battle_of(self, dispute: Dispute) -> str | None:
        return dispute.battle or self.battle

    @property
    def is_bye(self) -> bool:
        return len(self.seats) == 1

    @property
    def sign_of_play(self) -> Literal["battle", "dispute", "result", "reported result", ""]:
        """Empty if nothing was played. A bye is not play."""
        if self.battles or self.disputes:
            return "battle" if self.battles else "dispute"
        if self.settled and not self.is_bye:
            return "result"
        return "reported result" if self.report else ""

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
        return "playing" if self.has_live_battle else "unplayed"

    def is_own(self, organizer: str | None) -> bool:
        """Returns whether this organizer played in it."""
        return organizer in self.players
