"""The columns that several questions' tables have in common."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fairness_core.evaluation.study import Study
from fairness_core.measure.bands import FEWEST_IN_A_BAND
from fairness_core.measure.disparity import TOO_FEW
from fairness_core.render import wording
from fairness_core.render.display import POINTS, SIGNED_POINTS, Display, Field
from fairness_core.render.swap_words import range_fields
from fairness_core.scenario import Roles

GROUP = Field("group", "Group")
SIZE = Field("n", "n", ",.0f", help="Applicants")
FINDING = Field("finding", "Finding", help="Flagged when DI is outside the screening band")
PROFIT = Field("profit", "Profit", ",.0f", optional=True)
NOTE = Field("note", "Note", optional=True)


GAPS = [
    Field("approval_gap", "Approval gap", POINTS),
    Field("tpr_gap", "TPR gap", POINTS),
    Field("fpr_gap", "FPR gap", POINTS),
]
WORST_DI = Field("di", "DI", ".3f", help="Of the group furthest from the reference")
WORST_SPD = Field("spd", "SPD", "+.3f", help="Of the group furthest from the reference")
_WARNINGS = {
    "out_of_reach": "cannot reach the target in training",
    "missed_target": "meets the target in training, and is over it here",
    "missed_rule": "meets the rule only in training",
    "trivial": "trivial: approves or denies nearly everyone",
    "other_share": "approves another share than the baseline",
    "too_costly": "gives up more than is accepted",
    "too_close": "outcomes withheld, since they would single out a few applicants",
    "levels_down": "narrows the gap only by approving fewer people",
}
APPROVED = Field("approval_rate", "Approved", ".1%")
AUC = Field("auc", "AUC", ".3f", optional=True)
GROUP_AUC = Field(
    "group_auc",
    "Infers the group (AUC)",
    ".2f",
    blank="–",
    help="How well the change in an applicant's score tells the group: 0.5 not at all, 1 perfectly",
    optional=True,
)


def change_fields(study: Study) -> list[Field]:
    """Return the columns for a fix's changes against no fix, each with a paired interval.

    Where outcomes are missing, the frame needs `with_ranges`.
    """
    accuracy = wording.words_for(study.roles).accuracy.lower()
    return [
        Field("gap_change", "Change in the gap", SIGNED_POINTS, SIGNED_POINTS),
        Field(
            "accuracy_change", f"Change in {accuracy}", SIGNED_POINTS, SIGNED_POINTS, optional=True
        ),
        Field("profit_change", "Change in profit", "+,.0f", "+,.0f", optional=True),
        *range_fields(study),
    ]


def accuracy_field(roles: Roles, interval: str = "") -> Field:
    return Field("accuracy", wording.words_for(roles).accuracy, ".1%", interval, optional=True)


def with_warnings(frame: pd.DataFrame) -> pd.DataFrame:
    """Add a `note` column that puts each row's warning flags into words."""
    notes = [
        "; ".join(words for key, words in _WARNINGS.items() if row.get(key))
        for row in frame.to_dict("records")
    ]
    return frame.assign(note=notes)


def changes_display(frame: pd.DataFrame, name: Field, titles: Sequence[str]) -> Display:
    """Tabulate each option's change in approvals by group, with groups across while they fit."""
    keys = [f"change {at}" for at in range(len(titles))]
    if len(titles) <= 6:
        fields = [Field(key, title, "+,.0f") for key, title in zip(keys, titles, strict=True)]
        return Display("Change in approvals", frame, [name, *fields])
    fields = [Field(str(at), option, "+,.0f") for at, option in enumerate(frame[name.key])]
    turned = frame[keys].T.set_axis([field.key for field in fields], axis=1)
    return Display("Change in approvals", turned.assign(group=titles), [GROUP, *fields])


def noting_small(frame: pd.DataFrame) -> pd.DataFrame:
    """Add a `note` column that marks the groups with too few rows."""
    return frame.assign(note=np.where(frame["small"], TOO_FEW, ""))


def matrix_display(
    title: str, matrix: pd.DataFrame, heading: str, spec: str, applicants: ArrayLike = np.inf
) -> Display:
    """Show a frame whose index and columns are users' text. `applicants` are behind each column."""
    sizes = np.broadcast_to(applicants, matrix.shape[1]).tolist()
    fields = [
        Field(str(at), name, spec, applicants=sizes[at]) for at, name in enumerate(matrix.columns)
    ]
    frame = matrix.set_axis([field.key for field in fields], axis=1).assign(label=matrix.index)
    return Display(title, frame, [Field("label", heading), *fields])


def denial_headings(titles: Sequence[str], denied: Iterable[float]) -> list[str]:
    """Head each group's column with its denials, unless so few that they could be a group's all."""
    counts = (
        f"{count:,.0f}" if count >= FEWEST_IN_A_BAND else f"under {FEWEST_IN_A_BAND}"
        for count in denied
    )
    return [f"{title} ({count} denied)" for title, count in zip(titles, counts, strict=True)]


def total_of_groups(counts: pd.DataFrame, sizes: pd.Series) -> tuple[pd.Series, str]:
    """Add up the groups' counts for a sentence, and return the words that qualify it, if any.

    A very small group is left out, since a report would give it away by subtraction.
    """
    is_small = sizes.between(0, FEWEST_IN_A_BAND, inclusive="neither")
    if is_small.all() or not is_small.any():
        return counts.sum(), ""
    return counts[~is_small].sum(), f" That leaves out groups of under {FEWEST_IN_A_BAND}."
