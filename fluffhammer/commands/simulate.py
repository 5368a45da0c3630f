import argparse
import re
import secrets
from typing import Any

from fluffhammer.console import CommandError

HELP = "run random trials of an attack, a firefight or a melee"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a JSON or TOML scenario, or - for standard input")
    parser.add_argument(
        "--trials",
        metavar="N",
        help="how many trials to run (default: a million, or fewer for very large units)",
    )
    parser.add_argument(
        "--seed", metavar="S", help="the same seed gives the same result (default: a new one)"
    )
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run(args: argparse.Namespace) -> int:
    from tqdm import tqdm

    from fluffhammer.odds_report import report
    from rules.odds import simulation
    from rules.scenario import Scenario

    asked = None if args.trials is None else _whole_number("--trials", args.trials, 1, simulation.MAX_TRIALS)
    chosen = str(secrets.randbits(32)) if args.seed is None else args.seed
    seed = _whole_number("--seed", chosen, 0, simulation.MAX_SEED)

    def simulate(scenario: Scenario) -> dict[str, Any]:
        trials = asked or simulation.usual_trials(scenario)
        # With `disable=None` the bar only shows on a terminal.
        with tqdm(total=trials, unit=" trials", unit_scale=True, leave=False, disable=None) as bar:

            def show(done: int) -> None:
                bar.update(done - bar.n)

            return simulation.simulate(scenario, trials, seed, show)

    report(args.file, simulate, as_json=args.json)
    return 0


def _whole_number(option: str, text: str, least: int, most: int) -> int:
    """Returns the number, which may be written with separators, as in 1,000,000."""
    if re.fullmatch(r"\d{1,30}|\d{1,3}([,_]\d{3}){1,9}", text.strip(), re.ASCII):
        number = int(text.replace(",", ""))
        if least <= number <= most:
            return number
    raise CommandError(f'{option}: "{text[:40]}" is not a whole number from {least} to {most:,}')
