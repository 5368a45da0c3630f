"""A special rule as a form of plain choices."""

from collections.abc import Iterator
from typing import Any, NamedTuple, get_args

from django import forms
from django.http import QueryDict
from msgspec import inspect

from campaigns.narration.faults import fault_in_words
from rules.core.profiles import MAX_NAME
from rules.core.rule_shapes import (
    MAX_EFFECTS,
    MAX_SENTENCE,
    Ability,
    Allowance,
    Inflicts,
    Number,
    RollName,
    RuleEffect,
    SpecialRule,
    StatName,
    Timed,
    When,
    Witchfire,
)
from rules.core.shapes import plain, read
from rules.errors import BadInput
from rules.special.words import ROLLS, STATS, TRAITS

from ...forms import Form
from ..ruleset_form import number_field
from .shape_fields import fields_of

KINDS = {
    "played": "An effect",
    "reminder": "A reminder",
    "no_effect": "No effect",
    "same_as": "Another rule",
}
USES = {
    "always": "Always",
    "question": "If you answer yes to a question",
    "aura": "As an aura",
    "ability": "As an ability or power",
    "timed": "As a roll at a set time",
}
HOWS = {
    "add": "Add",
    "set": "Set to",
    "at_least": "At least",
    "fails": "Re-roll failures",
    "ones": "Re-roll ones",
    "extra_dice": "Extra dice",
}
_REROLLS = ("fails", "ones")
_SUBJECTS = ("stat", "roll", "trait", "grant", "deny")
_OPERATIONS = ("add", "set", "at_least", "extra_dice", "reroll")
_PARTS = {
    "ability": Ability,
    "timed": Timed,
    "allowance": Allowance,
    "inflicts": Inflicts,
    "witchfire": Witchfire,
}
_ASKED_FOR = ("name", "same_as", "effects", "question", "aura", "reminder", "at", *_PARTS)
# Where the usual name of a part is too short to stand alone on the form.
_LABELS = {
    "ability-test": "Test to pass first",
    "ability-uses": "Number of uses",
    "ability-per": "The uses are per",
    "ability-lasts": "How long it lasts",
    "timed-at": "When the roll is made",
    "timed-does": "What the roll does",
    "timed-hits": "Number of hits",
    "allowance-pool": "It gives extra uses to abilities that share their uses under this name",
    "allowance-uses": "Number of extra uses",
    "inflicts-after": "The unit gets that rule after a",
    "inflicts-lasts": "How long the unit keeps it",
    "witchfire-type": "Type, such as Assault 2",
    "witchfire-range": "Range in inches, or Template",
}


def _operation(how: str, amount: int | None) -> dict[str, Any]:
    return {"reroll": how} if how in _REROLLS else {how: amount}


def _takes(what: str) -> list[str]:
    """Returns the ways in which a thing may be changed, by trying each on the vocabulary itself."""
    subject, _, name = what.partition(":")
    if not name:
        return ["name"] if subject else []
    taken = []
    for how in HOWS:
        try:
            RuleEffect(**{subject: name}, **_operation(how, 1))  # type: ignore[arg-type]
        except ValueError:
            continue
        taken.append(how)
    return taken


def _upper(words: str) -> str:
    return words[:1].upper() + words[1:].replace("_", " ")


_WHATS = {
    "A roll": {f"roll:{name}": _upper(ROLLS.get(name, name)) for name in get_args(RollName)},
    "A number": {f"stat:{name}": _upper(STATS.get(name, name)) for name in get_args(StatName)},
    "Another rule": {"grant": "Gains a rule", "deny": "Loses a rule"},
    "A trait": {f"trait:{name}": _upper(words) for name, words in TRAITS.items()},
}
_TAKES = {what: _takes(what) for group in _WHATS.values() for what in group}


class _WhatSelect(forms.Select):
    """Each option says how it may be changed, so that the page offers only that."""

    def create_option(self, name: str, value: Any, *args: Any, **kwargs: Any) -> dict[str, Any]:
        option = super().create_option(name, value, *args, **kwargs)
        option["attrs"]["data-takes"] = " ".join(_TAKES.get(value, ()))
        return option


def _radios(label: str, choices: dict[str, str], **more: Any) -> forms.ChoiceField:
    first = next(iter(choices))
    return forms.ChoiceField(
        label=label,
        choices=list(choices.items()),
        initial=first,
        required=False,
        widget=forms.RadioSelect,
        **more,
    )


