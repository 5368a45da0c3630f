"""A battle's standing attacks, each priced twice from the same position: as played, and under a draft."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ..battle import commands as c
from ..battle import events as e
from ..battle.evolve import evolve
from ..battle.parts import listed_id
from ..battle.state import Battle, UnitState
from ..campaign.given_rules import given_rules_in
from ..core.ruleset import Ruleset, Terrain
from ..rulebook import Rulebook
from ..special.teaching import Taught, merged
from .expectation import Expectation, Expected, expectation
from .report import MAX_WORK

MAX_ATTACKS = 2000
PAST_THE_LIMIT = "Past one battle's limit of work"
OWN_SIDE = "Harm to one's own side"


class Repriced(NamedTuple):
    """One attack. If either ruleset cannot price it, neither does: one figure alone looks like a change."""

    played: tuple[Expected, ...] = ()
    draft: tuple[Expected, ...] = ()
    left_out: tuple[str, ...] = ()
    """Parts of it, such as an explosion; or why none of it is priced."""


def repriced(events: Sequence[e.BattleEvent], draft: Ruleset) -> Iterator[Repriced]:
    """`events` are a log from its opening. A charge that met no Overwatch is no attack."""
    undone = {event.voids for event in events if isinstance(event, e.ActionUndone)}
    battle = evolve(None, events[0])
    sides = {pin.id: pin.side for pin in battle.setup.units}
    # Honours, scars, items and territories belong to the units, whatever the ruleset.
    draft = replace(draft, special_rules=merged(draft.special_rules, _given(battle.setup.ruleset, draft)))
    terrain_tracker = _TerrainTracker(battle.setup.ruleset, draft)
    count = work = 0
    for seq, event in enumerate(events[1:], 2):
        before, battle = battle, evolve(battle, event)
        if seq in undone or not isinstance(event, e.Resolved):
            continue
        if isinstance(event, e.AttackResolved):
            if count < MAX_ATTACKS and work < 2 * MAX_WORK:
                played = drafted = expectation(before, event)
                if draft != before.setup.ruleset:
                    drafted = expectation(*terrain_tracker.redrawn(before, event), _drafted(before, draft))
                count, work = count + 1, work + played.work + drafted.work
                if any(attack := _paired(played, drafted, sides)):
                    yield attack
            else:
                yield Repriced(left_out=(PAST_THE_LIMIT,))
        terrain_tracker.follow(event.action, battle)


def _given(played: Ruleset, draft: Ruleset) -> Taught:
    drafted = {rule.name for rule in draft.special_rules}
    return tuple(rule for rule in given_rules_in(played) if rule.name not in drafted)


def _drafted(battle: Battle, draft: Ruleset) -> Rulebook:
    """Rules agreed during the battle stay, unless the draft has its own wording of them."""
    taught = merged(battle.rulebook_under(draft).ruleset.special_rules, _new_in(draft, battle.setup.ruleset))
    return Rulebook.of(replace(draft, special_rules=taught), battle.setup.engine)


def _new_in(draft: Ruleset, played: Ruleset) -> Taught:
    pinned = set(played.special_rules)
    return tuple(rule for rule in draft.special_rules if rule not in pinned)


def _as_listed(weapon: Expected) -> Expected:
    return weapon._replace(attacker=listed_id(weapon.attacker), target=listed_id(weapon.target))


def _paired(played: Expectation, draft: Expectation, sides: dict[str, int]) -> Repriced:
    for one in (played, draft):
        if one.failed:
            return Repriced(left_out=one.unpriced)
    was, now = (
        tuple(
            weapon
            for weapon in map(_as_listed, one.weapons)
            if sides[weapon.attacker] != sides[weapon.target]
        )
        for one in (played, draft)
    )
    friendly = len(was) + len(now) < len(played.weapons) + len(draft.weapons)
    return Repriced(was, now, played.unpriced + (OWN_SIDE,) * friendly)


class _TerrainTracker:
    """Follows which terrain each unit is in, for a draft's table. The board keeps only the numbers."""

    def __init__(self, played: Ruleset, draft: Ruleset) -> None:
        drafted = {name.casefold(): terrain for name, terrain in draft.terrain.items()}
        self.changed = {
            name.casefold(): (terrain, drafted[name.casefold()])
            for name, terrain in played.terrain.items()
            if drafted.get(name.casefold(), terrain) != terrain
        }
        self.units: dict[str, tuple[Terrain, Terrain]] = {}

    def follow(self, action: c.Action, after: Battle) -> None:
        states = after.board.units
        if isinstance(action, c.TakeCover):
            for unit in _squad_of(after, action.unit):
                self.units.pop(unit, None)
                if change := self.changed.get((action.terrain or "").casefold()):
                    self.units[unit] = change
        present = ((unit, pair) for unit, pair in self.units.items() if unit in states)
        self.units = {unit: pair for unit, pair in present if _cover(states[unit]) == pair[0]}

    def redrawn(self, before: Battle, event: e.AttackResolved) -> tuple[Battle, e.AttackResolved]:
        action, standing_in = event.action, dict(self.units)
        if isinstance(action, c.Shoot) and action.target in standing_in:
            was = standing_in[action.target][0]
            if action.visual_cover in (None, was.visual) and action.protective_cover in (
                None,
                was.protective,
            ):
                # The shot only repeats the terrain's cover.
                event = replace(event, declared=replace(action, visual_cover=None, protective_cover=None))
            else:
                for unit in _squad_of(before, action.target):
                    standing_in.pop(unit, None)
        states = dict(before.board.units)
        for unit, (_, now) in standing_in.items():
            states[unit] = replace(states[unit], visual_cover=now.visual, protective_cover=now.protective)
        progress = replace(before.progress, board=replace(before.board, units=states))
        return replace(before, progress=progress), event


def _cover(state: UnitState) -> Terrain:
    return Terrain(state.visual_cover, state.protective_cover)


def _squad_of(battle: Battle, unit_id: str) -> list[str]:
    lead = battle.board.units[unit_id].host or unit_id
    return [state.id for state in battle.board.units.values() if lead in (state.id, state.host)]
