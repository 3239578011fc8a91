"""The group table: each group against the reference, with size and significance kept apart."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairness_core.base.arrays import Bools, Floats, quotient
from fairness_core.measure import intervals
from fairness_core.measure.bands import FEWEST_IN_A_BAND
from fairness_core.measure.confusion import FAVORABLE, UNFAVORABLE, Confusion
from fairness_core.measure.membership import errors_against
from fairness_core.scenario import Screening

FLAGGED, NOT_FLAGGED, TOO_FEW, UNDEFINED = "flagged", "not flagged", "too few rows", "undefined"
REFERENCE = "reference"
UNCLEAR = "unclear"  # with no ZIP code, two estimates that bracket the truth disagree
JUDGED = FLAGGED, NOT_FLAGGED, UNCLEAR


def screen_groups(result: Confusion, reference: int, compared: Bools, band: Screening) -> list[str]:
    """Return each group's finding, such as "flagged" if its DI is outside the screening band."""
    impact = result.disparate_impact(reference)
    verdicts = np.select(
        [
            ~(compared & compared[reference]),
            np.isnan(impact),
            np.arange(len(impact)) == reference,
            (impact < band.low) | (impact > band.high),
        ],
        [TOO_FEW, UNDEFINED, REFERENCE, FLAGGED],
        NOT_FLAGGED,
    )
    return verdicts.tolist()


def group_table(
    result: Confusion,
    groups: Sequence[str],
    reference: int,
    compared: Bools,
    band: Screening,
    covariance: Floats | None = None,
) -> pd.DataFrame:
    """Compare each group with the reference, in a row of rates, intervals and tests.

    `compared` marks the groups large enough to judge. `covariance` is that of the rates, if the
    groups are estimated.
    """
    rates, impacts, differences, p_values = (
        _counted(result, reference)
        if covariance is None
        else _estimated(result, reference, covariance)
    )
    impacts[reference] = differences[reference] = p_values[reference] = np.nan
    (rate_low, rate_high), (di_low, di_high), (spd_low, spd_high) = (
        rates.T,
        impacts.T,
        differences.T,
    )
    approvals = result.approvals if covariance is None else result.rate * result.size
    denials = result.size - approvals
    return pd.DataFrame(
        {
            "group": groups,
            "n": result.size.clip(0).round().astype(int),
            "approved": approvals,
            "rate": result.rate,
            "rate_low": rate_low,
            "rate_high": rate_high,
            "di": result.disparate_impact(reference),
            "di_low": di_low,
            "di_high": di_high,
            "spd": result.parity_difference(reference),
            "spd_low": spd_low,
            "spd_high": spd_high,
            "denial_ratio": quotient(
                denials * result.size[reference], denials[reference] * result.size
            ),
            "shortfall": -result.parity_difference(reference) * result.size + 0.0,
            "p_value": p_values,
            "p_holm": _adjusted(p_values, ~compared & (result.size < FEWEST_IN_A_BAND)),
            "finding": screen_groups(result, reference, compared, band),
            "base_rate": result.base_rate,
            "n_favorable": result.total[:, FAVORABLE].clip(0).round().astype(int),
            "n_unfavorable": result.total[:, UNFAVORABLE].clip(0).round().astype(int),
            "tpr": result.tpr,
            "fpr": result.fpr,
            "precision": result.precision,
            "accuracy": result.share(result.correct, result.known),
        }
    )


def _adjusted(p_values: Floats, is_tiny: Bools) -> Floats:
    """Apply Holm's adjustment. For the other groups, a tiny one counts with a p-value of 1.

    Their adjusted values could otherwise be a multiple of its own, and give its result away.
    """
    concealed = np.where(is_tiny & ~np.isnan(p_values), 1, p_values)
    return np.where(is_tiny, intervals.holm(p_values), intervals.holm(concealed))


def _counted(result: Confusion, reference: int) -> list[Floats]:
    """Return the intervals of each recorded group's rate, DI and SPD, and its p-value."""
    tallies = list(zip(result.approvals.tolist(), result.size.tolist(), strict=True))
    tests = intervals.ratio_interval, intervals.difference_interval, intervals.fisher_p
    return [
        np.array([intervals.rate_interval(tally) for tally in tallies]),
        *(
            np.array([test(tally, tallies[reference]) for tally in tallies], float)
            for test in tests
        ),
    ]


def _estimated(result: Confusion, reference: int, covariance: Floats) -> list[Floats]:
    """Return the intervals of each estimated group's rate, DI and SPD, and its p-value.

    They come from the covariance of the rates, by the delta method.
    """

    def ends(estimates: Floats, errors: Floats) -> Floats:
        return estimates[:, None] + np.outer(errors, [-intervals.Z, intervals.Z])

    impact, difference = result.disparate_impact(reference), result.parity_difference(reference)
    errors = errors_against(covariance, reference)
    of_impact = quotient(errors_against(covariance, reference, impact), result.rate[reference])
    return [
        ends(result.rate, np.sqrt(np.diag(covariance))).clip(0, 1),
        ends(impact, of_impact).clip(0),
        ends(difference, errors).clip(-1, 1),
        intervals.normal_p(difference.round(9), errors.round(9)),
    ]
