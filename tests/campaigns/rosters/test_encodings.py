import pytest
from msgspec.structs import replace

from campaigns.rosters import read_army_input
from campaigns.rosters.exports import write
from campaigns.rosters.starters import STARTERS
from campaigns.sizes import size_in_words

WESTERN = ["Café", "Große Würger", "Shas\u2019ui", "“Da Boyz”", "Garde à pied", "Ærø", "½ squad £5"]
RUSSIAN = ["Пехотное отделение", "Орки", "Космодесант", "Їжаки"]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


def sheet(name):
    return f"Unit,Model,Count,WS,BS,S,T,W,I,A,Ld,AV\r\n{name},Trooper,5,3,3,3,3,1,3,1,7,2\r\n"


def names_in(data):
    return [unit.name for unit in read_army_input("list.csv", data).army.units]


@pytest.mark.parametrize(
    ("names", "encoding"),
    [(WESTERN, "cp1252"), (RUSSIAN, "cp1251"), *(([*WESTERN, *RUSSIAN, "戦士", "😀"], e) for e in UNICODE)],
)
def test_a_short_sheet_keeps_its_names(names, encoding):
    assert [names_in(sheet(name).encode(encoding))[0] for name in names] == names


@pytest.mark.parametrize("name", ["Łódź", "Khârn™", "Näädä", "Þórr", "Ñú", "×2"])  # noqa: RUF001
def test_utf_8_is_never_taken_for_another_encoding(name):
    assert names_in(sheet(name).encode()) == [name]


@pytest.mark.parametrize("format", ["csv", "json", "toml"])
@pytest.mark.parametrize(
    ("names", "encoding"),
    [([*WESTERN, "Créée"], "cp1252"), (RUSSIAN, "cp1251"), (["Łódź", "Khârn™", "Näädä"], "utf-8")],
)
def test_a_whole_army_keeps_its_names(format, names, encoding):
    army = next(iter(STARTERS.values()))
    units = tuple(replace(unit, name=f"{names[n % len(names)]} {n}") for n, unit in enumerate(army.units))
    text = write(replace(army, units=units), format).decode("utf-8-sig")
    assert names_in(text.encode(encoding)) == [unit.name for unit in units]


@pytest.mark.parametrize("padding", [b"\x1a", b"\x00", b"\x00\x00", b"\x00" * 40, b"\x00" * 401])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_padding_at_the_end_is_no_part_of_the_text(padding, encoding):
    assert names_in(sheet("Café").encode(encoding) + padding) == ["Café"]


def test_a_size_is_said_in_the_largest_unit_that_it_fills():
    sizes = [1, 512, 65536, 3 * 2**19, 20 * 2**20, 2**30]
    assert list(map(size_in_words, sizes)) == ["1 byte", "512 bytes", "64 KB", "1.5 MB", "20 MB", "1 GB"]
