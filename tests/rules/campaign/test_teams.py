import random
from collections import Counter
from itertools import permutations, product

import pytest

from rules.campaign import team_pairings
from rules.campaign.pairings import propose
from rules.campaign.team_standings import team_standings
from rules.errors import BadInput, Impossible, NotYours
from tests.support.season import Season


def war(*teams, loners=(), **terms):
    season = Season([*(seat for team in teams for seat in team), *loners], **terms)
    for number, team in enumerate(teams, 1):
        season.do("add_team", name=f"Team {number}")
        for seat in team:
            season.do("set_team", seat=seat, team=number)
    return season


def of_sizes(*sizes, **terms):
    return war(*([f"t{team}p{n}" for n in range(size)] for team, size in enumerate(sizes)), **terms)


def points(season, as_of=None):
    return {row.id: row.points for row in team_standings(season.campaign, as_of)}


def faults(season, pairs):
    """Games between team-mates, then rematches."""
    met = Counter(frozenset(game.seats) for game in season.campaign.games.values())
    pairs = [pair for pair in pairs if len(pair) == 2]
    teams = [map(season.campaign.team_of, pair) for pair in pairs]
    mates = sum(one is not None and one == other for one, other in teams)
    return mates, sum(met[frozenset(pair)] for pair in pairs)


def play_a_round(season, rng):
    for game in season.next_round():
        if not game.is_bye:
            season.score(game.id, rng.randrange(3), rng.randrange(3))


def test_each_team_has_its_own_name_colour_and_mark_and_an_id_is_never_reused():
    season = war("a", "b", "c", revision=1)
    season.do("remove_team", team=3)
    season.do("add_team", name=" The  Rest ")
    teams = season.campaign.teams
    assert (list(teams), teams[4].name, season.campaign.players["c"].team) == ([1, 2, 4], "The Rest", None)
    assert len({team.colour for team in teams.values()}) == len({team.mark for team in teams.values()}) == 3
    with pytest.raises(Impossible, match="already a team"):
        season.do("edit_team", team=1, name="the rest")
    with pytest.raises(BadInput, match="colour"):
        season.do("edit_team", team=1, colour="red")


def test_a_player_picks_a_team_once_and_only_for_themselves():
    season = war("a", "b", loners="cd")
    season.do("set_team", seat="c", team=1, by="c")
    for seat, team in [("c", 2), ("c", None), ("d", 1)]:
        with pytest.raises(NotYours):
            season.do("set_team", seat=seat, team=team, by="c")


def test_byes_and_games_between_team_mates_earn_a_team_nothing():
    season = war("abcd", "x")
    season.next_round(("a", "x"), ("b", "c"), ("d",))
    season.score(1, 1, 4)
    season.score(2, 9, 0)
    assert [(row.id, row.place, row.points, row.played) for row in team_standings(season.campaign)] == [
        (2, 1, 3, 1),
        (1, 2, 0, 1),
    ]


def test_a_game_and_a_bonus_stay_with_the_team_of_their_day():
    season = war("ab", "xy")
    season.next_round(("a", "x"))
    season.do("award", seat="a", points=1, reason="Painted")
    season.do("set_team", seat="a", team=2)
    season.score(1, 5, 0)
    season.play(("a", 2, "b", 0))
    assert (points(season, 1), points(season)) == ({1: 4, 2: 0}, {1: 4, 2: 3})
    season.do("rule", game=1, verdict="amend", points=[0, 5], reason="Miscounted")
    assert points(season) == {1: 1, 2: 6}


def test_what_was_won_without_a_team_goes_to_the_first_that_is_joined():
    season = war("", "x", loners="a")
    season.play(("a", 2, "x", 0))
    season.do("set_team", seat="a", team=1)
    season.do("set_team", seat="a", team=2)
    assert points(season) == {1: 3, 2: 0}


def test_a_doubles_game_counts_once_for_a_team():
    season = war("ab", "xy")
    season.next_round(("a", "x"))
    season.do("set_allies", game=1, allies=[["b"], ["y"]])
    season.score(1, 5, 2)
    assert points(season) == {1: 3, 2: 0}


@pytest.mark.parametrize(("first", "second"), [("abcd", "wxyz"), ("abc", "xy"), ("abcd", "xy")])
def test_in_a_round_robin_everyone_meets_each_of_the_other_team_once(first, second):
    season = war(first, second, pairing="round_robin")
    games = [game for _ in first for game in season.next_round()]
    met = Counter(frozenset(game.seats) for game in games)
    assert {met[frozenset(pair)] for pair in product(first, second)} == {1}
    assert sorted(game.seats[0] for game in games if game.is_bye) == list(first) * (len(first) % 2)


@pytest.mark.parametrize("sizes", [(3, 3), (4, 2), (2, 2, 2), (3, 2, 1)])
def test_swiss_parts_team_mates_before_it_avoids_rematches(sizes):
    season, rng = of_sizes(*sizes), random.Random(0)
    for _ in range(5):
        every = ([one[:2], one[2:4], one[4:]] for one in permutations(season.campaign.players))
        assert faults(season, propose(season.campaign)) == min(faults(season, pairs) for pairs in every)
        play_a_round(season, rng)


@pytest.mark.parametrize("sizes", [(10, 10), (14, 7), (8, 7, 6), (10, 5, 5)])
def test_the_shortcut_for_a_large_field_is_as_free_of_faults_as_trying_all(sizes, monkeypatch):
    season, rng = of_sizes(*sizes), random.Random(1)
    for _ in range(8):
        found = []
        for small_field in (0, 99):
            monkeypatch.setattr(team_pairings, "SMALL_FIELD", small_field)
            pairs = propose(season.campaign)
            found.append((len(pairs), faults(season, pairs)))
        assert found[0] == found[1]
        play_a_round(season, rng)


def test_a_full_field_is_paired_across_teams_even_when_one_team_wins_every_game():
    season = of_sizes(128, 127)
    for game in season.next_round()[:-1]:
        season.score(game.id, *((1, 0) if game.seats[0].startswith("t0") else (0, 1)))
    pairs = propose(season.campaign)
    assert (len(pairs), faults(season, pairs), pairs[-1][0][:2]) == (128, (0, 0), "t0")
