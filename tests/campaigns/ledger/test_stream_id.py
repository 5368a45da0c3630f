"""A log's first event holds its id."""

import json

import pytest

from campaigns import store
from campaigns.ledger.audit.export import audit
from campaigns.ledger.replay import BATTLE
from campaigns.services import rebuilding
from campaigns.services.campaigns import founding, logs
from rules.battle.evolve import OutOfPlace
from tests.compatibility.test_revision_1 import logs_of
from tests.support.logs import FINISH, SHOOT, forged, friendly, lines


@pytest.fixture(params=["battle", "campaign"])
def log(request, alice):
    if request.param == "battle":
        return lines(alice, friendly(alice, SHOOT, FINISH))
    return b"".join(logs.export(alice, founding.create(alice, {"name": "Winter"}).id)).splitlines()


def renamed(log):
    return [json.dumps(json.loads(log[0]) | {"stream": "another"}).encode(), *log[1:]]


def findings(log):
    return [(found.check, found.seq, found.detail) for found in audit(log).findings]


def test_a_new_log_holds_its_id_and_is_sound_before_and_after_a_rebuild(log):
    assert json.loads(log[1])["stream"] == json.loads(log[0])["stream"]
    assert findings(log) == []
    assert [why for _, _, why in rebuilding.rebuild()] == [""]


def test_a_renamed_header_is_a_finding(log):
    own = json.loads(log[0])["stream"]
    detail = f"The log has been renamed: its header calls it another, but event 1 calls it {own}."
    assert findings(renamed(log)) == [("chain", 1, detail)]


def test_a_log_of_revision_2_without_its_id_is_a_finding(log):
    [(check, seq, detail)] = findings(forged(log, lambda events: events[0].pop("stream")))
    assert (check, seq) == ("chain", 1)
    assert "lacks the log's id" in detail


def test_a_log_of_revision_1_has_no_id_to_hold_its_header_to():
    old = logs_of("play server dice")[0]
    assert "stream" not in json.loads(old[1])
    assert findings(old) == findings(renamed(old)) == []


def test_verify_exits_with_a_finding_for_a_renamed_header(alice, cli, tmp_path):
    path = tmp_path / "battle.jsonl"
    path.write_bytes(b"\n".join(renamed(lines(alice, friendly(alice)))))
    ran = cli("verify", path)
    assert (ran.returncode, "has been renamed" in ran.stdout) == (1, True)


def test_the_store_does_not_take_in_a_log_under_another_id(alice):
    battle = friendly(alice)
    with pytest.raises(OutOfPlace, match=f"events of the log {battle}"):
        store.adopt(BATTLE, "another", store.lines(battle, 1, 2))
