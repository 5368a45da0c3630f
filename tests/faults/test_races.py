"""Two servers on one database, both acting in one battle."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.faults.club import WRITERS, Club
from tests.support.processes import Server


@pytest.fixture(params=["SQLite", "PostgreSQL"])
def servers(request, server, tmp_path):
    variables = {} if request.param == "SQLite" else {"DATABASE_URL": request.getfixturevalue("postgres").url}
    rival = Server(tmp_path)
    rival.log = tmp_path / "rival.log"
    try:
        yield server.start(**variables), rival.start(**variables)
    finally:
        rival.close()


def test_two_servers_racing_on_one_battle_make_no_fork_no_gap_and_no_error(servers):
    club = Club(servers[0])
    [battle] = club.battles
    # Every key goes to both servers at once, as when an impatient phone retries through a proxy.
    tries = [(key, server) for key in [club.new_key() for _ in range(120)] for server in servers]
    with ThreadPoolExecutor(WRITERS) as pool:
        assert set(pool.map(lambda one: club.act(battle, *one)[0], tries)) == {201}

        def score(server):
            return server.request(f"/api/v1/battles/{other}/actions/", command, token=club.token)[0]

        other = club.api("battles/", {"armies": [army["id"] for army in club.api("armies/")]})["id"]
        for seq in range(club.opening, club.opening + 5):
            command = {"kind": "score", "side": 0, "points": 1, "expected_seq": seq}
            assert sorted(pool.map(score, servers * 4)) == [201] + [409] * 7
    assert club.api(f"battles/{other}/")["points"] == [5, 0]
    club.check_the_books()
    assert not any("Traceback" in server.output for server in servers)
