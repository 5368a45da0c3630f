from django.template import Context, Template
from django.utils.html import strip_tags

from rules.reading import read_unit

MARINE = {"name": "Marine", "ws": 4, "bs": 4, "s": 4, "t": 4, "w": 1, "i": 4, "a": 1, "ld": 8, "av": 5}


def card(*models, **unit):
    unit = read_unit({"name": "Squad", "type": "infantry", "models": list(models)} | unit)
    html = Template("{% load units %}{% unit_card unit %}").render(Context({"unit": unit}))
    return " ".join(strip_tags(html.replace("<", " <")).split())


def test_power_armour_loses_a_step_to_each_pen():
    assert "Pen 0 2+ Pen 1 3+ Pen 2 4+ Pen 3 5+ Pen 4 6+ Pen 5\N{EN DASH}10 no save" in card(MARINE)


def test_a_force_field_survives_any_pen():
    assert "Pen 0 3+ Pen 1 4+ Pen 2\N{EN DASH}10 5+" in card(MARINE | {"av": 2, "iv": 2})


def test_models_share_a_stat_line_only_when_it_is_the_same():
    assert (
        card(MARINE, MARINE | {"name": "Gunner"}, MARINE | {"name": "Sergeant", "ld": 9}).count("WS BS") == 2
    )


def test_only_unknown_rules_are_marked_not_automated():
    text = card(MARINE, rules=["Fearless", "Sings Loudly"])
    assert "Fearless Sings Loudly: not automated" in text
    assert text.count("not automated") == 1


def test_a_vehicle_shows_its_facings_and_no_save():
    text = card({"name": "Carrier", "bs": 4, "front": 12, "side": 11, "rear": 10, "hp": 3}, type="vehicle")
    assert "BS Front Side Rear HP 4 12 11 10 3" in text
    assert "Pen" not in text


def test_a_weapon_with_a_gap_is_marked_and_a_blade_needs_no_range():
    weapons = [
        {"name": "Relic", "type": "Heavy 1", "range": None, "s": 5},
        {"name": "Blade", "type": "Melee", "s": 4},
    ]
    text = card(MARINE | {"weapons": weapons})
    assert "Relic Heavy 1 ? 5 0 Incomplete" in text
    assert text.count("Incomplete") == 1


def test_a_daemon_shows_the_save_that_its_rule_gives():
    assert "Pen 0\N{EN DASH}10 5+" in card(MARINE | {"av": 0}, rules=["Daemon"])
