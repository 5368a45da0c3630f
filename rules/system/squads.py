"""A squad is a unit together with the characters who have joined it."""

from collections.abc import Iterable, Sequence

from ..core.effects import EffectName
from ..core.rule_shapes import SpecialRule
from ..rulebook import Rulebook
from ..special.changes import Applied
from .table_units import Figure, TableUnit


def majority(values: Iterable[int]) -> int:
    """The commonest value; of a tie, the higher."""
    listed = list(values)
    return max(sorted(set(listed), reverse=True), key=listed.count, default=0)


class Squad:
    """The target or the attacker: a unit with any characters who have joined it, nearest model first."""

    def __init__(
        self,
        units: Sequence[TableUnit],
        figures: Sequence[Figure] | None = None,
        champion: Figure | None = None,
    ) -> None:
        self.units = list(units)
        self.figures = list(figures) if figures is not None else [f for t in units for f in t.figures]
        self.champion = champion
        """In a duel, the model whose own WS and Toughness count."""

    @property
    def lead(self) -> TableUnit:
        return self.units[0]

    @property
    def name(self) -> str:
        return self.lead.name

    @property
    def rulebook(self) -> Rulebook:
        return self.lead.rulebook

    @property
    def living(self) -> list[Figure]:
        return [figure for figure in self.figures if figure.wounds]

    @property
    def is_vehicle(self) -> bool:
        return self.units[0].is_vehicle

    @property
    def zooming(self) -> bool:
        return self.lead.profile.type == "flyer" and not self.has("hovering")

    def only(self, figures: Sequence[Figure]) -> "Squad":
        return Squad(self.units, figures)

    def crew(self) -> "Squad":
        """Returns the squad without its artillery guns, which melee never strikes."""
        return Squad(self.units, [f for f in self.figures if not f.is_gun], self.champion)

    def has(self, name: EffectName) -> bool:
        return any(unit.has(name) for unit in self.units if unit.effects)

    def gain(self, name: EffectName, until: int | None = None, value: int = 0) -> None:
        for unit in self.units:
            unit.gain(name, until, value)

    def lose(self, *names: EffectName) -> None:
        for unit in self.units:
            unit.lose(*names)

    def put_in_force(self, rule: SpecialRule, until: int | None) -> None:
        for unit in self.units:
            unit.gain("ability", until, rule=rule.name)
            unit.refresh()

    def anyone(self, trait: str) -> bool:
        return any(getattr(figure.traits, trait) for figure in self.figures if figure.wounds)

    def everyone(self, trait: str) -> bool:
        """Whether each model has it, or one has it for the whole unit."""
        living = self.living
        if all(getattr(figure.traits, trait) for figure in living):
            return True
        shared = self._shared()
        return bool(shared) and bool(getattr(self.rulebook.special.changes((), shared).traits, trait))

    @property
    def measured(self) -> list[Figure]:
        """The models that majority values are taken from."""
        return [self.champion] if self.champion and self.champion.wounds else self.living

    @property
    def leadership(self) -> int:
        lending = [figure for figure in self.living if not figure.has("refused_duel")] or self.living
        shared = self._shared()
        if not shared:
            return max((figure.model.ld or 0 for figure in lending), default=0)
        return max(figure.stat("ld", figure.changes_with(None, shared)) for figure in lending)

    def _shared(self) -> tuple[Applied, ...]:
        """The effects with no condition that one of its living models gives to all."""
        if not any(unit.varies for unit in self.units):
            return ()
        return tuple({one: None for f in self.living for one in f.changes.projected if not one.effect.enemy})

    @property
    def initiative(self) -> int:
        return max((figure.initiative for figure in self.living), default=0)

    @property
    def seats(self) -> int:
        """The room that it takes in a transport."""
        return sum(figure.traits.seats or 1 for figure in self.living)

    @property
    def may_pursue(self) -> bool:
        held = self.anyone("slow") or self.anyone("never_pursues")
        return not (held or all(figure.has("immobilised") for figure in self.living))

    @property
    def may_go_to_ground(self) -> bool:
        return all(f.unit.type.goes_to_ground for f in self.living) and not self.anyone("fearless")

    @property
    def may_jink(self) -> bool:
        return self.everyone("jink") and not any(figure.has("immobilised") for figure in self.living)
