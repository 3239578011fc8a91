"""The tables of the Calibration, Individuals and Lessons pages."""

import numpy as np
import pandas as pd

from fairness_core.analysis import Analysis
from fairness_core.individuals import Neighborhood
from fairness_core.measure.calibration import reliability
from fairness_core.measure.disparity import TOO_FEW
from fairness_core.tables.display import Display, Field
from fairness_core.tables.results import GROUP, NOTE, SIZE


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
        Field("error", "Calibration error", ".3f", help="Mean distance from the diagonal"),
        Field("precision", "Precision", ".1%", help="Favorable outcomes, among those approved"),
    ]
    fields += [NOTE] * (not analysis.compared.all())
    return Display("Calibration", pd.DataFrame(columns), [GROUP, SIZE, *fields])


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
        Field("gap", "Gap", ".3f"),
    ]
    chance = Field(
        "least", "Beyond chance", ".3f", help="The gap is at least this, with 95% confidence"
    )
    return Display(
        title,
        card,
        [*fields, *[chance] * bool(card["least"].notna().any()), Field("status", "Result")],
    )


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


def consistency_display(near: Neighborhood) -> Display:
    agreement = Field("consistency", "Neighbors with the same decision", ".1%")
    return Display("Consistency", near.consistency(), [GROUP, SIZE, agreement])


def pair_display(near: Neighborhood, first: int, second: int, title: str) -> Display:
    rows = [
        Field(key, f"Row {near.row_numbers[at]:,}")
        for key, at in (("first", first), ("second", second))
    ]
    return Display(title, near.side_by_side(first, second), [Field("name", "Applicant"), *rows])


def flips_display(flips: pd.DataFrame) -> Display:
    fields = [
        Field("replayed_as", "Replayed as"),
        SIZE,
        Field("gained", "Become approved", ",.0f"),
        Field("lost", "Become denied", ",.0f"),
        Field("flipped", "Flip in total", ".1%"),
        Field("remaining", "Flip with legitimate features fixed", ".1%"),
    ]
    return Display("Decisions that flip", flips, [GROUP, *fields])


def textbook_display(table: pd.DataFrame, penalty: float) -> Display:
    fields = [
        Field("penalty", "Lambda", "g"),
        Field("accuracy", "Chapter: accuracy", ".4f"),
        Field("gap", "Chapter: approval gap", ".6f"),
        Field("objective", "Chapter: objective", ".7f"),
        Field("best_objective", "Optimum: objective", ".9f"),
        Field("best_accuracy", "Optimum: accuracy", ".4f"),
        Field("excess", "Short of the optimum by", ".7f"),
        Field("chosen", "Now"),
    ]
    marks = np.where(table["penalty"] == penalty, "◀", "")
    return Display(
        "Textbook",
        table.assign(excess=table["objective"] - table["best_objective"], chosen=marks),
        fields,
    )
