"""A player's armies: the list, adding one, and its unit cards."""

import json

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_POST, require_safe

from campaigns.models.army import Army
from campaigns.rosters.starters import STARTERS
from campaigns.services import armies
from rules.profiles import MAX_NAME
from rules.reading import army_data

from .access import signed_in, user_of
from .forms import Form


class UploadForm(Form):
    # No `accept` list: phones grey out any file whose ending they do not know, such as .rosz.
    file = forms.FileField(
        label="Roster or army file",
        help_text="A BattleScribe roster (.rosz or .ros), or an army file (JSON or TOML). "
        f"Up to {settings.MAX_UPLOAD_BYTES // 2**20} MB.",
        error_messages={"required": "Choose a file to upload."},
    )


class PasteForm(Form):
    text = forms.CharField(
        label="Army file",
        help_text="JSON or TOML. To see the layout, take a starter and download it.",
        strip=False,
        widget=forms.Textarea({"rows": 12, "spellcheck": "false", "autocapitalize": "none"}),
    )


class RenameForm(Form):
    name = forms.CharField(max_length=MAX_NAME)


@signed_in
@require_safe
def army_list(request: HttpRequest) -> HttpResponse:
    return render(
        request, "armies/list.html", {"armies": armies.owned_by(user_of(request)).defer("warnings")}
    )


@signed_in
def new_army(request: HttpRequest) -> HttpResponse:
    user, upload, paste = user_of(request), UploadForm(), PasteForm()
    if "text" in request.POST:
        paste = PasteForm(request.POST)
        if paste.is_valid():
            with paste.showing_refusals(on="text", source="This text"):
                return _added(request, armies.upload(user, "", paste.cleaned_data["text"].encode()))
    elif request.method == "POST":
        upload = UploadForm(request.POST, request.FILES)
        if upload.is_valid():
            file = upload.cleaned_data["file"]
            with upload.showing_refusals(on="file", source=file.name):
                return _added(request, armies.upload(user, file.name, file.read()))
    context = {"upload": upload, "paste": paste, "starters": STARTERS.items()}
    return render(request, "armies/new.html", context, status=max(upload.status, paste.status))


@signed_in
@require_POST
def take_starter(request: HttpRequest, slug: str) -> HttpResponse:
    return _added(request, armies.from_starter(user_of(request), slug))


def _added(request: HttpRequest, army: Army) -> HttpResponse:
    messages.success(request, f"Added {army.name} to your armies.")
    return redirect(army)


@signed_in
def army_page(request: HttpRequest, army_id: str) -> HttpResponse:
    user = user_of(request)
    army = armies.get(user, army_id)
    rename = RenameForm(request.POST if request.method == "POST" else None, initial={"name": army.name})
    if rename.is_valid():
        with rename.showing_refusals():
            return redirect(armies.rename(user, army_id, rename.cleaned_data["name"]))
    profile = army.profile()
    context = {
        "army": army,
        "profile": profile,
        "warnings": army.notices(),
        "incomplete": [
            (position, unit) for position, unit in enumerate(profile.units) if unit.missing_stats()
        ],
        "rename": rename,
    }
    return render(request, "armies/detail.html", context, status=rename.status)


@signed_in
@require_safe
def download(request: HttpRequest, army_id: str) -> HttpResponse:
    army = armies.get(user_of(request), army_id)
    text = json.dumps(army_data(army.profile()), indent=2, ensure_ascii=False) + "\n"
    filename = f"{slugify(army.name, allow_unicode=True)[:60] or 'army'}.json"
    headers = {"Content-Disposition": content_disposition_header(True, filename)}
    return HttpResponse(text, content_type="application/json", headers=headers)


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
    path("armies/<str:army_id>/download/", download, name="army-download"),
    path("armies/<str:army_id>/delete/", delete, name="army-delete"),
]
