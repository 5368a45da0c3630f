"""What one person should do next in a campaign, most pressing first."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

from django.db.models import Q

from campaigns.models import User
from campaigns.models.webhook import Webhook
from rules.campaign.attrition import is_fighting
from rules.campaign.growth.standing import units_of
from rules.campaign.limits import fit
from rules.campaign.state import Game, Player

from . import access, debriefs, game_dates
from .access import Seen

CAMPAIGNS_ASKED = 4
_WEBHOOK_TROUBLE = Q(stopped=True) | Q(failures__gte=3) | Q(skipped__gt=0)


class Duty(NamedTuple):
    text: str
    place: Literal[
        "rounds",
        "teams",
        "players",
        "seat",
        "game",
        "dispute",
        "debrief",
        "debriefs",
        "rules",
        "webhook",
        "gains",
    ]
    """The part of the campaign in which it is done."""
    ids: tuple[str | int, ...] = ()
    """Which seat, which game, or which game and dispute."""


def _on_games(games: Sequence[Game], one: str, many: str) -> Iterator[Duty]:
    if len(games) > 1:
        yield Duty(many.format(len(games)), "rounds")
    elif games and games[0].open_disputes:
        yield Duty(one, "dispute", (games[0].id, games[0].open_disputes[0].seq))
    elif games:
        yield Duty(one, "game", (games[0].id,))


def _as_organizer(seen: Seen, me: str) -> Iterator[Duty]:
    campaign = seen.campaign
    games = [game for game in campaign.games.values() if not game.withdrawn]
    yield from _on_games(
        [g for g in games if g.open_disputes], "Rule on a dispute", "Rule on {} disputed games"
    )
    if Webhook.objects.filter(_WEBHOOK_TROUBLE, pk=seen.id).exists():
        yield Duty("Check the club chat's webhook", "webhook")
    if campaign.ended:
        return
    waiting = [
        seat for seat in campaign.active if (one := campaign.players[seat].proposed) and not one.approved
    ]
    if len(waiting) == 1:
        whose = "your" if waiting[0] == me else f"{seen.name(waiting[0])}'s"
        yield Duty(f"Approve {whose} army", "seat", (waiting[0],))
    elif waiting:
        yield Duty(f"Approve {len(waiting)} armies", "players")
    if count := len(campaign.proposals):
        yield Duty("Answer a proposed rule" if count == 1 else f"Answer {count} proposed rules", "rules")
    # Nobody else can confirm for a seat that has no account.
    stuck = [
        game
        for game in games
        if game.status == "unconfirmed"
        and game.report
        and me not in game.players
        and not any(_has_account(seen, seat) for seat in game.opponents_of(game.report.by))
    ]
    yield from _on_games(
        stuck,
        "Confirm a result for a player with no account",
        "Confirm {} results for players with no account",
    )
    if debriefs.are_expected(campaign) and (count := sum(seat != me for _, seat in debriefs.owed(campaign))):
        yield Duty("Chase a debrief" if count == 1 else f"Chase {count} debriefs", "debriefs")
    if len(campaign.active) < 2:
        yield Duty("Invite players", "players")
    elif not campaign.round_is_open or _all_played(seen):
        yield Duty(f"Open round {campaign.round + 1}", "rounds")


def _has_account(seen: Seen, seat: str) -> bool:
    return seat in seen.members and seen.members[seat].user_id is not None


def _all_played(seen: Seen) -> bool:
    campaign = seen.campaign
    statuses = {game.status for game in campaign.games.values() if game.round == campaign.round}
    return campaign.terms.pairing != "free" and statuses <= {"settled", "bye", "withdrawn"}


def _lacks_an_army(player: Player) -> bool:
    waits = player.proposed and not player.proposed.for_round
    return player.dropped is None and not (player.army or waits)


def _on_army_size(seen: Seen, player: Player) -> Iterator[Duty]:
    size = fit(seen.campaign, player.army)
    if player.dropped is None and not player.proposed and (size.bars_play or size.well_under):
        yield Duty(
            f"{'Cut' if size.over else 'Enlarge'} your army to {size.limit:,} pts", "seat", (player.id,)
        )


def _after_games(seen: Seen, me: str, games: Sequence[Game]) -> Iterator[Duty]:
    """Yields the oldest debrief to send, and the oldest to check.

    A logged game's is asked for only in its round.
    """
    armies = [(game, one) for game in games for one in debriefs.of_game(seen.campaign, game)]
    for game, one in armies:
        if one.seat == me and (one.owed or (one.id is None and game.round == seen.campaign.round)):
            text = f"Debrief game {game.id}" if one.owed else "Choose your unit of the match"
            yield Duty(text, "debrief", (game.id, me))
            break
    for game, one in armies:
        if debriefs.awaits_a_look(seen, game, one):
            yield Duty(f"Look at {seen.name(one.seat)}'s debrief", "game", (game.id,))
            break


def _for_units(seen: Seen, me: str) -> Iterator[Duty]:
    campaign = seen.campaign
    units = units_of(campaign, me) if me in campaign.active and not is_fighting(campaign, me) else []
    if scars := sum(len(unit.scars_owed) for unit in units):
        verb = "Roll for" if any(unit.wipe_outs_owed for unit in units) else "Pick"
        yield Duty(f"{verb} {'a scar' if scars == 1 else f'{scars} scars'}", "gains", (me,))
    if honours := sum(len(unit.ranks_owed) for unit in units):
        verb = units[0].growth.honours.capitalize()
        yield Duty(f"{verb} {'an honour' if honours == 1 else f'{honours} honours'}", "gains", (me,))


def _defence(seen: Seen, game: Game, me: str) -> str:
    attacked = (one.territory for one in game.stakes if one.attacker in game.opponents_of(me))
    return next((f"Defend {seen.campaign.territories[number].name} against" for number in attacked), "")


def _as_player(seen: Seen, me: str) -> Iterator[Duty]:
    player, games = seen.campaign.players[me], seen.campaign.games_of(me)
    reported = [
        g for g in games if g.status == "unconfirmed" and g.report and g.report.by in g.opponents_of(me)
    ]
    yield from _on_games(reported, "Confirm your result", "Confirm {} results")
    if debriefs.are_expected(seen.campaign) and player.dropped is None:
        yield from _after_games(seen, me, games)
    yield from _for_units(seen, me)
    if _lacks_an_army(player):
        yield Duty("Enrol your army", "seat", (me,))
    yield from _on_army_size(seen, player)
    if seen.campaign.teams and player.team is None and player.dropped is None:
        yield Duty("Pick a team", "teams")
    if owed := [game for game in games if game.status in ("unplayed", "playing")]:
        opponents = seen.sides(owed[0])[1 - owed[0].side_of(me)]
        dates, when = game_dates.of(seen, owed), ""
        asked = [
            game for game in owed if game.id in dates and game_dates.is_asked(seen, game, dates[game.id])
        ]
        yield from _on_games(asked, "Answer a proposed date", "Answer {} proposed dates")
        if agreed := dates.get(owed[0].id, game_dates.Dates()).agreed:
            local = agreed.astimezone(ZoneInfo(seen.row.time_zone))
            when = f" on {local:%a} {local.day} {local:%b, %H:%M}"
        yield from _on_games(
            owed, f"{_defence(seen, owed[0], me) or 'Play'} {opponents}{when}", "Play your {} games"
        )


def duties_of(seen: Seen) -> list[Duty]:
    """The viewer's duties, as an organizer and then as a player."""
    duties: list[Duty] = []
    if seen.me and seen.organizes:
        duties += _as_organizer(seen, seen.me.pk)
    if seen.me and seen.plays and not seen.campaign.ended:
        duties += _as_player(seen, seen.me.pk)
    return duties


def newest_campaigns(user: User, start: int, count: int) -> list[Seen]:
    """Some of this person's campaigns, newest first."""
    rows = access.of(user).select_related("stream")[start : start + count]
    return [access.seen_by(user, row) for row in rows]


def enrolments(user: User) -> list[tuple[Seen, Duty]]:
    """Each of their newest campaigns that still waits for this person's army, and where to enrol one."""
    return [
        (seen, Duty(f"Enrol it in {seen.row.name}", "seat", (seen.me.pk,)))
        for seen in newest_campaigns(user, 0, CAMPAIGNS_ASKED)
        if seen.me
        and seen.plays
        and not seen.campaign.ended
        and _lacks_an_army(seen.campaign.players[seen.me.pk])
    ]
