"""Rolling to hit."""

from typing import Literal, NamedTuple

from ..system.squads import Squad
from ..system.table_units import Figure
from .needs import to_hit
from .questions import NeedChoice
from .referee import Referee
from .scatter import scatter
from .volley import MAX_HITS, Shots, Volley


class Hits(NamedTuple):
    shots: int
    hits: int
    overheated: tuple[Figure, ...] = ()
    """The firer of each shot that got hot."""


def roll_to_hit(referee: Referee, volley: Volley, shots: Shots, target: Squad) -> Hits:
    unit = shots.bearers[0].unit
    what = "Attacks" if volley.kind == "melee" else "Hits" if shots.aim == "automatic" else "Shots"
    number = referee.amount("shots", unit, shots.amount, what, volley.weapon)
    if shots.aim == "marker":
        return Hits(number, _under_markers(referee, volley, shots, number))
    needed = to_hit(volley, shots, target)
    if needed is None:
        referee.certain("hit", volley.weapon, number, f"{volley.weapon} hits automatically")
        text = f"{number} automatic {'hit' if number == 1 else 'hits'}"
        referee.note(unit, text, "hit", volley.weapon, number)
        return Hits(number, number)
    gets_hot = volley.traits.gets_hot and volley.kind == "shooting"
    also: list[Literal["sixes", "ones"]] = ["sixes"] if shots.extra_hits_on_six else []
    if gets_hot:
        also.append("ones")
    tested = referee.test(
        "hit", unit, number, *needed, volley.weapon, also=tuple(also), one_reroll=shots.one_reroll
    )
    extra = len(tested.sixes) * shots.extra_hits_on_six
    if extra:
        referee.note(unit, f"Sixes add {extra} hits", weapon=volley.weapon)
    firers = tuple(shots.bearers[die * len(shots.bearers) // number] for die in tested.ones if gets_hot)
    return Hits(number, tested.passed + extra, firers)


def _under_markers(referee: Referee, volley: Volley, shots: Shots, number: int) -> int:
    unit, marker = shots.bearers[0].unit, "template" if volley.traits.template else "marker"

    def question(landed: str) -> NeedChoice:
        where = f"the {marker}" if number == 1 else f"all {number} {marker}s, added up"
        return NeedChoice(
            step="under_marker",
            side=unit.side,
            unit=unit.id,
            weapon=volley.weapon,
            text=f"{landed}How many models are under {where}?",
            most=MAX_HITS,
            default_count=number,
        )

    if volley.under_marker is not None or not number:
        hits = number * (volley.under_marker or 0)
    else:
        # The scatter is only worth rolling for someone who will place the marker by it.
        scatters = not volley.traits.template and not referee.typed and referee.asks(question(""))
        landings = [_scatter(referee, volley, shots) for _ in range(number if scatters else 0)]
        hits = referee.choose(question("".join(f"{landing}. " for landing in landings))).count
    referee.note(unit, f"{hits} under the {marker}", "under_marker", volley.weapon, hits)
    return hits


def _scatter(referee: Referee, volley: Volley, shots: Shots) -> str:
    rerolls = "fails" in (shots.reroll, shots.change.reroll) or shots.one_reroll
    return scatter(referee, shots.bearers[0].unit, volley.weapon, skill=shots.skill, attempts=1 + rerolls)
