"""The tables of the Calibration page."""

import numpy as np
import pandas as pd

from fairness_core.analysis import Analysis
from fairness_core.measure.calibration import reliability
from fairness_core.measure.disparity import TOO_FEW
from fairness_core.tables.display import POINTS, Display, Field
from fairness_core.tables.results import GROUP, NOTE, SIZE

_BEYOND_CHANCE = "The gap is at least this, with 95% confidence"


def calibration_display(analysis: Analysis) -> Display:
    counts, result = analysis.counts(analysis.penalty), analysis.result()
    columns = {
        "group": analysis.cohort.titles,
        "n": result.known,
        "auc": counts.auc(),
        "error": reliability(counts).errors(),
        "precision": result.precision,
        "note": np.where(analysis.compared, "", f"{TOO_FEW} to draw"),
    }
    fields = [
        Field("auc", "AUC", ".3f", help="Area under the ROC curve"),
        Field(
            "error",
            "Calibration error",
            POINTS,
            help="Mean distance from the diagonal",
            optional=True,
        ),
        Field("precision", "Precision", ".1%", help="Favorable outcomes, among those approved"),
    ]
    return Display("Calibration", pd.DataFrame(columns), [GROUP, SIZE, *fields, NOTE])


def bins_display(bins: pd.DataFrame) -> Display:
    fields = [
        Field("score", "Mean score", ".4g"),
        SIZE,
        Field("observed", "Favorable", ".1%", ".1%"),
    ]
    return Display("Score bins", bins, [GROUP, *fields])


def scorecard_display(card: pd.DataFrame, title: str = "Scorecard") -> Display:
    fields = [
        Field("criterion", "Criterion"),
        Field("question", "Asks"),
        Field("gap", "Gap", POINTS),
        Field("least", "Beyond chance", POINTS, help=_BEYOND_CHANCE, optional=True),
        Field("status", "Result"),
    ]
    return Display(title, card, fields)


def identity_display(identity: pd.DataFrame) -> Display:
    fields = [
        Field("base_rate", "Base rate p", ".3f"),
        Field("precision", "Precision", ".3f"),
        Field("odds", "p / (1 − p)", ".3f"),
        Field("misses", "× (1 − precision) / precision", ".3f"),
        Field("tpr", "× TPR", ".3f"),
        Field("product", "=", ".3f"),
        Field("fpr", "FPR, as counted", ".3f"),
    ]
    return Display("The identity", identity, [GROUP, *fields])
