"""What the players settle before turn 1."""

from typing import Literal

from msgspec.structs import replace

from ...core.missions import Deployment
from ...core.profiles import Model, Record, Unit
from ...core.rule_shapes import SpecialRule
from ...special.library import Library

PregameStep = Literal["attacker", "deployment", "night_fighting", "first_turn", "seize"]
ROLLED_DEPLOYMENTS: tuple[Deployment, ...] = ("long_edges", "short_edges", "diagonal")
"""Two faces of a D6 each."""
TRAIT_PREFIX = "Warlord Trait: "


class Pregame(Record, frozen=True, kw_only=True):
    first: int = 0
    """The side that goes first."""
    attacker: int = 0
    """The side that attacks, in a mission that has one."""
    warlords: tuple[str, ...] = ()
    """The ids of the Warlords' models, at most one for each army."""
    traits: tuple[str, ...] = ()
    """The trait of each of `warlords` in turn, or "" for none."""
    deployment: Deployment | None = None
    """In place of any that the mission names."""
    seized: bool = False
    """The side that goes first got there by Seizing the Initiative."""
    settled: tuple[PregameStep, ...] = ()
    rolled: tuple[PregameStep, ...] = ()
    """Those of `settled` that dice decided."""

    def trait_of(self, model_id: str) -> str:
        return dict(zip(self.warlords, self.traits, strict=False)).get(model_id, "")

    def with_traits(self, unit_id: str, unit: Unit, special: Library) -> Unit:
        """Returns the unit with its Warlord's trait among that one model's rules, in place of any listed."""
        for model_id, trait in zip(self.warlords, self.traits, strict=False):
            key, _, position = model_id.partition(".")
            if trait and key == unit_id:
                models = tuple(replace(one, rules=_no_traits(one.rules, special)) for one in unit.models)
                rules = _no_traits(unit.rules, special)
                return replace(unit, rules=rules, models=_with_rule(models, int(position), trait))
        return unit


def is_trait(rule: SpecialRule | None) -> bool:
    return rule is not None and rule.name.startswith(TRAIT_PREFIX) and rule.status != "no_effect"


def _no_traits(spellings: tuple[str, ...], special: Library) -> tuple[str, ...]:
    return tuple(spelling for spelling in spellings if not is_trait(special.find(spelling)))


def _with_rule(entries: tuple[Model, ...], position: int, rule: str) -> tuple[Model, ...]:
    """Returns the entries with the rule on one model, which gets an entry of its own in the same place."""
    for place, entry in enumerate(entries):
        if position < entry.count:
            rules = tuple(dict.fromkeys((*entry.rules, rule)))
            parts = ((position, entry.rules), (1, rules), (entry.count - position - 1, entry.rules))
            cut = (replace(entry, count=count, rules=own) for count, own in parts if count)
            return (*entries[:place], *cut, *entries[place + 1 :])
        position -= entry.count
    return entries
