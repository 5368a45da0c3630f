"""How far a unit may move. Players measure; the server only says what is allowed."""

from itertools import product
from typing import NamedTuple

from msgspec import Struct

from ..core.clock import PHASES, Phase
from ..core.dice import FACES, UNCHANGED, RollChange, third
from ..revisions import Fix
from ..rulebook import Rulebook
from .matchup import together
from .squads import Squad
from .table_units import Figure

ZOOMING_MINIMUM = 18
MAX_CHARGE = 12
REGROUP_MOVE = 3
DIFFICULT_TERRAIN = 2


class MoveLimit(NamedTuple):
    inches: int
    why: str
    straight_from: int | None = None
    """From this distance on it may not turn."""
    least: int = 0


def _vehicle_move(figure: Figure, rulebook: Rulebook) -> int:
    distances, traits = rulebook.ruleset.distances, figure.traits
    if figure.unit.profile.type == "walker":
        return distances.move
    if figure.model.move is not None:
        return figure.model.move
    if figure.unit.profile.type == "flyer":
        return distances.flyer_move
    if traits.immobile:
        return distances.immobile_vehicle_move
    if traits.heavy:
        return distances.heavy_vehicle_move
    return distances.fast_vehicle_move if traits.fast else distances.vehicle_move


def drive_is_damaged(figure: Figure) -> bool:
    return figure.has("drive_damaged") or figure.has("crew_compromised")


def _vehicle(figure: Figure, rulebook: Rulebook, hover: bool) -> MoveLimit:
    if figure.has("immobilised"):
        return MoveLimit(0, "immobilised")
    inches = figure.changes.stat("move", _vehicle_move(figure, rulebook))
    if figure.unit.profile.type == "flyer":
        if not hover and drive_is_damaged(figure):
            return MoveLimit(ZOOMING_MINIMUM, "zooming, with a damaged drive", 0, ZOOMING_MINIMUM)
        if not hover:
            return MoveLimit(inches, "zooming", least=min(inches, ZOOMING_MINIMUM))
        inches = min(inches, rulebook.ruleset.distances.fast_vehicle_move)
    if drive_is_damaged(figure):
        return MoveLimit(third(inches), f'a third of {inches}", with a damaged drive')
    return MoveLimit(inches, "hovering" if hover else "its top speed")


def _model(figure: Figure, rulebook: Rulebook, pack: bool, hover: bool) -> MoveLimit:
    distances, unit_type, initiative = rulebook.ruleset.distances, figure.unit.profile.type, figure.initiative
    if figure.is_vehicle:
        return _vehicle(figure, rulebook, hover)
    if pack and figure.unit.type.pack == "jump":
        return MoveLimit(figure.changes.stat("move", distances.jump_pack_move), "a jump pack move")
    if pack and figure.unit.type.pack == "jet":
        times = distances.jet_pack_per_initiative
        return MoveLimit(times * initiative, f"a jet pack move of {times} x Initiative {initiative}")
    if unit_type in ("bike", "jetbike"):
        times = distances.bike_per_initiative
        straight = distances.bike_no_turn_per_initiative * initiative
        inches = figure.changes.stat("move", times * initiative)
        return MoveLimit(inches, f"{times} x Initiative {initiative}", straight)
    inches = {"cavalry": distances.cavalry_move, "beast": distances.beast_move}.get(unit_type, distances.move)
    return MoveLimit(figure.changes.stat("move", inches), "an ordinary move")


def allowance(squad: Squad, rulebook: Rulebook, *, pack: bool = False, hover: bool = False) -> MoveLimit:
    """Returns how far its slowest model may move. A squadron leaves immobilised vehicles behind."""
    if squad.has("regrouped"):
        return MoveLimit(REGROUP_MOVE, "after regrouping")
    mobile = [figure for figure in squad.living if not figure.has("immobilised")] or squad.living
    paces = (_model(figure, rulebook, pack, hover) for figure in mobile)
    return min(paces, key=lambda pace: pace.inches, default=MoveLimit(0, "destroyed"))


