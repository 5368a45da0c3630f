"""Every route, with its blanks filled from a populated install."""

from itertools import product
from typing import NamedTuple

from django.urls import URLResolver, get_resolver, reverse


class Route(NamedTuple):
    name: str
    blanks: tuple
    view: object

    def urls(self, values):
        """A blank's values are under "route's name/blank", or else under the blank. Neither is a KeyError."""
        name = self.name.removeprefix("api:")
        choices = [values.get(f"{name}/{blank}") or values[blank] for blank in self.blanks]
        return [reverse(self.name, args=chosen) for chosen in product(*choices)]


def routes(resolver=None, prefix=""):
    for entry in (resolver or get_resolver()).url_patterns:
        if isinstance(entry, URLResolver):
            yield from routes(entry, f"{entry.namespace}:" if entry.namespace else prefix)
        else:
            view = getattr(entry.callback, "cls", entry.callback)
            yield Route(prefix + entry.name, tuple(entry.pattern.converters), view)
