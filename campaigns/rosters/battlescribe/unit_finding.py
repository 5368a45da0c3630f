"""Finds the units in one of a roster's selections, with their models, kit and points."""

from decimal import Decimal

from rules.core.profiles import MAX_MODELS
from rules.errors import BadInput

from ..imported import Doubt
from ..names import plain
from ..stat_lines import StatLine
from .drafts import ModelGroup, UnitDraft
from .drones import attach_drones
from .formations import units_among
from .kit import built_in, stock_of
from .members import group_of, is_scenery, members_of, own_groups
from .promotions import promotions_of, with_promotions_in_place
from .sharing import carry, share_out
from .tree import Selection
from .wargear import wargear_in

_FAMILIES = ("foot", "walker", "vehicle", "flyer")


def units_in(selection: Selection) -> list[UnitDraft]:
    """Returns the units in one of a roster's outermost selections. There may be none, one or several."""
    finder = _UnitFinder()
    finder.add_unit(selection)
    found = [draft for draft in finder.found if draft.groups]
    is_entry = (selection.type != "upgrade" or selection.is_armed) and not is_scenery(selection)
    if not found and selection.total_cost > 0 and is_entry:
        stocks = [stock for child in selection.children for stock in stock_of(child, selection.number)]
        group = group_of(selection, None, selection.number)
        return [
            UnitDraft(selection.name, selection.total_cost, share_out(stocks, [group], selection.number, []))
        ]
    return found


class _UnitFinder:
    def __init__(self) -> None:
        self.found: list[UnitDraft] = []
        self.accounted = Decimal()
        """The points of the units that are finished, which the unit around them must leave out."""

    def add_unit(self, selection: Selection) -> None:
        draft = UnitDraft(selection.name)
        self.found.append(draft)
        before = self.accounted
        draft.groups = self.groups(selection, 1, None, draft)
        if selection.type == "unit" and selection.number > 1 and not selection.lines:
            draft.doubts.append(
                Doubt(f"the roster takes it {selection.number} times in one entry, which is read as one unit")
            )
        draft.points = selection.total_cost - (self.accounted - before)
        self.accounted += draft.points

    def split_off(self, name: str, points: Decimal, groups: list[ModelGroup]) -> None:
        """Makes a separate unit of models that cannot share one, such as a transport or its drones."""
        self.accounted += points
        followers = all(group.is_companion and group.family == "foot" for group in groups)
        name = groups[0].line.model.name if followers and groups[0].line else name
        draft = next((s for s in self.found[1:] if followers and s.name == name), None)
        if draft is None:
            draft = UnitDraft(name)
            self.found.append(draft)
        draft.points += points
        draft.groups += groups

    def groups(
        self, entry: Selection, owners: int, lent: StatLine | None, draft: UnitDraft
    ) -> list[ModelGroup]:
        """Returns the models that `entry` adds to `draft`. `lent` is a nearby stat line, if it has none."""
        if entry.number > MAX_MODELS:
            raise BadInput(entry.name, f"{entry.number:,} models is past the limit of {MAX_MODELS:,} an army")
        entry = with_promotions_in_place(entry)
        promotions = promotions_of(entry)
        members = {child: line for child, line in members_of(entry).items() if child not in promotions}
        own = own_groups(entry, owners, lent, members, promotions)
        joined: list[tuple[Selection, Decimal, list[ModelGroup]]] = []
        units = units_among(entry, members, own)
        for child, line in members.items():
            if child in units:
                self.add_unit(child)
                continue
            before = self.accounted
            if groups := self.groups(child, entry.number, line, draft):
                joined.append((child, child.total_cost - (self.accounted - before), groups))
        family = _main_family(own or [group for *_, groups in joined for group in groups])
        strangers = [group for group in own if group.family != family]
        own = [group for group in own if group.family == family]
        hosts = own or [f for *_, groups in joined for f in groups if f.family == family]
        others = attach_drones(hosts, strangers) or []
        for stranger in () if others else strangers:
            self.split_off(stranger.name, Decimal(), [stranger])
        for child, points, groups in joined:
            rides = bool(own) and family != "foot" and "Transport" in _rules_of(groups)
            if attached := attach_drones(hosts, groups):
                others += attached
            elif rides or any(group.line and group.family != family for group in groups):
                self.split_off(child.name if child.lines else groups[0].name, points, groups)
            else:
                others += groups
        kit = [child for child in entry.children if child not in members and child not in promotions]
        return _equipped(entry, promotions, kit, own, others, draft)


def _rules_of(groups: list[ModelGroup]) -> set[str]:
    return {rule for group in groups if group.line for rule in group.line.model.rules}


def _main_family(groups: list[ModelGroup]) -> str:
    known = [group for group in groups if group.line]
    families = {group.family for group in [f for f in known if not f.is_companion] or known}
    if len(known) < len(groups) and "Transport" in _rules_of(known):
        return "foot"
    return next((family for family in _FAMILIES if family in families), "foot")


def _equipped(
    entry: Selection,
    promotions: list[Selection],
    kit: list[Selection],
    own: list[ModelGroup],
    others: list[ModelGroup],
    draft: UnitDraft,
) -> list[ModelGroup]:
    """Returns the models with their kit. A model keeps its own kit, and a squad's is shared out."""
    if own and (entry.type == "model" or len(entry.lines) == 1 or not others):
        bearers, bystanders = own[:1], own[1:] + others
        for group in own[1:]:
            group.rules += entry.rules
    else:
        everyone = own + others
        bearers = [group for group in everyone if not group.is_companion] or everyone
        bystanders = [group for group in everyone if not any(group is bearer for bearer in bearers)]
        for group in bystanders:
            group.rules += tuple(rule for rule in entry.rules if "character" not in plain(rule.name))
    if not bearers:
        return []
    for group in bearers:
        for source in (entry, *promotions):
            group.rules += source.rules
            for piece in (*built_in(source), *(wargear_in(source.name) if source is not entry else ())):
                if piece not in group.kit:
                    carry(group, piece)
    size = sum(group.count for group in bearers)
    # "Two Gun Drones" with one carbine under it means a carbine each.
    times = size // entry.number if own and size % entry.number == 0 and len(bearers) == 1 else 1
    stocks = [
        stock._replace(quantity=stock.quantity * times) if stock.quantity < size else stock
        for child in (*kit, *(inner for promotion in promotions for inner in promotion.children))
        for stock in stock_of(child, entry.number)
    ]
    return share_out(stocks, bearers, entry.number, draft.doubts) + bystanders
