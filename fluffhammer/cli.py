"""The `fluffhammer` command."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

from campaigns.discovery import modules_of

from . import __version__, commands
from .console import CommandError, one_line


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A unit's name may hold letters that this console cannot show.
            stream.reconfigure(errors="backslashreplace")
    parser = _parser()
    args = parser.parse_args(argv)
    if args.command is None:
        parser.print_help(sys.stderr)
        return 2
    try:
        status: int = args.run(args)
        sys.stdout.flush()
    except CommandError as error:
        print(*(one_line(str(line)) for line in error.args), sep="\n", file=sys.stderr)
        return 2
    except BrokenPipeError:
        # As with `| head`. Python flushes once more on its way out, so that needs somewhere to go.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    return status


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="fluffhammer", description="A campaign server for Fluffhammer 40k, an unofficial fan project."
    )
    parser.add_argument("--version", action="version", version=f"fluffhammer {__version__}")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")
    for module in modules_of(commands.__name__):
        name = module.__name__.rpartition(".")[2]
        subparser = subparsers.add_parser(name, help=module.HELP, description=module.HELP)
        module.add_arguments(subparser)
        subparser.set_defaults(run=module.run)
    return parser
