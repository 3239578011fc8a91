"""How well the features give the group away."""

import pandas as pd

from fairness_core.present.charts.audit import proxies_figure
from fairness_core.present.display import Display, Field
from fairness_core.present.fields import GROUP
from fairness_core.present.parts import Chart, Parts, Text, aside
from fairness_core.topics.proxies import SAMPLED_ROWS, Proxies

_MOST_CHARTED = 10


def present_proxies(proxies: Proxies) -> Parts:
    if proxies.alone["group_auc"].isna().all():
        return [Text("No group has enough rows to be told apart from the reference.", "info")]
    judged = "held-out rows" if proxies.study.settings.split.test_size != 0 else "the training rows"
    parts: Parts = [
        _finding(proxies),
        Chart(proxies_figure(proxies.alone.head(_MOST_CHARTED)), "Each feature as a proxy"),
        _alone_display(proxies.alone),
        aside(f"An AUC of 0.5 is a coin toss, and 1 is certainty. Judged on {judged}."),
    ]
    if proxies.together is None:
        return parts
    sampled = f"This uses a sample of up to {SAMPLED_ROWS:,} rows a group."
    return [
        _together_display(proxies.together),
        aside(sampled if proxies.is_sampled else ""),
        *parts,
    ]


def _finding(proxies: Proxies) -> str:
    cohort, real = proxies.study.cohort, proxies.alone.query("beyond_chance")
    reference = cohort.titles[cohort.reference]
    if real.empty:
        return (
            f"On these rows no feature alone tells a group from {reference} better than chance "
            "could, so the ranking below may be noise."
        )
    return (
        f"Of the features that tell a group from {reference}, {real['feature'].iloc[0]} does it "
        "best. One that predicts the group better than the outcome is the first to question."
    )


def _alone_display(frame: pd.DataFrame) -> Display:
    fields = [
        Field("feature", "Feature"),
        Field("group_auc", "Predicts the group (AUC)", ".3f"),
        Field("outcome_auc", "Predicts the outcome (AUC)", ".3f"),
    ]
    return Display("Proxies", frame, fields)


def _together_display(frame: pd.DataFrame) -> Display:
    fields = [
        Field("auc", "All features together (AUC)", ".3f"),
        Field("by_chance", "Chance can reach", ".3f"),
    ]
    return Display("All features together", frame, [GROUP, *fields])
