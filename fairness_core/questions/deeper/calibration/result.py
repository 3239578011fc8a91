"""Does a score rank every group as well, and mean the same for each?"""

from dataclasses import dataclass

import pandas as pd

from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.measure.calibration import reliability
from fairness_core.measure.confusion import Confusion

_ROC_STEPS = 100


@dataclass(frozen=True, eq=False)
class Calibration:
    evaluation: Evaluation
    groups: pd.DataFrame  # AUC, calibration error and precision
    bins: pd.DataFrame  # from `Reliability.table`
    roc: Confusion  # along a run of thresholds


def check_calibration(evaluation: Evaluation) -> Calibration:
    """Measure each group's AUC, calibration error and precision, with its bins and ROC curve."""
    counts, result, titles = (
        evaluation.counts(),
        evaluation.result(),
        evaluation.study.cohort.titles,
    )
    columns = {
        "group": titles,
        "n": (result.on_record or result).known,
        "auc": counts.auc(),
        "error": reliability(counts).errors(),
        "precision": result.precision,
    }
    roc = counts.at(counts.quantiles(_ROC_STEPS)[:, None])
    return Calibration(evaluation, pd.DataFrame(columns), reliability(counts).table(titles), roc)
