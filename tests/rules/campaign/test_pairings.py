import random
from collections import Counter
from itertools import combinations, permutations

import pytest

from rules.campaign import pairings
from rules.campaign.standings import standings
from rules.errors import NotYours
from tests.support.season import Season


def seats(count):
    return [f"p{number}" for number in range(count)]


def meetings(season):
    return Counter(frozenset(game.seats) for game in season.campaign.games.values())


@pytest.mark.parametrize("count", [2, 5, 8])
def test_in_a_round_robin_everyone_meets_everyone_once(count):
    season = Season(seats(count), pairing="round_robin")
    for _ in range(count - 1 + count % 2):
        season.next_round()
    byes = [frozenset([seat]) for seat in seats(count)] * (count % 2)
    assert meetings(season) == Counter([*map(frozenset, combinations(seats(count), 2)), *byes])


def test_a_round_robin_goes_on_without_rematches_after_a_drop():
    season = Season(seats(8), pairing="round_robin")
    for number in range(7):
        if number == 3:
            season.do("drop", seat="p2")
        season.next_round()
    stayed = set(seats(8)) - {"p2"}
    assert all(meetings(season)[frozenset(pair)] == 1 for pair in combinations(stayed, 2))


@pytest.mark.parametrize("count", [7, 8, 15])
def test_swiss_never_repeats_a_game_or_a_bye(count):
    season, chance = Season(seats(count)), random.Random(count)
    for _ in range(5):
        games = season.next_round()
        assert sorted(seat for game in games for seat in game.seats) == sorted(seats(count))
        for game in games[: count // 2]:
            season.score(game.id, chance.randint(0, 3), chance.randint(0, 3))
    assert set(meetings(season).values()) == {1}


def test_swiss_pairs_winners_with_winners_and_gives_the_last_player_the_bye():
    season = Season("abcde")
    season.play(("a", 5, "b", 0), ("c", 3, "d", 2))
    season.do("award", seat="e", points=1, reason="Painted army")
    assert [set(game.seats) for game in season.next_round()] == [{"a", "c"}, {"e", "d"}, {"b"}]


@pytest.mark.parametrize("seed", range(10))
def test_swiss_makes_as_few_rematches_as_any_pairing_could(seed):
    rng, players = random.Random(seed), seats(6)
    season = Season(players)
    for _ in range(5):
        a, b, c, d, e, f = rng.sample(players, 6)
        season.play((a, 1, b, 0), (c, 1, d, 0), (e, 1, f, 0))
    met = Counter(frozenset(game.seats) for game in season.campaign.games.values())
    fewest = min(sum(met[frozenset(one[n : n + 2])] for n in (0, 2, 4)) for one in permutations(players))
    assert sum(met[frozenset(game.seats)] for game in season.next_round()) == fewest


@pytest.mark.parametrize("count", [14, 21, 34])
def test_leaving_out_distant_opponents_finds_as_good_a_pairing_as_trying_all(count, monkeypatch):
    season, chance = Season(seats(count)), random.Random(count)

    def worth(small_field):
        monkeypatch.setattr(pairings, "_SMALL_FIELD", small_field)
        rows = {row.seat: (place, row.points) for place, row in enumerate(standings(season.campaign))}
        met, games = meetings(season), pairings.propose(season.campaign)
        pairs = [(rows[game[0]], rows[game[1]]) for game in games if len(game) == 2]
        return (
            len(games),
            sum(met[frozenset(game)] for game in games if len(game) == 2),
            sum((one[1] - other[1]) ** 2 for one, other in pairs),
            sum(abs(one[0] - other[0]) for one, other in pairs),
        )

    for _ in range(8):
        assert worth(0) == worth(count)
        for game in season.next_round()[: count // 2]:
            season.score(game.id, chance.randint(0, 3), chance.randint(0, 3))


def test_a_swap_exchanges_two_players_and_can_move_the_bye():
    season = Season("abc")
    season.next_round(("a", "b"), ("c",))
    season.do("swap", seats=["b", "c"])
    assert [game.seats for game in season.campaign.games.values()] == [("a", "c"), ("b",)]


def test_a_player_challenges_only_under_free_challenges_and_the_other_may_decline():
    free, swiss = Season("ab", pairing="free"), Season("ab")
    for season in (free, swiss):
        season.do("open_round")
    with pytest.raises(NotYours):
        swiss.do("challenge", seats=["a", "b"], by="a")
    free.do("challenge", seats=["a", "b"], by="a")
    free.do("withdraw", game=1, by="b")
    assert free.campaign.games[1].status == "withdrawn"
