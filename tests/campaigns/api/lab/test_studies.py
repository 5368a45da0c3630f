import csv
import io

import pytest

from campaigns.jobs import leases
from campaigns.rosters.starters import STARTERS
from campaigns.services.armies import armies
from campaigns.services.lab import jobs, rulesets, study_kinds
from campaigns.services.lab.job_kinds import work_of
from rules.lab.army_totals import MODELS_LEFT
from rules.reading import army_data, read_ruleset
from tests.support.jobs import FIREFIGHT, VOLLEY, finish_all, trials_for

STUDIES = "/api/v1/studies/"
FIRST, SECOND = list(STARTERS)[:2]
ATTACK = {"kind": "attack", **VOLLEY}
FIGHT = {"kind": "fight", **FIREFIGHT, "trials": 500}
MATRIX = {"kind": "matrix", "attackers": FIRST, "targets": SECOND}


def start(client, inputs):
    answer = client.post(STUDIES, inputs)
    assert answer.status_code == 202, answer.json()
    return answer["Location"]


def rows(answer):
    return list(csv.DictReader(io.StringIO(answer.content.decode("utf-8-sig"))))


def test_a_small_exact_study_is_done_at_once_with_no_worker(api, alice):
    study = api(alice).post(STUDIES, ATTACK).json()
    assert (study["status"], study["progress"], study["warning"]) == ("done", 1, None)
    assert [one["id"] for one in api(alice).get(STUDIES).json()] == [study["id"]]
    first = rows(api(alice).get(f"{STUDIES}{study['id']}/export/csv/"))[0]
    assert float(first["Value"]) == study["result"]["mean_casualties"]


def test_workers_finish_an_exact_study_from_where_the_request_left_it(api, alice, monkeypatch):
    monkeypatch.setattr(jobs, "HEAD_START_SECONDS", 600)
    whole = api(alice).get(start(api(alice), MATRIX)).json()
    with monkeypatch.context() as patch:
        readings = iter([0, 0])
        patch.setattr(jobs, "monotonic", lambda: next(readings, 601))
        url = start(api(alice), MATRIX)
    begun = api(alice).get(url).json()
    assert 0 < begun["progress"] < 1
    assert begun["partial_result"]["figures"]
    finish_all()
    assert api(alice).get(url).json()["result"] == whole["result"]


def test_a_random_study_says_when_no_worker_is_there_and_keeps_its_part_when_cancelled(api, alice):
    url = start(api(alice), FIGHT | {"trials": trials_for(FIREFIGHT, 3)})
    assert "worker" in api(alice).get(url).json()["warning"]
    assert api(alice).get(url + "export/csv/").status_code == 409
    lease = leases.take("test")
    work = work_of(lease.job.kind, lease.job.inputs)
    leases.deliver(lease, work, [work.run(0)], 1)
    study = api(alice).post(url + "cancel/").json()
    assert (study["status"], study["result"]) == ("cancelled", None)
    assert 0 < study["partial_result"]["trials"] < study["inputs"]["trials"]
    assert "partial" in api(alice).get(url + "export/csv/")["Content-Disposition"]


def test_the_inputs_of_a_study_run_it_again_bit_for_bit(api, alice):
    first = start(api(alice), {"kind": "compare", "study": FIGHT, "after": {"evasion": "off"}})
    second = start(api(alice), api(alice).get(first).json()["inputs"])
    finish_all()
    assert api(alice).get(first).json()["result"] == api(alice).get(second).json()["result"]
    assert rows(api(alice).get(first + "export/csv/"))[0].keys() >= {
        "Before",
        "After",
        "Within sampling error",
    }


def test_a_comparison_outlives_the_army_and_the_ruleset_that_it_named(api, alice):
    army = armies.from_starter(alice, FIRST)
    draft = rulesets.create(alice, "Draft", read_ruleset({"evasion": "off"})).saved
    url = start(api(alice), {"kind": "compare", "study": MATRIX | {"attackers": army.pk}, "after": draft.pk})
    armies.delete(alice, army.pk)
    rulesets.delete(alice, draft.pk)
    finish_all()
    study = api(alice).get(url).json()
    assert study["rules"][1].startswith("Draft")
    assert [change["field"] for change in study["differences"]] == ["evasion"]
    assert study["result"]["figures"][0]["value"] > 0


