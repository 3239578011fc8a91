"""The dashboard, opened on a frame from a notebook or a script."""

import atexit
import socket
import subprocess
import sys
import time
import webbrowser
from contextlib import suppress
from html import escape
from typing import Self, Unpack

from fairness_core.files.scratch import Scratch
from fairness_core.files.table import Table
from fairness_core.files.versions import Version
from fairness_core.library.keywords import (
    Data,
    FixKeywords,
    naming_keywords,
    read_keywords,
    table_with,
)
from fairness_core.library.settings import require_fix_options
from fairness_core.scenario import File, Reading, Roles, Scenario
from fairness_core.topics.analysis import Analysis

_NAME = "data.parquet"
_LOOPBACK = "127.0.0.1"


class Dashboard:
    """A running dashboard, at `url`. It stops, and its copy of the data goes, when Python exits."""

    def __init__(self, process: subprocess.Popen[bytes], url: str, scratch: Scratch) -> None:
        self._process, self.url, self._scratch = process, url, scratch
        atexit.register(self.stop)

    def stop(self) -> None:
        assert self._process.stdin
        self._process.stdin.close()  # which is its signal
        self.wait()
        self._scratch.close()
        atexit.unregister(self.stop)

    def wait(self) -> None:
        self._process.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def __repr__(self) -> str:
        return f"Fair Lending Lab at {self.url}"

    def _repr_html_(self) -> str:
        return f'<a href="{escape(self.url)}" target="_blank">Open Fair Lending Lab</a>'


@naming_keywords()
def dashboard(
    data: Data,
    roles: Roles | None = None,
    *,
    browser: bool = True,
    block: bool | None = None,
    **keywords: Unpack[FixKeywords],
) -> Dashboard:
    """Open the dashboard on some data, for this computer alone.

    Parameters
    ----------
    data, roles, **keywords
        As for `frontier`. With no roles, the dashboard proposes some and asks.
    browser : bool
        Whether to open a browser's tab.
    block : bool, optional
        Whether to wait for Ctrl+C. By default a script waits, and a notebook or a prompt does not.

    Examples
    --------
    >>> from fairness_core import simulate
    >>> with dashboard(simulate(), browser=False, block=False) as running:
    ...     running.url.startswith("http://127.0.0.1:")
    True
    """
    scenario = None
    if roles or keywords:
        table, scenario, options = read_keywords(data, roles, keywords, FixKeywords)
        require_fix_options(Analysis(table, scenario), options)
    else:
        table, _ = table_with(data, {}, Reading())
    running = _serve(table, scenario)
    if browser:
        webbrowser.open(running.url)
    is_interactive = hasattr(sys, "ps1") or "ipykernel" in sys.modules
    if block or (block is None and not is_interactive):
        print(f"{running}. Press Ctrl+C to stop it.", flush=True)
        with running, suppress(KeyboardInterrupt):
            running.wait()
    return running


def _serve(table: Table, scenario: Scenario | None) -> Dashboard:
    """A file is served where it is, and a frame from a copy that only this user can read."""
    folder = (scratch := Scratch()).folder
    try:
        path = table.origin.version.path if table.origin.version else folder / _NAME
        if not table.origin.version:
            table.frame.sink_parquet(path)
        with socket.create_server((_LOOPBACK, 0)) as probe:
            port = probe.getsockname()[1]
        url = f"http://{_LOOPBACK}:{port}"
        if scenario:
            reading = (
                table.origin.reading if table.origin.version else table.origin.reading.markers()
            )
            source = File(
                name=path.name, digest=Version.of(path, path.name).digest(), reading=reading
            )
            url += f"/?scenario={scenario.but(source=source).to_link()}"
        command = [
            sys.executable,
            "-m",
            "fairness_core.cli.attached",
            str(folder),
            str(path),
            f"--port={port}",
        ]
        process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, start_new_session=True
        )
    except BaseException:
        scratch.close()
        raise
    running = Dashboard(process, url, scratch)
    while not _is_listening(port):
        if process.poll() is not None:
            running.stop()
            raise RuntimeError("The dashboard stopped as it started. Its message is above.")
        time.sleep(0.05)
    return running


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((_LOOPBACK, port)) == 0
