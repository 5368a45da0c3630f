"""A mission's terms in words."""

from rules.battle.victory.length import FIRST_EXTRA_TURN_ON
from rules.core.missions import Grant, Mission, Objective

from .names import counted

NIGHTS = {"never": "Never", "rolled": "On a 4+, in turn 1", "always": "In turn 1"}


def gist(mission: Mission) -> str:
    """Returns a line such as "3 objectives, scored each turn · kill points · 5 to 7 turns"."""
    fixed = sum(not one.relic for one in mission.objectives)
    relics = len(mission.objectives) - fixed
    held = " and ".join(counted(n, noun) for n, noun in ((fixed, "objective"), (relics, "relic")) if n)
    parts = (
        "attacker against defender" * mission.attacker_and_defender,
        held and held + ", scored each turn" * bool(mission.scored_from_turn),
        "kill points" * bool(mission.kill_points),
        _turns(mission),
    )
    return " · ".join(filter(None, parts))


def objective_words(objective: Objective) -> str:
    only = f", for the {objective.only_for} only" if objective.only_for else ""
    carried = ". A unit carries it, and drops it if destroyed or falling back" * objective.relic
    return f"{objective.points} VP{only}{carried}."


def when_scored(mission: Mission) -> str:
    if mission.scored_from_turn:
        return f"Scored at the end of each game turn, from turn {mission.scored_from_turn}."
    return "Scored once, when the game ends."


def other_points(mission: Mission) -> list[tuple[str, str]]:
    """Returns (name, what it is worth) of each way to score that is not an objective."""
    ways = (
        ("Kill points", mission.kill_points, "for each enemy unit destroyed"),
        ("First Blood", mission.first_blood, "for being first to destroy a unit"),
        ("Slay the Warlord", mission.slay_the_warlord, "for killing the enemy's Warlord"),
        ("Linebreaker", mission.linebreaker, "for ending with a unit in the enemy's deployment zone"),
    )
    return [(name, f"{points} VP {why}.") for name, points, why in ways if points]


def terms(mission: Mission) -> list[tuple[str, str]]:
    """Returns (name, setting) for its length and for how it begins."""
    extra = [
        f"turn {mission.turns + n + 1} on a {FIRST_EXTRA_TURN_ON + n}+" for n in range(mission.extra_turns)
    ]
    return [
        ("Length", ", then ".join([counted(mission.turns, "turn"), *extra]) + "."),
        ("Night Fighting", f"{NIGHTS[mission.night_fighting]}."),
        ("Reserves", "Allowed." if mission.reserves else "Not allowed."),
        ("Seize the Initiative", "Allowed." if mission.seize_the_initiative else "Not allowed."),
    ]


def bearers(grant: Grant) -> str:
    return f"The {grant.to}'s units" if grant.to else "Every unit"


def _turns(mission: Mission) -> str:
    if mission.extra_turns:
        return f"{mission.turns} to {mission.turns + mission.extra_turns} turns"
    return counted(mission.turns, "turn")
