"""Random ticks of a mission's objectives."""

from rules.core.missions import Mission, Objective

SHORT_MISSION = Mission(
    slug="short",
    name="Short",
    objectives=(
        Objective(name="Hill"),
        Objective(name="Ford"),
        Objective(name="Casket", points=4, relic=True),
    ),
    scored_from_turn=1,
    kill_points=1,
    turns=1,
    extra_turns=3,
)
"""It scores in every way, and its end is rolled for from the first turn."""


def fields_for(random, battle, kind):
    mission = battle.setup.mission
    if kind != "objectives" or mission is None:
        return {}
    holders = [
        {},
        {"side": 0},
        {"side": 1},
        *({"unit": key} for key in random.sample([*battle.board.units], 2)),
    ]
    count = len(mission.objectives)
    return {
        "held": [
            {"objective": n} | random.choice(holders) for n in random.sample(range(count), min(2, count))
        ],
        "linebreaker": [{"side": random.randint(0, 1), "on": random.random() < 0.6}],
        "rescore": random.random() < 0.15,
    }
