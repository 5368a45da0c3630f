"""Each unit's service record, from the logs of its battles."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from ..battle import events as e
from ..battle.commands import Adjust
from ..battle.evolve import evolve
from ..battle.state import Battle, UnitState
from ..effects import Effect, EffectName
from .musters import unit_keys
from .state import Deeds, Facts, League

RANKS = ((0, "Recruit"), (3, "Blooded"), (7, "Veteran"), (13, "Elite"), (21, "Legend"))
KILLS_PER_EXPERIENCE = 5
LASTING: frozenset[EffectName] = frozenset({"weapon_destroyed", "immobilised", "crew_compromised"})


class Chronicle:
    """Follows a battle's events, and can give its facts at any point."""

    def __init__(self) -> None:
        self.battle: Battle | None = None
        self._start: dict[str, UnitState] = {}
        self._kills: dict[int, Counter[tuple[str, str]]] = {}
        self._hosts: dict[int, dict[str, str]] = {}
        """Where each joined character was at an attack, as one that falls leaves its unit."""
        self._restored: dict[int, tuple[int, str, int]] = {}

    def add(self, event: e.BattleEvent) -> None:
        before, self.battle = self.battle, evolve(self.battle, event)
        if before is None:
            self._start = self.battle.board.units
        elif isinstance(event, e.AttackResolved):
            kills = self._kills[event.seq] = Counter()
            self._hosts[event.seq] = {key: unit.host for key, unit in before.board.units.items() if unit.host}
            for tally in event.tallies:
                kills[tally.attacker, tally.target] += tally.casualties
        elif isinstance(event, e.ActionUndone):
            self._kills.pop(event.voids, None)
            self._restored.pop(event.voids, None)
        elif isinstance(event, e.UnitAdjusted) and isinstance(fix := event.action, Adjust) and fix.corrects:
            back = self.battle.board.units[fix.unit].models_left - before.board.units[fix.unit].models_left
            struck = self._hosts.get(fix.corrects, {}).get(fix.unit, fix.unit)
            self._restored[event.seq] = (fix.corrects, struck, back)

    def _enemy_kills(self, sides: dict[str, int]) -> Counter[str]:
        """A correction to an attack moves the credit for it too."""
        attacks = {seq: kills.copy() for seq, kills in self._kills.items()}
        for attack, unit, back in self._restored.values():
            kills = attacks.get(attack, Counter())
            for pair in [pair for pair in kills if pair[1] == unit]:
                taken = min(back, kills[pair])
                kills[pair] -= taken
                back -= taken
        total: Counter[str] = Counter()
        for kills in attacks.values():
            for (attacker, target), count in kills.items():
                total[attacker] += count * (sides[attacker] != sides[target])
        return total

    def facts(self, battle_id: str, head: str) -> Facts | None:
        """None unless the battle is finished."""
        battle = self.battle
        if battle is None or battle.board.outcome.status != "finished":
            return None
        outcome, pins = battle.board.outcome, battle.setup.units
        kills = self._enemy_kills({pin.id: pin.side for pin in pins})
        first, second = (
            tuple(
                _deeds(key, self._start[pin.id], battle.board.units[pin.id], kills[pin.id])
                for key, pin in zip(unit_keys([pin.unit for pin in army]), army, strict=True)
            )
            for army in ([pin for pin in pins if pin.side == side] for side in (0, 1))
        )
        return Facts(
            battle=battle_id,
            seq=battle.progress.seq,
            head=head,
            points=outcome.points,
            winner=outcome.winner,
            deeds=(first, second),
        )


def _lasting_damage(unit: UnitState) -> tuple[Effect, ...]:
    standing = {model for model, left in enumerate(unit.wounds) if left}
    return tuple(
        effect
        for effect in unit.effects
        if effect.name in LASTING and effect.until is None and (effect.model or 0) in standing
    )


def _deeds(key: str, start: UnitState, end: UnitState, kills: int) -> Deeds:
    """Experience: 1 for fighting, 1 for surviving, and 1 for every five kills or part of five."""
    return Deeds(
        key=key,
        kills=kills,
        losses=max(0, start.models_left - end.models_left),
        experience=any(start.wounds) + any(end.wounds) - (-kills // KILLS_PER_EXPERIENCE),
        wounds=end.wounds,
        damage=_lasting_damage(end),
        wounds_before=start.wounds,
        damage_before=_lasting_damage(start),
    )


def facts_of(events: Iterable[e.BattleEvent], battle_id: str, head: str) -> Facts | None:
    chronicle = Chronicle()
    for event in events:
        chronicle.add(event)
    return chronicle.facts(battle_id, head)


class ServiceRecord(Struct, kw_only=True):
    unit: str
    battles: int = 0
    kills: int = 0
    losses: int = 0
    experience: int = 0
    rank: str = RANKS[0][1]


def service_records(league: League, seat: str) -> list[ServiceRecord]:
    """The present army's units, then any that have left its list."""
    army = league.players[seat].army
    records = {card.key: ServiceRecord(unit=card.key) for card in army.cards} if army else {}
    for game in league.games_of(seat):
        result = game.settled and game.settled.result
        if not (result and result.facts) or result.how == "void":
            continue
        for deeds in result.facts.deeds[game.seats.index(seat)]:
            record = records.setdefault(deeds.key, ServiceRecord(unit=deeds.key))
            record.battles += any(deeds.wounds_before)
            record.kills += deeds.kills
            record.losses += deeds.losses
            record.experience += deeds.experience
            record.rank = next(name for least, name in reversed(RANKS) if record.experience >= least)
    return list(records.values())
