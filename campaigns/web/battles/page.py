"""A battle at one moment, as one person sees it."""

from collections import Counter
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Self

from django.http import HttpRequest

from campaigns.narration import Line, effect_words, narrate
from campaigns.services.battles import battles, standing_results
from campaigns.services.battles.endings import Ending, endings_of
from rules.battle.legal import legal_actions
from rules.battle.state import Seat, UnitState
from rules.battle.table import Table
from rules.core.clock import PHASES
from rules.core.effects import Effect
from rules.core.ruleset import Terrain
from rules.system.squads import Squad
from rules.system.table_units import TableUnit

from ..access import viewer_of
from .fixture import Fixture, fixture_of
from .namesakes import distinguishing_weapons
from .summaries import UnitSummary, arranged, summary_of

__all__ = ["BattlePage", "UnitSummary"]

OF_A_WEAPON = {"weapon_destroyed", "weapon_spent"}
IN_INCHES = {"moved", "ran"}


class _Shared(NamedTuple):
    """What is the same on every page that shows one position. It is filled in as it is needed."""

    summaries: dict[str, UnitSummary]
    legal: dict[str, list[str]]
    buttons: dict[tuple[Seat, bool], dict[str, str]]
    endings: dict[int, list[Ending]]


@lru_cache(maxsize=256)
def _shared(battle_id: str, head: str, sides: tuple[str, str]) -> _Shared:
    """Returns the cache for one position, which is drawn for both players and everyone who watches."""
    return _Shared({}, {}, {}, {})


