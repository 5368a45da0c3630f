"""A whole ruleset as one form. Its limits are read from the ruleset's own types."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.http import QueryDict
from msgspec import inspect

from campaigns.models import User
from campaigns.models.ruleset import MAX_RULESET_NAME, MAX_VERSION_NOTE
from campaigns.services.errors import NotFound
from campaigns.services.lab import rulesets
from campaigns.services.lab.house_rules import OPTIONS, TABLES, RulesetTable
from rules.core.conversion import name_key
from rules.core.profiles import MAX_NAME
from rules.core.ruleset import MAX_TABLE_ROWS, STANDARD, Ruleset
from rules.errors import BadInput
from rules.reading import read_ruleset, ruleset_data
from rules.system.systems import check_for_play

from ..forms import Form

SPARE_ROWS = 2
MORE_ROWS = 5
NOT_YOURS = "That ruleset is not one of yours, or has been deleted. Pick another."


def parts_of(shape: Any) -> dict[str, Any]:
    return {field.name: field.type for field in shape.fields}


_SHAPES = parts_of(inspect.type_info(Ruleset))


def number_field(shape: Any, **options: Any) -> forms.IntegerField:
    wrong = f"Give a whole number from {shape.ge} to {shape.le:,}."
    errors = dict.fromkeys(("required", "invalid", "min_value", "max_value"), wrong)
    return forms.IntegerField(min_value=shape.ge, max_value=shape.le, error_messages=errors, **options)


def option_field(name: str, *, explained: bool = True) -> forms.Field:
    option, standard = OPTIONS[name], getattr(STANDARD, name)
    words: dict[str, Any] = {"label": option.label, "help_text": option.help if explained else ""}
    if option.choices:
        return forms.ChoiceField(choices=list(option.choices.items()), initial=standard, **words)
    if isinstance(standard, bool):
        return forms.BooleanField(required=False, **words)
    return number_field(_SHAPES[name], initial=standard, **words)


class RulesetPick(forms.Field):
    """A form's `ruleset` menu. It cleans to what was picked, or to None for the standard rules."""

    picked: rulesets.Pick | None = None
    refusal = NOT_YOURS

    def __init__(self) -> None:
        super().__init__(label="Rules", required=False, widget=forms.Select)

    @staticmethod
    def offer(form: Form, user: User | None, *, lab: bool = False) -> None:
        """A link may name an older version, which then joins the menu. Only the lab lists baselines."""
        field, key = form.fields["ruleset"], form["ruleset"].value()
        menu = dict(rulesets.lab_menu(user) if lab or user is None else rulesets.menu(user))
        assert isinstance(field, RulesetPick)
        if key:
            try:
                field.picked = rulesets.pick(user, key)
                if not lab:
                    check_for_play(field.picked.ruleset)
            except NotFound:
                pass
            except BadInput as error:
                field.picked, field.refusal = None, f"{error.message}."
            menu.setdefault(key, field.picked.label if field.picked else "Pick a ruleset")
        field.widget.choices = list(menu.items())

    def clean(self, value: Any) -> rulesets.Pick | None:
        if value and self.picked is None:
            raise forms.ValidationError(self.refusal)
        return self.picked


@dataclass
class Section:
    name: str
    table: RulesetTable
    rows: list[list[forms.BoundField]]
    is_open: bool


