"""What a ruling on one attack does to its battle: corrections appended now, with no dice invented."""

from collections.abc import Sequence

from ..battle import events as e
from ..battle.commands import Adjust
from ..battle.evolve import evolve
from ..battle.state import Battle
from ..effects import Effect, EffectName
from ..errors import BadInput, Impossible
from ..squad import fresh_wounds

_INFLICTED: frozenset[EffectName] = frozenset(
    {"weapon_damaged", "weapon_destroyed", "drive_damaged", "immobilised", "crew_compromised", "concussed"}
)


class Hindsight:
    """One standing attack of a battle, and all that came after it."""

    def __init__(self, events: Sequence[e.BattleEvent], seq: int) -> None:
        voided = {event.voids for event in events if isinstance(event, e.ActionUndone)}
        attack = events[seq - 1] if 1 <= seq <= len(events) else None
        if not isinstance(attack, e.AttackResolved):
            raise BadInput("attack", f"event {seq} of the battle is not an attack")
        self.attack, self.undone = attack, seq in voided
        self._later = [one for one in events[seq:] if isinstance(one, e.Resolved) and one.seq not in voided]
        mends = {
            one.seq for one in self._later if isinstance(one.action, Adjust) and one.action.corrects == seq
        }
        self._taken: dict[str, list[int]] = {}
        """Wounds of each model that the attack took, less what corrections have given back."""
        self._inflicted: dict[str, set[Effect]] = {}
        battle = evolve(None, events[0])
        for event in events[1:]:
            before, battle = battle, evolve(battle, event)
            if event.seq == seq:
                self.before = before
            if event.seq in mends or (event.seq == seq and not self.undone):
                self._note(before, battle)
        self.now = battle

    def _note(self, before: Battle, after: Battle) -> None:
        for key, state in after.board.units.items():
            was = before.board.units[key]
            taken = self._taken.setdefault(key, [0] * len(state.wounds))
            for model, (old, new) in enumerate(zip(was.wounds, state.wounds, strict=True)):
                taken[model] += old - new
            gained = {effect for effect in state.effects if effect.name in _INFLICTED} - set(was.effects)
            self._inflicted.setdefault(key, set()).update(gained)

    def voided(self) -> list[Adjust]:
        """Gives back all that it took."""
        fixes = [self._restore(key, taken, self._inflicted[key]) for key, taken in self._taken.items()]
        return [fix for fix in fixes if fix]

    def amended(self, casualties: int) -> list[Adjust]:
        """Its target loses this many models in its place. The last to fall come back first."""
        if self.undone:
            raise Impossible("already_undone", "That attack was undone, so there is nothing to amend.")
        key = self.attack.target
        had, taken = self.before.board.units[key].wounds, self._taken[key]
        fallen = [model for model, left in enumerate(had) if left and taken[model] >= left]
        standing = [model for model, left in enumerate(self.now.board.units[key].wounds) if left]
        if casualties > len(had) - had.count(0):
            raise BadInput("casualties", f"the target had only {len(had) - had.count(0)} models")
        back = [0] * len(had)
        for model in fallen[casualties:]:
            back[model] = taken[model]
        for model in standing[: max(0, casualties - len(fallen))]:
            back[model] = -self.now.board.units[key].wounds[model]
        return [fix] if (fix := self._restore(key, back, set())) else []

    def _restore(self, key: str, back: list[int], lifted: set[Effect]) -> Adjust | None:
        state = self.now.board.units[key]
        full = fresh_wounds(next(pin.unit for pin in self.now.setup.units if pin.id == key))
        wounds = tuple(
            max(0, min(most, left + more)) for left, more, most in zip(state.wounds, back, full, strict=True)
        )
        effects = tuple(effect for effect in state.effects if effect not in lifted)
        if (wounds, effects) == (state.wounds, state.effects):
            return None
        return Adjust(
            unit=key,
            wounds=wounds,
            effects=None if effects == state.effects else effects,
            corrects=self.attack.seq,
        )

    def touched_by(self, fixes: Sequence[Adjust]) -> list[int]:
        """Later attacks by or on a corrected unit. They stand as rolled, but might have gone otherwise."""
        units = {fix.unit for fix in fixes}
        return [
            event.seq
            for event in self._later
            if isinstance(event, e.AttackResolved)
            and units
            & {event.attacker, event.target, *(u for t in event.tallies for u in (t.attacker, t.target))}
        ]
