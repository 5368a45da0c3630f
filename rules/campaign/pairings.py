"""Proposals for the next round. The log holds the pairings themselves, so a replay never works them out."""

from collections import Counter
from collections.abc import Iterable
from itertools import combinations, product

import networkx

from ..errors import Impossible
from .standings import Row, standings
from .state import Campaign, Game
from .team_pairings import Field, Pair, has_team_mates

_BYE = ""
_SMALL_FIELD = 32
Pairings = tuple[tuple[str, ...], ...]


def propose(campaign: Campaign) -> Pairings:
    if campaign.terms.pairing == "free":
        return ()
    if len(campaign.active) < 2:
        raise Impossible("too_few_players", "A round needs at least two players.")
    sides = ((*game.sides, (_BYE,))[:2] for game in campaign.games.values() if not game.withdrawn)
    met = Counter(frozenset(pair) for one, other in sides for pair in product(one, other))
    system = _swiss if campaign.terms.pairing == "swiss" else _round_robin
    pairs = (_between_teams if has_team_mates(campaign) else system)(campaign, met)
    return tuple(
        sorted((tuple(seat for seat in pair if seat != _BYE) for pair in pairs), key=len, reverse=True)
    )


def _cheapest(costs: dict[Pair, int]) -> list[Pair]:
    """As many pairs as can be made, at the least total cost."""
    graph: networkx.Graph[int] = networkx.Graph()
    most = max(costs.values(), default=0) + 1
    graph.add_weighted_edges_from((one, other, most - cost) for (one, other), cost in costs.items())
    matching = networkx.max_weight_matching(graph, maxcardinality=True)
    return sorted((min(pair), max(pair)) for pair in matching)


def _matched(seats: list[str], costs: dict[Pair, int]) -> list[tuple[str, str]]:
    return [(seats[one], seats[other]) for one, other in _cheapest(costs)]


def _between_teams(campaign: Campaign, met: Counter[frozenset[str]]) -> list[tuple[str, str]]:
    """A round robin is paired as Swiss would be if everyone were level."""
    rows = [row for row in standings(campaign) if campaign.players[row.seat].dropped is None]
    if campaign.terms.pairing != "swiss":
        byes = {row.seat: row.byes for row in rows}
        rows = [Row(seat=seat, byes=byes[seat]) for seat in campaign.active]
    seats = [*(row.seat for row in rows), _BYE]
    return [(seats[one], seats[other]) for one, other in Field(campaign, rows, met).pairs(_cheapest)]


def _swiss(campaign: Campaign, met: Counter[frozenset[str]]) -> list[tuple[str, str]]:
    """Like scores meet, with the fewest rematches. The bye goes to the lowest who has had fewest."""
    rows = [row for row in standings(campaign) if campaign.players[row.seat].dropped is None]
    seats, size = [row.seat for row in rows], len(rows)
    costs = {
        (one, other): (rows[one].points - rows[other].points) ** 2 * size**2 + other - one
        for one, other in combinations(range(size), 2)
    }
    if size % 2:
        step = max(costs.values(), default=0) * size + 1
        costs |= {(place, size): (row.byes * size + size - place) * step for place, row in enumerate(rows)}
        seats.append(_BYE)
    # One rematch costs more than all else together.
    dear = max(costs.values()) * size + 1
    opponents: list[list[int]] = [[] for _ in range(size)]
    for one, other in combinations(range(size), 2):
        if times := met[frozenset((seats[one], seats[other]))]:
            costs[one, other] += times * dear
            opponents[one].append(other)
            opponents[other].append(one)
    if size > _SMALL_FIELD:
        costs = {pair: cost for pair, cost in costs.items() if size in pair or _may_meet(*pair, opponents)}
    return _matched(seats, costs)


def _may_meet(one: int, other: int, opponents: list[list[int]]) -> bool:
    """Returns whether the best pairing could join these two places. Leaving out the rest saves much time.

    If someone ranked between them plays, the two games are improved by an exchange of partners, unless that
    makes a rematch. An earlier opponent bars one exchange, which accounts for two of the players between
    only if it stands between them itself. One more may have the bye.
    """
    between, earlier = other - one - 1, opponents[one] + opponents[other]
    if between > 1 + 2 * len(earlier):
        return False
    return between <= 1 + len(earlier) + sum(one < place < other for place in earlier)


def rematches(campaign: Campaign, games: Iterable[Game]) -> list[tuple[Game, Game]]:
    """Each of these games whose players are paired in another, with the latest such."""
    pairs = []
    for game in games:
        others = (one for one in campaign.games_of(game.seats[0]) if one.id != game.id)
        if not game.is_bye and (
            met := [one for one in others if game.seats[-1] in one.opponents_of(game.seats[0])]
        ):
            pairs.append((game, met[-1]))
    return pairs


def _circle(seats: list[str], turn: int) -> list[tuple[str, str]]:
    shift = turn % (len(seats) - 1)
    ring = [seats[0], *seats[1 + shift :], *seats[1 : 1 + shift]]
    pairs = [(ring[place], ring[-1 - place]) for place in range(len(ring) // 2)]
    return [pair[::-1] for pair in pairs] if turn % 2 else pairs


def _round_robin(campaign: Campaign, met: Counter[frozenset[str]]) -> list[tuple[str, str]]:
    """The circle method. A dropped player stays in the circle as a bye, so the rest still all meet."""
    active = campaign.active
    ring = [seat for seat, player in campaign.players.items() if player.dropped != 0]
    ring += [_BYE] * (len(ring) % 2)
    fewest = min(met[frozenset(pair)] for pair in combinations(active, 2))
    for turn in range(campaign.round, campaign.round + len(ring) - 1):
        pairs = [(a if a in active else _BYE, b if b in active else _BYE) for a, b in _circle(ring, turn)]
        games = [pair for pair in pairs if _BYE not in pair]
        if games and all(met[frozenset(game)] == fewest for game in games):
            return [pair for pair in pairs if any(pair)]
    # Swaps or a late arrival have broken the circle: pair those who have met least.
    seats = active + [_BYE] * (len(active) % 2)
    every = combinations(range(len(seats)), 2)
    return _matched(seats, {(one, other): met[frozenset((seats[one], seats[other]))] for one, other in every})
