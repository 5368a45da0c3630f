"""Two ready-made armies of equal points, so that a newcomer can play at once."""

from importlib.resources import files

from rules.core.profiles import Army
from rules.reading import read_army

from ..documents import read_document

STARTERS: dict[str, Army] = {
    slug: read_army(read_document((files(__name__) / f"{slug}.toml").read_bytes()))
    for slug in ("ashen-wardens", "marrow-reach-compact")
}
