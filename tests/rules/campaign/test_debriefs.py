import msgspec
import pytest

from rules.campaign.records import service_records
from rules.errors import BadInput, Impossible, NotYours
from rules.reading import read_unit
from tests.support.game import marines, vehicle
from tests.support.season import Season


def enrol(season, seat, squad="Squad", size=10):
    units = [read_unit(marines(size) | {"name": squad, "points": 100}), read_unit(vehicle())]
    season.do("enrol", seat=seat, points=100, units=msgspec.to_builtins(units))
    season.do("approve", seat=seat, army=season.campaign.seq)


def opened(**options):
    season = Season("abcd", **{"attrition": True} | options)
    for seat in "abcd":
        enrol(season, seat)
    season.next_round(["a", "b"], ["c"])
    return season


@pytest.fixture
def season():
    season = opened()
    season.score(1, 3, 1)
    return season


def debrief(season, losses=0, kills=0, *, game=1, seat="a", by=None, **more):
    units = more.pop("units", [{"unit": 0, "kills": kills, "losses": losses}])
    return season.do("debrief", by=by or seat, game=game, seat=seat, units=units, **more)


def left(season, seat="a"):
    return sum(map(bool, season.campaign.players[seat].army.cards[0].wounds))


def record(season, seat="a", unit=0):
    one = service_records(season.campaign, seat)[unit]
    return one.battles, one.kills, one.losses, one.experience


def void(season, game=1):
    season.do("rule", game=game, verdict="void", reason="why")


@pytest.mark.parametrize("revision", [1, 2])
def test_a_debrief_counts_once_its_game_is_settled(revision):
    season = opened(revision=revision)
    report = season.do("report", by="a", game=1, points=[3, 1]).change.games[0].report.seq
    debrief(season, 4, 6, unit_of_the_match=0)
    assert (record(season), left(season)) == ((0, 0, 0, 0), 10)
    season.do("confirm", by="b", game=1, report=report)
    assert (record(season), left(season)) == ((1, 6, 4, 6), 6)
    assert record(season, unit=1) == (0, 0, 0, 0)


def test_without_attrition_only_the_record_changes():
    season = opened(attrition=False)
    season.score(1, 3, 1)
    debrief(season, units=[{"unit": 0, "wiped_out": True}])
    season.do("terms", terms={"attrition": True})
    squad = service_records(season.campaign, "a")[0]
    assert (record(season), left(season)) == ((1, 0, 10, 1), 10)
    assert (squad.wiped_out, squad.attested, squad.history[0].game) == (1, 1, 1)


def test_sending_it_again_takes_the_difference(season):
    for losses in (4, 4, 10, 1, 0, 3):
        debrief(season, losses)
        assert (record(season)[2], left(season)) == (losses, 10 - losses)
    debrief(season, units=[{"unit": 1}])
    assert (record(season), left(season)) == ((0, 0, 0, 0), 10)


def test_models_that_were_bought_are_not_given_back_even_if_they_fell_again(season):
    debrief(season, 4)
    season.do("reinforce", seat="a", unit=0, models=3)
    season.do("challenge", seats=["a", "d"])
    season.score(3, 1, 0)
    debrief(season, 5, game=3)
    void(season)
    assert (record(season)[:3], left(season)) == ((1, 0, 5), 5)


def test_a_ruling_that_restores_a_void_game_restores_its_debrief(season):
    debrief(season, 4, 1)
    void(season)
    assert (record(season), left(season)) == ((0, 0, 0, 0), 10)
    season.do("rule", game=1, verdict="amend", points=[1, 0], reason="why")
    assert (record(season), left(season)) == ((1, 1, 4, 3), 6)


def test_late_losses_are_taken_in_full_even_after_a_later_game(season):
    season.play(("a", 1, "d", 0))
    debrief(season, 3, game=3)
    debrief(season, 9)
    assert (record(season)[2], left(season)) == (12, 0)


def test_the_roll_to_recover_waits_for_a_late_confirmation():
    season = opened()
    report = season.do("report", by="a", game=1, points=[3, 1]).change.games[0].report.seq
    debrief(season, 3)
    season.do("close_round")
    season.do("confirm", by="b", game=1, report=report, rolls=[6, 1, 4])
    assert left(season) == 9


def test_losses_wait_while_the_army_is_in_another_battle(season):
    season.do("challenge", seats=["a", "d"])
    season.do("begin", game=3, battle="x", origin="o", first="a")
    debrief(season, 3)
    assert left(season) == 10
    season.do("forfeit", game=3, seats=["d"])
    assert left(season) == 7


