import contextlib
import csv
import datetime
import io
import json
import zipfile
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from openpyxl import Workbook, load_workbook

from campaigns.rosters import read_army_input
from campaigns.rosters.exports import FORMATS, template, write
from campaigns.rosters.spreadsheets import read_table
from campaigns.rosters.spreadsheets.columns import HEADINGS
from campaigns.rosters.spreadsheets.layout import army_rows
from campaigns.rosters.spreadsheets.writing import csv_bytes
from campaigns.rosters.starters import STARTERS
from campaigns.rosters.text import decode
from rules.core.profiles import Army, Model, Unit, Weapon
from rules.errors import BadInput

HEAD = "Unit,Pts,Type,Model,Qty,WS,BS,S,T,W,I,A,Ld,Sv,Weapon,Range,S,AP,Type\n"
MARINES = 'Tacticals,140,Infantry,Marine,9,4,4,4,4,1,4,1,8,3+,Boltgun,24",4,5,Rapid Fire\n'
PISTOL = ",,,,,,,,,,,,,,Bolt pistol,12,4,5,Pistol\n"
every_format = pytest.mark.parametrize("format", FORMATS)


def read(data):
    return read_army_input("List.csv", data.encode() if isinstance(data, str) else data)


def refusal(data):
    with pytest.raises(BadInput) as caught:
        read(data)
    return str(caught.value)


def workbook(text, merges=(), **cells):
    book, out = Workbook(), io.BytesIO()
    for row in csv.reader(io.StringIO(text)):
        book.active.append([cell or None for cell in row])
    for merge in merges:
        book.active.merge_cells(merge)
    for place, value in cells.items():
        book.active[place] = value
    book.save(out)
    return out.getvalue()


def awkward(name="=x", rule='Blast (3"), twice'):
    fist = Weapon(name=name, type="Melee", s="+1", pen=1, ap=2, rules=(rule, "twin-linked", "-"))
    gaps = Weapon(name="-", type=None, pen=None, ap=3)
    model = Model(name=name, save="3+", invulnerable="4+", iv=1, weapons=(fist, fist, gaps))
    unit = Unit(name=name, type="infantry", points=1.125, models=(model, model))
    return Army(name=name, units=(unit, unit))


@every_format
@pytest.mark.parametrize("army", [*STARTERS.values(), awkward(), Army(name="Nobody", units=())])
def test_an_army_survives_every_format(army, format):
    assert read(write(army, format)).army == army


@every_format
def test_real_rosters_survive_every_format(samples, format):
    rosters = sorted((samples / "battlescribe" / "rosters").iterdir())
    armies = [read(path.read_bytes()).army for path in rosters]
    assert armies
    for army in armies:
        kept = army if format in ("json", "toml") else replace(army, rule_texts={})
        assert read(write(army, format)).army == kept


WORDS = st.text("ab'\"=+-@,;|() é", min_size=1, max_size=8).map(lambda s: " ".join(s.split())).filter(bool)


@settings(max_examples=60)
@given(WORDS, WORDS, st.sampled_from(["csv", "tsv", "xlsx"]))
def test_any_name_and_rule_survive_a_sheet(name, rule, format):
    army = awkward(name, rule)
    assert read(write(army, format)).army == army


def test_a_cell_never_becomes_a_formula():
    assert csv_bytes([["=1", " @a", "+1", -2, "'=1"]]).decode("utf-8-sig") == "'=1,' @a,'+1,-2,''=1\r\n"
    sheet = load_workbook(io.BytesIO(write(awkward(), "xlsx"))).active
    assert {cell.data_type for row in sheet.rows for cell in row if cell.value == "=x"} == {"s"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "cp1252"])
@pytest.mark.parametrize(("separator", "end"), [(",", "\r"), (";", "\r\n"), ("\t", "\n"), ("|", "\n")])
def test_a_sheet_saved_any_way_gives_the_same_army(encoding, separator, end):
    army = replace(template(), name="Légion")
    head, *body = army_rows(army)
    head = [cell.upper() for cell in head]
    body = [[f"{c}.0" if isinstance(c, int) else c and f"\xa0{c} " for c in row] for row in body]
    rows = [["\u201cMy list\u201d, draft"], [], *([None, *row[::-1]] for row in [head, *body]), []]
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator=end).writerows(rows)
    imported = read(out.getvalue().encode(encoding))
    assert (imported.army, imported.warnings) == (army, ())


