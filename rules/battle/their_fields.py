"""The fields of an action that make a choice for the opponent."""

from collections.abc import Iterator

from ..attack.melee import can_strike, weapon_in_hand
from ..system.morale import can_be_pinned
from ..system.squads import Squad
from . import commands as c
from .actions.cast import denier
from .actions.combat import REFUSE
from .actions.shoot import cover_given
from .ownership import ASK, standing_choice
from .state import Flag, Seat
from .table import Table, model_id


def in_fields(table: Table, seat: Seat, action: c.Action) -> Iterator[Flag]:
    """A flag for each of the opponent's choices that the action's fields settle otherwise than they would."""
    for flag in (*_settled(table, action), *_switched(table, action)):
        theirs = not seat.runs_unit(table.pins[flag.unit])
        if theirs and flag.answer != (standing_choice(table.battle, flag.side, flag.code),):
            yield flag


def _flag(code: str, squad: Squad, *answer: object) -> Flag:
    words = tuple(("yes" if one else "no") if isinstance(one, bool) else str(one) for one in answer)
    return Flag(code=code, side=squad.lead.side, unit=squad.lead.id, answer=words)


def _settled(table: Table, action: c.Action) -> Iterator[Flag]:
    match action:
        case c.Shoot():
            target = table.squad(action.target)
            if not target.has("gone_to_ground"):
                able = can_be_pinned(target) and not target.has("falling_back")
                yield from _reaction("go_to_ground", target, action.gone_to_ground, able=able)
            if not target.has("jinking"):
                yield from _reaction("jink", target, action.jink, able=target.may_jink)
            yield from _cover(table, target, action.visual_cover, action.protective_cover)
            yield from _defence(table, target, action, unasked=action.loss is not None)
        case c.Strike():
            yield from _defence(table, table.squad(action.target), action, unasked=action.loss is not None)
        case c.Charge() if action.overwatch is not None:
            for key in (action.target, *action.also):
                yield _flag("overwatch", table.squad(key), action.overwatch)
        case c.Fight():
            yield from _fight(table, action)
        case c.Ram():
            for part in action.path:
                squad = table.squad(part.unit)
                if part.response and not squad.is_vehicle:
                    yield _flag("ram", squad, part.response)
                if part.weapon and part.response in (None, "death_or_glory"):
                    yield _flag("glory_weapon", squad, part.weapon)
        case c.Cast():
            if action.deny is not None and (defender := denier(table, action)):
                yield _flag("deny", defender, action.deny or "no")
            if action.target:
                yield from _cover(
                    table, table.squad(action.target), action.visual_cover, action.protective_cover
                )
        case c.TakeCover():
            yield from _cover(table, table.squad(action.unit), *cover_given(table, action))


def _switched(table: Table, action: c.Action) -> Iterator[Flag]:
    """Yields a flag for each switch that the action changes."""
    for switch in action.switches:
        squad, rule = table.squad(switch.unit), table.rulebook.special.find(switch.rule)
        if rule and switch.on != any(rule.name in unit.switched for unit in squad.units):
            yield _flag("switch", squad, f"{rule.name} {'on' if switch.on else 'off'}")


def _reaction(code: str, squad: Squad, given: bool | None, *, able: bool) -> Iterator[Flag]:
    """Yields the flag for a stated reaction. It is "forced" if the unit could not have reacted."""
    if given is not None and able:
        yield _flag(code, squad, given)
    elif given:
        yield _flag(code, squad, "forced")


def _cover(table: Table, squad: Squad, visual: int | None, protective: int | None) -> Iterator[Flag]:
    place = table.place_of(squad)
    pairs = ((visual, place.visual_cover), (protective, place.protective_cover))
    if any(given is not None and given < had for given, had in pairs):
        yield _flag("cover", squad)


def _defence(table: Table, squad: Squad, given: c.Attack | c.Orders, *, unasked: bool) -> Iterator[Flag]:
    """`unasked` is for an attack that takes casualties without asking who is nearest."""
    if given.look_out is not None and len(squad.living) > 1 and any(f.is_character for f in squad.living):
        yield _flag("look_out", squad, given.look_out)
    if given.chris_save is not None:
        yield _flag("chris_save", squad, given.chris_save)
    kinds = {(figure.model, figure.wounds) for figure in squad.living}
    asks = standing_choice(table.battle, squad.lead.side, "order") == ASK and len(kinds) > 1
    if given.order:
        if asks or _in_line(table.nearest_first(squad, given.order)) != _in_line(squad):
            yield _flag("order", squad, *given.order)
    elif asks and unasked:
        yield Flag(code="order", side=squad.lead.side, unit=squad.lead.id, unasked=True)


def _in_line(squad: Squad) -> list[object]:
    """Its models in order, by all that tells one from another."""
    return [
        (f.unit.id, f.model, f.wounds, {(e.name, e.value) for e in f.unit.effects if e.model == f.index})
        for f in squad.living
    ]


def _fight(table: Table, action: c.Fight) -> Iterator[Flag]:
    given = {table.squad(orders.unit).lead.id: orders for orders in action.orders}
    harmed = [
        table.squad(loss.unit).lead.id for loss in action.losses or () if loss.casualties or loss.wounds
    ]
    for key in dict.fromkeys([*given, *harmed]):
        squad, orders = table.squad(key), given.get(key) or c.Orders(unit=key)
        yield from _defence(table, squad, orders, unasked=key in harmed)
        if action.losses is None and not squad.has("struck"):
            yield from _orders(table, squad, orders)
    for sweep in action.sweeps:
        yield _flag("sweeps", table.squad(table.figure(sweep.model).unit.id), sweep.sweeps)
    if action.challenger is None:
        return
    challengers = table.squad(table.figure(action.challenger).unit.id)
    yield _flag("challenge", challengers, action.challenger)
    enemies = table.enemies_engaged(challengers)
    rivals = [f for enemy in enemies for f in enemy.living if f.is_character and can_strike(f)]
    if action.rival == REFUSE and rivals:
        yield _flag("duel", table.squad(rivals[0].unit.id), REFUSE)
    elif action.rival not in (None, REFUSE):
        rival = table.figure(action.rival or "")
        accepts = standing_choice(table.battle, rival.unit.side, "duel") == "accept"
        if not (accepts and rivals[:1] == [rival]):
            yield _flag("duel", table.squad(rival.unit.id), model_id(rival))


def _orders(table: Table, squad: Squad, orders: c.Orders) -> Iterator[Flag]:
    """Yields a flag for each order that departs from the default: all models, at the first enemy."""
    able = [figure for figure in squad.living if can_strike(figure)]
    if orders.target and table.squad(orders.target).lead not in [
        enemy.lead for enemy in table.enemies_engaged(squad)[:1]
    ]:
        yield _flag("fight_target", squad, orders.target)
    if any(weapon_in_hand(figure, orders.weapons) != weapon_in_hand(figure) for figure in able):
        yield _flag("fight_weapons", squad, *orders.weapons)
    if orders.fighters is not None and orders.fighters < len(able):
        yield _flag("fighters", squad, orders.fighters)
    if orders.touching is not None and orders.touching < len(squad.living) and squad.has("charged"):
        yield _flag("touching", squad, orders.touching)
