"""One of a roster's selections as squads: each model in the right one, with its kit and its points."""

from decimal import Decimal

from rules.core.profiles import MAX_MODELS
from rules.errors import BadInput

from ..imported import Doubt
from ..names import plain
from ..stat_lines import StatLine
from .drones import dock
from .figures import Figure, Squad
from .formations import units_among
from .kit import built_in, stock_of
from .members import figure_of, is_scenery, members_of, own_figures
from .promotions import promotions_of, with_promotions_in_place
from .sharing import carry, share_out
from .tree import Selection
from .wargear import wargear_in

_FAMILIES = ("foot", "walker", "vehicle", "flyer")


def muster(selection: Selection) -> list[Squad]:
    """The units in one of a roster's outermost selections: none, itself, or others inside it too."""
    squads = _Muster()
    squads.add_unit(selection)
    found = [squad for squad in squads.found if squad.figures]
    is_entry = (selection.type != "upgrade" or selection.is_armed) and not is_scenery(selection)
    if not found and selection.total_cost > 0 and is_entry:
        stocks = [stock for child in selection.children for stock in stock_of(child, selection.number)]
        figure = figure_of(selection, None, selection.number)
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
            squad.doubts.append(
                Doubt(f"it is taken {selection.number} times in one entry, and is kept as one unit")
            )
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
        entry = with_promotions_in_place(entry)
        promotions = promotions_of(entry)
        members = {child: line for child, line in members_of(entry).items() if child not in promotions}
        own = own_figures(entry, owners, lent, members, promotions)
        joined: list[tuple[Selection, Decimal, list[Figure]]] = []
        units = units_among(entry, members, own)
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
        kit = [child for child in entry.children if child not in members and child not in promotions]
        return _equipped(entry, promotions, kit, own, others, squad)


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
    promotions: list[Selection],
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
    for figure in bearers:
        for source in (entry, *promotions):
            figure.rules += source.rules
            for piece in (*built_in(source), *(wargear_in(source.name) if source is not entry else ())):
                if piece not in figure.kit:
                    carry(figure, piece)
    size = sum(figure.count for figure in bearers)
    # "Two Gun Drones" with one carbine under it means a carbine each.
    times = size // entry.number if own and size % entry.number == 0 and len(bearers) == 1 else 1
    stocks = [
        stock._replace(quantity=stock.quantity * times) if stock.quantity < size else stock
        for child in (*kit, *(inner for promotion in promotions for inner in promotion.children))
        for stock in stock_of(child, entry.number)
    ]
    return share_out(stocks, bearers, entry.number, squad.doubts) + bystanders
