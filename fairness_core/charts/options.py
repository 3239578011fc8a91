"""Charts that set the fixes side by side."""

import pandas as pd
import plotly.graph_objects as go

from fairness_core import wording
from fairness_core.analysis import Analysis
from fairness_core.charts import theme
from fairness_core.charts.tradeoffs import Series, frontier_figure
from fairness_core.comparison import METHODS, Comparison, Option, gap_allowed

_MARKERS = {  # color, symbol and size
    "none": ("#D55E00", "star", 13),
    "reweighing": ("#CC79A7", "square", 13),
    "penalty": ("#8A6FD1", "circle", 6),
    "thresholds": ("#009E73", "diamond", 6),
    "shared": ("#8C8C8C", "circle", 4),
    "dropping": ("#B8A800", "triangle-up", 6),
}


def tradeoff_figure(analysis: Analysis, series: list[Series]) -> go.Figure:
    total = analysis.judged.sizes.sum(axis=0)[:2]
    gap = wording.capitalized(wording.CRITERIA[analysis.scenario.model.criterion].meaning)
    accuracy = wording.words_for(analysis.scenario).accuracy
    return frontier_figure(series, gap, accuracy, total.max() / total.sum())


def explore_series(analysis: Analysis) -> list[Series]:
    """One threshold, thresholds by group, and the penalty if the model takes one."""
    shared, own, path = (
        analysis.shared_frontier(60),
        analysis.threshold_frontier(),
        analysis.penalty_frontier(),
    )
    series = [
        _series("shared", shared, [f"threshold {at:.3g}" for at in shared["threshold"]]),
        _series("thresholds", own, [gap_allowed(gap) for gap in own["max_gap"]]),
    ]
    if len(path):
        series.append(_series("penalty", path, [f"lambda {at:g}" for at in path["lambda"]]))
    return series


def _series(key: str, points: pd.DataFrame, settings: list[str]) -> Series:
    is_whole = key not in ("shared", "dropping")
    return Series(METHODS[key].name, points, settings, *_MARKERS[key], shown_whole=is_whole)


def by_method(comparison: Comparison) -> list[list[Option]]:
    """The options in the order of `method_series`: by trace, then by point."""
    every = (
        [one for one in comparison.options if one.method == key] for key in list(METHODS)[::-1]
    )
    return [options for options in every if options]


def method_series(comparison: Comparison) -> list[Series]:
    best, series = comparison.best_of_each(), []
    for options in by_method(comparison):
        points = comparison.describe(options).assign(chosen=[one in best for one in options])
        series.append(_series(options[0].method, points, [one.setting for one in options]))
    return series


def fixes_figure(comparison: Comparison) -> go.Figure:
    figure = tradeoff_figure(comparison.base, method_series(comparison))
    target = theme.band(0, 100 * comparison.base.scenario.target.max_gap)
    return figure.update_layout(shapes=[target], height=400)
