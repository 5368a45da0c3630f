"""The further armies of a new battle, in a fold that stays shut for those who have none."""

from typing import Any

from django import forms
from django.http import HttpRequest

from rules.battle.opening import MAX_ALLIES

from ..forms import Form, post_of

LABELS = (("Your ally", "Your second ally"), ("Their ally", "Their second ally"))


class AlliesForm(Form):
    def __init__(self, request: HttpRequest, choices: list[Any]) -> None:
        super().__init__(post_of(request), initial=request.GET.dict())
        for side, labels in enumerate(LABELS):
            for n, label in enumerate(labels[:MAX_ALLIES]):
                field = forms.ChoiceField(label=label, choices=[("", "None"), *choices], required=False)
                self.fields[f"ally_{side}_{n}"] = field

    def chosen(self) -> list[list[str]]:
        """Returns what was picked beside your army, and beside theirs."""
        picked = [(name, choice) for name, choice in self.cleaned_data.items() if choice]
        return [[choice for name, choice in picked if name.startswith(f"ally_{side}")] for side in (0, 1)]

    @property
    def in_use(self) -> bool:
        return any(field.value() for field in self)
