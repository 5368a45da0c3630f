"""Importing a campaign that another server exported."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from campaigns.http.statuses import status_of
from campaigns.services.campaigns import imports
from campaigns.services.campaigns.unpacking import MAX_BYTES
from campaigns.services.errors import Conflict

from ..access import signed_in, uploads_up_to, user_of
from ..forms import UploadForm
from .frame import reads_and_posts


@signed_in
@reads_and_posts
@uploads_up_to(MAX_BYTES)
def import_campaign(request: HttpRequest) -> HttpResponse:
    kinds = "Its archive (.zip), which has its pictures too, or its log (.jsonl, or gzipped)."
    form = UploadForm(request, "Exported campaign", kinds, MAX_BYTES)
    status = None
    if form.is_valid():
        file = form.cleaned_data["file"]
        with form.showing_refusals(on="file", source=file.name):
            try:
                seen = imports.take_in(user_of(request), file)
            except Conflict as error:
                status = status_of(error)
                form.add_error("file", error.message)
            else:
                messages.success(request, f"{seen.row} is imported. Send each player their seat's link.")
                for warning in seen.warnings:
                    messages.warning(request, warning)
                return redirect("campaign-players", seen.id)
    return render(request, "campaigns/import.html", {"form": form}, status=status or form.status)


urlpatterns = [path("campaigns/import/", import_campaign, name="campaign-import")]