@pytest.mark.parametrize("army", [*STARTERS.values(), awkward()])
@pytest.mark.parametrize("everything", [False, True])
def test_repeated_cells_go_on_as_blank_ones_do(army, everything):
    head, *body = army_rows(army)
    unit, model, weapon = (head.index(heading) for heading in ("Unit", "Model", "Weapon"))
    model_from = head.index("Unit rules") + 1
    for above, row in pairwise(body):
        for name, span in ((unit, range(2, model_from)), (model, range(model_from, weapon))):
            if row[name] is None:
                for at in span if everything else [name]:
                    row[at] = above[at]
    assert read(csv_bytes([head, *body])).army == army


def test_an_old_style_sheet_is_converted():
    imported = read("sep=,\n" + HEAD + MARINES + PISTOL)
    (marine,) = imported.army.units[0].models
    assert (imported.army.name, imported.warnings, marine.count, marine.av) == ("List", (), 9, 5)
    assert [(w.type, w.range, w.pen) for w in marine.weapons] == [("Rapid Fire", 24, 2), ("Pistol", 12, 2)]


def test_two_columns_headed_s_are_told_apart_in_any_order():
    text = HEAD + MARINES.replace('24",4', "24,6")
    backwards = "\n".join(",".join(line.split(",")[::-1]) for line in text.splitlines())
    assert read(backwards).army == read(text).army


def test_the_review_gets_each_units_cells_as_they_were_typed():
    [(marine, boltgun, pistol)] = (source.lines for source in read(HEAD + MARINES + PISTOL).sources)
    assert (marine.name, dict(marine.cells)["Save"], pistol.kind) == ("Marine", "3+", "weapon")
    assert dict(boltgun.cells) == {"Weapon type": "Rapid Fire", "Range": '24"', "Weapon S": "4", "AP": "5"}


def test_a_unit_written_out_twice_is_two_units_and_says_so():
    imported = read(HEAD + (MARINES + PISTOL) * 2)
    assert len(imported.army.units) == 2
    assert "another unit" in imported.warnings[0].text


def test_blank_stats_unknown_columns_and_totals_are_warned_of():
    text = (
        HEAD.replace("\n", ",Paint\n") + MARINES.replace(",8,", ",,").replace("\n", ",blue\n") + "Total,140"
    )
    imported = read(text)
    assert imported.army.units[0].models[0].ld is None
    for words, warning in zip(("Row 3", '"Paint"', "fill in Ld"), imported.warnings, strict=True):
        assert words in warning.text


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("Sv", "AV", 'row 2, column N (AV): "3+" is an old save'),
        ("Ld", "AV", 'row 2, column M (AV): "8" disagrees with Save 3+'),
        ("Ld", "Pen", 'row 2, column M (Pen): "8" disagrees with AP 5'),
        ("Ld", "WS", "row 1, column M (WS): means the same as column F"),
        ('24"', "04-Feb", 'row 2, column P (Range): "04-Feb" is a date'),
        ("140", "1.500", "could be thousands or a fraction"),
        (",9,", ",4.5,", 'column E (Qty): "4.5" is not a whole number'),
        ("140", "140,5", "row 2, column T: is past the last heading"),
        ("Marine", '"Marine', "row 2, column D: opens a quote"),
        ("Infantry", "Fish", 'column C (Type): "Fish" is not a unit type'),
        (HEAD, "", "no row of headings"),
    ],
)
def test_a_doubtful_cell_is_refused_by_row_column_and_cause(old, new, words):
    assert words in refusal((HEAD + MARINES + PISTOL).replace(old, new))


