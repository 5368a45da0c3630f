"""A battle at one moment, as one person sees it."""

from collections import Counter
from functools import cached_property
from typing import Any, NamedTuple

from campaigns.models import User
from campaigns.narration import Line, Names, counted, cover_words, narrate
from campaigns.services import battles
from rules.battle.table import Table
from rules.clock import PHASES
from rules.effects import BOOKKEEPING, LABELS
from rules.ruleset import Terrain
from rules.squad import Troop

HARMFUL = {"falling_back", "immobilised", "weapon_destroyed", "crew_compromised"}
HINDERING = {"gone_to_ground", "jinking", "concussed", "weapon_damaged", "drive_damaged"}


class Mark(NamedTuple):
    text: str
    tone: str = ""


class Piece(NamedTuple):
    """One unit, as its button shows it."""

    id: str
    side: int
    name: str
    left: int
    size: int
    wounds: int
    full: int
    is_vehicle: bool
    marks: list[Mark]


class Scene:
    def __init__(self, user: User, viewed: battles.Viewed) -> None:
        self.user = user
        self.viewed = viewed
        self.battle = viewed.battle
        self.board = viewed.battle.board
        self.seat = viewed.seat
        first, second = (side.army or f"Army {n}" for n, side in enumerate(viewed.sides, 1))
        players = {side.seat: side.player for side in viewed.sides}
        self.names = Names(self.battle.setup, (first, second), players)

    @cached_property
    def table(self) -> Table:
        return Table(self.battle)

    @property
    def plays(self) -> bool:
        return self.seat.runs(0) or self.seat.runs(1)

    @property
    def under_way(self) -> bool:
        return self.board.outcome.status == "playing"

    def lines(self, first: int = 1, last: int | None = None) -> list[Line]:
        return narrate(battles.events(self.user, self.viewed.id, first, last), self.names)

    def piece(self, unit_id: str) -> Piece:
        troop = self.table.troop(unit_id)
        return Piece(
            id=unit_id,
            side=troop.side,
            name=self.names.unit(unit_id),
            left=len(troop.living),
            size=len(troop.figures),
            wounds=sum(figure.wounds for figure in troop.figures),
            full=sum(figure.full for figure in troop.figures),
            is_vehicle=troop.unit.is_vehicle,
            marks=self._marks(troop) if troop.living else [],
        )

    def cover_of(self, unit_id: str) -> Terrain:
        state = self.board.units[self.board.units[unit_id].host or unit_id]
        return Terrain(state.visual_cover, state.protective_cover)

    def _marks(self, troop: Troop) -> list[Mark]:
        state, names = self.board.units[troop.id], self.names
        marks = []
        if lost := sum(figure.full - figure.wounds for figure in troop.living):
            noun = "hull point" if troop.unit.is_vehicle else "wound"
            marks.append(Mark(f"{counted(lost, noun)} lost", "bad"))
        marks += [Mark("In reserve", "dashed")] * state.reserve
        marks += [Mark(f"In {names.unit(state.inside)}", "dashed")] if state.inside else []
        marks += [Mark(f"With {names.unit(state.host)}", "dashed")] if state.host else []
        marks += [Mark(f"Fighting {names.units(state.engaged)}", "warn")] if state.engaged else []
        cover = self.cover_of(troop.id)
        if words := cover_words(cover.visual, cover.protective):
            presets = self.battle.setup.ruleset.terrain.items()
            marks.append(
                Mark(next((name for name, one in presets if one == cover), f"Cover: {words}"), "good")
            )
        effects = Counter(
            effect.name
            for effect in state.effects
            if effect.name not in BOOKKEEPING and (effect.model is None or state.wounds[effect.model])
        )
        for name, times in effects.items():
            tone = "bad" if name in HARMFUL else "warn" if name in HINDERING else ""
            marks.append(Mark(LABELS[name] + (f" \N{MULTIPLICATION SIGN}{times}" if times > 1 else ""), tone))
        return marks

    def frame(self) -> dict[str, Any]:
        """What every page of a battle shows."""
        return {"battle_id": self.viewed.id, "names": self.names, "seq": self.viewed.seq}

    def position(self) -> dict[str, Any]:
        """The clock and both armies."""
        pieces = [self.piece(unit_id) for unit_id in self.names.pinned]
        armies = []
        for side, name in enumerate(self.names.sides):
            units = [piece._asdict() for piece in pieces if piece.side == side]
            totals = {key: sum(unit[key] for unit in units) for key in ("left", "size")}
            points = self.board.outcome.points[side]
            armies.append({"side": side, "name": name, "units": units, "points": points, **totals})
        return self.frame() | {
            "armies": armies,
            "clock": self.board.clock,
            "phases": PHASES,
            "active_side": self.names.sides[self.board.clock.side],
            "night": self.board.night,
            "verdict": self._verdict(),
        }

    def _verdict(self) -> str:
        outcome = self.board.outcome
        if outcome.status != "finished":
            return "Abandoned" if outcome.status == "abandoned" else ""
        result = "A draw" if outcome.winner is None else f"{self.names.sides[outcome.winner]} won"
        return f"{result}, {outcome.points[0]}\N{EN DASH}{outcome.points[1]}"
