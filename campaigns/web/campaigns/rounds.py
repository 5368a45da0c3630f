"""The games page: what is still owed, each round's pairings, and the organizer's tools for them."""

from collections import defaultdict
from contextlib import suppress
from datetime import datetime
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import path, reverse
from django.utils import timezone

from campaigns.services import turns
from campaigns.services.campaigns import deadlines, debriefs
from campaigns.services.campaigns.access import Seen
from campaigns.services.campaigns.expected import Expected
from campaigns.services.errors import Conflict, NotFound
from rules.campaign.chapters import deadline_of
from rules.campaign.pairings import propose
from rules.campaign.terms import PAIRINGS
from rules.errors import BadInput, Refusal

from ..access import signed_in, watching
from ..fields import whole_number
from .fixtures import by_name, fixture, owed
from .frame import Refused, carry_out, page, reads_and_posts, seen_of

_DONE = {
    "open_round": "The round is open.",
    "close_round": "The round is closed.",
    "deadline": "The deadline is saved.",
    "swap": "They have changed places.",
    "challenge": "The game is added.",
}


class DeadlineBox(NamedTuple):
    value: str
    which: str
    twice: list[tuple[str, datetime]]


def _box(request: HttpRequest, seen: Seen, kind: str, moment: datetime | None) -> DeadlineBox:
    """As it was typed, if this is the form that was refused."""
    value = which = ""
    if request.POST.get("kind") == kind:
        value, which = request.POST.get("_deadline", ""), request.POST.get("_which", "")
    elif moment:
        local = moment.astimezone(ZoneInfo(seen.row.time_zone))
        value, which = f"{local:%Y-%m-%dT%H:%M}", "second" if local.fold else "first"
    with suppress(BadInput):
        if len(moments := deadlines.readings(value, seen.row.time_zone)) == 2:
            return DeadlineBox(value, which, [("first", moments[0]), ("second", moments[1])])
    return DeadlineBox(value, "", [])


def _next_round(request: HttpRequest, seen: Seen) -> dict[str, Any]:
    planned = deadlines.moment_of(deadline_of(seen.campaign, seen.campaign.round + 1) or "")
    suggested = planned or deadlines.suggested(seen.campaign, seen.row.time_zone, timezone.now())
    return {
        "tab": "campaign-rounds",
        "next": seen.campaign.round + 1,
        "debriefs_owed": len(debriefs.owed(seen.campaign)) if seen.campaign.terms.attrition else 0,
        "planned_deadline": planned,
        "next_deadline": _box(request, seen, "open_round", suggested),
    }


def _pairings(seen: Seen, posted: QueryDict) -> list[list[str]]:
    tables: dict[int, list[str]] = defaultdict(list)
    for seat in seen.campaign.players:
        try:
            number = whole_number(posted, f"_table.{seat}")
        except BadInput:
            raise BadInput("tables", f"{seen.name(seat)} needs a whole number, or none") from None
        if number is not None:
            tables[number].append(seat)
    for number, seats in tables.items():
        if len(seats) > 2:
            raise BadInput(f"table {number}", f"has {len(seats)} players: {', '.join(map(seen.name, seats))}")
    if not tables and seen.campaign.terms.pairing != "free":
        raise BadInput("tables", "give at least one player a table")
    return [tables[number] for number in sorted(tables)]


def _send(request: HttpRequest, seen: Seen, *, by_hand: bool = False) -> Refused | None:
    posted, kind = request.POST, request.POST.get("kind", "")
    more: dict[str, Any] = {}
    try:
        expected = Expected(round=whole_number(posted, "_latest"))
        # Said ahead of any typing mistake, since the form comes back for the round after.
        expected.check(seen.campaign)
        if "_deadline" in posted:
            zone = seen.row.time_zone
            more["deadline"] = deadlines.instant_of(
                posted.get("_deadline", ""), zone, posted.get("_which", "")
            )
        if by_hand:
            more["pairings"] = _pairings(seen, posted)
    except (BadInput, Conflict) as error:
        return Refused.by(error)
    ask_first = kind == "swap" or (kind == "open_round" and not by_hand)
    ask_first |= bool(seen.campaign.teams) and kind in ("open_round", "challenge")
    if not (refused := carry_out(request, seen.id, ask_first=ask_first, expected=expected, **more)):
        messages.success(request, _DONE.get(kind, "Done."))
    return refused


@watching
@reads_and_posts
def rounds_page(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seen, refused = seen_of(request, campaign_id), None
    if request.method == "POST":
        if not (refused := _send(request, seen)):
            stay = request.POST.get("kind") == "deadline"
            return redirect(request.get_full_path() if stay else reverse("campaign-rounds", args=[seen.id]))
        seen = seen_of(request, campaign_id)  # It may have been refused for what another did meanwhile.
    campaign, asked = seen.campaign, whole_number(request.GET, "round")
    if asked is not None and asked not in campaign.rounds:
        raise NotFound("There is no such round in this campaign.")
    shown = campaign.rounds.get(asked or campaign.round)
    due = deadlines.due(shown) if shown else None
    games = [game for game in campaign.games.values() if shown and game.round == shown.number]
    paired = {seat for game in games if not game.withdrawn for seat in game.players}
    running = campaign.round_is_open and not campaign.ended
    free = campaign.terms.pairing == "free"
    waiting = owed(seen)
    context = {
        "owed": waiting,
        "unsettled": sum(not one.game.settled for one in waiting),
        "shown": shown,
        "due": due,
        # A template has no offset to show for a time that comes twice, when it matters most.
        "offset": due and f"UTC{due.astimezone(ZoneInfo(seen.row.time_zone)):%z}",
        "deadline": _box(request, seen, "deadline", due),
        "games": [fixture(seen, game) for game in games],
        "unpaired": by_name(seen, [seat for seat in campaign.active if seat not in paired]),
        "players": by_name(seen, campaign.active),
        "system": PAIRINGS[campaign.terms.pairing],
        "may_arrange": seen.organizes and not campaign.ended,
        "may_challenge": running and free and seen.me is not None and seen.me.pk in campaign.active,
    }
    return page(request, seen, "campaigns/rounds.html", context | _next_round(request, seen), refused)


@signed_in
@reads_and_posts
def pairing_page(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seen, refused = seen_of(request, campaign_id), None
    seen.must_organize()
    tables: dict[str, str] = {}
    if request.method == "POST":
        if not (refused := _send(request, seen, by_hand=True)):
            return redirect("campaign-rounds", campaign_id)
        seen = seen_of(request, campaign_id)
        tables = {seat: request.POST.get(f"_table.{seat}", "") for seat in seen.campaign.active}
    else:
        turns.take()
        with suppress(Refusal):
            tables = {seat: str(n) for n, pair in enumerate(propose(seen.campaign), 1) for seat in pair}
    players = []
    for seat in dict.fromkeys([*tables, *seen.campaign.active]):
        met = dict.fromkeys(other for g in seen.campaign.games_of(seat) for other in g.opponents_of(seat))
        players.append((seat, seen.name(seat), tables.get(seat, ""), [seen.name(other) for other in met]))
    context = {"players": players, "by_hand": True} | _next_round(request, seen)
    return page(request, seen, "campaigns/pairing.html", context, refused)


urlpatterns = [
    path("campaigns/<str:campaign_id>/games/", rounds_page, name="campaign-rounds"),
    path("campaigns/<str:campaign_id>/pair/", pairing_page, name="campaign-pairing"),
]
