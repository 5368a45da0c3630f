"""The built-in missions and an account's own: the list, each one's page, and writing one."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST, require_safe
from msgspec.structs import replace

from campaigns.http.downloads import attachment
from campaigns.narration.faults import fault_in_words
from campaigns.services.battles import battles
from campaigns.services.missions import in_battles, missions, taught_rules
from rules.core.missions import Mission
from rules.core.profiles import MAX_NAME
from rules.core.rule_shapes import SpecialRule
from rules.errors import BadInput
from rules.missions.built_in import BUILT_IN_MISSIONS

from ..access import signed_in, user_of
from ..campaigns.frame import reads_and_posts
from ..forms import UploadForm, post_of
from ..lab.teaching.lesson import Origin, lesson_page, name_in
from .briefing import briefing, cards_of, rulebook_of
from .form import BLANK, MissionForm


def _saved(request: HttpRequest, mission: Mission) -> HttpResponse:
    messages.success(request, f"Saved {mission.name}.")
    return redirect("mission", mission.slug)


@signed_in
@reads_and_posts
def mission_list(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    upload = UploadForm(request, "Mission file", "JSON or TOML.", missions.MAX_FILE_BYTES)
    if upload.is_valid():
        file = upload.cleaned_data["file"]
        with upload.showing_refusals(on="file", source=file.name):
            return _saved(request, missions.upload(user, file.read(missions.MAX_FILE_BYTES + 1)))
    context = {
        "own": cards_of(one for one in missions.of(user) if one.slug not in BUILT_IN_MISSIONS),
        "built_in": cards_of(BUILT_IN_MISSIONS.values()),
        "upload": upload,
        "most": missions.MAX_MISSIONS,
    }
    return render(request, "missions/list.html", context, status=upload.status)


@signed_in
@require_safe
def detail(request: HttpRequest, mission_slug: str) -> HttpResponse:
    context = briefing(missions.get(user_of(request), mission_slug)) | {
        "editable": mission_slug not in BUILT_IN_MISSIONS
    }
    return render(request, "missions/detail.html", context)


def _form_page(
    request: HttpRequest, start: Mission, save: Callable[[Any], Mission], editing: str = ""
) -> HttpResponse:
    form = MissionForm(post_of(request), start)
    if form.is_valid():
        with form.showing_refusals():
            try:
                return _saved(request, save(form.mission_data()))
            except BadInput as error:
                form.show(error)
    names = sorted(rule.name for rule in rulebook_of(start).special.rules if rule.status != "no_effect")
    context = {"form": form, "rows": form.rows(), "start": start, "editing": editing, "rule_names": names}
    return render(request, "missions/form.html", context, status=form.status)


@signed_in
@reads_and_posts
def new(request: HttpRequest) -> HttpResponse:
    """Starts blank, or as a copy of the mission or the battle's mission that the address names."""
    user, start = user_of(request), BLANK
    if mission_slug := request.GET.get("from"):
        start = missions.get(user, mission_slug)
        start = replace(start, name=f"Copy of {start.name}"[:MAX_NAME])
    elif battle_id := request.GET.get("battle"):
        start = in_battles.required(battles.listing_of(user, battle_id))
    return _form_page(request, start, partial(missions.create, user))


@signed_in
@reads_and_posts
def edit(request: HttpRequest, mission_slug: str) -> HttpResponse:
    user = user_of(request)
    return _form_page(
        request,
        missions.editable(user, mission_slug),
        partial(missions.save, user, mission_slug),
        mission_slug,
    )


@signed_in
@require_safe
def download(request: HttpRequest, mission_slug: str) -> HttpResponse:
    return attachment(*missions.as_file(missions.get(user_of(request), mission_slug)))


@signed_in
@require_POST
def delete(request: HttpRequest, mission_slug: str) -> HttpResponse:
    missions.delete(user_of(request), mission_slug)
    messages.success(request, "The mission is deleted.")
    return redirect("missions")


@signed_in
@reads_and_posts
def teach(request: HttpRequest, mission_slug: str) -> HttpResponse:
    user = user_of(request)
    mission = missions.editable(user, mission_slug)

    def keep(rule: SpecialRule, replaces: str) -> list[str]:
        taught_rules.teach(user, mission_slug, rule, replaces)
        return [f"{rule.name} is saved in {mission.name}. Edit the mission to change who has it."]

    back = reverse("mission", args=[mission_slug])
    return lesson_page(request, Origin(back, mission.name, rulebook_of(mission), keep=keep))


@signed_in
@require_POST
def forget(request: HttpRequest, mission_slug: str) -> HttpResponse:
    name = name_in(request)
    try:
        mission = taught_rules.forget(user_of(request), mission_slug, name)
    except BadInput as error:
        messages.warning(request, f"{name} is still needed. {fault_in_words(error)}.")
    else:
        messages.success(request, f"{name} is removed from {mission.name}.")
    return redirect("mission", mission_slug)


urlpatterns = [
    path("rules/missions/", mission_list, name="missions"),
    path("rules/missions/new/", new, name="mission-new"),
    path("rules/missions/<str:mission_slug>/", detail, name="mission"),
    path("rules/missions/<str:mission_slug>/edit/", edit, name="mission-edit"),
    path("rules/missions/<str:mission_slug>/export/json/", download, name="mission-download"),
    path("rules/missions/<str:mission_slug>/delete/", delete, name="mission-delete"),
    path("rules/missions/<str:mission_slug>/rule/", teach, name="mission-rule"),
    path("rules/missions/<str:mission_slug>/rule/remove/", forget, name="mission-rule-remove"),
]
