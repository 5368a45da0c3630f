"""A player's armies: the list, adding one, and its unit cards."""

from typing import Any
from urllib.parse import urlencode

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST, require_safe

from campaigns.models.army import Army, whole
from campaigns.rosters.exports import FORMATS
from campaigns.rosters.gaps import low_total_warning
from campaigns.rosters.starters import STARTERS
from campaigns.services.armies import armies
from campaigns.services.lab import rule_lookups, rulesets
from rules.core.profiles import MAX_NAME, MAX_POINTS
from rules.core.ruleset import STANDARD
from rules.rulebook import Rulebook

from ..access import next_page, signed_in, user_of
from ..campaigns.duties import enrolments
from ..forms import Form, UploadForm, post_of
from ..lab.teaching.origins import ruleset_in


class PasteForm(Form):
    text = forms.CharField(
        label="Army file",
        help_text="JSON, TOML, or cells copied from a spreadsheet. The templates show the layout.",
        strip=False,
        widget=forms.Textarea({"rows": 12, "spellcheck": "false", "autocapitalize": "none"}),
    )


class NameForm(Form):
    name = forms.CharField(max_length=MAX_NAME)


class HeadingForm(NameForm):
    points = forms.FloatField(
        label="Total points",
        required=False,
        min_value=0,
        max_value=MAX_POINTS,
        show_hidden_initial=True,
        help_text="Leave it empty to add up the units.",
    )


@signed_in
@require_safe
def army_list(request: HttpRequest) -> HttpResponse:
    return render(
        request, "armies/list.html", {"armies": armies.owned_by(user_of(request)).defer("warnings")}
    )


def _upload_form(request: HttpRequest | None) -> UploadForm:
    kinds = (
        "A BattleScribe roster (.rosz or .ros), a spreadsheet (xlsx, CSV or TSV) "
        "or an army file (JSON or TOML)."
    )
    return UploadForm(request, "Roster or army file", kinds, settings.MAX_UPLOAD_BYTES)


@signed_in
def new_army(request: HttpRequest) -> HttpResponse:
    user, upload, paste, blank = user_of(request), _upload_form(None), PasteForm(), NameForm()
    if "text" in request.POST:
        paste = PasteForm(request.POST)
        if paste.is_valid():
            with paste.showing_refusals(on="text", source="This text"):
                return _added(
                    request,
                    armies.upload(user, "", paste.cleaned_data["text"].encode("utf-8-sig")),
                    review=True,
                )
    elif "name" in request.POST:
        blank = NameForm(request.POST)
        if blank.is_valid():
            with blank.showing_refusals():
                return _added(request, armies.blank(user, blank.cleaned_data["name"]))
    elif request.method == "POST":
        upload = _upload_form(request)
        if upload.is_valid():
            file = upload.cleaned_data["file"]
            with upload.showing_refusals(on="file", source=file.name):
                return _added(request, armies.upload(user, file.name, file.read()), review=True)
    context = {
        "upload": upload,
        "paste": paste,
        "blank": blank,
        "formats": FORMATS,
        "starters": STARTERS.items(),
        "next": next_page(request),
    }
    return render(request, "armies/new.html", context, status=max(upload.status, paste.status, blank.status))


@signed_in
@require_POST
def take_starter(request: HttpRequest, slug: str) -> HttpResponse:
    return _added(request, armies.from_starter(user_of(request), slug))


def _added(request: HttpRequest, army: Army, *, review: bool = False) -> HttpResponse:
    messages.success(request, f"Added {army.name} to your armies.")
    if army.unit_count and (battle := next_page(request)):
        return redirect(f"{reverse('army-review', args=[army.pk])}?{urlencode({'next': battle})}")
    return redirect("army-review" if review else "army", army.pk)


@signed_in
def army_page(request: HttpRequest, army_id: str) -> HttpResponse:
    user = user_of(request)
    army = armies.get(user, army_id)
    stated = {"name": army.name, "points": None if army.points is None else whole(army.points)}
    heading = HeadingForm(post_of(request), initial=stated)
    if heading.is_valid():
        with heading.showing_refusals():
            # Only what was altered: the total may have moved since this page was drawn.
            altered = {name: heading.cleaned_data[name] for name in heading.changed_data}
            return redirect(armies.amend(user, army_id, **altered))
    units = [(row, row.profile()) for row in army.units.all()]
    context = {
        "army": army,
        "units": units,
        "spare_points": round(army.total_points - sum(unit.points or 0 for _, unit in units), 2),
        "low_total_warning": low_total_warning(army.profile()),
        "heading": heading,
        "duties": enrolments(user, army.pk) if units else [],
        "formats": FORMATS,
    }
    context |= _special_rules(request, army)
    return render(request, "armies/detail.html", context, status=heading.status)


def _special_rules(request: HttpRequest, army: Army) -> dict[str, Any]:
    """Returns the army's rules under the chosen ruleset, and the menu that chooses it."""
    one = ruleset_in(request)
    ruleset, key = (one.ruleset, one.key) if one else (STANDARD, "")
    rules = rule_lookups.of_army(army, ruleset)
    return {
        "rules": rules,
        "unknown": sum(rule.status == "unknown" for rule in rules),
        "rulebook": Rulebook.of(ruleset),
        "ruleset_key": key,
        "rulesets": list((dict(rulesets.menu(user_of(request))) | ({key: one.label} if one else {})).items()),
        "rule_url": f"{reverse('army-rule', args=[army.pk])}?ruleset={one.saved_id if one else ''}&name=",
    }


@signed_in
@require_POST
def copy(request: HttpRequest, army_id: str) -> HttpResponse:
    return _added(request, armies.copy(user_of(request), army_id))


@signed_in
@require_POST
def delete(request: HttpRequest, army_id: str) -> HttpResponse:
    armies.delete(user_of(request), army_id)
    messages.success(request, "The army is deleted.")
    return redirect("armies")


urlpatterns = [
    path("armies/", army_list, name="armies"),
    path("armies/new/", new_army, name="army-new"),
    path("armies/starters/<slug:slug>/", take_starter, name="army-starter"),
    path("armies/<str:army_id>/", army_page, name="army"),
    path("armies/<str:army_id>/copy/", copy, name="army-copy"),
    path("armies/<str:army_id>/delete/", delete, name="army-delete"),
]