class BattlePage:
    def __init__(self, viewer: battles.Viewer, view: battles.BattleView) -> None:
        self.viewer = viewer
        self.view = view
        self.battle = view.battle
        self.board = view.battle.board
        self.seat = view.seat
        self.names = (
            view.names(self.battle.setup).led_by(self.board.pregame.first).with_units(self.board.units)
        )
        shared = _shared(view.id, view.head, self.names.sides)
        self._summaries, self._legal, self._buttons, self._endings = shared

    @classmethod
    def of(cls, request: HttpRequest, battle_id: str) -> Self:
        """Returns the battle as it stands, as the request's viewer sees it."""
        viewer = viewer_of(request)
        return cls(viewer, battles.get(viewer, battle_id))

    @cached_property
    def table(self) -> Table:
        return Table(self.battle)

    def may(self, unit: UnitSummary, kind: str) -> bool:
        """Returns whether the rules let the unit begin that kind of action now."""
        if not self._legal:
            self._legal.update(legal_actions(self.table))
        return kind in self._legal[unit.id]

    @property
    def unit_buttons(self) -> dict[str, str]:
        """By unit, the sheets that it offers to this seat, as far as any page has worked them out."""
        return self._buttons.setdefault((self.seat, self.settled), {})

    @cached_property
    def squad_counts(self) -> Counter[tuple[int, bool]]:
        """How many squads are left, by side and by whether they are vehicles."""
        return Counter((squad.lead.side, squad.is_vehicle) for squad in self._squads)

    @property
    def plays(self) -> bool:
        return self.view.plays

    @cached_property
    def fixture(self) -> Fixture | None:
        return fixture_of(self.viewer, self.view)

    @property
    def settled(self) -> bool:
        """Whether its campaign's game is settled and the viewer is no organizer, so cannot change it."""
        return bool(self.fixture and self.fixture.game.settled) and not self.seat.organizer

    @property
    def under_way(self) -> bool:
        return self.board.outcome.status == "playing" and not self.settled

    def lines(self, first: int = 1, last: int | None = None) -> list[Line]:
        return narrate(battles.events_of(self.view, first, last), self.names)

    def unit(self, unit_id: str) -> UnitSummary:
        if unit_id not in self._summaries:
            self._summaries[unit_id] = summary_of(self, unit_id)
        return self._summaries[unit_id]

    @property
    def endings(self) -> list[Ending]:
        """The ways that the roll in hand can go. Finding them plays the action again, so it is done once."""
        if self.view.seq not in self._endings:
            self._endings[self.view.seq] = endings_of(self.battle)
        return self._endings[self.view.seq]

    @cached_property
    def distinguishing_weapons(self) -> dict[str, str]:
        """By unit, the weapons that tell it from its namesakes."""
        return distinguishing_weapons(self.table)

    def friends(self, side: int) -> list[Squad]:
        return [squad for squad in self._squads if squad.lead.side == side]

    def deployed(self) -> list[Squad]:
        """Returns both sides' squads, except those in reserve or in a transport."""
        return [squad for squad in self._squads if self.on_the_table(squad.lead.id)]

    def on_the_table(self, unit_id: str) -> bool:
        place = self.place_of(unit_id)
        return not (place.reserve or place.inside)

    @cached_property
    def _squads(self) -> list[Squad]:
        return self.table.squads()

    def place_of(self, unit_id: str) -> UnitState:
        """Returns the state that says where a unit is: its own, or that of the unit that it has joined."""
        return self.board.units[self.board.units[unit_id].host or unit_id]

    def lasts(self, until: int) -> str:
        """Returns words such as "to the end of turn 2 (Red)"."""
        now, end = self.board.clock, self.board.clock.moved_to(until)
        if end.end_of_turn == now.end_of_turn:
            return (
                f"to the end of this {'turn' if until == end.end_of_turn else f'{end.phase.title()} phase'}"
            )
        part = "" if until == end.end_of_turn else f"{end.phase.title()} in "
        return f"to the end of {part}turn {end.game_turn} ({self.names.sides[end.side]})"

    def effect_name(self, unit: TableUnit, effect: Effect, *, numbered: bool = True) -> str:
        name = effect_words(effect)
        weapons = unit.figures[effect.model or 0].model.weapons
        if effect.name in OF_A_WEAPON and effect.value < len(weapons):
            name += f": {weapons[effect.value].profile_of or weapons[effect.value].name}"
        elif effect.name in IN_INCHES and effect.value:
            name += f' {effect.value}"'
        one_of_many = numbered and effect.model is not None and len(unit.figures) > 1
        return f"No. {(effect.model or 0) + 1}: {name}" if one_of_many else name

    def cover_of(self, unit_id: str) -> Terrain:
        state = self.place_of(unit_id)
        return Terrain(state.visual_cover, state.protective_cover)

    def frame(self) -> dict[str, Any]:
        """Returns what every page of a battle shows."""
        return {
            "battle_id": self.view.id,
            "names": self.names,
            "seq": self.view.seq,
            "view": self.view,
            "settled": self.settled,
            "fixture": self.fixture,
        }

    def position(self) -> dict[str, Any]:
        """Returns the clock and every army. With allies, the viewer's own come first, then the enemy's."""
        summaries = [self.unit(unit_id) for unit_id in self.names.pinned]
        armies, standing = [], self._standing
        points = standing.verdict.points if standing else self.board.outcome.points
        seats, own = list(self.view.seats), self.view.own
        shared = bool(self.view.opponent)
        if own and self.view.allies:
            seats.sort(key=lambda seat: (not seat.yours, seat.side == own.side))
        for seat in seats:
            side, place = seat.side, seat.place
            units = [unit._asdict() for unit in summaries if (unit.side, unit.army) == (side, place)]
            totals = {key: sum(unit[key] for unit in units) for key in ("left", "size")}
            name = self.names.armies[side, place]
            army = {"side": side, "place": place, "name": name, "units": units, "points": points[side]}
            armies.append(army | totals | {"yours": shared and seat.yours})
        return self.frame() | {
            **arranged(armies),
            "clock": self.board.clock,
            "phases": PHASES,
            "active_side": self.names.sides[self.board.clock.side],
            "points": self.board.outcome.points,
            "night": self.board.night,
            "verdict": self._verdict(),
            "as_logged": standing.as_logged(self.names.sides) if standing else "",
        }

    @cached_property
    def _standing(self) -> standing_results.StandingResult | None:
        view = self.view
        if view.seq < view.stream.seq:
            return standing_results.at(view.id, view.seq, self.board.outcome)
        return standing_results.of([view.row]).get(view.id)

    def _verdict(self) -> str:
        if self._standing:
            return self._standing.in_words(self.names.sides)
        return "Abandoned" if self.board.outcome.status == "abandoned" else ""
