"""Which selections are units, which are models, and how many models there are.

A selection's `type` cannot be trusted, so this goes by where the stat lines sit and what things are called.
"""

import re
from dataclasses import replace
from decimal import Decimal

from rules.errors import BadInput
from rules.profiles import MAX_MODELS

from ..names import likeness, nouns, plain
from ..stat_lines import StatLine
from .drones import dock
from .figures import Figure, Squad, family_of, is_companion
from .kit import built_in, is_weapon_entry, stock_of
from .sharing import carry, share_out
from .tree import Selection

_SQUAD = re.compile(
    r"\b(?:squad|squadron|battery|mob|brood|court|council|conclave|talon|retinue|maniple)s?\b"
)
_FORMATION = re.compile(
    r"\b(?:formation|decurion|demi.company|spearhead)\b"
    r"|^(?:command|core|auxill?iary|hq|elites?|troops|fast attack|heavy support)(?:$|:)"
)
_SCENERY = re.compile(
    r"defen[cs]e (?:line|emplacement)|landing pad|relay pipe|honoured imperium"
    r"|barricade|tank ?trap|tanglewire"
)
_LEADER = re.compile(r"sergeant|champion|superior|alpha|prime|justicar|leader|commander")
_KIT_NAME = re.compile(r"(?:armour|weapon|wargear|grenade|pack|shield|upgrade|option|tactic|bike|gun|ammo)$")
_FAMILIES = ("foot", "walker", "vehicle", "flyer")


def muster(selection: Selection) -> list[Squad]:
    """The units in one of a roster's outermost selections: none, itself, or others inside it too."""
    squads = _Muster()
    squads.add_unit(selection)
    found = [squad for squad in squads.found if squad.figures]
    is_entry = (selection.type != "upgrade" or selection.is_armed) and not _is_scenery(selection)
    if not found and selection.total_cost > 0 and is_entry:
        stocks = [stock for child in selection.children for stock in stock_of(child, selection.number)]
        figure = _figure(selection, None, selection.number)
        return [
            Squad(selection.name, selection.total_cost, share_out(stocks, [figure], selection.number, []))
        ]
    return found


class _Muster:
    def __init__(self) -> None:
        self.found: list[Squad] = []
        self.accounted = Decimal()
        """The points of the units that are finished, which the unit around them must leave out."""

    def add_unit(self, selection: Selection) -> None:
        squad = Squad(selection.name)
        self.found.append(squad)
        before = self.accounted
        squad.figures = self.figures(selection, 1, None, squad)
        if selection.type == "unit" and selection.number > 1 and not selection.lines:
            squad.doubts.append(f"it is taken {selection.number} times in one entry, and is kept as one unit")
        squad.points = selection.total_cost - (self.accounted - before)
        self.accounted += squad.points

    def split_off(self, name: str, points: Decimal, figures: list[Figure]) -> None:
        """Models that cannot share a unit with those beside them: a transport, or a vehicle's drones."""
        self.accounted += points
        followers = all(figure.is_companion and figure.family == "foot" for figure in figures)
        name = figures[0].line.model.name if followers and figures[0].line else name
        squad = next((s for s in self.found[1:] if followers and s.name == name), None)
        if squad is None:
            squad = Squad(name)
            self.found.append(squad)
        squad.points += points
        squad.figures += figures

    def figures(self, entry: Selection, owners: int, lent: StatLine | None, squad: Squad) -> list[Figure]:
        """The models that `entry` adds to `squad`. `lent` is a stat line from nearby, if it has none."""
        if entry.number > MAX_MODELS:
            raise BadInput(entry.name, f"{entry.number:,} models is past the limit of {MAX_MODELS:,} an army")
        entry = _with_promotions_inside(entry)
        members = _members(entry)
        promotion = next((child for child in members if _is_promotion(child, entry)), None)
        members = {child: line for child, line in members.items() if child is not promotion}
        own = _own_figures(entry, owners, lent, members, promotion)
        joined: list[tuple[Selection, Decimal, list[Figure]]] = []
        units = _units_among(entry, members, own)
        for child, line in members.items():
            if child in units:
                self.add_unit(child)
                continue
            before = self.accounted
            if figures := self.figures(child, entry.number, line, squad):
                joined.append((child, child.total_cost - (self.accounted - before), figures))
        family = _main_family(own or [figure for *_, figures in joined for figure in figures])
        strangers = [figure for figure in own if figure.family != family]
        own = [figure for figure in own if figure.family == family]
        hosts = own or [f for *_, figures in joined for f in figures if f.family == family]
        others = dock(hosts, strangers) or []
        for stranger in () if others else strangers:
            self.split_off(stranger.name, Decimal(), [stranger])
        for child, points, figures in joined:
            rides = bool(own) and family != "foot" and "Transport" in _rules_of(figures)
            if docked := dock(hosts, figures):
                others += docked
            elif rides or any(figure.line and figure.family != family for figure in figures):
                self.split_off(child.name if child.lines else figures[0].name, points, figures)
            else:
                others += figures
        kit = [child for child in entry.children if child not in members and child is not promotion]
        return _equipped(entry, promotion, kit, own, others, squad)


