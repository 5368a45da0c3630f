"""What a kind of study gives the shared pages, and the fields that its form is made of."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django import forms
from django.http import QueryDict

from campaigns.discovery import modules_of
from campaigns.models import User
from campaigns.services.errors import NotFound
from campaigns.services.lab import study_inputs, unit_picks
from campaigns.services.lab.study_kinds import KINDS
from campaigns.web.forms import Form
from campaigns.web.lab.long_select import LongSelect
from rules.odds.simulation import MAX_SEED


@dataclass(frozen=True)
class StudyPage:
    """Its form is at the route `study-new`, given the kind. A query there fills the form in."""

    kind: str
    label: str
    blurb: str
    form: Callable[[User, Any], Any] | None
    """Takes the user and what was posted, if anything. None where the calculator is the form."""
    charts: Callable[[dict[str, Any], dict[str, Any]], dict[str, Any]]
    """From inputs and a result, which may be partial, to the context of `template`."""
    template: str
    """Part of the result's page, above the table of figures."""
    form_template: str
    """The fields of `form`, without the rulesets and the button."""
    tab: str = ""
    """A shorter label."""
    draft_field: str = "against"
    """Where its form takes the ruleset that is on trial."""
    circumstances: Callable[[dict[str, Any]], list[tuple[str, str]]] | None = None
    """From its inputs to the (label, value) of each setting, where it has no `attack` to give them."""
    offers_baseline: bool = True
    """False where stock 7th edition is already one side of the question."""


def pages() -> dict[str, StudyPage]:
    found = {m.PAGE.kind: m.PAGE for m in modules_of("campaigns.web.lab.studies") if hasattr(m, "PAGE")}
    return {kind: found[kind] for kind in KINDS}


class _Pick(forms.CharField, ABC):
    """Cleans to a file, ready for a study's inputs."""

    widget = LongSelect
    user: User
    noun: str

    def offer(self, user: User) -> None:
        self.user = user
        self.widget.choices = self.menu()

    @abstractmethod
    def menu(self) -> Any: ...

    @abstractmethod
    def file(self, key: str) -> dict[str, Any]: ...

    def clean(self, value: Any) -> Any:
        try:
            return self.file(super().clean(value))
        except NotFound:
            message = f"That {self.noun} is not in your armies or the starter armies. Pick another."
            raise forms.ValidationError(message) from None


class UnitPick(_Pick):
    noun = "unit"

    def __init__(self, label: str, side: int = 0) -> None:
        super().__init__(label=label, initial=unit_picks.FIRST_PICKS[side])

    def menu(self) -> Any:
        return unit_picks.menu(self.user)

    def file(self, key: str) -> dict[str, Any]:
        return study_inputs.unit_file(self.user, key)


class ArmyPick(_Pick):
    noun = "army"

    def __init__(self, label: str, side: int = 0) -> None:
        super().__init__(label=label)
        self.side = side

    def offer(self, user: User) -> None:
        """The player's own armies are picked to begin with, as they head the menu."""
        super().offer(user)
        self.initial = self.menu()[self.side][0]

    def menu(self) -> Any:
        return study_inputs.army_menu(self.user)

    def file(self, key: str) -> dict[str, Any]:
        return study_inputs.army_file(self.user, key)


def seed_field() -> forms.IntegerField:
    """Left blank, the seed is drawn when the study starts."""
    return forms.IntegerField(
        required=False,
        min_value=0,
        max_value=MAX_SEED,
        help_text="Optional. The same seed rolls the same dice.",
    )


class StudyForm(Form):
    def __init__(self, user: User, data: QueryDict | None = None) -> None:
        super().__init__(data)
        for field in self.fields.values():
            if isinstance(field, _Pick):
                field.offer(user)

    def inputs(self) -> dict[str, Any]:
        """Of a valid form. The kind and the ruleset are added to them."""
        return dict(self.cleaned_data)
