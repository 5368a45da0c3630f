import pytest

from campaigns.rosters.gaps import gaps
from rules.reading import read_army
from tests.support.game import model


@pytest.mark.parametrize(("unit", "named"), [("Captain", "Captain"), ("Retinue", "Retinue, Captain")])
def test_a_gap_names_a_model_once_if_its_unit_has_the_same_name(unit, named):
    units = [{"name": unit, "type": "infantry", "models": [model("Captain", 1) | {"ld": None}]}]
    (gap,) = gaps(read_army({"name": "Army", "units": units}))
    assert gap.text == f"{named}: fill in Ld before the unit fights."
