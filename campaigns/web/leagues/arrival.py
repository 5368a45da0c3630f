"""Importing a campaign that another server exported."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from campaigns.services.errors import Conflict
from campaigns.services.leagues import imports
from campaigns.services.leagues.unpacking import MAX_BYTES, MEGABYTE

from ..access import signed_in, user_of
from ..forms import Form
from .frame import reads_and_posts


class ImportForm(Form):
    file = forms.FileField(
        label="Exported campaign",
        help_text=f"The .jsonl file, as it is or gzipped. Up to {MAX_BYTES // MEGABYTE} MB.",
    )


@signed_in
@reads_and_posts
def import_campaign(request: HttpRequest) -> HttpResponse:
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    status = None
    if form.is_valid():
        file = form.cleaned_data["file"]
        with form.showing_refusals(on="file", source=file.name):
            try:
                seen = imports.take_in(user_of(request), file)
            except Conflict as error:
                status = error.status
                form.add_error("file", error.message)
            else:
                messages.success(request, f"{seen.row} is imported. Now hand each seat to its player.")
                return redirect("campaign-players", seen.id)
    return render(request, "leagues/import.html", {"form": form}, status=status or form.status)


import_campaign.__dict__["max_upload"] = MAX_BYTES

urlpatterns = [path("campaigns/import/", import_campaign, name="campaign-import")]
