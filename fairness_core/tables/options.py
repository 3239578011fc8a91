"""Tables that set several rules or models side by side."""

from collections.abc import Sequence

import pandas as pd

from fairness_core import wording
from fairness_core.analysis import Analysis
from fairness_core.stakeholders import Stakeholders
from fairness_core.tables.display import POINTS, Display, Field
from fairness_core.tables.results import GROUP, NOTE, PROFIT

GAPS = [
    Field("approval_gap", "Approval gap", POINTS),
    Field("tpr_gap", "TPR gap", POINTS),
    Field("fpr_gap", "FPR gap", POINTS),
]
WORST_DI = Field("di", "DI", ".3f", help="Of the group furthest from the reference")
WORST_SPD = Field("spd", "SPD", "+.3f", help="Of the group furthest from the reference")
_WARNINGS = {
    "out_of_reach": "cannot reach the target in training",
    "missed_target": "meets the target only in training",
    "missed_rule": "meets the rule only in training",
    "trivial": "trivial: approves or denies nearly everyone",
    "levels_down": "narrows the gap only by approving fewer people",
}


def accuracy_field(analysis: Analysis, interval: str = "") -> Field:
    return Field("accuracy", wording.words_for(analysis.scenario).accuracy, ".1%", interval)


def with_warnings(frame: pd.DataFrame) -> pd.DataFrame:
    notes = [
        "; ".join(words for key, words in _WARNINGS.items() if row.get(key))
        for row in frame.to_dict("records")
    ]
    return frame.assign(note=notes)


def fixes_display(analysis: Analysis, chosen: pd.DataFrame) -> Display:
    fields = [
        Field("method", "Method"),
        Field("setting", "Setting"),
        Field("uses_attribute", "Uses the attribute"),
        accuracy_field(analysis, ".1%"),
        PROFIT,
        *GAPS,
        Field("train_gap", "Gap in training", POINTS, help="What the setting was chosen on"),
        NOTE,
    ]
    return Display("Fixes at the target gap", with_warnings(chosen), fields)


def changes_display(frame: pd.DataFrame, name: Field, titles: Sequence[str]) -> Display:
    """Groups across while they fit, and down once they do not."""
    keys = [f"change {at}" for at in range(len(titles))]
    if len(titles) <= 6:
        fields = [Field(key, title, "+,.0f") for key, title in zip(keys, titles, strict=True)]
        return Display("Change in approvals", frame, [name, *fields])
    fields = [Field(str(at), option, "+,.0f") for at, option in enumerate(frame[name.key])]
    turned = frame[keys].T.set_axis([field.key for field in fields], axis=1)
    return Display("Change in approvals", turned.assign(group=titles), [GROUP, *fields])


def stages_display(stages: pd.DataFrame, title: str = "Reweighing by stage") -> Display:
    fields = [Field("stage", "Stage"), GROUP, Field("di", "DI", ".4f"), Field("spd", "SPD", "+.4f")]
    return Display(title, stages, fields)


def choices_display(game: Stakeholders) -> Display:
    fields = [
        Field("name", "Whose choice"),
        Field("meaning", "What it seeks"),
        PROFIT,
        Field("welfare", "Value to applicants", ",.0f"),
        Field("loans", "Loans", ",.0f"),
        WORST_DI,
        GAPS[0],
        NOTE,
    ]
    frame = with_warnings(game.table().assign(levels_down=False))
    return Display("Choices", frame, fields)


def shares_display(game: Stakeholders) -> Display:
    titles, fields = game.analysis.cohort.titles, [Field("name", "Whose choice")]
    for at in game.players:
        fields += [
            Field(f"rate {at}", f"{titles[at]}: approved", ".1%"),
            Field(f"utility {at}", f"{titles[at]}: value each", ",.0f"),
        ]
    return Display("Choices by group", game.table(), fields)
