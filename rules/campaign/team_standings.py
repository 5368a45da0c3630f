"""The teams' table, as of any round. Only games against others count, so size alone earns nothing."""

from msgspec import Struct

from .standings import Row, count_game
from .state import Award, Campaign


class TeamRow(Struct, kw_only=True):
    id: int
    name: str
    colour: str
    seats: list[str]
    """Its active players today."""
    place: int = 0
    """By points, then victory point difference, then victory points scored. Teams still level share it."""
    points: int = 0
    played: int = 0
    won: int = 0
    drawn: int = 0
    lost: int = 0
    awarded: int = 0
    """Its players' bonuses less penalties, already in `points`."""
    vp_for: int = 0
    vp_against: int = 0
    provisional: bool = False
    """One of these results is disputed."""


_TALLIED = ("points", "played", "won", "drawn", "lost", "awarded", "vp_for", "vp_against", "provisional")


def _team_given(campaign: Campaign, award: Award) -> int:
    player = campaign.players[award.seat]
    return next((stint.team for stint in player.stints if award.seq in stint.awards), player.team or 0)


def _rank(row: TeamRow) -> tuple[int, int, int]:
    return row.points, row.vp_for - row.vp_against, row.vp_for


def team_standings(campaign: Campaign, as_of: int | None = None) -> list[TeamRow]:
    """A game counts once for each team on a side, unless that team is on the other side too."""
    last = campaign.round if as_of is None else as_of
    tallies = {number: Row(seat="") for number in campaign.teams}
    for game in campaign.games.values() if tallies else ():
        if game.round > last or game.withdrawn or game.is_bye:
            continue
        sides = [
            {team.id for seat in seats if (team := campaign.team_of(seat, game))} for seats in game.sides
        ]
        for side, teams in enumerate(sides):
            for tally in (tallies[number] for number in teams - sides[1 - side]):
                tally.provisional |= bool(game.open_disputes)
                tally.points += count_game(tally, game, side, campaign.terms.scoring) or 0
    for award in campaign.awards:
        if award.round <= last and (number := _team_given(campaign, award)) in tallies:
            tallies[number].awarded += award.points
            tallies[number].points += award.points
    rows = [
        TeamRow(
            id=team.id,
            name=team.name,
            colour=team.colour,
            seats=[seat for seat in campaign.active if campaign.players[seat].team == team.id],
            **{name: getattr(tallies[team.id], name) for name in _TALLIED},
        )
        for team in campaign.teams.values()
    ]
    for row in rows:
        row.place = 1 + sum(_rank(other) > _rank(row) for other in rows)
    return sorted(rows, key=lambda row: row.place)
