"""PostgreSQL or Redis goes away under a running server."""

import psycopg
import pytest

from campaigns.services.errors import DATABASE_DOWN
from tests.faults.club import WRITERS, Club, Visitor
from tests.support.jobs import FIREFIGHT, VOLLEY, in_process, trials_for
from tests.support.processes import redis_server, wait_for


def test_postgresql_restarts_under_play_and_a_job_and_nobody_has_to_step_in(postgres, server):
    club = Club(server.start(DATABASE_URL=postgres.url), battles=2)
    battle, visitor = club.battles[0], Visitor(server)
    assert visitor.log_in()[0] == 302
    trials = trials_for(FIREFIGHT, 10)
    job = club.api("simulations/", {"scenario": FIREFIGHT, "trials": trials, "seed": 5})["id"]
    with psycopg.connect(postgres.url, autocommit=True) as database:
        leases = "SELECT 1 FROM campaigns_chunk WHERE holder != ''"
        wait_for(lambda: database.execute(leases).fetchone(), "a lease")

    with club.playing():
        for how in ("immediate", "fast"):  # A crash, then an upgrade.
            club.wait_for_more(201, WRITERS)
            postgres.stop(how)
            try:
                club.wait_for_more(503, WRITERS)
                refusal = (503, {"code": "unavailable", "detail": DATABASE_DOWN})
                assert club.act(battle, club.new_key()) == refusal
                assert server.request("/healthz") == refusal
                for path in ("/", f"/battles/{battle}/", "/login/", "/no-such-page/"):
                    status, page = visitor.open(path)
                    assert (path, status, DATABASE_DOWN in page) == (path, 503, True)
            finally:
                postgres.start()
        club.wait_for_more(201, WRITERS)

    assert set(club.answers) == {201, 503}
    assert visitor.open(f"/battles/{battle}/")[0] == 200
    club.check_the_books()
    expected = in_process(FIREFIGHT, trials, 5)
    wait_for(lambda: club.api(f"simulations/{job}/")["finished_at"], "the job to end")
    assert club.api(f"simulations/{job}/")["result"] == expected


@pytest.mark.redis
def test_play_goes_on_while_redis_is_down(server, tmp_path):
    with redis_server(tmp_path) as url:
        club = Club(server.start(REDIS_URL=url))
    with club.playing():
        job = club.api("simulations/", {"scenario": VOLLEY, "trials": 5000})
        club.wait_for_more(201, 2 * WRITERS)
    assert set(club.answers) == {201}
    assert "No worker" in club.api(f"simulations/{job['id']}/")["warning"]
    visitor = Visitor(server)
    assert visitor.log_in()[0] == 302
    assert [visitor.open(path)[0] for path in ("/healthz", f"/battles/{club.battles[0]}/")] == [200, 200]
    club.check_the_books()
