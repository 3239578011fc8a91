"""Does the disparity remain after allowing for other factors?"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairness_core.base.arrays import quotient
from fairness_core.base.caching import cached
from fairness_core.base.errors import InputError
from fairness_core.base.progress import progress
from fairness_core.files.table import Table
from fairness_core.measure.confusion import FAVORABLE, UNFAVORABLE
from fairness_core.measure.intervals import Z, difference_interval, normal_p
from fairness_core.models.regression import Design, Regression, logit, mean_effects
from fairness_core.topics.analysis import Analysis
from fairness_core.topics.control_columns import (
    Control,
    ControlColumns,
    Obstacle,
    chosen_controls,
    coefficients_table,
    control_columns,
    obstacle_to,
    with_interval,
)
from fairness_core.topics.disparity import Audit


@dataclass(frozen=True, eq=False)
class Controlled:
    audit: Audit
    controls: ControlColumns
    groups: pd.DataFrame  # under each other group's number; docs/cli.md lists the columns
    coefficients: pd.DataFrame  # in log-odds
    pseudo_r_squared: float
    auc: float


def after_controls(analysis: Analysis, audit: Audit) -> Controlled | None:
    """None until the user has chosen a control."""
    controls = chosen_controls(analysis)
    return controlled(audit, analysis.table, controls) if controls else None


@cached()
def controlled(audit: Audit, table: Table, controls: tuple[Control, ...]) -> Controlled:
    """By logistic regression. The raw figures are of the same rows."""
    if audit.approved.dtype != bool and not np.isin(audit.approved, (0, 1)).all():
        raise InputError("A randomized rule has no fixed decisions to explain. Choose a fixed one.")
    progress("Controlling for the factors", 0.3)
    columns = control_columns(
        table, replace(audit.cohort, outcome=audit.approved.astype(np.int8)), controls
    )
    cohort, design = columns.cohort, Design(columns.cohort, columns.features)
    fit, reference = logit(design), cohort.reference
    denied, approved = design.sample.sizes[:, [UNFAVORABLE, FAVORABLE]].T
    size, tallies = denied + approved, list(zip(approved, denied + approved, strict=True))
    estimates, errors = fit.estimates(design.contrasts)
    obstacles = [_obstacle(fit, at, reference, np.isnan(estimates[at])) for at in range(len(size))]
    known = np.array([np.nan if obstacle else 1 for obstacle, _ in obstacles])
    estimates, rates = estimates * known, quotient(approved, size)
    raw_low, raw_high = np.transpose(
        [difference_interval(one, tallies[reference]) for one in tallies]
    )
    effects, effect_errors = mean_effects(fit)
    with np.errstate(over="ignore"):
        odds, odds_low, odds_high = np.exp(
            [estimates, estimates - Z * errors, estimates + Z * errors]
        )
    groups = {
        "group": cohort.groups,
        "n": size.astype(int),
        "raw": rates - rates[reference],
        "raw_low": raw_low,
        "raw_high": raw_high,
        **with_interval("effect", effects * known, effect_errors),
        "raw_odds_ratio": quotient(approved * denied[reference], denied * approved[reference]),
        "odds_ratio": odds,
        "odds_low": odds_low,
        "odds_high": odds_high,
        "p_value": normal_p(estimates, errors),
        "small": np.minimum(size, size[reference]) < audit.screening.min_group_size,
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
    fit: Regression, group: int, reference: int, is_unknown: bool
) -> tuple[Obstacle, list[str]]:
    sizes = fit.design.sample.sizes[[group, reference]]
    if not sizes.any(axis=1).all():
        return "no rows", []
    if not sizes[:, UNFAVORABLE].all():
        return "all approved", []
    if not sizes[:, FAVORABLE].all():
        return "all denied", []
    return obstacle_to(fit, fit.design.contrasts[group]) if is_unknown else ("", [])
