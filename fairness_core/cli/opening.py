"""From a command's options to its table and its scenario."""

from typing import Any

from fairness_core.cli.options import refuse_ignored
from fairness_core.files import counted
from fairness_core.files.reading import open_table
from fairness_core.files.spark import open_on_spark
from fairness_core.files.table import Table
from fairness_core.library.role_options import Options, is_given, roles_from
from fairness_core.library.settings import reading_from, require_companions, scenario_from
from fairness_core.scenario import Reading, Roles, Scenario

_OF_A_MODEL = {"lambda", "ridge", "model", "more_is_better", "less_is_better"}


def open_scenario(options: Options) -> tuple[Table, Scenario]:
    require_companions(options)
    typed = {
        name.replace("penalty", "lambda") for name, value in options.items() if is_given(value)
    }
    if options["score"] and "features" not in typed and "same" not in options:
        refuse_ignored(typed, _OF_A_MODEL, "without --features, a score gets no correction")
    reading = reading_from(options)
    source, table = open_source(options, reading)
    roles = roles_from(table, options)
    table = counted_if_asked(source, table, roles, options)
    return table, scenario_from(table, roles, reading, options)


def open_source(options: Options, reading: Reading) -> tuple[Any, Table]:
    """The rows, and a table that has at least their column names."""
    if not options["spark"]:
        table = open_table(options["file"], reading)
        return table, table
    rows = open_on_spark(options["spark"], options["file"], reading)
    return rows, rows.headings


def counted_if_asked(source: Any, table: Table, roles: Roles, options: Options) -> Table:
    decimals = options["score_decimals"]
    if not options["spark"] and decimals is None:
        return table
    threshold = roles.score.cutoff if roles.score else None
    return counted.count_table(
        source, roles, decimals=decimals, exact_at=threshold, name=table.origin.name
    )
