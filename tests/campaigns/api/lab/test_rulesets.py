import pytest

from campaigns.services.battles import battles
from campaigns.services.lab import rulesets
from tests.support.battles import army_of

CLUB = {"name": "Club rules", "ruleset": {"hull_points": "every_hit", "pen_overrides": {"Boltgun": 3}}}


@pytest.fixture
def club(api, alice):
    return f"/api/v1/rulesets/{api(alice).post('/api/v1/rulesets/', CLUB).json()['id']}/"


def test_each_save_is_a_version_that_says_what_changed_and_leaves_the_last_alone(api, alice, club):
    first = api(alice).get(club).json()
    second = api(alice).patch(club, {"ruleset": {"pen_overrides": {"Boltgun": None}}}).json()
    assert second["label"] == "Club rules v2"
    assert [(c["label"], c["before"], c["after"]) for c in second["changes"]] == [
        ("Pen overrides: Boltgun", "3", None)
    ]
    assert [change["field"] for change in second["from_standard"]] == ["hull_points"]
    assert api(alice).put(club, {}).json()["from_standard"] == []
    assert api(alice).get(club + "versions/1/").json() == first
    assert [one["version"] for one in api(alice).get(club + "versions/").json()] == [3, 2, 1]


def test_a_repeated_save_adds_nothing_and_a_stale_one_is_refused(api, alice, club):
    edit = {"ruleset": {"evasion": "off"}, "based_on": 1}
    assert [api(alice).patch(club, edit).json()["version"] for _ in range(2)] == [2, 2]
    assert api(alice).patch(club, edit | {"ruleset": {"evasion_cap": 3}}).status_code == 409


def test_a_copy_and_a_file_carry_the_same_rules(api, alice, bob, club):
    original = api(alice).get(club).json()["ruleset"]
    assert api(alice).post(club + "copy/", {}).json()["ruleset"] == original
    file = api(alice).get(club + "versions/1/export/json/").json()
    assert api(bob).post("/api/v1/rulesets/", file).json()["ruleset"] == original


@pytest.mark.parametrize(
    ("wrong", "field"),
    [
        ({"name": " "}, "name"),
        ({"name": "x" * 101}, "name"),
        ({"ruleset": {"evasion_cap": 11}}, "ruleset.evasion_cap"),
        ({"ruleset": {"hull_point": "both"}}, "ruleset.hull_point"),
        ({"ruleset": {"av_by_name": {" ": 3}}}, "ruleset.av_by_name"),
        ({"ruleset": {"pen_overrides": {"Lasgun": 1, "lasgun": 2}}}, "ruleset.pen_overrides"),
    ],
)
def test_bad_input_names_its_field_and_saves_nothing(api, alice, wrong, field):
    answer = api(alice).post("/api/v1/rulesets/", CLUB | wrong)
    assert (answer.status_code, answer.json()["field"]) == (400, field)
    assert not rulesets.owned_by(alice)


def test_a_ruleset_is_its_owners_alone(api, bob, club):
    for method in ("get", "put", "patch", "delete"):
        assert getattr(api(bob), method)(club, {}).status_code == 404
    new = {"armies": [army_of(bob, "Blue").pk], "ruleset": club.split("/")[-2]}
    assert api(bob).post("/api/v1/battles/", new).status_code == 404


def test_a_challenge_shows_its_rules_and_keeps_them_through_edits_and_deletion(api, alice, bob, club):
    new = {"armies": [army_of(alice, "Red").pk, army_of(bob, "Blue").pk], "ruleset": club.split("/")[-2]}
    battle = api(alice).post("/api/v1/battles/", new).json()["id"]
    offered = api(bob).get(f"/api/v1/battles/{battle}/ruleset/").json()
    assert (offered["label"], offered["ruleset"]["hull_points"]) == ("Club rules v1", "every_hit")
    api(alice).put(club, {"name": "Other"})
    battles.accept(bob, battle)
    assert api(alice).delete(club).status_code == 204
    assert api(bob).get(f"/api/v1/battles/{battle}/ruleset/").json() == offered
