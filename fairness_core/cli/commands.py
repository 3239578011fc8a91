"""What each command prints."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from fairness_core import auditing, wording
from fairness_core.arrays import defined
from fairness_core.cli.settings import Options, open_scenario
from fairness_core.data.cohort import Cohort
from fairness_core.data.table import Table
from fairness_core.measure.counts import Rule
from fairness_core.measure.disparity import FLAGGED, TOO_FEW, UNDEFINED
from fairness_core.scenario import Roles
from fairness_core.tables.display import printable
from fairness_core.tables.results import groups_display, penalty_display, thresholds_display


def audit(options: Options, as_json: bool) -> str:
    table, scenario = open_scenario(options)
    roles, band = scenario.roles, scenario.screening
    result = auditing.audit(table, roles, threshold=options["threshold"], screening=band)
    if as_json:
        rows = _records(result.table())
        for row in rows:
            unjudged = row["finding"] in (TOO_FEW, UNDEFINED)
            row["flagged"] = None if unjudged else row["finding"] == FLAGGED
        return _json({**_cohort_facts(result.cohort), "groups": rows})

    legend = (
        f"Flagged: DI outside {band.low:g} to {band.high:g}, a screening convention and not a "
        f"verdict. Too few rows: under {band.min_group_size:,}."
    )
    grid = groups_display(result, titled=False).text()
    return "\n\n".join([_preamble(table, roles, result.cohort, result.cohort.notes), grid, legend])


def frontier(options: Options, as_json: bool) -> str:
    from fairness_core.analysis import Analysis  # an audit need not load the solvers

    analysis = Analysis(*open_scenario(options))
    cohort, for_profit = analysis.cohort, options["gain"] is not None
    penalty = analysis.penalty_frontier(options["penalties"])
    thresholds = analysis.threshold_frontier(options["max_gaps"], for_profit)
    if not for_profit:
        penalty["profit"] = thresholds["profit"] = float("nan")
    features = analysis.study.feature_names if len(penalty) else []
    small = [name for name, big in zip(cohort.groups, analysis.compared, strict=True) if not big]
    if as_json:
        thresholds["rule"] = [_rule_by_group(cohort, rule) for rule in thresholds["rule"]]
        facts = {"criterion": options["criterion"], "features": features, "too_few_rows": small}
        points = {"penalty": _records(penalty), "thresholds": _records(thresholds)}
        return _json(_cohort_facts(cohort) | {"notes": analysis.study.notes()} | facts | points)

    judged = "held-out rows" if analysis.scenario.split.test_size else "the training rows"
    facts_in_words = [
        *_preamble(
            analysis.table, analysis.scenario.roles, cohort, analysis.study.notes()
        ).splitlines(),
        f"Gap: {wording.CRITERIA[options['criterion']].meaning}, on {judged}",
        *([f"Features: {', '.join(features)}"] if features else []),
        *([f"Too few rows to enter the gap: {', '.join(small)}"] if small else []),
    ]
    displays = [penalty_display(penalty)] if len(penalty) else []
    displays.append(thresholds_display(thresholds, cohort.groups))
    grids = [f"{display.title}\n{display.text()}" for display in displays]
    heading = "\n".join(map(printable, facts_in_words))
    return "\n\n".join([heading, *grids, wording.PER_GROUP_CAUTION])


def _records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    return [
        {name: defined(cell) if isinstance(cell, float) else cell for name, cell in row.items()}
        for row in frame.to_dict("records")
    ]


def _json(facts: Mapping[str, Any]) -> str:
    return json.dumps(facts, indent=2, allow_nan=False)


def _cohort_facts(cohort: Cohort) -> dict[str, Any]:
    return {
        "rows": cohort.size,
        "excluded": cohort.excluded,
        "reference": cohort.groups[cohort.reference],
        "notes": cohort.notes,
    }


def _rule_by_group(cohort: Cohort, rule: Rule) -> dict[str, list[dict[str, float | None]]]:
    return {
        group: [{"threshold": defined(at), "probability": chance} for at, chance in steps]
        for group, steps in zip(cohort.groups, rule, strict=True)
    }


def _preamble(table: Table, roles: Roles, cohort: Cohort, notes: Sequence[str]) -> str:
    lines = [
        f"Read {table.origin.name}: {wording.how_it_was_read(table)}",
        f"Groups: {roles.protected.name}, against {cohort.groups[cohort.reference]}",
        *([f"Favorable: {roles.outcome.meaning}"] if roles.outcome else []),
        *([f"Only rows with: {roles.scope}"] if roles.scope else []),
        f"Applicants used: {cohort.size:,}",
        *(f"Left out, {reason}: {count:,}" for reason, count in cohort.excluded.items()),
        *(f"Note: {note}" for note in notes),
    ]
    return "\n".join(map(printable, lines))
