"""One game of a campaign, from its pairing to its receipt."""

from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import path

from campaigns.ledger.chain import Receipt
from campaigns.services.leagues import careers, games
from campaigns.services.leagues.access import Seen
from rules.errors import BadInput
from rules.league.state import Game, Territory

from ..access import user_of, watching
from ..battles.fields import whole_number
from .fixtures import Fixture, fixture
from .frame import REFUSALS, Refused, carry_out, page, reads_and_posts, seen_of


def _score(seen: Seen, game: Game, posted: QueryDict) -> dict[str, Any]:
    """The form names seats, because the sides change places if the second player begins the battle."""
    if not any(name.startswith("_score.") for name in posted):
        return {}
    points = []
    for seat in game.seats:
        try:
            points.append(whole_number(posted, f"_score.{seat}"))
        except BadInput:
            points.append(None)
        if points[-1] is None:
            raise BadInput("score", f"give {seen.name(seat)}'s victory points as a whole number")
    winner = posted.get("_winner", "")
    return {"points": points, "winner": game.seats.index(winner) if winner in game.seats else None}


def _named_winner(game: Game) -> str:
    """The reported winner, where the points alone would not give it."""
    result = game.report.result if game.report else None
    if result is None or result.winner is None:
        return ""
    ahead = result.points[result.winner] > result.points[1 - result.winner]
    return "" if ahead else game.seats[result.winner]


def _stakeable(seen: Seen, game: Game) -> list[Territory]:
    league = seen.league
    if not (seen.organizes or game.status == "unplayed"):
        return []
    taken = {
        stake.territory for other in league.games.values() if not other.settled for stake in other.stakes
    }
    holders = (None, *game.seats) if seen.organizes else (None, seen.seat.id)
    return [land for land in league.territories.values() if land.id not in taken and land.holder in holders]


def _may_reinforce(seen: Seen, shown: Fixture) -> bool:
    if not (seen.league.terms.attrition and shown.mine and shown.game.status == "unplayed"):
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
    league, shown = seen.league, fixture(seen, game)
    involved = (seen.organizes or shown.mine) and game.status not in ("bye", "withdrawn")
    may_play = involved and not (game.settled or league.ended)
    reported = game.report.result.points if game.report else ("", "")
    return {
        "tab": "campaign-rounds",
        "game": game,
        "shown": shown,
        "sides": [
            (seen.member(seat), typed.get(f"_score.{seat}", reported[side]))
            for side, seat in enumerate(game.seats)
        ],
        "winner": typed.get("_winner", _named_winner(game)),
        "involved": involved,
        "may_play": may_play,
        "may_withdraw": game.status in ("unplayed", "bye")
        and not league.ended
        and (seen.organizes or (involved and league.terms.pairing == "free")),
        "reporter": seen.name(game.report.by) if game.report else "",
        "own_report": bool(game.report and seen.me and game.report.by == seen.me.pk),
        "armyless": [seen.name(seat) for seat in game.seats if league.players[seat].army is None],
        "may_reinforce": may_play and _may_reinforce(seen, shown),
        "stakes": [(league.territories[s.territory].name, seen.name(s.holder)) for s in game.stakes],
        "stakeable": _stakeable(seen, game) if may_play else [],
        "disputes": [
            (one, seen.name(one.by), bool(one.ruling and game.is_own(one.ruling.by))) for one in game.disputes
        ],
        "receipt": _receipt(seen, shown),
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
                return redirect(
                    games.begin(user, seen.id, number, posted.get("first"), posted.get("dice")).row
                )
            refused = carry_out(request, campaign_id, game=number, **_score(seen, game, posted))
        except REFUSALS as error:
            refused = Refused.by(error)
        if not refused:
            return redirect("campaign-game", campaign_id, number)
    return page(request, seen, "leagues/game.html", _context(seen, game, posted), refused)


urlpatterns = [path("campaigns/<str:campaign_id>/games/<int:number>/", game_page, name="campaign-game")]
