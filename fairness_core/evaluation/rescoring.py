"""Options on different scores of one file, brought onto the same applicants."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fairness_core.data.cohort import Cohort
from fairness_core.data.samples import Sample
from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.evaluation.study import Study
from fairness_core.files.cells import LARGEST_NUMBER
from fairness_core.measure.counts import passes
from fairness_core.scenario import Filter, Score


def cutoff_approving(cohort: Cohort, share: float) -> float:
    """The cutoff in the cohort's scores that comes nearest to approving this share."""
    assert cohort.score is not None
    sample = Sample.of(cohort)
    counts = sample.counts(cohort.score.take(sample.rows), cohort.lower_is_better)
    return counts.threshold_approving(share)


def rescored(study: Study, score: Score) -> Study:
    """With another score. If that has no cutoff, it gets one that approves the same share."""
    own, cohort, other = study.roles.score, study.cohort, study.with_roles(score=score)
    if score.cutoff is not None or own is None or own.cutoff is None or cohort.score is None:
        return other
    approved = passes(cohort.score, own.cutoff, cohort.lower_is_better)
    cutoff = cutoff_approving(other.cohort, float(np.average(approved, weights=cohort.weight)))
    return study.with_roles(score=score.but(cutoff=cutoff)) if np.isfinite(cutoff) else other


def on_common_rows(evaluations: Sequence[Evaluation]) -> list[Evaluation]:
    """Each on the applicants who have every score, so that all have the same folds and groups."""
    studies = {
        one.study.roles.score.column: one.study for one in evaluations if one.study.roles.score
    }
    first = evaluations[0].study.cohort
    if len(studies) < 2 or all(
        np.array_equal(one.cohort.file_rows, first.file_rows) for one in studies.values()
    ):
        return list(evaluations)
    scored = [Filter(column=column, low=-LARGEST_NUMBER) for column in studies]
    protected = evaluations[0].study.roles.protected.but(reference=first.groups[first.reference])
    return [
        replace(
            one,
            study=one.study.with_roles(
                filters=[*one.study.roles.filters, *scored], protected=protected
            ),
        )
        for one in evaluations
    ]
