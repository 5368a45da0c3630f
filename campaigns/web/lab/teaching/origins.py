"""Where a special rule can be read and taught: an army, a battle, a ruleset or a campaign."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST, require_safe

from campaigns.models.ruleset import RulesetVersion
from campaigns.services.armies import armies
from campaigns.services.battles import battles
from campaigns.services.campaigns import acts
from campaigns.services.errors import Forbidden
from campaigns.services.lab import rule_lookups, rulesets, teaching
from rules.core.ruleset import STANDARD
from rules.rulebook import Rulebook

from ...access import signed_in, user_of, viewer_of, watching
from ...campaigns.frame import REFUSALS, reads_and_posts, seen_of
from ...fields import whole_number
from .lesson import Origin, lesson_page, name_in


def ruleset_in(request: HttpRequest) -> RulesetVersion | None:
    """Returns the ruleset that the address names, or else the player's usual one. None is standard."""
    key = request.GET.get("ruleset")
    if key is None:
        return teaching.usual(user_of(request))
    return rulesets.by_key(user_of(request), key) if key else None


@signed_in
@reads_and_posts
def army_rule(request: HttpRequest, army_id: str) -> HttpResponse:
    army, one = armies.get(user_of(request), army_id), ruleset_in(request)
    ruleset = one.ruleset if one else STANDARD
    # With no ruleset in its address, the army's page shows the one that was just taught.
    origin = Origin(
        f"{reverse('army', args=[army.pk])}#special-rules",
        army.name,
        Rulebook.of(ruleset),
        army.profile().units,
        rule_lookups.of_army(army, ruleset),
        ruleset_id=one.saved_id if one else "",
    )
    return lesson_page(request, origin)


@watching
@reads_and_posts
def battle_rule(request: HttpRequest, battle_id: str) -> HttpResponse:
    view = battles.get(viewer_of(request), battle_id)
    if request.method == "POST" and not view.plays:
        raise Forbidden("You are watching this battle. Only its players can do that.")
    origin = Origin(
        view.row.get_absolute_url(),
        "Back to the battle",
        view.battle.rulebook,
        [pin.unit for pin in view.battle.setup.units],
        rule_lookups.of_battle(view),
        may_teach=view.plays,
    )
    if view.battle.board.outcome.status == "playing":
        origin.battle_id = view.id
        origin.button = "Play it from now on" if view.seat.speaks_for_both else "Propose it to your opponent"
    return lesson_page(request, origin)


@watching
@require_safe
def battle_rule_list(request: HttpRequest, battle_id: str) -> HttpResponse:
    view = battles.get(viewer_of(request), battle_id)
    listed = rule_lookups.of_battle(view)
    sides = [
        (" & ".join(armies), [rule for rule in listed if rule.side == side])
        for side, armies in enumerate(view.labels)
    ]
    return render(request, "lab/teaching/battle.html", {"view": view, "sides": sides})


@signed_in
@reads_and_posts
def ruleset_rule(request: HttpRequest, ruleset_id: str) -> HttpResponse:
    one = rulesets.version(user_of(request), ruleset_id)
    origin = Origin(
        one.saved.get_absolute_url(), one.saved.name, Rulebook.of(one.ruleset), ruleset_id=ruleset_id
    )
    return lesson_page(request, origin)


@signed_in
@require_POST
def forget(request: HttpRequest, ruleset_id: str) -> HttpResponse:
    name = name_in(request)
    one = teaching.forget(user_of(request), ruleset_id, name)
    messages.success(request, f"{name} is removed from {one.label}. Earlier versions still have it.")
    return redirect(one.saved)


@signed_in
@reads_and_posts
def campaign_rule(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seen = seen_of(request, campaign_id)
    if not (seen.plays or seen.organizes):
        raise Forbidden("Only this campaign's players and organizers can propose a rule.")
    origin = Origin(
        reverse("campaign-rules", args=[seen.id]),
        seen.row.name,
        Rulebook.of(seen.campaign.terms.ruleset),
        campaign_id=seen.id,
        button="Propose it",
    )
    return lesson_page(request, origin)


@signed_in
@require_POST
def answer_proposal(request: HttpRequest, campaign_id: str) -> HttpResponse:
    accept = "accept" in request.POST
    command = {
        "kind": "answer_proposal",
        "proposal": whole_number(request.POST, "proposal"),
        "accept": accept,
    }
    try:
        acts.act(user_of(request), campaign_id, command)
    except REFUSALS as error:
        messages.warning(request, str(error))
    else:
        told = "The rule applies to battles that start from now on." if accept else "The proposal is closed."
        messages.success(request, told)
    return redirect("campaign-rules", campaign_id)


urlpatterns = [
    path("armies/<str:army_id>/rule/", army_rule, name="army-rule"),
    path("battles/<str:battle_id>/rule/", battle_rule, name="battle-rule"),
    path("battles/<str:battle_id>/special-rules/", battle_rule_list, name="battle-special-rules"),
    path("rules/sets/<str:ruleset_id>/rule/", ruleset_rule, name="ruleset-rule"),
    path("rules/sets/<str:ruleset_id>/rule/remove/", forget, name="ruleset-rule-remove"),
    path("campaigns/<str:campaign_id>/rule/", campaign_rule, name="campaign-rule"),
    path("campaigns/<str:campaign_id>/proposals/", answer_proposal, name="campaign-proposals"),
]
