import pytest

from rules.errors import BadInput, Impossible, NotYours
from tests.support.season import Season


@pytest.fixture
def season():
    season = Season("abcd")
    season.next_round(("a", "b"), ("c", "d"))
    return season


def status(season, game=1):
    return season.campaign.games[game].status


def test_a_result_counts_once_both_players_have_confirmed_it(season):
    report = season.do("report", game=1, points=[4, 2], by="a").change.games[0].report.seq
    assert (status(season), season.table()[0][2]) == ("unconfirmed", 0)
    for outsider in "ac":
        with pytest.raises(NotYours):
            season.do("confirm", game=1, report=report, by=outsider)
    season.do("confirm", game=1, report=report, by="b")
    assert season.table()[0] == (1, "a", 3, "points")
    assert season.campaign.games[1].settled.result.how == "score_only"


def test_a_game_settles_exactly_once(season):
    season.score(1, 4, 2)
    with pytest.raises(Impossible, match="settled"):
        season.score(1, 4, 2)


def test_a_different_report_takes_the_place_of_the_first(season):
    first = season.do("report", game=1, points=[4, 2], by="a").change.games[0].report.seq
    season.do("report", game=1, points=[2, 4], by="b")
    with pytest.raises(Impossible):
        season.do("confirm", game=1, report=first, by="b")
    season.do("report", game=1, points=[2, 4], by="a")
    assert season.table()[0][1] == "b"


def test_a_drop_forfeits_what_is_unplayed_and_keeps_what_was_played(season):
    season.score(1, 4, 2)
    season.next_round(("a", "c"), ("b", "d"))
    season.do("drop", seat="a", by="a")
    assert [row[1:3] for row in season.table()[:2]] == [("c", 3), ("a", 3)]


def test_three_level_players_are_split_by_their_games_against_each_other():
    season = Season("abcxyz")
    season.play(("a", 1, "b", 0), ("c", 9, "x", 0))
    season.play(("a", 1, "c", 0), ("b", 9, "y", 0))
    season.play(("b", 1, "c", 0), ("a", 0, "x", 1))
    season.play(("c", 9, "z", 0))
    assert season.table()[:3] == [(place, seat, 6, "head_to_head") for place, seat in enumerate("abc", 1)]


def test_a_circle_of_three_goes_to_the_next_tie_break_and_the_last_two_start_again():
    season = Season("abc")
    season.play(("a", 5, "b", 0))
    season.play(("b", 4, "c", 0))
    season.play(("c", 3, "a", 0))
    assert [row[1::2] for row in season.table()] == [
        ("a", "vp_difference"),
        ("b", "head_to_head"),
        ("c", "head_to_head"),
    ]


def test_players_whom_nothing_separates_share_a_place(season):
    season.score(1, 2, 2)
    assert season.table()[:2] == [(1, "a", 1, "tied"), (1, "b", 1, "tied")]


def test_standings_as_of_a_round_leave_out_later_games_and_penalties(season):
    season.score(1, 4, 2)
    season.play(("b", 9, "a", 0))
    season.do("award", seat="a", points=-1, reason="Late")
    assert [season.table(as_of)[0][1] for as_of in (1, 2)] == ["a", "b"]
    with pytest.raises(BadInput, match="reason"):
        season.do("award", seat="a", points=1)


def test_a_ruling_moves_the_result_and_the_territory_staked_on_it(season):
    season.do("add_territory", name="The Spire", holder="b")
    season.do("stake", game=1, territory=1, by="b")
    season.score(1, 4, 2)
    assert season.campaign.territories[1].holder == "a"
    season.do("dispute", game=1, reason="The score is backwards", by="b")
    assert status(season) == "disputed"
    dispute = season.campaign.games[1].disputes[0].seq
    season.do("rule", game=1, dispute=dispute, verdict="amend", points=[2, 4], reason="Both agree")
    assert (status(season), season.table()[0][1], season.campaign.territories[1].holder) == (
        "settled",
        "b",
        "b",
    )


def test_a_territory_that_was_staked_again_is_left_where_it_is(season):
    season.do("add_territory", name="The Spire")
    season.do("stake", game=1, territory=1)
    season.score(1, 4, 2)
    season.next_round(("a", "c"))
    season.do("stake", game=3, territory=1, by="a")
    season.do("rule", game=1, verdict="void", reason="Wrong mission")
    assert season.campaign.territories[1].holder == "a"
    assert {row[2] for row in season.table()} == {0}


def test_a_ruling_on_ones_own_game_is_marked():
    season = Season(["organizer", "b"])
    season.next_round()
    season.do("report", game=1, points=[1, 0])
    assert status(season) == "unconfirmed"
    dispute = season.do("dispute", game=1, reason="No", by="b").change.games[0].disputes[0].seq
    assert season.do("rule", game=1, dispute=dispute, verdict="uphold", reason="Yes").own_game


def test_a_player_who_left_before_the_first_round_has_no_row():
    season = Season("abc")
    season.do("drop", seat="c")
    season.play(("a", 2, "b", 1))
    season.do("drop", seat="b")
    assert [seat for _, seat, *_ in season.table()] == ["a", "b"]
