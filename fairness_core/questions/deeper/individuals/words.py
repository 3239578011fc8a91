"""Applicants beside their nearest neighbors."""

import pandas as pd

from fairness_core.base.arrays import Ints
from fairness_core.data.cohort import Cohort
from fairness_core.evaluation.study import Study
from fairness_core.files.sheet_rows import sheet_rows
from fairness_core.questions.audit.disparity.findings import what_is_audited
from fairness_core.questions.deeper.individuals.result import NEIGHBORS, Neighborhood
from fairness_core.render import wording
from fairness_core.render.display import Display, Field
from fairness_core.render.fields import GROUP, SIZE
from fairness_core.render.parts import Parts, Text, aside
from fairness_core.scenario import Roles, Subject

_DECISIONS = ("denied", "approved", "no decision")  # by code
_OUTCOMES = ("unfavorable outcome", "favorable outcome", "no outcome")


def present_consistency(near: Neighborhood) -> Parts:
    """Show how often each group's applicants get the same decision as their nearest neighbors."""
    agreement = Field("consistency", "Neighbors with the same decision", ".1%")
    sample = f"A random sample of {near.cohort.size:,} of the {near.audit.cohort.size:,} is used."
    return [
        Text("Do similar applicants get the same decision?", "heading"),
        _whose(near),
        Display("Consistency", near.consistency(), [GROUP, SIZE, agreement]),
        aside(
            f"Each applicant is compared with the {NEIGHBORS} most similar, called neighbors. "
            "Distance counts a number in standard deviations, and a different category as 1.",
            sample if near.cohort.size < near.audit.cohort.size else "",
        ),
    ]


def _whose(near: Neighborhood) -> str:
    """Say whose decisions these are. They are never another fold's, whatever the figures are."""
    evaluation = near.audit.evaluation
    if not (evaluation and evaluation.study.is_cross_validated and evaluation.uses_features):
        return what_is_audited(near.audit)
    whose = "the baseline" if near.audit.subject == "baseline" else "a what-if"
    return (
        f"This is {whose}, and not what happened: {wording.option_settings(evaluation)}. Each "
        "applicant has the score and the decision of the one model that would be handed over."
    )


def pair_display(near: Neighborhood, first: int, second: int, title: str) -> Display:
    """Show two applicants side by side: their groups, decisions, scores and features.

    A line that does not come straight from the file is labeled with its source.
    """
    cohort, audit, pair = near.cohort, near.audit, [first, second]
    groups = cohort.require_recorded("Look-alikes").codes[pair]
    lines = [("Group", [cohort.titles[group] for group in groups])]
    if audit.subject in ("baseline", "option"):
        decisions = list(map(wording.decision, near.approved[pair]))
        lines.append((wording.subject_name(audit.subject, audit.roles), decisions))
    if cohort.score is not None and audit.evaluation and audit.evaluation.uses_features:
        name = "The corrected score" if audit.roles.score else "The model's score"
        lines.append((name, [f"{score:.4g}" for score in cohort.score[pair]]))
    lines += _recorded_results(cohort, audit.roles, pair)
    shown = {column.name: column for column in (near.lenders_score, *near.features) if column}
    lines += [(name, [column.describe(at) for at in pair]) for name, column in shown.items()]
    frame = pd.DataFrame([(name, *cells) for name, cells in lines], columns=["name", "0", "1"])
    rows = [Field(str(side), f"Row {near.row_name(at)}") for side, at in enumerate(pair)]
    return Display(title, frame, [Field("name", "Applicant"), *rows])


def _recorded_results(cohort: Cohort, roles: Roles, rows: list[int]) -> list[tuple[str, list[str]]]:
    """Return the decisions and outcomes that the file records for these rows, as labeled lines."""
    lines = []
    for subject, codes in _on_record(cohort, roles).items():
        name = wording.subject_name(subject, roles)
        words = _DECISIONS if name == wording.subject_name("decisions", roles) else _OUTCOMES
        lines.append((name, [words[code] for code in codes[rows]]))
    return lines


def _on_record(cohort: Cohort, roles: Roles) -> dict[Subject, Ints]:
    """Return the codes of the recorded decisions and outcomes, for whichever the file has."""
    decisions: dict[Subject, Ints] = (
        {} if cohort.decision is None else {"decisions": cohort.decision}
    )
    return decisions | ({"outcomes": cohort.outcome} if roles.outcome else {})


def row_on_record(study: Study, at: int) -> str:
    """Say what decision and outcome the file records for one applicant."""
    results = [value for _, (value,) in _recorded_results(study.cohort, study.roles, [at])]
    row = sheet_rows(study.table).name(study.cohort.file_rows[at])
    return f"On record for row {row}: {'; '.join(results)}."
