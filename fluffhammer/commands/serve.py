import argparse
import os
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING

from fluffhammer import shell
from fluffhammer.console import CommandError

if TYPE_CHECKING:
    from fluffhammer.addresses import Address

HELP = "run the server, with a worker for simulations and webhooks"

MAX_PORT = 65535
MAX_PROCESSES = 4


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        help="use 0.0.0.0 to let phones on your network connect (default: this computer only)",
    )
    parser.add_argument("--port", type=int, default=8000, help="use 0 for any free port (default: 8000)")
    parser.add_argument(
        "--demo", action="store_true", help="run a demo with example campaigns, apart from your real data"
    )


def run(args: argparse.Namespace) -> int:
    from django.conf import settings
    from django.db import connection

    from fluffhammer import addresses, boot, children

    if not 0 <= args.port <= MAX_PORT:
        raise CommandError(f"--port: use a number up to {MAX_PORT}")
    listener = addresses.listen(args.host, args.port)
    address = addresses.address_of(listener)
    if args.demo:
        _switch_to_demo()
    boot.migrate()
    boot.check()
    greeting = "\n".join([*_addresses(address), "", *_accounts(address, args.demo), "Press Ctrl+C to stop."])
    connection.close()
    # SQLite has one writer at a time, and within one process they can queue fairly.
    processes = 1 if connection.vendor == "sqlite" else min(os.cpu_count() or 1, MAX_PROCESSES)
    from fluffhammer import server  # Its refusals are pages, which need Django set up.

    children.exit_on_signals()
    with listener, ExitStack() as running:
        if not settings.REDIS_URL:
            running.enter_context(children.kept_running("The simulation worker", children.embedded_worker))
        for _ in range(processes - 1):
            running.enter_context(
                children.kept_running("A web process", partial(children.web_process, listener))
            )
        server.serve(listener, when_ready=partial(print, greeting, flush=True))
    return 0


def _switch_to_demo() -> None:
    """Points this process and its children at the demo's own data folder, away from any real data."""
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
        lines.append(f"Simulations wait for a worker: {shell.command()} worker")
    return lines


def _accounts(address: "Address", demo: bool) -> list[str]:
    from django.conf import settings
    from django.db import OperationalError

    from campaigns.http.account_links import first_admin_path
    from campaigns.services.accounts import admins

    if demo:
        from campaigns.services.demo.demo import set_up

        logins = [f"  name: {name}  password: {password}" for name, password in set_up()]
        return ["This is the demo. Log in with:", *logins, ""]
    try:
        token = admins.offer()
    except OperationalError:  # A full disk has had its warning, and pages can still be read.
        token = None
    if token is None:
        return []
    site = settings.PUBLIC_URL or address.from_here.url.rstrip("/")
    return [
        "This site has no admin yet. To become its admin, open this link within a day. It works once:",
        f"  {site}{first_admin_path(token)}",
        "Or make one with:",
        f"  {shell.command()} adduser NAME --admin",
        "",
    ]
