"""Raising a dispute, reading it, and an organizer's ruling with its preview."""

from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from campaigns.narration.faults import fault_in_words
from campaigns.services.campaigns import attack_evidence, disputes, rulings
from campaigns.services.campaigns.access import Seen
from campaigns.services.errors import Forbidden, NotFound
from rules.campaign.commands import Rule
from rules.campaign.state import Dispute, Game
from rules.errors import BadInput

from ..access import signed_in, user_of, watching
from ..fields import command_data, whole_number
from ..forms import with_plain_line_ends
from .fixtures import named_winner, outcome
from .frame import REFUSALS, Refused, carry_out, page, reads_and_posts, seen_of


@signed_in
@reads_and_posts
def new_dispute(request: HttpRequest, campaign_id: str, number: int) -> HttpResponse:
    seen = seen_of(request, campaign_id)
    game, attack, refused = _played(seen, number), whole_number(request.GET, "attack"), None
    if not (seen.organizes or seen.seat.id in game.players):
        raise Forbidden("Only this game's players, or an organizer, can dispute it.")
    evidence = None if attack is None else attack_evidence.of(seen, game, attack)
    if request.method == "POST":
        reason = with_plain_line_ends(request.POST.get("reason", ""))
        refused = carry_out(request, campaign_id, kind="dispute", game=number, attack=attack, reason=reason)
        seen = seen_of(request, campaign_id)
        game = seen.game(number)
    waiting = next(
        (one for one in game.open_disputes if one.attack == attack and game.battle_of(one) == game.battle),
        None,
    )
    if waiting and not refused:
        return redirect("campaign-dispute", campaign_id, number, waiting.seq)
    context = _about(seen, game) | {"attack": evidence, "waiting": waiting}
    return page(request, seen, "campaigns/disputes/new.html", context, refused)


@watching
@reads_and_posts
def dispute_page(request: HttpRequest, campaign_id: str, number: int, seq: int) -> HttpResponse:
    seen = seen_of(request, campaign_id)
    game = _played(seen, number)
    dispute = disputes.find(game, seq)
    case = disputes.case(seen, number, seq)
    others = [one for one in game.disputes if one.seq != seq]
    context = {"case": case, "attack": case.attack, "others": others}
    return _judged(request, seen, game, dispute, "campaigns/disputes/case.html", context)


@watching
@reads_and_posts
def ruling_page(request: HttpRequest, campaign_id: str, number: int) -> HttpResponse:
    seen = seen_of(request, campaign_id)
    game = _played(seen, number)
    context = {"rulings": disputes.rulings_on(seen, game)}
    return _judged(request, seen, game, None, "campaigns/disputes/rulings.html", context)


@signed_in
@require_POST
def preview(request: HttpRequest, campaign_id: str, number: int) -> HttpResponse:
    seen = seen_of(request, campaign_id)
    seen.must_organize()
    game, seq = _played(seen, number), whole_number(request.POST, "dispute")
    context = _previewed(request, seen, game, None if seq is None else disputes.find(game, seq))
    return render(request, "campaigns/disputes/preview.html", context)


def _played(seen: Seen, number: int) -> Game:
    game = seen.game(number)
    if game.is_bye or game.withdrawn:
        raise NotFound(f"Game {number} is not played, so it has no disputes or rulings.")
    return game


def _judged(
    request: HttpRequest,
    seen: Seen,
    game: Game,
    dispute: Dispute | None,
    template: str,
    context: dict[str, Any],
) -> HttpResponse:
    """A page with the ruling's form on it."""
    refused = None
    if request.method == "POST":
        seen.must_organize()
        if "_preview" in request.POST:
            context |= _previewed(request, seen, game, dispute) | {"typed": request.POST}
        else:
            try:
                rulings.rule(user_of(request), seen.id, _ruling(request.POST, game, dispute))
            except REFUSALS as error:
                refused = Refused.by(error)
            else:
                return redirect(request.path)
    result = rulings.result_of(game)
    context["own_game"] = seen.me is not None and game.is_own(seen.me.pk)
    winner = named_winner(result)
    context["winner"] = request.POST.get("winner", "" if winner is None else str(winner))
    context["scores"] = [
        (name, request.POST.get(f"points.{side}", result.points[side] if result else ""))
        for side, name in enumerate(seen.sides(game))
    ]
    return page(request, seen, template, _about(seen, game) | context, refused)


def _ruling(posted: QueryDict, game: Game, dispute: Dispute | None) -> dict[str, Any]:
    """The form hides the fields that its verdict does not use, but still sends them."""
    verdict, on_attack = posted.get("verdict"), bool(dispute and dispute.attack)
    result = "score" if verdict == "amend" and not on_attack else ""
    if on_attack and verdict != "uphold":
        result = posted.get("outcome", "")
    used = ["verdict", "reason"]
    used += ["casualties"] * (on_attack and verdict == "amend")
    used += ["points.0", "points.1", "winner"] * (result == "score")
    if result == "score" and not all(posted.get(f"points.{side}", "").strip() for side in (0, 1)):
        raise BadInput("points", "give both players' victory points")
    data = command_data(
        [("kind", ["rule"]), *((name, posted.getlist(name)) for name in used)], {"rule": Rule}
    )
    return data | {"game": game.id, "dispute": dispute and dispute.seq, "no_result": result == "none"}


def _about(seen: Seen, game: Game) -> dict[str, Any]:
    result = rulings.result_of(game)
    return {
        "tab": "campaign-rounds",
        "game": game,
        "players": seen.sides(game),
        "result": result,
        "result_words": outcome(seen, game, result),
    }


def _previewed(request: HttpRequest, seen: Seen, game: Game, dispute: Dispute | None) -> dict[str, Any]:
    try:
        would = rulings.preview(user_of(request), seen.id, _ruling(request.POST, game, dispute))
    except REFUSALS as error:
        return {"problem": fault_in_words(error)}
    lands = seen.campaign.territories
    return {
        "game": game,
        "battle_id": game.battle_of(dispute) if dispute else game.battle,
        "would": would,
        "was": outcome(seen, game, would.result_before),
        "becomes": outcome(seen, game, would.result_after),
        "moves": [(seen.name(move.after.seat), move.before, move.after) for move in would.standings],
        "supply": [(seen.name(one.seat), one, max(0, -one.after)) for one in would.supply],
        "lands_moved": [lands[number].name for number in would.territories_moved],
        "lands_left": [lands[number].name for number in would.territories_left],
        "armies_changed": [seen.name(seat) for seat in would.armies_changed],
        "armies_left": [seen.name(seat) for seat in would.armies_left],
    }


GAME = "campaigns/<str:campaign_id>/games/<int:number>"
urlpatterns = [
    path(f"{GAME}/disputes/new/", new_dispute, name="campaign-dispute-new"),
    path(f"{GAME}/disputes/<int:seq>/", dispute_page, name="campaign-dispute"),
    path(f"{GAME}/rulings/", ruling_page, name="campaign-ruling"),
    path(f"{GAME}/rulings/preview/", preview, name="campaign-ruling-preview"),
]
