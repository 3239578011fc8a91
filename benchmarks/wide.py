"""Wide files from start to exit, against version 0.1.0, which is taken from git."""

import io
import os
import subprocess
import sys
import tarfile
import time
from pathlib import Path

from benchmarks.inputs import wide_frame
from benchmarks.interfaces import ROLES
from benchmarks.measuring import Run, ratio, ratio_heading, row, seconds

RELEASE = "c7f8b15"


def command(tree: Path, *arguments: object) -> tuple[float, float]:
    """The quicker of two runs: seconds, and the peak memory in GB."""
    runs = []
    for _ in range(2):
        started, call = (
            time.perf_counter(),
            [sys.executable, "-m", "fairness_core", *map(str, arguments)],
        )
        with subprocess.Popen([*call, *ROLES], cwd=tree, stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        runs.append((time.perf_counter() - started, usage.ru_maxrss / 2**20))
    return min(runs)


def run(run: Run) -> None:
    release, here = run.folder / "release", Path.cwd()
    with tarfile.open(
        fileobj=io.BytesIO(subprocess.check_output(["git", "archive", RELEASE]))
    ) as tar:
        tar.extractall(release, filter="data")
    files = {columns: run.folder / f"{columns}.csv" for columns in (300, 1_000)}
    for columns, path in files.items():
        wide_frame(run.seed, 50_000, columns).write_csv(path)

    ratio_heading()
    (theirs, _), (ours, _) = (command(tree, "frontier", files[300]) for tree in (release, here))
    ratio("`frontier`, 50,000 rows x 300 columns", "Version 0.1.0", (theirs, ours), 4, "")
    wider, _ = command(here, "frontier", files[1_000])
    row(
        "The same, 1,000 columns",
        "Ours on 300",
        seconds(ours),
        seconds(wider),
        f"{wider / ours:.1f}x the time",
        "Within 4x",
        "",
    )
    report = "report", files[300], "-o", run.folder / "review.html"
    (theirs, their_memory), (ours, memory) = (command(tree, *report) for tree in (release, here))
    ratio(
        "`report`, 300 columns",
        "Version 0.1.0",
        (theirs, ours),
        4,
        f"{memory:.2f} GB against {their_memory:.2f}",
    )
