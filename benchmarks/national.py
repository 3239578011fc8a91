"""A year of HMDA's size on one machine: peak memory, and how time grows with the rows.

It writes about 13 GB of temporary files.
"""

import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from benchmarks.inputs import Loans, write_hmda
from benchmarks.interfaces import ROLES, time_to_panel
from benchmarks.measuring import Run, heading, row
from tests.browser import driver

SIZES = 2_500_000, 25_000_000
Cost = tuple[float, float]  # seconds, gigabytes


def run(run: Run) -> None:
    costs: dict[tuple[str, int], list[Cost]] = {}
    for rows in SIZES:
        hmda = write_hmda(run.folder / "lar.csv", run.seed, rows)
        measured = {
            ("`fairlend audit`, HMDA, 99 columns", 2): command("audit", hmda),
            ("Audit page, the same file", 2): page(hmda, "audit"),
        }
        hmda.unlink()
        Loans.draw(run.seed, rows).frame().write_csv(loans := run.folder / "loans.csv")
        measured |= {
            ("`fairlend audit` of a score", 2): command(
                "audit", loans, *ROLES, "--score", "x0", "--threshold", "0"
            ),
            ("`fairlend frontier`, 10 features", 8): command("frontier", loans, *ROLES),
            ("Explore page, the same file", 8): page(loans, ""),
        }
        for job, cost in measured.items():
            costs.setdefault(job, []).append(cost)
    heading("Job", "2.5M rows", "25M rows", "Growth (target 12x)", "Peak memory at 25M", "Target")
    for (job, target), ((small, _), (large, memory)) in costs.items():
        row(
            job,
            f"{small:.1f} s",
            f"{large:.1f} s",
            f"{large / small:.1f}x",
            f"{memory:.1f} GB",
            f"{target} GB",
        )


@contextmanager
def peak_memory(pid: int) -> Iterator[list[float]]:
    """Resident memory, less the pages of mapped files, which the system can drop at any time."""
    peak, done, process = [0.0], threading.Event(), psutil.Process(pid)

    def watch() -> None:
        with suppress(psutil.Error):
            while not done.wait(0.02):
                memory = process.memory_info()
                peak[0] = max(peak[0], (memory.rss - getattr(memory, "shared", 0)) / 1e9)

    threading.Thread(target=watch).start()
    try:
        yield peak
    finally:
        done.set()


def command(*arguments: object) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "fairness_core", *map(str, arguments)], stdout=subprocess.DEVNULL
    )
    with peak_memory(process.pid) as peak:
        assert process.wait() == 0
    return time.perf_counter() - started, peak[0]


def page(path: Path, name: str) -> Cost:
    with (
        driver.serving(path) as server,
        driver.chromium() as browser,
        peak_memory(server.pid) as peak,
    ):
        visitor, started = driver.Visitor(browser, server), time.perf_counter()
        if not name:
            return time_to_panel(visitor), peak[0]
        visitor.page.goto(f"{server.url}/{name}")
        visitor.page.locator(".fl-table").first.wait_for(timeout=900_000)
        return time.perf_counter() - started, peak[0]
