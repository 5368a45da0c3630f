"""The armoury: searching it, and loading catalogues into it."""

import msgspec
from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe
from django.views.decorators.vary import vary_on_headers

from campaigns.services.armies import armoury
from campaigns.templatetags.units import weapon_row
from rules.core.profiles import MAX_NAME, Model, Unit, Weapon

from ..access import signed_in, user_of
from ..forms import Form, UploadForm

SHOWN = 24


def _upload_form(request: HttpRequest) -> UploadForm:
    kinds = "A BattleScribe .cat, .catz or .gst. Common weapons, such as the boltgun, are in the .gst."
    return UploadForm(request, "Catalogue file", kinds, settings.MAX_UPLOAD_BYTES)


class SearchForm(Form):
    q = forms.CharField(
        label="Search by name",
        required=False,
        max_length=MAX_NAME,
        widget=forms.SearchInput({"autocomplete": "off", "autocapitalize": "none"}),
    )
    kind = forms.ChoiceField(
        label="Show",
        required=False,
        choices=[("", "All"), ("model", "Models"), ("weapon", "Weapons")],
        widget=forms.RadioSelect,
    )


@signed_in
@vary_on_headers("HX-Request")
def armoury_page(request: HttpRequest) -> HttpResponse:
    user, upload = user_of(request), _upload_form(request)
    if upload.is_valid():
        file = upload.cleaned_data["file"]
        with upload.showing_refusals(on="file", source=file.name):
            loaded = armoury.load(user, file.name, file.read())
            messages.success(request, f"Loaded {loaded.name} into your armoury.")
            return redirect(loaded)
    search = SearchForm({"kind": "", **request.GET.dict()})
    found = []
    if search.is_valid():
        found = armoury.search(user, search.cleaned_data["q"], search.cleaned_data["kind"], SHOWN + 1)
    context = {
        "upload": upload,
        "search": search,
        "models": [(it, _unit(it)) for it in found[:SHOWN] if it.kind == "model"],
        "weapons": [
            weapon_row(msgspec.convert(it.data, Weapon), it.source)
            for it in found[:SHOWN]
            if it.kind == "weapon"
        ],
        "more": len(found) > SHOWN,
        "count": len(found[:SHOWN]),
        "catalogues": armoury.catalogues(user).defer("left_out", "guesses"),
        "most": armoury.MAX_CATALOGUES,
    }
    template = (
        "armies/armoury/results.html" if "HX-Request" in request.headers else "armies/armoury/search.html"
    )
    return render(request, template, context, status=max(upload.status, search.status))


def _unit(entry: armoury.ArmouryItem) -> Unit:
    model = msgspec.convert(entry.data, Model)
    return Unit(name=entry.name, type=entry.unit_type or "infantry", models=(model,))


@signed_in
@require_safe
def catalogue_page(request: HttpRequest, catalogue_id: str) -> HttpResponse:
    catalogue = armoury.catalogue(user_of(request), catalogue_id)
    return render(request, "armies/armoury/catalogue.html", {"catalogue": catalogue})


@signed_in
@require_POST
def delete(request: HttpRequest, catalogue_id: str) -> HttpResponse:
    armoury.delete(user_of(request), catalogue_id)
    messages.success(request, "The catalogue is removed. Your armies keep what they took from it.")
    return redirect("armoury")


urlpatterns = [
    path("armoury/", armoury_page, name="armoury"),
    path("armoury/<str:catalogue_id>/", catalogue_page, name="catalogue"),
    path("armoury/<str:catalogue_id>/delete/", delete, name="catalogue-delete"),
]
