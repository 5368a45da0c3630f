"""The caller's rulesets and their versions, and the ruleset of a battle."""

from datetime import datetime
from typing import Any

from django.http import HttpResponse
from django.urls import path
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.http.downloads import attachment
from campaigns.models.ruleset import RulesetVersion
from campaigns.rosters.ruleset_files import RulesetFile
from campaigns.services.battles import battles
from campaigns.services.errors import NotFound
from campaigns.services.lab import rulesets
from campaigns.services.lab.house_rules import Change, changes
from rules.core.rule_shapes import SpecialRule
from rules.core.ruleset import STANDARD, Ruleset
from rules.reading import ruleset_data

from ..base import ApiView
from ..paging import BY_OFFSET, by_offset
from ..schema import documented, download


class RulesetSummary(Struct):
    id: str
    name: str
    version: int
    label: str
    saved_at: datetime


class VersionSummary(RulesetSummary):
    note: str


class StoredRuleset(VersionSummary):
    ruleset: Ruleset
    changes: list[Change]
    """Since the version before."""
    from_standard: list[Change]


class RulesInForce(Struct):
    label: str
    ruleset: Ruleset
    from_standard: list[Change]
    agreed: tuple[SpecialRule, ...] = ()
    """The special rules that a battle's players have agreed since it began, which come on top."""


class RulesetEdit(Struct, forbid_unknown_fields=True):
    name: str | None = None
    ruleset: dict[str, Any] = {}
    note: str = ""
    based_on: int | None = None
    """The version that was edited. If it is not the newest, the answer is 409."""


class RulesetCopy(Struct, forbid_unknown_fields=True):
    name: str | None = None
    version: int | None = None


def _summary(one: RulesetVersion) -> tuple[str, str, int, str, datetime, str]:
    return one.saved.pk, one.saved.name, one.number, one.label, one.created_at, one.note


def stored(one: RulesetVersion, status: int = 200) -> Response:
    shown = StoredRuleset(
        *_summary(one), one.ruleset, rulesets.changes_in(one), changes(STANDARD, one.ruleset)
    )
    return Response(shown, status=status)


def _in_force(ruleset: Ruleset, label: str, agreed: tuple[SpecialRule, ...] = ()) -> Response:
    return Response(RulesInForce(label, ruleset, changes(STANDARD, ruleset), agreed))


class RulesetView(ApiView):
    max_body = rulesets.MAX_FILE_BYTES


class Rulesets(RulesetView):
    @documented(
        "List your rulesets, last saved first", responses={200: list[RulesetSummary]}, parameters=BY_OFFSET
    )
    def get(self, request: Request) -> Response:
        owned = rulesets.owned_by(self.user)
        return by_offset(request, owned, lambda r: RulesetSummary(r.pk, r.name, r.latest, str(r), r.saved_at))

    @documented("Add a ruleset, from a ruleset file", request=RulesetFile, responses={201: StoredRuleset})
    def post(self, request: Request) -> Response:
        new = self.body(RulesetFile)
        return stored(rulesets.create(self.user, new.name, rulesets.read_options(new.ruleset), new.note), 201)


class Standard(ApiView):
    @documented("Read the standard rules, with every option and table", responses={200: RulesInForce})
    def get(self, request: Request) -> Response:
        return _in_force(STANDARD, rulesets.STANDARD_LABEL)


class OneRuleset(RulesetView):
    @documented("Read a ruleset's newest version", responses={200: StoredRuleset})
    def get(self, request: Request, ruleset_id: str) -> Response:
        return stored(rulesets.version(self.user, ruleset_id))

    @documented(
        "Save a new version; what is left out is standard",
        request=RulesetEdit,
        responses={200: StoredRuleset},
        refusals=[409],
    )
    def put(self, request: Request, ruleset_id: str) -> Response:
        return self._save(rulesets.version(self.user, ruleset_id), {})

    @documented(
        "Save a new version; what is left out is kept",
        request=RulesetEdit,
        responses={200: StoredRuleset},
        refusals=[409],
    )
    def patch(self, request: Request, ruleset_id: str) -> Response:
        last = rulesets.version(self.user, ruleset_id)
        return self._save(last, ruleset_data(last.ruleset))

    def _save(self, last: RulesetVersion, kept: dict[str, Any]) -> Response:
        edit = self.body(RulesetEdit)
        ruleset = rulesets.read_options(_patched(kept, edit.ruleset) if kept else edit.ruleset)
        name = last.saved.name if edit.name is None else edit.name
        return stored(rulesets.save(self.user, last.saved.pk, name, ruleset, edit.note, edit.based_on))

    @documented("Delete a ruleset and all its versions", responses={204: None})
    def delete(self, request: Request, ruleset_id: str) -> Response:
        rulesets.delete(self.user, ruleset_id)
        return Response(status=204)


