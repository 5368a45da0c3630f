"""Armies that close and fight, and the tables held against rolling every die."""

from math import hypot

import pytest

from rules.lab import armies
from rules.lab.armies import ArmyFight
from rules.lab.army_fight.rolled import Rolled
from rules.lab.figures import result_of
from rules.odds.simulation import simulate
from tests.rules.odds.sampling import assert_could_be
from tests.rules.odds.units import (
    AUTOCANNON,
    BOLTGUN,
    LASCANNON,
    PLASMA,
    blade,
    guardsman,
    gun,
    marine,
    scenario,
    tank,
    unit,
)

from .test_armies import MISSILE, PINNER, dummies, fight, squad, values

SWORD, FIST = blade("Sword", "User", 4), blade("Fist", "x2", 5, "Unwieldy", "Concussive")
SLAYER = marine(5, blade("Axe", 10, 10), a=10)
FIELD_GUN = {"name": "Field gun", "t": 7, "w": 2, "av": 5, "rules": ["Gun"], "weapons": [AUTOCANNON]}
NECRON = marine(4, gun("Flayer", "Rapid Fire", 4, 2, "Gauss"), rules=["Reanimation Protocols"])
ARMIES = {
    "odd guns": (
        [
            unit(
                marine(2, PLASMA), marine(1, MISSILE, BOLTGUN), marine(1, gun("Zzap", "Heavy D3", "2D6", 4))
            ),
            unit(marine(3, gun("Volkite", "Assault 2", 5, 2, "Deflagrate", "Soul Blaze"), ld=6)),
            unit(tank(2, gun("Cannon", "Heavy 3", 6, 3, "Rending"), PLASMA, hp=2)),
        ],
        [
            unit(NECRON, NECRON | {"name": "Immortal", "count": 2, "av": 6}),
            unit(guardsman(2, PINNER, i=5, w=2), FIELD_GUN, type="artillery"),
            unit(tank(1, gun("D-gun", "Heavy 1", "D", 3), LASCANNON, rules=["It Will Not Die"])),
        ],
    ),
    "blades": (
        [
            unit(marine(3, SWORD, a=2), marine(1, FIST, w=2), type="jump_infantry", rules=["Fear"]),
            unit(tank(ws=4, s=6, i=4, a=3, weapons=[FIST]), type="walker"),
        ],
        [unit(NECRON | {"count": 6}), unit(guardsman(4, SWORD, w=2, ld=6)), unit(tank(1, BOLTGUN))],
    ),
}


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("odd guns", {}),
        ("odd guns", {"ruleset": {"system": "7th"}, "protective_cover": 2}),
        ("blades", {"assault": True, "range": 18}),
    ],
)
def test_the_tables_agree_with_rolling_every_die(name, options):
    sides = {
        key: {"name": key, "units": units} for key, units in zip(armies.SIDES, ARMIES[name], strict=True)
    }
    inputs = sides | {"rounds": 3, "seed": 3} | options
    drawn = result_of(ArmyFight(inputs | {"trials": 2000}))["figures"]
    rolled = result_of(ArmyFight(inputs | {"trials": 300}, Rolled))["figures"]
    for one, other in zip(drawn, rolled, strict=True):
        # The width of a 95% interval is about four standard errors.
        margin = hypot(*(f["interval"][1] - f["interval"][0] for f in (one, other))) if one["interval"] else 0
        assert one["value"] == pytest.approx(other["value"], abs=margin), one


def killed_by(turns, attacker, **options):
    study = fight(
        [attacker], [dummies("Mark", 10, 1, ws=0)], first="army_a", assault=True, rounds=turns, **options
    )
    return values(study)["Chance to win", "A"]


def test_a_unit_with_no_guns_destroys_nothing_until_it_may_charge():
    slayers, mark = squad("Slayers", 100, SLAYER), dummies("Mark", 10, 1)
    assert values(fight([slayers], [mark], rounds=3))["Chance to win", "A"] == 0
    assert killed_by(1, slayers, range=7) == 1


@pytest.mark.parametrize(("kind", "pace"), [("infantry", 6), ("jump_infantry", 12), ("bike", 16)])
def test_a_unit_closes_at_its_own_pace_and_then_needs_its_charge_roll(kind, pace):
    slayers = unit(SLAYER, type=kind) | {"points": 100}
    assert_could_be(round(killed_by(1, slayers, range=pace + 7, trials=4000) * 4000), 4000, 21 / 36)
    assert killed_by(1, slayers, range=pace + 13) == 0


def test_a_unit_that_cannot_charge_yet_runs():
    """From 25" it moves, runs and moves again, which leaves 13" less a D6."""
    reaches = sum(a + b >= 13 - run for run in range(1, 7) for a in range(1, 7) for b in range(1, 7)) / 216
    assert_could_be(
        round(killed_by(2, squad("Slayers", 100, SLAYER), range=25, trials=4000) * 4000), 4000, reaches
    )


def test_a_unit_that_shoots_advances_only_until_it_is_in_range():
    flamer = squad("Flamer", 100, marine(1, gun("Flamer", "Assault 20", 10, 10, range="Template")))
    assert [killed_by(turns, flamer, range=18) for turns in (1, 2)] == [0, 1]


def test_a_charge_and_its_combat_agree_with_a_melee_of_two_units():
    ours, theirs = marine(5, SWORD, ld=6), guardsman(9, SWORD, ld=7, i=4)
    expected = simulate(
        scenario(ours, theirs, kind="melee", rounds=2, charged=True, morale=False), 100_000, 1
    )
    options = {"first": "army_a", "assault": True, "trials": 10_000, "morale": False}
    got = values(fight([squad("a", 50, ours)], [squad("b", 50, theirs)], **options))
    for army, side in (("A", "attacker"), ("B", "target")):
        assert got["Models left", army, "1"] == pytest.approx(expected["survivors"][side][-1], abs=0.08)


def test_a_beaten_unit_is_cut_down_unless_it_knows_no_fear():
    def survives(*rules):
        mob = dummies("Mob", 10, 60, ld=2, ws=0) | {"rules": list(rules)}
        study = fight([squad("a", 50, marine(5, SWORD, i=9))], [mob], first="army_a", assault=True)
        return values(study)["Chance to survive", "B", "Mob"]

    assert survives() < 0.1
    assert survives("And They Shall Know No Fear") == survives("Fearless") == 1


def test_dropping_the_tables_changes_no_result(monkeypatch):
    monkeypatch.setattr(armies, "MAX_CHUNK", 100)
    one, other = ARMIES["odd guns"]
    kept = values(fight(one, other, trials=300, rounds=2, assault=True))
    monkeypatch.setattr(armies, "MAX_CELLS", 0)
    assert values(fight(one, other, trials=300, rounds=2, assault=True)) == kept


def test_a_chunk_past_the_end_is_empty():
    """A study that an earlier release began was cut into more chunks."""
    study = fight(*ARMIES["blades"])
    whole = study.run(0)
    assert study.merge(whole, study.run(9)) == whole
