"""Does the disparity remain after allowing for other factors?"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairness_core.base.arrays import Floats, quotient
from fairness_core.base.caching import cached
from fairness_core.base.errors import InputError
from fairness_core.base.progress import progress
from fairness_core.data.cohort import Cohort
from fairness_core.files.table import Table
from fairness_core.measure.confusion import FAVORABLE
from fairness_core.measure.disparity import group_table
from fairness_core.measure.intervals import Z, normal_p
from fairness_core.models.estimated_regression import with_groups
from fairness_core.models.regression import Design, Regression, logit
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.audit.controls.columns import (
    Control,
    ControlColumns,
    Obstacle,
    chosen_controls,
    coefficients_table,
    control_columns,
    group_obstacle,
    with_interval,
)
from fairness_core.questions.audit.disparity.result import Audit


@dataclass(frozen=True, eq=False)
class Controlled:
    """Each group's gap from the reference, before and after allowing for the controls."""

    audit: Audit
    controls: ControlColumns
    groups: pd.DataFrame  # indexed by group, less the reference; docs/cli.md lists the columns
    coefficients: pd.DataFrame  # in log-odds
    pseudo_r_squared: float
    auc: float
    withholds_raw_gaps: bool = False


def after_controls(analysis: Analysis, audit: Audit) -> Controlled | None:
    """Estimate the audit's gaps after the user's controls. Return None until one is chosen."""
    controls = chosen_controls(analysis)
    if not controls:
        return None
    return _keeping_blanks_private(
        controlled(audit, analysis.table, controls), analysis.fewest_shown
    )


def _keeping_blanks_private(gaps: Controlled, fewest: int) -> Controlled:
    """Withhold each raw gap that, set against the audit's, shows the few rows with a blank."""
    cohort = gaps.audit.cohort
    left_out = cohort.sizes - gaps.controls.cohort.sizes
    is_few = (left_out > 0) & (left_out < fewest)
    if cohort.is_estimated or not is_few.any():
        return gaps
    groups = gaps.groups.copy()
    is_withheld = (is_few | is_few[cohort.reference])[groups.index]
    groups.loc[is_withheld, ["raw", "raw_low", "raw_high", "raw_odds_ratio"]] = np.nan
    return replace(gaps, groups=groups, withholds_raw_gaps=True)


@cached()
def controlled(audit: Audit, table: Table, controls: tuple[Control, ...]) -> Controlled:
    """Estimate each group's gap after the controls, by logistic regression.

    The raw figures are for the same rows as the regression.
    """
    if audit.approved.dtype != bool and not np.isin(audit.approved, (0, 1)).all():
        raise InputError("A randomized rule has no fixed decisions to explain. Choose a fixed one.")
    progress("Controlling for the factors", 0.3)
    columns = control_columns(
        table, replace(audit.cohort, outcome=audit.approved.astype(np.int8)), controls
    )
    cohort, design = columns.cohort, Design(columns.cohort, columns.features)
    fit, reference = logit(design), cohort.reference
    result = cohort.confusion(is_approved := cohort.outcome == FAVORABLE)
    is_large = cohort.grouping.effective_sizes >= audit.screening.min_group_size
    covariance, rates = cohort.grouping.covariance(is_approved), result.rate
    raw = group_table(result, cohort.groups, reference, is_large, audit.screening, covariance)
    fit = with_groups(fit, reference, is_large & (rates > 0) & (rates < 1))
    estimates, errors = fit.estimates(fit.contrasts)
    obstacles = [
        _obstacle(fit, cohort, rates, group, np.isnan(estimate))
        for group, estimate in enumerate(estimates)
    ]
    known = np.array([np.nan if obstacle else 1 for obstacle, _ in obstacles])
    estimates, (effects, effect_errors) = estimates * known, fit.mean_effects()
    with np.errstate(over="ignore"):
        odds, odds_low, odds_high = np.exp(
            [estimates, estimates - Z * errors, estimates + Z * errors]
        )
    groups = {
        "group": cohort.groups,
        "n": raw["n"],
        **{f"raw{end}": raw[f"spd{end}"] for end in ("", "_low", "_high")},
        **with_interval("effect", effects * known, effect_errors),
        "raw_odds_ratio": quotient(rates * (1 - rates[reference]), (1 - rates) * rates[reference]),
        "odds_ratio": odds,
        "odds_low": odds_low,
        "odds_high": odds_high,
        "p_value": normal_p(estimates, errors),
        "small": ~(is_large & is_large[reference]),
        "obstacle": [obstacle for obstacle, _ in obstacles],
        "given_away_by": [names for _, names in obstacles],
    }
    area = design.sample.counts(fit.predictions().round(9)).overall_auc()
    return Controlled(
        audit,
        columns,
        pd.DataFrame(groups).drop(reference),
        coefficients_table(fit),
        fit.explained,
        area,
    )


def _obstacle(
    fit: Regression, cohort: Cohort, rates: Floats, group: int, is_unknown: bool
) -> tuple[Obstacle, list[str]]:
    """Return why a group's gap cannot be estimated ("" if it can), and any controls to blame."""
    both = rates[[group, cohort.reference]]
    if np.isnan(both).any():
        return "too rare" if cohort.is_estimated else "no rows", []
    if 1 in both or 0 in both:
        return "all approved" if 1 in both else "all denied", []
    return group_obstacle(fit, group) if is_unknown else ("", [])
