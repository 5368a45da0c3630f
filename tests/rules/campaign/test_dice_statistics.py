import numpy as np
import pytest

from rules.campaign.dice_statistics import summarise

FAIR = [1 / 6] * 6
LOADED = [2 / 15] * 5 + [1 / 3]


def flagged(faces):
    return summarise([int(count) for count in faces], 8).flag


@pytest.mark.parametrize("rolls", [12, 600, 20_000])
def test_at_most_one_honest_campaign_in_twenty_raises_a_flag(rolls):
    campaigns = np.random.default_rng(1).multinomial(rolls, FAIR, (500, 16))
    assert sum(any(map(flagged, campaign)) for campaign in campaigns) <= 25


def test_looking_after_every_game_does_not_raise_more_flags():
    seasons = np.random.default_rng(2).multinomial(100, FAIR, (200, 16, 12)).cumsum(axis=2)
    assert sum(any(map(flagged, season.reshape(-1, 6))) for season in seasons) <= 10


def test_a_die_that_shows_six_a_third_of_the_time_is_flagged_within_600_rolls():
    runs = np.random.default_rng(3).multinomial(600, LOADED, 2000)
    assert sum(flagged(faces) == "many_sixes" for faces in runs) >= 1995


def test_other_uneven_dice_are_named_for_what_was_seen():
    assert flagged([120, 120, 120, 120, 120, 0]) == "few_sixes"
    assert flagged([20, 100, 100, 100, 180, 100]) == "uneven_faces"


def test_more_players_need_more_evidence():
    faces = [92, 92, 92, 92, 92, 140]
    assert (summarise(faces, 1).flag, summarise(faces, 64).flag) == ("many_sixes", None)


def test_intervals_hold_the_true_figures_of_an_uneven_die():
    for faces in np.random.default_rng(4).multinomial(200, LOADED, 200):
        sample = summarise(faces.tolist(), 8)
        assert sample.sixes.low < 1 / 3 < sample.sixes.high
        assert sample.mean.low < 4 < sample.mean.high


def test_no_dice_say_nothing_and_one_die_says_little():
    assert summarise([0] * 6, 8) is None
    six = summarise([0, 0, 0, 0, 0, 1], 8)
    assert (six.flag, six.sixes.high, six.mean.low, six.mean.high) == (None, 1, 1, 6)
