"""Routes are gathered from modules in the order of their names, so one could hide another."""

import re
from collections import Counter

from django.urls import URLResolver, get_resolver, resolve, reverse

from campaigns.services.rates import RATES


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


def test_every_route_with_a_rate_limit_exists():
    names = dict(named(get_resolver().url_patterns))
    assert [name for rate in RATES.values() for name in rate.routes.split() if name not in names] == []


def test_the_api_spells_its_downloads_and_lists_one_way(api):
    paths = api().get("/api/v1/schema/").json()["paths"]
    for path, operations in paths.items():
        if read := operations.get("get"):
            answer, asked = read["responses"]["200"], {one["name"] for one in read.get("parameters", ())}
            if set(answer["content"]) != {"application/json"}:
                assert re.search(r"/(export/\{format\}|log)/$", path)
            assert "page" not in asked
            assert bool(asked & {"offset", "after"}) == ("Link" in answer.get("headers", ())), path
