"""Whether counted trials could have come from exact chances."""

import json
from math import exp, lgamma, log, log1p
from pathlib import Path

FIXTURES = Path(__file__).parents[2] / "fixtures"
VECTORS = [
    one
    for name in ("odds", "special-rules", "seventh")
    for one in json.loads((FIXTURES / f"{name}.json").read_text())
]
FLUKE = 1e-6
"""Tests are seeded. This is how rarely a sound engine would fail one comparison on another seed."""


def binomial_tail(count, trials, chance):
    """The exact chance of this count, or of one further from the mean on the same side."""
    if not 0 < chance < 1:
        return float(count == trials * round(chance))
    total = 0.0
    for n in range(count, trials + 1) if count >= trials * chance else range(count, -1, -1):
        ways = lgamma(trials + 1) - lgamma(n + 1) - lgamma(trials - n + 1)
        term = exp(ways + n * log(chance) + (trials - n) * log1p(-chance))
        total += term
        if term <= total * 1e-9:
            break
    return total


def assert_could_be(count, trials, chance, what=""):
    assert binomial_tail(count, trials, chance) > FLUKE, f"{what}: {count} of {trials} at {chance}"


def assert_drawn_from(counts, chances, what=""):
    """Each value, and each "at least", which shows a small shift of the whole that single values hide."""
    assert len(counts) == len(chances)
    for value in range(len(counts)):
        assert_could_be(counts[value], sum(counts), chances[value], f"{what} exactly {value}")
        assert_could_be(sum(counts[value:]), sum(counts), sum(chances[value:]), f"{what} at least {value}")
