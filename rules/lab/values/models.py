"""How many wounding hits a model that is not a vehicle takes to remove for good."""

from ...attack.needs import evasion_of
from ...attack.timed import return_needs
from ...attack.volley import Exposure, Volley, ordinary_wound, wound_on_a_six
from ...odds.one_hit import wound_odds
from ...odds.rolls import totals
from ...system.squads import Squad
from ...system.table_units import Figure

WOUNDS_A_TURN = 5
"""What a unit under fire is taken to suffer in a game turn. It sets how often spent evasion comes back."""
MOST_RETURNS = 5 / 6
"""A model that always gets up would otherwise last for ever."""

Losses = dict[int, float]
"""The chance of each number of wounds lost to one wounding hit, with none left out."""


def chance_to_return(squad: Squad, figure: Figure) -> float:
    """Returns the chance that it gets up again, while the rest of its unit stands."""
    if not figure.changes.returns:
        return 0.0
    need = return_needs(squad, [figure], [f for f in squad.figures if f is not figure]).get(figure)
    return min(MOST_RETURNS, need.chance) if need else 0.0


def _losses(
    figure: Figure, volley: Volley, exposure: Exposure, sixes: float, evasion: int
) -> tuple[Losses, Losses]:
    """Returns the losses once its evasion is spent, and while it can still evade."""
    plain: Losses = {}
    evading: Losses = {}
    for kind, share in ((ordinary_wound, 1 - sixes), (wound_on_a_six, sixes)):
        if share:
            wound = kind(volley)
            odds = wound_odds(figure, volley, wound, exposure, evasion)
            for lost, chance in ((figure.full, 1.0),) if odds.slays else totals(wound.damage):
                plain[lost] = plain.get(lost, 0.0) + share * odds.unsaved * chance
                evading[lost] = evading.get(lost, 0.0) + share * odds.unsaved_evading * chance
    return plain, evading


def _mixed(one: Losses, other: Losses, share: float) -> Losses:
    return {lost: share * one[lost] + (1 - share) * other[lost] for lost in one}


def _hits_to_fell(wounds: int, first: Losses, later: Losses) -> float:
    """Returns the mean number of wounding hits. What one deals past the model's last wound is wasted."""
    needed, chance = [0.0], sum(later.values())
    for left in range(1, wounds + 1):
        needed.append((1 + sum(p * needed[max(0, left - lost)] for lost, p in later.items())) / chance)
    unhurt = (1 - sum(first.values())) * needed[wounds]
    return 1 + unhurt + sum(p * needed[max(0, wounds - lost)] for lost, p in first.items())


def life_of(
    figure: Figure, volley: Volley, exposure: Exposure, sixes: float, returns: float
) -> tuple[float, float]:
    """Returns the wounding hits that remove it for good, and how many of those go unsaved.

    `sixes` is the share of wounds that are a 6, and `returns` its chance to get up again.
    """
    rulebook = figure.unit.rulebook
    evasion = evasion_of(figure, volley, rulebook)
    later, evading = _losses(figure, volley, exposure, sixes, evasion)
    first = later
    if evasion:
        later = _mixed(evading, later, 1 / WOUNDS_A_TURN)
        first = later if rulebook.ruleset.evasion == "per_unit" else evading
    hits, chance = _hits_to_fell(figure.full, first, later), sum(later.values())
    if returns:
        hits += returns / (1 - returns) / chance
    return hits, sum(first.values()) + (hits - 1) * chance
