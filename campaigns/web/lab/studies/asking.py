"""The form of every kind of study, with its choice of one ruleset or two."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_http_methods, require_safe

from campaigns.http.statuses import status_of
from campaigns.models import User
from campaigns.services.errors import NotFound, TooMany
from campaigns.services.lab import rulesets, studies
from campaigns.services.lab.study_kinds import COMPARE, REPRICE
from campaigns.web.access import signed_in, user_of
from campaigns.web.forms import Form
from rules.core.ruleset import STANDARD
from rules.errors import BadInput

from ..ruleset_form import NOT_YOURS, RulesetPick
from .frame import pages

STANDARD_KEY = "standard"


class AgainstForm(Form):
    against = forms.CharField(label="Compare with", required=False, widget=forms.Select)

    def __init__(self, user: User | None, data: QueryDict | None) -> None:
        super().__init__(data)
        _, baseline, *self.saved = rulesets.lab_menu(user)
        self.user = user
        menu = {"": "No comparison", STANDARD_KEY: rulesets.STANDARD_LABEL, **dict([baseline, *self.saved])}
        if (key := self["against"].value()) and key not in menu:
            menu[key] = self._label(key) or "Pick a ruleset"
        self.fields["against"].widget.choices = list(menu.items())

    def _label(self, key: str) -> str:
        try:
            return rulesets.pick(self.user, key).label
        except NotFound:
            return ""

    def clean_against(self) -> str:
        key: str = self.cleaned_data["against"]
        if key not in ("", STANDARD_KEY) and not self._label(key):
            raise forms.ValidationError(NOT_YOURS)
        return key

    def asking(self, inputs: dict[str, Any], ruleset: object, *, is_draft: bool = False) -> dict[str, Any]:
        """The study under that ruleset, or its comparison if one was picked.

        That goes from the plainer rules to the less plain, and always towards a ruleset that `is_draft`.
        """
        against = self.cleaned_data["against"]
        if not against:
            return inputs | {"ruleset": ruleset}
        pair = [ruleset, None if against == STANDARD_KEY else against]
        before, after = pair[::-1] if is_draft else sorted(pair, key=self._distance)
        return {"kind": COMPARE, "study": inputs, "before": before, "after": after}

    def _distance(self, choice: object) -> int:
        """Stock 7th edition comes before the standard rules, and they before any house rules."""
        plain = [rulesets.BASELINE.ruleset, STANDARD]
        if choice and isinstance(choice, str):
            return 0 if choice == rulesets.BASELINE.key else len(plain)
        ruleset = rulesets.read_options(choice or {})
        return plain.index(ruleset) if ruleset in plain else len(plain)


class RulesForm(AgainstForm):
    ruleset = RulesetPick()

    def __init__(self, user: User, data: QueryDict | None) -> None:
        super().__init__(user, data)
        RulesetPick.offer(self, user, lab=True)

    def ask_for_draft(self) -> None:
        """Without a second ruleset, the draft is still compared: with the rules that were played."""
        self["ruleset"].label, self["against"].label = "To this draft", "From"
        menu = self.fields["against"].widget
        menu.choices = [("", "The rules that were played"), *menu.choices[1:]]
        self.is_for_draft = True

    def leave_out_baseline(self) -> None:
        for field in self.fields.values():
            field.widget.choices = [one for one in field.widget.choices if one[0] != rulesets.BASELINE.key]


@signed_in
@require_http_methods(["GET", "HEAD", "POST"])
def new_study(request: HttpRequest, kind: str) -> HttpResponse:
    user, page, posted = user_of(request), pages().get(kind), request.method == "POST"
    if page is None:
        raise NotFound("The lab has no such kind of study.")
    if page.form is None:
        return redirect(f"{reverse('lab')}?{request.GET.urlencode()}")
    given = request.POST if posted else request.GET
    form = page.form(user, given if posted or "again" in given else None)
    picks = given.copy()
    if page.draft_field == "ruleset" and not posted and "ruleset" not in given:
        # Such a study is itself a comparison, and the standard rules would mostly answer "no change".
        picks["ruleset"] = _last_saved(user)
    rules = RulesForm(user, picks)
    if page.kind == REPRICE:
        rules.ask_for_draft()
    if not page.offers_baseline:
        rules.leave_out_baseline()
    for name in given.keys() & form.fields.keys():
        many = isinstance(form.fields[name], forms.MultipleChoiceField)
        form.initial[name] = given.getlist(name) if many else given[name]
    status = 400 if posted else 200
    if posted and form.is_valid() and rules.is_valid():
        query = given.copy()
        query.pop("csrfmiddlewaretoken", None)
        try:
            is_draft = page.kind == REPRICE
            inputs = rules.asking(form.inputs() | {"kind": kind}, given.get("ruleset"), is_draft=is_draft)
            return redirect("study", studies.start(user, inputs, query.urlencode()).pk)
        except BadInput as error:
            _place(error, form)
        except TooMany as error:
            form.add_error(None, error.message)
            status = status_of(error)
    context = {"study": page, "kind": kind, "form": form, "rules": rules}
    return render(request, "lab/studies/new.html", context, status=status)


def _last_saved(user: User) -> str:
    newest = rulesets.owned_by(user).values_list("pk", flat=True).first()
    return rulesets.by_key(user, newest).key if newest else ""


def _place(error: BadInput, form: Form) -> None:
    """On the field that is named at either end of the error's path, if there is one."""
    place = error.field.removeprefix("study").removeprefix(".")
    last, first = place.rpartition(".")[2], place.partition(".")[0]
    with form.showing_refusals(on=first if last not in form.fields and first in form.fields else None):
        cut = len(error.field) - len(place)
        names = {path[cut:]: name for path, name in error.names.items()}
        raise BadInput(last if last in form.fields else place, error.message, names)


@signed_in
@require_safe
def compare(request: HttpRequest) -> HttpResponse:
    """Of the ruleset that the address names, or else the last saved."""
    user = user_of(request)
    context: dict[str, Any] = {"kinds": pages().values()}
    if key := request.GET.get("ruleset") or _last_saved(user):
        draft = rulesets.pick(user, key)
        context |= {"key": draft.key, "label": draft.label}
    return render(request, "lab/studies/compare.html", context)


urlpatterns = [
    path("lab/compare/", compare, name="lab-compare"),
    path("lab/studies/new/<str:kind>/", new_study, name="study-new"),
]
