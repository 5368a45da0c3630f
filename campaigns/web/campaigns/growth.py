"""The tables of honours, scars and items, which an organizer turns on and edits."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse
from msgspec.structs import replace

from campaigns.narration.growth import SUITS
from campaigns.services.campaigns import acts, growth
from campaigns.services.errors import NotFound
from rules.campaign.given import granting
from rules.campaign.growth import shapes
from rules.campaign.records import RANKS
from rules.core.rule_shapes import SpecialRule
from rules.core.shapes import plain
from rules.rulebook import Rulebook
from rules.special.teaching import merged

from ..access import signed_in, user_of, watching
from ..fields import whole_number
from ..lab.teaching.lesson import Origin, lesson_page
from .frame import carry_out, page, reads_and_posts, seen_of

TABLES = ("honour", "scar", "item")


@watching
@reads_and_posts
def growth_page(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seen, refused = seen_of(request, campaign_id), None
    if request.method == "POST":
        named: dict[str, Any] = {"rule": request.POST["_rule"].strip()} if "_rule" in request.POST else {}
        if not (refused := carry_out(request, campaign_id, **named)):
            messages.success(request, "Saved. The change applies from each unit's next battle.")
            return redirect("campaign-growth", campaign_id)
    tables, edits = growth.tables(seen), seen.organizes and not seen.campaign.ended
    rules = Rulebook.of(seen.campaign.terms.ruleset).special.rules if edits and tables.on else ()
    context = {
        "tab": "campaign-more",
        "growth": tables,
        "tables": [(table, [one for one in tables.entries if one.table == table]) for table in TABLES],
        "named": {one.id for one in tables.entries if one.rule == granting(one.name)},
        "edits": edits,
        "typed_rule": request.POST.get("_rule", ""),
        "suits": SUITS,
        "ranks": [name for _, name in RANKS[1:]],
        "limits": {"scars": shapes.MAX_SCARS, "items": shapes.MAX_ITEMS, "entries": shapes.MAX_ENTRIES},
        "most": {"worth": shapes.MAX_WORTH, "cost": shapes.MAX_COST},
        "rule_names": sorted(rule.name for rule in rules if rule.status == "played"),
    }
    return page(request, seen, "campaigns/growth/tables.html", context, refused)


@signed_in
@reads_and_posts
def write_entry(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """The teaching form, for a new entry of `?table=`, or to rewrite `?entry=`."""
    seen = seen_of(request, campaign_id)
    seen.must_organize()
    number, ruleset = whole_number(request.GET, "entry"), seen.campaign.terms.ruleset
    old = next((one for one in growth.tables(seen).entries if one.id == number), None)
    if number is not None and old is None:
        raise NotFound("That entry is not in the tables any more.")
    if old:
        ruleset = replace(ruleset, special_rules=merged(ruleset.special_rules, (old.rule,)))
    table = old.table if old else request.GET.get("table", TABLES[0])

    def keep(rule: SpecialRule, replaces: str) -> list[str]:
        command = {"kind": "set_growth_entry", "entry": number, "table": table, "rule": plain(rule)}
        acts.act(user_of(request), campaign_id, command)
        then = (
            "Units that have it keep it as it was."
            if old
            else "Now set its worth, and which units can have it."
        )
        return [f"{rule.name} is in the table of {table}s.", then]

    back = reverse("campaign-growth", args=[seen.id])
    return lesson_page(request, Origin(back, "Honours and scars", Rulebook.of(ruleset), keep=keep))


urlpatterns = [
    path("campaigns/<str:campaign_id>/honours/", growth_page, name="campaign-growth"),
    path("campaigns/<str:campaign_id>/honours/write/", write_entry, name="campaign-growth-write"),
]
