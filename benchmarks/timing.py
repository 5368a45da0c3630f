"""Timing a piece of work, and holding a figure to its target."""

import gc
import os
import platform
import sys
import time
from collections.abc import Callable
from pathlib import Path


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


def peak_megabytes() -> float:
    """From Linux's own count, as getrusage starts a process at its parent's peak."""
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def forget() -> None:
    """Empties every cache in the rules, so that a run gains nothing from the one before.

    The built-in rules stay read, as a process reads them only once.
    """
    for name, module in list(sys.modules.items()):
        if name.startswith("rules."):
            for key, value in vars(module).items():
                if hasattr(value, "cache_clear") and key != "brought_by":
                    value.cache_clear()


def report(
    label: str, figure: float, unit: str, *, at_most: float | None = None, at_least: float | None = None
) -> bool:
    """Prints one line, and says whether the figure meets its target. A ratio's unit is "x"."""
    met = (at_most is None or figure <= at_most) and (at_least is None or figure >= at_least)
    bounds = (("at least", at_least), ("at most", at_most))
    wanted = ", ".join(f"{words} {bound:g} {unit}" for words, bound in bounds if bound is not None)
    target = f"  ({wanted}: {'met' if met else 'MISSED'})" if wanted else ""
    print(f"{label:<48}{figure:>8.2f} {unit}{target}")
    return met
