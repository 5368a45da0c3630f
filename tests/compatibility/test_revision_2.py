"""Each fix of revision 2 decides something in its logs. If a test fails, mend the code, not the logs."""

import pytest

from campaigns.ledger.audit.export import audit
from rules.revisions import Fix
from tests.compatibility.corpus import FROZEN, logs_in, unpacked
from tests.compatibility.freeze_revision import file_name
from tests.compatibility.mistakes import playing_without, plays_otherwise
from tests.support.logs import forged

FOLDER = FROZEN / "revision-2"
FIXES = [fix for fix in Fix if fix.revision == 2 and fix is not Fix.STREAM_IN_CHAIN]


def lines_for(fix):
    """A fix to battles has a file of its own. Those to campaigns share the campaign's."""
    own = FOLDER / file_name("fix", fix.name)
    return unpacked(own if own.exists() else FOLDER / file_name("campaign")).splitlines()


@pytest.mark.parametrize("fix", FIXES, ids=lambda fix: fix.name)
def test_turning_a_fix_off_fails_the_audit(fix):
    with playing_without(fix):
        assert plays_otherwise(lines_for(fix))


def test_turning_off_a_fix_that_a_battle_does_not_need_changes_nothing():
    with playing_without(Fix.DROP_PODS):
        assert not plays_otherwise(lines_for(Fix.REGROUPING))


def test_a_log_without_its_id_passes_only_with_that_fix_turned_off():
    """This fix only makes the audit stricter, so no honest log can fail without it."""
    [log] = logs_in(FOLDER / file_name("play server dice"))
    nameless = forged(log, lambda events: events[0].pop("stream"))
    assert not audit(nameless).sound
    with playing_without(Fix.STREAM_IN_CHAIN):
        assert audit(nameless).sound
