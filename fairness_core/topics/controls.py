"""Does the disparity remain after allowing for other factors?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairness_core.base import limits
from fairness_core.base.arrays import Floats
from fairness_core.base.caching import cached
from fairness_core.base.errors import InputError
from fairness_core.base.progress import progress
from fairness_core.data.cohort import Cohort
from fairness_core.data.feature_choice import load_features
from fairness_core.data.samples import Sample
from fairness_core.evaluation.study import Study
from fairness_core.files.values import Categories, Feature
from fairness_core.measure.intervals import Z
from fairness_core.models.encoding import Encoding
from fairness_core.models.objective import Objective
from fairness_core.models.solver import Solver
from fairness_core.topics import audit_choices
from fairness_core.topics.analysis import Analysis
from fairness_core.topics.disparity import Audit

_LARGEST_ERROR = 20  # of a log odds ratio; past it the estimate is running off to infinity


@dataclass(frozen=True, eq=False)
class Controlled:
    audit: Audit
    controls: list[str]
    odds: pd.DataFrame  # from `odds_ratios`


def after_controls(analysis: Analysis, audit: Audit) -> Controlled | None:
    """None until the user has chosen a control."""
    names = audit_choices.controls(analysis)
    return _controlled(audit, analysis.study, tuple(names)) if names else None


@cached()
def _controlled(audit: Audit, study: Study, names: tuple[str, ...]) -> Controlled:
    features = load_features(study.table, study.roles.outcome, audit.cohort, list(names))
    return Controlled(audit, list(names), odds_ratios(audit, features))


def odds_ratios(audit: Audit, controls: Sequence[Feature]) -> pd.DataFrame:
    """Each other group's odds of approval over the reference's, before and after the controls.

    Both come from an unpenalized logistic regression, with Wald intervals.
    """
    cohort = audit.cohort
    if not np.isin(audit.approved, (0, 1)).all():
        raise InputError("A randomized rule has no fixed decisions to explain. Choose a fixed one.")
    progress("Controlling for the factors", 0.3)
    decided = replace(cohort, outcome=audit.approved.astype(np.int8))
    frame = pd.DataFrame({"group": [cohort.titles[group] for group in cohort.others]})
    for name, features in ("before", []), ("after", controls):
        estimates, errors = _log_odds_ratios(decided, features)
        frame[name] = np.exp(estimates)
        frame[f"{name}_low"] = np.exp(estimates - Z * errors)
        frame[f"{name}_high"] = np.exp(estimates + Z * errors)
    return frame.assign(small=~audit.compared[cohort.others])


def _log_odds_ratios(cohort: Cohort, controls: Sequence[Feature]) -> tuple[Floats, Floats]:
    features = [Categories("group", cohort.group, cohort.groups), *controls]
    sample = Sample.of(cohort).merged(features)
    encoding = Encoding.learn(features, sample)
    if (terms := len(encoding.scales)) > limits.CONTROL_TERMS:
        raise InputError(
            f"The controls make {terms:,} terms (one for each number and each category), and the "
            f"limit is {limits.CONTROL_TERMS}. Choose fewer."
        )
    objective = Objective(
        encoding.blocks(features, sample),
        sizes=sample.sizes,
        scales=encoding.scales,
        ridge=np.zeros(terms),
    )
    coefficients = Solver(objective).unpenalized.coefficients
    information = objective.curvature(coefficients)[0] * objective.applicants
    by_group = encoding.level_terms(0, len(cohort.groups))
    contrasts = by_group[cohort.others] - by_group[cohort.reference]
    # Where a control gives the group away the matrix is singular, and the error comes out huge.
    covariance = np.linalg.inv(information + 1e-6 * np.eye(len(information)))
    errors = np.sqrt(np.einsum("gi,ij,gj->g", contrasts, covariance, contrasts))
    usable = (
        (errors > 0) & (errors < _LARGEST_ERROR) & (sample.sizes.sum(axis=1)[cohort.others] > 0)
    )
    return np.where(usable, contrasts @ coefficients, np.nan), np.where(usable, errors, np.nan)
