import json
from typing import get_args

import pytest
import tomli_w
from msgspec.structs import replace

from campaigns.rosters import read_army_input
from campaigns.rosters.documents import read_document
from campaigns.rosters.starters import STARTERS
from rules.core.profiles import UnitType
from rules.errors import BadInput
from rules.reading import army_data

ARMY = replace(STARTERS["ashen-wardens"], name="Légion\u2019s own")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize(
    "write", [tomli_w.dumps, lambda data: json.dumps(data, indent=1, ensure_ascii=False)]
)
def test_an_army_file_reads_the_same_however_it_is_saved(write, encoding):
    saved = write(army_data(ARMY)).replace("\n", "\r\n").encode(encoding)
    assert read_army_input("army.txt", saved).army == ARMY


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"a": 1,\n "a": 2}', 'line 2, column 2: "a" is given twice'),
        ('{"a": 1e999}', "line 1, column 7: the number is too large"),
        ('{"a": [1,]}', "line 1, .*not valid JSON"),
        ("a = 1\na = 2\n", "line 2.*given twice"),
        ("a = " + "9" * 5000, "line 1.*too large"),
        ("[" * 5000, "nested"),
        (" \n", "empty"),
    ],
    ids=range(7),
)
def test_a_malformed_document_is_refused_with_its_place(text, message):
    with pytest.raises(BadInput, match=message):
        read_document(text.encode())


def test_the_starters_are_evenly_matched_complete_and_show_every_unit_type():
    first, second = STARTERS.values()
    assert first.total_points == second.total_points
    assert {unit.type for unit in first.units + second.units} == set(get_args(UnitType))
    assert not any(unit.missing_stats() for unit in first.units + second.units)


def test_a_typed_unit_type_and_a_whole_number_with_a_point_are_understood():
    saved = json.dumps(army_data(ARMY)).replace("jump_infantry", " Jump Infantry").replace(": 10,", ": 10.0,")
    assert read_army_input("army.json", saved.encode()).army == ARMY
