import time

import psycopg
import pytest
from django.db import close_old_connections, connection

from fluffhammer import idle_connections


@pytest.mark.postgres
def test_an_idle_threads_connection_is_closed_and_its_next_request_works(
    transactional_db, client, monkeypatch
):
    monkeypatch.setattr(idle_connections, "IDLE_LIMIT", "1s")
    monkeypatch.setitem(connection.settings_dict, "CONN_MAX_AGE", 600)
    connection.close()
    try:
        assert client.get("/healthz").status_code == 200
        listed = f"SELECT 1 FROM pg_stat_activity WHERE pid = {connection.connection.info.backend_pid}"
        with psycopg.connect(**connection.get_connection_params(), autocommit=True) as watcher:
            deadline = time.monotonic() + 30
            while watcher.execute(listed).fetchone():
                assert time.monotonic() < deadline
                time.sleep(0.1)
        close_old_connections()  # As a real request begins; the test client leaves it out.
        assert client.get("/healthz").status_code == 200
    finally:
        connection.close()
