"""Battles of engine revision 1 play the same for ever. If one of these fails, mend the code, not the logs."""

import json
from functools import reduce
from operator import getitem
from typing import get_args, get_type_hints

import pytest
from msgspec.structs import replace

from campaigns.ledger.audit.export import audit
from rules.core.rule_shapes import SpecialRule
from rules.core.ruleset import STANDARD, Ruleset
from rules.core.traits import AttackTraits
from rules.special.built_in import library_of
from tests.compatibility import freeze_revision
from tests.compatibility.corpus import FROZEN, logs_in
from tests.compatibility.freeze_revision import file_name
from tests.compatibility.mistakes import mistakes_in, playing_by, plays_otherwise, with_effect
from tests.support.logs import forged

FOLDER = FROZEN / "revision-1"
LIBRARY = library_of(1, ())
UNREAD = {"Skyborne": "without skyborne"}
"""No code reads this trait, so a log shows only that the rule is not listed as "not automated"."""
MELEE_ONLY = {"hatred"}
"""A shot makes nothing of it, wherever it is listed."""


def logs_of(*words):
    return logs_in(FOLDER / file_name(*words))


def changes_to(rule):
    """Yields each way of getting one thing about it wrong, with the rules that take its place."""
    yield "removed", []
    yield from ((mistake.told, [mistake.rule]) for mistake in mistakes_in(rule, LIBRARY))
    for effect in rule.effects:
        if effect.numbered:
            yield "with no number", [with_effect(rule, effect, replace(effect, numbered=False))]
    for spelling in rule.also:
        yield (
            f"not spelt {spelling}",
            [replace(rule, also=tuple(one for one in rule.also if one != spelling))],
        )
    if {effect.trait for effect in rule.effects} & set(AttackTraits.__struct_fields__) - MELEE_ONLY:
        yield "from model to gun", [replace(rule, melee_only=not rule.melee_only)]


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


PINNED = ruleset_of(logs_of("play server dice")[0])
"""The standard ruleset as revision 1 had it."""


def test_a_revision_is_not_frozen_twice(monkeypatch):
    monkeypatch.setattr(freeze_revision, "REVISION", 1)
    with pytest.raises(SystemExit, match="frozen already"):
        freeze_revision.main()


@pytest.mark.parametrize("rule", LIBRARY.rules, ids=lambda rule: rule.name)
def test_any_change_to_a_special_rule_fails_the_audit(rule):
    logs, unnoticed = logs_of("rule", rule.name), []
    for change, changed in changes_to(rule):
        with playing_by(1, *changed, without=rule):
            if not any(map(plays_otherwise, logs)):
                unnoticed.append(change)
    assert unnoticed == ([UNREAD[rule.name]] if rule.name in UNREAD else [])


@pytest.mark.parametrize("path", sorted(FOLDER.glob("unknown-*")), ids=lambda path: path.name)
def test_learning_a_rule_that_was_not_automated_fails_the_audit(path):
    [log] = logs_in(path)
    [spelling] = json.loads(log[1])["setup"]["units"][0]["unit"]["rules"]
    with playing_by(1, SpecialRule(name=spelling)):
        assert plays_otherwise(log)


@pytest.mark.parametrize("option", [option for option in PINNED if values_of(option)])
def test_taking_one_value_of_an_option_for_another_fails_the_audit(option):
    logs = {ruleset_of(log)[option]: log for log in logs_of("option", option)}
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
    log = logs_of("option", table)[-1]
    assert plays_otherwise(with_setting(log, [table], PINNED[table]))
    standard, house = (dict(numbers_in(ruleset[table], [table])) for ruleset in (PINNED, ruleset_of(log)))
    assert standard.keys() <= house.keys()
    unnoticed = [
        place for place in house if not plays_otherwise(with_setting(log, place, standard.get(place, 0)))
    ]
    assert unnoticed == []


def test_changing_nothing_by_the_same_means_passes_the_audit():
    [log] = logs_of("play server dice")
    with playing_by(1):
        assert audit(with_setting(log, ["evasion"], PINNED["evasion"])).sound