def _effect_fields() -> dict[str, forms.Field]:
    whats = [("", "Nothing"), *((label, list(group.items())) for label, group in _WHATS.items())]
    return {
        "what": forms.ChoiceField(label="What changes", choices=whats, required=False, widget=_WhatSelect),
        "how": _radios("How", HOWS),
        "amount": number_field(inspect.type_info(Number), label="Number", initial=1, required=False),
        "rule": _rule_name("Which rule"),
        "whose": _radios("Whose", {"own": "The bearer's", "enemy": "The enemy's"}),
    }


def _rule_name(label: str) -> forms.CharField:
    widget = forms.TextInput({"list": "rule-names", "autocomplete": "off"})
    return forms.CharField(label=label, max_length=MAX_NAME, required=False, widget=widget)


def _rows_of(rule: SpecialRule) -> Iterator[dict[str, Any]]:
    """An effect that changes one thing in two ways takes two rows."""
    for effect in rule.effects:
        data = plain(effect)
        subject = next(key for key in _SUBJECTS if key in data)
        name = data.pop(subject)
        row = {f"when-{key}": value for key, value in data.pop("when", {}).items()}
        row |= {"what": subject, "rule": name} if subject in _TAKES else {"what": f"{subject}:{name}"}
        row["whose"] = "enemy" if data.pop("enemy", False) else "own"
        given = {key: data.pop(key) for key in _OPERATIONS if key in data}
        row |= {f"more-{key}": value for key, value in data.items()}
        ways = [
            {"how": value} if key == "reroll" else {"how": key, "amount": value}
            for key, value in given.items()
        ]
        yield from (row | way for way in ways or [{}])


def _initial_of(rule: SpecialRule) -> dict[str, Any]:
    data = plain(rule)
    initial = {key if key in _ASKED_FOR else f"more-{key}": value for key, value in data.items()}
    initial |= {f"{part}-{key}": value for part in _PARTS for key, value in data.get(part, {}).items()}
    for number, row in enumerate(_rows_of(rule)):
        initial |= {f"{number}-{key}": value for key, value in row.items()}
    use = next((one for one in ("aura", "question", "ability", "timed") if one in data), "always")
    kind = "same_as" if rule.same_as else rule.status
    return initial | {"kind": kind, "use": use, "has_timed": use != "timed" and "timed" in data}


def _is_wide(field: forms.BoundField) -> bool:
    """These take a line each, so they come after the small ones."""
    return field.widget_type in ("checkbox", "checkboxselectmultiple", "textarea")


def _is_filled(field: forms.BoundField) -> bool:
    return bool(field.value()) if field.widget_type == "checkbox" else field.value() not in (None, "", [])


class EffectRow(NamedTuple):
    main: dict[str, forms.BoundField]
    attack: forms.BoundField
    conditions: list[forms.BoundField]
    is_open: bool


