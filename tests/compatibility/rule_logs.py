"""Logs in which every built-in special rule is in play, for a release to freeze."""

from contextlib import suppress
from itertools import product

from msgspec.structs import replace

from campaigns.ledger.audit.comparison import difference
from rules.errors import BadInput, Refusal
from rules.revisions import REVISION
from tests.compatibility.mistakes import mistakes_in, playing_by
from tests.compatibility.recorder import Astray, Recorder
from tests.compatibility.scenarios.staging import LIBRARY, scenarios_for, scenarios_with

SEEDS_TRIED = 40
UNPLAYED = "Rules that are not played"
"""The name of the army that has them all. In any other log, the first army is named for its rule."""


def _played(scenario, seed):
    """Returns the recorder, or None if with this seed the battle does not go as the scenario wants."""
    with suppress(Astray, BadInput, Refusal):
        recorder = Recorder(scenario, seed)
        for step in scenario.steps:
            recorder.take(step)
        return recorder
    return None


def _without_names(event):
    """Returns the event without the lines of its working that only name the rules in force."""
    working = getattr(event, "working", None)
    return (
        replace(event, working=tuple(step for step in working if step.step != "rules")) if working else event
    )


def _shows(recorder, mistake):
    """Returns whether the battle goes otherwise. To be named in the working is not to decide anything."""
    seen = _without_names if mistake.leaves_out else lambda event: event
    with playing_by(REVISION, mistake.rule):
        try:
            return any(difference(seen(logged), seen(again)) for logged, again in recorder.decided_again())
        except (BadInput, Refusal):
            return True


def logs_for(rule):
    """Returns a few logs that between them show each mistake in a rule, and any mistakes that none shows."""
    waiting, logs = list(mistakes_in(rule, LIBRARY)), []
    for part in dict.fromkeys(mistake.part for mistake in waiting):
        for attempt, scenario in product(range(SEEDS_TRIED), scenarios_for(rule, part)):
            if not any(mistake.part is part for mistake in waiting):
                break
            recorder = _played(scenario, f"{rule.name} {len(logs)} {attempt}")
            if recorder and any(_shows(recorder, mistake) for mistake in waiting if mistake.part is part):
                waiting = [mistake for mistake in waiting if not _shows(recorder, mistake)]
                logs.append(recorder.export(army=rule.name))
    return logs, waiting


def every_rule():
    """Returns the logs of all the built-in rules, as one file."""
    logs = []
    for rule in (rule for rule in LIBRARY.rules if rule.status == "played"):
        # A rule that decides nothing is still borne by a unit that shoots.
        logs += logs_for(rule)[0] or [_played(scenarios_with([rule])[0], rule.name).export(army=rule.name)]
    for scenario in scenarios_with([rule for rule in LIBRARY.rules if rule.status != "played"]):
        # Some trials need the rule that they try, and are refused without it.
        if recorder := _played(scenario, f"{UNPLAYED} {len(logs)}"):
            logs.append(recorder.export(army=UNPLAYED))
    return b"".join(logs)
