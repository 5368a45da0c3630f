"""The same promises on SQLite and on PostgreSQL."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from threading import Barrier

import pytest
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection, models, transaction
from django.test.utils import CaptureQueriesContext

from campaigns import store, triggers
from campaigns.apps import log_is_guarded
from campaigns.ledger.audit.export import audit
from campaigns.ledger.replay import BATTLE
from campaigns.models.battle import Battle
from campaigns.models.event import Checkpoint, Event, Stream
from campaigns.services.battles import battles, play
from campaigns.services.errors import TooMany
from rules.errors import BadInput, Refusal
from tests.support.logs import FINISH, NEXT_TURN, SHOOT, duel, friendly, lines, muster
from tests.support.triggers import remove_triggers

EVENTS = triggers.TABLE
COPY = f"SELECT stream_id, seq, type, 'forged' FROM {EVENTS} WHERE true"
TAMPERING = [
    f"UPDATE {EVENTS} SET line = 'forged'",
    f"DELETE FROM {EVENTS}",
    f"INSERT INTO {EVENTS} (stream_id, seq, type, line) {COPY} "
    "ON CONFLICT (stream_id, seq) DO UPDATE SET line = 'forged'",
]
TAMPERING_ON = {
    "sqlite": [
        f"INSERT OR REPLACE INTO {EVENTS} (stream_id, seq, type, line) {COPY}",
        f"REPLACE INTO {EVENTS} (id, stream_id, seq, type, line) "
        f"SELECT id, stream_id, seq + 50, type, line FROM {EVENTS}",
    ],
    "postgresql": [f"TRUNCATE {EVENTS}", "TRUNCATE campaigns_stream CASCADE"],
}


def assert_append_only(user, battle):
    before = lines(user, battle)
    for statement in TAMPERING + TAMPERING_ON[connection.vendor]:
        with pytest.raises(DatabaseError, match="append-only"), connection.cursor() as cursor:
            cursor.execute(statement)
    assert lines(user, battle) == before


def test_the_database_refuses_to_change_an_event_even_after_a_migration(transactional_db, alice):
    battle = friendly(alice, SHOOT)
    assert_append_only(alice, battle)
    extra = models.IntegerField(default=0)
    extra.set_attributes_from_name("extra")
    with connection.schema_editor() as editor:
        editor.add_field(Event, extra)
        editor.execute(f"ALTER TABLE {EVENTS} DROP COLUMN extra")
    call_command("migrate", verbosity=0)
    assert_append_only(alice, battle)


def test_missing_triggers_are_reported_at_start(transactional_db):
    remove_triggers(connection)
    assert [problem.id for problem in log_is_guarded(["default"])] == ["fluffhammer.W003"]
    call_command("migrate", verbosity=0)
    assert log_is_guarded(["default"]) == []


def race(attempt, racers=8):
    start = Barrier(racers)

    def run(number):
        try:
            start.wait()
            return attempt(number)
        except battles.Stale:
            return None
        finally:
            connection.close()

    with ThreadPoolExecutor(racers) as pool:
        return list(pool.map(run, range(racers)))


@pytest.mark.parametrize("one_process", [True, False])
def test_racing_appends_never_fork(transactional_db, alice, monkeypatch, one_process):
    if not one_process:
        monkeypatch.setattr(store, "_sqlite_queue", nullcontext())
    battle = friendly(alice)
    assert sorted(race(lambda n: battles.act(alice, battle, NEXT_TURN).seq)) == list(range(3, 11))
    assert sum(map(bool, race(lambda n: battles.act(alice, battle, SHOOT, expected_seq=10)))) == 1
    assert len(set(race(lambda n: battles.act(alice, battle, NEXT_TURN, key="tap").head))) == 1
    assert battles.get(alice, battle).seq == 12
    assert battles.audit(alice, battle).sound


def test_a_challenge_accepted_twice_at_once_opens_once(transactional_db, alice, bob):
    battle = battles.start(alice, [muster(alice), muster(bob)]).id
    assert set(race(lambda n: battles.accept(bob, battle).stream.seq, 4)) == {2}


def any_command(chance, now):
    unit, other = chance.sample(["a1", "a2", "b1", "b2"], 2)
    attack = {"attacker": unit, "target": other, "override": chance.choice([None, "Agreed"])}
    commands = [
        {"kind": "shoot", "range": 12, "dice": chance.choice(["server", "typed"]), **attack},
        {"kind": "shoot", "range": 20, "casualties": 1, **attack},
        {"kind": "charge", "distance": 3, **attack},
        {"kind": "fight", "unit": unit},
        {"kind": "move", "unit": unit, "distance": 6},
        {"kind": "adjust", "unit": unit, "models_left": chance.randint(1, 10)},
        {"kind": "note", "note": "Hm"},
        chance.choice([NEXT_TURN, NEXT_TURN, FINISH]),
    ]
    if now.standing:
        over = now.board.outcome.status != "playing"
        commands += [{"kind": "undo", "action": now.standing.seq}] * (20 if over else 2)
    if now.pending:
        commands += [{"kind": "answer", "entries": [{"auto": True}]}] * 20
        commands += [{"kind": "cancel", "action": now.pending.began}] * 2
    commands += [
        {"kind": "consent", "request": r.seq, "agree": chance.random() < 0.8} for r in now.requests
    ] * 5
    return chance.choice(commands)


@pytest.mark.parametrize("seed", range(4))
def test_for_any_run_of_actions_the_replayed_state_is_the_live_one(alice, bob, seed, monkeypatch):
    chance = random.Random(seed)
    monkeypatch.setattr(play.seeds, "new_seed", lambda: chance.randbytes(32).hex())
    players = [alice, bob] if seed % 2 else [alice]
    battle = duel(alice, bob) if seed % 2 else friendly(alice)
    live = [battles.get(alice, battle)]
    while live[-1].seq < 130:
        with suppress(BadInput, Refusal):
            command = any_command(chance, live[-1].battle.progress)
            live.append(battles.act(chance.choice(players), battle, command))
    log = lines(alice, battle)
    assert BATTLE.replay(log[1:]) == live[-1].battle == battles.get(alice, battle).battle
    for then in chance.sample(live, 20):
        replayed = battles.get(alice, battle, at=then.seq)
        assert (replayed.battle, replayed.head) == (then.battle, then.head)
    assert battles.audit(alice, battle).findings == []


def test_an_action_costs_the_same_queries_however_long_the_log(alice):
    def queries():
        with CaptureQueriesContext(connection) as seen:
            shot = battles.act(alice, battle, SHOOT | {"override": "Again"}).seq
            battles.act(alice, battle, {"kind": "undo", "action": shot})
            battles.events(alice, battle)
        return len(seen)

    battle = friendly(alice, NEXT_TURN, NEXT_TURN)
    early = queries()
    for _ in range(110):
        battles.act(alice, battle, NEXT_TURN)
    assert queries() == early


def test_a_failure_in_mid_action_stores_nothing(alice, monkeypatch):
    battle = friendly(alice)
    before = lines(alice, battle)
    monkeypatch.setattr(play, "project", lambda row, state: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        battles.act(alice, battle, FINISH | {"note": "Good game"}, key="once")
    assert lines(alice, battle) == before


def test_the_audit_finds_stored_state_that_drifted_and_rebuild_mends_it(alice):
    battle = friendly(alice, SHOOT, *[NEXT_TURN] * 100)
    early = BATTLE.snapshot(battles.get(alice, battle, at=2).battle).decode()
    for drift in (
        lambda: Stream.objects.update(snapshot=early),
        lambda: Stream.objects.update(snapshot="{"),
        lambda: Checkpoint.objects.update(snapshot=early),
        lambda: Battle.objects.update(winner=1),
    ):
        drift()
        assert [finding.check for finding in battles.audit(alice, battle).findings] == ["stored_state"]
        call_command("rebuild")
        assert battles.audit(alice, battle).sound


@pytest.mark.parametrize("seq", [3, 4])
def test_rebuild_never_papers_over_an_edited_event(transactional_db, alice, seq):
    battle = friendly(alice, SHOOT, NEXT_TURN)
    with transaction.atomic():
        remove_triggers(connection)
        event = Event.objects.get(seq=seq)
        Event.objects.filter(seq=seq).update(line=event.line + " ")
    with pytest.raises(CommandError, match="cannot be replayed"):
        call_command("rebuild")
    assert battles.audit(alice, battle).first_bad.seq == seq


def test_play_after_a_reveal_or_without_the_secret_commits_a_new_seed(alice):
    battle = friendly(alice, SHOOT, FINISH, {"kind": "undo", "action": 4})
    Stream.objects.update(secret="")
    battles.act(alice, battle, SHOOT | {"attacker": "a2", "target": "b2"})
    battles.act(alice, battle, FINISH)
    seeded = [(e.event.seq, e.event.type) for e in battles.events(alice, battle) if "seed" in e.event.type]
    committed, revealed = "seed_committed", "seed_revealed"
    assert seeded == [(2, committed), (5, revealed), (7, committed), (8, committed), (11, revealed)]
    assert battles.audit(alice, battle).streams[0].checks["dice"].status == "passed"


def test_deleting_an_account_erases_its_words_and_the_chain_still_verifies(alice, bob):
    battle = duel(alice, bob)
    battles.act(alice, battle, {"kind": "note", "note": "My secret plan"}, key="k")
    assert battles.events(bob, battle)[-1].note == "My secret plan"
    assert not any(
        word in line for line in lines(bob, battle)[1:] for word in (b"plan", b"alice", b"Wardens")
    )
    alice.delete()
    log = lines(bob, battle)
    assert not any(word in log[0] for word in (b"secret plan", b"alice"))
    assert battles.events(bob, battle)[-1].note == "(erased)"
    assert audit(log).sound


def test_a_full_log_can_still_be_finished(alice, monkeypatch):
    monkeypatch.setattr(play, "MAX_EVENTS", 3)
    battle = friendly(alice, NEXT_TURN)
    with pytest.raises(TooMany, match="at most 3 events"):
        battles.act(alice, battle, NEXT_TURN)
    assert battles.act(alice, battle, FINISH).row.status == "finished"
