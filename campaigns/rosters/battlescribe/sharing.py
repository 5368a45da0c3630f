"""Who carries what, when a roster lists kit for a squad as a whole."""

import re
from dataclasses import replace

from rules.core.profiles import MAX_WEAPONS
from rules.core.weapons import is_melee

from ..imported import Doubt
from ..names import is_plural, nouns, plain
from ..weapon_lines import GRENADE
from .figures import Arm, Figure, Item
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


def carry(figure: Figure, piece: Arm | Item, times: int = 1) -> None:
    copies = min(times, MAX_WEAPONS) if isinstance(piece, Arm) and not _is_grenade(piece) else 1
    figure.kit = (*figure.kit, *[piece] * copies)[:MAX_KIT]


def share_out(stocks: list[Stock], figures: list[Figure], squads: int, doubts: list[Doubt]) -> list[Figure]:
    """The figures with the kit in hand, split where only some carry it. `squads` is their parent's number."""
    size = sum(figure.count for figure in figures)
    # A catalogue that counts some of a squad's weapons counts them all, so there 1 means one.
    counts_weapons = any(_is_weapon(stock.piece) and stock.quantity > squads for stock in stocks)
    # An adviser in a suit of his own does not change into the armour that his squad buys.
    suited = {id(figure) for figure in figures if any(map(is_suit, figure.items))}
    suited = suited if 2 * sum(f.count for f in figures if id(f) in suited) < size else set()
    for stock in sorted(stocks, key=lambda stock: (not 0 < stock.pairs < size, -stock.quantity)):
        name = stock.label.rpartition(" > ")[2]
        if 0 < stock.pairs < size and not _FOR_ALL.search(plain(stock.label)):
            figures = _deal(stock.piece, stock.pairs, figures, copies=2)
            share = f"{stock.pairs} of the {size} models"
            text = f'the roster does not say who carries "{name}": it is given to {share}'
            doubts.append(Doubt(text, weapon=stock.piece.name))
        elif stock.quantity >= size:
            for figure in figures:
                carry(figure, stock.piece, stock.quantity // size)
            if stock.quantity % size and _is_weapon(stock.piece):
                figures = _deal(stock.piece, stock.quantity % size, figures)
        elif stock.quantity <= squads and _is_for_all(stock, name, figures, counts_weapons):
            armour = isinstance(stock.piece, Item) and is_suit(stock.piece)
            for figure in _meant_by(name, figures):
                if not _has(figure, stock.piece) and not (armour and id(figure) in suited):
                    carry(figure, stock.piece)
            if _is_weapon(stock.piece):
                doubts.append(
                    Doubt(
                        f'"{name}" is listed once for the squad, and is given to every model',
                        weapon=stock.piece.name,
                    )
                )
        else:
            figures = _deal(stock.piece, stock.quantity, figures)
            if _is_weapon(stock.piece):
                doubts.append(
                    Doubt(
                        f'the roster does not say who carries "{name}": it is given to {stock.quantity} '
                        f"of the {size} models, on top of what they have",
                        weapon=stock.piece.name,
                    )
                )
    return figures


def _meant_by(name: str, figures: list[Figure]) -> list[Figure]:
    """The Veterans of "Camo Gear for Veterans", and otherwise everyone."""
    whom = set(nouns(plain(name).partition(" for ")[2]))
    return [figure for figure in figures if whom & set(nouns(figure.name))] or figures


def _is_grenade(arm: Arm) -> bool:
    return GRENADE in arm.profiles[0].rules


def _is_weapon(piece: Arm | Item) -> bool:
    return isinstance(piece, Arm) and not _is_grenade(piece)


def _is_gun(arm: Arm) -> bool:
    weapon = arm.profiles[0]
    return not (_is_grenade(arm) or is_melee(weapon) or (weapon.type or "Pistol").startswith("Pistol"))


def _has(figure: Figure, piece: Arm | Item) -> bool:
    return any(plain(held.name) == plain(piece.name) for held in figure.kit)


def _is_for_all(stock: Stock, name: str, figures: list[Figure], counts_weapons: bool) -> bool:
    piece = stock.piece
    if _FOR_ALL.search(plain(stock.label)):
        return True
    if isinstance(piece, Item):
        return not _PERSONAL.search(plain(name))
    if _is_grenade(piece) or is_plural(name):
        return True
    unarmed = not any(_is_gun(arm) for figure in figures if not figure.is_character for arm in figure.arms)
    if counts_weapons or _SPECIAL_WEAPON.search(plain(name)):
        return False
    return stock.free or (unarmed and _is_gun(piece))


def _deal(piece: Arm | Item, quantity: int, figures: list[Figure], copies: int = 1) -> list[Figure]:
    """One each: guns to troopers who have been handed least, and a lone blade or relic to the leader."""
    gun = isinstance(piece, Arm) and _is_gun(piece)
    to_leader = (
        quantity == 1
        and not gun
        and not re.search("vox|vexilla|banner|standard|icon|medi", plain(piece.name))
    )

    def claim(figure: Figure) -> tuple[int, ...]:
        handed = figure.dealt if gun else 0
        is_full = figure.holds_a_pair and _is_weapon(piece)
        has_gun = any(map(_is_gun, figure.arms))
        return (is_full, _has(figure, piece), handed, figure.is_character != to_leader, has_gun)

    parts: dict[int, Figure] = {}
    for figure in sorted(figures, key=claim):
        if quantity <= 0:
            break
        bearers = figure
        if figure.count > quantity:
            bearers = parts[id(figure)] = replace(figure, count=quantity)
            figure.count -= quantity
        carry(bearers, piece, copies)
        bearers.holds_a_pair |= copies > 1
        bearers.dealt += gun
        quantity -= bearers.count
    return [part for figure in figures for part in (figure, parts.get(id(figure))) if part]
