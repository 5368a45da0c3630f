"""The most that a round's blows could do, for a fight that is entered by its casualties."""

from collections.abc import Sequence

from ...attack.impact import automatic_hits
from ...attack.melee import takes_grenades
from ...attack.reach import most_hits
from ...attack.volley import Exposure, Volley
from ...system.squads import Squad
from ..commands import Loss
from .blows import Blows, Melee
from .combat import Combat
from .losses import TOO_MANY, hits_needed


def check_blows(combat: Combat, losses: Sequence[tuple[Squad, Loss]]) -> None:
    """Forbids losses that the enemy's blows could not have caused, one by one or all together."""
    claimed = [
        (squad.crew(), loss) for squad, loss in losses if loss.casualties or loss.wounds or loss.results
    ]
    planned = _blows_of_survivors(combat, claimed) if claimed else []
    for side in (0, 1):
        needed, hits = 0, dict[int, int]()
        for squad, loss in (pair for pair in claimed if pair[0].lead.side == side):
            volleys = _against(combat, planned, squad)
            needed += hits_needed(combat.play, list(volleys.values()), squad, Exposure(), loss)
            for place, volley in volleys.items():
                # A sweep hits every unit that it touches. Any other blow lands only once.
                had, most = hits.get(place, 0), most_hits(volley, squad)
                hits[place] = had + most if planned[place].swept else max(had, most)
        message = f"Those losses need {needed} hits, and the enemy's blows can score {sum(hits.values())}"
        combat.play.forbid(needed > sum(hits.values()), TOO_MANY, f"{message} at most.")


def _blows_of_survivors(combat: Combat, claimed: Sequence[tuple[Squad, Loss]]) -> list[Blows]:
    """Returns everyone's blows but those of casualties who must have fallen before their step."""
    melee = Melee(combat, ())
    planned = [blows for squad in combat.squads for blows in melee.planned(squad)]
    if not any(blows.volley.traits.concussive for blows in planned):
        for squad, loss in claimed:
            last = min((volley.step for volley in _against(combat, planned, squad).values()), default=0)
            too_slow = {
                f for f in squad.living[: loss.casualties] if f in melee.waiting and melee.step_of(f) < last
            }
            melee.waiting = [figure for figure in melee.waiting if figure not in too_slow]
    planned = [blows for squad in combat.squads for blows in melee.planned(squad)]
    return sorted(planned, key=lambda blows: -blows.volley.step)


def _against(combat: Combat, planned: Sequence[Blows], struck: Squad) -> dict[int, Volley]:
    """Returns the volleys that can come to these models, by their place among the planned blows."""
    volleys, engaged = {}, combat.play.place_of(struck).engaged
    for place, blows in enumerate(planned):
        pool = blows.volley.shots[0]
        if touching := sum(figure in struck.figures for figure in blows.swept):
            volleys[place] = automatic_hits(blows.volley, pool.bearers[0], pool.each.plus * touching)
        elif blows.swept or blows.squad.lead.id not in engaged:
            continue
        elif takes_grenades(struck) or not blows.volley.traits.grenade:
            volleys[place] = blows.volley
    return volleys
