"""Scenario files, and their odds and simulations as text for a terminal."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Any, TypeVar

from campaigns.rosters.documents import read_document
from campaigns.rosters.respelling import respelt_scenario
from rules.errors import BadInput
from rules.odds.wording import FIGHT_RESULTS, FLIGHTS, period_of, title_of
from rules.scenario import Scenario, read_scenario

from .console import one_line, reading

MAX_SCENARIOS = 10_000
UNLIKELY = 0.00005
"""Rounds to 0.00%."""

Result = dict[str, Any]
T = TypeVar("T")


def report(path: str, work: Callable[[Scenario], Result], *, as_json: bool) -> None:
    """Print the result of a file's scenario, or of each in its list. Nothing is printed if any is bad."""
    with reading(path) as content:
        document = read_document(content)
        listed = document if isinstance(document, list) else [document]
        if len(listed) > MAX_SCENARIOS:
            raise BadInput("", f"the list is past the limit of {MAX_SCENARIOS:,} scenarios")
        # All are read first, so that a slip in the last is found before any long work.
        scenarios = _each(_scenario, listed, numbered=listed is document)
        results = _each(work, scenarios, numbered=listed is document)
    if as_json:
        print(json.dumps(results if listed is document else results[0]))
    else:
        pages = ("\n".join(map(one_line, _lines(*pair))) for pair in zip(scenarios, results, strict=True))
        print("\n\n\n".join(pages) or "The list holds no scenarios.")


def _scenario(data: Any) -> Scenario:
    return read_scenario(respelt_scenario(data))


def _each(work: Callable[[Any], T], items: Sequence[Any], *, numbered: bool) -> list[T]:
    done = []
    for place, item in enumerate(items):
        try:
            done.append(work(item))
        except BadInput as error:
            raise error.inside(f"[{place}]" if numbered else "") from None
    return done


def _lines(scenario: Scenario, result: Result) -> Iterator[str]:
    attack = scenario.attack
    inches = f' at {attack.range}"' if attack.kind in ("shoot", "firefight") else ""
    yield f"{title_of(scenario)}{inches}"
    if "trials" in result:
        yield f"{result['trials']:,} {'trial' if result['trials'] == 1 else 'trials'}, seed {result['seed']}"
    yield from _fight(scenario, result) if attack.is_fight else _attack(scenario, result)
    if result["notes"] or result["not_automated"]:
        yield ""
    yield from result["notes"]
    if result["not_automated"]:
        yield f"Not automated, so left out: {', '.join(result['not_automated'])}"


def _attack(scenario: Scenario, result: Result) -> Iterator[str]:
    vehicle = scenario.target.is_vehicle
    if result.get("steps") == []:
        yield "No attack is made: no weapon can be used."
    if steps := result.get("steps"):
        means, needs = ("shots", "hits", "wounds", "unsaved"), ("to_hit", "to_wound", "to_save")
        heads = ["Weapon", "Shots", "Hits", "Damage" if vehicle else "Wounds", "Unsaved"]
        heads += ["To hit", "To penetrate" if vehicle else "To wound", "Save"]
        rows = ([s["weapon"], *(f"{s[key]:.2f}" for key in means), *(s[key] for key in needs)] for s in steps)
        yield from _table(heads, rows, text=(0, 5, 6, 7))
        if named := [f"{s['weapon']}: {'; '.join(s['rules'])}" for s in steps if s.get("rules")]:
            yield from ("", "Rules that changed a number", *dict.fromkeys(named))
    yield from _losses("Casualties", "casualties", result)
    if down := result.get("stay_down"):
        mean = sum(models * chance for models, chance in enumerate(down))
        yield from _losses("Stay down", "stay_down", {"stay_down": down, "mean_stay_down": mean})
    if result["wounds"] != result["casualties"]:
        yield from _losses("Hull points lost" if vehicle else "Wounds lost", "wounds", result)
    if damage := [row for row in result.get("damage", ()) if row["chance"]]:
        rows = ([f"{row['result']} {row['name']}", _percent(row["chance"])] for row in damage)
        yield from _table(["Damage result", "Chance"], rows, text=(0,))


def _losses(title: str, key: str, result: Result) -> Iterator[str]:
    chances, intervals = result[key], result.get("intervals", {}).get(key)
    at_least = list(accumulate(reversed(chances)))[::-1]
    likely = [lost for lost, chance in enumerate(chances) if chance >= UNLIKELY] or [0, len(chances) - 1]
    rows = (
        [
            str(n),
            _percent(chances[n]),
            _percent(at_least[n]),
            *([_between(intervals[n])] if intervals else []),
        ]
        for n in range(likely[0], likely[-1] + 1)
    )
    yield from _table([title, "Exactly", "At least", *(["95% interval"] if intervals else [])], rows)
    yield f"Mean: {result[f'mean_{key}']:.2f} of {len(chances) - 1}"


def _fight(scenario: Scenario, result: Result) -> Iterator[str]:
    intervals, left = result["intervals"], result["survivors"]
    melee = scenario.attack.kind == "melee"
    for title, labels in [("Ending", FIGHT_RESULTS), *[("Of which", FLIGHTS)] * melee]:
        rows = ([label, _percent(result[key]), _between(intervals[key])] for key, label in labels.items())
        yield from _table([title, "Chance", "95% interval"], rows, text=(0,))
    turns = enumerate(zip(left["attacker"], left["target"], strict=True), 1)
    rows = ([str(turn), f"{attacker:.2f}", f"{target:.2f}"] for turn, (attacker, target) in turns)
    yield from _table(
        [f"After {period_of(scenario.attack.kind)}", "Attacker's survivors", "Target's survivors"], rows
    )


def _percent(chance: float) -> str:
    return "<0.01%" if 0 < chance < UNLIKELY else f"{chance:.2%}"


def _between(interval: Sequence[float]) -> str:
    return f"{interval[0]:.2%} to {interval[1]:.2%}"


def _table(heads: list[str], rows: Iterable[list[str]], text: tuple[int, ...] = ()) -> Iterator[str]:
    """Yields the lines of a table. The `text` columns line up on the left, and figures on the right."""
    lines = [heads, *([one_line(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    yield ""
    for line in lines:
        cells = (c.ljust(widths[n]) if n in text else c.rjust(widths[n]) for n, c in enumerate(line))
        yield "  ".join(cells).rstrip()
