"""Notes on what was set, but does not count as one might expect."""

from ..attack.needs import facing_struck
from ..attack.volley import Engagement
from ..core.profiles import MAX_INCHES
from ..core.ruleset import Ruleset
from ..scenario import Scenario
from ..system.cover import POINT_BLANK
from ..system.systems import system_of


def too_close_to_hide(ruleset: Ruleset, inches: int) -> tuple[str, ...]:
    """A note, if visual cover would spoil a firer's aim from further away, but does not at this range."""
    system = system_of(ruleset)
    if system.skill_through_cover(2, 1, inches) == system.skill_through_cover(2, 1, MAX_INCHES):
        return ()
    return (
        f'In {system.name}, visual cover does nothing within {POINT_BLANK}". Nor do Stealth, Shrouded'
        " and Night Fighting, which add to it.",
    )


def situation_notes(scenario: Scenario, engagement: Engagement) -> tuple[str, ...]:
    """Returns notes on visual cover that is too close to count, and on the armour struck in melee."""
    attack, target = scenario.attack, engagement.target
    if attack.kind in ("shoot", "firefight"):
        return too_close_to_hide(scenario.ruleset, attack.range or 0) if engagement.exposure.visual else ()
    if attack.kind == "ram" or not target.is_vehicle:
        return ()
    noun = "walker" if target.lead.profile.type == "walker" else "vehicle"
    notes = (
        f"{'Melee blows strike' if volley.facing else 'Hammer of Wrath strikes'} a {noun}'s"
        f" {facing_struck(target.living[0], volley, engagement.exposure)} armour."
        for volley in engagement.volleys
    )
    return tuple(dict.fromkeys(notes))
