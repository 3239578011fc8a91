"""Like for like: the disparity within segments, and after controlling for other factors."""

import warnings
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import stats

from fairness_core import limits
from fairness_core.arrays import Floats, quotient
from fairness_core.auditing import Audit
from fairness_core.data.cohort import Cohort
from fairness_core.data.samples import Sample
from fairness_core.data.values import Categories, Feature
from fairness_core.errors import InputError, quoted
from fairness_core.measure.confusion import Confusion
from fairness_core.measure.disparity import screen_groups
from fairness_core.measure.intervals import Z
from fairness_core.mitigate.features import Encoding
from fairness_core.mitigate.objective import Objective
from fairness_core.mitigate.solver import Solver
from fairness_core.work import progress

MISSING = "(missing)"
_LARGEST_ERROR = 20  # of a log odds ratio; past it the estimate is running off to infinity


def _by_segment(audit: Audit, segments: Categories) -> tuple[list[str], Floats, Floats]:
    """The segments that occur, and the approvals and applicants by segment and group."""
    if len(segments.labels) > limits.CATEGORY_LEVELS:
        raise InputError(
            f"{quoted(segments.name)} has {len(segments.labels):,} values, and the limit is "
            f"{limits.CATEGORY_LEVELS}. Choose a coarser column."
        )
    total, approved = (
        audit.cohort.tally(segments.codes, len(segments.labels), times)
        for times in (None, audit.approved)
    )
    present = np.flatnonzero(total.sum(axis=1))
    return [[*segments.labels, MISSING][at] for at in present], approved[present], total[present]


def segment_table(audit: Audit, segments: Categories) -> pd.DataFrame:
    """A row for each segment and group, against the reference in the same segment."""
    cohort, frames = audit.cohort, []
    for label, approved, total in zip(*_by_segment(audit, segments), strict=True):
        result = Confusion(approved[:, None], total[:, None])
        large = total >= audit.screening.min_group_size
        columns = {
            "segment": label,
            "group": cohort.titles,
            "n": total,
            "rate": quotient(approved, total),
            "small": ~large,
            "di": result.disparate_impact(cohort.reference),
            "finding": screen_groups(result, cohort.reference, large, audit.screening),
        }
        frames.append(pd.DataFrame(columns))
    return pd.concat(frames, ignore_index=True)


def mantel_haenszel(audit: Audit, segments: Categories) -> pd.DataFrame:
    """For each other group, the Cochran-Mantel-Haenszel summary across the segments."""
    from statsmodels.stats.contingency_tables import StratifiedTable  # slow to import

    _, approved, total = _by_segment(audit, segments)
    cohort, rows = audit.cohort, []
    pooled = audit.result().disparate_impact(cohort.reference)
    for group in cohort.others:
        pair = [group, cohort.reference]
        tables = np.stack([approved[:, pair], (total - approved)[:, pair]]).transpose(2, 0, 1)
        tables = tables[..., total[:, pair].all(axis=1)]
        numbers = np.full(5, np.nan)
        if tables.size:
            with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
                summary = StratifiedTable(tables)
                odds = summary.oddsratio_pooled, *summary.oddsratio_pooled_confint()
                # statsmodels' own p-value rounds to 0 below 1e-16.
                p_value = stats.chi2.sf(summary.test_null_odds().statistic, 1)
                numbers[:] = summary.riskratio_pooled, *odds, p_value
        numbers[~np.isfinite(numbers)] = np.nan
        rows.append((cohort.titles[group], pooled[group], *numbers))
    names = ["group", "di_pooled", "di_within", "odds", "odds_low", "odds_high", "p_value"]
    return pd.DataFrame(rows, columns=names).assign(small=~audit.compared[cohort.others])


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
    objective = Objective(
        encoding.blocks(features, sample),
        sizes=sample.sizes,
        scales=encoding.scales,
        ridge=0,
        criterion="demographic-parity",
        compared=np.zeros(len(cohort.groups), bool),
    )
    coefficients = Solver(objective).unpenalized.coefficients
    information = objective.curvature(coefficients) * objective.applicants
    by_group = encoding.level_terms(0, len(cohort.groups))
    contrasts = by_group[cohort.others] - by_group[cohort.reference]
    # Where a control gives the group away the matrix is singular, and the error comes out huge.
    covariance = np.linalg.inv(information + 1e-6 * np.eye(len(information)))
    errors = np.sqrt(np.einsum("gi,ij,gj->g", contrasts, covariance, contrasts))
    usable = (
        (errors > 0) & (errors < _LARGEST_ERROR) & (sample.sizes.sum(axis=1)[cohort.others] > 0)
    )
    return np.where(usable, contrasts @ coefficients, np.nan), np.where(usable, errors, np.nan)


def mean_differences(audit: Audit, values: Floats) -> pd.DataFrame:
    """Each group's mean, and its difference from the reference's in pooled standard deviations."""
    cohort, known = audit.cohort, ~np.isnan(values)
    center = values[known].mean() if known.any() else 0.0
    centered, blank = np.where(known, values - center, 0), known.astype(np.int8) - 1
    n, total, squares = (
        cohort.tally(blank, 1, times)[0] for times in (None, centered, centered**2)
    )
    means, reference = quotient(total, n), cohort.reference
    variation = np.maximum(squares - total * means, 0)
    both = n + n[reference]
    spread = np.sqrt(quotient(variation + variation[reference], np.maximum(both - 2, 0)))
    smd = quotient(means - means[reference], spread)
    error = np.sqrt(quotient(both, n * n[reference]) + quotient(smd**2, 2 * both))
    error[reference] = np.nan
    columns = {"group": cohort.titles, "n": n, "mean": means + center, "smd": smd}
    columns["small"] = n < audit.screening.min_group_size
    return pd.DataFrame(columns | {"smd_low": smd - Z * error, "smd_high": smd + Z * error})
