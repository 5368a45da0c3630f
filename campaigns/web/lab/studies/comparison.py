"""What the page of a comparison shows: each way round, and what each changed rule did."""

from typing import Any, NamedTuple

from django.http import QueryDict
from django.urls import reverse

from campaigns.services.lab.compared_rules import EFFECTS
from campaigns.web.charts.diverging import DivergingChart
from campaigns.web.charts.heat_map import HeatMap, change_map
from rules.lab.figures import CHANCE

from . import matrix, reprice, sweep
from .figure_tables import FigureTable, change_table, swing_charts

SIDE_FIELDS = (("attackers", "targets"), ("attacker", "target"))
GRID_MEASURES = {"matrix": matrix.MEASURES, "sweep": sweep.MEASURES}
_BADGES = {"changes": "good", "none": "warn", "hidden": "warn"}


class Way(NamedTuple):
    """One side attacking the other, or all of a study that has no sides."""

    title: str
    changed: int
    unsure: int
    figures: int
    swings: list[DivergingChart]
    grids: list[HeatMap]
    table: FigureTable
    caveats: dict[str, list[str]]


class RuleVerdict(NamedTuple):
    label: str
    verdict: str
    badge: str
    why: str


def comparison_context(kind: str, form: str, result: dict[str, Any]) -> dict[str, Any]:
    if kind == reprice.PAGE.kind:
        shown = reprice.repriced_figures(result)
        return reprice.compared_charts(result) | {"figure_table": change_table(result | {"figures": shown})}
    measures = GRID_MEASURES.get(kind, {}) if len(result["headings"]) == 2 else {}
    ways = [_way(result, measures, result)]
    if reverse_result := result.get("reverse"):
        ways.append(_way(reverse_result, measures, result))
    swap_helps = not ways[0].changed and ways[-1].changed
    return {
        "ways": ways,
        "grid_measures": list(measures),
        "swapped": _other_way_round(kind, form) if swap_helps else "",
    }


def _way(result: dict[str, Any], measures: dict[str, str], whole: dict[str, Any]) -> Way:
    changed = [one for one in result["figures"] if one["changed"]]
    return Way(
        title=result.get("title", "") if whole.get("reverse") else "",
        changed=len(changed),
        unsure=sum(one["within_error"] for one in changed),
        figures=len(result["figures"]),
        swings=[] if measures else swing_charts(changed, result["headings"]),
        grids=[
            change_map(result, measure, is_chance=measure.startswith(CHANCE))
            for measure in (measures.values() if changed else ())
        ],
        table=change_table(result),
        caveats={
            key: [one for one in result[key] if result is whole or one not in whole[key]]
            for key in ("notes", "not_automated")
        },
    )


def rule_effects(result: dict[str, Any]) -> list[RuleVerdict]:
    """Returns what each changed rule did. Those that did nothing come first, as no figure shows them."""
    listed = []
    # A re-pricing's figures may come from a rule of the campaign's that the draft simply lacks.
    played = (one for rules in result.get("played", ()) for one in rules["differences"])
    dropped = {one["label"] for one in played if one["after"] is None}
    for one in sorted(result.get("effects", ()), key=lambda one: one["effect"] == "changes"):
        effect, other = one["effect"], one.get("reverse_effect")
        verdict, badge = EFFECTS[effect], _BADGES.get(effect, "dashed")
        why = one["why"]
        if effect != "changes" and other == "changes":
            verdict, badge, why = "Only the other way round", "good", why * (effect != "none")
        elif effect == "changes" and other in ("none", "changes"):
            verdict = "Changes both ways" if other == "changes" else "Only the first way round"
        if one["label"] in dropped:
            why = f"The campaign used this rule, and the draft drops it. {why}".strip()
        listed.append(RuleVerdict(one["label"], verdict, badge, why))
    return listed


def _other_way_round(kind: str, form: str) -> str:
    """The address of the study's form with its sides swapped, if it has sides."""
    query = QueryDict(form, mutable=True)
    for one, other in SIDE_FIELDS:
        if one in query and other in query:
            query[one], query[other] = query.get(other, ""), query.get(one, "")
            query.pop("weapons", None)  # They were the other side's.
            return f"{reverse('study-new', args=[kind])}?{query.urlencode()}&again="
    return ""