def test_another_players_army_or_ruleset_cannot_be_named(api, alice, bob):
    army, draft = armies.from_starter(alice, FIRST), rulesets.create(alice, "Draft").saved
    for field, inputs in {
        "attackers": MATRIX | {"attackers": army.pk},
        "ruleset": ATTACK | {"ruleset": draft.pk},
        "study.targets": {"kind": "compare", "study": MATRIX | {"targets": army.pk}},
        "after": {"kind": "compare", "study": ATTACK, "after": draft.pk},
    }.items():
        answer = api(bob).post(STUDIES, inputs)
        assert answer.status_code == 400
        assert f'"{field}"' in answer.text


@pytest.mark.parametrize("kind", [*study_kinds.KINDS, "compare", "duel", None, []])
def test_a_study_without_its_inputs_is_refused(api, alice, kind):
    for inputs in ({"kind": kind}, {"kind": "compare", "study": {"kind": kind}}, [kind]):
        assert api(alice).post(STUDIES, inputs).status_code == 400


def test_only_the_owner_reaches_a_study(api, alice, bob):
    url = start(api(alice), ATTACK)
    routes = [("get", ""), ("delete", ""), ("get", "export/csv/"), ("post", "cancel/"), ("post", "share/")]
    for method, end in [*routes, ("delete", "share/")]:
        assert getattr(api(bob), method)(url + end).status_code == 404
        assert getattr(api(), method)(url + end).status_code == 401
    assert api(alice).delete(url).status_code == 204
    assert api(alice).get(url).status_code == 404


def test_a_full_queue_refuses_work_for_the_workers_but_not_an_answer_at_once(api, alice, monkeypatch):
    monkeypatch.setattr(jobs, "MAX_ACTIVE", 1)
    start(api(alice), FIGHT)
    refused = api(alice).post(STUDIES, FIGHT)
    assert (refused.status_code, "studies, simulations and audits" in refused.text) == (429, True)
    start(api(alice), ATTACK)


def test_the_schema_describes_every_kind(api):
    schema = api().get("/api/v1/schema/", {"format": "json"}).json()
    body = schema["paths"][STUDIES]["post"]["requestBody"]["content"]["application/json"]["schema"]
    assert body["discriminator"]["mapping"].keys() == {*study_kinds.KINDS, "compare"}


def test_armies_that_are_told_to_assault_fight_with_their_blades(api, alice):
    army = army_data(STARTERS[FIRST])
    models = [model | {"weapons": []} for model in army["units"][0]["models"]]
    unarmed = army | {"units": [army["units"][0] | {"models": models}]}
    inputs = {"kind": "armies", "army_a": unarmed, "army_b": unarmed, "trials": 50, "seed": 1}
    urls = [start(api(alice), inputs | {"assault": assault}) for assault in (False, True)]
    finish_all()
    stood, charged = (api(alice).get(url).json() for url in urls)
    left = [
        min(one["value"] for one in study["result"]["figures"] if one["measure"] == MODELS_LEFT)
        for study in (stood, charged)
    ]
    assert left[1] < left[0] == STARTERS[FIRST].units[0].size
    assert (charged["inputs"]["assault"], "with assault" in charged["result"]["setting"]) == (True, True)


def test_only_its_owner_gives_a_study_a_title(api, alice, bob):
    url = start(api(alice), ATTACK)
    statuses = [
        api(*who).post(url + "rename/", {"title": "Mine"}).status_code for who in ([alice], [bob], [])
    ]
    assert (statuses, api(alice).get(url).json()["title"]) == ([200, 404, 401], "Mine")
    refused = api(alice).post(url + "rename/", {"title": " "})
    assert (refused.status_code, '"title"' in refused.text) == (400, True)
