"""Programs keep working. If this fails, mend the code: the record is renewed only to add to it."""

import json
from copy import deepcopy
from pathlib import Path

import pytest

from rules.odds import simulation
from rules.odds.simulation import simulate

from .breaks import breaks
from .results import printed_shapes, results, shape_of
from .surface import surface

RECORD = json.loads(Path(__file__).with_name("surface.json").read_text())
READ, START, ACT = "GET /api/v1/battles/{}/", "POST /api/v1/battles/", "POST /api/v1/battles/{}/actions/"
SIMULATE = "rules.odds.simulation.simulate"


def changed(place, gone=None, added=None):
    later = deepcopy(RECORD)
    part = later
    for name in place:
        part = part[name]
    if gone:
        del part[gone]
    part.update(added or {})
    return later


def test_all_that_was_released_is_still_there_and_asks_for_nothing_more(db, tmp_path):
    assert breaks(RECORD, surface() | results(tmp_path)) == []


def test_a_field_that_the_code_stops_giving_is_named(monkeypatch, tmp_path):
    def without_seed(*arguments):
        result = simulate(*arguments)
        return {field: value for field, value in result.items() if field != "seed"} | {"trials": "100"}

    monkeypatch.setattr(simulation, "simulate", without_seed)
    assert breaks(RECORD, RECORD | {"json": RECORD["json"] | printed_shapes(tmp_path, ["simulate"])}) == [
        f"json > fluffhammer simulate, of {given} > {told}"
        for given in ("a fight", "an attack")
        for told in ("trials is no longer integer", "seed is gone")
    ]


def test_a_shape_is_read_from_all_the_answers_together():
    answers = [{"mean": 1, "s": 4, "seq": None, "by": {"3": [0.5]}}, {"mean": 1.5, "s": "D", "notes": []}]
    assert shape_of(answers) == {
        "mean": "number",
        "s": ["integer", "string"],
        "seq": "any",
        "by": {"*": {"[]": "number"}},
        "notes": {"[]": "any"},
    }


@pytest.mark.parametrize(
    ("place", "gone", "added", "told"),
    [
        (["routes"], READ, None, f"routes > {READ} is gone"),
        (["routes", READ, "takes"], "query at", None, "query at is gone"),
        (["routes", READ, "takes"], None, {"query side!": "integer"}, "query side is now required"),
        (["routes", START, "gives"], "201", None, "201 is gone"),
        (["routes", "POST /api/v1/login/", "takes"], None, {"login!": []}, "login is now required"),
        (["shapes", "BattleUnit"], "models_left!", None, "units > [] > models_left is gone"),
        (["shapes", "BattleState"], None, {"seq!": "string"}, "seq is no longer integer"),
        (["shapes", "NewBattle"], None, {"dice": "=server"}, "dice is no longer =typed"),
        (["shapes", "ShootBody"], "moved", None, "moved is gone"),
        (["shapes", "ShootBody"], "moved", {"moved!": "boolean"}, "moved is now required"),
        (["shapes", "ShootBody"], None, {"kind!": "=fire"}, "kind is no longer =shoot"),
        (["shapes", "Error"], "rule", None, "errors > body > rule is gone"),
        (["commands", "fluffhammer serve", "takes"], "--demo", None, "--demo is gone"),
        (["commands", "fluffhammer odds", "takes"], None, {"argument 2!": "value"}, "2 is now required"),
        (["json", "fluffhammer odds, of one", "steps", "[]"], "hits", None, "steps > [] > hits is gone"),
        (["jobs", "study matrix", "figures", "[]"], None, {"value": "string"}, "value is no longer number"),
        (["jobs", "audit", "checks"], "dice", None, "jobs > audit > checks > dice is gone"),
        (["jobs"], "study sweep", None, "jobs > study sweep is gone"),
        (["environment"], "REDIS_URL", None, "REDIS_URL is gone"),
        (["python", SIMULATE, "takes"], None, {"scenario!": ["by name"]}, "scenario is no longer place 1"),
    ],
)
def test_a_loss_or_a_new_demand_is_named(place, gone, added, told):
    found = breaks(RECORD, changed(place, gone, added))
    assert found
    assert [one for one in found if not one.endswith(told)] == []


@pytest.mark.parametrize(
    ("place", "gone", "added"),
    [
        (["routes"], None, {"POST /api/v1/duels/": {"takes": {"body!": {}}, "gives": {}}}),
        (["routes", ACT, "takes"], None, {"query quiet": "boolean"}),
        (["shapes", "BattleState"], None, {"weather!": "string"}),
        (["shapes", "ShootBody"], "target!", {"target": ["string", "null"], "aimed": "boolean"}),
        (["shapes", "NewBattle"], None, {"dice": ["=server", "=typed", "=filmed"]}),
        (["commands", "fluffhammer serve", "takes"], None, {"--quiet": "flag"}),
        (["jobs", "study matrix"], None, {"ranks": {"[]": "integer"}}),
        (["python", SIMULATE, "takes"], None, {"workers": ["by name"]}),
    ],
)
def test_an_addition_is_no_break(place, gone, added):
    assert breaks(RECORD, changed(place, gone, added)) == []


def test_a_shape_may_be_renamed():
    renamed = json.loads(json.dumps(RECORD).replace('BattleUnit"', 'Squad"'))
    assert renamed != RECORD
    assert breaks(RECORD, renamed) == []
