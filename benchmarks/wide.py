"""Wide files from start to exit, against version 0.1.0."""

from benchmarks.inputs import wide_frame
from benchmarks.interfaces import ROLES
from benchmarks.measuring import Run, command, ratio, ratio_heading, row, seconds
from benchmarks.release import NAME, side_by_side, unpack


def run(run: Run) -> None:
    release = unpack(run.folder)
    files = {columns: run.folder / f"{columns}.csv" for columns in (300, 1_000)}
    for columns, path in files.items():
        wide_frame(run.seed, 50_000, columns).write_csv(path)

    ratio_heading()
    (theirs, _), (ours, _) = side_by_side(release, "frontier", files[300], *ROLES)
    ratio("`frontier`, 50,000 rows x 300 columns", NAME, (theirs, ours), 4, "")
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
    report = "report", files[300], *ROLES, "-o", run.folder / "review.html"
    (theirs, their_memory), (ours, memory) = side_by_side(release, *report)
    ratio(
        "`report`, 300 columns",
        NAME,
        (theirs, ours),
        4,
        f"{memory:.2f} GB against {their_memory:.2f}",
    )
