"""What the dashboard was started on. It gets the command line as its script's arguments."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from fairness_core.base.errors import InputError, quoted
from fairness_core.cli import serve
from fairness_core.cli.opening import open_scenario
from fairness_core.cli.options import typed_options
from fairness_core.files.table import Table
from fairness_core.scenario import Scenario

_FOR_THE_SERVER = {"file", "host", "port", "no_browser", "lessons", "public"}


@dataclass(frozen=True)
class Launch:
    path: Path | None = None
    lessons: Path | None = None
    opened: tuple[Table, Scenario] | None = None  # when roles were given too
    is_public: bool = False
    opens_browser: bool = False


@cache  # the command reads it first, and counting on Spark is too slow to do twice
def read_launch(command_line: tuple[str, ...]) -> Launch:
    if command_line[:1] != (serve.name,):  # started by `streamlit run`
        return Launch()
    context = serve.make_context(serve.name, list(command_line[1:]))
    options, file, opened = context.params, context.params["file"], None
    if typed_options(context) - _FOR_THE_SERVER:
        if not file:
            raise InputError("Name the file that these options are for.")
        table, scenario = open_scenario(options)
        opened = table, scenario.merged({"source": {"digest": table.origin.digest()}})
    path = Path(file).resolve() if file and not options["spark"] else None
    if path and not path.exists():
        raise InputError(f"There is no file, folder or command called {quoted(file)}.")
    return Launch(path, options["lessons"], opened, options["public"], not options["no_browser"])
