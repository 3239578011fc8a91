"""The headline numbers of several results, a row each."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from fairness_core.base.arrays import Bools, Floats, quotient
from fairness_core.evaluation.applicants import paired
from fairness_core.evaluation.evaluation import Evaluation, Judged
from fairness_core.evaluation.study import Study
from fairness_core.evaluation.swaps import Swaps, swaps_between
from fairness_core.measure.confusion import ACCURACY, NEGATIVES, POSITIVES
from fairness_core.measure.intervals import gap_by_chance
from fairness_core.scenario import Payoffs

SAME_SHARE = 0.02  # approval rates this close are like for like
_VISIBLE_GAP = 0.001  # gaps are written to a tenth of a point


def summary(
    evaluation: Evaluation, judged: Judged, payoffs: Payoffs | None, only: Bools | None = None
) -> pd.DataFrame:
    """Tabulate each result's accuracy, approval rate, profit, and gap by the option's criterion.

    DI and SPD are those of the group that is `furthest` from the reference. With `only`, the other
    groups are left out. With no `payoffs`, there is no profit.
    """
    (results, expected), study = judged, evaluation.study
    compared = study.compared
    if only is not None:
        results, expected, compared = results.only(only), expected.only(only), compared & only
    reference, titles = study.cohort.reference, study.cohort.titles
    worst = [
        results[row].most_affected(reference, compared) for row in range(len(results.approved))
    ]

    def of_worst(values: Floats) -> list[float]:
        return [
            np.nan if group is None else row[group]
            for row, group in zip(values, worst, strict=True)
        ]

    numbers = {
        "accuracy": expected.accuracy,
        "gap": results.gap(evaluation.criterion, compared),
        "di": of_worst(results.disparate_impact(reference)),
        "spd": of_worst(results.parity_difference(reference)),
        "furthest": ["" if group is None else titles[group] for group in worst],
        "approval_rate": results.overall_rate,
        "profit": expected.profit(payoffs) if payoffs and study.roles.has_repayment else np.nan,
        "trivial": results.trivial,
    }
    return pd.DataFrame(numbers)


def summary_against_first(
    evaluation: Evaluation, judged: Judged, payoffs: Payoffs | None
) -> pd.DataFrame:
    """Extend `summary` with every gap, and each group's change in approvals from the first row."""
    study, compared, results = evaluation.study, evaluation.study.compared, judged.results
    frame, change = summary(evaluation, judged, payoffs), results.approvals - results.approvals[0]
    narrowed = frame["gap"] < frame["gap"][0] - _VISIBLE_GAP
    lends_otherwise = np.abs(results.overall_rate - results.overall_rate[0]) > SAME_SHARE
    by_group = pd.DataFrame(study.cohort.grouping.if_estimable(change)).add_prefix("change ")
    return frame.join(by_group).assign(
        approval_gap=results.gap("demographic-parity", compared),
        tpr_gap=results.spread(POSITIVES, compared),
        fpr_gap=results.spread(NEGATIVES, compared),
        levels_down=narrowed & (change[:, compared] <= 0).all(axis=1),
        other_share=lends_otherwise & (study.cutoff_rule == "same-approvals"),
    )


def changes_from(
    before: Evaluation,
    options: Iterable[Evaluation],
    payoffs: Payoffs | None,
    only: Bools | None = None,
) -> pd.DataFrame:
    """Tabulate each option's change in accuracy, profit and the gap, with paired intervals.

    Where outcomes are missing, the columns of `with_swaps` follow.
    """
    study, rows, swaps = before.study, [], []
    for option in options:
        counted = expected = paired(before, option, only=only)
        if before.is_counted_apart or option.is_counted_apart:
            counted = paired(before, option, only=only, as_expected=False)
        has_profit = study.roles.has_repayment
        changes = {
            "accuracy": expected.in_accuracy(),
            "profit": expected.in_profit(payoffs) if payoffs and has_profit else [np.nan] * 3,
            "gap": counted.in_measure(
                lambda confusion: confusion.gap(before.criterion, study.compared)
            ),
        }
        rows.append(
            {
                f"{name}_change{end}": value
                for name, change in changes.items()
                for end, value in zip(("", "_low", "_high"), change, strict=True)
            }
        )
        swaps.append(swaps_between(before, option, only))
    return with_swaps(pd.DataFrame(rows), swaps, study, payoffs, only)


def with_swaps(
    changes: pd.DataFrame,
    swaps: Sequence[Swaps | None],
    study: Study,
    payoffs: Payoffs | None,
    only: Bools | None = None,
) -> pd.DataFrame:
    """Add how each row's change in accuracy and profit depends on the missing outcomes, if any are.

    A metric's `_shifts` are what each denied risk adds to its change, and its `_change_range` is
    the least and the most that the change then is.
    """
    if not (found := [swap for swap in swaps if swap]):
        return changes
    applicants = study.judged().sizes[slice(None) if only is None else only].sum()
    shifts = {
        "accuracy": [quotient(swap.expected.shifts(), applicants) for swap in found],
        "profit": [swap.expected_by_amount.shifts(payoffs or ACCURACY) for swap in found],
    }
    columns: dict[str, list[Any]] = {
        "swaps": found,
        "break_even": [swap.counted.break_even() for swap in found],
    }
    for metric, by_row in shifts.items():
        by_risk = changes[[f"{metric}_change"]].to_numpy() + by_row
        columns[f"{metric}_shifts"] = by_row
        columns[f"{metric}_change_range"] = np.c_[by_risk.min(1), by_risk.max(1)].tolist()
    return changes.assign(**columns)


def chance_gap(evaluation: Evaluation) -> float:
    """Return how wide a gap the judged rows could show if the groups' true rates were equal."""
    return gap_by_chance(evaluation.result(), evaluation.criterion, evaluation.study.compared)