class RulesetForm(Form):
    """Fields are called `hull_points`, `distances-move` and, in rows that players name, `terrain-0-name`."""

    name = forms.CharField(max_length=MAX_RULESET_NAME)
    note = forms.CharField(
        label="Note on this version (optional)", max_length=MAX_VERSION_NOTE, required=False
    )
    based_on = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def __init__(self, posted: QueryDict | None, start: Ruleset, **initial: Any) -> None:
        """Asking for more rows saves nothing: the form comes back unbound, with what was typed."""
        self.more = posted.get("more") if posted is not None else None
        self.start = ruleset_data(start)
        super().__init__(None if posted is None or self.more else posted.copy(), initial=initial)
        self.rows: dict[str, list[list[str]]] = {}
        for name in OPTIONS:
            self.fields[name] = option_field(name)
            self.initial[name] = self.start[name]
        self.fields["system"].required = False  # A page from before there was a choice does not send one.
        for name, table in TABLES.items():
            if table.rows:
                self._fixed_rows(name, table.rows)
            else:
                self._named_rows(name, table, posted)
        if posted is not None and self.more:
            self.initial = {name: posted.get(name, "") for name in self.fields}

    def _fixed_rows(self, name: str, labels: dict[str, str]) -> None:
        shape = _SHAPES[name]
        self.rows[name] = [[f"{name}-{key}"] for key in labels]
        for key, label in labels.items():
            limits = shape.value_type if isinstance(shape, inspect.DictType) else parts_of(shape)[key]
            self.fields[f"{name}-{key}"] = number_field(limits, label=label, initial=self.start[name][key])

    def _named_rows(self, name: str, table: RulesetTable, posted: QueryDict | None) -> None:
        value = _SHAPES[name].value_type
        numbers = parts_of(value) if isinstance(value, inspect.StructType) else {"value": value}
        count = len(self.start[name]) + SPARE_ROWS
        if posted is not None:
            count = sum(f"{name}-{row}-name" in posted for row in range(MAX_TABLE_ROWS))
            count += MORE_ROWS * (self.more == name)
        self.rows[name] = []
        for row in range(min(count, MAX_TABLE_ROWS)):
            cells = {f"{name}-{row}-name": forms.CharField(max_length=MAX_NAME, required=False)} | {
                f"{name}-{row}-{part}": number_field(limits, required=False)
                for part, limits in numbers.items()
            }
            for field, heading in zip(cells.values(), table.columns, strict=True):
                field.label = field.widget.attrs["aria-label"] = f"{table.label}, row {row + 1}: {heading}"
            cells[f"{name}-{row}-name"].widget.attrs["list"] = f"{name}-names"
            self.fields.update(cells)
            self.rows[name].append(list(cells))
        for keys, (key, given) in zip(self.rows[name], self.start[name].items(), strict=False):
            values = given.values() if isinstance(given, dict) else [given]
            self.initial.update(zip(keys, [key, *values], strict=True))

    def clean(self) -> None:
        self.options = {name: self.cleaned_data.get(name) for name in OPTIONS}
        self.options["system"] = self.options["system"] or self.start["system"]
        for name, table in TABLES.items():
            self.options[name] = (
                {key: self.cleaned_data.get(f"{name}-{key}") for key in table.rows}
                if table.rows
                else self._clean_rows(name)
            )

    def _clean_rows(self, table: str) -> dict[str, Any]:
        rows: dict[str, Any] = {}
        seen = set()
        for place, (first, *rest) in enumerate(self.rows[table]):
            if any(key in self.errors for key in (first, *rest)):
                continue
            name = self.cleaned_data[first]
            numbers = {key.rpartition("-")[2]: self.cleaned_data[key] for key in rest}
            given = {part: number for part, number in numbers.items() if number is not None}
            if not name:
                # Clearing a name removes its row, but a number in a new row is a name forgotten.
                if given and place >= len(self.start[table]):
                    self.add_error(first, "Give this row a name, or clear its number.")
            elif name_key(name) in seen:
                self.add_error(first, f"{name} is already in this table.")
            elif not given:
                self.add_error(rest[0], f"Give {name} a number.")
            else:
                seen.add(name_key(name))
                rows[name] = given.get("value", given)
        return rows

    def ruleset(self) -> Ruleset:
        """Taught rules have a form of their own, and stay as they were."""
        return read_ruleset(self.options | {"special_rules": self.start["special_rules"]})

    def option_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in OPTIONS]

    def sections(self) -> list[Section]:
        standard, sections = ruleset_data(STANDARD), []
        for name, table in TABLES.items():
            rows = [[self[key] for key in keys] for keys in self.rows[name]]
            wrong = any(field.errors for row in rows for field in row)
            changed = self.start[name] != standard[name]
            sections.append(Section(name, table, rows, wrong or changed or self.more == name))
        return sections