def _rules_of(figures: list[Figure]) -> set[str]:
    return {rule for figure in figures if figure.line for rule in figure.line.model.rules}


def _main_family(figures: list[Figure]) -> str:
    known = [figure for figure in figures if figure.line]
    families = {figure.family for figure in [f for f in known if not f.is_companion] or known}
    if len(known) < len(figures) and "Transport" in _rules_of(known):
        return "foot"
    return next((family for family in _FAMILIES if family in families), "foot")


def _equipped(
    entry: Selection,
    promotion: Selection | None,
    kit: list[Selection],
    own: list[Figure],
    others: list[Figure],
    squad: Squad,
) -> list[Figure]:
    """Kit goes to the selection's own models if it is a model, and is shared out if it is a squad."""
    if own and (entry.type == "model" or len(entry.lines) == 1 or not others):
        bearers, bystanders = own[:1], own[1:] + others
        for figure in own[1:]:
            figure.rules += entry.rules
    else:
        everyone = own + others
        bearers = [figure for figure in everyone if not figure.is_companion] or everyone
        bystanders = [figure for figure in everyone if not any(figure is bearer for bearer in bearers)]
        for figure in bystanders:
            figure.rules += tuple(rule for rule in entry.rules if "character" not in plain(rule.name))
    if not bearers:
        return []
    sources = [entry, promotion] if promotion else [entry]
    for figure in bearers:
        for source in sources:
            figure.rules += source.rules
            for piece in built_in(source):
                if piece not in figure.kit:
                    carry(figure, piece)
    size = sum(figure.count for figure in bearers)
    # "Two Gun Drones" with one carbine under it means a carbine each.
    times = size // entry.number if own and size % entry.number == 0 and len(bearers) == 1 else 1
    stocks = [
        stock._replace(quantity=stock.quantity * times) if stock.quantity < size else stock
        for child in (*kit, *(promotion.children if promotion else ()))
        for stock in stock_of(child, entry.number)
    ]
    return share_out(stocks, bearers, entry.number, squad.doubts) + bystanders


def _figure(entry: Selection, line: StatLine | None, count: int) -> Figure:
    if line is None:
        return Figure(entry.name, None, count, doubts=("the roster has no stat line for it",))
    return Figure(line.model.name, line, count, doubts=line.doubts)


def _closest(name: str, lines: tuple[StatLine, ...]) -> StatLine:
    return max(
        lines, key=lambda line: (plain(line.model.name) == plain(name), likeness(name, line.model.name))
    )


def _is_called(name: str, line: StatLine) -> bool:
    """ "Veteran w/ Shotgun" is a Veteran; "Veteran Tactics" is not."""
    words, its_words = nouns(name), nouns(line.model.name)
    return bool(words) and words[-1] in its_words and likeness(name, line.model.name) >= 0.5


def _is_scenery(entry: Selection) -> bool:
    """A defence line is bought like a model, but has no stats for anyone to fill in."""
    return not entry.lines and bool(_SCENERY.search(plain(entry.name)))


