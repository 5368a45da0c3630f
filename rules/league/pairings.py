"""Proposals for the next round. The log holds the pairings themselves, so a replay never works them out."""

from collections import Counter
from itertools import combinations

import networkx

from ..errors import Impossible
from .standings import standings
from .state import League

_BYE = ""
Pairings = tuple[tuple[str, ...], ...]


def propose(league: League) -> Pairings:
    if league.terms.pairing == "free":
        return ()
    if len(league.active) < 2:
        raise Impossible("too_few_players", "A round needs at least two players.")
    met = Counter(frozenset((*g.seats, _BYE)[:2]) for g in league.games.values() if not g.withdrawn)
    pairs = _swiss(league, met) if league.terms.pairing == "swiss" else _round_robin(league, met)
    return tuple(
        sorted((tuple(seat for seat in pair if seat != _BYE) for pair in pairs), key=len, reverse=True)
    )


def _matched(seats: list[str], costs: dict[tuple[int, int], int]) -> list[tuple[str, str]]:
    """As many pairs as can be made, at the least total cost."""
    graph: networkx.Graph[int] = networkx.Graph()
    most = max(costs.values(), default=0) + 1
    graph.add_weighted_edges_from((one, other, most - cost) for (one, other), cost in costs.items())
    matching = networkx.max_weight_matching(graph, maxcardinality=True)
    return [(seats[one], seats[other]) for one, other in sorted(sorted(pair) for pair in matching)]


def _swiss(league: League, met: Counter[frozenset[str]]) -> list[tuple[str, str]]:
    """Like scores meet, nobody meets twice, and the bye goes to the lowest who has had fewest."""
    rows = [row for row in standings(league) if league.players[row.seat].dropped is None]
    seats, size = [row.seat for row in rows], len(rows)
    costs = {
        (one, other): (rows[one].points - rows[other].points) ** 2 * size**2 + other - one
        for one, other in combinations(range(size), 2)
        if not met[frozenset((seats[one], seats[other]))]
    }
    if size % 2:
        step = max(costs.values(), default=0) * size + 1
        costs |= {(place, size): (row.byes * size + size - place) * step for place, row in enumerate(rows)}
        seats.append(_BYE)
    pairs = _matched(seats, costs)
    if 2 * len(pairs) < len(seats):
        message = "Swiss cannot pair this round without a rematch. Pair it by hand, or change the system."
        raise Impossible("rematch_needed", message)
    return pairs


def _circle(seats: list[str], turn: int) -> list[tuple[str, str]]:
    shift = turn % (len(seats) - 1)
    ring = [seats[0], *seats[1 + shift :], *seats[1 : 1 + shift]]
    pairs = [(ring[place], ring[-1 - place]) for place in range(len(ring) // 2)]
    return [pair[::-1] for pair in pairs] if turn % 2 else pairs


def _round_robin(league: League, met: Counter[frozenset[str]]) -> list[tuple[str, str]]:
    """The circle method. A dropped player stays in the circle as a bye, so the rest still all meet."""
    active = league.active
    ring = [seat for seat, player in league.players.items() if player.dropped != 0]
    ring += [_BYE] * (len(ring) % 2)
    fewest = min(met[frozenset(pair)] for pair in combinations(active, 2))
    for turn in range(league.round, league.round + len(ring) - 1):
        pairs = [(a if a in active else _BYE, b if b in active else _BYE) for a, b in _circle(ring, turn)]
        games = [pair for pair in pairs if _BYE not in pair]
        if games and all(met[frozenset(game)] == fewest for game in games):
            return [pair for pair in pairs if any(pair)]
    # Swaps or a late arrival have broken the circle: pair those who have met least.
    seats = active + [_BYE] * (len(active) % 2)
    every = combinations(range(len(seats)), 2)
    return _matched(seats, {(one, other): met[frozenset((seats[one], seats[other]))] for one, other in every})
