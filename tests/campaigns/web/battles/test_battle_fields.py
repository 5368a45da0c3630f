import pytest
from django.http import QueryDict

from campaigns.web.fields import command_data
from rules.battle.commands import read_command
from rules.errors import BadInput

SHOOT = "kind=shoot&attacker=a1&target=b1&range=12"


def data_of(query):
    return command_data(QueryDict(query).lists())


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (f"{SHOOT}&moved=on&ask=true&jink=false", {"moved": True, "ask": True, "jink": False, "range": 12}),
        (f"{SHOOT}&range=17.5&range=", {"range": 17.5}),
        (f"{SHOOT}&note=+12+", {"note": "12"}),
        (f"{SHOOT}&order=b1.3+b1.4&order=b1.0", {"order": ["b1.3", "b1.4", "b1.0"]}),
        (
            f"{SHOOT}&weapons.10.name=Krak&weapons.2.name=Bolt+pistol&weapons.2.count=0",
            {"weapons": [{"name": "Bolt pistol", "count": 0}, {"name": "Krak"}]},
        ),
        ("kind=answer&entries.0.faces=6+51,2", {"entries": [{"faces": [6, 5, 1, 2]}]}),
        ("kind=answer&entries.0.pick.none=on", {"entries": [{"pick": []}]}),
        ("kind=answer&entries.0.pick.none=on&entries.0.pick=a+b", {"entries": [{"pick": ["a b"]}]}),
        ("kind=adjust&unit=a1&wounds=12+0", {"wounds": [12, 0]}),
        ("kind=finish&points.0=3&points.1=11", {"points": [3, 11]}),
        ("kind=choices&side=1&choices.jink=yes", {"side": 1, "choices": {"jink": "yes"}}),
        (
            "kind=ram&attacker=a1&path.0.unit=b2&path.0.distance=4&path.0.models=b2.1&path.1.unit=",
            {"path": [{"unit": "b2", "distance": 4, "models": ["b2.1"]}]},
        ),
    ],
)
def test_fields_take_the_types_of_their_command(query, expected):
    data = data_of(query)
    assert {name: data[name] for name in expected} == expected
    assert read_command(data).kind == data["kind"]


def test_blanks_and_the_pages_own_fields_are_left_out():
    assert data_of("kind=next_turn&note=+&_key=k&_seq=3&csrfmiddlewaretoken=t") == {"kind": "next_turn"}


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ("", "kind"),
        ("kind=dance", "kind"),
        (f"{SHOOT}&range=far", "range"),
        (f"{SHOOT}&range={'9' * 5000}", "range"),
        (f"{SHOOT}&range.x=1", "range"),
        (f"{SHOOT}&moved=perhaps", "moved"),
        (f"{SHOOT}&rnage=3", "rnage"),
        (f"{SHOOT}&weapons=Boltgun", "weapons[0]"),
        (f"{SHOOT}&{'a.' * 2000}a=1", "a"),
        ("kind=answer&entries.0.faces=67", "entries[0].faces[1]"),
    ],
    ids=lambda value: value[-30:],
)
def test_what_does_not_fit_is_refused_by_name(query, field):
    with pytest.raises(BadInput) as refusal:
        read_command(data_of(query))
    assert refusal.value.field == field