@pytest.mark.parametrize(("name", "size"), [("Renamed", 10), ("Squad", 12)])
def test_an_amendment_follows_its_unit_to_a_new_list(season, name, size):
    debrief(season, 4, 2)
    enrol(season, "a", name, size)
    debrief(season, 1, 2)
    assert left(season) == size - 1
    assert sum(one.kills for one in service_records(season.campaign, "a")) == 2


@pytest.mark.parametrize(
    ("sent", "field"),
    [
        ({"losses": 11}, "units[0].losses"),
        ({"units": [{"unit": 0, "kills": 6}, {"unit": 1, "kills": 6}]}, "units[1].kills"),
        ({"units": [{"unit": 0}, {"unit": 0}]}, "units[1].unit"),
        ({"units": [{"unit": 2}]}, "units[0].unit"),
        ({"units": [{"unit": 0, "losses": 2, "wiped_out": True}]}, "units[0].wiped_out"),
        ({"units": []}, "units"),
        ({"unit_of_the_match": 1}, "unit_of_the_match"),
        ({"seat": "d", "by": "organizer"}, "seat"),
    ],
)
def test_what_could_not_have_happened_is_refused(season, sent, field):
    with pytest.raises(BadInput) as refusal:
        debrief(season, **sent)
    assert refusal.value.field == field


def test_a_worn_unit_cannot_lose_or_be_killed_more_than_it_brought(season):
    debrief(season, 8)
    season.do("challenge", seats=["a", "d"])
    season.score(3, 1, 0)
    with pytest.raises(BadInput, match="2 at most"):
        debrief(season, 3, game=3)
    debrief(season, 2, game=3)
    with pytest.raises(BadInput, match="only 3 models"):
        debrief(season, 0, 4, game=3, seat="d")


def test_only_a_played_game_is_debriefed_and_not_by_the_opponent():
    season = opened()
    with pytest.raises(Impossible, match="bye"):
        debrief(season, game=2, seat="c")
    with pytest.raises(Impossible, match="no result"):
        debrief(season)
    season.do("forfeit", game=1, seats=["b"])
    with pytest.raises(Impossible, match="forfeited"):
        debrief(season)
    void(season)
    with pytest.raises(Impossible, match="void"):
        debrief(season)
    with pytest.raises(NotYours):
        debrief(season, by="b")


@pytest.mark.parametrize("since", ["fought", "ruled", "amended"])
def test_in_the_end_only_an_organizer_amends_it(season, since):
    debrief(season)
    if since == "fought":
        season.play(("a", 1, "d", 0))
    elif since == "ruled":
        season.do("rule", game=1, verdict="amend", points=[0, 1], reason="why")
    else:
        debrief(season, 0, 1, by="organizer")
    with pytest.raises(NotYours, match="only an organizer"):
        debrief(season, 0, 5)
    debrief(season, 0, 2, by="organizer")
    assert record(season)[1] == 2


def test_allies_debrief_their_own_armies_and_share_the_enemys_models():
    season = opened()
    season.do("set_allies", game=1, allies=[["d"], []])
    season.score(1, 3, 1)
    debrief(season, 1, 7)
    with pytest.raises(BadInput, match="only 4 models"):
        debrief(season, 2, 5, seat="d")
    debrief(season, 2, 4, seat="d")
    debrief(season, 0, 22, seat="b")
    assert (left(season), left(season, "d"), record(season, "d")[1]) == (9, 8, 4)


def test_an_amended_debrief_must_be_agreed_afresh(season):
    first = debrief(season, 1).change.games[0].debriefs[0].seq
    with pytest.raises(NotYours):
        season.do("agree_debrief", by="a", game=1, debrief=first)
    season.do("agree_debrief", by="b", game=1, debrief=first)
    debrief(season, 1)
    assert season.campaign.games[1].debriefs[0].agreed_by == "b"
    debrief(season, 0)
    assert season.campaign.games[1].debriefs[0].agreed_by is None
    with pytest.raises(Impossible, match="replaced"):
        season.do("agree_debrief", by="b", game=1, debrief=first)


def test_an_organizer_gives_and_takes_experience(season):
    award = {"seat": "a", "unit": 0, "reason": "Painted"}
    with pytest.raises(NotYours):
        season.do("award", by="a", experience=7, **award)
    season.do("award", experience=7, **award)
    assert service_records(season.campaign, "a")[0].rank == "Veteran"
    season.do("award", experience=-9, **award)
    assert record(season)[3] == 0
