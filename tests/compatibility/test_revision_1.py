"""Battles of engine revision 1 play the same for ever. If one of these fails, mend the code, not the logs."""

import gzip
import hashlib
import json
from functools import cache, reduce
from operator import getitem
from typing import get_args, get_type_hints
from unittest.mock import patch

import pytest
from msgspec.structs import replace

from campaigns.ledger.audit.export import audit
from rules.core.rule_shapes import SpecialRule
from rules.core.ruleset import STANDARD, Ruleset
from rules.core.traits import AttackTraits
from rules.special.built_in import library_of
from rules.special.library import Library
from tests.compatibility import freeze_revision
from tests.compatibility.freeze import FROZEN
from tests.compatibility.freeze_revision import file_name
from tests.support.logs import forged

FOLDER = FROZEN / "revision-1"
UNREAD = {"Skyborne": "without skyborne"}
"""No code reads this trait, so a log shows only that the rule is not listed as "not automated"."""
MELEE_ONLY = {"hatred"}
"""A shot makes nothing of it, wherever it is listed."""


REGISTRY = library_of(1, ()).rules


def registry(rules):
    """Revision 1 is played with these special rules."""
    library = Library(rules, lenient=False)
    return patch("rules.rulebook.library_of", lambda revision, taught: library)


@cache
def lines_in(name):
    return gzip.decompress((FOLDER / name).read_bytes()).splitlines()


def logs_in(name):
    lines = lines_in(name)
    starts = [place for place, line in enumerate(lines) if line.startswith(b'{"format"')]
    return [lines[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


def plays_otherwise(log):
    """The rules give another event, later than the opening."""
    return any(found.check == "rules" and found.seq > 1 for found in audit(log).findings)


def changes_to(rule):
    """Each way of getting one thing about it wrong."""
    yield "removed", None

    def swapped(effect, *others):
        return replace(rule, effects=(*(one for one in rule.effects if one is not effect), *others))

    for effect in rule.effects:
        yield f"without {effect.trait}", swapped(effect)
        for number in () if effect.set is None else (effect.set - 1, effect.set + 1):
            yield f"{effect.trait} of {number}", swapped(effect, replace(effect, set=number))
        if effect.numbered:
            yield "with no number", swapped(effect, replace(effect, numbered=False))
    for spelling in rule.also:
        yield f"not spelt {spelling}", replace(rule, also=tuple(one for one in rule.also if one != spelling))
    if {effect.trait for effect in rule.effects} & set(AttackTraits.__struct_fields__) - MELEE_ONLY:
        yield "from model to gun", replace(rule, melee_only=not rule.melee_only)


def ruleset_of(log):
    return json.loads(log[1])["setup"]["ruleset"]


def with_setting(log, place, value):
    """As an engine would read it that took this value in place of the one that the battle pinned."""

    def tamper(events):
        reduce(getitem, place[:-1], events[0]["setup"]["ruleset"])[place[-1]] = value

    return forged(log, tamper)


def values_of(option):
    """All that it can be, or nothing if it is a table."""
    if isinstance(getattr(STANDARD, option), bool):
        return (False, True)
    if option == "evasion_cap":
        return tuple(range(1, 11))
    return get_args(get_type_hints(Ruleset)[option]) if isinstance(getattr(STANDARD, option), str) else ()


def numbers_in(table, place):
    for key, value in table.items():
        yield from numbers_in(value, (*place, key)) if isinstance(value, dict) else [((*place, key), value)]


LOGS = sorted(path.name for path in FOLDER.glob("*.jsonl.gz"))
PINNED = ruleset_of(logs_in(file_name("play server dice"))[0])
"""The standard ruleset as revision 1 had it."""


def test_the_logs_are_as_they_were_frozen():
    sums = [f"{hashlib.sha256((FOLDER / name).read_bytes()).hexdigest()}  {name}" for name in LOGS]
    assert sums == (FOLDER / "SHA256SUMS").read_text().splitlines()


def test_a_revision_is_not_frozen_twice(monkeypatch):
    monkeypatch.setattr(freeze_revision, "REVISION", 1)
    with pytest.raises(SystemExit, match="frozen already"):
        freeze_revision.main()


@pytest.mark.parametrize("name", LOGS)
def test_a_log_passes_its_audit_with_the_rules_run_again(name):
    report = audit(lines_in(name))
    assert report.findings == []
    checks = {
        stream.checks[check].status for stream in report.streams for check in ("chain", "dice", "rules")
    }
    assert checks == {"passed"}


@pytest.mark.parametrize("rule", REGISTRY, ids=lambda rule: rule.name)
def test_any_change_to_a_special_rule_fails_the_audit(rule):
    logs, unnoticed = logs_in(file_name("rule", rule.name)), []
    for change, changed in changes_to(rule):
        with registry(filter(None, (changed if one is rule else one for one in REGISTRY))):
            if not any(map(plays_otherwise, logs)):
                unnoticed.append(change)
    assert unnoticed == ([UNREAD[rule.name]] if rule.name in UNREAD else [])


@pytest.mark.parametrize("name", [name for name in LOGS if name.startswith("unknown-")])
def test_learning_a_rule_that_was_not_automated_fails_the_audit(name):
    [log] = logs_in(name)
    [spelling] = json.loads(log[1])["setup"]["units"][0]["unit"]["rules"]
    with registry([*REGISTRY, SpecialRule(name=spelling)]):
        assert plays_otherwise(log)


@pytest.mark.parametrize("option", [option for option in PINNED if values_of(option)])
def test_taking_one_value_of_an_option_for_another_fails_the_audit(option):
    logs = {ruleset_of(log)[option]: log for log in logs_in(file_name("option", option))}
    assert tuple(logs) == values_of(option)
    unnoticed = [
        (value, other)
        for value, log in logs.items()
        for other in logs
        if other != value and not plays_otherwise(with_setting(log, [option], other))
    ]
    assert unnoticed == []


@pytest.mark.parametrize("table", [option for option in PINNED if not values_of(option)])
def test_ignoring_a_table_or_any_number_in_it_fails_the_audit(table):
    log = logs_in(file_name("option", table))[-1]
    assert plays_otherwise(with_setting(log, [table], PINNED[table]))
    standard, house = (dict(numbers_in(ruleset[table], [table])) for ruleset in (PINNED, ruleset_of(log)))
    assert standard.keys() <= house.keys()
    unnoticed = [
        place for place in house if not plays_otherwise(with_setting(log, place, standard.get(place, 0)))
    ]
    assert unnoticed == []


def test_changing_nothing_by_the_same_means_passes_the_audit():
    [log] = logs_in(file_name("play server dice"))
    with registry(REGISTRY):
        assert audit(with_setting(log, ["evasion"], PINNED["evasion"])).sound
