import codecs
import io
import json
import re

import pytest

from campaigns.ledger.audit.export import audit, lines_of
from campaigns.ledger.chain import read_receipt
from campaigns.services.battles import battles
from rules.errors import BadInput
from tests.support.logs import FINISH, NEXT_TURN, SHOOT, SHOOT_BACK, duel, forged, friendly, lines


@pytest.fixture
def battle(alice):
    """1 opens, 2 commits, 3 and 5 are attacks, 6 ends, 7 reveals."""
    return friendly(alice, SHOOT | {"note": "Good shot"}, NEXT_TURN, SHOOT_BACK, FINISH)


@pytest.fixture
def log(alice, battle):
    return lines(alice, battle)


def read(content):
    return audit(lines_of(io.BufferedReader(io.BytesIO(content))))


def statuses(report):
    return {name: check.status for name, check in report.streams[0].checks.items()}


def blame(report):
    return report.first_bad.check, report.first_bad.seq


def test_without_a_receipt_a_sound_log_is_only_internally_consistent(log):
    report = audit(log)
    assert (report.sound, report.verdict) == (True, "internally consistent")
    assert [statuses(report)[name] for name in ("chain", "dice", "rules")] == ["passed"] * 3
    assert report.streams[0].attacks.rederived == 2


def test_dice_cannot_be_checked_until_the_battle_ends(alice):
    report = audit(lines(alice, friendly(alice, SHOOT)))
    assert report.sound
    assert statuses(report)["dice"] == "cannot check yet"


def test_changing_any_byte_of_any_event_is_a_finding_that_names_it(alice):
    log = lines(alice, friendly(alice, SHOOT | {"casualties": 1}, FINISH))
    for seq, line in enumerate(log[1:], 1):
        for place, byte in enumerate(line):
            changed = line[:place] + bytes([byte ^ 1 << place % 8]) + line[place + 1 :]
            report = read(b"\n".join([*log[:seq], changed, *log[seq + 1 :]]))
            assert report.streams[0].checks["chain"].seq == seq, (seq, place)
            assert report.first_bad.seq == seq, (seq, place)


@pytest.mark.parametrize(
    ("order", "first_bad"),
    [
        ([1, 2, 3, 5, 6, 7], 4),
        ([2, 3, 4, 5, 6, 7], 1),
        ([1, 2, 4, 3, 5, 6, 7], 3),
        ([1, 2, 3, 3, 4, 5, 6, 7], 4),
        ([1, 2, 3, 4], 5),
        ([], 1),
    ],
)
def test_a_dropped_moved_doubled_or_cut_off_event_is_named(log, order, first_bad):
    assert blame(audit([log[0], *(log[seq] for seq in order)])) == ("chain", first_bad)


def test_a_download_that_stopped_in_mid_event_is_a_finding(log):
    assert blame(read(b"\n".join(log)[:-9])) == ("chain", 7)


def put(seq, *path, value):
    def tamper(events):
        part = events[seq - 1]
        for step in path[:-1]:
            part = part[step]
        part[path[-1]] = value(part[path[-1]]) if callable(value) else value

    return tamper


@pytest.mark.parametrize(
    ("tamper", "blamed"),
    [
        (put(3, "casualties", value=lambda lost: lost + 1), ("rules", 3)),
        (put(3, "change", "units", 0, "wounds", value=[9] * 10), ("rules", 3)),
        (put(3, "command", "attacker", value="nobody"), ("rules", 3)),
        (put(3, "seat", "sides", value=[1]), ("rules", 3)),
        (put(3, "rolled", value=lambda dice: dice[:-1]), ("rules", 3)),
        (put(3, "rolled", 0, value=lambda face: face % 6 + 1), ("dice", 3)),
        (put(3, "rolled", 0, value=999), ("dice", 3)),
        (put(3, "working", 0, "text", value="BS 4, hit on 2+"), ("rules", 3)),
        (put(3, "working", 0, "text", value="BS 3, hit on 4+"), ("rules", 3)),
        (put(3, "working", 0, "text", value="A fair roll"), ("rules", 3)),
        (put(3, "working", 0, "need", value=2), ("rules", 3)),
        (put(3, "working", 0, "passed", value=lambda hits: hits + 1), ("rules", 3)),
        (put(3, "working", 0, "faces", 0, value=lambda face: face % 6 + 1), ("rules", 3)),
        (put(3, "working", 0, "happened", value="jinked"), ("rules", 3)),
        (put(3, "working", value=lambda steps: steps[1:]), ("rules", 3)),
        (put(1, "setup", "engine", value=0), ("rules", 1)),
        (put(4, "type", value="warp_storm"), ("rules", 4)),
        (put(6, "change", "outcome", value={"status": "finished", "winner": 1}), ("rules", 6)),
        (put(1, "change", "units", 0, "wounds", 0, value=0), ("rules", 1)),
        (put(1, "setup", "units", value=[]), ("rules", 1)),
        (put(7, "seed", value="another"), ("dice", 7)),
        (lambda events: events.pop(), ("dice", 7)),
        (lambda events: events.insert(3, events[0]), ("rules", 4)),
    ],
)
def test_a_forgery_with_every_hash_recomputed_is_caught(log, tamper, blamed):
    report = audit(forged(log, tamper))
    assert statuses(report)["chain"] == "passed"
    assert blame(report) == blamed


def in_other_words(part):
    """As an earlier release might have put it."""
    if isinstance(part, list):
        for each in part:
            in_other_words(each)
    elif isinstance(part, dict):
        for name, value in part.items():
            if name in ("text", "label", "message", "complaint", "need") and isinstance(value, str):
                part[name] = re.sub(r"\b[A-Za-z]+\b", "word", value)
            in_other_words(value)


