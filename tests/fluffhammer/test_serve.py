import contextlib
import os
import re
import signal

import psutil
import pytest

from tests.support.processes import free_port, wait_for


def running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def family(server):
    return psutil.Process(server.process.pid).children(recursive=True)


def workers(server):
    with contextlib.suppress(psutil.NoSuchProcess):
        return [child for child in family(server) if "--embedded" in child.cmdline()]
    return []


@pytest.mark.posix
def test_a_new_install_says_how_to_begin_keeps_its_port_and_survives_a_restart(server):
    server.start()
    assert f"{server.url}/" in server.output
    assert "adduser NAME --admin" in server.output
    linked = re.findall(r'"(/static/[^"#]+)', server.request("/")[1].decode())
    assert {server.request(path)[0] for path in linked} == {200}
    second = server.run("serve", "--port", server.port)
    assert second.returncode == 2
    assert f"Port {server.port} is in use" in second.stderr
    token = server.token("alice")
    [link] = re.findall(rf"{server.url}(/\S+invite=\w+)", server.output)
    assert server.request(link)[0] == 200
    claimed = server.request("/api/v1/accounts/first-admin/", {"token": link.partition("=")[2]}, token=token)
    assert claimed[1]["is_admin"]
    assert server.request("/api/v1/armies/", " " * 30_000_000, token=token)[0] == 413
    server.restart(signal.SIGHUP)
    assert "adduser" not in server.output
    assert server.request("/api/v1/armies/", token=token)[0] == 200


@pytest.mark.posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_stopping_the_server_leaves_no_process_behind(server, name):
    how = signal.Signals[name]
    server.start()
    wait_for(lambda: workers(server), "the worker")
    children = family(server)
    assert server.stop(how) == (-how if how == signal.SIGKILL else 0)
    wait_for(lambda: not any(map(running, children)), "every child to end")
    assert "Traceback" not in server.output


@pytest.mark.posix
def test_the_worker_gives_way_to_play_and_is_out_of_reach_of_ctrl_c(server):
    """Niceness counts only within a session."""
    server.start()
    (worker,) = wait_for(lambda: workers(server), "the worker")
    assert wait_for(lambda: worker.nice() > psutil.Process(server.process.pid).nice(), "it to be nice")
    assert os.getsid(worker.pid) == os.getsid(server.process.pid)
    assert os.getpgid(worker.pid) != os.getpgid(server.process.pid)


def test_a_worker_that_dies_is_replaced(server):
    server.start()
    (first,) = wait_for(lambda: workers(server), "the worker")
    first.kill()
    assert wait_for(lambda: set(workers(server)) - {first}, "another worker")


def test_with_redis_there_is_no_embedded_worker(server, redis_url):
    server.start(REDIS_URL=redis_url)
    assert workers(server) == []
    assert "wait for a worker" in server.output


def test_the_demo_keeps_clear_of_the_real_database(server):
    server.start("--demo", DATABASE_URL=f"postgres://127.0.0.1:{free_port()}/campaign")
    assert "password: " in server.output
    assert server.request("/healthz")[0] == 200
    assert os.listdir(server.data_dir) == ["demo"]
