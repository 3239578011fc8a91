"""What the commands' text and JSON have in common."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from fairness_core.base.arrays import defined
from fairness_core.base.errors import InputError
from fairness_core.data.cohort import Cohort
from fairness_core.files.table import Table
from fairness_core.present.composition import how_it_was_read, meanings_in_words
from fairness_core.present.display import printable
from fairness_core.present.estimates import how_estimated
from fairness_core.scenario import Roles


def records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    return [
        {name: defined(cell) if isinstance(cell, float) else cell for name, cell in row.items()}
        for row in frame.to_dict("records")
    ]


def json_text(facts: Mapping[str, Any]) -> str:
    return json.dumps(facts, indent=2, allow_nan=False)


def cohort_facts(cohort: Cohort) -> dict[str, Any]:
    return {
        "rows": cohort.size,
        "excluded": cohort.excluded,
        "values": {column: one._asdict() for column, one in cohort.meanings.items()},
        "reference": cohort.groups[cohort.reference],
        "notes": cohort.notes,
    } | ({"estimated": True, "match_rates": cohort.match_rates} if cohort.membership else {})


def preamble(table: Table, roles: Roles, cohort: Cohort, notes: Sequence[str]) -> str:
    lines = [
        f"Read {table.origin.name}: {how_it_was_read(table)}",
        f"Groups: {roles.protected.name}, against {cohort.groups[cohort.reference]}",
        *filter(None, [how_estimated(cohort)]),
        *([f"Favorable: {roles.outcome.meaning}"] if roles.outcome else []),
        *meanings_in_words(cohort),
        *([f"Only rows with: {roles.scope}"] if roles.scope else []),
        f"Applicants used: {cohort.size:,}",
        *(f"Left out, {reason}: {count:,}" for reason, count in cohort.excluded.items()),
        *(f"Note: {note}" for note in notes),
    ]
    return "\n".join(map(printable, lines))


def refuse_to_overwrite(output: Path, *sources: str | None) -> None:
    for data in map(Path, filter(None, sources)):
        if (
            data.exists()
            and output.exists()
            and (output.samefile(data) or output.parent.samefile(data))
        ):
            raise InputError("The output would overwrite the data. Choose another name (-o).")
