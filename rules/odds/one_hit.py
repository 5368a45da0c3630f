"""The chances of what one hit does to one model. Exact odds, army fights and values all build on these."""

from typing import NamedTuple

from ..attack.needs import damage_rows, slays_outright, to_feel_no_pain, to_penetrate, to_save
from ..attack.volley import Exposure, Volley, Wound, ordinary_wound, with_wound, wound_on_a_six
from ..core.dice import FACES, Need
from ..system.table_units import Figure
from ..system.vehicles import GLANCE
from .rolls import margins, passes_on_six


class WoundOdds(NamedTuple):
    """One wound on a model that is not a vehicle."""

    unsaved: float
    """The chance that neither its save nor Feel No Pain stops the wound."""
    unsaved_evading: float
    """The same while it can still evade."""
    slays: bool
    """Whether the wound then takes all that the model has left."""


def wound_odds(
    figure: Figure, volley: Volley, wound: Wound, exposure: Exposure, evasion: int = 0
) -> WoundOdds:
    """Returns the odds of this wound on a model whose evasion has this rating."""
    volley = with_wound(volley, wound)
    felt = 1 - to_feel_no_pain(figure, volley).chance
    unsaved = evading = (1 - to_save(figure, volley, wound, exposure).need.chance) * felt
    if evasion:
        evading = (1 - to_save(figure, volley, wound, exposure, evasion).need.chance) * felt
    return WoundOdds(unsaved, evading, slays_outright(figure, volley))


def share_of_sixes(volley: Volley, need: Need) -> float:
    """Returns the share of its wounds that are rolled on a 6, or 0 if those are like any other."""
    differs = need.possible and need.first > 1 and wound_on_a_six(volley) != ordinary_wound(volley)
    return passes_on_six(need) / need.chance if differs else 0.0


def damage_odds(vehicle: Figure, volley: Volley, exposure: Exposure) -> dict[tuple[int, bool], float]:
    """Returns the chance of each row of the damage table, with whether the hit penetrated to roll it.

    The chances are before any save, and add up to that of a glance or a penetration.
    """
    chances: dict[tuple[int, bool], float] = {}
    for margin, chance in margins(to_penetrate(vehicle, volley, exposure)).items():
        for row in damage_rows(vehicle, volley, margin):
            key = row, margin != GLANCE
            chances[key] = chances.get(key, 0.0) + chance / len(FACES)
    return chances
