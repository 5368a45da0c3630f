"""What every page of a campaign shares: who is looking, the frame, and carrying out a posted command."""

from typing import Any, NamedTuple

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from campaigns.http.callers import account_of
from campaigns.http.statuses import status_of
from campaigns.narration.faults import fault_in_words
from campaigns.services.campaigns import access, acts, cautions
from campaigns.services.campaigns.access import Seen
from campaigns.services.campaigns.expected import ANYTHING, Expected
from campaigns.services.errors import Conflict, ServiceError, TooMany
from rules.errors import BadInput, Refusal

from ..access import user_of
from ..fields import command_data
from .duties import duties_of

REFUSALS = (BadInput, Refusal, Conflict, TooMany)
"""These are shown on the page that caused them, so that what was typed is kept."""

reads_and_posts = require_http_methods(["GET", "HEAD", "POST"])


class Refused(NamedTuple):
    message: str
    status: int
    warnings: tuple[str, ...] = ()
    """It was only held back for these, and goes ahead if it is sent again with `_anyway`."""

    @classmethod
    def by(cls, error: BadInput | Refusal | ServiceError) -> "Refused":
        warnings = error.warnings if isinstance(error, cautions.Unconfirmed) else ()
        return cls(fault_in_words(error), status_of(error), tuple(warnings))


FIELDS_MARKED = Refused("Nothing was saved. See what is marked below.", 400)
"""For a form that shows its own errors."""


def seen_of(request: HttpRequest, campaign_id: str) -> Seen:
    return access.get(account_of(request), campaign_id)


def carry_out(
    request: HttpRequest,
    campaign_id: str,
    *,
    ask_first: bool = False,
    expected: Expected = ANYTHING,
    **more: Any,
) -> Refused | None:
    """Returns the refusal, if any, of the posted form as a command, with `more` fields added.

    Any warning is shown afterwards, or with `ask_first` before anything is changed.
    """
    cautious = ask_first and "_anyway" not in request.POST
    try:
        data = command_data(request.POST.lists(), acts.DIRECT) | more
        seen, event = acts.act(user_of(request), campaign_id, data, cautious=cautious, expected=expected)
    except REFUSALS as error:
        return Refused.by(error)
    for warning in () if ask_first else cautions.about(seen, event):
        messages.warning(request, warning)
    return None


def page(
    request: HttpRequest,
    seen: Seen,
    template: str,
    context: dict[str, Any],
    refused: Refused | None = None,
    *,
    status: int = 200,
) -> HttpResponse:
    """Returns the page, with times in the campaign's zone. After a refusal, `typed` is what was posted."""
    shared = {
        "seen": seen,
        "campaign": seen.row,
        "duties": duties_of(seen),
        "refused": refused,
        "typed": request.POST if refused else {},
    }
    with timezone.override(seen.row.time_zone):
        return render(request, template, shared | context, status=refused.status if refused else status)
