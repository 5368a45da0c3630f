"""A unit as its button shows it."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from campaigns.narration import counted, cover_words
from rules.attack.timed import fallen_in, return_needs
from rules.core.clock import Phase
from rules.core.effects import BOOKKEEPING, Effect
from rules.core.profiles import UnitType
from rules.system.table_units import TableUnit

if TYPE_CHECKING:
    from .page import BattlePage

HARMFUL = {"falling_back", "immobilised", "weapon_destroyed", "crew_compromised"}
HINDERING = {"gone_to_ground", "jinking", "concussed", "weapon_damaged", "drive_damaged"}
ACTS: dict[Phase, set[str]] = {
    "movement": {"moved", "arrived"},
    "shooting": {"fired", "ran", "pack_shooting"},
    "assault": {"declared_charge", "fought", "struck", "pack_assault"},
}
"""The effects that show a unit to have acted in each phase."""
FOLDS = {"embarked": "Embarked", "reserve": "In reserve", "destroyed": "Destroyed"}
MOST_UNITS_IN_A_COLUMN = 7


class Mark(NamedTuple):
    text: str
    tone: str = ""


class UnitSummary(NamedTuple):
    """One unit, as its button shows it."""

    id: str
    side: int
    army: int
    name: str
    left: int
    size: int
    wounds: int
    full: int
    is_vehicle: bool
    marks: list[Mark]
    type: UnitType
    weapon: str
    """What tells it from its namesakes, if anything does."""
    acted: bool
    """In this phase."""
    fold: str
    """One of FOLDS, or nothing while it stands on the table."""

    @property
    def label(self) -> str:
        """Returns what a menu calls it, such as "Infantry Squad #2, lascannon"."""
        return f"{self.name}, {self.weapon}" if self.weapon else self.name


def summary_of(page: "BattlePage", unit_id: str) -> UnitSummary:
    unit = page.table.unit(unit_id)
    living, rising, acts = unit.living, _fallen(page, unit), ACTS[page.board.clock.phase]
    return UnitSummary(
        id=unit_id,
        side=unit.side,
        army=unit.army,
        name=page.names.unit(unit_id),
        left=len(living),
        size=len(unit.members),
        wounds=sum(figure.wounds for figure in unit.figures),
        full=sum(figure.full for figure in unit.members),
        is_vehicle=unit.profile.is_vehicle,
        marks=(_marks(page, unit) if living else [])
        + rising
        + [Mark(f"{unit.absent} lost in earlier battles", "dashed")] * bool(unit.absent),
        type=unit.profile.type,
        weapon=page.distinguishing_weapons.get(unit_id, ""),
        acted=bool(living) and not unit.has("split_fire") and any(e.name in acts for e in unit.effects),
        fold=_whereabouts(page, unit_id) if living else "" if rising else "destroyed",
    )


def warlords_in(page: "BattlePage", unit_id: str) -> list[str]:
    return [model for model in page.board.pregame.warlords if model.partition(".")[0] == unit_id]


def arranged(armies: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """Returns the armies with their units sorted into folds, and whether they need the crowded layout."""
    folded = []
    for army in armies:
        folds: dict[str, list[dict[str, Any]]] = {name: [] for name in ("", *FOLDS)}
        for unit in army["units"]:
            folds[unit["fold"]].append(unit)
        away = [(name, title, folds[name]) for name, title in FOLDS.items() if folds[name]]
        folded.append(army | {"on_table": folds[""], "folds": away})
    crowded = len(armies) > 2 or any(len(army["units"]) > MOST_UNITS_IN_A_COLUMN for army in armies)
    return {"armies": folded, "crowded": crowded}


def _whereabouts(page: "BattlePage", unit_id: str) -> str:
    place = page.place_of(unit_id)
    return "reserve" if place.reserve else "embarked" if place.inside else ""


def _marks(page: "BattlePage", unit: TableUnit) -> list[Mark]:
    state, names = page.board.units[unit.id], page.names
    place, marks = page.place_of(unit.id), []
    for model in warlords_in(page, unit.id):
        marks.append(
            Mark("★ Warlord", "sided") if page.table.figure(model).wounds else Mark("Warlord slain", "bad")
        )
    lost = sum(figure.full - figure.wounds for figure in unit.living)
    if unit.profile.is_vehicle:
        hulls = ", ".join(f"{figure.wounds}/{figure.full}" for figure in unit.members)
        marks += [Mark(f"Hull {hulls}", "bad")] * bool(lost)
        riders = [squad.lead.id for figure in unit.living for squad in page.table.passengers(figure)]
        marks += [Mark(f"Carrying {names.units(riders)}", "dashed")] if riders else []
    elif lost:
        marks.append(Mark(f"{counted(lost, 'wound')} lost", "bad"))
    marks += [Mark("In reserve", "dashed")] * place.reserve
    marks += [Mark(f"In {names.unit(place.inside)}", "dashed")] if place.inside else []
    marks += [Mark(f"With {names.unit(state.host)}", "dashed")] if state.host else []
    marks += [Mark(f"Fighting {names.units(place.engaged)}", "warn")] if place.engaged else []
    cover = page.cover_of(unit.id)
    if words := cover_words(cover.visual, cover.protective):
        presets = page.battle.setup.ruleset.terrain.items()
        marks.append(Mark(next((name for name, one in presets if one == cover), f"Cover: {words}"), "good"))
    effects = Counter(
        _effect_mark(page, unit, effect)
        for effect in state.effects
        if _shows(page, unit, effect) and (effect.model is None or state.wounds[effect.model])
    )
    return marks + [
        Mark(text + f" \N{MULTIPLICATION SIGN}{times}" * (times > 1), tone)
        for (text, tone), times in effects.items()
    ]


def _shows(page: "BattlePage", unit: TableUnit, effect: Effect) -> bool:
    if effect.name == "switch":
        # An aura ends with its bearer, though the switch is remembered.
        return any(rule.name == effect.rule for rule in page.table.switches_of(page.table.squad(unit.id)))
    if effect.name == "used" and effect.until is None:
        return not any((e.name, e.rule) == ("ability", effect.rule) for e in unit.effects)
    return effect.name not in BOOKKEEPING


def _fallen(page: "BattlePage", unit: TableUnit) -> list[Mark]:
    if not any(effect.name == "fallen" for effect in unit.effects):
        return []
    squad = page.table.squad(unit.id)
    rising = sum(figure.unit is unit for figure in return_needs(squad, fallen_in(squad), squad.living))
    return [Mark(f"{rising} may get up", "dashed")] * bool(rising)


def _effect_mark(page: "BattlePage", unit: TableUnit, effect: Effect) -> Mark:
    text = page.effect_name(unit, effect, numbered=unit.profile.is_vehicle)
    tone = "bad" if effect.name in HARMFUL else "warn" if effect.name in HINDERING else ""
    tone = "sided" if effect.name in ("ability", "switch") else tone
    return Mark(f"{text}, {page.lasts(effect.until)}" if tone and effect.until is not None else text, tone)
