import pytest
from django import forms
from django.test.html import parse_html
from msgspec.structs import replace

from campaigns.rosters.starters import STARTERS
from campaigns.services.armies import armies
from campaigns.services.lab import unit_picks
from campaigns.web.lab.long_select import LongSelect


@pytest.mark.parametrize("value", [None, "", "b", 3, "absent"])
def test_it_draws_what_djangos_own_menu_does(value):
    choices = [
        ("", "Pick"),
        ('<i>"Mine"', [("a", "<b>&"), ("b", "B")]),
        ("None", []),
        ("Again", [("b", "B"), (3, 3)]),
    ]
    ours, theirs = (
        parse_html(widget({"class": "wide"}, choices).render("unit", value, {"id": "it", "required": True}))
        for widget in (LongSelect, forms.Select)
    )
    assert ours == theirs


def test_a_unit_named_like_json_keeps_its_name_in_the_menu(alice):
    starter, names = next(iter(STARTERS.values())), ["null", "true", "007", "1.50", '"Lucky"', "[1]", "Яга"]
    armies.create(
        alice, replace(starter, units=tuple(replace(starter.units[0], name=name) for name in names))
    )
    assert [name for _, name in unit_picks.menu(alice)[0][1]] == names