def test_merged_cells_hold_for_all_their_rows():
    sergeant = ",,,Sergeant,1,,4,4,4,1,4,2,9,3+\n"
    army = read(workbook(HEAD + MARINES + PISTOL + sergeant, ["A2:A4", "B2:B4", "D2:D3", "F2:F4"])).army
    assert [(m.name, m.ws, len(m.weapons)) for m in army.units[0].models] == [
        ("Marine", 4, 2),
        ("Sergeant", 4, 0),
    ]


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ({"Q2": datetime.date(2020, 4, 2)}, "is a date"),
        ({"B2": "=9*14"}, "row 2, column B: is a formula"),
        ({"A900000": "far"}, "past the limit"),
        ({"XFD2": "far"}, "past the limit"),
    ],
)
def test_a_workbook_is_refused_with_the_cause(cells, words):
    assert words in refusal(workbook(HEAD + MARINES, **cells))


@pytest.mark.parametrize(
    ("path", "part", "times", "words"),
    [
        ("xl/workbook.xml", b" ", 51 * 2**20, "unpacks to more"),
        ("xl/worksheets/sheet1.xml", b"<c/>", 10**6, "past the limit"),
        ("xl/workbook.xml", b"<!DOCTYPE a>", 1, "DOCTYPE"),
        ("xl/workbook.xml", b"nonsense", 1, "damaged"),
        ("mimetype", b"application/vnd.oasis.opendocument.spreadsheet", 1, ".ods"),
    ],
)
def test_an_unusable_workbook_is_refused(path, part, times, words):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED if times > 1 else zipfile.ZIP_STORED) as archive:
        archive.writestr(path, part * times)
    assert words in refusal(out.getvalue())


def test_the_first_sheet_with_headings_is_read_and_later_ones_are_named():
    book, out = Workbook(), io.BytesIO()
    book.active.append(["Notes"])
    for title in ("Now", "Later"):
        sheet = book.create_sheet(title)
        for row in csv.reader(io.StringIO("\n" + HEAD + MARINES.replace("Tacticals", title))):
            sheet.append(row)
    book.save(out)
    imported = read(out.getvalue())
    assert [unit.name for unit in imported.army.units] == ["Now"]
    assert '"Later" is left out' in imported.warnings[0].text


def test_an_old_excel_file_is_refused_by_name():
    assert ".xls" in refusal(b"\xd0\xcf\x11\xe0" + bytes(100))


CELLS = st.one_of(
    st.text(max_size=6),
    st.text('0123456789+-/dDx"(),. ', max_size=6),
    st.sampled_from(["-", "was 3+", "was ", ""]),
)


@settings(max_examples=300)
@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, len(HEADINGS) - 3), CELLS), max_size=3))
def test_any_cell_gives_a_refusal_or_an_army_that_can_be_written_again(changes):
    rows = army_rows(template())[:3]
    for row, column, text in changes:
        rows[row][column] = text
    army = None
    with contextlib.suppress(BadInput):
        army = read_table(decode(csv_bytes(rows)), "List").army
    if army:
        assert read_table(decode(write(army, "csv")), "List").army == army


def test_a_typed_army_file_may_be_spelt_loosely():
    gun = {"Name": "Boltgun", "TYPE": "rapid fire", "Range": '24"', "S": "4", "AP": "5"}
    stats = {"WS": "4", "BS": 4, "S": 4, "T": 4, "W": 1, "I": 4, "A": "1", "Ld": "8", "Save": "3+"}
    model = {"Name": "Marine", "Count": "9", **stats, "Weapons": [gun]}
    unit = {"Name": "Tacticals", "Type": "INFANTRY", "Points": "140", "Models": [model]}
    assert read(json.dumps({"NAME": "List", "Units": [unit]})).army == read(HEAD + MARINES).army
    assert "given twice" in refusal('{"name": "a", "Name": "b", "units": []}')


@pytest.mark.parametrize("format", ["json", "toml", "csv"])
def test_a_file_pasted_from_a_chat_gives_the_same_army(format):
    text = write(template(), format).decode("utf-8-sig").replace(" ", "\xa0")
    assert read(f"```{format}\n{text}```\n").army == template()


def test_a_total_and_a_note_under_a_download_are_left_out():
    imported = read(write(template(), "csv") + b"Total,,,,790\r\nPainted by June\r\n")
    assert (imported.army, len(imported.warnings)) == (template(), 2)


@every_format
def test_an_accent_is_the_same_however_it_is_stored(format):
    assert read(write(Army(name="Le\u0301gion", units=()), format)).army.name == "Légion"
