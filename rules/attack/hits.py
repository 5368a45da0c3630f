"""Rolling to hit."""

from typing import Literal, NamedTuple

from ..dice import Amount, Need
from ..squad import Figure, Squad
from .questions import NeedChoice
from .referee import Referee
from .volley import MAX_HITS, Shots, Volley, to_hit

SCATTER_HITS_FROM = 5
"""A D6 stands in for the scatter die, which shows a hit on two faces."""


class Hits(NamedTuple):
    shots: int
    hits: int
    overheated: tuple[Figure, ...] = ()
    """The firer of each shot that got hot."""


def roll_to_hit(referee: Referee, volley: Volley, shots: Shots, target: Squad) -> Hits:
    troop = shots.bearers[0].troop
    what = "Attacks" if volley.kind == "melee" else "Hits" if shots.aim == "automatic" else "Shots"
    number = referee.amount("shots", troop, shots.amount, what, volley.weapon)
    if shots.aim == "marker":
        return Hits(number, _under_markers(referee, volley, shots, number))
    needed = to_hit(shots, target)
    if needed is None:
        referee.certain("hit", volley.weapon, number, f"{volley.weapon} hits automatically")
        text = f"{number} automatic {'hit' if number == 1 else 'hits'}"
        referee.note(troop, text, "hit", volley.weapon, number)
        return Hits(number, number)
    gets_hot = volley.traits.gets_hot and volley.kind == "shooting"
    also: list[Literal["sixes", "ones"]] = ["sixes"] if shots.extra_hits_on_six else []
    if gets_hot:
        also.append("ones")
    tested = referee.test(
        "hit", troop, number, *needed, volley.weapon, also=tuple(also), one_reroll=shots.one_reroll
    )
    extra = len(tested.sixes) * shots.extra_hits_on_six
    if extra:
        referee.note(troop, f"Sixes add {extra} hits", weapon=volley.weapon)
    firers = tuple(shots.bearers[die * len(shots.bearers) // number] for die in tested.ones if gets_hot)
    return Hits(number, tested.passed + extra, firers)


def _under_markers(referee: Referee, volley: Volley, shots: Shots, number: int) -> int:
    troop, marker = shots.bearers[0].troop, "template" if volley.traits.template else "marker"

    def question(scatter: str) -> NeedChoice:
        where = f"the {marker}" if number == 1 else f"all {number} {marker}s, added up"
        return NeedChoice(
            step="under_marker",
            side=troop.side,
            unit=troop.id,
            weapon=volley.weapon,
            text=f"{scatter}How many models are under {where}?",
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
    referee.note(troop, f"{hits} under the {marker}", "under_marker", volley.weapon, hits)
    return hits


def _scatter(referee: Referee, volley: Volley, shots: Shots) -> str:
    troop, inches = shots.bearers[0].troop, 0
    for attempt in range(2 if shots.reroll == "fails" or shots.one_reroll else 1):
        why = "Scatter, re-rolled" if attempt else "Scatter"
        if referee.test(
            "scatter", troop, 1, Need(SCATTER_HITS_FROM), f"{why}: a direct hit", volley.weapon
        ).passed:
            return "A direct hit"
        rolled = referee.amount("scatter", troop, Amount(0, 2), f"{why} less BS {shots.skill}", volley.weapon)
        inches = max(0, rolled - shots.skill)
        if not inches:
            return "No scatter"
    return f'It scatters {inches}"'
