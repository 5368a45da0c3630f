"""The whole campaign, and the change that an event makes to it."""

from typing import Literal

from ...battle.state import Seed
from ...core.profiles import Record
from ...core.rule_shapes import SpecialRule
from ...revisions import Fix
from ...rulebook import Rulebook
from ...special.library import Library
from ..growth.shapes import Gain, Growth
from ..terms import Terms
from .games import Game
from .players import Player, Team


class Round(Record, frozen=True, kw_only=True):
    number: int
    deadline: str | None = None
    """An instant in UTC, such as 2027-03-28T21:00:00Z."""
    closed: bool = False


class PinnedMission(Record, frozen=True, kw_only=True):
    seq: int
    """The event that holds the whole mission."""
    slug: str
    name: str


class Chapter(Record, frozen=True, kw_only=True):
    """The plan for a round. Its title and briefing are kept where they can be erased."""

    round: int
    starts: str | None = None
    deadline: str | None = None
    """The deadline that the round gets when it opens."""
    points_limit: int | None = None
    mission: PinnedMission | None = None


class Award(Record, frozen=True, kw_only=True):
    """A bonus, or below zero a penalty."""

    seq: int
    seat: str
    round: int
    points: int = 0
    supply: int = 0
    reason: str
    unit: str | None = None
    experience: int = 0
    """For that unit."""


class Territory(Record, frozen=True, kw_only=True):
    id: int
    name: str
    holder: str | None = None
    decided_by: int | None = None
    """The game in which it was last at stake, unless an organizer has moved it since."""
    at: tuple[int, int] | None = None
    """A hex's column and row, or a pin's percent across and down."""
    neighbours: tuple[int, ...] = ()
    supply: int = 0
    """For its holder, as each round closes."""
    rule: str | None = None
    """The name of a special rule that its holder's units have in battle."""
    yielded: int = 0
    """Supply since the game that decided it, which a ruling on that game hands over too."""


class WarMap(Record, frozen=True, kw_only=True):
    layout: Literal["pins", "hexes"] = "pins"
    columns: int = 0
    rows: int = 0
    front_line: bool = False
    attacks: int = 1
    """For each side of a game."""


class Proposal(Record, frozen=True, kw_only=True):
    """A special rule that waits for an organizer's answer."""

    seq: int
    by: str
    rule: SpecialRule


class UnitCosts(Record, frozen=True, kw_only=True):
    """The costs adopted for units of one name."""

    key: str
    name: str
    costs: tuple[tuple[int, int], ...]
    """Each is a published cost, and what that unit costs here."""


class Change(Record, frozen=True, kw_only=True):
    """The values that an event leaves behind."""

    terms: Terms | None = None
    ended: bool | None = None
    players: tuple[Player, ...] = ()
    rounds: tuple[Round, ...] = ()
    games: tuple[Game, ...] = ()
    territories: tuple[Territory, ...] = ()
    removed_territories: tuple[int, ...] = ()
    map: WarMap | None = None
    awards: tuple[Award, ...] = ()
    revision: int | None = None
    chapters: tuple[Chapter, ...] = ()
    removed_chapters: tuple[int, ...] = ()
    proposed: tuple[Proposal, ...] = ()
    answered: tuple[int, ...] = ()
    growth: Growth | None = None
    teams: tuple[Team, ...] = ()
    removed_teams: tuple[int, ...] = ()
    costs: tuple[UnitCosts, ...] = ()
    removed_costs: tuple[str, ...] = ()


class Campaign(Record, frozen=True, kw_only=True):
    seq: int
    revision: int
    terms: Terms
    ended: bool = False
    players: dict[str, Player] = {}
    rounds: dict[int, Round] = {}
    games: dict[int, Game] = {}
    territories: dict[int, Territory] = {}
    map: WarMap | None = None
    awards: tuple[Award, ...] = ()
    seed: Seed | None = None
    chapters: dict[int, Chapter] = {}
    """By round."""
    proposals: tuple[Proposal, ...] = ()
    growth: Growth | None = None
    teams: dict[int, Team] = {}
    last_team: int = 0
    """The highest id so far, so that a removed team's is never given out again."""
    costs: dict[str, UnitCosts] = {}
    """By key. With none, published costs hold."""

    @property
    def rulebook(self) -> Rulebook:
        """For the campaign's own rules. Each of its battles pins the revision of the day that it begins."""
        return Rulebook.of(self.terms.ruleset, self.revision)

    @property
    def library_revision(self) -> int:
        """The revision whose built-in special rules it may give to units, or build on.

        A campaign of revision 1 has revision 2's, because the battles that it begins now play those.
        """
        return max(self.revision, Fix.NAMES_AS_LISTED.revision)

    @property
    def library(self) -> Library:
        """Those built-in rules, with the ones that the campaign has been taught."""
        return Rulebook.of(self.terms.ruleset, self.library_revision).special

    @property
    def round(self) -> int:
        """The latest, or 0 before the first."""
        return len(self.rounds)

    @property
    def is_war(self) -> bool:
        """Whether it has teams, a map or chapters."""
        return bool(self.teams or self.map or self.chapters)

    @property
    def is_empty(self) -> bool:
        """Nothing was played in it."""
        return not any(game.sign_of_play for game in self.games.values())

    @property
    def round_is_open(self) -> bool:
        return bool(self.rounds) and not self.rounds[self.round].closed

    @property
    def grows(self) -> bool:
        """Units gain honours, scars and items."""
        return self.growth is not None and self.growth.on

    @property
    def has_supply(self) -> bool:
        """Games earn supply."""
        return self.terms.attrition or self.grows

    @property
    def wants_secret_seed(self) -> bool:
        """Between rounds, a seed is kept for recoveries, honours and scars, and is revealed once used."""
        if self.round in self.rounds and self.round_is_open:  # A forged log may skip round numbers.
            return True
        used = self.seed is not None and self.seed.drawn > 0 and self.seed.revealed is None
        return not used and (self.grows or any(game.missed_recoveries for game in self.games.values()))

    @property
    def active(self) -> list[str]:
        return [player.id for player in self.players.values() if player.dropped is None]

    def proposal(self, seq: int) -> Proposal | None:
        return next((one for one in self.proposals if one.seq == seq), None)

    def team_of(self, seat: str | None, game: Game | None = None) -> Team | None:
        """Returns the seat's team now, or with a game the team that the game counts for."""
        if (player := self.players.get(seat or "")) is None:
            return None
        earlier = (stint.team for stint in player.stints if game and game.id in stint.games)
        return self.teams.get(next(earlier, player.team) or 0)

    def games_of(self, seat: str) -> list[Game]:
        return [game for game in self.games.values() if seat in game.players and not game.withdrawn]

    def supply_of(self, seat: str) -> int:
        """Returns the seat's supply. It is below zero if a ruling took back what was already spent."""
        earned = sum(g.settled.supply[g.side_of(seat)] for g in self.games_of(seat) if g.settled)
        return (
            earned
            + sum(award.supply for award in self.awards if award.seat == seat)
            + self.players[seat].income
            - self.players[seat].spent
            - sum(gain.paid for gain in self.players[seat].gains if not self._is_refunded(gain))
        )

    def _is_refunded(self, gain: Gain) -> bool:
        """Removing a scar costs nothing once its game is void."""
        settled = (
            self.games[gain.cause].settled if gain.table == "scar" and gain.cause in self.games else None
        )
        return settled is not None and settled.result.how == "void"
