"""Which fix costs least? Every way to close a gap, on the same rows and under one cutoff rule."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter

import numpy as np
import pandas as pd

from fairness_core.base.arrays import Floats
from fairness_core.base.caching import cached
from fairness_core.evaluation.applicants import paired
from fairness_core.evaluation.evaluation import Evaluation, Judged
from fairness_core.evaluation.fitting import ranked_proxies
from fairness_core.evaluation.study import Study
from fairness_core.evaluation.summaries import (
    chance_gap,
    changes_from,
    summary,
    summary_against_first,
)
from fairness_core.measure.confusion import EQUALIZED
from fairness_core.measure.intervals import accuracy_intervals, gap_intervals
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.explore.frontier import result as frontier
from fairness_core.questions.explore.frontier.axes import goal_metric
from fairness_core.questions.explore.frontier.result import Candidate, Frontier, Measured
from fairness_core.scenario import Metric, Option, Payoffs, Policy, Target

_MOST_DROPPED = 6
_SHARED_STEPS = 100
_ROUNDING = 1e-9

# A method lists what it can reach from the baseline. `payoffs` is None when accuracy is the goal.
Method = Callable[[Evaluation, float, Payoffs | None], list[Candidate]]


def _no_fix(baseline: Evaluation, *_goal: object) -> list[Candidate]:
    return frontier.no_fix(baseline)


def reweighed(baseline: Evaluation, *_goal: object) -> list[Candidate]:
    """Return the reweighed model as a candidate, if a model is trained and groups are recorded."""
    option = baseline.option.with_setting("model.reweigh", True)
    applies = baseline.study.score_source.trains_a_model and not baseline.study.cohort.is_estimated
    return [Candidate("reweighing", None, option)] if applies else []


def _penalized(baseline: Evaluation, *_goal: object) -> list[Candidate]:
    return frontier.penalized(baseline)


def _by_group(baseline: Evaluation, max_gap: float, payoffs: Payoffs | None) -> list[Candidate]:
    """Return thresholds by group for a range of gaps and for the target gap, smallest first."""
    by_gap = {
        candidate.setting: candidate
        for gaps in (None, [max_gap])
        for candidate in frontier.thresholds_by_group(baseline, gaps, payoffs)
    }
    return sorted(by_gap.values(), key=attrgetter("setting"))


def _one_threshold(baseline: Evaluation, *_goal: object) -> list[Candidate]:
    """Return candidates that move the one threshold that every group shares.

    This is not counted as a fix, since it changes how much is lent.
    """
    counts = baseline.counts(training=True)
    return [
        Candidate(
            "shared",
            threshold,
            baseline.option.but(policy=Policy(preset="custom", shared=threshold)),
        )
        for threshold in np.union1d(counts.quantiles(_SHARED_STEPS), counts.extremes).tolist()
    ]


def without_proxies(baseline: Evaluation, *_goal: object) -> list[Candidate]:
    """Return candidates that drop the strongest proxy, then the two strongest, and so on."""
    if not baseline.study.score_source.trains_a_model:
        return []
    ranked = tuple(ranked_proxies(baseline.study.dataset, baseline.option.features))
    return [
        Candidate(
            "dropping",
            ranked[:count],
            baseline.option.with_setting("model.dropped", ranked[:count]),
        )
        for count in range(1, min(len(ranked), _MOST_DROPPED + 1))
    ]


METHODS: tuple[Method, ...] = (
    _no_fix, reweighed, _penalized, _by_group, without_proxies, _one_threshold
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Fixes:
    """What every method of closing the gap can reach, and each method's best at the target.

    Options are chosen on the training rows, and described on the rows that are judged.
    """

    frontier: Frontier  # `chosen` marks each method's best within the target, or else its closest
    best: pd.DataFrame  # the `chosen` points, by method, with their `changes_from` no fix
    target: Target
    metric: Metric  # what the fixes maximize
    is_within_noise: bool  # the judged rows are too few to show whether there is a gap to close
    meeting_target: list[str]  # the methods that meet the target, the cheapest first
    level_with_cheapest: list[str]  # the others whose cost is within noise of the cheapest's


def compare_fixes(analysis: Analysis) -> Fixes:
    """Try every method of closing the baseline's gap, and rank those that meet the target."""
    analysis.study.dataset.require_both_outcomes()
    target = analysis.scenario.target.but(accepted_loss=None)
    return _compare(
        analysis.study, analysis.baseline.option, target, analysis.scenario.asked_payoffs
    )


