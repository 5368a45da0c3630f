"""A tiny language for rosters, which writes them as each version of BattleScribe does."""

import io
import zipfile
from xml.etree.ElementTree import Element, SubElement, tostring

from campaigns.rosters import read_army_input

COLUMNS = {
    "Unit": "Unit Type|WS|BS|S|T|W|I|A|Ld|Save",
    "Vehicle": "BS|Front|Side|Rear|HP|Type",
    "Walker": "WS|BS|S|Front|Side|Rear|I|A|HP|Type",
    "Weapon": "Range|Strength|AP|Type",
    "Wargear Item": "Description",
    "Transport": "Capacity",
    "Psyker": "Mastery Level|Disciplines",
    "Psychic Power": "Warp Charge|Power Category|Range|Details",
    "Psychic Power (Attack)": "Warp Charge|Power Category|Range|Strength|AP|Type|Details",
    "Monstrous Creature": "WS|BS|S|T|W|I|A|LD|Save|Pg",
    "Flyer": "Type|HP|BS|Front|Side|Rear",
    "Later": "M|WS|BS|S|T|W|A|Ld|Save",
}
VERSIONS = ("1.14b", "1.15", "2.00", "2.01", "2.02", "2.03")


def trooper(name, kind="Infantry", save="5+", t=3):
    return ("Unit", name, f"{kind}|3|3|3|{t}|1|3|1|7|{save}")


def leader(name, save="5+"):
    return trooper(name, "Infantry (Character)", save)


def weapon(name, cells='24"|3|-|Rapid Fire'):
    return ("Weapon", name, cells)


def rule(name, text):
    return [name, text]


def pick(name, *parts, number=1, kind="upgrade", cost=0):
    """Parts are profiles (tuples), rules (names, or from `rule`) and selections."""
    return {"name": name, "parts": parts, "number": number, "type": kind, "cost": cost}


def model(name, *parts, **fields):
    return pick(name, *parts, kind="model", **fields)


def unit(name, *parts, **fields):
    return pick(name, *parts, kind="unit", **fields)


def _cost(element, version, cost):
    if version < "2":
        element.set("points", f"{cost:.1f}")
    else:
        SubElement(SubElement(element, "costs"), "cost", name="pts", value=f"{cost:.1f}")


def _write(parent, chosen, version):
    element = SubElement(parent, "selection", {key: str(chosen[key]) for key in ("name", "number", "type")})
    _cost(element, version, chosen["cost"])
    total = chosen["cost"]

    def within(tag):
        found = element.find(tag)
        return SubElement(element, tag) if found is None else found

    for part in chosen["parts"]:
        if isinstance(part, dict):
            total += _write(within("selections"), part, version)
        elif isinstance(part, str):
            SubElement(within("rules"), "rule", name=part)
        elif isinstance(part, list):
            SubElement(SubElement(within("rules"), "rule", name=part[0]), "description").text = part[1]
        else:
            table, name, cells = part
            key = "type" if version < "2" else "profileTypeName" if version < "2.02" else "typeName"
            row = SubElement(
                SubElement(within("profiles"), "profile", {"name": name, key: table}), "characteristics"
            )
            for column, value in zip(COLUMNS[table].split("|"), cells.split("|"), strict=True):
                cell = SubElement(row, "characteristic", name=column)
                if version < "2.02":
                    cell.set("value", value)
                else:
                    cell.text = value
    return total


def roster(*picks, version="2.03", game="Warhammer 40,000 7th Edition", name="Patrol"):
    root = Element("roster", name=name, battleScribeVersion=version, gameSystemName=game)
    root.set("xmlns", "http://www.battlescribe.net/schema/rosterSchema")
    force = root if version < "1.15" else SubElement(SubElement(root, "forces"), "force")
    if "1.15" <= version < "2.01":
        force = SubElement(SubElement(force, "categories"), "category", name="Troops")
    selections = SubElement(force, "selections")
    _cost(root, version, sum(_write(selections, chosen, version) for chosen in picks))
    return tostring(root, encoding="utf-8", xml_declaration=True)


def imported(*picks, **options):
    return read_army_input("list.ros", roster(*picks, **options))


def zipped(**files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for stem, content in files.items():
            archive.writestr(f"{stem}.ros", content)
    return packed.getvalue()


def gun(name, cells='24"|3|-|Rapid Fire', **fields):
    return pick(name, weapon(name, cells), **fields)


def _rifle_squad(name, special, *more):
    flak = ("Wargear Item", "Flak Armour", "5+ armour save.")
    pistol, blade = gun("Laspistol", '12"|3|-|Pistol'), gun("Chainsword", "-|User|-|Melee")
    return unit(
        name,
        flak,
        model("Guardsman", trooper("Guardsman"), gun("Lasgun", number=8), number=8, cost=40),
        model(f"Guardsman w/ {special['name']}", trooper("Guardsman"), special, cost=5),
        model("Sergeant", leader("Sergeant"), pistol, blade, cost=5),
        *more,
    )


CHIMERA = pick(
    "Chimera",
    ("Vehicle", "Chimera", "3|12|10|10|3|Tank, Transport"),
    ("Transport", "Chimera (Transport)", "12"),
    gun("Multi-laser", '36"|6|6|Heavy 3'),
    gun("Heavy Bolter", '36"|5|4|Heavy 3'),
    cost=65,
)
BORDER_PATROL = (
    _rifle_squad("First Squad", gun("Plasma Gun", '24"|7|2|Rapid Fire, Gets Hot!', cost=15), CHIMERA),
    _rifle_squad("Second Squad", gun("Meltagun", '12"|8|1|Assault 1, Melta', cost=10)),
    model(
        "Lieutenant",
        ("Unit", "Lieutenant", "Infantry (Character)|4|4|3|3|2|3|2|9|5+"),
        "Independent Character",
        gun("Bolt Pistol", '12"|4|5|Pistol'),
        gun("Power Sword", "-|User|3|Melee", cost=15),
        pick("Refractor Field", ("Wargear Item", "Refractor Field", "5+ invulnerable save.")),
        cost=45,
    ),
)
