"""A battle at one moment, as one person sees it."""

from collections import Counter
from functools import cached_property
from typing import Any, NamedTuple, Self

from django.http import HttpRequest

from campaigns.narration import Line, counted, cover_words, narrate
from campaigns.services import battles
from rules.battle.state import UnitState
from rules.battle.table import Table
from rules.clock import PHASES, Clock
from rules.effects import BOOKKEEPING, LABELS, Effect
from rules.ruleset import Terrain
from rules.squad import Squad, Troop

from ..access import viewer_of
from .fixture import fixture_of

HARMFUL = {"falling_back", "immobilised", "weapon_destroyed", "crew_compromised"}
HINDERING = {"gone_to_ground", "jinking", "concussed", "weapon_damaged", "drive_damaged"}
OF_A_WEAPON = {"weapon_destroyed", "weapon_spent"}
IN_INCHES = {"moved", "ran"}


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
    def __init__(self, viewer: battles.Viewer, viewed: battles.Viewed) -> None:
        self.viewer = viewer
        self.viewed = viewed
        self.battle = viewed.battle
        self.board = viewed.battle.board
        self.seat = viewed.seat
        self.names = viewed.names(self.battle.setup)

    @classmethod
    def of(cls, request: HttpRequest, battle_id: str) -> Self:
        """The battle as it stands, for whoever asks."""
        viewer = viewer_of(request)
        return cls(viewer, battles.get(viewer, battle_id))

    @cached_property
    def table(self) -> Table:
        return Table(self.battle)

    @property
    def plays(self) -> bool:
        return self.viewed.plays

    @property
    def under_way(self) -> bool:
        return self.board.outcome.status == "playing"

    def lines(self, first: int = 1, last: int | None = None) -> list[Line]:
        return narrate(battles.events_of(self.viewed, first, last), self.names)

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
            marks=(self._marks(troop) if troop.living else [])
            + [Mark(f"{troop.absent} lost in earlier battles", "dashed")] * bool(troop.absent),
        )

    def friends(self, side: int) -> list[Squad]:
        return [squad for squad in self._squads if squad.lead.side == side]

    def deployed(self) -> list[Squad]:
        """Both sides' units, but for those in reserve or in a transport."""
        return [squad for squad in self._squads if self.on_the_table(squad.lead.id)]

    def on_the_table(self, unit_id: str) -> bool:
        place = self.place_of(unit_id)
        return not (place.reserve or place.inside)

    @cached_property
    def _squads(self) -> list[Squad]:
        return self.table.squads()

    def place_of(self, unit_id: str) -> UnitState:
        """A character is wherever the unit that it joined is."""
        return self.board.units[self.board.units[unit_id].host or unit_id]

    def lasts(self, until: int) -> str:
        """Such as "to the end of Red's turn 2"."""
        now, end = self.board.clock, Clock(until)
        if end.end_of_turn == now.end_of_turn:
            return (
                f"to the end of this {'turn' if until == end.end_of_turn else f'{end.phase.title()} phase'}"
            )
        part = "" if until == end.end_of_turn else f"{end.phase.title()} in "
        return f"to the end of {part}turn {end.game_turn} ({self.names.sides[end.side]})"

    def effect_name(self, troop: Troop, effect: Effect, *, numbered: bool = True) -> str:
        name = LABELS[effect.name]
        weapons = troop.figures[effect.model or 0].model.weapons
        if effect.name in OF_A_WEAPON and effect.value < len(weapons):
            name += f": {weapons[effect.value].profile_of or weapons[effect.value].name}"
        elif effect.name in IN_INCHES and effect.value:
            name += f' {effect.value}"'
        one_of_many = numbered and effect.model is not None and len(troop.figures) > 1
        return f"No. {(effect.model or 0) + 1}: {name}" if one_of_many else name

    def cover_of(self, unit_id: str) -> Terrain:
        state = self.place_of(unit_id)
        return Terrain(state.visual_cover, state.protective_cover)

    def _marks(self, troop: Troop) -> list[Mark]:
        state, names = self.board.units[troop.id], self.names
        place, marks = self.place_of(troop.id), []
        lost = sum(figure.full - figure.wounds for figure in troop.living)
        if troop.unit.is_vehicle:
            hulls = ", ".join(f"{figure.wounds}/{figure.full}" for figure in troop.figures)
            marks.append(Mark(f"Hull {hulls}", "bad" if lost else ""))
            riders = [squad.lead.id for figure in troop.living for squad in self.table.passengers(figure)]
            marks += [Mark(f"Carrying {names.units(riders)}", "dashed")] if riders else []
        elif lost:
            marks.append(Mark(f"{counted(lost, 'wound')} lost", "bad"))
        marks += [Mark("In reserve", "dashed")] * place.reserve
        marks += [Mark(f"In {names.unit(place.inside)}", "dashed")] if place.inside else []
        marks += [Mark(f"With {names.unit(state.host)}", "dashed")] if state.host else []
        marks += [Mark(f"Fighting {names.units(place.engaged)}", "warn")] if place.engaged else []
        cover = self.cover_of(troop.id)
        if words := cover_words(cover.visual, cover.protective):
            presets = self.battle.setup.ruleset.terrain.items()
            marks.append(
                Mark(next((name for name, one in presets if one == cover), f"Cover: {words}"), "good")
            )
        effects = Counter(
            self._effect_mark(troop, effect)
            for effect in state.effects
            if effect.name not in BOOKKEEPING and (effect.model is None or state.wounds[effect.model])
        )
        return marks + [
            Mark(text + f" \N{MULTIPLICATION SIGN}{times}" * (times > 1), tone)
            for (text, tone), times in effects.items()
        ]

    def _effect_mark(self, troop: Troop, effect: Effect) -> Mark:
        text = self.effect_name(troop, effect, numbered=troop.unit.is_vehicle)
        tone = "bad" if effect.name in HARMFUL else "warn" if effect.name in HINDERING else ""
        return Mark(
            f"{text}, {self.lasts(effect.until)}" if tone and effect.until is not None else text, tone
        )

    def frame(self) -> dict[str, Any]:
        """What every page of a battle shows."""
        return {
            "battle_id": self.viewed.id,
            "names": self.names,
            "seq": self.viewed.seq,
            "seated": self.viewed,
            "fixture": fixture_of(self.viewer, self.viewed),
        }

    def position(self) -> dict[str, Any]:
        """The clock and both armies."""
        pieces = [self.piece(unit_id) for unit_id in self.names.pinned]
        armies = []
        for side, name in enumerate(self.names.sides):
            units = [piece._asdict() for piece in pieces if piece.side == side]
            totals = {key: sum(unit[key] for unit in units) for key in ("left", "size")}
            army = {"side": side, "name": name, "units": units, "points": self.board.outcome.points[side]}
            yours = bool(self.viewed.opponent) and self.viewed.sides[side].yours
            armies.append(army | totals | {"yours": yours})
        return self.frame() | {
            "armies": armies,
            "clock": self.board.clock,
            "phases": PHASES,
            "active_side": self.names.sides[self.board.clock.side],
            "points": self.board.outcome.points,
            "night": self.board.night,
            "verdict": self._verdict(),
        }

    def _verdict(self) -> str:
        outcome = self.board.outcome
        if outcome.status != "finished":
            return "Abandoned" if outcome.status == "abandoned" else ""
        winner = outcome.winner
        result = "A draw" if winner is None else f"{self.names.sides[winner]} won"
        first, second = reversed(outcome.points) if winner else outcome.points
        return f"{result}, {first}\N{EN DASH}{second}"
