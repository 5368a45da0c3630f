"""An organizer's study of costs for a campaign, and its result as one suggestion for each adopted cost."""

from collections import defaultdict
from statistics import fmean
from typing import Any

from campaigns.models import User
from campaigns.models.job import Job, Status
from rules.campaign.costs import cost_key
from rules.core.profiles import MAX_POINTS
from rules.lab.inputs import ruleset_in
from rules.reading import ruleset_data

from ..errors import Conflict, NotFound
from ..lab import jobs, studies
from . import access
from .access import Seen
from .costs import CostSuggestion, Suggestions

KIND = "costs"


def start(user: User, campaign_id: str) -> Job:
    seen = access.get(user, campaign_id)
    seen.must_organize()
    if not any(seen.campaign.players[seat].army for seat in seen.campaign.active):
        raise Conflict("Approve an army first, as costs are worked out for the approved armies.")
    inputs = {"kind": KIND, "campaign": seen.id, "ruleset": ruleset_data(seen.campaign.terms.ruleset)}
    return studies.start(user, inputs)


def get(user: User, seen: Seen, job_id: str) -> Job:
    """Returns one of the user's studies of this campaign's costs."""
    job = jobs.get(user, studies.KIND, job_id if job_id.isalnum() else "")
    inputs = studies.question_of(job).inputs
    if (inputs["kind"], inputs.get("campaign")) != (KIND, seen.id):
        raise NotFound("That is not a study of this campaign's costs.")
    return job


def latest(user: User, seen: Seen) -> Job | None:
    # Quotes inside a name are escaped in the JSON, so no name can match.
    found = jobs.owned_by(user, studies.KIND).filter(inputs__contains=f'"campaign":"{seen.id}"')
    return (
        found.filter(inputs__contains=f'"kind":"{KIND}"').exclude(inputs__contains='"kind":"compare"').first()
    )


def is_under_other_rules(job: Job, seen: Seen) -> bool:
    return ruleset_in(studies.question_of(job).inputs) != seen.campaign.terms.ruleset


def of(job: Job) -> Suggestions | None:
    """Returns a finished study's suggestions, or None until it is done."""
    if job.status != Status.DONE or (result := jobs.result_of(job)) is None:
        return None
    alike: dict[tuple[str, int], list[dict[str, Any]]] = defaultdict(list)
    for unit in result["units"]:
        alike[cost_key(unit["name"]), int(unit["points"] or 0)].append(unit)
    return {key: _shared(units) for key, units in alike.items()}


def _shared(units: list[dict[str, Any]]) -> CostSuggestion:
    """Returns the mean, as units of one name and published cost share a cost whatever their wargear."""
    flags = [flag for unit in units for flag in unit["flags"]]
    flags += ["not valued" for unit in units if unit["kept"]]
    return CostSuggestion(
        cost=min(MAX_POINTS, round(fmean(unit["suggested"] or 0 for unit in units))),
        low=round(min(unit["low"] or 0 for unit in units)),
        high=round(max(unit["high"] or 0 for unit in units)),
        flags=list(dict.fromkeys(flags)),
    )
