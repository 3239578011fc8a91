"""Is there a less discriminatory alternative, within a loss of performance that the user accepts?

Many candidates are tried, so the best of them is partly lucky. They are therefore compared within
the training rows, and only the one chosen ever meets the rows that judge it.
"""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import pandas as pd

from fairness_core.base.arrays import quotient
from fairness_core.base.caching import cached
from fairness_core.base.progress import as_one_step
from fairness_core.evaluation.applicants import GroupInference, paired
from fairness_core.evaluation.evaluation import Evaluation, judge_all
from fairness_core.evaluation.study import Study
from fairness_core.evaluation.summaries import chance_gap, changes_from, summary_against_first
from fairness_core.measure.intervals import Z
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.audit.audit_choices import if_free
from fairness_core.questions.compare.alternatives.candidates import try_all
from fairness_core.questions.compare.alternatives.validation import by_period, calibration_table
from fairness_core.questions.explore.frontier.axes import goal_metric
from fairness_core.questions.explore.frontier.result import Frontier
from fairness_core.scenario import Metric, Option, Payoffs, Target
from fairness_core.scenario.study import USUAL_TEST_SIZE

_NINE_IN_TEN = 1.28  # standard errors

Verdict = Literal["found", "inconclusive", "none qualifies", "gap not confirmed", "loss too large"]


@dataclass(frozen=True, eq=False)
class Alternatives:
    """The candidates that a search tried, the one that it chose, and its verdict."""

    baseline: Evaluation  # on the held-out rows, which judge the chosen candidate
    metric: Metric
    payoffs: Payoffs | None
    target: Target
    candidates: pd.DataFrame  # on the training rows, the baseline first; one may be `chosen`
    choosing: int  # the number of applicants on whom the candidates were compared
    verdict: Verdict = "none qualifies"
    judged: pd.DataFrame | None = None  # the baseline and the chosen one, with `changes_from`
    rows_needed: float = np.nan  # in the whole file, to settle an inconclusive search
    periods: pd.DataFrame = field(default_factory=pd.DataFrame)  # from `by_period`
    calibration: pd.DataFrame = field(default_factory=pd.DataFrame)  # from `calibration_table`
    has_own_rows: bool = False  # whether it is judged on different rows from the other pages

    @property
    def for_profit(self) -> Payoffs | None:
        return self.payoffs if self.metric == "profit" else None


def search_alternatives(analysis: Analysis) -> Alternatives | None:
    """Search for an option with a smaller gap than the baseline's, at an acceptable loss.

    Return None until the user has said what loss is acceptable.
    """
    scenario, study = analysis.scenario, analysis.study
    if scenario.target.accepted_loss is None:
        return None
    if scenario.split.test_size == 0 and not scenario.split.test_from:
        study = study.with_setting("split.test_size", USUAL_TEST_SIZE)
    study.dataset.require_rows()
    study.dataset.require_both_outcomes()
    target, segment = scenario.target.but(max_gap=0), if_free(analysis, scenario.audit.segment)
    search = _search(study, analysis.baseline.option, target, scenario.asked_payoffs, segment)
    return replace(search, has_own_rows=study is not analysis.study)


@cached(size=4)
def _search(
    study: Study, option: Option, target: Target, payoffs: Payoffs | None, segment: str | None
) -> Alternatives:
    """Choose a candidate within the training rows, and then judge it on the held-out rows."""
    metric, accepted = goal_metric(study, target), target.accepted_loss or 0.0
    start, candidates, measured = try_all(study, option, not target.any_direction)
    numbers = summary_against_first(start, measured.judged, payoffs)
    table = Frontier.of(start, candidates, measured, numbers, payoffs).points
    table["loss"] = -table[f"{metric}_change"] / _unit(table, metric)
    table["too_costly"] = table["loss"] > accepted + 1e-12
    choosing = round(measured.judged.results.total.sum())
    search = Alternatives(Evaluation(study, option), metric, payoffs, target, table, choosing)
    with as_one_step("Choosing a candidate", 0.9):
        table["chosen"] = table.index == _choice(search, start, accepted)
    if not table["chosen"].any():
        return search
    with as_one_step("Judging the best candidate", 0.95):
        chosen = Evaluation(study, table["option"][table["chosen"]].iloc[0])
        return replace(
            _judged(search, chosen, accepted),
            periods=by_period(search.baseline, chosen, search.for_profit),
            calibration=calibration_table(search.baseline, chosen, segment),
        )


def _choice(search: Alternatives, start: Evaluation, accepted: float) -> int | None:
    """Pick the smallest gap whose loss the held-out rows are likely to show to be acceptable.

    If none has that much room, pick the cheapest that narrows the gap half as much as any does.
    """
    table, for_profit = search.candidates, search.for_profit
    is_ruled_out = table[["too_costly", "trivial", "other_share"]].any(axis=1)
    qualified = table[~is_ruled_out & (table["gap"] < table["gap"][0])].sort_values(["gap", "loss"])
    if qualified.empty:
        return None
    fewer_rows = np.sqrt(search.choosing / search.baseline.study.judged().sizes.sum())

    def has_room(row: int) -> bool:
        pair = paired(start, Evaluation(start.study, table["option"][row]))
        change = pair.in_profit(for_profit) if for_profit else pair.in_accuracy()
        error = (change.high - change.estimate) / Z / _unit(table, search.metric)
        # The test's interval must clear the limit, whatever the luck of these rows and of its own.
        room = error * (Z * fewer_rows + _NINE_IN_TEN * np.hypot(1, fewer_rows))
        return bool(table["loss"][row] + room <= accepted)

    narrowing = table["gap"][0] - qualified["gap"]
    is_clear = narrowing > min(chance_gap(start), narrowing.max() / 2)
    cheapest = qualified["loss"][narrowing >= narrowing.max() / 2].idxmin()
    return next(filter(has_room, qualified.index[is_clear]), cheapest)


def _judged(search: Alternatives, chosen: Evaluation, accepted: float) -> Alternatives:
    """Measure the chosen candidate on the held-out rows, and give the verdict."""
    baseline, metric, payoffs = search.baseline, search.metric, search.payoffs
    both = [baseline, chosen]
    judged = summary_against_first(baseline, judge_all(both), payoffs)
    judged = judged.join(changes_from(baseline, both, payoffs)).assign(
        option=pd.Series([evaluation.option for evaluation in both], dtype=object),
        auc=[evaluation.counts().overall_auc() for evaluation in both],
        group_auc=list(map(GroupInference(baseline).auc, both)),
    )
    for loss, change in ("loss", ""), ("loss_low", "_high"), ("loss_high", "_low"):
        judged[loss] = -judged[f"{metric}_change{change}"] / _unit(judged, metric)
    after, search = judged.iloc[1], replace(search, judged=judged)
    if not after["gap_change_high"] < 0 or after["trivial"]:
        return replace(search, verdict="gap not confirmed")
    if after["loss_low"] > accepted:
        return replace(search, verdict="loss too large")
    if after["loss_high"] <= accepted:
        return replace(search, verdict="found")
    # An interval narrows with the square root of the rows, and must clear the limit.
    times = float(quotient(after["loss_high"] - after["loss"], accepted - after["loss"])) ** 2
    return replace(search, verdict="inconclusive", rows_needed=times * baseline.study.cohort.size)


def _unit(table: pd.DataFrame, metric: Metric) -> float:
    """Return what a loss is divided by: the baseline's profit for profit, and otherwise 1."""
    return max(np.abs(table["profit"][0]), 1e-12) if metric == "profit" else 1.0
