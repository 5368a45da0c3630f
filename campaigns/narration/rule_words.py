"""A taught rule in players' words: all that it does, for whoever must agree to it."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from rules.core.rule_shapes import RuleEffect, SpecialRule
from rules.core.shapes import plain
from rules.special.words import in_words, trait_in_words

LABELS = {
    "also": "Other spellings",
    "summary": "In your own words",
    "melee_only": "For blows only, not shots",
    "at": "When",
    "numbered": "A number in the rule's name replaces this number",
    "unit_wide": "One model gives it to its whole unit",
    "attack": "Kind of attack",
    "weapon": "The weapon is called",
    "weapon_includes": "The weapon's name includes",
    "weapon_type": "The weapon's type",
    "weapon_has": "The weapon has the rule",
    "weapon_lacks": "The weapon lacks the rule",
    "unit_type": "The bearer's type",
    "unit_is": "The bearer",
    "unit_is_not": "Unless the bearer",
    "enemy_type": "The enemy's type",
    "enemy_has": "The enemy has the rule",
    "enemy_lacks": "The enemy lacks the rule",
    "enemy_is": "The enemy",
    "within": "Inches at most",
    "beyond": "Inches more than",
    "charged": "The attacker charged",
    "moved": "The attacker moved",
    "overwatch": "In Overwatch",
    "first_round": "In a combat's first round",
    "duel": "In a duel",
    "night": "At night",
    "facing": "The facing struck",
    "turn": "Whose turn",
    "target": "Used on",
    "target_type": "The target's type",
    "on": "Works on a D6 of at least",
    "pool": "Shares its uses with",
    "then": "At once, the target may",
    "does": "To",
    "alone": "Even if the whole unit fell",
    "until_failed": "Once inflicted, it ends when this roll fails",
    "initiative_test": "Passing an Initiative test avoids it",
    "at_night": "Only at night",
    "s": "Strength of the hits",
    "pen": "Pen of the hits",
    "warp_charge": "Warp Charge, for a psychic power",
    "not_shared": "Not shared with joined units",
    "less_leadership": "It scores hits equal to its shots minus the target's Leadership",
}
_VALUES = {
    "shoot": "shooting",
    "strike": "melee",
    "enemy": "the enemy",
    "each_turn_end": "at the end of every turn",
    "self": "its own unit",
    "friend": "a friendly unit",
    "phase_end": "at the end of a phase",
    "turn_start": "at the start of its turn",
    "turn_end": "at the end of its turn",
    "return_models": "bring back slain models",
    "gone_to_ground": "has gone to ground",
    "falling_back": "is falling back",
    "jinking": "is jinking",
}
_LASTS = {
    "phase": "for the phase",
    "turn": "for the turn",
    "until_next_turn": "until the next turn",
    "through_next_turn": "through the next turn",
    "battle": "for the battle",
}
_OWN_WORDS = (
    "name",
    "same_as",
    "effects",
    "question",
    "aura",
    "ability",
    "witchfire",
    "timed",
    "allowance",
    "inflicts",
    "reminder",
)


def label_of(field: str) -> str:
    """Returns what players call a field of the vocabulary."""
    return LABELS.get(field) or field.replace("_", " ").capitalize()


def choice_in_words(value: str) -> str:
    return _VALUES.get(value) or value.replace("_", " ")


def _value(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list | tuple):
        return " or ".join(map(_value, value))
    return choice_in_words(value) if isinstance(value, str) else str(value)


def _details(given: dict[str, Any]) -> str:
    told = (f"{label_of(key).lower()}: {_value(value)}" for key, value in given.items())
    return f" ({'; '.join(told)})" if given else ""


def _besides(part: Struct, *told: str) -> str:
    """Returns whatever else in `part` differs from its default."""
    return _details({key: value for key, value in plain(part).items() if key not in told})


def effect_in_words(effect: RuleEffect) -> str:
    """Returns one effect with whose it is and when it holds."""
    what = in_words(effect) or trait_in_words(effect)
    marks = {key: True for key, value in plain(effect).items() if value is True and key != "enemy"}
    conditions = plain(effect.when) if effect.when else {}
    return f"{'The enemy' if effect.enemy else 'The bearer'}: {what}{_details(conditions | marks)}"


def _sentences(rule: SpecialRule) -> Iterator[str]:
    if rule.same_as:
        yield f"Another name for {rule.same_as}"
    elif rule.status == "no_effect":
        yield "No effect in a battle"
    if rule.aura:
        yield f"An aura, for {rule.aura} in reach"
    if rule.question:
        yield f"While the answer is yes: {rule.question}"
    if rule.ability:
        ability = rule.ability
        often = "once" if ability.uses == 1 else f"{ability.uses} times"
        yield (
            f"An ability, used {often} a {ability.per} on {_value(ability.target)}, "
            f"that lasts {_LASTS[ability.lasts]}{_besides(ability, 'uses', 'per', 'target', 'lasts')}"
        )
    if rule.witchfire:
        yield f"A witchfire{_besides(rule.witchfire)}"
    yield from map(effect_in_words, rule.effects)
    if rule.timed:
        timed = rule.timed
        rest = _besides(timed, "at", "does", "on")
        yield f"A roll {_value(timed.at)}, to {_value(timed.does)} on {timed.on}+{rest}"
    if inflicts := rule.inflicts:
        rest = _besides(inflicts, "rule", "after", "lasts")
        yield f"A unit that it {inflicts.after}s has {inflicts.rule} {_LASTS[inflicts.lasts]}{rest}"
    if rule.allowance:
        yield f"Uses of {rule.allowance.pool}: {rule.allowance.uses}"
    if rule.reminder:
        yield f"Reminder: {rule.reminder}"
    for key, value in plain(rule).items():
        if key not in _OWN_WORDS:
            yield f"{label_of(key)}: {_value(value)}" if key != "summary" else f"Described as: {value}"


def rule_in_words(rule: SpecialRule) -> str:
    """Returns everything about a rule but its name, as sentences."""
    return " ".join(one if one[-1] in ".?!" else f"{one}." for one in _sentences(rule))


def with_its_name(rule: SpecialRule) -> str:
    """Returns a rule's name and all that it does, to end a sentence that has no full stop yet."""
    return f"{rule.name} like this. {rule_in_words(rule)}".removesuffix(".")