def _patched(old: Any, patch: Any) -> Any:
    """JSON merge patch: objects are merged, and null removes."""
    if not (isinstance(old, dict) and isinstance(patch, dict)):
        return patch
    merged = old | {key: _patched(old.get(key), value) for key, value in patch.items()}
    return {key: value for key, value in merged.items() if value is not None}


class Versions(ApiView):
    @documented(
        "List a ruleset's versions, newest first", responses={200: list[VersionSummary]}, parameters=BY_OFFSET
    )
    def get(self, request: Request, ruleset_id: str) -> Response:
        versions = rulesets.history(self.user, ruleset_id)
        return by_offset(request, versions, lambda one: VersionSummary(*_summary(one)))


class OneVersion(ApiView):
    @documented("Read one version of a ruleset", responses={200: StoredRuleset})
    def get(self, request: Request, ruleset_id: str, number: int) -> Response:
        return stored(rulesets.version(self.user, ruleset_id, number))


class VersionExport(ApiView):
    @download("Download one version as a ruleset file", {"json": "application/json"})
    def get(self, request: Request, ruleset_id: str, number: int, format: str) -> HttpResponse:
        one = rulesets.version(self.user, ruleset_id, number)
        if format != "json":
            raise NotFound("A ruleset comes as json.")
        return attachment(rulesets.as_file(one), "application/json", one.label, format)


class Copies(RulesetView):
    @documented("Copy a version as a new ruleset", request=RulesetCopy, responses={201: StoredRuleset})
    def post(self, request: Request, ruleset_id: str) -> Response:
        wanted = self.body(RulesetCopy)
        return stored(rulesets.copy(self.user, ruleset_id, wanted.version, wanted.name), 201)


class BattleRuleset(ApiView):
    access = "watching"

    @documented("Read the ruleset of a battle or a challenge", responses={200: RulesInForce})
    def get(self, request: Request, battle_id: str) -> Response:
        listing = battles.listing_of(self.viewer, battle_id)
        return _in_force(*rulesets.of_battle(listing), rulesets.agreed_in(listing))


class InvitationRuleset(ApiView):
    @documented("Read the ruleset behind a join token", responses={200: RulesInForce})
    def get(self, request: Request, token: str) -> Response:
        return _in_force(*rulesets.of_battle(battles.invitation(self.user, token)))


urlpatterns = [
    path("rulesets/", Rulesets.as_view(), name="rulesets"),
    path("rulesets/standard/", Standard.as_view(), name="ruleset-standard"),
    path("rulesets/<str:ruleset_id>/", OneRuleset.as_view(), name="ruleset"),
    path("rulesets/<str:ruleset_id>/copy/", Copies.as_view(), name="ruleset-copy"),
    path("rulesets/<str:ruleset_id>/versions/", Versions.as_view(), name="ruleset-versions"),
    path("rulesets/<str:ruleset_id>/versions/<int:number>/", OneVersion.as_view(), name="ruleset-version"),
    path(
        "rulesets/<str:ruleset_id>/versions/<int:number>/export/<slug:format>/",
        VersionExport.as_view(),
        name="ruleset-export",
    ),
    path("battles/<str:battle_id>/ruleset/", BattleRuleset.as_view(), name="battle-rules"),
    path("battles/join/<str:token>/ruleset/", InvitationRuleset.as_view(), name="battle-join-rules"),
]
