"""What a sweep can vary, and a scenario with those things set."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec import inspect
from msgspec.structs import replace

from ..attack.melee import BARE_HANDS
from ..core.conversion import STAT_OF_TABLE
from ..core.profiles import MAX_INCHES, MAX_MODELS, Model, Unit
from ..core.ruleset import STANDARD, Ruleset
from ..scenario import Scenario
from ..system.systems import STOCK, fielded, system_of

Value = bool | int | str


class Variable(NamedTuple):
    label: str
    allowed: Sequence[Value]
    usual: Sequence[Value] | None = None
    """Where all that is allowed would be too many."""

    @property
    def is_number(self) -> bool:
        return isinstance(self.allowed, range)


def _allowed(shape: Any) -> Sequence[Value]:
    if isinstance(shape, inspect.IntType):
        return range(shape.ge or 0, (shape.le or 0) + 1)
    return (False, True) if isinstance(shape, inspect.BoolType) else shape.values


def _ruleset_variables() -> dict[str, Variable]:
    """Every option, and every row of the conversion tables, as "pen_by_ap.4"."""
    rows = {
        "pen_by_ap": "Pen for AP {}",
        "av_by_save": "AV for save {}",
        "iv_by_invulnerable": "IV for save {}",
    }
    variables, whole = {}, inspect.type_info(Ruleset)
    assert isinstance(whole, inspect.StructType)
    for field in whole.fields:
        if isinstance(field.type, inspect.IntType | inspect.BoolType | inspect.LiteralType):
            variables[field.name] = Variable(in_words(field.name), _allowed(field.type))
        elif isinstance(field.type, inspect.DictType) and field.name in rows:
            for row in getattr(STANDARD, field.name):
                label = rows[field.name].format("none" if row == "-" else row)
                variables[f"{field.name}.{row}"] = Variable(label, _allowed(field.type.value_type))
    return variables


def in_words(value: Value) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if value == STOCK.system:
        return system_of(STOCK).name
    return str(value).replace("_", " ").capitalize().replace(" pen", " Pen")


_OLD_FIELDS = {"av": "save", "iv": "invulnerable"}
_SIZES = range(1, MAX_MODELS + 1)
OF_THE_ATTACK = ("visual_cover", "protective_cover", "range")
OF_THE_RULESET = _ruleset_variables()
VARIABLES = {
    "av": Variable("Target's AV", range(11)),
    "iv": Variable("Target's IV", range(5)),
    "pen": Variable("Attacker's Pen", range(11)),
    "visual_cover": Variable("Visual cover", range(11)),
    "protective_cover": Variable("Protective cover", range(11)),
    "range": Variable("Range (inches)", range(MAX_INCHES + 1), range(3, 49, 3)),
    "attacker_size": Variable("Attacking models", _SIZES, range(1, 21)),
    "target_size": Variable("Target models", _SIZES, range(1, 21)),
} | OF_THE_RULESET


def varied(scenario: Scenario, settings: dict[str, Any]) -> Scenario:
    ruleset = scenario.ruleset
    for name in settings.keys() & OF_THE_RULESET:
        option, _, row = name.partition(".")
        value = getattr(ruleset, option) | {row: settings[name]} if row else settings[name]
        ruleset = replace(ruleset, **{option: value})
    # Converted once and for all, so that no table or old value can undo what the sweep then sets.
    attacker, target = (fielded(unit, ruleset) for unit in (scenario.attacker, scenario.target))
    stats = {stat: settings[stat] for stat in _OLD_FIELDS if stat in settings}
    stats |= {_OLD_FIELDS[stat]: None for stat in stats}
    target = replace(target, models=tuple(replace(model, **stats) for model in target.models))
    if "pen" in settings:
        attacker = replace(attacker, models=tuple(_with_pen(m, settings["pen"]) for m in attacker.models))
    return Scenario(
        attacker=resized(attacker, settings.get("attacker_size", attacker.size)),
        target=resized(target, settings.get("target_size", target.size)),
        attack=replace(
            scenario.attack, **{name: settings[name] for name in OF_THE_ATTACK if name in settings}
        ),
        ruleset=replace(ruleset, **{table: getattr(STANDARD, table) for table in STAT_OF_TABLE}),
    )


def _with_pen(model: Model, pen: int) -> Model:
    # Bare hands take the Pen too. As Two-handed they earn no Attack for a second weapon.
    hands = replace(BARE_HANDS, rules=("Two-handed",))
    weapons = (w if w.pen is None else replace(w, pen=pen, ap=None) for w in (*model.weapons, hands))
    return replace(model, weapons=tuple(weapons))


def resized(unit: Unit, size: int) -> Unit:
    """The rank and file, being the most numerous, come and go first. Then models go from the back."""
    counts = [model.count for model in unit.models]
    order = sorted(range(len(counts)), key=lambda n: (unit.models[n].is_gun, -counts[n], n))
    surplus = unit.size - size
    for place in (order[0], *reversed(range(len(counts)))):
        taken = min(surplus, counts[place])
        counts[place] -= taken
        surplus -= taken
    return replace(
        unit,
        models=tuple(replace(m, count=count) for m, count in zip(unit.models, counts, strict=True) if count),
    )
