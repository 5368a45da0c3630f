"""Each unit's service record, from the logs of its battles, its debriefs and its awards."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from ..battle import events as e
from ..battle.commands import Adjust, Finish
from ..battle.evolve import evolve
from ..battle.parts import listed_id, whole
from ..battle.state import Battle, UnitState
from ..core.effects import Effect, EffectName
from ..revisions import Fix
from .musters import listed_keys
from .state import Campaign, Deeds, Facts, Game

RANKS = ((0, "Recruit"), (3, "Blooded"), (7, "Veteran"), (13, "Elite"), (21, "Legend"))
KILLS_PER_EXPERIENCE = 5
UNIT_OF_THE_MATCH = 2
"""Experience, on top of the rest."""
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


def _experience(*, fought: bool, survived: bool, kills: int) -> int:
    """1 for fighting, 1 for surviving, and 1 for every five kills or part of five."""
    return fought + survived - (-kills // KILLS_PER_EXPERIENCE)


def _deeds(key: str, army: int, start: UnitState, end: UnitState, kills: int) -> Deeds:
    return Deeds(
        key=key,
        army=army,
        kills=kills,
        losses=max(0, start.models_left - end.models_left),
        experience=_experience(fought=any(start.wounds), survived=any(end.wounds), kills=kills),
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


class UnitDeeds(Struct, kw_only=True):
    """What one unit did in one game, whether that was logged or debriefed."""

    game: int
    round: int
    unit: str
    models: int
    """Those that it brought."""
    kills: int
    losses: int
    wiped_out: bool
    unit_of_the_match: bool
    experience: int
    attested: bool
    """Typed in a debrief, with no log to check it by."""


def deeds_in(game: Game, seat: str) -> list[UnitDeeds]:
    """Returns the deeds of each of the seat's units that fought. They count once `game.settled`."""
    result, debrief = game.result, game.debrief_of(seat)
    if result is None or not result.was_played:
        return []

    def told(unit: str, models: int, kills: int, losses: int, survived: bool, experience: int) -> UnitDeeds:
        best = debrief is not None and debrief.unit_of_the_match == unit
        return UnitDeeds(
            game=game.id,
            round=game.round,
            unit=unit,
            models=models,
            kills=kills,
            losses=losses,
            wiped_out=not survived,
            unit_of_the_match=best,
            experience=experience + best * UNIT_OF_THE_MATCH,
            attested=result.facts is None,
        )

    if result.facts:
        return [
            told(one.key, models, one.kills, one.losses, any(one.wounds), one.experience)
            for one in game.deeds_of(seat, result.facts)
            if (models := sum(map(bool, one.wounds_before)))
        ]
    deeds = []
    for one in (one for one in (debrief.units if debrief else ()) if one.fought):
        survived = one.losses < one.had
        experience = _experience(fought=True, survived=survived, kills=one.kills)
        deeds.append(told(one.key, one.had, one.kills, one.losses, survived, experience))
    return deeds


class ServiceRecord(Struct, kw_only=True):
    unit: str
    battles: int = 0
    kills: int = 0
    losses: int = 0
    experience: int = 0
    rank: str = RANKS[0][1]
    wiped_out: int = 0
    unit_of_the_match: int = 0
    """How often, as is `wiped_out`."""
    attested: int = 0
    """How many of its battles are known only from a debrief."""
    awarded: int = 0
    """The part of its experience that organizers gave or took."""
    history: list[UnitDeeds] = []
    """Its settled games, in order."""


def rank_for(experience: int) -> str:
    return next(name for least, name in reversed(RANKS) if experience >= least)


def service_records(campaign: Campaign, seat: str) -> list[ServiceRecord]:
    """The present army's units, then any that have left its list."""
    player = campaign.players[seat]
    army = player.army
    records = {card.key: ServiceRecord(unit=card.key) for card in army.cards} if army else {}
    for game in campaign.games_of(seat):
        for deeds in deeds_in(game, seat) if game.settled else ():
            key = player.present_key(deeds.unit, game=game.id)
            record = records.setdefault(key, ServiceRecord(unit=key))
            record.battles += 1
            record.kills += deeds.kills
            record.losses += deeds.losses
            record.experience += deeds.experience
            record.wiped_out += deeds.wiped_out
            record.unit_of_the_match += deeds.unit_of_the_match
            record.attested += deeds.attested
            record.history.append(deeds)
    for award in campaign.awards:
        if award.seat == seat and award.unit:
            key = player.present_key(award.unit, seq=award.seq)
            records.setdefault(key, ServiceRecord(unit=key)).awarded += award.experience
    for record in records.values():
        record.experience = max(0, record.experience + record.awarded)
        record.rank = rank_for(record.experience)
    return list(records.values())
