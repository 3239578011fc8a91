"""Timing, and printing the results."""

import gc
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Run:
    seed: int
    folder: Path


def timed(job: Callable[[], Any]) -> tuple[float, Any]:
    """The median time of five runs, or of fewer once they have taken ten seconds, and a result."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 10:
        gc.collect()
        started = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - started)
    return statistics.median(times), result


def seconds(time: float) -> str:
    return f"{time:.3g} s" if time >= 1 else f"{1000 * time:.3g} ms"


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def heading(*names: str) -> None:
    row(*names)
    print("|" + "---|" * len(names))


def ratio_heading() -> None:
    heading("Job", "Peer", "Peer's time", "Ours", "Ratio", "Target", "Answers")


def ratio(job: str, peer: str, times: tuple[float, float], target: int, agreement: str) -> None:
    theirs, ours = times
    met = "" if theirs / ours >= target else " (missed)"
    row(
        job,
        peer,
        seconds(theirs),
        seconds(ours),
        f"{theirs / ours:,.1f}x",
        f"{target}x{met}",
        agreement,
    )