def _is_bare_model(entry: Selection) -> bool:
    """A model with no stat line, as against a weapon or a Chapter that is marked as one."""
    if entry.type != "model" or entry.holds_lines or is_weapon_entry(entry) or _is_scenery(entry):
        return False
    return not _KIT_NAME.search(" ".join(nouns(entry.name))) and (
        entry.total_cost > 0 or entry.number > 1 or entry.is_armed
    )


def _holds_bare_models(entry: Selection) -> bool:
    return any(_is_bare_model(child) or _holds_bare_models(child) for child in entry.children)


def _members(entry: Selection) -> dict[Selection, StatLine | None]:
    """The children that are or hold models, each with the stat line that it borrows, if it needs one."""
    is_model = bool(entry.lines) and entry.type == "model"
    beside = () if entry.lines else tuple(line for child in entry.children for line in child.lines)
    members: dict[Selection, StatLine | None] = {}
    for child in entry.children:
        if child.lines:
            members[child] = None
            continue
        marked = child.type == "model" and not is_weapon_entry(child)
        offered = entry.lines + (beside if marked or child.children or child.number > 1 else ())
        named = tuple(
            line
            for line in offered
            if _is_called(child.name, line) and (marked or not line.is_character or len(entry.lines) > 1)
        )
        if named and not is_weapon_entry(child):
            members[child] = _closest(child.name, named)
        elif child.holds_lines:
            members[child] = None
        elif _is_bare_model(child) and not (is_model and child.number <= entry.number):
            troopers = tuple(line for line in entry.lines if not line.is_character)
            members[child] = _closest(child.name, troopers) if troopers else None
        elif not is_model and (_holds_bare_models(child) or _is_rank_and_file(child, entry)):
            members[child] = None
    borrowers = [child for child in members if not child.holds_lines]
    if is_model and sum(child.number for child in borrowers) <= entry.number:
        return {child: line for child, line in members.items() if child.holds_lines}
    return members


def _is_rank_and_file(child: Selection, entry: Selection) -> bool:
    """Nine "Breachers" that are bought one by one in a "Breacher Squad", with no profile of any kind."""
    return (
        child.number > entry.number
        and child.cost > 0
        and not child.profiles
        and likeness(child.name, entry.name) > 0
        and not _KIT_NAME.search(" ".join(nouns(child.name)))
    )


def _with_promotions_inside(entry: Selection) -> Selection:
    """Some catalogues list "Veteran Sergeant" beside the Sergeant whom it improves."""
    leaders = [c for c in entry.children if c.lines and c.lines[0].is_character and c.number == entry.number]
    for upgrade in leaders:
        if upgrade.type != "upgrade" or upgrade.children or upgrade.is_armed:
            continue
        words = set(nouns(upgrade.lines[0].model.name))
        for old in leaders:
            if {"veteran"} == words - set(nouns(old.lines[0].model.name)) and len(words) > 1:
                promoted = replace(old, children=(*old.children, upgrade))
                kept = (
                    promoted if child is old else child for child in entry.children if child is not upgrade
                )
                return replace(entry, children=tuple(kept))
    return entry


def _is_promotion(child: Selection, entry: Selection) -> bool:
    """A Sergeant's "Veteran Sergeant" is a better stat line for the same model."""
    if not (entry.lines and child.lines) or child.quantity(entry.number) != entry.number:
        return False
    old, new = entry.lines[0], child.lines[0]
    if family_of(old) != family_of(new) or any(inner.holds_lines for inner in child.children):
        return False
    if is_companion(new.model.name) != is_companion(old.model.name) or old.model.is_gun != new.model.is_gun:
        return False
    if entry.type == "unit" and not old.is_character and family_of(old) == "foot":
        return False
    if sum(1 for other in entry.children if other.lines and other.name == child.name) > 1:
        return False
    if child.type != "upgrade":
        return old.is_character and old.model.name == new.model.name
    if family_of(old) != "foot":
        return likeness(old.model.name, new.model.name) > 0
    return new.is_character or (not child.is_armed and likeness(old.model.name, new.model.name) > 0)


