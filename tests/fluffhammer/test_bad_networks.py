"""Requests that are cut off or stall, and readers that stop reading, against a real server."""

import contextlib
import json
import socket
import sys
import textwrap
from pathlib import Path

import psutil
import pytest

from tests.support.processes import Server, wait_for

LARGE = 40 * 2**20
# The command, with small limits and three more routes.
SITE = textwrap.dedent(f"""
    import sys
    from fluffhammer import boot, cli
    boot.setup()
    from django.http import HttpResponse, JsonResponse, StreamingHttpResponse
    from django.urls import path
    from fluffhammer import connections, urls
    connections.MAX_CONNECTIONS, connections.IDLE_SECONDS = 30, int(sys.argv.pop(1))
    large = lambda request: StreamingHttpResponse(bytes(2**20) for _ in range({LARGE} // 2**20))
    echo = lambda request: JsonResponse({{"cookies": request.COOKIES, "headers": dict(request.headers)}})
    urls.urlpatterns[:0] = [path("large/", large), path("echo/", echo)]
    urls.urlpatterns[:0] = [path("nothing/", lambda request: HttpResponse(status=204))]
    sys.exit(cli.main())
""")


def site(folder, idle_seconds):
    return contextlib.closing(Server(folder, [sys.executable, "-c", SITE, str(idle_seconds)]))


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with site(tmp_path_factory.mktemp("site"), 600) as server:
        yield server.start()


def sent(server, line, *headers, body=b""):
    connection = socket.create_connection(("127.0.0.1", server.port), timeout=60)
    head = "\r\n".join([f"{line} HTTP/1.1", "Host: localhost", *headers, "", ""])
    connection.sendall(head.encode("latin-1") + body)
    return connection


def answer(connection):
    with connection, connection.makefile("rb") as stream:
        return stream.read()


def test_a_post_that_is_cut_off_does_nothing(running):
    token = running.token("alice")
    body = json.dumps({"name": "Cut short", "units": []}).encode()
    headers = (f"Authorization: Token {token}", "Content-Type: application/json", "Connection: close")
    for missing, armies in ((5, 0), (0, 1)):
        length = f"Content-Length: {len(body) + missing}"
        connection = sent(running, "POST /api/v1/armies/", *headers, length, body=body)
        if missing:
            connection.shutdown(socket.SHUT_WR)
        assert answer(connection)[:12] == (b"" if missing else b"HTTP/1.1 201")
        assert len(running.request("/api/v1/armies/", token=token)[1]) == armies


def test_stalled_posts_hold_no_thread_and_past_the_limit_give_way_to_newcomers(running):
    with contextlib.ExitStack() as stack:
        stalled = [
            stack.enter_context(sent(running, "POST /login/", "Content-Length: 99", body=b"user"))
            for _ in range(60)
        ]
        assert running.request("/healthz")[0] == 200
        with contextlib.suppress(ConnectionResetError):
            assert stalled[0].recv(1) == b""


def test_downloads_that_stop_reading_hold_no_thread_and_can_go_on(running):
    with contextlib.ExitStack() as stack:
        stalled = [stack.enter_context(sent(running, "GET /large/")) for _ in range(9)]
        assert {connection.recv(4) for connection in stalled} == {b"HTTP"}
        assert running.request("/healthz")[0] == 200
        assert answer(stalled[0]).count(0) == LARGE


def test_a_reader_that_never_comes_back_is_dropped(tmp_path):
    with site(tmp_path, 1) as server, sent(server.start(), "GET /large/") as connection:
        assert connection.recv(4) == b"HTTP"
        held = psutil.Process(server.process.pid).net_connections
        wait_for(lambda: [one.status for one in held()] == ["LISTEN"], "the connection to be closed")


def test_an_answer_with_no_body_keeps_its_connection(running):
    connection = sent(running, "GET /nothing/")
    connection.sendall(b"GET /nothing/ HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")
    assert answer(connection).count(b"HTTP/1.1 204") == 2


def test_a_foreign_cookie_spoils_no_other_and_an_underscore_forges_no_header(running):
    headers = ("Cookie: caf\xe9=\xff; ours=1", "X-Forwarded-Proto: http", "X_Forwarded_Proto: https")
    echoed = json.loads(
        answer(sent(running, "GET /echo/", *headers, "Connection: close")).split(b"\r\n\r\n")[1]
    )
    assert echoed["cookies"]["ours"] == "1"
    assert echoed["headers"]["X-Forwarded-Proto"] == "http"


@pytest.mark.parametrize(("path", "limit"), [("armies", "20 MB"), ("campaigns/import", "500 MB")])
def test_a_huge_upload_is_refused_in_words_before_it_is_sent(running, path, limit):
    refusal = answer(sent(running, f"POST /api/v1/{path}/", f"Content-Length: {10**10}")).decode()
    assert refusal.startswith("HTTP/1.1 413")
    assert f"past the limit of {limit}" in refusal


@pytest.mark.linux
def test_the_workers_lifeline_is_not_its_standard_input(running):
    children = psutil.Process(running.process.pid).children
    (worker,) = wait_for(lambda: [one for one in children() if "--embedded" in one.cmdline()], "the worker")
    wait_for(lambda: Path(f"/proc/{worker.pid}/fd/0").readlink() == Path("/dev/null"), "the pipe to move")


def test_on_postgresql_a_web_process_that_dies_is_replaced_and_none_outlives_the_first(server, postgres):
    def others():
        with contextlib.suppress(psutil.NoSuchProcess):
            children = psutil.Process(server.process.pid).children()
            return {one for one in children if "--multiprocessing-fork" in one.cmdline()}

    server.command = [
        sys.executable,
        "-c",
        "import os, fluffhammer.cli as c; os.cpu_count = lambda: 2; c.main()",
    ]
    server.start(DATABASE_URL=postgres.url)
    (first,) = wait_for(others, "a second web process")
    first.kill()
    (second,) = wait_for(lambda: (others() or set()) - {first}, "another")
    psutil.Process(server.process.pid).suspend()
    assert server.request("/healthz")[0] == 200
    server.process.kill()
    wait_for(lambda: not second.is_running() or second.status() == psutil.STATUS_ZOMBIE, "it to end")
