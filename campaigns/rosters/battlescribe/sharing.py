"""Who carries what, when a roster lists kit for a squad as a whole."""

import re
from dataclasses import replace

from rules.core.profiles import MAX_WEAPONS
from rules.core.weapons import is_melee

from ..imported import Doubt
from ..names import is_plural, nouns, plain
from ..weapon_lines import GRENADE
from .drafts import Arm, Item, ModelGroup
from .kit import Stock
from .wargear import is_suit

MAX_KIT = 4 * MAX_WEAPONS

_FOR_ALL = re.compile(r"standard wargear|\bsquad\b|\bunit\b|\ball\b|\bentire\b|\beach\b")
_SPECIAL_WEAPON = re.compile(
    r"flamer|melta|plasma ?(?:gun|pistol)|grav.?gun|graviton|cannon|launcher|heavy|big shoota|rokkit|special"
)
_PERSONAL = re.compile(
    r"artificer|(?:storm|combat) shield$|refractor|halo|rosarius|vox|vexilla|banner|standard$"
    r"|icon|auspex|scanner|medi.?(?:pack|kit)|narthecium"
)


def carry(group: ModelGroup, piece: Arm | Item, times: int = 1) -> None:
    copies = min(times, MAX_WEAPONS) if isinstance(piece, Arm) and not _is_grenade(piece) else 1
    group.kit = (*group.kit, *[piece] * copies)[:MAX_KIT]


def share_out(
    stocks: list[Stock], groups: list[ModelGroup], owners: int, doubts: list[Doubt]
) -> list[ModelGroup]:
    """Returns the groups with the kit handed out, splitting a group if only some of it gets a piece.

    `owners` is the `number` of their parent selection.
    """
    size = sum(group.count for group in groups)
    # A catalogue that counts some of a squad's weapons counts them all, so there 1 means one.
    counts_weapons = any(_is_weapon(stock.piece) and stock.quantity > owners for stock in stocks)
    # An adviser in a suit of his own does not change into the armour that his squad buys.
    suited = {id(group) for group in groups if any(map(is_suit, group.items))}
    suited = suited if 2 * sum(f.count for f in groups if id(f) in suited) < size else set()
    for stock in sorted(stocks, key=lambda stock: (not 0 < stock.pairs < size, -stock.quantity)):
        name = stock.label.rpartition(" > ")[2]
        if 0 < stock.pairs < size and not _FOR_ALL.search(plain(stock.label)):
            groups = _deal(stock.piece, stock.pairs, groups, copies=2)
            share = f"{stock.pairs} of the {size} models"
            text = f'the roster does not say who carries "{name}": it is given to {share}'
            doubts.append(Doubt(text, weapon=stock.piece.name))
        elif stock.quantity >= size:
            for group in groups:
                carry(group, stock.piece, stock.quantity // size)
            if stock.quantity % size and _is_weapon(stock.piece):
                groups = _deal(stock.piece, stock.quantity % size, groups)
        elif stock.quantity <= owners and _is_for_all(stock, name, groups, counts_weapons):
            armour = isinstance(stock.piece, Item) and is_suit(stock.piece)
            for group in _meant_by(name, groups):
                if not _has(group, stock.piece) and not (armour and id(group) in suited):
                    carry(group, stock.piece)
            if _is_weapon(stock.piece):
                doubts.append(
                    Doubt(
                        f'"{name}" is listed once for the squad, and is given to every model',
                        weapon=stock.piece.name,
                    )
                )
        else:
            groups = _deal(stock.piece, stock.quantity, groups)
            if _is_weapon(stock.piece):
                doubts.append(
                    Doubt(
                        f'the roster does not say who carries "{name}": it is given to {stock.quantity} '
                        f"of the {size} models, on top of what they have",
                        weapon=stock.piece.name,
                    )
                )
    return groups


def _meant_by(name: str, groups: list[ModelGroup]) -> list[ModelGroup]:
    """Returns the Veterans for "Camo Gear for Veterans", and otherwise everyone."""
    whom = set(nouns(plain(name).partition(" for ")[2]))
    return [group for group in groups if whom & set(nouns(group.name))] or groups


def _is_grenade(arm: Arm) -> bool:
    return GRENADE in arm.profiles[0].rules


def _is_weapon(piece: Arm | Item) -> bool:
    return isinstance(piece, Arm) and not _is_grenade(piece)


def _is_gun(arm: Arm) -> bool:
    weapon = arm.profiles[0]
    return not (_is_grenade(arm) or is_melee(weapon) or (weapon.type or "Pistol").startswith("Pistol"))


def _has(group: ModelGroup, piece: Arm | Item) -> bool:
    return any(plain(held.name) == plain(piece.name) for held in group.kit)


def _is_for_all(stock: Stock, name: str, groups: list[ModelGroup], counts_weapons: bool) -> bool:
    piece = stock.piece
    if _FOR_ALL.search(plain(stock.label)):
        return True
    if isinstance(piece, Item):
        return not _PERSONAL.search(plain(name))
    if _is_grenade(piece) or is_plural(name):
        return True
    unarmed = not any(_is_gun(arm) for group in groups if not group.is_character for arm in group.arms)
    if counts_weapons or _SPECIAL_WEAPON.search(plain(name)):
        return False
    return stock.free or (unarmed and _is_gun(piece))


def _deal(piece: Arm | Item, quantity: int, groups: list[ModelGroup], copies: int = 1) -> list[ModelGroup]:
    """Returns the groups with the piece given to `quantity` models.

    Guns go to the troopers who have been given fewest, and a single blade or relic goes to the leader.
    """
    gun = isinstance(piece, Arm) and _is_gun(piece)
    to_leader = (
        quantity == 1
        and not gun
        and not re.search("vox|vexilla|banner|standard|icon|medi", plain(piece.name))
    )

    def claim(group: ModelGroup) -> tuple[int, ...]:
        handed = group.dealt if gun else 0
        is_full = group.holds_a_pair and _is_weapon(piece)
        has_gun = any(map(_is_gun, group.arms))
        return (is_full, _has(group, piece), handed, group.is_character != to_leader, has_gun)

    parts: dict[int, ModelGroup] = {}
    for group in sorted(groups, key=claim):
        if quantity <= 0:
            break
        bearers = group
        if group.count > quantity:
            bearers = parts[id(group)] = replace(group, count=quantity)
            group.count -= quantity
        carry(bearers, piece, copies)
        bearers.holds_a_pair |= copies > 1
        bearers.dealt += gun
        quantity -= bearers.count
    return [part for group in groups for part in (group, parts.get(id(group))) if part]
