"""A mission to read: a battle's, an invitation's, or those that a campaign's games can use."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path, reverse
from django.views.decorators.http import require_safe
from msgspec.structs import replace

from campaigns.narration import missions as words
from campaigns.narration.rule_words import rule_in_words
from campaigns.services.battles import battles
from campaigns.services.lab.rule_lookups import meaning_of
from campaigns.services.missions import in_battles, in_campaigns
from rules.core.missions import Mission
from rules.core.ruleset import STANDARD
from rules.missions.built_in import BUILT_IN_MISSIONS
from rules.rulebook import Rulebook
from rules.special.library import Library
from rules.special.spelling import key_of

from ..access import signed_in, user_of, viewer_of, watching
from ..campaigns.frame import seen_of


class ShownRule(NamedTuple):
    name: str
    meaning: str
    own: bool
    bearers: list[str]


def rulebook_of(mission: Mission) -> Rulebook:
    return Rulebook.of(replace(STANDARD, special_rules=mission.special_rules))


def _special_rules(mission: Mission, special: Library) -> list[ShownRule]:
    """Each rule once. The mission's own are told in full, since their summaries are anyone's words."""
    shown = {
        key_of(rule.name): ShownRule(rule.name, rule_in_words(rule), True, [])
        for rule in mission.special_rules
    }
    for grant in mission.grants:
        built_in = ShownRule(grant.rule, meaning_of(grant.rule, special), False, [])
        shown.setdefault(key_of(grant.rule), built_in).bearers.append(words.bearers(grant))
    return list(shown.values())


def cards_of(missions: Iterable[Mission]) -> list[tuple[Mission, str]]:
    """Returns what `missions/cards.html` lists."""
    return [(one, words.gist(one)) for one in missions]


def briefing(mission: Mission, rulebook: Rulebook | None = None) -> dict[str, Any]:
    """Returns what `missions/briefing.html` shows."""
    special = (rulebook or rulebook_of(mission)).special
    return {
        "mission": mission,
        "gist": words.gist(mission),
        "deployment": mission.deployment,
        "objectives": [(one.name, words.objective_words(one)) for one in mission.objectives],
        "when_scored": words.when_scored(mission),
        "other_points": words.other_points(mission),
        "terms": words.terms(mission),
        "special_rules": _special_rules(mission, special),
    }


@watching
@require_safe
def of_battle(request: HttpRequest, battle_id: str) -> HttpResponse:
    listing = battles.listing_of(viewer_of(request), battle_id)
    mission = in_battles.required(listing)
    context = briefing(mission)
    if listing.started:
        battle = battles.view_of(listing).battle
        settled = battle.board.pregame
        context = briefing(mission, battle.rulebook) | {
            "deployment": settled.deployment or mission.deployment,
            "attacker": settled.attacker,
        }
        if mission.attacker_and_defender:
            sides = listing.names(battle.setup).sides
            context["roles"] = sides[settled.attacker], sides[1 - settled.attacker]
    context |= {"back": listing.row.get_absolute_url(), "listing": listing}
    return render(request, "missions/pinned.html", context)


@signed_in
@require_safe
def of_invitation(request: HttpRequest, token: str) -> HttpResponse:
    mission = in_battles.required(battles.invitation(user_of(request), token))
    context = briefing(mission) | {"back": reverse("battle-join", args=[token])}
    return render(request, "missions/pinned.html", context)


@signed_in
@require_safe
def of_campaign(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seen = seen_of(request, campaign_id)
    lent = in_campaigns.lent(seen)
    offered = {one.slug: one for one in lent} | BUILT_IN_MISSIONS
    if mission := offered.get(request.GET.get("mission", "")):
        back = {"back": request.path, "back_to": "Missions"}
        return render(request, "missions/pinned.html", briefing(mission) | back)
    context = {
        "campaign": seen.row,
        "lent": cards_of(lent),
        "built_in": cards_of(BUILT_IN_MISSIONS.values()),
    }
    return render(request, "missions/of_campaign.html", context)


urlpatterns = [
    path("battles/<str:battle_id>/mission/", of_battle, name="battle-mission"),
    path("join/<str:token>/mission/", of_invitation, name="battle-join-mission"),
    path("campaigns/<str:campaign_id>/missions/", of_campaign, name="campaign-missions"),
]