class RuleForm(Form):
    """Fields are called `kind`, `ability-uses` and, in an effect's row, `0-what` and `0-when-within`."""

    of_hits = ("timed-hits", "timed-s", "timed-pen")

    name = forms.CharField(
        label="The rule's name, as the list spells it",
        max_length=MAX_NAME,
        error_messages={"required": "Give the rule a name."},
    )
    kind = _radios("What kind of rule is it?", KINDS)
    use = _radios("When does it apply?", USES)
    same_as = _rule_name("It is the same as")
    question = forms.CharField(
        label="The question to ask",
        max_length=MAX_SENTENCE,
        required=False,
        widget=forms.TextInput({"placeholder": "Outnumbering the enemy?"}),
    )
    aura = _radios("It reaches", {"friends": "Friendly units", "enemies": "Enemy units"})
    has_timed = forms.BooleanField(label="It also makes a roll at a set time", required=False)
    reminder = forms.CharField(
        label="Remind the players, in your own words", max_length=MAX_SENTENCE, required=False
    )

    def __init__(self, posted: QueryDict | None, name: str = "", start: SpecialRule | None = None) -> None:
        initial = _initial_of(start) if start else {"name": name}
        super().__init__(posted, initial=initial)
        given = initial if posted is None else posted
        rows = sum(f"{row}-what" in given for row in range(MAX_EFFECTS)) + ("more" in given)
        self.count = min(max(rows, 1), MAX_EFFECTS)
        self.fields["at"] = fields_of(SpecialRule, set(SpecialRule.__struct_fields__) - {"at"})["at"]
        self._add("more", fields_of(SpecialRule, _ASKED_FOR))
        for part, shape in _PARTS.items():
            self._add(part, fields_of(shape))
        for field, label in _LABELS.items():
            self.fields[field].label = label
        self.fields["inflicts-rule"] = _rule_name("It puts this rule on a unit that it attacks")
        self.initial = {"timed-at": "phase_end", "timed-does": "return_models"} | initial
        for row in range(self.count):
            self._add(str(row), _effect_fields())
            self._add(f"{row}-when", fields_of(When))
            self._add(f"{row}-more", fields_of(RuleEffect, (*_SUBJECTS, *_OPERATIONS, "enemy", "when")))
            self.fields[f"{row}-when-attack"] = _radios(
                "Applies to", {"": "Any attack", "shoot": "Shooting", "strike": "Melee"}
            )

    def _add(self, prefix: str, fields: dict[str, forms.Field]) -> None:
        self.fields.update({f"{prefix}-{name}": field for name, field in fields.items()})

    def _under(self, prefix: str) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name.startswith(f"{prefix}-")]

    def _typed(self, prefix: str) -> dict[str, Any]:
        """Returns what was filled in under a prefix."""
        return {
            field.name.removeprefix(f"{prefix}-"): value
            for field in self._under(prefix)
            if (value := self.cleaned_data.get(field.name)) not in (None, "", [])
        }

    def sections(self) -> dict[str, list[forms.BoundField]]:
        return {part: sorted(self._under(part), key=_is_wide) for part in (*_PARTS, "more")}

    def rows(self) -> Iterator[EffectRow]:
        for row in range(self.count):
            attack = self[f"{row}-when-attack"]
            rest = [
                one for one in (*self._under(f"{row}-when"), *self._under(f"{row}-more")) if one is not attack
            ]
            main = {name: self[f"{row}-{name}"] for name in ("what", "how", "amount", "rule", "whose")}
            yield EffectRow(main, attack, sorted(rest, key=_is_wide), any(map(_is_filled, rest)))

    @property
    def is_witchfire(self) -> bool:
        return any(_is_filled(self[f"witchfire-{name}"]) for name in ("type", "range", "s"))

    @property
    def has_room(self) -> bool:
        return self.count < MAX_EFFECTS

    def _effect(self, row: int) -> dict[str, Any] | None:
        typed = self._typed(str(row))
        if "what" not in typed:
            return None
        (subject, _, name), takes = typed["what"].partition(":"), _TAKES[typed["what"]]
        effect = {subject: name or typed.get("rule"), "enemy": typed.get("whose") == "enemy"}
        how = typed.get("how") or next(iter(takes), "")
        if not effect[subject]:
            self.add_error(f"{row}-rule", "Name the rule.")
        elif name and takes and how not in takes:
            self.add_error(f"{row}-how", f"Pick one of these: {', '.join(HOWS[one] for one in takes)}.")
        elif name and takes:
            effect |= _operation(how, typed.get("amount"))
            if how not in _REROLLS and "amount" not in typed and f"{row}-amount" not in self.errors:
                self.add_error(f"{row}-amount", "Give a number.")
        return effect | self._typed(f"{row}-more") | {"when": self._typed(f"{row}-when") or None}

    def _played(self) -> dict[str, Any]:
        typed, use = self.cleaned_data, self.cleaned_data.get("use")
        data: dict[str, Any] = {"effects": list(filter(None, map(self._effect, range(self.count))))}
        if use in ("question", "aura"):
            data["question"] = (
                self._needed("question", "Give the question.")
                if use == "question"
                else typed.get("question", "")
            )
        if use == "aura":
            data["aura"] = typed.get("aura") or "friends"
        if use == "ability":
            data["ability"] = self._typed("ability")
            if self.is_witchfire:
                data["witchfire"] = self._typed("witchfire")
        if use == "timed" or typed.get("has_timed"):
            data["timed"] = self._typed("timed")
        if allowance := self._typed("allowance"):
            data["allowance"] = allowance
        if typed.get("inflicts-rule"):
            data["inflicts"] = self._typed("inflicts")
        if not (data["effects"] or data.keys() & _PARTS.keys()):
            self.add_error("0-what", "Pick what the rule changes.")
        return data

    def _needed(self, name: str, complaint: str) -> str:
        text: str = self.cleaned_data.get(name, "")
        if not text and name not in self.errors:
            self.add_error(name, complaint)
        return text

    def clean(self) -> None:
        """Reads only the parts that the chosen kind shows, and leaves the result in `self.rule`."""
        typed, kind = self.cleaned_data, self.cleaned_data.get("kind") or "played"
        data = {"name": typed.get("name")} | self._typed("more")
        if kind == "same_as":
            data["same_as"] = self._needed("same_as", "Name the rule that it is the same as.")
        if kind == "reminder":
            self._needed("reminder", "Say what the players should remember.")
        if kind in ("played", "reminder"):
            data |= {"reminder": typed.get("reminder", ""), "at": typed.get("at", [])}
        if kind == "played":
            data |= self._played()
        if not self.errors:
            try:
                self.rule = read(data, SpecialRule)
            except BadInput as error:
                self.add_error(None, fault_in_words(error))
