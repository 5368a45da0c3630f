"""A simple player for both sides that keeps to the rules. It assumes that the armies close each turn."""

from collections.abc import Iterator
from contextlib import suppress
from random import Random

from ..attack.firing import first_guns
from ..attack.questions import Entry
from ..errors import BadInput, Refusal
from ..system.movement import allowance
from ..system.squads import Squad
from . import commands as c
from .actions.turn import unfought
from .legal import legal_actions
from .perform import rehearse
from .preview import suggested_weapons
from .state import ANYONE, Battle
from .table import Table, locks

GAPS = (30, 20, 12, 9, 6)
"""Inches between the armies in each game turn."""
TANK_HUNTING_STRENGTH = 7
TARGETS_TRIED = 3


def next_command(battle: Battle, rng: Random, turns: int = 5) -> c.AnyCommand | None:
    """For the side whose turn it is, or None once the battle is over. The server rolls every die."""
    if battle.board.outcome.status != "playing":
        return None
    if battle.progress.pending:
        return c.Reply(entries=(Entry(auto=True),))
    table = Table(battle)
    squads = table.squads()
    if table.clock.game_turn > turns or len({squad.lead.side for squad in squads}) < 2:
        return c.Finish()
    for action in _ideas(table, squads, rng):
        with suppress(Refusal, BadInput):
            rehearse(battle, ANYONE, action)
            return action
    return c.NextTurn(dice="server", ask=False, override="The combat cannot be played out.")


def _ideas(table: Table, squads: list[Squad], rng: Random) -> Iterator[c.AnyAction]:
    """In the order of a turn. The first that the rules allow is played."""
    clock = table.clock
    present = [s for s in squads if not (table.place_of(s).reserve or table.place_of(s).inside)]
    theirs = [squad for squad in present if squad.lead.side != clock.side]
    legal, gap = legal_actions(table), GAPS[min(clock.game_turn, len(GAPS)) - 1]

    def able_to(kind: str) -> list[Squad]:
        return [squad for squad in squads if squad.lead.side == clock.side and kind in legal[squad.lead.id]]

    for squad in able_to("arrive"):
        yield c.Arrive(unit=squad.lead.id, dice="server", ask=False)
    for squad in able_to("move") if clock.phase == "movement" and gap > GAPS[2] else ():
        if _is_brawler(squad) and (inches := allowance(squad, table.rulebook).inches):
            yield c.Move(unit=squad.lead.id, distance=inches, dice="server", ask=False)
    exposed = [squad for squad in theirs if not table.is_locked(squad)]
    for squad in able_to("shoot"):
        if not table.place_of(squad).inside:
            yield from _shots(squad, exposed, gap, rng)
    soft = [squad for squad in theirs if not squad.is_vehicle]
    for squad in able_to("charge") if soft and gap <= GAPS[2] else ():
        if _is_brawler(squad):
            target, inches = rng.choice(soft).lead.id, rng.randint(3, min(gap, 9))
            yield c.Charge(attacker=squad.lead.id, target=target, distance=inches, dice="server", ask=False)
    for squad in able_to("fight"):
        yield c.Fight(unit=squad.lead.id, dice="server", ask=False)
    # A point for each enemy unit destroyed, and one a turn for holding the field.
    destroyed = sum(p.side != clock.side and not table.state(p.id).models_left for p in table.pins.values())
    owed = destroyed + clock.game_turn - 1 - table.outcome.points[clock.side]
    if owed > 0 and table.battle.setup.mission is None:
        yield c.AddPoints(side=clock.side, points=owed)
    if not unfought(table):
        yield c.NextTurn(dice="server", ask=False)


def _is_brawler(squad: Squad) -> bool:
    """Most of it has no gun that reaches further than a charge."""
    return locks(squad.lead) and 2 * len(first_guns(squad, within=13)) <= len(squad.living)


def _shots(squad: Squad, enemies: list[Squad], gap: int, rng: Random) -> Iterator[c.Shoot]:
    inches = gap + rng.randint(-3, 3)
    guns = first_guns(squad, within=inches)
    if not guns:
        return
    strong = sum(isinstance(gun.weapon.s, int) and gun.weapon.s >= TANK_HUNTING_STRENGTH for gun in guns)
    suited = [enemy for enemy in enemies if enemy.is_vehicle == (2 * strong >= len(guns))] or enemies
    # Weighted by size, or every gun would pick off the lone characters first.
    for target in rng.choices(suited, [len(s.living) for s in suited], k=TARGETS_TRIED) if suited else ():
        yield c.Shoot(
            attacker=squad.lead.id,
            target=target.lead.id,
            range=inches,
            weapons=suggested_weapons(squad, inches),
            under_marker=min(len(target.living), rng.randint(1, 3)),
            facing="side" if target.is_vehicle and gap <= GAPS[2] else "front",
            dice="server",
            ask=False,
        )
