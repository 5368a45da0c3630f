"""Which game a catalogue is for. Unlike a roster, it seldom says so in words."""

from collections.abc import Collection
from decimal import Decimal
from xml.etree.ElementTree import Element

from rules.errors import BadInput

from ..names import tidy
from .editions import check_edition
from .tree import Profile, Roster, Selection

_GAMES_BY_ID = {
    "28ec-711c-d87f-3aeb": "Warhammer 40,000 8th or 9th edition",
    "sys-352e-adc2-7639-d6a9": "Warhammer 40,000 10th edition",
    "28d4-bd2e-4858-ece6": "Horus Heresy 2nd edition",
    "sys-9fe4-1dc3-b7c2-73cf": "Horus Heresy 3rd edition",
}
_GAMES_BY_COLUMNS = (
    ({"m", "oc"}, "Warhammer 40,000 10th edition"),
    ({"m", "cl", "wp"}, "Horus Heresy 3rd edition"),
    ({"move", "ws", "bs", "i", "save"}, "Horus Heresy 2nd edition"),
    ({"m", "ws", "bs", "save"}, "Warhammer 40,000 8th or 9th edition"),
    ({"range", "s", "ap", "d"}, "Warhammer 40,000 8th edition or later"),
)


def check_catalogue_edition(root: Element, profiles: Collection[Profile]) -> None:
    everything = Selection("", "", 1, Decimal(), tuple(profiles), (), ())
    try:
        check_edition(Roster("", _game(root, profiles), Decimal(), (everything,)))
    except BadInput as error:
        raise BadInput("", error.message.replace("this roster", "this catalogue", 1)) from None


def _game(root: Element, profiles: Collection[Profile]) -> str:
    if root.tag == "gameSystem":
        return _GAMES_BY_ID.get(root.get("id", "")) or tidy(root.get("name", ""), 80)
    if known := _GAMES_BY_ID.get(root.get("gameSystemId", "")):
        return known
    for columns, game in _GAMES_BY_COLUMNS:
        if 10 * sum(columns <= profile.cells.keys() for profile in profiles) > len(profiles):
            return game
    # With no stat line to go by, accept a catalogue that has 7th edition weapons, or only wargear.
    only_wargear = all("description" in profile.cells for profile in profiles)
    return "Warhammer 40,000" if only_wargear or any(profile.is_weapon for profile in profiles) else ""
