import argparse
import os

from fluffhammer import shell
from fluffhammer.console import CommandError

HELP = "run a worker for simulations and webhooks (needed only if the server uses Redis)"

MAX_CONCURRENCY = 256


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument(
        "--concurrency", type=int, metavar="N", help="how many processes (default: one per core)"
    )
    group.add_argument(
        "--check", action="store_true", help="only check that a worker on this computer is taking jobs"
    )
    group.add_argument("--embedded", action="store_true", help=argparse.SUPPRESS)  # What `serve` starts.


def run(args: argparse.Namespace) -> int:
    # Each process has a core of its own, and NumPy's threads would only fight the others for theirs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    from django.conf import settings

    from fluffhammer import boot, children

    concurrency = min(os.cpu_count() or 1, MAX_CONCURRENCY) if args.concurrency is None else args.concurrency
    if not 1 <= concurrency <= MAX_CONCURRENCY:
        raise CommandError(f"--concurrency: use a number from 1 to {MAX_CONCURRENCY}")
    if args.embedded:
        children.end_with_parent()
    boot.setup()
    if args.check:
        return _check()

    from fluffhammer import celery

    if args.embedded:
        return celery.work_embedded()
    if not settings.REDIS_URL:
        raise CommandError(
            "REDIS_URL: is not set. Give it the value that the server has, such as redis://HOST:6379/0. "
            f"Without Redis, `{shell.command()} serve` runs a worker of its own."
        )
    print(f"Working on simulations, {concurrency} at a time. Press Ctrl+C to stop.", flush=True)
    return celery.work_on_redis(settings.REDIS_URL, concurrency)


def _check() -> int:
    from django.db import DatabaseError

    from campaigns.jobs import workers

    try:
        found = workers.any_on_this_computer()
    except DatabaseError:
        print("Cannot read the list of workers. Check DATABASE_URL, and that the server has started.")
        return 1
    print(f"{'A' if found else 'No'} worker on this computer is taking jobs.")
    return 0 if found else 1
