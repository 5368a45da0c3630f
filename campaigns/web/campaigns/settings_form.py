"""A campaign's Settings, of which saving changes only what its sender changed since the page was drawn."""

import hashlib
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, urlencode

import msgspec
from django import forms
from django.http import HttpRequest

from campaigns.services.campaigns import accepted_rules
from campaigns.services.campaigns.access import Seen
from campaigns.services.campaigns.founding import DETAILS
from rules.campaign.standings import TIE_BREAKS
from rules.core.ruleset import STANDARD

from .terms_form import KEEP, MAX_REASON, PLACES, TermsForm, rules_label

ORDER = "tie_break_1"
"""The tie-breaks are one setting, since half of one order and half of another is nobody's."""


def _digest(*values: Any) -> str:
    """Returns the same for values that differ only as a browser changes them: line ends and outer spaces."""
    texts = [("" if value is None else str(value)).strip().splitlines() for value in values]
    return hashlib.sha256(ascii(texts).encode()).hexdigest()[:16]


class SettingsForm(TermsForm):
    """To save it, build it from the campaign as it stands under the lock."""

    reason = forms.CharField(
        label="Why the change? (optional)",
        max_length=MAX_REASON,
        required=False,
        help_text="A change of rules or scoring goes into the campaign's log, with this reason.",
    )
    drop_accepted_rules = forms.BooleanField(
        required=False, label="If the ruleset changes, drop the proposed rules that were accepted"
    )
    drawn = forms.CharField(required=False, widget=forms.HiddenInput)
    """A digest of each setting as the page showed it."""

    def __init__(self, request: HttpRequest, seen: Seen) -> None:
        details = {name: getattr(seen.row, name) for name in DETAILS}
        super().__init__(request, seen.campaign.terms, ruleset=KEEP, **details)
        self.seen, self.untouched, self.clashes = seen, set[str](), list[str]()
        rules = self.fields["ruleset"]
        others = [choice for choice in rules.widget.choices if choice[0] != KEEP]
        rules.widget.choices = [(KEEP, f"Keep: {rules_label(seen)}"), *others]
        rules.help_text = "New rules apply from the next battle. Those already begun keep theirs."
        self.accepted = ", ".join(rule.name for rule in accepted_rules.in_force(seen))
        self.fields[
            "drop_accepted_rules"
        ].help_text = f"Otherwise these stay, and replace any rule of the same name: {self.accepted}."
        plain = (name for name in self.fields if name in self.initial and name not in ("ruleset", *PLACES))
        settings = {name: [name] for name in plain} | {ORDER: list(PLACES)}
        present = {key: _digest(*map(self.initial.get, names)) for key, names in settings.items()}
        present["ruleset"] = _digest(msgspec.json.encode(seen.campaign.terms.ruleset, order="sorted"))
        self.initial["drawn"] = urlencode(present)
        if self.is_bound:
            self._catch_up(settings, present)

    def _catch_up(self, settings: dict[str, list[str]], present: dict[str, str]) -> None:
        """Brings what was left alone up to date, and notes what two people changed in different ways."""
        drawn = present | dict(parse_qsl(self["drawn"].data or ""))
        data = {name: self[name].data for name in self.fields if name in self.data}
        for key, names in settings.items():
            typed = _digest(*map(self._typed, names))
            if typed == drawn[key]:
                self.untouched.update(names)
                data |= {name: self.initial.get(name) for name in names}
            elif present[key] not in (drawn[key], typed):
                self.clashes.append(key)
        if data.get("ruleset", KEEP) != KEEP and present["ruleset"] != drawn["ruleset"]:
            with suppress(forms.ValidationError):
                picked = self.fields["ruleset"].clean(data["ruleset"])
                if (picked.ruleset if picked else STANDARD) != self.seen.campaign.terms.ruleset:
                    self.clashes.append("ruleset")
        # Whoever is told of a clash has seen the present value, so their next save goes through.
        self.data = data | {"drawn": self.initial["drawn"]}

    def _typed(self, name: str) -> Any:
        with suppress(forms.ValidationError):
            return self.fields[name].to_python(self[name].data)
        return self[name].data

    def _present_in_words(self, key: str) -> str:
        if key == "ruleset":
            return f"the rules to “{rules_label(self.seen)}”"
        if key == ORDER:
            order = "; ".join(TIE_BREAKS[name] for name in self.seen.campaign.terms.scoring.tie_breaks)
            return f"the tie-breaks to “{order or 'None'}”"
        value = self.initial[key]
        shown = dict(getattr(self.fields[key], "choices", ())).get(value, value)
        return "this to a blank" if shown in (None, "") else f"this to “{shown}”"

    def clean(self) -> None:
        super().clean()
        for key in self.clashes:
            self._refused_with = 409
            self.add_error(
                key,
                f"While your page was open, someone changed {self._present_in_words(key)}. "
                "Save again to use yours instead.",
            )

    def changes(self) -> dict[str, Any]:
        """Returns what to give `founding.change`."""
        data = {name: value for name, value in self.campaign().items() if name not in self.untouched}
        return data | {name: self.cleaned_data[name] for name in ("reason", "drop_accepted_rules")}
