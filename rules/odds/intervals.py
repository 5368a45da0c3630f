"""95% intervals for what a simulation has counted."""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist

Z = NormalDist().inv_cdf(0.975)


def share_interval(count: int, trials: int) -> list[float]:
    """Wilson's, which stays honest for an outcome that was seldom or never seen."""
    centre = (count + Z**2 / 2) / (trials + Z**2)
    margin = Z * sqrt(count * (trials - count) / trials + Z**2 / 4) / (trials + Z**2)
    return [centre - margin if count else 0.0, centre + margin if count < trials else 1.0]


def mean_of(counts: Sequence[int]) -> float:
    """`counts[n]` trials came to n."""
    return sum(value * count for value, count in enumerate(counts)) / sum(counts)


def mean_interval(counts: Sequence[int]) -> list[float]:
    trials, mean, most = sum(counts), mean_of(counts), len(counts) - 1.0
    if trials < 2:
        return [0.0, most]
    variance = sum(count * (value - mean) ** 2 for value, count in enumerate(counts)) / (trials - 1)
    margin = Z * sqrt(variance / trials)
    return [max(0.0, mean - margin), min(most, mean + margin)]
