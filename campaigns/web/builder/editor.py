"""Adding, editing and arranging an army's units."""

from typing import Any

import msgspec
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from campaigns.models import User
from campaigns.models.army import Army, ArmyUnit
from campaigns.services import armies, armoury, army_units
from campaigns.services.errors import Conflict, NotFound
from rules.errors import BadInput
from rules.profiles import MAX_NAME, Model, Weapon

from ..access import signed_in, user_of
from .boxes import Layout
from .draft import Draft

RESULTS = 12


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
    try:
        if verb == "take":
            _take(user, layout.draft, subject, request.POST.get("bearer", ""))
        elif verb != "save":
            layout.draft.rearrange(verb, subject)
        elif row:
            return _back_to(army_units.replace(user, army_id, row.pk, layout.draft.unit(), revision))
        elif unit_id and revision:
            raise Conflict("This unit was deleted elsewhere since you opened it, so nothing was saved.")
        else:
            return _back_to(army_units.add(user, army_id, layout.draft.unit()))
    except BadInput as error:
        layout.error = error
    except Conflict as conflict:
        row = army.units.filter(pk=unit_id).first()
        return _page(request, army, row, layout, row.revision if row else "", conflict.message)
    return _page(request, army, row, layout, revision)


def _page(
    request: HttpRequest, army: Army, row: ArmyUnit | None, layout: Layout, revision: str, conflict: str = ""
) -> HttpResponse:
    context = _preview(army, row, layout.draft) | {
        "row": row,
        "form": layout.whole(),
        "problem": layout.problem,
        "revision": revision,
        "conflict": conflict,
        "bearer": request.POST.get("bearer", ""),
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


def _take(user: User, draft: Draft, entry_id: str, bearer: str) -> None:
    try:
        entry = armoury.entry(user, entry_id)
    except NotFound as missing:
        raise BadInput("", missing.message) from None
    if entry.kind == "weapon":
        if not draft.parts:
            raise BadInput("", "Add a model to carry the weapon first.")
        models = {path: part for path, part in draft.walk() if part.depth == 1}
        draft.insert(models.get(bearer, draft.parts[-1]), Draft.of(msgspec.convert(entry.data, Weapon)))
        return
    draft.parts = [part for part in draft.parts if not part.is_untouched]
    if not draft.parts:
        draft.cells["name"] = draft.cells["name"] or entry.name
        draft.cells["type"] = entry.unit_type or draft.cells["type"]
    draft.insert(draft, Draft.of(msgspec.convert(entry.data, Model)))


def _back_to(row: ArmyUnit) -> HttpResponse:
    return redirect(f"{row.army.get_absolute_url()}#unit-{row.position}")


@signed_in
@require_safe
def search(request: HttpRequest, army_id: str) -> HttpResponse:
    user, text = user_of(request), request.GET.get("q", "").strip()[:MAX_NAME]
    armies.get(user, army_id)
    found = armoury.search(user, text, limit=RESULTS) if text else []
    return render(request, "armies/found.html", {"text": text, "entries": found})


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
