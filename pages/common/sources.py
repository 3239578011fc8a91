"""From a scenario's source to its table. A browser can only pick among what the server offers."""

from pathlib import Path

from fairness_core.analysis import Analysis
from fairness_core.cli.launch import handover
from fairness_core.data.examples import open_builtin
from fairness_core.data.reading import data_files, open_table
from fairness_core.data.table import Table
from fairness_core.errors import InputError, quoted
from fairness_core.scenario import File, Reading, Scenario, Simulation, Source
from fairness_core.work import Memo
from pages.common import uploads

_LARGE_SIMULATION = 200_000

# Every visitor shares these tables, and with them every model fitted on them.
_small_tables, _large_tables = Memo(48), Memo(2)


class FileNeededError(InputError):
    """The scenario is for a file that this visitor has not uploaded."""


def launch_paths() -> dict[str, Path]:
    """What was given on the command line, by name: a file, or a folder and each file in it."""
    if (path := handover.path) is None:
        return {}
    inside = data_files(path) if path.is_dir() else []
    return {one.name: one for one in [path, *inside]}


def launch_source(name: str) -> File:
    """A file given at launch. Its digest is left blank if it opens only with the user's help."""
    try:
        return File(name=name, digest=_launch_table(name, Reading()).origin.digest())
    except InputError:
        return File(name=name, digest="")


def _launch_table(name: str, reading: Reading) -> Table:
    path = launch_paths()[name]
    changed = path.stat().st_mtime_ns if path.exists() else None
    return _large_tables.get((name, reading, changed), lambda: open_table(path, reading))


def analysis_for(scenario: Scenario) -> Analysis:
    return Analysis(table_for(scenario.source), scenario)


def table_for(source: Source) -> Table:
    if not isinstance(source, File):
        is_large = isinstance(source, Simulation) and source.size > _LARGE_SIMULATION
        return (_large_tables if is_large else _small_tables).get(
            source, lambda: open_builtin(source)
        )
    if handover.opened and source == handover.opened[1].source:
        return handover.opened[0]
    if table := uploads.table_for(source):
        return table
    if source.name in launch_paths():
        table = _launch_table(source.name, source.reading)
        if source.digest in ("", table.origin.digest()):
            return table
    raise FileNeededError(
        f"These settings are for the file {quoted(source.name)}. Links never hold data, so "
        "upload that file again to carry on."
    )
