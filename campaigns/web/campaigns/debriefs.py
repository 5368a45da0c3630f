"""Debriefing one army after a game, and the list of who still owes a debrief."""

from typing import Any, NamedTuple

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_safe

from campaigns.services.campaigns import acts, debriefs
from campaigns.services.campaigns.access import Seen
from campaigns.services.errors import Conflict
from rules.campaign.debriefs import models_fielded, most_kills
from rules.campaign.records import UNIT_OF_THE_MATCH, deeds_in
from rules.campaign.state import Game
from rules.errors import BadInput

from ..access import user_of, watching
from ..fields import whole_number
from .fixtures import by_name
from .frame import REFUSALS, Refused, page, reads_and_posts, seen_of


class UnitRow(NamedTuple):
    position: int
    name: str
    models: int
    fought: bool
    kills: int | str
    losses: int | str
    wiped_out: bool
    best: bool


def on_game_page(seen: Seen, game: Game) -> dict[str, Any]:
    """Returns the context of `campaigns/debriefs/game.html`."""
    armies = [
        {
            "debrief": one,
            "name": seen.name(one.seat),
            "mine": seen.me is not None and seen.me.pk == one.seat,
            "by": seen.name(one.by) if one.by not in (None, one.seat) else "",
            "agreed_by": seen.name(one.agreed_by) if one.agreed_by else "",
            "may_send": not debriefs.why_not(seen, game, one.seat),
            "to_look_at": debriefs.awaits_a_look(seen, game, one),
        }
        for one in debriefs.of_game(seen.campaign, game)
    ]
    expected = debriefs.are_expected(seen.campaign)
    return {"debriefs": armies, "debriefs_expected": expected, "debriefs_shown": expected or game.debriefs}


def _is_logged(game: Game) -> bool:
    return bool(game.result and game.result.facts)


def _rows(seen: Seen, game: Game, seat: str) -> list[UnitRow]:
    """Returns the units that can have fought, as the log or the last debrief has them."""
    campaign, sent = seen.campaign, game.debrief_of(seat)
    army = campaign.players[seat].army
    cards, fielded = army.cards if army else (), models_fielded(campaign, game, seat)
    former = {key: one.key for key, one in sent.entries_for(cards).items()} if sent else {}
    deeds, rows = {one.unit: one for one in deeds_in(game, seat)}, []
    for place, card in enumerate(cards):
        if one := deeds.get(former.get(card.key, card.key)):
            figures = (one.kills, one.losses, one.wiped_out, one.unit_of_the_match)
            rows.append(UnitRow(place, card.key, one.models, True, *figures))
        elif fielded[card.key] and not _is_logged(game):
            rows.append(UnitRow(place, card.key, fielded[card.key], not deeds, 0, 0, False, False))
    return rows


def _as_typed(row: UnitRow, posted: QueryDict) -> UnitRow:
    return row._replace(
        fought=f"fought.{row.position}" in posted,
        kills=posted.get(f"kills.{row.position}", 0),
        losses=posted.get(f"losses.{row.position}", 0),
        wiped_out=f"wiped.{row.position}" in posted,
        best=posted.get("best") == str(row.position),
    )


def _figures(row: UnitRow, posted: QueryDict) -> dict[str, Any]:
    try:
        kills, losses = (whole_number(posted, f"{name}.{row.position}") for name in ("kills", "losses"))
    except BadInput:
        raise BadInput("", f"Give the kills and losses of {row.name} as whole numbers.") from None
    lost = {"wiped_out": True} if row.wiped_out else {"losses": losses}
    return {"unit": row.position, "kills": kills} | lost


def _send(request: HttpRequest, seen: Seen, game: Game, seat: str, rows: list[UnitRow]) -> None:
    posted, army = request.POST, seen.campaign.players[seat].army
    if army and posted.get("army") != str(army.seq):
        raise Conflict("This army's list has changed since you opened the form. Check it, and send it again.")
    fought = [] if _is_logged(game) else [row for row in rows if row.fought]
    command = {"kind": "debrief", "game": game.id, "seat": seat}
    command |= {"units": [_figures(row, posted) for row in fought]}
    try:
        acts.act(user_of(request), seen.id, command | {"unit_of_the_match": whole_number(posted, "best")})
    except BadInput as error:
        error.names = {f"units[{index}]": row.name for index, row in enumerate(fought)}
        raise


@watching
@reads_and_posts
def debrief_page(request: HttpRequest, campaign_id: str, number: int, seat: str) -> HttpResponse:
    seen, refused = seen_of(request, campaign_id), None
    game = debriefs.game_to_debrief(seen, number, seat)
    rows, army = _rows(seen, game, seat), seen.campaign.players[seat].army
    if request.method == "POST":
        rows = rows if _is_logged(game) else [_as_typed(row, request.POST) for row in rows]
        try:
            _send(request, seen, game, seat, rows)
        except REFUSALS as error:
            refused = Refused.by(error)
        else:
            waits = "" if game.settled else " It counts once the result is confirmed."
            messages.success(request, f"The debrief is saved.{waits}")
            return redirect("campaign-game", seen.id, number)
    context = {
        "tab": "campaign-rounds",
        "game": game,
        "title": seen.title(game),
        "name": seen.name(seat),
        "army": army,
        "rows": rows,
        "logged": _is_logged(game),
        "why_not": debriefs.why_not(seen, game, seat),
        "most_kills": most_kills(seen.campaign, game, seat),
        "bonus": UNIT_OF_THE_MATCH,
    }
    return page(request, seen, "campaigns/debriefs/form.html", context, refused)


@watching
@require_safe
def debriefs_page(request: HttpRequest, campaign_id: str) -> HttpResponse:
    seen = seen_of(request, campaign_id)
    campaign = seen.campaign
    context = {
        "tab": "campaign-more",
        "expected": debriefs.are_expected(campaign),
        "owed": [
            (game, seat, seen.name(seat), seen.title(game), not debriefs.why_not(seen, game, seat))
            for game, seat in debriefs.owed(campaign)
        ],
        "players": by_name(seen, [seat for seat in campaign.active if campaign.players[seat].army]),
    }
    return page(request, seen, "campaigns/debriefs/owed.html", context)


_CAMPAIGN = "campaigns/<str:campaign_id>/"
urlpatterns = [
    path(f"{_CAMPAIGN}debriefs/", debriefs_page, name="campaign-debriefs"),
    path(f"{_CAMPAIGN}games/<int:number>/debrief/<str:seat>/", debrief_page, name="campaign-debrief"),
]
