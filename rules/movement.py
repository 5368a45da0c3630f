"""How far a unit may move. Players measure; the server only says what is allowed."""

from typing import NamedTuple

from .dice import third
from .ruleset import Ruleset
from .squad import Figure, Squad

ZOOMING_MINIMUM = 18
MAX_CHARGE = 12


class Allowance(NamedTuple):
    inches: int
    why: str
    straight_from: int | None = None
    """From this distance on it may not turn."""
    least: int = 0


def _vehicle_move(figure: Figure, ruleset: Ruleset) -> int:
    distances, traits = ruleset.distances, figure.traits
    if figure.troop.unit.type == "walker":
        return distances.move
    if figure.model.move is not None:
        return figure.model.move
    if figure.troop.unit.type == "flyer":
        return distances.flyer_move
    if traits.immobile:
        return distances.immobile_vehicle_move
    if traits.heavy:
        return distances.heavy_vehicle_move
    return distances.fast_vehicle_move if traits.fast else distances.vehicle_move


def drive_is_damaged(figure: Figure) -> bool:
    return figure.has("drive_damaged") or figure.has("crew_compromised")


def _vehicle(figure: Figure, ruleset: Ruleset, hover: bool) -> Allowance:
    if figure.has("immobilised"):
        return Allowance(0, "immobilised")
    inches = _vehicle_move(figure, ruleset)
    if figure.troop.unit.type == "flyer":
        if not hover and drive_is_damaged(figure):
            return Allowance(ZOOMING_MINIMUM, "zooming, with a damaged drive", 0, ZOOMING_MINIMUM)
        if not hover:
            return Allowance(inches, "zooming", least=min(inches, ZOOMING_MINIMUM))
        inches = min(inches, ruleset.distances.fast_vehicle_move)
    if drive_is_damaged(figure):
        return Allowance(third(inches), f'a third of {inches}", with a damaged drive')
    return Allowance(inches, "hovering" if hover else "its Movement")


def _model(figure: Figure, ruleset: Ruleset, pack: bool, hover: bool) -> Allowance:
    distances, unit_type, initiative = ruleset.distances, figure.troop.unit.type, figure.initiative
    if figure.is_vehicle:
        return _vehicle(figure, ruleset, hover)
    if pack and figure.troop.type.pack == "jump":
        return Allowance(distances.jump_pack_move, "a jump pack move")
    if pack and figure.troop.type.pack == "jet":
        times = distances.jet_pack_per_initiative
        return Allowance(times * initiative, f"a jet pack move of {times} x Initiative {initiative}")
    if unit_type in ("bike", "jetbike"):
        times = distances.bike_per_initiative
        straight = distances.bike_no_turn_per_initiative * initiative
        return Allowance(times * initiative, f"{times} x Initiative {initiative}", straight)
    inches = {"cavalry": distances.cavalry_move, "beast": distances.beast_move}.get(unit_type, distances.move)
    return Allowance(inches, "an ordinary move")


def allowance(squad: Squad, ruleset: Ruleset, *, pack: bool = False, hover: bool = False) -> Allowance:
    """A unit goes at the pace of its slowest model. A squadron leaves the immobilised behind."""
    mobile = [figure for figure in squad.living if not figure.has("immobilised")] or squad.living
    paces = (_model(figure, ruleset, pack, hover) for figure in mobile)
    return min(paces, key=lambda pace: pace.inches, default=Allowance(0, "destroyed"))


def pack_of(squad: Squad) -> str:
    """Either "jump" or "jet", if every model has one."""
    packs = {figure.troop.type.pack for figure in squad.living}
    return packs.pop() if len(packs) == 1 else ""
