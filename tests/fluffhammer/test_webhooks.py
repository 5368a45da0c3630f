"""A webhook behind a real server and real workers, posting to a mock on loopback."""

import signal
import subprocess
import threading

import pytest

from tests.support.chat import SECRET, mock_chat
from tests.support.processes import COMMAND, environment, kill_family, wait_for


@pytest.fixture
def chat():
    with mock_chat() as chat:
        yield chat


def campaign_on(server, chat):
    """Returns a function that calls the routes of a new campaign, which has two seats and a webhook."""
    token = server.token("olga")
    campaign = server.request("/api/v1/campaigns/", {"name": "Winter"}, token=token)[1]["id"]

    def call(route, body=None, method=None):
        path = f"/api/v1/campaigns/{campaign}/{route}/"
        status, answer = server.request(path, body, token=token, method=method)
        assert status < 300, answer
        return answer

    for name in ("Ada", "Ben"):
        call("members", {"name": name})
    call("webhook", {"url": chat.url}, "PUT")
    return call


@pytest.mark.posix
def test_play_goes_on_while_a_post_hangs_and_a_killed_server_loses_nothing(server, chat):
    call = campaign_on(server.start(FLUFFHAMMER_WEBHOOK_HOSTS=chat.host), chat)
    killed = threading.Event()
    chat.answers += [lambda _: killed.wait(60) and (500, {}, ""), (429, {"Retry-After": 1}, "")]
    call("actions", {"kind": "open_round"})
    wait_for(lambda: chat.bodies, "the pairings")
    call("actions", {"kind": "report", "game": 1, "points": [7, 4]})
    server.close()
    killed.set()
    server.start(**server.variables)
    wait_for(lambda: not call("webhook")["waiting"], "the backlog")
    paired, result = chat.texts
    assert "Round 1 began" in paired
    assert "Campaign receipt" in result
    server.stop(signal.SIGTERM)
    assert SECRET not in server.output


def test_two_workers_on_redis_post_each_message_once_and_in_order(server, chat, redis_url):
    call = campaign_on(server.start(FLUFFHAMMER_WEBHOOK_HOSTS=chat.host, REDIS_URL=redis_url), chat)
    command, variables = (
        [*COMMAND, "worker", "--concurrency", "1"],
        environment(server.data_dir, **server.variables),
    )
    workers = [subprocess.Popen(command, env=variables, stdout=subprocess.DEVNULL) for _ in range(2)]
    try:
        wait_for(lambda: call("webhook")["worker_running"], "a worker")
        for _ in range(10):
            call("actions", {"kind": "open_round"})
        wait_for(lambda: not call("webhook")["waiting"], "the backlog")
    finally:
        for worker in workers:
            kill_family(worker)
    assert [text.split("\n")[0] for text in chat.texts] == [f"Winter: Round {n} began." for n in range(1, 11)]
