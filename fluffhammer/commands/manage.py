import argparse

HELP = "run one of Django's own commands, such as changepassword or check"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    parser.prefix_chars = "\0"  # Every option is Django's, --help too.


def run(args: argparse.Namespace) -> int:
    from django.core.management import execute_from_command_line

    from fluffhammer import boot

    boot.setup()
    execute_from_command_line(["fluffhammer manage", *args.arguments])
    return 0
