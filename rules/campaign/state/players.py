"""A player, with their army and their team."""

from ...core.effects import Effect
from ...core.profiles import Record
from ..growth.shapes import Gain, Renaming, Suits


class Fallen(Record, frozen=True, kw_only=True):
    """A model that a debrief reported lost, and its state if an amended debrief gives it back."""

    model: int
    game: int
    wounds: int = 1
    damage: tuple[Effect, ...] = ()


class EnrolledUnit(Record, frozen=True, kw_only=True):
    """A unit of an enrolled army, and the state it is in. Its profile is in the event that enrolled it."""

    key: str
    """Its name, numbered if the army repeats it, so that its record outlives a change of list."""
    points: int = 0
    full: tuple[int, ...]
    wounds: tuple[int, ...]
    damage: tuple[Effect, ...] = ()
    """A vehicle's lasting damage."""
    suits: tuple[Suits, ...] = ()
    """Which honours, scars and items fit it. Known once the campaign has had those."""
    fallen: tuple[Fallen, ...] = ()

    @property
    def is_whole(self) -> bool:
        return self.wounds == self.full and not self.damage


class Enrolled(Record, frozen=True, kw_only=True):
    seq: int
    """The event that holds the frozen army."""
    points: int
    cards: tuple[EnrolledUnit, ...]
    for_round: int | None = None
    """Set on a list that was sent ahead, for a later chapter's higher limit."""
    approved: bool = False
    """Such a list has been approved, and waits only for a limit that it fits."""


class Team(Record, frozen=True, kw_only=True):
    id: int
    name: str
    colour: str
    """Such as #d1453b."""
    mark: int = 0
    """Which shape tells it apart without colour."""


class Stint(Record, frozen=True, kw_only=True):
    """A player's games and awards with an earlier team, which still count for that team."""

    team: int
    games: tuple[int, ...] = ()
    awards: tuple[int, ...] = ()


class Player(Record, frozen=True, kw_only=True):
    id: str
    army: Enrolled | None = None
    proposed: Enrolled | None = None
    """Waits for an organizer's approval."""
    dropped: int | None = None
    """The round in which they left."""
    spent: int = 0
    """Supply."""
    income: int = 0
    """Supply from territories."""
    worn_by: int | None = None
    """The game that left the army as it is, unless something has changed it since."""
    gains: tuple[Gain, ...] = ()
    renamings: tuple[Renaming, ...] = ()
    team: int | None = None
    stints: tuple[Stint, ...] = ()

    def present_key(self, key: str, *, game: int | None = None, seq: int = 0) -> str:
        """Returns what the unit is called now that had this key in a game, or else at an event."""
        for one in self.renamings:
            if game <= one.last_game if game else seq < one.seq:
                key = one.names.get(key, key)
        return key