@cached(size=8)
def _compare(study: Study, option: Option, target: Target, payoffs: Payoffs | None) -> Fixes:
    """Measure every method's candidates, and choose each method's best on the training rows."""
    baseline, metric = Evaluation(study, option), goal_metric(study, target)
    goal = payoffs if metric == "profit" else None
    by_method = [
        reached for method in METHODS if (reached := method(baseline, target.max_gap, goal))
    ]
    measured = Measured.joined([frontier.measure(baseline, reached) for reached in by_method])
    candidates, judged = (
        [candidate for reached in by_method for candidate in reached],
        measured.judged,
    )

    in_training, limit = (
        summary(baseline, Judged(measured.trained, measured.trained), payoffs),
        target.max_gap + _ROUNDING,
    )
    frame = summary_against_first(baseline, judged, payoffs)
    frame["out_of_reach"] = in_training["gap"] > limit
    frame["missed_target"] = (frame["gap"] > limit) & ~frame["out_of_reach"]
    frame["gap_low"], frame["gap_high"] = gap_intervals(
        judged.results, baseline.criterion, study.compared
    )
    frame["accuracy_low"], frame["accuracy_high"] = accuracy_intervals(judged.expected)
    excess = (in_training["gap"] - limit).clip(lower=0).fillna(0)
    order = np.lexsort([-in_training[metric], excess])
    frame["chosen"] = ~pd.Series([candidate.method for candidate in candidates])[order].duplicated()

    all_fixes = Frontier.of(baseline, candidates, measured, frame, payoffs)
    best = all_fixes.points[all_fixes.points["chosen"]].reset_index(drop=True)
    chosen = (Evaluation(study, fix) for fix in best["option"])
    best = best.assign(**changes_from(baseline, chosen, payoffs)).set_axis(best["method"].tolist())
    by_chance = chance_gap(baseline)
    meeting = _meeting_target(best, limit + by_chance).sort_values(
        metric, ascending=False, kind="stable"
    )
    is_within_noise = by_chance >= max(frame["gap"][0], target.max_gap)
    as_cheap = _level_with_first(study, meeting["option"], goal)
    return Fixes(all_fixes, best, target, metric, is_within_noise, meeting.index.tolist(), as_cheap)


def _meeting_target(best: pd.DataFrame, limit: float) -> pd.DataFrame:
    """Return the fixes that meet the target in training, and `limit` on the judged rows.

    The `limit` is looser than the target, to allow for noise.
    """
    is_ruled_out = best["out_of_reach"] | ~(best["gap"] <= limit)
    is_no_fix = best["trivial"] | best["other_share"] | best["method"].isin(["none", "shared"])
    return best[~(is_ruled_out | is_no_fix)]


def _level_with_first(study: Study, options: pd.Series, payoffs: Payoffs | None) -> list[str]:
    """Return the methods whose profit or accuracy is within noise of the first option's."""

    def is_level(option: Option) -> bool:
        pair = paired(Evaluation(study, options.iloc[0]), Evaluation(study, option))
        return not (pair.in_profit(payoffs) if payoffs else pair.in_accuracy()).is_beyond_chance

    return [method for method, option in options.iloc[1:].items() if is_level(option)]


def pairwise_rates(evaluation: Evaluation) -> dict[tuple[int, ...], Floats]:
    """Return each rate that the criterion would make equal, for every compared group."""
    result, compared = evaluation.result(), evaluation.study.compared
    return {among: result.rate_among(among)[compared] for among in EQUALIZED[evaluation.criterion]}
