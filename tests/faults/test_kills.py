"""A server that is killed in the middle of play."""

from tests.faults.club import WRITERS, Club
from tests.support.processes import listening, wait_for

KILLS = 20


def test_twenty_kills_under_sixteen_writers_lose_nothing_and_double_nothing(server, redis_url):
    # With Redis there is no embedded worker, whose twenty starts would only slow the test.
    club = Club(server.start(REDIS_URL=redis_url), battles=4)
    with club.playing():
        for kill in range(KILLS):
            club.wait_for_more(201, WRITERS + kill)
            server.close()  # Kills the whole family, so the process that is writing gets no warning.
            wait_for(lambda: not listening(server.port), "the port to close")
            server.start(REDIS_URL=redis_url)
    assert set(club.answers) == {201, None}
    for battle, acknowledged in club.acknowledged.items():
        assert club.act(battle, next(iter(acknowledged)))[0] == 201  # A key outlives every kill.
    club.check_the_books()
