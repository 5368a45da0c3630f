"""What revision 2 added to a battle: psykers, arrivals, free rolls, taught rules and the names of rules."""

from rules.missions.built_in import BUILT_IN_MISSIONS
from rules.revisions import Fix
from tests.compatibility.scenarios.script import (
    NEXT_TURN,
    Scenario,
    anyway,
    asked,
    charge,
    do,
    faces,
    fight,
    shoot,
    veterans,
)
from tests.support.game import BOLTGUN, blade, gun, marines, vehicle
from tests.support.random_scoring import SHORT_MISSION

_PSYKER = marines(1, w=6, rules=["Psyker (3)", "Smite", "Prescience"])
_POD = vehicle(BOLTGUN, name="Drop Pod", capacity=10)
_LESSON = {"name": "Steady Hands", "effects": [{"stat": "bs", "add": 1}]}
_MISHAP = {"landing": {"pick": ["mishap"]}}


def _perils(result):
    dice = [faces("manifest", 6, 6), faces("perils", result)]
    return Scenario(
        [_PSYKER], [veterans()], [do("cast", unit="a1", power="Prescience", spend=2, entries=dice)]
    )


def _mishap(shows):
    steps = [do("deploy", unit="a1", arrival="deep_strike"), NEXT_TURN, NEXT_TURN]
    arrive = do("arrive", unit="a1", answers=_MISHAP, shows=shows)
    return Scenario([marines(rules=["Deep Strike"]), marines()], [marines()], [*steps, arrive])


def _mission(mission):
    """From the checklist to the last turn, with something scored in every way."""
    steps = ["attacker"] * mission.attacker_and_defender + ["deployment"] * (not mission.deployment)
    steps += ["night_fighting"] * (mission.night_fighting == "rolled") + ["first_turn"]
    steps += ["seize"] * mission.seize_the_initiative
    held = [{"objective": n, "unit": f"{'ab'[n % 2]}1"} for n in range(len(mission.objectives))]
    played = [
        *(do("warlord", unit=unit, roll=True) for unit in ("a2", "b2")),
        *(do("pregame", step=step) for step in steps),
        anyway(shoot("a1", "b2", casualties=1)),
        do("objectives", held=held, linebreaker=[{"side": 0}] * bool(mission.linebreaker)),
        anyway(shoot("b1", "a1")),
        *[NEXT_TURN] * (2 * mission.turns + 2),
        do("finish"),
    ]
    army = [veterans(), marines(1, rules=["Character"])]
    return Scenario(army, army, [step._replace(by="both") for step in played], mission=mission)


MISSIONS = list(map(_mission, BUILT_IN_MISSIONS.values()))
PERILS = [_perils(result) for result in range(1, 7)]
MISHAPS = [_mishap(shows) for shows in ("misplaced", "delayed_by_mishap", "lost_in_mishap")]

ADDITIONS = {
    Fix.PSYCHIC_POWERS: Scenario(
        [_PSYKER],
        [_PSYKER, veterans()],
        [
            anyway(do("powers", unit="a1", powers=["Doom", "Mirage"])),
            do("warp_charge"),
            do("cast", unit="a1", power="Smite", target="b2", spend=2, shows="not_denied hit"),
            do("cast", unit="a1", power="Mirage", warp_charge=1, spend=2, shows="by_hand"),
            NEXT_TURN,
            do("cast", unit="b1", power="Smite", target="a1", spend=2, shows="denied"),
        ],
    ),
    Fix.DROP_PODS: Scenario(
        [_POD, _POD, marines(), marines()],
        [marines()],
        [
            do("deploy", unit="a3", transport="a1"),
            *(do("deploy", unit=pod, reserve=True) for pod in ("a1", "a2")),
            do("reserves", shows="deep_struck got_out"),
            anyway(do("arrive", unit="a2", shows="too_early")),
        ],
    ),
    Fix.SCATTER_DIRECTION: Scenario([veterans(gun(rules=["Blast"]))], [veterans()], [shoot(shows="scatter")]),
    Fix.NAMES_AS_LISTED: Scenario(
        [veterans(rules=["2x Preferred Enemy", "Hatred: Orks", "Fleet and Night Vision"])],
        [veterans(rules=["Feel No Pain 4", "IV (2)"])],
        [shoot()],
    ),
    Fix.HANDS_FULL: Scenario(
        [veterans(blade(), gun("Pistol", "Pistol"), rules=["Storm Shield"])],
        [veterans()],
        [charge(), fight()],
    ),
    Fix.RULES_IN_THE_WORKING: Scenario(
        [veterans(rules=["Targeter"], bs=3)], [veterans()], [shoot(shows="rules")]
    ),
    "a rule is taught": Scenario(
        [veterans(rules=["Steady Hands", "Our Own Rule"])] * 2,
        [veterans()],
        [shoot(), *asked(do("teach", rule=_LESSON), of="b"), shoot("a2", shows="rules")],
    ),
    "free rolls and tests": Scenario(
        [veterans()],
        [veterans()],
        [
            *(do("roll", count=2, **how) for how in ({}, {"need": 4}, {"d3": True}, {"scatter": True})),
            do("test", unit="a1", test="toughness", modifier=-1),
            shoot(dice="typed", waits=True),
            do("roll", waits=True, shows="dice_rolled"),
        ],
    ),
    "a game turn ends without its roll": Scenario(
        [veterans()],
        [veterans()],
        [do("catch_up", turns=2, by="both"), anyway(do("end_roll", by="both"))],
        mission=SHORT_MISSION,
    ),
}
