"""Pairings that keep team-mates apart, for Swiss and round robin alike."""

from collections import Counter
from collections.abc import Callable
from heapq import nsmallest
from itertools import combinations, product

from .standings import Row
from .state import Campaign, Game, Team

Pair = tuple[int, int]
"""Two places in the field, the higher first. The place after the last is the bye."""
SMALL_FIELD = 40
_WIDTHS = (3, 10, 30)


def divided_teams(campaign: Campaign, game: Game) -> list[Team]:
    """Returns the teams that have a player on both sides of the game."""
    sides = [{campaign.team_of(seat, game) for seat in seats} for seats in game.sides]
    return [team for team in campaign.teams.values() if sides[1:] and all(team in side for side in sides)]


def has_team_mates(campaign: Campaign) -> bool:
    teams = [team.id for seat in campaign.active if (team := campaign.team_of(seat))]
    return len(set(teams)) < len(teams)


class Field:
    """The active players by place, and what it costs to pair any two."""

    def __init__(self, campaign: Campaign, rows: list[Row], met: Counter[frozenset[str]]) -> None:
        self.rows, self.size, self.met = rows, len(rows), met
        # A player with no team is a team of one, numbered below zero.
        self.teams = [campaign.players[row.seat].team or -1 - place for place, row in enumerate(rows)]
        self.sizes = Counter(self.teams)
        self.most = max(self.sizes.values())
        games = (game for game in campaign.games.values() if not game.withdrawn)
        self.mate_games = Counter(seat for g in games if divided_teams(campaign, g) for seat in g.players)
        spread = max(row.points for row in rows) - min(row.points for row in rows)
        self.step = ((spread + 1) ** 2 + len(campaign.games) + 1) * self.size**3 * 4

    def mates(self, one: int, other: int) -> bool:
        return self.teams[one] == self.teams[other]

    def times(self, one: int, other: int) -> int:
        return self.met.get(frozenset((self.rows[one].seat, self.rows[other].seat)), 0)

    def cost(self, one: int, other: int) -> int:
        """Each of the figures counts for more than all that follow it, over the whole pairing."""
        row, team = self.rows[one], self.teams[one]
        if other == self.size:
            smaller = self.most - self.sizes[team] if team > 0 else 0
            figures = (0, smaller, 0, row.byes * self.size + self.size - one, 0, 0)
        else:
            rival, mates = self.rows[other], self.mates(one, other)
            turns = mates * (self.mate_games[row.seat] + self.mate_games[rival.seat])
            gap = (row.points - rival.points) ** 2 * self.size**2 + other - one
            figures = (mates, 0, self.times(one, other), 0, turns, gap)
        total = 0
        for figure in figures:
            total = total * self.step + figure
        return total

    def rough_pairs(self) -> list[Pair]:
        """Returns a pairing with as few games between team-mates as can be, made from the top down."""
        left, pairs = list(range(self.size)), []
        if self.size % 2:
            largest = (place for place in left if self.sizes[self.teams[place]] == self.most)
            left.remove(min(largest, key=lambda place: self.cost(place, self.size)))
        while left:
            team, count = Counter(self.teams[place] for place in left).most_common(1)[0]
            one, *others = left
            if 2 * count >= len(left) and self.teams[one] != team:
                others = [place for place in others if self.teams[place] == team]
            other = min(others, key=lambda place: (self.mates(one, place), self.times(one, place)))
            pairs.append((one, other))
            left = [place for place in left[1:] if place != other]
        return pairs

    def rivals(self, one: int, near: int, width: int, *, mates: bool) -> list[int]:
        """Returns the team-mates, or the others, whom `one` has met least, and of those the nearest."""
        places = (place for place in range(self.size) if place != one and self.mates(one, place) == mates)
        return nsmallest(width, places, key=lambda place: (self.times(one, place), abs(place - near)))

    def likely_pairs(self, rough: list[Pair], width: int) -> set[Pair]:
        """Returns the rough pairs and those like them. With teams, two far apart may have to meet."""
        partners = dict(rough) | {other: one for one, other in rough}
        kinds = {False, *(self.mates(*pair) for pair in rough)}
        return set(rough) | {
            (min(one, other), max(one, other))
            for one, mates in product(range(self.size), kinds)
            for near in {one, partners.get(one, one)}
            for other in self.rivals(one, near, width, mates=mates)
        }

    def could_be_fresher(self, one: int, other: int) -> bool:
        """Returns whether both of them have met somebody else less often."""
        if other == self.size or not (times := self.times(one, other)):
            return False
        mates = self.mates(one, other)
        return all(self.times(at, self.rivals(at, at, 1, mates=mates)[0]) < times for at in (one, other))

    def pairs(self, match: Callable[[dict[Pair, int]], list[Pair]]) -> list[Pair]:
        """Returns the best of all pairings, or in a large field of those near a rough one."""
        byes = [(place, self.size) for place in range(self.size)] * (self.size % 2)
        if self.size <= SMALL_FIELD:
            return match({pair: self.cost(*pair) for pair in [*combinations(range(self.size), 2), *byes]})
        rough = self.rough_pairs()
        for width in _WIDTHS:
            best = match(
                {pair: self.cost(*pair) for pair in [*sorted(self.likely_pairs(rough, width)), *byes]}
            )
            if not any(self.could_be_fresher(*pair) for pair in best):
                break
        return best