def pack_of(squad: Squad) -> str:
    """Either "jump" or "jet", if every model has one."""
    packs = {figure.unit.type.pack for figure in squad.living}
    return packs.pop() if len(packs) == 1 else ""


def goes_flat_out(squad: Squad) -> bool:
    """Whether it goes Flat Out in place of a Run."""
    return squad.lead.profile.type in ("vehicle", "flyer")


def run_dice(squad: Squad, rulebook: Rulebook) -> int:
    distances = rulebook.ruleset.distances
    return distances.flat_out_dice if goes_flat_out(squad) else distances.run_dice


class Way(Struct, frozen=True, kw_only=True):
    """One way to move that its type and its damage allow, whatever it has already done this turn."""

    phase: Phase
    pack: bool
    hover: bool
    inches: int
    least: int
    straight_from: int | None
    why: str


def ways_to_move(squad: Squad, rulebook: Rulebook) -> list[Way]:
    if not squad.living:
        return []
    pack_phases = {"jump": PHASES[:2], "jet": PHASES}.get(pack_of(squad), ())
    modes: list[tuple[Phase, bool, bool]] = [("movement", False, False)]
    modes += [(phase, True, False) for phase in pack_phases]
    if squad.lead.profile.type == "flyer" and squad.everyone("hover"):
        modes.append(("movement", False, True))
    return [
        Way(
            phase=phase,
            pack=pack,
            hover=hover,
            **allowance(squad, rulebook, pack=pack, hover=hover)._asdict(),
        )
        for phase, pack, hover in modes
    ]


class ChargeRoll(NamedTuple):
    slowed: bool
    """By difficult terrain."""
    rerolls: bool
    drive_damaged: bool = False
    """A walker with a damaged drive goes a third as far."""
    change: RollChange = UNCHANGED
    rerolls_lower: bool = False
    """One die, where it does not roll both again."""

    def reach(self, rolled: int) -> int:
        """Returns the inches charged for this total of 2D6."""
        inches = rolled + self.change.add - DIFFICULT_TERRAIN * self.slowed
        return third(inches) if self.drive_damaged else inches

    def chance(self, inches: int) -> float:
        throws = list(product(FACES, repeat=2 + self.change.extra_dice))
        if self.rerolls_lower:
            ends = [(sum(sorted(faces)[-2:]), max(faces) + again) for faces in throws for again in FACES]
            return sum(self.reach(max(totals)) >= inches for totals in ends) / len(ends)
        fails = sum(self.reach(sum(sorted(faces)[-2:])) < inches for faces in throws) / len(throws)
        return 1 - (fails * fails if self.rerolls else fails)


def is_slowed_by_damage(squad: Squad) -> bool:
    """Whether a damaged drive keeps it from running, or from charging at full speed."""
    mobile = (figure for figure in squad.living if not figure.has("immobilised"))
    hampered = squad.is_vehicle and (squad.zooming or squad.rulebook.has(Fix.DAMAGED_DRIVE))
    return hampered and any(map(drive_is_damaged, squad.living if squad.zooming else mobile))


def charge_roll(
    squad: Squad, *, difficult_terrain: bool, pack: bool, target: Squad | None = None
) -> ChargeRoll:
    slowed = difficult_terrain and not squad.anyone("move_through_cover")
    change = together(squad, target).roll("charge")
    rerolls = pack or squad.everyone("fleet") or change.reroll == "fails"
    lower = not rerolls and squad.everyone("rerolls_charge_die")
    return ChargeRoll(slowed, rerolls, is_slowed_by_damage(squad) and not squad.zooming, change, lower)


def initiative_test_up_to(squad: Squad) -> int:
    """The highest face that passes an Initiative test, which a 6 always fails."""
    return min(5, squad.initiative)
