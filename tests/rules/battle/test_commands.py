import pytest

from rules.battle.commands import read_command
from rules.errors import BadInput

UNITS = {"attacker": "a1", "target": "b1"}
SHOOTING = {
    "range": 12,
    "moved": True,
    "visual_cover": 2,
    "protective_cover": 0,
    "gone_to_ground": False,
    "under_marker": 3,
}
SITUATION = SHOOTING | {"distance": 6, "charged": True}


@pytest.mark.parametrize(
    ("kind", "used"),
    [("shoot", SHOOTING | {"distance": 6}), ("strike", {"charged": True}), ("ram", {"distance": 6})],
)
def test_an_attack_takes_a_scenarios_whole_situation_and_keeps_what_bears_on_it(kind, used):
    assert read_command({"kind": kind, **UNITS, **SITUATION}) == read_command({"kind": kind, **UNITS, **used})


@pytest.mark.parametrize(("field", "value"), [("range", "far"), ("rnage", 12), ("night_fighting", True)])
def test_a_malformed_or_unknown_field_is_still_refused(field, value):
    with pytest.raises(BadInput) as refused:
        read_command({"kind": "strike", **UNITS, field: value})
    assert refused.value.field == field
