"""What every page of a campaign shares: who is looking, the frame, and carrying out a posted command."""

from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from campaigns.models.base import new_id
from campaigns.services.callers import account_of
from campaigns.services.errors import Conflict, ServiceError, TooMany, status_of
from campaigns.services.leagues import access, acts
from campaigns.services.leagues.access import Seen
from rules.errors import BadInput, Refusal

from ..access import user_of
from ..battles.fields import command_data
from ..duties import duties_of

REFUSALS = (BadInput, Refusal, Conflict, TooMany)
"""These are shown on the page that caused them, so that what was typed is kept."""

reads_and_posts = require_http_methods(["GET", "HEAD", "POST"])


class Refused(NamedTuple):
    message: str
    status: int

    @classmethod
    def by(cls, error: BadInput | Refusal | ServiceError) -> "Refused":
        return cls(str(error), status_of(error))


def seen_of(request: HttpRequest, campaign_id: str) -> Seen:
    return access.get(account_of(request), campaign_id)


def carry_out(request: HttpRequest, campaign_id: str, **more: Any) -> Refused | None:
    """The posted form as one command, its fields named as the command's are, with `more` on top."""
    try:
        data = command_data(request.POST.lists(), acts.DIRECT) | more
        acts.act(user_of(request), campaign_id, data, request.POST.get("_key") or None)
    except REFUSALS as error:
        return Refused.by(error)
    return None


def page(
    request: HttpRequest, seen: Seen, template: str, context: dict[str, Any], refused: Refused | None = None
) -> HttpResponse:
    """Times show in the campaign's zone. After a refusal, `typed` is the form as it was posted."""
    shared = {
        "seen": seen,
        "campaign": seen.row,
        "duties": duties_of(seen),
        "key": new_id(),
        "refused": refused,
        "typed": request.POST if refused else {},
    }
    with timezone.override(seen.row.time_zone):
        return render(request, template, shared | context, status=refused.status if refused else 200)
