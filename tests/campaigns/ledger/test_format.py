import hashlib
import hmac
import json
from collections import Counter

import pytest

from campaigns.ledger import seeds
from campaigns.ledger.chain import GENESIS, Receipt, read_receipt
from campaigns.ledger.codec import Codec, Undecodable, UnknownEvent
from campaigns.ledger.replay import BATTLE
from rules.battle.events import BattleEvent, SeedCommitted, SeedRevealed
from rules.errors import BadInput


def seal(event, codec=BATTLE.codec):
    return codec.seal(event, seq=2, prev=GENESIS, at="2030-01-01T00:00:00Z")


def test_an_event_is_one_line_that_reads_back_the_same():
    event, line = seal(SeedCommitted(hash="a\n\u2028\x85\u00e9"))
    assert len(line.decode().splitlines()) == 1
    assert BATTLE.codec.decode(line) == event
    assert json.loads(line).items() >= {"type": "seed_committed", "seq": 2, "prev": GENESIS, "v": 1}.items()


def test_an_older_schema_version_is_upcast_on_reading():
    def renamed(data):
        return {("seed" if name == "secret" else name): value for name, value in data.items()}

    codec = Codec(BattleEvent, {"seed_revealed": [renamed]})
    assert codec.decode(b'{"type":"seed_revealed","v":1,"secret":"s"}') == SeedRevealed(v=2, seed="s")
    assert seal(SeedRevealed(seed="s"), codec)[0].v == 2


@pytest.mark.parametrize(
    "line", [b'{"type":"warp_storm","v":1}', b'{"type":"seed_revealed","v":2,"seed":""}']
)
def test_an_unknown_type_or_version_fails_loudly(line):
    with pytest.raises(UnknownEvent, match="unknown to this release"):
        BATTLE.codec.decode(line)


def test_a_fraction_is_never_stored():
    with pytest.raises(Undecodable, match="whole numbers only"):
        seal(SeedCommitted(hash=1.5))


def test_a_die_is_what_the_manual_says():
    for number in range(600):
        block = hmac.new(b"seed", f"aa,bb:{number}:0".encode(), hashlib.sha256).digest()
        assert seeds.die("seed", ["aa", "bb"], number) == next(byte for byte in block if byte < 252) % 6 + 1


def test_every_face_is_as_likely():
    faces = Counter(seeds.die("seed", [], number) for number in range(12_000))
    assert sorted(faces) == [1, 2, 3, 4, 5, 6]
    assert sum((seen - 2000) ** 2 / 2000 for seen in faces.values()) < 15.1  # Chi-squared at 1%.


def test_a_receipt_survives_a_chat():
    assert read_receipt(f" `abc:12:{'AB' * 16}\n{'AB' * 16}` ") == Receipt("abc", 12, "ab" * 32)
    with pytest.raises(BadInput, match="STREAM:SEQ:HASH"):
        read_receipt("abc:12:beef")
