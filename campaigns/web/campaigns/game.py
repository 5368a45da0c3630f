"""One game of a campaign, from its pairing to its receipt."""

from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import path

from campaigns.ledger.chain import Receipt
from campaigns.narration.maps import attack_in_words
from campaigns.services.battles import scores
from campaigns.services.campaigns import careers, disputes, games
from campaigns.services.campaigns.access import Seen
from campaigns.services.campaigns.territories import stakeable
from campaigns.services.missions import in_campaigns
from rules.battle.opening import MAX_ALLIES
from rules.campaign.maps.attacks import targets
from rules.campaign.rounds import check_may_withdraw
from rules.campaign.state import Game
from rules.campaign.territories import may_unstake
from rules.errors import BadInput, Refusal
from rules.revisions import Fix

from ..access import user_of, watching
from ..fields import whole_number
from .debriefs import on_game_page
from .fixtures import Fixture, by_name, fixture, named_winner
from .frame import REFUSALS, Refused, carry_out, page, reads_and_posts, seen_of


class Side(NamedTuple):
    seats: tuple[str, ...]
    name: str
    score: int | str


def _allies(game: Game, posted: QueryDict) -> dict[str, Any]:
    if posted.get("kind") != "set_allies":
        return {}
    return {"allies": [[ally for ally in posted.getlist(f"_allies.{seat}") if ally] for seat in game.seats]}


def _ally_choices(seen: Seen, game: Game) -> list[dict[str, Any]]:
    """Returns, for each side, its allies' places and who could fill them."""
    others = by_name(seen, [seat for seat in seen.campaign.active if seat not in game.seats])
    if not (others and seen.organizes and game.status == "unplayed" and game.battle is None):
        return []
    return [
        {"seat": seat, "name": seen.name(seat), "others": others, "places": [*allies, "", ""][:MAX_ALLIES]}
        for seat, allies in zip(game.seats, game.allies, strict=True)
    ]


def _score(seen: Seen, game: Game, posted: QueryDict) -> dict[str, Any]:
    """The form names seats, because the sides change places if the second player begins the battle."""
    if not any(name.startswith("_score.") for name in posted):
        return {}
    points = []
    for seat, name in zip(game.seats, seen.sides(game), strict=True):
        try:
            points.append(whole_number(posted, f"_score.{seat}"))
        except BadInput:
            points.append(None)
        if points[-1] is None:
            raise BadInput("score", f"give {name}'s victory points as a whole number")
    winner = posted.get("_winner", "")
    return {"points": points, "winner": game.seats.index(winner) if winner in game.seats else None}


def _may_withdraw(seen: Seen, game: Game) -> bool:
    try:
        check_may_withdraw(seen.campaign, game, seen.seat)
    except Refusal:
        return False
    return not seen.campaign.ended


def _may_reinforce(seen: Seen, shown: Fixture) -> bool:
    if not (seen.campaign.terms.attrition and shown.mine and shown.game.status == "unplayed"):
        return False
    career = careers.of(seen, seen.seat.id)
    return not career.fighting and any(unit.affordable for unit in career.strengths)


def _receipt(seen: Seen, shown: Fixture) -> str:
    if shown.game.settled is None:
        return ""
    facts = shown.game.settled.result.facts
    marks = f"{shown.label.lower()}, disputed" if shown.game.open_disputes else shown.label.lower()
    lines = [
        f"{seen.row.name}, round {shown.game.round}: {shown.title}. {shown.outcome} ({marks}).",
        shown.ruling,
        seen.receipt,
        str(Receipt(facts.battle, facts.seq, facts.head)) if facts else "",
    ]
    return "\n".join(filter(None, lines))


def _context(seen: Seen, game: Game, typed: QueryDict) -> dict[str, Any]:
    campaign, shown = seen.campaign, fixture(seen, game)
    involved = (seen.organizes or shown.mine) and game.status not in ("bye", "withdrawn")
    may_play = involved and not (game.settled or campaign.ended)
    reported = game.report.result.points if game.report else ("", "")
    winner = named_winner(game.report.result if game.report else None)
    stakes_return = may_play and campaign.rulebook.has(Fix.STAKES_RETURN)
    settled = game.settled
    return {
        "tab": "campaign-rounds",
        "game": game,
        "shown": shown,
        "sides": [
            Side(seats, name, typed.get(f"_score.{seats[0]}", reported[side]))
            for side, (seats, name) in enumerate(zip(game.sides, seen.sides(game), strict=True))
        ],
        "allies": _ally_choices(seen, game) if may_play else [],
        "winner": typed.get("_winner", "" if winner is None else game.seats[winner]),
        "involved": involved,
        "may_play": may_play,
        "may_withdraw": (seen.organizes or involved) and _may_withdraw(seen, game),
        "awaited": seen.name(game.awaits) if game.awaits else "",
        "may_accept": may_play and game.awaits and (seen.organizes or seen.seat.id == game.awaits),
        "abandoned": [(one.battle, seen.name(one.abandoned_by)) for one in game.replaced]
        + ([(game.battle or "", seen.name(game.abandoned_by))] if game.abandoned_by else []),
        "replaced": disputes.replaced_by(seen, game, settled.seq) if settled and settled.ruled_by else "",
        "reporter": seen.name(game.report.by) if game.report else "",
        "own_report": bool(game.report and seen.me and game.on_one_side(game.report.by, seen.me.pk)),
        "armyless": [seen.name(seat) for seat in game.players if campaign.players[seat].army is None],
        "may_reinforce": may_play and _may_reinforce(seen, shown),
        "stakes": [
            (
                campaign.territories[s.territory],
                seen.name(s.holder),
                attack_in_words(s, "it", seen.name(s.by), seen.name) if s.attacker else "",
                stakes_return and may_unstake(game, s, seen.seat),
            )
            for s in game.stakes
        ],
        "may_attack": shown.mine and bool(targets(campaign, game, seen.seat.id)),
        "stakeable": [(land, seen.name(land.holder)) for land in (stakeable(seen, game) if may_play else ())],
        "disputes": [
            (one, seen.name(one.by), bool(one.ruling and game.is_own(one.ruling.by))) for one in game.disputes
        ],
        "receipt": _receipt(seen, shown),
        "scoring": scores.of_game(seen.id, game),
        **on_game_page(seen, game),
    }


@watching
@reads_and_posts
def game_page(request: HttpRequest, campaign_id: str, number: int) -> HttpResponse:
    seen, refused, posted = seen_of(request, campaign_id), None, request.POST
    game = seen.game(number)
    if request.method == "POST":
        user = user_of(request)
        try:
            if posted.get("kind") == "begin":
                how = (posted.get(name) for name in ("first", "dice", "mission", "override"))
                return redirect(games.begin(user, seen.id, number, *how).row)
            refused = carry_out(
                request, campaign_id, game=number, **_score(seen, game, posted), **_allies(game, posted)
            )
        except REFUSALS as error:
            refused = Refused.by(error)
        if not refused:
            return redirect("campaign-game", campaign_id, number)
    context = _context(seen, game, posted)
    if context["may_play"] and game.status == "unplayed":
        context["missions"] = in_campaigns.menu(user_of(request), seen)
    return page(request, seen, "campaigns/game.html", context, refused)


urlpatterns = [path("campaigns/<str:campaign_id>/games/<int:number>/", game_page, name="campaign-game")]
