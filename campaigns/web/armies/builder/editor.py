"""Adding, editing and arranging an army's units."""

from datetime import timedelta
from typing import Any

import msgspec
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from campaigns.models import User
from campaigns.models.army import Army, ArmyUnit
from campaigns.rosters.modes import weapon_of
from campaigns.rosters.names import plain
from campaigns.rosters.weapon_lines import GRENADE
from campaigns.services.armies import armies, armoury, army_units
from campaigns.services.errors import Conflict, NotFound
from campaigns.web.access import signed_in, user_of
from rules.core.profiles import MAX_NAME, Model, Weapon
from rules.errors import BadInput

from .boxes import Layout
from .draft import Draft

RESULTS = 12
DRAFT_KEPT_FOR = timedelta(days=14)


@signed_in
def edit_unit(request: HttpRequest, army_id: str, unit_id: str | None = None) -> HttpResponse:
    user = user_of(request)
    army = armies.get(user, army_id)
    row = army.units.filter(pk=unit_id).first() if unit_id else None
    if request.method != "POST":
        if unit_id and row is None:
            raise NotFound("This army has no such unit.")
        draft = Draft.of(row.profile()) if row else Draft.blank(0)
        draft.parts = draft.parts or [Draft.blank(1)]
        draft.check_size()
        return _page(request, army, row, Layout(draft), row.revision if row else "")

    layout, revision = Layout(Draft.posted(request.POST)), request.POST.get("revision", "")
    layout.draft.check_size()
    verb, _, subject = request.POST.get("do", "save").partition(":")
    if verb == "preview":
        return render(request, "armies/preview.html", _preview(army, row, layout.draft))
    taken = ""
    try:
        if verb == "take":
            taken = _take(user, layout.draft, subject, request.POST.get("bearer", ""))
        elif verb != "save":
            layout.draft.rearrange(verb, subject)
        elif row:
            return _saved(request, army_units.replace(user, army_id, row.pk, layout.draft.unit(), revision))
        elif unit_id and revision:
            raise Conflict("This unit was deleted elsewhere since you opened it, so nothing was saved.")
        else:
            return _saved(request, army_units.add(user, army_id, layout.draft.unit()))
    except BadInput as error:
        layout.error = error
    except Conflict as conflict:
        row = army.units.filter(pk=unit_id).first()
        return _page(request, army, row, layout, row.revision if row else "", conflict.message)
    return _page(request, army, row, layout, revision, taken=taken)


def _saved(request: HttpRequest, row: ArmyUnit) -> HttpResponse:
    """Returns the way back to the army, and tells builder.js which of its drafts it need no longer keep."""
    response, draft = _back_to(row), request.POST.get("draft", "")
    if draft.isascii() and draft.isdigit():
        response.set_cookie(
            "saved_unit",
            draft[:20],
            max_age=DRAFT_KEPT_FOR,
            path=request.path,
            secure=request.is_secure(),
            samesite="Lax",
        )
    return response


def _bearer(draft: Draft, chosen: str) -> str:
    """Returns the path of the model that gets the next weapon: one just added, or else the one chosen."""
    paths = {draft.path_of("", place): part for place, part in enumerate(draft.parts)}
    added = [path for path, part in paths.items() if not part.was]
    if len(added) == 1:
        return added[0]
    return next((path for path, part in reversed(paths.items()) if chosen and part.was == chosen), "")


def _page(
    request: HttpRequest,
    army: Army,
    row: ArmyUnit | None,
    layout: Layout,
    revision: str,
    conflict: str = "",
    taken: str = "",
) -> HttpResponse:
    context = _preview(army, row, layout.draft) | {
        "row": row,
        "form": layout.whole(),
        "problem": layout.problem,
        "revision": revision,
        "conflict": conflict,
        "bearer": _bearer(layout.draft, request.POST.get("bearer", "")),
        "taken": taken,
        "kept_for": int(DRAFT_KEPT_FOR.total_seconds()),
    }
    return render(
        request, "armies/unit.html", context, status=409 if conflict else 400 if layout.error else 200
    )


