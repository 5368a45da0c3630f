import pytest

from rules.core.conversion import converted_av, converted_iv, converted_pen, under_ruleset
from rules.core.profiles import Model, Unit, Weapon
from rules.reading import read_ruleset


def test_pen_is_seven_less_the_ap():
    assert [converted_pen(Weapon(name="Gun", ap=ap)) for ap in ("-", 6, 5, 4, 3, 2, 1)] == list(range(7))


def test_old_saves_become_av_and_iv():
    saves = ("-", "6+", "5+", "4+", "3+", "2+")
    models = [Model(name="Trooper", save=save, invulnerable=save) for save in saves]
    assert list(map(converted_av, models)) == [0, 1, 2, 3, 5, 6]
    assert list(map(converted_iv, models)) == [0, 1, 2, 3, 4, 4]


@pytest.mark.parametrize(
    ("name", "armour", "invulnerable", "values"),
    [
        ("Captain", "Artificer Armor", "4+", (6, 3)),
        ("Veteran", "Terminator armour", "5+", (8, 0)),
        ("Veteran", "Terminator armour", "3+", (8, 4)),
        ("Veteran", "Cataphractii Terminator armour", "4+", (9, 3)),
        ("XV104 Riptide", None, "5+", (9, 2)),
        ("Calgar", "Armour of Antilochus", "4+", (10, 3)),
    ],
)
def test_some_armour_converts_by_name(name, armour, invulnerable, values):
    model = Model(name=name, armour=armour, save="2+", invulnerable=invulnerable)
    assert (converted_av(model), converted_iv(model)) == values


def fights_as(av, pen, **options):
    weapon = Weapon(name="Boltgun", ap=5, pen=pen)
    model = Model(name="Marine", armour="Power armour", save="3+", av=av, weapons=(weapon,))
    (model,) = under_ruleset(
        Unit(name="Squad", type="infantry", models=(model,)), read_ruleset(options)
    ).models
    return model.av, model.weapons[0].pen


def test_an_edited_table_spares_values_that_a_player_has_set():
    tables = {"av_by_save": {"3+": 4}, "pen_by_ap": {"5": 1}}
    assert fights_as(5, 2, **tables) == (4, 1)
    assert fights_as(7, 3, **tables) == (7, 3)


def test_an_override_by_name_beats_everything():
    assert fights_as(7, 3, av_overrides={"power armor": 2}, pen_overrides={"BOLTGUN": 0}) == (2, 0)