def _own_figures(
    entry: Selection,
    owners: int,
    lent: StatLine | None,
    members: dict[Selection, StatLine | None],
    promotion: Selection | None,
) -> list[Figure]:
    """The models that a selection is, besides those that it holds."""
    count = entry.quantity(owners)
    inner = [line for child in members for part in child.walk() for line in part.lines]
    if _is_scenery(entry):
        return []
    if not entry.lines:
        followed = all(is_companion(line.model.name) or "Transport" in line.model.rules for line in inner)
        apart = inner and followed and not any(likeness(entry.name, line.model.name) for line in inner)
        if members and not (entry.type == "model" and apart and all(c.holds_lines for c in members)):
            return []
        if not members and not (lent or _is_bare_model(entry) or count > owners or entry.type == "model"):
            return []
        if not (lent or members or entry.total_cost > 0 or count > 1 or entry.is_armed):
            return []
        figure = _figure(entry, lent, count)
        if lent and not _is_called(entry.name, lent):
            figure.doubts += (f'"{entry.name}" has no stat line, and takes this one',)
        return [figure]
    if promotion:
        return [_figure(entry, _closest(promotion.name, promotion.lines), count)]
    taken = [*inner, *filter(None, members.values())]
    spare = tuple(line for line in entry.lines if all(line.model.name != t.model.name for t in taken))
    if len(spare) < len(entry.lines):
        # The squad lists its models' lines. One that no model takes is a leader who comes with the squad.
        led = any(line.is_character for line in taken)
        leaders = [s for s in spare if s.model.is_gun or (not led and _LEADER.search(plain(s.model.name)))]
        if entry.type == "model" and not spare and sum(c.number for c in members) <= entry.number:
            return [] if entry.cost <= 0 else [_figure(entry, entry.lines[0], count)]
        figures = [_figure(entry, line, entry.number) for line in leaders[:1]]
        for figure in figures:
            figure.doubts += ("it is in the squad's stat lines but not its selections, and is counted",)
        return figures
    first = _closest(entry.name, spare)
    figures = [_figure(entry, first, count)]
    for line in spare:
        if line is first:
            continue
        name = line.model.name
        alike = any(likeness(name, figure.name) and family_of(line) == figure.family for figure in figures)
        variant = alike or (line.type == first.type != "artillery" and not is_companion(name))
        if variant and line.model.is_gun == first.model.is_gun:
            figures[0].doubts += (f'its other stat line, "{name}", is not used',)
            continue
        figures.append(_figure(entry, line, count))
        figures[-1].doubts += (f'it shares the entry "{entry.name}", and is counted as a model of its own',)
    if count != entry.number:
        figures[0].doubts += (f'"{entry.name}" is read as {count} models',)
    return figures


def _units_among(
    entry: Selection, members: dict[Selection, StatLine | None], own: list[Figure]
) -> set[Selection]:
    """The members that are units of their own: a platoon's squads, a lord's court."""
    name = plain(entry.name)
    in_squad = bool(_SQUAD.search(name))
    units = set()
    for child, lent in members.items():
        lines = [line for part in child.walk() for line in part.lines]
        is_group = not child.lines or any(inner.holds_lines for inner in child.children)
        if lent or (lines and all(is_companion(line.model.name) for line in lines) and (own or in_squad)):
            continue
        if child.type == "unit" and not is_group:
            # The troopers of a squad are sometimes marked as units.
            apart = bool(own) and not in_squad and not likeness(child.name, entry.name)
            apart = apart or bool(_SQUAD.search(plain(child.name)))
        elif child.type == "unit":
            apart = not (in_squad and nouns(child.name)[-1:] == ("team",))
        else:
            apart = is_group and bool(_SQUAD.search(plain(child.name))) and (bool(own) or not in_squad)
        if apart:
            units.add(child)
    troops = [unit for unit in units if not _is_transport(unit)]
    namesakes = any(likeness(child.name, entry.name) >= 0.5 for child in members if child not in units)
    if not own and not in_squad and (_FORMATION.search(name) or len(troops) > int(namesakes)):
        return set(members)
    return units


def _is_transport(entry: Selection) -> bool:
    first = next((line for part in entry.walk() for line in part.lines), None)
    return (
        first is not None
        and family_of(first) != "foot"
        and ("Transport" in first.model.rules or bool(re.search(r"drop pod|transport", plain(entry.name))))
    )
