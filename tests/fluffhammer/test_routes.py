"""Routes are gathered from modules in the order of their names, so one could hide another."""

from collections import Counter

from django.urls import URLResolver, get_resolver, resolve, reverse


def named(patterns, namespace=""):
    for one in patterns:
        if isinstance(one, URLResolver):
            yield from named(one.url_patterns, f"{one.namespace}:" if one.namespace else namespace)
        else:
            yield f"{namespace}{one.name}", one


def test_every_route_is_reached_by_its_own_address():
    routes = list(named(get_resolver().url_patterns))
    assert [name for name, times in Counter(name for name, _ in routes).items() if times > 1] == []
    for name, route in routes:
        address = reverse(name, kwargs=dict.fromkeys(route.pattern.converters, 7))
        reached = resolve(address)
        assert (reached.view_name, reached.func) == (name, route.callback), address
