"""Form fields for the parts of a special rule, made from their types so that none is ever left out."""

from collections.abc import Collection
from typing import Any

from django import forms
from msgspec import NODEFAULT, inspect

from campaigns.narration.rule_words import choice_in_words, label_of

from ..ruleset_form import number_field

_ANY = ("", "Not set")


class _Lines(forms.CharField):
    """Names, one to a line, since a name may hold a comma."""

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]


class _Several(forms.MultipleChoiceField):
    def prepare_value(self, value: Any) -> Any:
        return [value] if isinstance(value, str) else value


def _choices(shape: Any) -> list[tuple[str, str]]:
    return [(value, choice_in_words(value).capitalize()) for value in shape.values]


def _field(part: Any) -> forms.Field:
    kinds = list(part.type.types) if isinstance(part.type, inspect.UnionType) else [part.type]
    optional = any(isinstance(kind, inspect.NoneType) for kind in kinds)
    kinds = [kind for kind in kinds if not isinstance(kind, inspect.NoneType)]
    shape = next((kind for kind in kinds if isinstance(kind, inspect.VarTupleType)), kinds[0])
    initial = None if part.default is NODEFAULT else part.default
    common: dict[str, Any] = {"label": label_of(part.name), "required": False, "initial": initial or None}
    match shape:
        case inspect.VarTupleType(item_type=inspect.LiteralType() as item):
            return _Several(choices=_choices(item), widget=forms.CheckboxSelectMultiple, **common)
        case inspect.VarTupleType():
            return _Lines(widget=forms.Textarea({"rows": 2, "placeholder": "One to a line"}), **common)
        case inspect.LiteralType():
            return forms.ChoiceField(choices=[_ANY] * optional + _choices(shape), **common)
        case inspect.BoolType() if optional:
            answers = [_ANY, ("True", "Yes"), ("False", "No")]
            return forms.TypedChoiceField(choices=answers, coerce="True".__eq__, empty_value=None, **common)
        case inspect.BoolType():
            return forms.BooleanField(**common)
        case inspect.IntType() if len(kinds) == 1:
            return number_field(shape, **common)
        case inspect.StrType():
            return forms.CharField(max_length=shape.max_length, **common)
    return _Amount(**common)


class _Amount(forms.CharField):
    """A number, or dice such as "D6"."""

    def clean(self, value: Any) -> int | str:
        text: str = super().clean(value)
        return int(text) if text.isascii() and text.isdecimal() and len(text) < 9 else text


def fields_of(shape: type, but: Collection[str] = ()) -> dict[str, forms.Field]:
    """Returns a field for each part of a struct, by name. None is required, and a blank is the default."""
    info: Any = inspect.type_info(shape)
    return {part.name: _field(part) for part in info.fields if part.name not in but}
