"""Which webhook addresses may be called. An address is a secret, so no error repeats it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from rules.errors import BadInput

Service = Literal["discord", "slack", "other"]

DISCORD_HOSTS = ("discord.com", "discordapp.com", "ptb.discord.com", "canary.discord.com")
SLACK_HOSTS = ("hooks.slack.com",)
DEFAULT_HOSTS = DISCORD_HOSTS + SLACK_HOSTS
MAX_URL = 1000
HOST_AND_PORT = r"(?P<host>[a-z0-9_.-]+|\[[0-9a-f:]+\])(?::(?P<port>[1-9][0-9]{0,4}))?"

# Stricter than any URL parser, and a request is made from these very parts, so no two readings can differ.
_URL = re.compile(
    rf"(?P<scheme>https?)://{HOST_AND_PORT}(?P<target>/[\w.~%!$&'()*+,;=:@/?-]*)?", re.ASCII | re.IGNORECASE
)
_DISCORD_PATH = re.compile(r"/api(/v\d+)?/webhooks/[\w-]+/[\w.-]+(?P<slack>/slack)?/?(\?.*)?")


@dataclass(frozen=True)
class Address:
    secure: bool
    host: str
    port: int
    target: str = field(repr=False)
    """The path and query."""

    @property
    def service(self) -> Service:
        """The service that its host or path points to."""
        if found := _DISCORD_PATH.fullmatch(self.target):
            return "other" if found["slack"] else "discord"
        return "slack" if self.host in SLACK_HOSTS or self.target.startswith("/services/") else "other"

    @property
    def confirming_target(self) -> str:
        """The target to post to. Without `wait`, Discord reports success for a message that it drops."""
        if self.host not in DISCORD_HOSTS or re.search("[?&]wait=", self.target):
            return self.target
        return f"{self.target}{'&' if '?' in self.target else '?'}wait=true"


def allowed_address(url: str, listed: Sequence[str]) -> Address:
    """Returns the URL's parts, if its host is among the operator's, or the default ones if there are none.

    A host that is listed with no port is called only on its scheme's usual one.
    """
    if len(url) > MAX_URL:
        raise BadInput("url", f"is past the limit of {MAX_URL:,} characters")
    parts = _URL.fullmatch(url)
    if not parts:
        raise BadInput("url", "must be a web address, such as https://HOST/PATH, with no login or spaces")
    secure, host = parts["scheme"].lower() == "https", parts["host"].lower()
    usual = 443 if secure else 80
    port, hosts = int(parts["port"] or usual), listed or DEFAULT_HOSTS
    if f"{host}:{port}" not in hosts and not (host in hosts and port == usual):
        raise BadInput(
            "url",
            f"must be on a host that this server may call: {', '.join(hosts)}. "
            "Whoever runs it can change them with FLUFFHAMMER_WEBHOOK_HOSTS",
        )
    if host in DEFAULT_HOSTS and not secure:
        raise BadInput("url", "must start with https://")
    target = parts["target"] or "/"
    if host in DISCORD_HOSTS and not _DISCORD_PATH.fullmatch(target):
        raise BadInput("url", "is not a webhook's. In Discord, use the button “Copy Webhook URL”")
    return Address(secure, host, port, target)
