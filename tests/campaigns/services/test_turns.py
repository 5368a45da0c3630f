import threading
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest

from campaigns.rosters.starters import STARTERS
from campaigns.services import turns
from campaigns.services.armies import armies
from campaigns.services.battles import battle_logs, battles, play
from tests.support.battles import client_of


def costly(work=lambda: None):
    with turns.reading():
        try:
            turns.take()
        except turns.Busy:
            return "refused"
        work()
        return "served"


def test_a_few_wait_behind_a_long_read_and_the_rest_are_refused():
    with ThreadPoolExecutor(7) as pool:
        with turns.reading():
            turns.take()
            turns.take()
            ending = as_completed([pool.submit(costly) for _ in range(7)])
            assert {next(ending).result() for _ in range(7 - turns.PLACES)} == {"refused"}
        assert [one.result() for one in ending] == ["served"] * turns.PLACES


def test_quick_reads_are_all_served_one_at_a_time(monkeypatch):
    monkeypatch.setattr(turns, "LONG_SECONDS", 60)
    alone = threading.Lock()

    def work():
        assert alone.acquire(blocking=False)
        threading.Event().wait(0.005)
        alone.release()

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(costly, [work] * 8)) == {"served"}


def test_a_read_that_fails_gives_up_its_turn():
    with pytest.raises(ZeroDivisionError):
        costly(lambda: 1 / 0)
    assert costly() == "served"


def test_a_busy_server_says_when_to_ask_again_and_play_goes_on(alice, api, monkeypatch):
    monkeypatch.setattr(turns, "MAX_WAIT_SECONDS", 0)
    army = armies.from_starter(alice, next(iter(STARTERS))).pk
    battle, page = battles.start(alice, [army, army]).id, client_of(alice)
    with turns.reading():
        turns.take()
        for path in (f"/battles/{battle}/audit/", f"/battles/{battle}/report/"):
            for answer in (page.get(path), api(alice).get(f"/api/v1{path}")):
                assert (answer.status_code, answer["Retry-After"]) == (429, "2")
        assert page.get(f"/battles/{battle}/").status_code == 200
        assert page.get(f"/battles/{battle}/log/").status_code == 200
        monkeypatch.setattr(battle_logs, "MUCH_TEXT", 0)
        assert page.get(f"/battles/{battle}/log/").status_code == 429
        monkeypatch.setattr(play, "MANY_UNITS", 0)
        assert api(alice).get(f"/api/v1/battles/{battle}/").status_code == 429
        shot = {"kind": "shoot", "attacker": "a1", "target": "b1", "range": 12}
        url = f"/api/v1/battles/{battle}/actions/"
        assert page.post(url, shot, content_type="application/json").status_code == 201
    assert page.get(f"/battles/{battle}/audit/").status_code == 200
