import argparse
import os
import shlex
import shutil
import sys
from contextlib import nullcontext
from typing import TYPE_CHECKING

from fluffhammer.console import CommandError

if TYPE_CHECKING:
    from fluffhammer.server import Address

HELP = "run the server, with a worker for simulations"

MAX_PORT = 65535
MAX_PROCESSES = 4


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets in the phones on your network")
    parser.add_argument("--port", type=int, default=8000, help="8000 unless given; 0 takes any free one")
    parser.add_argument("--demo", action="store_true", help="try it out, on a database of its own")


def run(args: argparse.Namespace) -> int:
    from django.conf import settings
    from django.db import connection

    from fluffhammer import boot, children, server

    if not 0 <= args.port <= MAX_PORT:
        raise CommandError(f"--port: use a number up to {MAX_PORT}")
    address = server.free_address(args.host, args.port)
    if args.demo:
        _switch_to_demo()
    boot.migrate()
    boot.check()
    greeting = "\n".join([*_addresses(address), "", *_accounts(args.demo), "Press Ctrl+C to stop."])
    connection.close()
    # SQLite has one writer at a time, and within one process they can queue fairly.
    processes = 1 if connection.vendor == "sqlite" else min(os.cpu_count() or 1, MAX_PROCESSES)
    with nullcontext() if settings.REDIS_URL else children.embedded_worker():
        server.serve(address, processes=processes, when_ready=lambda: print(greeting, flush=True))
    return 0


def _switch_to_demo() -> None:
    """Through the environment, which child processes inherit. A real league's data is never touched."""
    from fluffhammer import boot, environment

    with boot.settings_errors():
        os.environ["FLUFFHAMMER_DATA_DIR"] = str(environment.data_dir() / "demo")
    os.environ.pop("DATABASE_URL", None)
    os.environ.pop("REDIS_URL", None)


def _addresses(address: "Address") -> list[str]:
    from django.conf import settings

    lines = [f"Fluffhammer is running at {address.from_here.url}"]
    if settings.PUBLIC_URL:
        lines.append(f"Players open {settings.PUBLIC_URL}/")
    elif address.host.startswith("127.") or address.host == "::1":
        lines.append("Only this computer can reach it. To let phones in, add --host 0.0.0.0")
    else:
        lines += [f"On the same network, open {other.url}" for other in address.from_the_network]
    lines.append(f"Its data folder is {settings.DATA_DIR}")
    if settings.REDIS_URL:
        lines.append(f"Simulations wait for a worker: {_command()} worker")
    return lines


def _accounts(demo: bool) -> list[str]:
    from campaigns.models import User

    if demo:
        from campaigns.services.demo import set_up

        logins = [f"  name: {name}  password: {password}" for name, password in set_up()]
        return ["This is the demo. Log in with:", *logins, ""]
    if User.objects.exists():
        return []
    return [
        "There are no accounts yet. Sign up at the address above, or make a site admin with:",
        f"  {_command()} adduser NAME --admin",
        "",
    ]


def _command() -> str:
    """As it must be typed: scripts/serve leaves the command in a virtual environment, off the PATH."""
    on_path = shutil.which("fluffhammer")
    if on_path and os.path.realpath(on_path) == os.path.realpath(sys.argv[0]):
        return "fluffhammer"
    return f"{shlex.quote(sys.executable)} -m fluffhammer"
