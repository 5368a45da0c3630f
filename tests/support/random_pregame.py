"""The checklist before turn 1, filled in at random."""

from typing import get_args

from rules.battle.commands.pregame import STATED_BY
from rules.core.missions import Deployment


def pregame_fields(random, battle, kind):
    if kind == "warlord":
        unit = random.choice(list(battle.board.units)) + random.choice(["", ".0", ".1"])
        return {"unit": unit} | random.choice([{}, {"roll": True}, {"roll": True}, {"trait": "Fearless"}])
    step = random.choice(list(STATED_BY))
    values = {"side": (0, 1), "deployment": get_args(Deployment)}.get(STATED_BY[step], (True, False))
    return {"step": step} | random.choice([{}, {STATED_BY[step]: random.choice(values)}])
