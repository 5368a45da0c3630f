"""Small catalogues of our own, in each of BattleScribe's spellings."""

from xml.sax.saxutils import escape, quoteattr

VERSIONS = ("1.15", "2.00", "2.03")
TROOPER = {"Unit Type": "Infantry", "WS": 4, "BS": 4, "S": 4, "T": 4, "W": 1, "I": 4, "A": 1, "Ld": 8}
TROOPER["Save"] = "3+"
TANK = {"BS": 3, "Front": 12, "Side": 11, "Rear": 10, "HP": 3, "Type": "Vehicle (Tank)"}
RIFLE = {"Range": '24"', "Strength": 4, "AP": 5, "Type": "Rapid Fire"}


class Writer:
    def __init__(self, version="2.00"):
        self.version, self.old = version, version.startswith("1")

    def profile(self, name, cells, type_id=None):
        spelt = "".join(
            f"<characteristic name={quoteattr(column)}>{escape(str(cell))}</characteristic>"
            if self.version == "2.03"
            else f"<characteristic name={quoteattr(column)} value={quoteattr(str(cell))}/>"
            for column, cell in cells.items()
        )
        key = "typeId" if self.version == "2.03" else "profileTypeId"
        return (
            f'<profiles><profile id={quoteattr(name)} name={quoteattr(name)} {key}="{type_id or len(cells)}">'
            f"<characteristics>{spelt}</characteristics></profile></profiles>"
        )

    def _node(self, tag, attributes, parts, least):
        if self.old:
            attributes += f' minSelections="{least}"'
        elif least:
            rule = f'<constraint type="min" scope="parent" value="{least}.0"/>'
            parts = (*parts, f"<constraints>{rule}</constraints>")
        plural = f"{tag}s".replace("ys", "ies")
        return f"<{plural}><{tag} {attributes}>{''.join(parts)}</{tag}></{plural}>"

    def entry(self, name, *parts, least=0):
        tag = "entry" if self.old else "selectionEntry"
        return self._node(tag, f'id="entry {name}" name="{name}"', parts, least)

    def choice(self, default, *parts):
        tag = "entry" if self.old else "selectionEntry"
        attributes = f'id="choice" default{tag[0].upper()}{tag[1:]}Id="entry {default}"'
        return self._node(f"{tag}Group", attributes, parts, 1)

    def link(self, target, least=0):
        tag = "link" if self.old else "entryLink" if target.startswith("entry") else "infoLink"
        return self._node(tag, f'targetId="{target}"', (), least)

    def file(self, *parts, name="Dune Watch", root="catalogue", game="ours"):
        return (
            f'<?xml version="1.0" encoding="UTF-8"?>\n<{root} name={quoteattr(name)} gameSystemId="{game}" '
            f'battleScribeVersion="{self.version}" xmlns="http://www.battlescribe.net/schema/{root}Schema">'
            f"{''.join(parts)}</{root}>"
        ).encode()


def dune_watch(version="2.00", **options):
    w = Writer(version)
    rifle = w.entry("Dune Rifle", w.profile("Dune Rifle", RIFLE))
    return w.file(
        w.entry("Watchman", w.profile("Watchman", TROOPER), w.link("entry Dune Rifle", least=1)),
        rifle,
        w.profile("Sand Crawler", TANK),
        w.profile("Beacon", RIFLE | {"Strength": "X"}),
        w.profile("Canteen", {"Description": "Holds water."}),
        **options,
    )
