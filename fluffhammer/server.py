"""The web server: Granian, running Django on threads."""

import errno
import gc
import http.client
import multiprocessing
import os
import signal
import socket
import threading
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import ifaddr
from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels

from .children import GRACE_SECONDS, end_with_parent
from .console import CommandError

THREADS = 8
EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class Address(NamedTuple):
    host: str
    port: int

    @property
    def url(self) -> str:
        return (
            f"http://[{self.host}]:{self.port}/" if ":" in self.host else f"http://{self.host}:{self.port}/"
        )

    @property
    def from_here(self) -> "Address":
        return Address(EVERYWHERE.get(self.host, self.host), self.port)

    @property
    def from_the_network(self) -> list["Address"]:
        if self.host not in EVERYWHERE:
            return []
        hosts = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
        return [Address(host, self.port) for host in hosts if not host.startswith(("127.", "169.254."))]


def free_address(host: str, port: int) -> Address:
    """Asked first, because Granian would quietly share the port with another Fluffhammer."""
    try:
        found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
        family, _, _, _, address = min(found, key=lambda one: one[0] != socket.AF_INET)
        with socket.create_server(address, family=family) as probe:
            return Address(*probe.getsockname()[:2])
    except (OSError, UnicodeError) as error:
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE:
            message = f"Port {port} is in use. Stop the program that has it, or choose another with --port."
        elif code == errno.EACCES:
            message = f"Port {port} is not open to this user. Choose one above 1023 with --port."
        else:
            message = f'--host: "{host}" is not an address of this computer. Use 0.0.0.0 for all of them.'
        raise CommandError(message) from None


def serve(address: Address, *, processes: int, when_ready: Callable[[], None]) -> None:
    """Until a signal stops it."""
    multiprocessing.set_start_method("spawn", force=True)  # Forking is unsafe once threads are running.
    server = Granian(
        "fluffhammer.wsgi:application",
        address=address.host,
        port=address.port,
        interface=Interfaces.WSGI,
        http=HTTPModes.http1,
        websockets=False,
        workers=processes,
        blocking_threads=THREADS,
        respawn_failed_workers=True,
        workers_kill_timeout=GRACE_SECONDS,
        log_level=LogLevels.error,
    )
    if os.name == "posix":
        # Granian takes a hang-up to mean "reload", and would outlive its terminal. nohup is respected.
        ignored = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
        on_hang_up = signal.SIG_IGN if ignored else server.signal_handler_interrupt
        server.on_startup(lambda: signal.signal(signal.SIGHUP, on_hang_up))
    threading.Thread(target=_announce, args=(address.from_here, when_ready), daemon=True).start()
    server.serve(target_loader=_application, wrap_loader=False)


def _application() -> Any:
    end_with_parent()
    from django.urls import get_resolver

    from .wsgi import application

    # Or the first player to reach each process would wait for every view to be imported.
    get_resolver().reverse_dict  # noqa: B018
    gc.freeze()  # What is loaded by now lasts for good, and looking through it would stall a request.
    return application


def _announce(address: Address, when_ready: Callable[[], None]) -> None:
    while not _answers(address):
        time.sleep(0.05)
    when_ready()


def _answers(address: Address) -> bool:
    connection = http.client.HTTPConnection(*address, timeout=30)
    try:
        connection.request("GET", "/healthz")
        connection.getresponse().read()
    except (OSError, http.client.HTTPException):
        return False
    finally:
        connection.close()
    return True
