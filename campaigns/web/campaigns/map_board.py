"""Where the parts of a map are drawn. A hex is 100 units wide, and a picture 1,000 on its longer side."""

from textwrap import wrap
from typing import NamedTuple

from campaigns.models.picture import Picture
from rules.campaign.maps.geometry import Place
from rules.campaign.state import Campaign, Territory

HEX, ROW, BOARD, MARGIN = 100, 87, 1000, 80
TERRAINS = {
    "peaks": "Ridge Heights Pass Scarp Crags Crater Quarry",
    "woods": "Weald Thicket Pines",
    "marsh": "Marsh Sump Fen Mire",
    "works": "Foundry Works Relay Vaults",
    "fort": "Spire Gate Bastion Watch Redoubt Shrine",
    "dunes": "Reach Flats Wastes Crossing Barrens Dunes",
}
_TERRAIN_OF = {word: terrain for terrain, words in TERRAINS.items() for word in words.split()}


class Spot(NamedTuple):
    x: int
    y: int
    terrain: str
    lines: list[str]
    """Its name, in one line or two."""


class Board:
    def __init__(self, campaign: Campaign, picture: Picture | None, *, whole: bool = False) -> None:
        """`whole` shows the empty hexes too, to move territories to."""
        assert campaign.map
        grid, self.picture, self.hexes = campaign.map, picture, campaign.map.layout == "hexes"
        wide, high = (picture.width, picture.height) if picture else (10, 7)
        self.width, self.height = (max(1, BOARD * side // max(wide, high)) for side in (wide, high))
        lands = campaign.territories
        self.spots = {land.id: self._spot(land, land.at) for land in lands.values() if land.at}
        cells = [(x + 1, y + 1) for x in range(grid.columns) for y in range(grid.rows)] if whole else []
        self.cells = [(*cell, *self._centre(cell)) for cell in cells]
        self.roads = [
            (spot, self.spots[near])
            for number, spot in self.spots.items()
            for near in lands[number].neighbours
            if near > number and near in self.spots and not self._touch(spot, self.spots[near])
        ]
        self.scale = "1" if self.hexes else "0.8" if len(self.spots) <= 40 else "0.5"
        points = [cell[2:] for cell in self.cells] or [spot[:2] for spot in self.spots.values()] or [(0, 0)]
        across, down = zip(*(points if self.hexes else [(0, 0), (self.width, self.height)]), strict=True)
        margin = MARGIN + 15 if self.hexes else MARGIN // 2
        self.left, self.top = min(across) - margin, min(down) - margin
        self.across, self.down = max(across) + margin - self.left, max(down) + margin - self.top

    def _centre(self, at: Place) -> Place:
        x, y = at
        if self.hexes:
            return x * HEX - y % 2 * HEX // 2, y * ROW
        return x * self.width // 100, y * self.height // 100

    def _spot(self, land: Territory, at: Place) -> Spot:
        terrain = _TERRAIN_OF.get(land.name.split()[-1], list(TERRAINS)[land.id % len(TERRAINS)])
        words = land.name.split()
        short = len(words) == 2 and max(map(len, words)) <= 11
        lines = words if short else wrap(land.name, 11, max_lines=2, placeholder="…")
        return Spot(*self._centre(at), terrain, lines)

    def _touch(self, one: Spot, other: Spot) -> bool:
        return self.hexes and abs(one.x - other.x) <= HEX and abs(one.y - other.y) <= ROW
