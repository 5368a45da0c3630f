"""Converting a generated catalogue of 3.5 MB, against one ten times its size."""

import io
import sys
import zipfile
from functools import partial

from campaigns.rosters import read_catalogue_input

from .timing import machine, report, seconds

SIZE = 3_500_000
EMPTY = "<profiles/><rules/><infoLinks/><modifiers/>"


def _profile(name: str, cells: dict[str, object]) -> str:
    written = "".join(
        f'\n<characteristic name="{column}" characteristicTypeId="{column:0>36}" value="{cell}"/>'
        for column, cell in cells.items()
    )
    return (
        f'<profiles><profile id="p-{name}" name="{name}" hidden="false" profileTypeId="t{len(cells)}">'
        f"{EMPTY}<characteristics>{written}</characteristics></profile></profiles>"
    )


def _squad(n: int) -> str:
    """A model and the gun that it must take. No two are alike, so nothing is saved by merging them."""
    stats: dict[str, object] = {"Unit Type": "Infantry (Character)", "Save": f"{2 + n % 5}+/5++", "Ld": 8}
    stats |= dict.fromkeys(("WS", "BS", "S", "T", "W", "I", "A"), 1 + n % 6)
    gun = {"Range": f"{6 + n % 90}&quot;", "Strength": 3 + n % 7, "AP": 1 + n % 6}
    gun["Type"] = f"Heavy {1 + n % 4}, Twin-linked, Pattern {n}"
    return (
        f'<selectionEntry id="m{n}" name="ModelState {n}" type="model">{_profile(f"ModelState {n}", stats)}'
        f'<rules><rule id="r{n}" name="Oath {n}"><description>{"It holds the line. " * 10}</description>'
        f'</rule></rules><selectionEntries><selectionEntry id="g{n}" name="Gun {n}" type="upgrade">'
        f'{_profile(f"Gun {n}", gun)}<constraints><constraint scope="parent" type="min" value="1.0"/>'
        "</constraints></selectionEntry></selectionEntries></selectionEntry>\n"
    )


def catalogue(size: int) -> bytes:
    """Zipped, as the largest is past the limit for an upload."""
    squads = "".join(map(_squad, range(size // len(_squad(1000)))))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        text = f'<catalogue name="Drill"><selectionEntries>{squads}</selectionEntries></catalogue>'
        archive.writestr("drill.cat", text)
    return packed.getvalue()


def _convert(data: bytes) -> object:
    return read_catalogue_input("drill.catz", data).data()


def main() -> int:
    print(machine())
    data = catalogue(SIZE)
    armoury = read_catalogue_input("drill.catz", data)
    print(f"3.5 MB holds {len(armoury.models):,} models and {len(armoury.weapons):,} weapons")
    usual = seconds(partial(_convert, data))
    large = seconds(partial(_convert, catalogue(10 * SIZE)), repeats=1)
    results = [
        report("3.5 MB catalogue", usual, "s", at_most=2),
        report("35 MB catalogue", large, "s"),
        report("Ten times the input costs", large / usual, "x", at_most=15),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
