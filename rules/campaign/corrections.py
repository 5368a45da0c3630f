"""What a ruling on one attack does to its battle: corrections appended now, with no dice invented."""

from collections.abc import Sequence

from ..battle import events as e
from ..battle.commands import Adjust
from ..battle.evolve import evolve
from ..battle.parts import Pins, listed_id, parts_of, whole
from ..battle.state import Battle
from ..core.effects import Effect, EffectName
from ..errors import BadInput, Impossible
from ..system.table_units import fresh_wounds

_INFLICTED: frozenset[EffectName] = frozenset(
    {
        "weapon_damaged",
        "weapon_destroyed",
        "drive_damaged",
        "immobilised",
        "crew_compromised",
        "concussed",
        "falling_back",
        "gone_to_ground",
    }
)


class DisputedAttack:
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
                self.before, self.after = before, battle
            if event.seq in mends or (event.seq == seq and not self.undone):
                self._note(before, battle)
        self.now = battle
        began = pending.began if (pending := self.before.progress.pending) else seq
        paused = [one for one in events[began - 1 : seq] if isinstance(one, e.ActionPaused)]
        self.steps: list[e.Decided] = [*paused, attack]
        """Its declaration, then each answer."""

    def _note(self, before: Battle, after: Battle) -> None:
        for key, state in after.board.units.items():
            was = before.board.units[key]
            taken = self._taken.setdefault(key, [0] * len(state.wounds))
            for model, (old, new) in enumerate(zip(was.wounds, state.wounds, strict=True)):
                taken[model] += old - new
            gained = {effect for effect in state.effects if effect.name in _INFLICTED} - set(was.effects)
            self._inflicted.setdefault(key, set()).update(gained)

    @property
    def targets(self) -> list[str]:
        """The unit attacked, then the characters who were with it."""
        target = self.attack.target
        return [target, *(key for key, unit in self.before.board.units.items() if unit.host == target)]

    @property
    def involved(self) -> list[str]:
        changed = (unit.id for unit in self.attack.change.units)
        return list(dict.fromkeys((self.attack.attacker, *self.targets, *changed)))

    @property
    def fallen(self) -> list[tuple[str, int]]:
        """The target's models that this attack killed, and no correction has given back."""
        return [
            (key, model)
            for key in ([] if self.undone else self.targets)
            for model, left in enumerate(self.before.board.units[key].wounds)
            if left and self._taken[key][model] >= left
        ]

    def voided(self) -> list[Adjust]:
        """Returns the corrections that give back all that it took, or none if it was undone."""
        if self.undone:
            return []
        return self._restore_all(self._taken, self._inflicted)

    def amended(self, casualties: int) -> list[Adjust]:
        """Returns the corrections that make it kill this many models. The last to die come back first."""
        if self.undone:
            raise Impossible("already_undone", "That attack was undone, so there is nothing to amend.")
        had, fallen = self.before.board.units, self.fallen
        now = {key: whole(self.now.board.units, key) for key in self.targets}
        if casualties > (most := sum(had[key].models_left for key in self.targets)):
            raise BadInput("casualties", f"can be {most} at most, as the target had no more models")
        standing = [
            (key, model)
            for key in self.targets
            for model, left in enumerate(now[key].wounds)
            if left and had[key].wounds[model] and (key, model) not in fallen
        ]
        back = {key: [0] * len(had[key].wounds) for key in self.targets}
        for key, model in fallen[casualties:]:
            back[key][model] = self._taken[key][model]
        for key, model in standing[: max(0, casualties - len(fallen))]:
            back[key][model] = -now[key].wounds[model]
        return self._restore_all(back, {})

    def _restore_all(self, back: dict[str, list[int]], lifted: dict[str, set[Effect]]) -> list[Adjust]:
        """The parts of a listed unit are mended together, as models may since have moved between them."""
        listed: dict[str, list[str]] = {}
        for key in back:
            listed.setdefault(listed_id(key), []).append(key)
        fixes = []
        for unit_id, keys in listed.items():
            wounds = [sum(model) for model in zip(*(back[key] for key in keys), strict=True)]
            fixes += self._restore(unit_id, wounds, lifted)
        return fixes

    def _restore(self, unit_id: str, back: list[int], lifted: dict[str, set[Effect]]) -> list[Adjust]:
        """Returns a correction for each part that now has any of those models."""
        fixes, full = [], fresh_wounds(Pins(self.now.setup)[unit_id].unit)
        for state in parts_of(self.now.board.units, unit_id):
            wounds = tuple(
                0 if model in state.away else max(0, min(full[model], left + back[model]))
                for model, left in enumerate(state.wounds)
            )
            gone = lifted.get(state.id, lifted.get(unit_id, set()))
            effects = tuple(effect for effect in state.effects if effect not in gone)
            if (wounds, effects) != (state.wounds, state.effects):
                changed = None if effects == state.effects else effects
                fixes.append(Adjust(unit=state.id, wounds=wounds, effects=changed, corrects=self.attack.seq))
        return fixes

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
