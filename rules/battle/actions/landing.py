"""Where a unit comes on by Deep Strike or Outflank. The server knows no positions, so it asks."""

from typing import Literal

from ...attack.scatter import scatter
from ...attack.working import Happening
from ...system.squads import Squad
from ..arrivals import anyone_aboard, is_drop_pod
from ..play import Play

Landing = Literal["landed", "misplaced", "delayed", "destroyed"]

SCATTERS = {"2": 'It scatters 2D6"', "1": 'It scatters D6"', "0": "It does not scatter"}
LANDINGS = {"safe": "It landed safely", "mishap": "Mishap"}
MISHAPS: tuple[Landing, ...] = ("destroyed", "misplaced", "misplaced", "delayed", "delayed", "delayed")
"""By the face of a D6."""
EDGES: tuple[tuple[Happening, str], ...] = (
    ("outflanked_left", "the table edge on its player's left"),
    ("outflanked_right", "the table edge on its player's right"),
    ("outflanked_either", "whichever side edge its player likes"),
)
"""By the half of a D6."""


def _scatter_dice(play: Play, squad: Squad) -> int:
    """Returns how many dice it scatters. Asking lets its player pick the spot before any die is rolled."""
    if squad.everyone("never_scatters"):
        return 0
    usual = "1" if squad.everyone("scatters_less") else "2"
    text = f"Put the first model of {squad.name} where you want it. How does it scatter?"
    return int(play.pick("deep_strike", squad, text, SCATTERS, usual)[0])


def stops_short(squad: Squad) -> bool:
    return is_drop_pod(squad.lead) or squad.everyone("stops_short")


def deep_strike(play: Play, squad: Squad, dice: int | None) -> Landing:
    referee, lead = play.referee, squad.lead
    if referee.typed:
        # The players have a real scatter die.
        where = f"Place {squad.name}, and roll any scatter. "
    elif dice := _scatter_dice(play, squad) if dice is None else dice:
        where = f"{scatter(referee, lead, dice=dice)}. "
    else:
        where = ""
        referee.tell("did_not_scatter", lead, f"{squad.name} does not scatter")
    if stops_short(squad):
        text = f"{where}{squad.name} stops short of any obstacle. Did it land on the table?"
    else:
        text = f"{where}Did {squad.name} land safely?"
    if play.pick("landing", squad, text, LANDINGS, "safe") == ("safe",):
        return "landed"
    text = "Mishap: destroyed on 1, placed by the opponent on 2-3, delayed on 4-6"
    return MISHAPS[referee.faces("mishap", lead, 1, text)[0] - 1]


def outflank(play: Play, squad: Squad) -> None:
    referee, lead = play.referee, squad.lead

    def roll(why: str) -> tuple[Happening, str]:
        (face,) = referee.faces("outflank", lead, 1, f"{why}: left on 1-2, right on 3-4, either on 5-6")
        return EDGES[(face - 1) // 2]

    happened, edge = roll("Outflank")
    if happened != "outflanked_either" and anyone_aboard(play, squad, "rerolls_outflank"):
        text = f"{squad.name} would come on from {edge}. Roll again?"
        if referee.agrees("outflank_reroll", lead, text):
            happened, edge = roll("Outflank, re-rolled")
    referee.tell(happened, lead, f"{squad.name} comes on from {edge}")
