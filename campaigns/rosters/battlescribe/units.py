"""Turns a draft into a unit of the army file."""

from collections import Counter
from decimal import Decimal

from msgspec.structs import replace

from rules.core.profiles import MAX_WEAPONS, VEHICLE_TYPES, Model, Unit, UnitType
from rules.rulebook import BUILT_IN_RULES

from ..imported import Doubt, Notice, UnitSource
from ..stat_lines import CHARACTER, GUN, converted
from ..weapon_lines import distinct_rules
from ..words import model_in_words, type_name
from .ammunition import load_ammunition
from .drafts import ModelGroup, UnitDraft
from .loadouts import loadout
from .special_rules import own_rules
from .wargear import Outfitted, outfit

STEADY_LEADERSHIP = 10


def points_value(points: Decimal) -> int | float:
    return int(points) if points == int(points) else float(points)


def build_unit(draft: UnitDraft, place: int) -> tuple[Unit, list[Notice]]:
    """Returns the unit for position `place` in its army, and what was guessed about it."""
    for group in draft.groups:
        load_ammunition(group)
    outfits = [outfit(group) for group in draft.groups]
    doubts = list(draft.doubts)
    unit_type = _unit_type(draft.groups, outfits, doubts)
    unmanned = all(outfitted.model.is_gun for outfitted in outfits)
    if unmanned:
        doubts.append(
            Doubt(f"its guns have no crew, so they fire by themselves, at Ld {STEADY_LEADERSHIP}", ("ld",))
        )
    weapons = list({w for group in draft.groups for arm in group.arms for w in arm.profiles})
    entries: dict[Model, tuple[int, list[Doubt]]] = {}
    for group, outfitted in zip(draft.groups, outfits, strict=True):
        rules, stray = own_rules([*(rule.name for rule in group.rules), *outfitted.rules], weapons)
        doubts += [
            Doubt(f"{rule} is left out, because it is a weapon rule and none of its weapons has it")
            for rule in stray
        ]
        model = _model(group, outfitted.model, rules, unmanned, alone=len(draft.groups) == 1)
        count, its_doubts = entries.get(model, (0, []))
        its_doubts += [*group.doubts, *outfitted.doubts, *(d for arm in group.arms for d in arm.doubts)]
        if sum(len(arm.profiles) for arm in group.arms) > MAX_WEAPONS:
            its_doubts.append(Doubt(f"only its first {MAX_WEAPONS} weapons are kept"))
        if (
            unit_type in VEHICLE_TYPES
            and BUILT_IN_RULES.traits_of(model.rules).transport
            and model.capacity is None
        ):
            its_doubts.append(Doubt("the roster does not say how many models it carries", ("capacity",)))
        entries[model] = (count + group.count, its_doubts)
    common = [
        r
        for r in next(iter(entries)).rules
        if r not in (CHARACTER, GUN) and all(r in m.rules for m in entries)
    ]
    models = tuple(
        replace(model, count=count, rules=tuple(r for r in model.rules if r not in common))
        for model, (count, _) in entries.items()
    )
    unit = Unit(
        name=draft.name, type=unit_type, points=points_value(draft.points), rules=tuple(common), models=models
    )
    return unit, _notices(unit, place, doubts, [its_doubts for _, its_doubts in entries.values()])


def source_of(draft: UnitDraft) -> UnitSource:
    lines = [group.line.source for group in draft.groups if group.line]
    lines += [source for group in draft.groups for arm in group.arms for source in arm.sources]
    return UnitSource(tuple(dict.fromkeys(line for line in lines if line)))


def _model(group: ModelGroup, model: Model, rules: tuple[str, ...], unmanned: bool, *, alone: bool) -> Model:
    if BUILT_IN_RULES.traits_of(rules).independent:
        rules = (CHARACTER, *rules) if alone or group.is_character or not group.line else _dependent(rules)
    rules = distinct_rules((*model.rules, *rules))
    if unmanned:
        model = replace(model, ld=model.ld or STEADY_LEADERSHIP)
    return converted(replace(model, rules=rules, weapons=loadout(group.arms)))


def _dependent(rules: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(rule for rule in rules if not BUILT_IN_RULES.traits_of((rule,)).independent)


def _unit_type(groups: list[ModelGroup], outfits: list[Outfitted], doubts: list[Doubt]) -> UnitType:
    if any(outfitted.model.is_gun for outfitted in outfits):
        return "artillery"
    pairs = list(zip(groups, outfits, strict=True))
    pairs = [pair for pair in pairs if pair[0].line] or pairs
    votes: Counter[UnitType] = Counter()
    for group, outfitted in [pair for pair in pairs if not pair[0].is_companion] or pairs:
        votes[outfitted.type] += group.count
    unit_type = votes.most_common(1)[0][0]
    if len({outfitted.type for _, outfitted in pairs}) > 1:
        doubts.append(
            Doubt(f"its models are of different types, but all play as {type_name(unit_type)}", ("type",))
        )
    return unit_type


def _notices(unit: Unit, place: int, doubts: list[Doubt], by_model: list[list[Doubt]]) -> list[Notice]:
    placed: list[tuple[str, int | None, Doubt]] = [(unit.name, None, doubt) for doubt in doubts]
    for position, (model, its_doubts) in enumerate(zip(unit.models, by_model, strict=True)):
        owner = model_in_words(unit, model)
        placed += [(owner, position, doubt) for doubt in its_doubts]
    notices: dict[str, Notice] = {}
    for owner, at, doubt in placed:
        text = f"{owner}: {doubt.text}."
        notices.setdefault(text, Notice(text, place, at, doubt.fields, doubt.weapon))
    return list(notices.values())