def _preview(army: Army, row: ArmyUnit | None, draft: Draft) -> dict[str, Any]:
    try:
        unit = draft.unit()
    except BadInput as error:
        return {"army": army, "unready": Layout(draft, error).problem}
    before = (row.profile().points or 0) if row else 0
    return {"army": army, "preview": unit, "total": army.total_points - before + (unit.points or 0)}


def _take(user: User, draft: Draft, entry_id: str, bearer: str) -> str:
    """Adds an armoury entry to the draft, and returns a sentence that says where it went."""
    try:
        entry = armoury.entry(user, entry_id)
    except NotFound as missing:
        raise BadInput("", missing.message) from None
    if entry.kind == "weapon":
        if not draft.parts:
            raise BadInput("", "Add a model to carry the weapon first.")
        model = next((part for part in draft.parts if part.was == bearer or len(draft.parts) == 1), None)
        if model is None:
            raise BadInput("", f"Choose a model under “Give weapons to”, then add {entry.name} again.")
        _arm(draft, model, msgspec.convert(entry.data, Weapon))
        return f"Gave {entry.name} to {model.cells['count'] or 1} \N{MULTIPLICATION SIGN} {model.title}."
    draft.parts = [part for part in draft.parts if not part.is_untouched]
    if not draft.parts:
        draft.cells["name"] = draft.cells["name"] or entry.name
        draft.cells["type"] = entry.unit_type or draft.cells["type"]
    draft.insert(draft, Draft.of(msgspec.convert(entry.data, Model)))
    return f"Added {entry.name} to the unit."


def _arm(draft: Draft, bearer: Draft, weapon: Weapon) -> None:
    """Gives the model the weapon, as one more profile if it carries another mode of it."""
    picked, whole = Draft.of(weapon), weapon.profile_of or weapon_of(weapon.name)
    held = [
        part
        for part in bearer.parts
        if whole
        and plain(whole) in (plain(weapon_of(part.cells["name"]) or ""), plain(part.cells["profile_of"]))
    ]
    draft.insert(bearer, picked)
    if GRENADE not in weapon.rules and any(part.cells["name"] != weapon.name for part in held):
        name = next((part.cells["profile_of"] for part in held if part.cells["profile_of"]), whole or "")
        for part in (*held, picked):
            part.cells["profile_of"] = name


def _back_to(row: ArmyUnit) -> HttpResponse:
    return redirect(f"{row.army.get_absolute_url()}#unit-{row.position}")


@signed_in
@require_safe
def search(request: HttpRequest, army_id: str) -> HttpResponse:
    user, text = user_of(request), request.GET.get("q", "").strip()[:MAX_NAME]
    armies.get(user, army_id)
    found = armoury.search(user, text, limit=RESULTS + 1) if text else []
    context = {"text": text, "entries": found[:RESULTS], "more": len(found) > RESULTS}
    return render(request, "armies/found.html", context)


@signed_in
@require_POST
def arrange(request: HttpRequest, army_id: str, unit_id: str) -> HttpResponse:
    user, verb = user_of(request), request.POST.get("do")
    row = army_units.get(user, army_id, unit_id)
    if verb == "delete":
        army_units.delete(user, army_id, unit_id)
        return redirect("army", army_id)
    if verb == "copy":
        return _back_to(army_units.copy(user, army_id, unit_id))
    if verb not in ("up", "down"):
        raise BadInput("do", "is one of copy, up, down and delete")
    return _back_to(army_units.move(user, army_id, unit_id, row.position + (1 if verb == "down" else -1)))


urlpatterns = [
    path("armies/<str:army_id>/units/new/", edit_unit, name="army-unit-new"),
    path("armies/<str:army_id>/units/search/", search, name="army-unit-search"),
    path("armies/<str:army_id>/units/<str:unit_id>/", edit_unit, name="army-unit"),
    path("armies/<str:army_id>/units/<str:unit_id>/arrange/", arrange, name="army-unit-arrange"),
]
