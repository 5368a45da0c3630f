"""Rule texts stay with the stored army."""

import pytest
from msgspec.structs import replace

from campaigns.models import User
from campaigns.services.armies import armies, army_units
from tests.campaigns.rosters.lists import leader, model, roster, rule

TEXTS = {"Old Hand": "Knows every trick."}


@pytest.fixture
def army(db):
    written = roster(model("Captain", leader("Captain"), rule("Old Hand", TEXTS["Old Hand"])))
    return armies.upload(User.objects.create(username="ann"), "list.ros", written)


def test_texts_outlast_an_edit_and_a_copy(army):
    row = army.units.get()
    army_units.replace(army.owner, army.pk, row.pk, replace(row.profile(), name="Major"))
    assert armies.rule_texts(armies.copy(army.owner, army.pk).pk) == TEXTS


def test_replacing_an_army_keeps_its_texts_unless_it_brings_others(army):
    armies.replace(army.owner, army.pk, replace(army.profile(), rule_texts={}))
    assert armies.rule_texts(army.pk) == TEXTS
    armies.replace(army.owner, army.pk, replace(army.profile(), rule_texts={"Old Hand": "Retired."}))
    assert armies.rule_texts(army.pk) == {"Old Hand": "Retired."}


def test_a_deleted_army_has_no_texts(army):
    armies.delete(army.owner, army.pk)
    assert armies.rule_texts(army.pk) == armies.rule_texts(None) == {}
