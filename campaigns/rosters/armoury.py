"""Models and weapons for the army builder to offer. Each has all the stats that it needs."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from msgspec.structs import replace

from rules.core.profiles import Army, Model, Unit, UnitType, Weapon
from rules.reading import model_data, weapon_data


class TypedModel(NamedTuple):
    model: Model
    type: UnitType

    def unit(self) -> Unit:
        return Unit(name=self.model.name, type=self.type, models=(self.model,))

    def data(self) -> dict[str, Any]:
        return model_data(self.unit(), self.model)


class Armoury(NamedTuple):
    name: str
    models: tuple[TypedModel, ...]
    weapons: tuple[Weapon, ...]
    left_out: tuple[str, ...] = ()
    """A sentence for each profile that did not convert."""
    guesses: tuple[str, ...] = ()

    def data(self) -> dict[str, Any]:
        return {
            "models": [{"name": m.model.name, "type": m.type} | m.data() for m in self.models],
            "weapons": [weapon_data(weapon) for weapon in self.weapons],
            "warnings": [*self.left_out, *self.guesses],
        }


def armoury_of(army: Army) -> Armoury:
    """Returns the army's models and weapons. Each model also gets its unit's rules."""
    models = dict.fromkeys(
        TypedModel(replace(model, count=1, rules=_once((*model.rules, *unit.rules))), unit.type)
        for unit in army.units
        for model in unit.models
    )
    weapons = dict.fromkeys(weapon for typed in models for weapon in typed.model.weapons)
    return Armoury(army.name, tuple(models), tuple(weapons))


def _once(rules: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(rules))
