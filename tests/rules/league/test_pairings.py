import random
from collections import Counter
from itertools import combinations

import pytest

from rules.errors import Impossible, NotYours
from tests.support.season import Season


def seats(count):
    return [f"p{number}" for number in range(count)]


def meetings(season):
    return Counter(frozenset(game.seats) for game in season.league.games.values())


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


def test_swiss_says_so_when_only_rematches_are_left():
    season = Season("ab")
    season.next_round()
    with pytest.raises(Impossible, match="rematch"):
        season.next_round()


def test_a_swap_exchanges_two_players_and_can_move_the_bye():
    season = Season("abc")
    season.next_round(("a", "b"), ("c",))
    season.do("swap", seats=["b", "c"])
    assert [game.seats for game in season.league.games.values()] == [("a", "c"), ("b",)]


def test_a_player_challenges_only_under_free_challenges_and_the_other_may_decline():
    free, swiss = Season("ab", pairing="free"), Season("ab")
    for season in (free, swiss):
        season.do("open_round")
    with pytest.raises(NotYours):
        swiss.do("challenge", seats=["a", "b"], by="a")
    free.do("challenge", seats=["a", "b"], by="a")
    free.do("withdraw", game=1, by="b")
    assert free.league.games[1].status == "withdrawn"
