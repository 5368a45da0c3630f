"""Where the server listens, and the addresses by which players reach it."""

import errno
import socket
from typing import NamedTuple

import ifaddr

from .console import CommandError

LOOPBACK_OF_WILDCARD = {"0.0.0.0": "127.0.0.1", "::": "::1"}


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
        return Address(LOOPBACK_OF_WILDCARD.get(self.host, self.host), self.port)

    @property
    def from_the_network(self) -> list["Address"]:
        if self.host not in LOOPBACK_OF_WILDCARD:
            return []
        hosts = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
        return [Address(host, self.port) for host in hosts if not host.startswith(("127.", "169.254."))]


def address_of(listener: socket.socket) -> Address:
    return Address(*listener.getsockname()[:2])


def listen(host: str, port: int) -> socket.socket:
    try:
        found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
        family, _, _, _, address = min(found, key=lambda one: one[0] != socket.AF_INET)
        return socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE:
            message = f"Port {port} is in use. Stop the program that has it, or choose another with --port."
        elif code == errno.EACCES:
            message = f"This user may not use port {port}. Choose one above 1023 with --port."
        else:
            message = f'--host: "{host}" is not an address of this computer. Use 0.0.0.0 for all of them.'
        raise CommandError(message) from None
