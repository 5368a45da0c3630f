"""Timing a piece of work, and holding a figure to its target."""

import gc
import os
import platform
import time
from collections.abc import Callable


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The least processor time of several runs, which other programs on the machine disturb the least."""
    times = []
    for _ in range(repeats):
        gc.collect()
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def machine() -> str:
    return f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"


def report(label: str, figure: float, unit: str, *, at_most: float | None = None) -> bool:
    """Prints one line, and says whether the figure meets its target. A ratio's unit is "x"."""
    met = at_most is None or figure <= at_most
    target = "" if at_most is None else f"  (at most {at_most:g} {unit}: {'met' if met else 'MISSED'})"
    print(f"{label:<48}{figure:>8.2f} {unit}{target}")
    return met
