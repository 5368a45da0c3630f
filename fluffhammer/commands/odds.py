import argparse

HELP = "work out the exact odds of a scenario, or of a list of them"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a JSON or TOML scenario, or - for standard input")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run(args: argparse.Namespace) -> int:
    from fluffhammer.odds_report import report
    from rules.core.shapes import plain
    from rules.odds import scenario_odds

    report(args.file, lambda scenario: plain(scenario_odds(scenario)), as_json=args.json)
    return 0
