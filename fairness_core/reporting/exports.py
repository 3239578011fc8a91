"""Each kind of export by its file's suffix."""

import io
from collections.abc import Callable
from contextlib import suppress

import numpy as np
import polars as pl

from fairness_core.base.errors import InputError
from fairness_core.data.grouping import Grouping, RecordedGroups
from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.files.table import Table
from fairness_core.measure.confusion import UNKNOWN
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.compare.options.result import option_to_export, recommendable
from fairness_core.questions.cutoff import lacks_cutoff
from fairness_core.questions.explore.formula.handover import (
    cross_validated,
    decide_new_file,
    own_decisions,
)
from fairness_core.questions.explore.sharing.disclosed import report_disclosure
from fairness_core.questions.explore.sharing.result import share
from fairness_core.render.display import spreadsheet_text
from fairness_core.render.wording import no_fix_name
from fairness_core.render.workbook import render_workbook
from fairness_core.reporting.document import build_document
from fairness_core.reporting.html import render_html
from fairness_core.reporting.package import model_zip
from fairness_core.scenario import Review
from fairness_core.scenario.review import BASELINE


def report_html(analysis: Analysis, review: Review) -> bytes:
    """Return the report as an HTML file, with a live panel if one can be made.

    The panel opens on the recommended option, if that is on this study's own score.
    """
    document, shared = build_document(analysis, review), None
    with suppress(InputError):  # the report gives the reason, with the options
        analysis = analysis.but(show_training=False)
        disclosure = report_disclosure(analysis, review)
        option = recommendable(analysis, review).get(review.recommended or "", analysis.current)
        if option.study is analysis.study:
            analysis = Analysis(analysis.table, analysis.scenario.with_option(option.option))
        shared = share(analysis, disclosure)
    return render_html(document, shared)


def decisions_csv(analysis: Analysis, review: Review) -> bytes:
    """Return a CSV of every row in use, with its score and chance of approval under one option.

    The later columns are what a reader needs to work out the option's cost.
    """
    option, evaluation = option_to_export(analysis, review)
    cohort = evaluation.study.cohort
    columns = {
        "row": cohort.file_rows + 1,
        **_group_column(cohort.grouping),
        "outcome": pl.Series(["unfavorable", "favorable", None]).gather(cohort.outcome),
        **own_decisions(evaluation),
    }
    if cohort.decision is not None:
        columns["decision_on_record"] = pl.Series(["denied", "approved", None]).gather(
            cohort.decision
        )
    behind = cross_validated(evaluation) | _of_the_baseline(analysis, evaluation)
    if assumed := evaluation.study.assumed:
        chances = assumed.default_odds.chances(cohort.file_rows, assumed.denied_risk)
        behind["assumed_chance_of_default"] = np.where(cohort.outcome == UNKNOWN, chances, np.nan)
    if cohort.amount is not None:
        behind["amount"] = cohort.amount
    frame = _with_option(pl.DataFrame(columns), option, evaluation)
    return _csv(frame.hstack(pl.DataFrame(behind, nan_to_null=True)))


def _of_the_baseline(analysis: Analysis, option: Evaluation) -> dict[str, np.ndarray]:
    """Return the baseline's decisions, unless it is the option or is on other rows."""
    if lacks_cutoff(analysis.study.roles) or option.study is not analysis.study:
        return {}
    if option == (baseline := analysis.baseline):
        return {}
    decided = own_decisions(baseline) | cross_validated(baseline)
    return {f"baseline_{name}": decided[name] for name in decided if name.endswith("approved")}


def _group_column(grouping: Grouping) -> dict[str, pl.Series]:
    """Return a column with each row's group, or no column if the groups are only estimated."""
    if not isinstance(grouping, RecordedGroups):
        return {}
    return {"group": pl.Series(map(spreadsheet_text, grouping.names)).gather(grouping.codes)}


def new_decisions_csv(analysis: Analysis, review: Review, table: Table) -> tuple[bytes, list[str]]:
    """Return a CSV of scores and decisions for a new file's rows, and notes for its reader."""
    option, evaluation = option_to_export(analysis, review)
    new = decide_new_file(evaluation, table)
    columns = {"row": np.arange(len(new.scores)) + 1, "score": new.scores, "approved": new.approved}
    notes = list(new.notes)
    if rows := new.without_a_threshold:
        notes.append(f"{rows:,} rows have no group with a threshold, so the shared one applies.")
    return _csv(_with_option(pl.DataFrame(columns, nan_to_null=True), option, evaluation)), notes


def _with_option(frame: pl.DataFrame, name: str, evaluation: Evaluation) -> pl.DataFrame:
    """Add a column that names the option behind the decisions."""
    if name == BASELINE and evaluation.study.retunes_the_lender:
        name = f"{name}: {no_fix_name(evaluation.study)}"
    return frame.with_columns(option=pl.lit(spreadsheet_text(name)))


def _csv(frame: pl.DataFrame) -> bytes:
    stream = io.BytesIO()
    frame.write_csv(stream, include_bom=True)
    return stream.getvalue()


EXPORTS: dict[str, Callable[[Analysis, Review], bytes]] = {
    ".html": report_html,
    ".xlsx": lambda analysis, review: render_workbook(build_document(analysis, review)),
    ".csv": decisions_csv,
    ".zip": model_zip,
    ".json": lambda _, review: review.to_json().encode(),
}
