import msgspec
import pytest

from rules.campaign.commands import MAX_COSTS
from rules.campaign.costs import price
from rules.campaign.limits import fit
from rules.errors import BadInput, Refusal
from rules.reading import read_unit
from tests.support.game import marines
from tests.support.season import Season


def costs(*entries):
    return [{"name": name, "published": published, "cost": cost} for name, published, cost in entries]


def enrol(season, seat, *units, spare=0):
    listed = [read_unit(marines(5) | {"name": name, "points": points}) for name, points in units]
    total = spare + sum(points for _, points in units)
    season.do("enrol", seat=seat, points=total, units=msgspec.to_builtins(listed))
    season.do("approve", seat=seat, army=season.campaign.seq)


def size(season, seat):
    found = fit(season.campaign, season.campaign.players[seat].army)
    return found.points, found.published, found.over


@pytest.fixture(params=[1, 2], ids=["founded by 1.0.0", "founded today"])
def season(request):
    season = Season(["ann", "bo"], revision=request.param, points_limit=500, attrition=True)
    enrol(season, "ann", ("Terminators", 200), ("Terminators", 200), ("Scouts", 60), spare=10)
    enrol(season, "bo", ("Scouts", 60))
    season.do("adopt_costs", costs=costs(("Terminators", 200, 300), ("Terminators", 400, 440)))
    return season


@pytest.mark.parametrize(
    ("name", "published", "expected"),
    [
        ("Terminators", 200, (300, "adopted")),
        ("  TERMINATORS  (3)", 400, (440, "adopted")),
        ("Terminators", 235, (353, "scaled")),
        ("Terminators", 300, (450, "scaled")),
        ("Terminators", 500, (550, "scaled")),
        ("Terminators", 0, (0, "published")),
        ("Terminators", -5, (-5, "published")),
        ("Big Lads", 200, (200, "published")),
    ],
)
def test_a_cost_finds_its_unit_by_name_and_scales_from_the_nearest_published_cost(
    season, name, published, expected
):
    assert price(season.campaign, name, published)[1:] == expected


def test_an_army_that_is_now_over_stays_enrolled_and_needs_an_organizers_leave_to_begin(season):
    assert size(season, "ann") == (670, 470, True)
    season.next_round(("ann", "bo"))
    begin = {"game": 1, "battle": "one", "origin": "hash", "first": "ann"}
    with pytest.raises(
        Refusal, match=r"670 points by this campaign's costs \(470 published\), and the limit is"
    ):
        season.do("begin", by="bo", **begin)
    assert season.do("begin", over_limit=True, reason="agreed", **begin).change.games[0].battle == "one"


def test_a_list_is_refused_or_let_in_by_its_costs_under_the_campaigns_limit_or_a_chapters(season):
    with pytest.raises(Refusal, match=r"600 points by this campaign's costs \(400 published\).* 500"):
        enrol(season, "bo", ("terminators", 200), ("Terminators", 200))
    season.do("edit_costs", costs=costs(("Warriors", 260, 195)))
    enrol(season, "bo", ("Warriors", 260), ("Warriors", 260))
    assert size(season, "bo") == (390, 520, False)
    season.do("plan_chapter", round=1, points_limit=389)
    assert size(season, "bo") == (390, 520, True)


def test_an_edit_logs_only_its_own_name_and_adopting_afresh_replaces_everything(season):
    event = season.do("edit_costs", costs=costs(("Scouts", 60, 50)))
    assert [one.name for one in event.change.costs] == ["Scouts"]
    season.do("edit_costs", costs=costs(("terminators", 200, None)))
    assert size(season, "ann") == (500, 470, False)
    season.do("adopt_costs", costs=costs(("Scouts", 60, 70)))
    assert size(season, "ann") == (480, 470, False)
    season.do("adopt_costs", costs=[])
    assert size(season, "ann") == (470, None, False)


def test_a_reinforcement_is_priced_by_the_adopted_cost(season):
    season.next_round(("ann", "bo"))
    season.score(1, 1, 0)
    season.do("debrief", game=1, seat="ann", units=[{"unit": 1, "losses": 1}])
    season.do("award", seat="ann", supply=100, reason="gift")
    season.do("reinforce", seat="ann", unit=1)
    assert season.campaign.players["ann"].spent == 60


@pytest.mark.parametrize(
    ("entries", "said"),
    [
        ([("Scouts", 60, 1), ("scouts (2)", 60, 2)], r"same name and published cost as costs\[0\]"),
        ([("  ", 60, 1)], r"costs\[0\].name"),
        ([("Scouts", 60, -1)], r"costs\[0\].cost"),
        ([("Scouts", 60, 1.5)], r"costs\[0\].cost"),
        ([("Terminators", 200, 300)], "already"),
        ([("Scouts", points, 1) for points in range(MAX_COSTS - 1)], "at most 2,000 costs"),
    ],
)
def test_bad_costs_are_refused_with_the_cause(season, entries, said):
    with pytest.raises((BadInput, Refusal), match=said):
        season.do("edit_costs", costs=costs(*entries))


@pytest.mark.parametrize("kind", ["adopt_costs", "edit_costs"])
def test_only_an_organizer_sets_costs(season, kind):
    with pytest.raises(Refusal, match="Only an organizer"):
        season.do(kind, by="ann", costs=costs(("Terminators", 200, 1)))
