"""The group table and the frontier tables."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from fairness_core import wording
from fairness_core.auditing import Audit
from fairness_core.measure.counts import Rule, Steps
from fairness_core.tables.display import P_VALUE, Display, Field

GROUP = Field("group", "Group")
SIZE = Field("n", "n", ",.0f", help="Applicants")
DI = Field("di", "DI", ".4f", ".3f", help="Disparate impact: this rate divided by the reference's")
SPD = Field(
    "spd", "SPD", "+.4f", "+.3f", help="Statistical parity difference: minus the reference's"
)
FINDING = Field("finding", "Finding", help="Flagged when DI is outside the screening band")
ACCURACY = Field("accuracy", "Accuracy", ".2%")
APPROVAL_RATE = Field("approval_rate", "Approved", ".1%")
PROFIT = Field("profit", "Profit", ",.0f", optional=True)
NOTE = Field("note", "Note", optional=True)


def groups_display(audit: Audit, titled: bool = True) -> Display:
    frame = audit.table().assign(group=audit.cohort.titles if titled else audit.cohort.groups)
    fields = [
        GROUP,
        SIZE,
        Field("approved", "Approved" if audit.of_decisions else "Favorable", ",.0f"),
        Field("rate", "Rate", ".1%", interval=".1%" if titled else ""),
        DI,
        FINDING,
        SPD,
        Field("denial_ratio", "Denial ratio", ".2f", help="The other rate, over the reference's"),
        Field("shortfall", "Shortfall", ",.1f", help="How many more at the reference's rate"),
        Field("p_value", "p", P_VALUE, blank="", help="Fisher's exact test, two-sided"),
        Field("p_holm", "Holm p", P_VALUE, blank="", help="Adjusted for the number of groups"),
    ]
    if audit.of_decisions and audit.result().known.any():
        fields += [
            Field("known", "With outcome", ",.0f", help="The applicants behind TPR and FPR"),
            Field("tpr", "TPR", ".1%", help="Approved, among favorable outcomes"),
            Field("fpr", "FPR", ".1%", help="Approved, among unfavorable outcomes"),
        ]
    return Display("Groups", frame.assign(known=audit.result().known), fields)


def penalty_display(frontier: pd.DataFrame) -> Display:
    fields = [Field("lambda", "Lambda", "g"), Field("objective", "Objective", ".7f")]
    return _frontier_display("Penalty (uses the attribute in training)", frontier, fields, [])


def thresholds_display(frontier: pd.DataFrame, groups: Sequence[str]) -> Display:
    frame = frontier.assign(rule=[rule_in_words(rule, groups) for rule in frontier["rule"]])
    fields = [Field("max_gap", "Max gap", "g"), Field("train_gap", "Training gap", ".4f")]
    title = "Thresholds by group (use the attribute in the decision)"
    return _frontier_display(title, frame, fields, [Field("rule", "Thresholds")])


def _frontier_display(
    title: str, frontier: pd.DataFrame, first: list[Field], last: list[Field]
) -> Display:
    fields = [*first, Field("gap", "Gap", ".4f"), ACCURACY, APPROVAL_RATE, PROFIT]
    notes = [_remarks(point) for point in frontier.to_dict("records")]
    return Display(title, frontier.assign(note=notes), [*fields, NOTE, *last])


def _remarks(point: Mapping[str, Any]) -> str:
    """What a reader must know of a point on a frontier."""
    applies = {
        "trivial": point["trivial"],
        "constant model": point.get("flat"),
        "not converged": not point.get("converged", True),
    }
    return ", ".join(wording.those_that_apply(applies))


def steps_in_words(steps: Steps) -> str:
    """
    >>> steps_in_words(((0.5, 0.25), (float("inf"), 0.75)))
    '0.5 for 25% of applicants, nobody for 75%'
    """
    names = [_brief(threshold) for threshold, _ in steps]
    if len(steps) == 1:
        return names[0]
    parts = [f"{name} for {chance:.0%}" for name, (_, chance) in zip(names, steps, strict=True)]
    return ", ".join([f"{parts[0]} of applicants", *parts[1:]])


def _brief(threshold: float) -> str:
    if np.isinf(threshold):
        return "nobody"
    return format(threshold, ".4g" if abs(threshold) < 1 else ".6g")


def rule_in_words(rule: Rule, groups: Sequence[str]) -> str:
    if len(set(rule)) == 1:
        return f"{steps_in_words(rule[0])} for everyone"
    pairs = zip(groups, rule, strict=True)
    return "; ".join(f"{group}: {steps_in_words(steps)}" for group, steps in pairs)
