"""A campaign's details and terms as one form. Its limits are read from the terms' own types."""

from typing import Any

from django import forms
from django.http import HttpRequest
from msgspec import inspect, structs

from campaigns.services.campaigns.access import Seen
from campaigns.services.campaigns.founding import MAX_DESCRIPTION, time_zones
from campaigns.services.lab import rulesets
from rules.battle.commands import Text
from rules.campaign.standings import TIE_BREAKS
from rules.campaign.terms import PAIRINGS, Scoring, Terms
from rules.core.profiles import MAX_NAME
from rules.core.ruleset import STANDARD

from ..access import user_of
from ..forms import Form, post_of
from ..lab.ruleset_form import RulesetPick, number_field, parts_of

KEEP = "keep"
SCORES = {"win": "Win", "draw": "Draw", "loss": "Loss", "bye": "Bye", "forfeit": "Forfeit"}
PLACES = {f"tie_break_{n}": word for n, word in enumerate(("First", "Second", "Third", "Fourth", "Fifth"), 1)}
ATTRITION = ("recovers_on", "supply_per_game", "supply_per_win")
_PLAIN = ("pairing", "points_limit", "dice", "attrition", *ATTRITION)
_TERMS, _SCORING = parts_of(inspect.type_info(Terms)), parts_of(inspect.type_info(Scoring))
_REASON: Any = inspect.type_info(Text)
MAX_REASON: int = _REASON.max_length


def _zones() -> list[tuple[str, str]]:
    return [(zone, zone.replace("_", " ")) for zone in time_zones()]


def rules_label(seen: Seen) -> str:
    standard = seen.campaign.terms.ruleset == STANDARD
    return seen.row.ruleset_name or (rulesets.STANDARD_LABEL if standard else "House rules")


class _PickOrKeep(RulesetPick):
    """The present rules may be another organizer's, or deleted, so they are not picked by key."""

    def clean(self, value: Any) -> rulesets.Pick | None:
        return None if value == KEEP else super().clean(value)


class TermsForm(Form):
    name = forms.CharField(max_length=MAX_NAME)
    pairing = forms.ChoiceField(
        label="Who plays whom",
        choices=list(PAIRINGS.items()),
        widget=forms.RadioSelect,
        help_text="Swiss pairs players with similar scores. In a round robin everyone meets everyone. "
        "With challenges, players pick their own opponents.",
    )
    points_limit = number_field(
        _TERMS["points_limit"].types[0], required=False, widget=forms.NumberInput({"placeholder": "No limit"})
    )
    ruleset = _PickOrKeep()
    time_zone = forms.ChoiceField(choices=_zones, initial="UTC", help_text="Deadlines are in this zone.")
    public = forms.BooleanField(
        required=False, label="Public pages", help_text="Anyone can read them. Joining still needs the link."
    )
    attrition = forms.BooleanField(
        required=False, help_text="Casualties and damage carry into the next battle."
    )
    description = forms.CharField(
        label="A word for your players (optional)",
        max_length=MAX_DESCRIPTION,
        required=False,
        widget=forms.Textarea({"rows": 3}),
    )
    dice = forms.ChoiceField(
        choices=[("server", "The server's"), ("typed", "Real dice")], widget=forms.RadioSelect
    )
    recovers_on = number_field(_TERMS["recovers_on"], label="Recovery roll")
    supply_per_game = number_field(_TERMS["supply_per_game"], label="Supply for a game")
    supply_per_win = number_field(_TERMS["supply_per_win"], label="Extra for a win")

    def __init__(self, request: HttpRequest, terms: Terms, **initial: Any) -> None:
        initial |= {name: getattr(terms, name) for name in _PLAIN} | structs.asdict(terms.scoring)
        initial |= zip(PLACES, terms.scoring.tie_breaks, strict=False)
        super().__init__(post_of(request), initial=initial)
        for name, label in SCORES.items():
            self.fields[name] = number_field(_SCORING[name], label=label)
        for name, word in PLACES.items():
            choices = [("", "None"), *TIE_BREAKS.items()]
            self.fields[name] = forms.ChoiceField(label=f"{word} tie-break", choices=choices, required=False)
        RulesetPick.offer(self, user_of(request))

    def clean(self) -> None:
        used = set()
        for name in PLACES:
            if (chosen := self.cleaned_data.get(name)) and chosen in used:
                self.add_error(name, f"{TIE_BREAKS[chosen]} is already higher in the order.")
            used.add(chosen)

    def scores(self) -> list[forms.BoundField]:
        return [self[name] for name in SCORES]

    def tie_breaks(self) -> list[forms.BoundField]:
        return [self[name] for name in PLACES]

    def recovery(self) -> list[forms.BoundField]:
        return [self[name] for name in ATTRITION]

    def scoring_is_wrong(self) -> bool:
        return any(name in self.errors for name in (*SCORES, *PLACES))

    def extras_are_wrong(self) -> bool:
        return any(name in self.errors for name in ("description", "dice", *ATTRITION))

    def campaign(self) -> dict[str, Any]:
        """As `founding` takes it."""
        typed = self.cleaned_data
        data = {name: typed[name] for name in ("name", "description", "time_zone", "public", *_PLAIN)}
        order = [typed[name] for name in PLACES if typed[name]]
        data["scoring"] = {name: typed[name] for name in SCORES} | {"tie_breaks": order}
        if (key := self.data.get("ruleset", KEEP)) != KEEP:
            data["ruleset"] = key
        return data


class NewCampaignForm(TermsForm):
    play = forms.BooleanField(label="I am playing too", required=False, initial=True)

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request, Terms(), ruleset=request.GET.get("ruleset", ""))
        self.fields["name"].widget.attrs["autofocus"] = not self.is_bound
        self.fields["time_zone"].widget.attrs["data-guess-zone"] = not self.is_bound
