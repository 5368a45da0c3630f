"""Special rules: those of an army or a battle, and teaching one to a ruleset."""

from typing import Annotated, Any

from django.urls import path
from drf_spectacular.utils import OpenApiParameter
from msgspec import Meta, Struct
from rest_framework.request import Request
from rest_framework.response import Response

from campaigns.services.armies import armies
from campaigns.services.battles import battles
from campaigns.services.lab import rule_lookups, rule_preview, rulesets, teaching, unit_picks
from campaigns.services.lab.rule_lookups import ListedRule
from campaigns.services.lab.rule_preview import RulePreview
from campaigns.sizes import MEGABYTE
from rules.core.profiles import MAX_NAME
from rules.core.rule_shapes import SpecialRule

from ..base import ApiView
from ..schema import documented
from .rulesets import StoredRuleset, stored


class ListedRules(Struct):
    rules: list[ListedRule]


class Lesson(Struct, forbid_unknown_fields=True):
    rule: SpecialRule
    ruleset: str | None = None
    """The id of one of yours. Left out, a new one is made."""
    replaces: Annotated[str, Meta(max_length=MAX_NAME)] = ""
    """The rule's earlier name, to rename it."""


class RuleTrial(Struct, forbid_unknown_fields=True):
    rule: SpecialRule
    ruleset: str | dict[str, Any] = ""
    bearer: str = ""
    """The id of one of your units. Left out, a starter's squad stands in, as it does for `enemy`."""
    enemy: str = ""


class ArmyRules(ApiView):
    @documented(
        "List an army's special rules, most used first",
        responses={200: ListedRules},
        parameters=[OpenApiParameter("ruleset", str, description="A ruleset's id, or `ID.3` for a version")],
    )
    def get(self, request: Request, army_id: str) -> Response:
        army = armies.get(self.user, army_id)
        ruleset, _ = rulesets.chosen(self.user, request.query_params.get("ruleset"))
        return Response(ListedRules(rule_lookups.of_army(army, ruleset)))


class BattleRules(ApiView):
    access = "watching"

    @documented("List both sides' special rules, as they are played now", responses={200: ListedRules})
    def get(self, request: Request, battle_id: str) -> Response:
        return Response(ListedRules(rule_lookups.of_battle(battles.get(self.viewer, battle_id))))


class Lessons(ApiView):
    max_body = MEGABYTE

    @documented(
        "Teach a rule to a ruleset, or change one",
        request=Lesson,
        responses={201: StoredRuleset},
        refusals=[404],
    )
    def post(self, request: Request) -> Response:
        lesson = self.body(Lesson)
        return stored(teaching.teach(self.user, lesson.ruleset, lesson.rule, lesson.replaces), 201)


class Previews(ApiView):
    max_body = rulesets.MAX_BODY_BYTES

    @documented(
        "See what a rule would do to the odds",
        request=RuleTrial,
        responses={200: RulePreview},
        refusals=[404],
    )
    def post(self, request: Request) -> Response:
        trial = self.body(RuleTrial)
        ruleset, _ = rulesets.chosen(self.user, trial.ruleset)
        bearer = unit_picks.get(self.user, trial.bearer) if trial.bearer else rule_preview.STAND_IN
        enemy = unit_picks.get(self.user, trial.enemy) if trial.enemy else rule_preview.USUAL_ENEMY
        return Response(rule_preview.preview(ruleset, trial.rule, bearer, enemy))


class TaughtRule(ApiView):
    @documented(
        "Save a version without one taught rule",
        responses={200: StoredRuleset},
        parameters=[OpenApiParameter("name", str, required=True)],
    )
    def delete(self, request: Request, ruleset_id: str) -> Response:
        return stored(teaching.forget(self.user, ruleset_id, request.query_params.get("name", "")))


urlpatterns = [
    path("armies/<str:army_id>/special-rules/", ArmyRules.as_view(), name="army-special-rules"),
    path("battles/<str:battle_id>/special-rules/", BattleRules.as_view(), name="battle-special-rules"),
    path("special-rules/", Lessons.as_view(), name="special-rules"),
    path("special-rules/preview/", Previews.as_view(), name="special-rule-preview"),
    path("rulesets/<str:ruleset_id>/special-rules/", TaughtRule.as_view(), name="ruleset-special-rule"),
]
