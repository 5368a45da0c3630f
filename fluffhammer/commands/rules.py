"""`fluffhammer rules FILE`: an army's special rules, and what the engine does with each."""

import argparse
import json
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from fluffhammer.console import one_line

if TYPE_CHECKING:
    from rules.special.army_rules import RuleCount

HELP = "list an army's special rules, and whether each is played, a reminder, of no effect or unknown"

_TITLES = {"unknown": "Unknown", "played": "Played", "reminder": "Reminders", "no_effect": "No effect"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="a roster, spreadsheet or army file, or - for standard input"
    )
    parser.add_argument(
        "--ruleset", metavar="FILE", help="a JSON or TOML ruleset whose taught rules also count"
    )
    parser.add_argument("--json", action="store_true", help="print the rules as JSON")


def run(args: argparse.Namespace) -> int:
    import msgspec

    from fluffhammer.army_arguments import reading_army, ruleset_beside
    from rules.rulebook import Rulebook
    from rules.special.army_rules import rules_of

    ruleset = ruleset_beside(args.ruleset, [args.file])
    with reading_army(args.file) as army:
        rules = rules_of(army, Rulebook.of(ruleset).special)
    if args.json:
        print(json.dumps({"rules": msgspec.to_builtins(rules)}, indent=2))
    else:
        print(*map(one_line, _listing(army.name, rules)), sep="\n")
    return 0


def _listing(army: str, rules: Sequence["RuleCount"]) -> Iterator[str]:
    known = sum(rule.status != "unknown" for rule in rules)
    yield f"{army}: {known} of {len(rules)} special rules known" if rules else f"{army}: no special rules"
    for status, title in _TITLES.items():
        if listed := [rule for rule in rules if rule.status == status]:
            yield from ("", f"{title}:")
            yield from (f"  {r.name} ({r.units} unit{'' if r.units == 1 else 's'})" for r in listed)
