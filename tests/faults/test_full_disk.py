"""A full disk, as the server sees it: a limit on its own processes makes their writes fail."""

import sqlite3
from contextlib import closing, contextmanager

import psutil
import psycopg
import pytest
from playwright.sync_api import expect

from campaigns.services.outages import DISK_FULL
from tests.faults.club import PASSWORD, WRITERS, Club, Visitor
from tests.support.jobs import FIREFIGHT, in_process, trials_for
from tests.support.processes import wait_for

REFUSAL = (503, {"code": "unavailable", "detail": DISK_FULL})


@contextmanager
def full_disk(server, largest_file=0):
    parent = psutil.Process(server.process.pid)
    family = [parent, *parent.children(recursive=True)]
    soft, hard = parent.rlimit(psutil.RLIMIT_FSIZE)
    for process in family:
        process.rlimit(psutil.RLIMIT_FSIZE, (largest_file, hard))
    try:
        yield
    finally:
        for process in family:
            process.rlimit(psutil.RLIMIT_FSIZE, (soft, hard))


def query(server, sql):
    with closing(sqlite3.connect(server.data_dir / "fluffhammer.sqlite3", timeout=60)) as database:
        return database.execute(sql).fetchall()


@pytest.mark.linux
def test_a_disk_that_fills_during_play_and_a_job_leaves_nothing_half_written(server):
    # Under the limit, Python would leave bytecode files cut short, for later servers to trip over.
    club = Club(server.start(PYTHONDONTWRITEBYTECODE="1"), battles=2)
    trials = trials_for(FIREFIGHT, 10)
    job = club.api("simulations/", {"scenario": FIREFIGHT, "trials": trials, "seed": 5})["id"]
    wait_for(lambda: query(server, "SELECT 1 FROM campaigns_chunk WHERE holder != ''"), "a lease")
    journal = server.data_dir / "fluffhammer.sqlite3-wal"
    with club.playing():
        for room in (1000, 20_000, 100_000):  # It runs out in the middle of a page, and of a transaction.
            club.wait_for_more(201, WRITERS)
            query(server, "PRAGMA wal_checkpoint(TRUNCATE)")
            with full_disk(server, min(journal.stat().st_size, 500_000) + room):
                club.wait_for_more(503, 2 * WRITERS)
        club.wait_for_more(201, WRITERS)
    assert set(club.answers) == {201, 503}
    club.check_the_books()
    assert query(server, "SELECT COUNT(*) FROM campaigns_note") == [(club.answers.count(201),)]
    assert query(server, "PRAGMA integrity_check") == [("ok",)]
    assert "Cannot write to the disk" in server.output
    expected = in_process(FIREFIGHT, trials, 5)
    wait_for(lambda: club.api(f"simulations/{job}/")["finished_at"], "the job to end")
    assert club.api(f"simulations/{job}/")["result"] == expected


def test_postgresql_running_out_of_room_on_an_actions_last_write_keeps_none_of_it(postgres, server):
    """A trigger raises PostgreSQL's own error, as a limit on its files would stop the whole server."""
    club = Club(server.start(DATABASE_URL=postgres.url))
    with psycopg.connect(postgres.url, autocommit=True) as database:
        database.execute(
            """CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
            CREATE TRIGGER no_room BEFORE UPDATE ON campaigns_stream EXECUTE FUNCTION no_room()"""
        )
        assert club.act(club.battles[0], "again") == REFUSAL
        assert database.execute("SELECT COUNT(*) FROM campaigns_note").fetchone() == (0,)
        database.execute("DROP TRIGGER no_room ON campaigns_stream")
    assert club.act(club.battles[0], "again")[0] == 201
    club.check_the_books()


@pytest.mark.linux
def test_on_a_full_disk_reading_goes_on_and_every_kind_of_write_names_the_cause(server):
    club = Club(server.start())
    [battle], player, stranger = club.battles, Visitor(server), Visitor(server)
    assert player.log_in()[0] == 302
    link = club.api(f"battles/{battle}/share/", {})["url"].removeprefix(server.url)
    head = b'--cut\r\nContent-Disposition: form-data; name="file"; filename="army.json"\r\n\r\n'
    too_large_for_memory = head + b" " * 3_000_000 + b"\r\n--cut--\r\n"
    writes = {
        "an action": lambda: player.open(f"/battles/{battle}/act/", {"kind": "next_phase"}),
        "a new session": lambda: stranger.open(link),
        "a changed session": lambda: player.open(link),
        "a login": stranger.log_in,
        "an upload": lambda: player.open(
            "/armies/new/", too_large_for_memory, "multipart/form-data; boundary=cut"
        ),
    }
    with full_disk(server):
        assert club.act(battle, "again") == REFUSAL
        assert server.request("/api/v1/starters/ashen-wardens/", {}, token=club.token) == REFUSAL
        for what, write in writes.items():
            status, page = write()
            assert (what, status, DISK_FULL in page) == (what, 503, True)
        assert player.open(f"/battles/{battle}/")[0] == 200
        assert club.api(f"battles/{battle}/")["seq"] == club.opening
    assert club.act(battle, "again")[0] == 201
    assert len(club.api("armies/")) == 2
    club.check_the_books()
    assert stranger.log_in()[0] == 302


@pytest.mark.linux
def test_a_phone_says_that_the_disk_is_full_and_sends_what_it_kept_afterwards(server, page, console_errors):
    club = Club(server.start())
    [battle] = club.battles
    page.goto(f"{server.url}/login/?next=/battles/{battle}/")
    page.get_by_label("Name").fill("alice")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()
    page.wait_for_url(f"{server.url}/battles/{battle}/")
    with full_disk(server):
        page.locator("#next-phase").click()
        expect(page.locator("#outage")).to_be_visible(timeout=30_000)
        expect(page.locator("#outage")).to_contain_text(DISK_FULL)
        page.evaluate("htmx.ajax('POST', '/armies/starters/ashen-wardens/', {swap: 'none'})")
        expect(page.locator("#unsaved")).to_contain_text(DISK_FULL, timeout=30_000)
    expect(page.locator("#outbox li")).to_have_count(0, timeout=30_000)
    expect(page.locator("#outage")).to_be_hidden(timeout=30_000)
    assert club.api(f"battles/{battle}/")["seq"] == club.opening + 1
    console_errors[:] = [error for error in console_errors if "503" not in error]
