"""What one person should do next in a campaign, most pressing first."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.urls import reverse

from campaigns.models import User
from campaigns.services.leagues import access
from campaigns.services.leagues.access import Seen
from rules.league.state import Game, Player

CAMPAIGNS_ASKED = 4


class Duty(NamedTuple):
    text: str
    address: str


def _duty(seen: Seen, text: str, page: str, *parts: str | int) -> Duty:
    return Duty(text, reverse(f"campaign-{page}", args=[seen.id, *parts]))


def _on_games(seen: Seen, games: Sequence[Game], one: str, many: str) -> Iterator[Duty]:
    if len(games) > 1:
        yield _duty(seen, many.format(len(games)), "rounds")
    elif games and games[0].open_disputes:
        yield _duty(seen, one, "dispute", games[0].id, games[0].open_disputes[0].seq)
    elif games:
        yield _duty(seen, one, "game", games[0].id)


def _as_organizer(seen: Seen, me: str) -> Iterator[Duty]:
    league = seen.league
    games = [game for game in league.games.values() if not game.withdrawn]
    yield from _on_games(
        seen, [g for g in games if g.open_disputes], "Rule on a dispute", "Rule on {} disputed games"
    )
    if league.ended:
        return
    waiting = [seat for seat in league.active if league.players[seat].proposed]
    if len(waiting) == 1:
        whose = "your" if waiting[0] == me else f"{seen.name(waiting[0])}'s"
        yield _duty(seen, f"Approve {whose} army", "seat", waiting[0])
    elif waiting:
        yield _duty(seen, f"Approve {len(waiting)} armies", "players")
    # Nobody else can confirm for a seat that has no account.
    stuck = [
        game
        for game in games
        if game.status == "unconfirmed"
        and game.report
        and me not in game.seats
        and any(seat != game.report.by and not _has_account(seen, seat) for seat in game.seats)
    ]
    yield from _on_games(
        seen, stuck, "Confirm a result for a filled seat", "Confirm {} results for filled seats"
    )
    if len(league.active) < 2:
        yield _duty(seen, "Invite players", "players")
    elif not league.round_is_open or _all_played(seen):
        yield _duty(seen, f"Open round {league.round + 1}", "rounds")


def _has_account(seen: Seen, seat: str) -> bool:
    return seat in seen.members and seen.members[seat].user_id is not None


def _all_played(seen: Seen) -> bool:
    league = seen.league
    statuses = {game.status for game in league.games.values() if game.round == league.round}
    return league.terms.pairing != "free" and statuses <= {"settled", "bye", "withdrawn"}


def _lacks_an_army(player: Player) -> bool:
    return player.dropped is None and not (player.army or player.proposed)


def _as_player(seen: Seen, me: str) -> Iterator[Duty]:
    player, games = seen.league.players[me], seen.league.games_of(me)
    reported = [g for g in games if g.status == "unconfirmed" and g.report and g.report.by != me]
    yield from _on_games(seen, reported, "Confirm your result", "Confirm {} results")
    if _lacks_an_army(player):
        yield _duty(seen, "Enrol your army", "seat", me)
    if owed := [game for game in games if game.status in ("unplayed", "playing")]:
        opponent = next(seat for seat in owed[0].seats if seat != me)
        yield from _on_games(seen, owed, f"Play {seen.name(opponent)}", "Play your {} games")


def duties_of(seen: Seen) -> list[Duty]:
    duties: list[Duty] = []
    if seen.me and seen.organizes:
        duties += _as_organizer(seen, seen.me.pk)
    if seen.me and seen.plays and not seen.league.ended:
        duties += _as_player(seen, seen.me.pk)
    return duties


def _campaigns(user: User, start: int, count: int) -> list[Seen]:
    """Some of this person's, newest first."""
    rows = access.of(user).select_related("stream")[start : start + count]
    return [access.seen_by(user, row) for row in rows]


def summaries(user: User, start: int, count: int) -> list[tuple[Seen, list[Duty]]]:
    return [(seen, duties_of(seen)) for seen in _campaigns(user, start, count)]


def enrolments(user: User, army_id: str) -> list[Duty]:
    """The way back to each of their newest campaigns that still waits for this person's army."""
    found = []
    for seen in _campaigns(user, 0, CAMPAIGNS_ASKED):
        if (
            seen.me
            and seen.plays
            and not seen.league.ended
            and _lacks_an_army(seen.league.players[seen.me.pk])
        ):
            text, address = _duty(seen, f"Enrol it in {seen.row.name}", "seat", seen.me.pk)
            found.append(Duty(text, f"{address}?army={army_id}"))
    return found
