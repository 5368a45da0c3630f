"""The form that a matrix and a sweep share: how the attack is made, in the calculator's own fields."""

from typing import Any, ClassVar

from django import forms
from django.http import QueryDict

from campaigns.models import User

from ..scenario_form import attack_field
from .frame import StudyForm

LABELS = {"shoot": "Shoot", "strike": "Melee", "ram": "Ram"}
MATTERS = {
    "shoot": (
        "range",
        "visual_cover",
        "protective_cover",
        "under_marker",
        "moved",
        "gone_to_ground",
        "night_fighting",
    ),
    "strike": ("charged",),
    "ram": ("distance",),
}
Fields = list[forms.BoundField]


class SituationForm(StudyForm):
    kinds: ClassVar[tuple[str, ...]]
    side_names: ClassVar[tuple[str, str]]

    def __init__(self, user: User, data: QueryDict | None = None) -> None:
        super().__init__(user, data)
        choices = [(kind, LABELS[kind]) for kind in self.kinds]
        self.fields["attack"] = forms.ChoiceField(choices=choices, initial="shoot", widget=forms.RadioSelect)
        for name in ("facing", *(name for kind in self.kinds for name in MATTERS[kind])):
            self.fields[name] = attack_field(name, required=False)
        self.fields["charged"].initial = True
        self.fields["facing"].label = "Facing hit, on a vehicle"

    def attack_data(self) -> dict[str, Any]:
        """A box left empty takes the value that it began with."""
        kind = self.cleaned_data["attack"]
        given = {name: self.cleaned_data[name] for name in ("facing", *MATTERS[kind])}
        return {"kind": kind} | {
            name: self.fields[name].initial if value in (None, "") else value for name, value in given.items()
        }

    def sides(self) -> Fields:
        return [self[name] for name in self.side_names]

    def groups(self) -> list[tuple[str, Fields, Fields]]:
        """Each kind of attack, with its numbers and its switches."""

        def of_type(kind: str, widget: str) -> Fields:
            return [self[name] for name in MATTERS[kind] if self[name].widget_type == widget]

        return [(kind, of_type(kind, "number"), of_type(kind, "checkbox")) for kind in self.kinds]
