"""BattleScribe rosters, 1.14 to 2.03, as armies."""

from decimal import Decimal
from xml.etree.ElementTree import Element

from rules.core.profiles import MAX_MODELS, MAX_UNITS, Army
from rules.errors import BadInput
from rules.reading import army_data, read_army

from ..gaps import low_total_warning
from ..imported import Imported, Notice
from ..names import tidy
from .ambiguous_rules import rename_ambiguous_rules
from .borrowing import Lender
from .drafts import UnitDraft
from .editions import check_edition
from .texts import rule_texts
from .tree import read_tree
from .unit_finding import units_in
from .units import build_unit, points_value, source_of


def read_roster(root: Element, fallback_name: str) -> Imported:
    rename_ambiguous_rules(root)
    roster = read_tree(root)
    check_edition(roster)
    drafts: list[UnitDraft] = []
    notices: list[Notice] = []
    size = 0
    for selection in roster.selections:
        found = units_in(selection) if selection.number else []
        drafts += found
        size += sum(group.count for draft in found for group in draft.groups)
        if size > MAX_MODELS or len(drafts) > MAX_UNITS:
            raise BadInput("", f"the roster is past the limit of {MAX_MODELS:,} models and {MAX_UNITS} units")
        if spare := selection.total_cost - sum(draft.points for draft in found):
            notices.append(Notice(f"{selection.name}: {points_value(spare)} points belong to no unit."))
    listed = sum((selection.total_cost for selection in roster.selections), Decimal())
    if listed != roster.points:
        total, parts = points_value(roster.points), points_value(listed)
        notices.append(Notice(f"The roster's total is {total} points, but its entries add up to {parts}."))
    if not drafts:
        notices.append(Notice("The roster holds no units."))
    lender = Lender(roster.profiles)
    for draft in drafts:
        lender.complete(draft)
    built = [build_unit(draft, place) for place, draft in enumerate(drafts)]
    units = tuple(unit for unit, _ in built)
    army = Army(
        name=roster.name or tidy(fallback_name) or "Roster",
        points=points_value(roster.points),
        units=units,
        rule_texts=rule_texts(root, units),
    )
    # The same checks as any army file, so that what is imported can always be stored and read back.
    army = read_army(army_data(army))
    if too_low := low_total_warning(army):
        notices.append(Notice(too_low))
    return Imported(army, (*(n for _, its in built for n in its), *notices), tuple(map(source_of, drafts)))
