"""The tables of an audit, beyond the group table."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairness_core.measure.disparity import TOO_FEW
from fairness_core.overview import Pair
from fairness_core.tables.display import P_VALUE, Display, Field
from fairness_core.tables.results import FINDING, GROUP, NOTE, SIZE


def matrix_display(title: str, matrix: pd.DataFrame, heading: str, spec: str) -> Display:
    """A frame whose index and column names are both users' text."""
    fields = [Field(str(at), name, spec) for at, name in enumerate(matrix.columns)]
    frame = matrix.set_axis([field.key for field in fields], axis=1).assign(label=matrix.index)
    return Display(title, frame, [Field("label", heading), *fields])


def overview_display(pairs: Sequence[Pair]) -> Display:
    """A row for each group against its reference, and three columns for each outcome."""
    outcomes = list(dict.fromkeys(pair.outcome for pair in pairs))
    rows: dict[tuple[str, str], dict[str, object]] = {}
    for pair in pairs:
        if pair.audit is None:
            continue
        cohort, at = pair.audit.cohort, outcomes.index(pair.outcome)
        for title, group in zip(cohort.titles, pair.audit.table().to_dict("records"), strict=True):
            if title != (reference := cohort.titles[cohort.reference]):
                names = {"attribute": pair.attribute.name, "groups": f"{title} / {reference}"}
                row = rows.setdefault((pair.attribute.name, names["groups"]), dict(names))
                row |= {f"{name} {at}": group[name] for name in ("di", "spd", "finding")}
    fields = [Field("attribute", "Attribute"), Field("groups", "Group / reference")]
    for at, outcome in enumerate(outcomes):
        fields += [
            Field(f"di {at}", f"{outcome.column}: DI", ".4f", help=outcome.meaning),
            Field(f"spd {at}", f"{outcome.column}: SPD", "+.4f", help=outcome.meaning),
            Field(f"finding {at}", "Finding"),
        ]
    frame = pd.DataFrame(rows.values(), columns=[field.key for field in fields])
    texts = {field.key: "" for field in fields if field.spec is None}
    return Display("Overview", frame.fillna(texts), fields)


def _noting_small(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.assign(note=np.where(frame["small"], TOO_FEW, ""))


def differences_display(frame: pd.DataFrame) -> Display:
    meaning = "The difference from the reference's mean, in pooled standard deviations"
    smd = Field("smd", "Standardized difference", "+.3f", "+.3f", help=meaning)
    largest = frame["mean"].abs().max()
    mean = Field("mean", "Mean", ",.0f" if largest >= 1000 else ",.2f" if largest >= 1 else ".4f")
    return Display("Mean differences", _noting_small(frame), [GROUP, SIZE, mean, smd, NOTE])


def missing_display(frame: pd.DataFrame) -> Display:
    fields = [
        Field("missing", "No outcome", ",.0f"),
        Field("share", "Share", ".1%"),
        Field("di", "DI as recorded", ".3f"),
        Field("di_lowest", "Lowest possible", ".3f", blank=""),
        Field("di_highest", "Highest possible", ".3f", blank=""),
    ]
    return Display("Missing outcomes", frame, [GROUP, SIZE, *fields])


def segments_display(frame: pd.DataFrame, title: str, heading: str) -> Display:
    fields = [Field("rate", "Rate", ".1%"), Field("di", "DI", ".3f"), FINDING]
    return Display(title, frame[frame["n"] > 0], [Field("segment", heading), GROUP, SIZE, *fields])


def summary_display(frame: pd.DataFrame) -> Display:
    fields = [
        Field("di_pooled", "DI overall", ".3f"),
        Field("di_within", "DI within segments", ".3f", help="The Mantel-Haenszel ratio of rates"),
        Field("odds", "Common odds ratio", ".3f", ".3f"),
        Field("p_value", "p", P_VALUE, help="The Cochran-Mantel-Haenszel test"),
    ]
    return Display("Summary across segments", _noting_small(frame), [GROUP, *fields, NOTE])


def odds_display(frame: pd.DataFrame) -> Display:
    before, after = (
        Field(when, f"Odds ratio {when}", ".3f", ".3f") for when in ("before", "after")
    )
    return Display("Odds ratios", _noting_small(frame), [GROUP, before, after, NOTE])


def proxies_display(frame: pd.DataFrame) -> Display:
    fields = [
        Field("feature", "Feature"),
        Field("group_auc", "Predicts the group (AUC)", ".3f"),
        Field("outcome_auc", "Predicts the outcome (AUC)", ".3f"),
    ]
    return Display("Proxies", frame, fields)


def joint_display(frame: pd.DataFrame) -> Display:
    fields = [
        Field("auc", "All features together (AUC)", ".3f"),
        Field("by_chance", "Chance can reach", ".3f"),
    ]
    return Display("All features together", frame, [GROUP, *fields])
