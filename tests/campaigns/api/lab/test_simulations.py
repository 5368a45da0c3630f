import pytest

from campaigns.jobs import shifts, workers
from campaigns.models.job import Job
from campaigns.services.lab import jobs
from campaigns.services.lab.job_kinds import work_of
from rules.odds import scenario_odds
from rules.odds.simulation import MAX_TRIALS
from rules.scenario import read_scenario
from tests.support.jobs import FIREFIGHT, VOLLEY, finish_all, in_process, trials_for

ODDS, SIMULATIONS = "/api/v1/odds/", "/api/v1/simulations/"
BODY = {"scenario": VOLLEY, "trials": 2000, "seed": 3}


def test_a_scenario_gets_its_exact_odds(api, alice):
    answer = api(alice).post(ODDS, VOLLEY).json()
    assert answer["casualties"] == list(scenario_odds(read_scenario(VOLLEY)).casualties)


def test_a_firefight_has_no_exact_odds(api, alice):
    response = api(alice).post(ODDS, FIREFIGHT)
    assert (response.status_code, response.json()["field"]) == (400, "attack.kind")


def test_a_simulation_is_queued_and_then_done(api, alice):
    started = api(alice).post(SIMULATIONS, BODY)
    queued = started.json()
    assert (started.status_code, queued["status"], queued["progress"], queued["result"]) == (
        202,
        "queued",
        0,
        None,
    )
    finish_all()
    done = api(alice).get(started["Location"]).json()
    assert (done["status"], done["progress"], done["result"]) == ("done", 1, in_process(VOLLEY, 2000, 3))
    assert [job["id"] for job in api(alice).get(SIMULATIONS).json()] == [queued["id"]]


def test_a_simulation_says_when_no_worker_is_there(api, alice):
    started = api(alice).post(SIMULATIONS, BODY)
    assert "No worker" in started.json()["warning"]
    workers.sign_in("one", 2)
    later = api(alice).get(started["Location"]).json()
    assert (later["warning"], later["workers"]) == (None, 2)


def test_a_cancelled_simulation_has_only_a_partial_result(api, alice):
    trials = trials_for(VOLLEY, 3)
    url = api(alice).post(SIMULATIONS, BODY | {"trials": trials})["Location"]
    shifts.work_a_shift("test", work_of, seconds=0)
    cancelled = api(alice).post(url + "cancel/").json()
    assert (cancelled["status"], cancelled["result"]) == ("cancelled", None)
    assert 0 < cancelled["partial_result"]["trials"] < trials


def test_a_seed_that_is_left_out_is_drawn_and_shown(api, alice):
    url = api(alice).post(SIMULATIONS, {"scenario": VOLLEY, "trials": 500})["Location"]
    finish_all()
    done = api(alice).get(url).json()
    assert done["result"] == in_process(VOLLEY, 500, done["seed"])


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"trials": 0}, "trials"),
        ({"trials": MAX_TRIALS + 1}, "trials"),
        ({"trials": "many"}, "trials"),
        ({"seed": -1}, "seed"),
        ({"seed": 10**40}, "seed"),
        ({"scenario": None}, "scenario"),
        ({"scenario": VOLLEY | {"attack": {"kind": "shoot"}}}, "scenario.attack.range"),
        ({"trails": 5}, "trails"),
    ],
)
def test_bad_input_names_its_field_and_starts_nothing(api, alice, change, field):
    response = api(alice).post(SIMULATIONS, BODY | change)
    assert (response.status_code, response.json()["field"], Job.objects.count()) == (400, field, 0)


def test_past_the_quota_is_429(api, alice, monkeypatch):
    monkeypatch.setattr(jobs, "MAX_KEPT", 1)
    url = api(alice).post(SIMULATIONS, BODY)["Location"]
    assert api(alice).post(SIMULATIONS, BODY).status_code == 429
    assert api(alice).delete(url).status_code == 204
    assert api(alice).post(SIMULATIONS, BODY).status_code == 202


def test_a_simulation_is_its_owners_alone(api, alice, bob):
    url = api(alice).post(SIMULATIONS, BODY)["Location"]
    for client, status in ((api(bob), 404), (api(), 401)):
        answers = [client.get(url), client.post(url + "cancel/"), client.delete(url)]
        assert [answer.status_code for answer in answers] == [status] * 3
    assert api(bob).get(SIMULATIONS).json() == []
    assert api(alice).get(url).json()["status"] == "queued"


def test_the_lab_needs_a_login(api):
    answers = [api().post(ODDS, VOLLEY), api().post(SIMULATIONS, BODY), api().get(SIMULATIONS)]
    assert [answer.status_code for answer in answers] == [401] * 3


def test_the_schema_describes_the_lab(api):
    paths = api().get("/api/v1/schema/").json()["paths"]
    assert "202" in paths[SIMULATIONS]["post"]["responses"]
    assert "requestBody" in paths[ODDS]["post"]
