import pytest

from rules.analysis.repricing import repriced
from rules.lab.figures import result_of
from rules.lab.grid import MODELS
from rules.lab.sweep import Sweep
from rules.system.systems import STOCK
from tests.rules.analysis.test_repricing import RAM, SHOT, played, power_armour
from tests.support.game import vehicle

STATS = {"ws": 4, "bs": 4, "s": 4, "t": 4, "w": 1, "i": 4, "a": 1, "ld": 8}
GUN = {"name": "Gun", "type": "Assault 1", "range": 24, "s": 4, "pen": 2, "ap": 5}
WOUNDS = 2 / 3 * 1 / 2


def swept(what, values, ruleset=None, **target):
    def unit(**more):
        return {"name": "Unit", "type": "infantry", "models": [{"name": "Model", **STATS, "av": 5, **more}]}

    attack = {"kind": "shoot", "range": 12}
    scenario = {"attacker": unit(weapons=[GUN]), "target": unit(save="3+", **target), "attack": attack}
    vary = [{"what": what, "values": values}]
    result = result_of(
        Sweep({"scenario": scenario, "vary": vary, "ruleset": {"system": "7th", **(ruleset or {})}})
    )
    return [one["value"] / WOUNDS for one in result["figures"] if one["measure"] == MODELS], result["notes"]


@pytest.mark.parametrize(
    ("what", "values", "target", "unsaved"),
    [
        ("av", [2, 3, 6], {}, [1, 1 / 2, 1 / 6]),
        ("pen", [3, 4], {}, [1 / 3, 1]),
        ("iv", [0, 4], {"iv": 4, "invulnerable": "2+"}, [1 / 3, 1 / 3]),
        ("pen", [0, 6], {"iv": 4, "invulnerable": "2+"}, [1 / 6, 1 / 6]),
        ("system", ["fluffhammer", "7th"], {}, [1 / 2, 1 / 3]),
    ],
)
def test_a_sweep_replaces_only_the_old_value_that_it_varies(what, values, target, unsaved):
    assert swept(what, values, **target)[0] == pytest.approx(unsaved)


def test_what_does_nothing_in_the_baseline_changes_nothing_and_is_said_to():
    unsaved, notes = swept("evasion", ["off", "per_model"], {"pen_overrides": {"Gun": 9}})
    assert unsaved == pytest.approx([1 / 3, 1 / 3])
    assert '"Evasion" does nothing in stock 7th edition.' in notes
    assert "These settings of the ruleset do nothing in stock 7th edition: pen_overrides." in notes


def test_a_sweep_of_armour_in_the_baseline_speaks_of_saves_and_not_of_evasion():
    notes = " ".join(swept("av", [3, 4])[1])
    assert "AV 4 and 5 are 3+" in notes
    assert "evades" not in notes


def test_a_log_is_repriced_by_stock_saves_whatever_its_house_rules():
    game = played([power_armour()], [power_armour()], SHOT, av_overrides={"Power armour": 3})
    (attack,) = repriced(game.events, STOCK)
    assert attack.draft[0].wounds == pytest.approx(20 * WOUNDS / 3, abs=1e-3)
    assert attack.played[0].wounds > attack.draft[0].wounds


def test_a_logged_ram_is_left_out_and_said_to_be():
    (attack,) = repriced(played([vehicle()], [vehicle()], RAM).events, STOCK)
    assert attack == ((), (), ("A ram is not modelled in stock 7th edition",))
