"""What a validator asks of an option: does its gain last, and are its probabilities still true?"""

from contextlib import suppress
from functools import partial

import numpy as np
import pandas as pd

from fairness_core.base.arrays import Floats, Ints, quotient
from fairness_core.base.errors import InputError
from fairness_core.data.cohort import Cohort
from fairness_core.data.groups import segments
from fairness_core.data.periods import periods
from fairness_core.evaluation.applicants import judged_applicants, paired
from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.measure.confusion import UNFAVORABLE, UNKNOWN, Confusion
from fairness_core.measure.intervals import wilson
from fairness_core.models.repair import are_probabilities
from fairness_core.questions.compare.fixes.changed_feature import most_changed_feature
from fairness_core.questions.privacy import withheld_cells
from fairness_core.scenario import Payoffs


def by_period(before: Evaluation, after: Evaluation, for_profit: Payoffs | None) -> pd.DataFrame:
    """Compare two options in each period of the later applicants. It is empty with no such test.

    A period's gap is over the groups that have enough applicants in it.
    """
    study, rows = before.study, []
    if (later := study.settings.split.test_from) is None:
        return pd.DataFrame()
    file_rows = study.cohort.file_rows[study.judged().rows]
    period, _ = periods(study.table, later.column, file_rows, None)
    for code, label in enumerate(period.labels):
        pair = paired(before, after, file_rows=file_rows[period.codes == code])
        old, new = pair.results(pair.swaps())
        compared = study.compared & (old.size >= study.screening.min_group_size)
        changes = {
            "gap_change": pair.in_measure(
                partial(Confusion.gap, criterion=before.criterion, compared=compared)
            ),
            "change": pair.in_profit(for_profit) if for_profit else pair.in_accuracy(),
        }
        rows.append(
            {
                "period": label,
                "n": round(old.size.sum()),
                "baseline_gap": float(old.gap(before.criterion, compared)),
                "gap": float(new.gap(before.criterion, compared)),
                **{
                    name + end: value
                    for name, change in changes.items()
                    for end, value in zip(("", "_low", "_high"), change, strict=True)
                },
            }
        )
    return pd.DataFrame(rows)


def calibration_table(
    baseline: Evaluation, option: Evaluation, segment: str | None
) -> pd.DataFrame:
    """Set the predicted share of bad outcomes beside the actual one, by group and by segment.

    It covers the large groups' judged rows that have an outcome, and is empty unless the scores are
    probabilities. With no `segment`, it uses the feature that the option changes most.
    """
    study = option.study
    (cohort, _), (before, _) = map(judged_applicants, (option, baseline))
    assert cohort.score is not None and before.score is not None
    is_known = cohort.outcome != UNKNOWN
    if not cohort.is_estimated:  # or else the segments, less the groups, would show a small one
        codes = cohort.require_recorded("Figures by group").codes
        sizes = np.bincount(codes, cohort.applicants * is_known, len(cohort.groups))
        is_known &= (sizes >= study.screening.min_group_size)[codes]
    if not (are_probabilities(before.score) and is_known.any()):
        return pd.DataFrame()
    as_risk = [
        scores if cohort.lower_is_better else 1 - scores for scores in (before.score, cohort.score)
    ]
    values = is_known * np.array([np.ones(len(is_known)), cohort.outcome == UNFAVORABLE, *as_risk])
    everyone = np.zeros(cohort.row_count, np.int8)
    sums: dict[str, Floats] = {}
    if not cohort.is_estimated:  # a part of an estimated group is too uncertain to calibrate
        sums |= dict(zip(cohort.titles, _sums(cohort, everyone, 1, values)[0], strict=True))
    changed = most_changed_feature(baseline, option)
    if segment := segment or (changed and changed.feature):
        with suppress(InputError):  # its codes are a question for the audit
            parts = segments(study.table, segment, cohort.rows)
            by_part = _sums(cohort, parts.codes, len(parts.labels), values).sum(axis=1)
            labels = [f"{segment}: {label}" for label in (*parts.labels, "blank")]
            # Small segments go together, so that the others do not give one away by subtraction.
            cells = pd.DataFrame({"group": "", "n": by_part[:, 0]})
            is_small = withheld_cells(cells, {}, study.screening.min_group_size)
            sums |= {labels[at]: by_part[at] for at in np.flatnonzero(~is_small)}
    sums = {name: row for name, row in sums.items() if row[0]}
    size, bad, predicted_before, predicted = np.transpose([*sums.values()]).reshape(4, -1)
    low, high = wilson(bad, size)
    columns = {
        "part": list(sums),
        "n": size.round().astype(int),
        "baseline_predicted": quotient(predicted_before, size),
        "predicted": quotient(predicted, size),
        "actual": quotient(bad, size),
    }
    return pd.DataFrame(columns).assign(actual_low=low, actual_high=high)


def _sums(cohort: Cohort, codes: Ints, levels: int, values: Floats) -> Floats:
    """Sum each row of `values` over the applicants, by level, group and row."""
    return np.stack([cohort.tally(codes, levels, times) for times in values], axis=-1)
