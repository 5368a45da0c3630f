"""A player's rulesets: the list, the form, each version, and the one that a battle has pinned."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST, require_safe
from msgspec.structs import replace

from campaigns.http.downloads import attachment
from campaigns.http.statuses import status_of
from campaigns.models.ruleset import MAX_RULESET_NAME, RulesetVersion
from campaigns.narration.rule_words import rule_in_words
from campaigns.services.battles import battles
from campaigns.services.campaigns import access
from campaigns.services.errors import Conflict
from campaigns.services.lab import house_rules, rulesets, unit_picks
from rules.core.ruleset import STANDARD, Ruleset
from rules.reading import ruleset_data
from rules.system.systems import is_baseline

from ..access import signed_in, user_of, viewer_of, watching
from ..forms import UploadForm, post_of
from .ruleset_form import RulesetForm


def _version(request: HttpRequest, ruleset_id: str) -> RulesetVersion:
    number = request.GET.get("version")
    return rulesets.by_key(user_of(request), f"{ruleset_id}.{number}" if number else ruleset_id)


def in_words(ruleset: Ruleset) -> dict[str, Any]:
    data = ruleset_data(ruleset)
    return {
        "from_standard": house_rules.changes(STANDARD, ruleset),
        "options": [
            (option, house_rules.option_in_words(name, data[name]))
            for name, option in house_rules.OPTIONS.items()
        ],
        "tables": [
            (table, list(house_rules.rows_in_words(name, data[name]).items()))
            for name, table in house_rules.TABLES.items()
        ],
    }


def _saved(request: HttpRequest, one: RulesetVersion, to: str | None = None) -> HttpResponse:
    messages.success(request, f"Saved {one.label}.")
    return redirect(to or one.saved)


def _form_page(
    request: HttpRequest, form: RulesetForm, one: RulesetVersion | None, status: int
) -> HttpResponse:
    """An override only works on the exact name, so its boxes suggest names that are in use."""
    armour, weapons = unit_picks.wargear(user_of(request))
    names = {"av_overrides": armour, "av_by_name": armour, "pen_overrides": weapons, "terrain": []}
    return render(
        request, "lab/rulesets/form.html", {"form": form, "one": one, "names": names}, status=status
    )


@signed_in
def ruleset_list(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    upload = UploadForm(
        request, "Ruleset file", "JSON, as downloaded from any Fluffhammer.", rulesets.MAX_FILE_BYTES
    )
    if upload.is_valid():
        file = upload.cleaned_data["file"]
        with upload.showing_refusals(on="file", source=file.name):
            return _saved(request, rulesets.upload(user, file.name, file.read(rulesets.MAX_FILE_BYTES + 1)))
    context = {"rulesets": rulesets.owned_by(user), "upload": upload}
    return render(request, "lab/rulesets/list.html", context, status=upload.status)


@signed_in
def new(request: HttpRequest) -> HttpResponse:
    """From the standard rules, or from those of the campaign that the address names, to re-price it."""
    posted, campaign = post_of(request), request.GET.get("campaign")
    if campaign:
        seen = access.get(user_of(request), campaign)
        name = f"Draft for {seen.row.name}"[:MAX_RULESET_NAME]
        form = RulesetForm(posted, seen.campaign.terms.ruleset, name=name)
    else:
        form = RulesetForm(posted, STANDARD)
    if form.is_valid():
        name, note = form.cleaned_data["name"], form.cleaned_data["note"]
        with form.showing_refusals():
            one = rulesets.create(user_of(request), name, form.ruleset(), note)
            to = (
                campaign and f"{reverse('study-new', args=['reprice'])}?campaign={campaign}&ruleset={one.key}"
            )
            return _saved(request, one, to)
    return _form_page(request, form, None, form.status)


@signed_in
def edit(request: HttpRequest, ruleset_id: str) -> HttpResponse:
    user, one = user_of(request), _version(request, ruleset_id)
    posted = post_of(request)
    form = RulesetForm(posted, one.ruleset, name=one.saved.name, based_on=one.saved.latest)
    if form.is_valid():
        name, note, based_on = (form.cleaned_data[key] for key in ("name", "note", "based_on"))
        try:
            with form.showing_refusals():
                return _saved(request, rulesets.save(user, ruleset_id, name, form.ruleset(), note, based_on))
        except Conflict as conflict:
            form.add_error(
                None, f"{conflict.message} Save again to make yours the newest. Both versions will be kept."
            )
            form.data = {**request.POST.dict(), "based_on": one.saved.latest}
            return _form_page(request, form, one, status_of(conflict))
    return _form_page(request, form, one, form.status)


@signed_in
@require_safe
def detail(request: HttpRequest, ruleset_id: str) -> HttpResponse:
    one = _version(request, ruleset_id)
    history = rulesets.history(user_of(request), ruleset_id)
    context = {"one": one, "changes": rulesets.changes_in(one), "history": history} | in_words(one.ruleset)
    context["override_notes"] = unit_picks.override_notes_for(user_of(request), one.ruleset)
    context["playable"] = not is_baseline(one.ruleset)
    if one.number == one.saved.latest:
        # These have a list of their own, from which they are edited.
        context["taught"] = [(rule.name, rule_in_words(rule)) for rule in one.ruleset.special_rules]
        context["from_standard"] = house_rules.changes(STANDARD, replace(one.ruleset, special_rules=()))
    return render(request, "lab/rulesets/detail.html", context)


@signed_in
@require_safe
def download(request: HttpRequest, ruleset_id: str) -> HttpResponse:
    one = _version(request, ruleset_id)
    return attachment(
        rulesets.as_file(one), "application/json", f"{one.saved.name[:50]} v{one.number}", "json"
    )


@signed_in
@require_POST
def copy(request: HttpRequest, ruleset_id: str) -> HttpResponse:
    one = _version(request, ruleset_id)
    return _saved(request, rulesets.copy(user_of(request), one.saved.pk, one.number))


@signed_in
@require_POST
def delete(request: HttpRequest, ruleset_id: str) -> HttpResponse:
    rulesets.delete(user_of(request), ruleset_id)
    messages.success(request, "The ruleset is deleted.")
    return redirect("rulesets")


def _pinned(request: HttpRequest, listing: battles.BattleListing, back: str) -> HttpResponse:
    ruleset, label = rulesets.of_battle(listing)
    context: dict[str, Any] = {"label": label, "listing": listing, "back": back}
    context["override_notes"] = rulesets.override_notes_of(listing)
    context["on_earlier_rules"] = rulesets.is_on_earlier_rules(listing)
    context["agreed"] = [(rule.name, rule_in_words(rule)) for rule in rulesets.agreed_in(listing)]
    return render(request, "lab/rulesets/pinned.html", context | in_words(ruleset))


@watching
@require_safe
def battle_rules(request: HttpRequest, battle_id: str) -> HttpResponse:
    listing = battles.listing_of(viewer_of(request), battle_id)
    return _pinned(request, listing, listing.row.get_absolute_url())


@signed_in
@require_safe
def invitation_rules(request: HttpRequest, token: str) -> HttpResponse:
    return _pinned(request, battles.invitation(user_of(request), token), reverse("battle-join", args=[token]))


urlpatterns = [
    path("rules/sets/", ruleset_list, name="rulesets"),
    path("rules/sets/new/", new, name="ruleset-new"),
    path("rules/sets/<str:ruleset_id>/", detail, name="ruleset"),
    path("rules/sets/<str:ruleset_id>/edit/", edit, name="ruleset-edit"),
    path("rules/sets/<str:ruleset_id>/export/json/", download, name="ruleset-download"),
    path("rules/sets/<str:ruleset_id>/copy/", copy, name="ruleset-copy"),
    path("rules/sets/<str:ruleset_id>/delete/", delete, name="ruleset-delete"),
    path("battles/<str:battle_id>/ruleset/", battle_rules, name="battle-rules"),
    path("join/<str:token>/ruleset/", invitation_rules, name="battle-join-rules"),
]
