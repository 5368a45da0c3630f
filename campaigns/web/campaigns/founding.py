"""The list of campaigns, starting one, and its settings and rules."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from campaigns.models import User
from campaigns.narration.rule_words import rule_in_words
from campaigns.services.campaigns import access, acts, founding, members
from rules.campaign.standings import TIE_BREAKS
from rules.campaign.terms import PAIRINGS
from rules.errors import Refusal
from rules.revisions import CAMPAIGN_FIXES, REVISION

from ..access import public, signed_in, user_of, watching
from ..fields import whole_number
from ..lab.rulesets import in_words
from .duties import summaries
from .frame import FIELDS_MARKED, Refused, page, reads_and_posts, seen_of
from .settings_form import SettingsForm
from .terms_form import NewCampaignForm, rules_label

PER_PAGE = 24


@public
@require_safe
def campaign_list(request: HttpRequest) -> HttpResponse:
    number = max(1, whole_number(request.GET, "page") or 1)
    start, others, mine = (number - 1) * PER_PAGE, access.public(), []
    if isinstance(request.user, User):
        mine = summaries(request.user, start, PER_PAGE + 1)
        others = others.exclude(members__user=request.user)
    shown = list(others[start : start + PER_PAGE + 1])
    more = max(len(mine), len(shown)) > PER_PAGE
    context = {"mine": mine[:PER_PAGE], "others": shown[:PER_PAGE], "page": number, "more": more}
    return render(request, "campaigns/setup/list.html", context)


@signed_in
@reads_and_posts
def new(request: HttpRequest) -> HttpResponse:
    user, form = user_of(request), NewCampaignForm(request)
    if form.is_valid():
        with form.showing_refusals():
            seen = founding.create(user, form.campaign())
            if form.cleaned_data["play"]:
                members.change_member(user, seen.id, seen.seat.id, play=True)
            messages.success(request, "The campaign is created. Send your players the invite link.")
            return redirect("campaign-players", seen.id)
    return render(request, "campaigns/setup/new.html", {"form": form}, status=form.status)


@signed_in
@reads_and_posts
def settings(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seen = seen_of(request, campaign_id)
    seen.must_organize()
    user, refused = user_of(request), None
    if request.method != "POST":
        form = SettingsForm(request, seen)
    else:
        # Nobody else may save between the form's look at the settings and its change of them.
        with acts.session(user, campaign_id) as opened:
            seen = opened.seen
            form = SettingsForm(request, seen)
            try:
                with form.showing_refusals():
                    if form.is_valid():
                        founding.change(user, campaign_id, form.changes())
            except Refusal as refusal:
                refused = Refused(f"{refusal} Nothing was saved.", 422)
        if not (refused or form.errors):
            messages.success(request, "The settings are saved.")
            return redirect("campaign-rules", campaign_id)
    if form.errors:
        refused = FIELDS_MARKED._replace(status=form.status)
    fixes = [fix.change for fix in CAMPAIGN_FIXES if not seen.campaign.rulebook.has(fix)]
    context = {"form": form, "tab": "campaign-more", "latest": REVISION, "fixes": fixes}
    return page(request, seen, "campaigns/setup/settings.html", context, refused)


@signed_in
@require_POST
def adopt_revision(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seen_of(request, campaign_id).must_organize()
    try:
        acts.act(user_of(request), campaign_id, {"kind": "adopt_revision"})
    except Refusal as refusal:
        messages.warning(request, str(refusal))
    else:
        messages.success(request, f"The campaign now runs on revision {REVISION} of the rules.")
    return redirect("campaign-settings", campaign_id)


@signed_in
@require_POST
def end(request: HttpRequest, campaign_id: str, *, ended: bool) -> HttpResponse:
    seen = seen_of(request, campaign_id)
    seen.must_organize()
    if seen.campaign.ended != ended:
        acts.act(user_of(request), campaign_id, {"kind": "end", "ended": ended})
    messages.success(request, "The campaign has ended." if ended else "The campaign is open again.")
    return redirect(seen.row)


@watching
@require_safe
def rules(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seen = seen_of(request, campaign_id)
    terms = seen.campaign.terms
    context = {
        "tab": "campaign-more",
        "terms": terms,
        "label": rules_label(seen),
        "pairing": PAIRINGS[terms.pairing],
        "proposals": [(one, seen.name(one.by), rule_in_words(one.rule)) for one in seen.campaign.proposals],
        "tie_breaks": [TIE_BREAKS[name] for name in terms.scoring.tie_breaks],
    }
    return page(request, seen, "campaigns/setup/rules.html", context | in_words(terms.ruleset))


@watching
@require_safe
def more(request: HttpRequest, campaign_id: str) -> HttpResponse:
    return page(request, seen_of(request, campaign_id), "campaigns/setup/more.html", {"latest": REVISION})


urlpatterns = [
    path("campaigns/", campaign_list, name="campaigns"),
    path("campaigns/new/", new, name="campaign-new"),
    path("campaigns/<str:campaign_id>/settings/", settings, name="campaign-settings"),
    path("campaigns/<str:campaign_id>/revision/", adopt_revision, name="campaign-revision"),
    path("campaigns/<str:campaign_id>/end/", end, {"ended": True}, name="campaign-end"),
    path("campaigns/<str:campaign_id>/reopen/", end, {"ended": False}, name="campaign-reopen"),
    path("campaigns/<str:campaign_id>/rules/", rules, name="campaign-rules"),
    path("campaigns/<str:campaign_id>/more/", more, name="campaign-more"),
]
