"""Wide files from start to exit, against version 0.1.0, which is taken from git."""

import io
import subprocess
import tarfile
from pathlib import Path

import numpy as np

from benchmarks.inputs import wide_frame
from benchmarks.interfaces import ROLES
from benchmarks.measuring import Cost, Run, command, ratio, ratio_heading, row, seconds

RELEASE = "c7f8b15"


def side_by_side(release: Path, *arguments: object) -> tuple[Cost, Cost]:
    """The release's median cost and ours. They take turns, since a machine's speed drifts."""
    runs = [[command(*arguments, *ROLES, tree=tree) for tree in (release, None)] for _ in range(3)]
    theirs, ours = np.median(runs, axis=0)
    return tuple(theirs), tuple(ours)


def run(run: Run) -> None:
    release = run.folder / "release"
    with tarfile.open(
        fileobj=io.BytesIO(subprocess.check_output(["git", "archive", RELEASE]))
    ) as tar:
        tar.extractall(release, filter="data")
    files = {columns: run.folder / f"{columns}.csv" for columns in (300, 1_000)}
    for columns, path in files.items():
        wide_frame(run.seed, 50_000, columns).write_csv(path)

    ratio_heading()
    (theirs, _), (ours, _) = side_by_side(release, "frontier", files[300])
    ratio("`frontier`, 50,000 rows x 300 columns", "Version 0.1.0", (theirs, ours), 4, "")
    wider, _ = command("frontier", files[1_000], *ROLES)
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
    (theirs, their_memory), (ours, memory) = side_by_side(release, *report)
    ratio(
        "`report`, 300 columns",
        "Version 0.1.0",
        (theirs, ours),
        4,
        f"{memory:.2f} GB against {their_memory:.2f}",
    )
