"""A battle's log summed up for its campaign: the score, and each unit's kills and losses."""

from collections import Counter
from collections.abc import Iterable

from ..battle import events as e
from ..battle.commands import Adjust, Finish
from ..battle.evolve import evolve
from ..battle.parts import listed_id, whole
from ..battle.state import Battle, UnitState
from ..core.effects import Effect, EffectName
from ..revisions import Fix
from .records import experience_for
from .state import Deeds, Facts
from .unit_keys import listed_keys

LASTING: frozenset[EffectName] = frozenset({"weapon_destroyed", "immobilised", "crew_compromised"})


class FactCollector:
    """Follows a battle's events, and can give its facts at any point."""

    def __init__(self) -> None:
        self.battle: Battle | None = None
        self._start: dict[str, UnitState] = {}
        self._kills: dict[int, Counter[tuple[str, str]]] = {}
        self._hosts: dict[int, dict[str, str]] = {}
        """Where each joined character was at an attack, as one that falls leaves its unit."""
        self._restored: dict[int, tuple[int, str, int]] = {}
        self._conceded = False

    def add(self, event: e.BattleEvent) -> None:
        before, self.battle = self.battle, evolve(self.battle, event)
        if before and isinstance(event, e.Resolved):
            # Models that got up again come off the kills of whoever felled them.
            kills = self._kills[event.seq] = Counter()
            for risen in (risen for risen in event.returned if risen.felled_by):
                kills[risen.felled_by, before.board.units[risen.unit].host or risen.unit] -= risen.models
        if before is None:
            self._start = self.battle.board.units
        elif isinstance(event, e.AttackResolved):
            self._hosts[event.seq] = {key: unit.host for key, unit in before.board.units.items() if unit.host}
            for tally in event.tallies:
                kills[tally.credited, tally.target] += tally.casualties
        elif isinstance(event, e.BattleEnded):
            conceded = isinstance(event.action, Finish) and event.action.conceded_by is not None
            self._conceded = conceded and self.battle.rulebook.has(Fix.CONCESSIONS_KEPT)
        elif isinstance(event, e.ActionUndone):
            self._kills.pop(event.voids, None)
            self._restored.pop(event.voids, None)
        elif isinstance(event, e.UnitAdjusted) and isinstance(fix := event.action, Adjust) and fix.corrects:
            back = self.battle.board.units[fix.unit].models_left - before.board.units[fix.unit].models_left
            struck = self._hosts.get(fix.corrects, {}).get(fix.unit, fix.unit)
            self._restored[event.seq] = (fix.corrects, struck, back)

    def kills_by_attack(self) -> dict[int, Counter[tuple[str, str]]]:
        """Returns casualties by event, then by attacker and target. A correction moves the credit too."""
        attacks = {seq: kills.copy() for seq, kills in self._kills.items()}
        for attack, unit, back in self._restored.values():
            kills = attacks.get(attack, Counter())
            for pair in [pair for pair in kills if listed_id(pair[1]) == listed_id(unit)]:
                taken = min(back, kills[pair])
                kills[pair] -= taken
                back -= taken
        return attacks

    def _enemy_kills(self, sides: dict[str, int]) -> Counter[str]:
        total: Counter[str] = Counter()
        for kills in self.kills_by_attack().values():
            for (attacker, target), count in kills.items():
                total[listed_id(attacker)] += count * (sides[listed_id(attacker)] != sides[listed_id(target)])
        return +total

    def facts(self, battle_id: str, head: str) -> Facts | None:
        """As the battle stands, finished or not. None before its first event."""
        battle = self.battle
        if battle is None:
            return None
        outcome, pins = battle.board.outcome, battle.setup.units
        kills = self._enemy_kills({pin.id: pin.side for pin in pins})
        keys = listed_keys(pins)
        first, second = (
            tuple(
                _deeds(
                    keys[pin.id],
                    pin.army,
                    self._start[pin.id],
                    whole(battle.board.units, pin.id),
                    kills[pin.id],
                )
                for pin in pins
                if pin.side == side
            )
            for side in (0, 1)
        )
        return Facts(
            battle=battle_id,
            seq=battle.progress.seq,
            head=head,
            points=outcome.points,
            winner=outcome.winner,
            deeds=(first, second),
            status=outcome.status,
            conceded=self._conceded and outcome.status == "finished",
        )


def _lasting_damage(unit: UnitState) -> tuple[Effect, ...]:
    standing = {model for model, left in enumerate(unit.wounds) if left}
    return tuple(
        effect
        for effect in unit.effects
        if effect.name in LASTING and effect.until is None and (effect.model or 0) in standing
    )


def _deeds(key: str, army: int, start: UnitState, end: UnitState, kills: int) -> Deeds:
    return Deeds(
        key=key,
        army=army,
        kills=kills,
        losses=max(0, start.models_left - end.models_left),
        experience=experience_for(fought=any(start.wounds), survived=any(end.wounds), kills=kills),
        wounds=end.wounds,
        damage=_lasting_damage(end),
        wounds_before=start.wounds,
        damage_before=_lasting_damage(start),
    )


def facts_of(events: Iterable[e.BattleEvent], battle_id: str, head: str) -> Facts | None:
    collector = FactCollector()
    for event in events:
        collector.add(event)
    return collector.facts(battle_id, head)