def test_a_log_in_another_releases_words_is_sound_and_says_so(alice, log):
    again = SHOOT | {"override": "Again", "dice": "typed", "ask": True, "target": "b2"}
    choices = {"kind": "choices", "side": 1, "choices": {"go_to_ground": "ask"}}
    answers = [{"kind": "answer", "entries": [entry]} for entry in ({"pick": ["yes"]}, {"count": 0})]
    report = audit(forged(lines(alice, friendly(alice, SHOOT, choices, again, *answers)), in_other_words))
    assert report.sound
    assert "worded differently in this release, starting with event 3" in report.checks["rules"].detail
    assert "wording" not in audit(log).checks["rules"].detail


def test_only_a_receipt_catches_a_log_that_was_rewritten_within_the_rules(alice, battle, log):
    receipts = [read_receipt(battles.get(alice, battle, at).receipt) for at in (3, 5)]
    assert audit(log, receipts).verdict == "matches the receipts"
    shortened = forged(log[:5], lambda events: None)
    assert audit(shortened).sound
    assert blame(audit(shortened, receipts)) == ("receipts", 3)
    assert "not in this file" in audit(lines(alice, friendly(alice)), receipts).first_bad.detail


def test_dice_whose_seed_was_swapped_unrevealed_are_never_called_checked(log):
    report = audit(forged([*log[:6], log[2]], lambda events: None))
    assert (report.verdict, statuses(report)["dice"]) == ("partly checked", "cannot check")


def test_an_unknown_engine_revision_cannot_be_checked_and_is_no_finding(log):
    report = audit(forged(log, put(1, "setup", "engine", value=999)))
    assert (report.sound, report.verdict) == (True, "partly checked")
    assert (statuses(report)["rules"], statuses(report)["dice"]) == ("cannot check", "passed")
    assert report.streams[0].attacks.unchecked == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_log_saved_again_by_an_editor_still_verifies(log, encoding, end):
    assert read((end.join(line.decode() for line in log) + end * 2).encode(encoding)).sound


def test_a_log_that_a_json_tool_wrote_again_is_a_finding_that_suggests_why(log):
    assert "JSON tool" in audit(json.dumps(json.loads(line)).encode() for line in log).first_bad.detail


def test_a_damaged_header_is_named_as_one(log):
    with pytest.raises(BadInput, match="not a whole header"):
        audit([log[0][:-5], *log[1:]])


def test_each_stream_of_a_file_is_audited(alice, log):
    other = lines(alice, friendly(alice, SHOOT))
    report = audit([*log, codecs.BOM_UTF8 + other[0], *other[1:-1]])
    assert [stream.checks["chain"].status for stream in report.streams] == ["passed", "failed"]
    assert report.first_bad.stream == json.loads(other[0])["stream"]


def test_a_note_may_be_erased_but_not_reworded(log):
    assert audit([json.dumps(json.loads(log[0]) | {"notes": {}}).encode(), *log[1:]]).sound
    assert not audit([log[0].replace(b"Good shot", b"I cheated"), *log[1:]]).sound


@pytest.mark.parametrize(
    "content", [b"", b"\xff\x00", b"[]", b'{"format": "fluffhammer-log/2"}', b"[" * 9999]
)
def test_what_is_no_export_is_unreadable(content):
    with pytest.raises(BadInput):
        read(content)


def test_attacks_are_counted_by_how_far_they_can_be_checked(alice):
    typed = SHOOT | {"dice": "typed", "override": "Again"}
    battle = friendly(
        alice,
        SHOOT,
        typed | {"entries": [{"faces": [1] * 10}]},
        typed | {"entries": [{"count": 0}]},
        typed | {"target": "b2", "casualties": 1},
    )
    attacks = audit(lines(alice, battle)).streams[0].attacks
    assert (attacks.rederived, attacks.typed_faces, attacks.bounds_only, attacks.attested) == (2, 1, 1, 1)


def test_overrides_adjustments_and_undos_are_listed_under_whoever_wanted_them(alice, bob):
    battle = duel(alice, bob)
    shot = battles.act(bob, battle, SHOOT_BACK | {"override": "Ambush", "ask": False}).seq
    request = battles.act(bob, battle, {"kind": "undo", "action": shot}).seq
    undone = battles.act(alice, battle, {"kind": "consent", "request": request, "agree": True}).seq
    adjusted = battles.act(alice, battle, {"kind": "adjust", "unit": "a1", "models_left": 3}).seq
    report = audit(lines(alice, battle))
    assert report.sound
    assert {s.player: (s.overrides, s.undos, s.adjustments) for s in report.streams[0].seats} == {
        "bob": ([shot], [undone], []),
        "alice": ([], [], [adjusted]),
    }


def test_verify_exits_0_1_or_2_with_no_database(alice, battle, log, cli, tmp_path):
    file = tmp_path / "battle.jsonl"
    file.write_bytes(b"\n".join(log))
    sound = cli("verify", file, "--json", "--receipt", battles.get(alice, battle).receipt)
    assert (sound.returncode, json.loads(sound.stdout)["verdict"]) == (0, "matches the receipts")
    cut = cli("verify", "-", stdin=b"\n".join(log[:-2]).decode())
    assert (cut.returncode, cut.stderr) == (1, "")
    assert "First bad event: 6" in cut.stdout
    file.write_bytes(log[1])
    unreadable = cli("verify", file)
    assert unreadable.returncode == 2
    assert unreadable.stderr.startswith(f"{file}: line 1: is not the header")
    assert not (tmp_path / "data").exists()
