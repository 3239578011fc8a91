"""The results at every position of the live panel's sliders, worked out before any drag."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fairness_core.base.arrays import Floats, Ints
from fairness_core.base.caching import cached
from fairness_core.base.progress import progress
from fairness_core.evaluation.applicants import GroupInference, share_changed
from fairness_core.evaluation.evaluation import Evaluation, Judged, judge_all
from fairness_core.evaluation.study import Study
from fairness_core.evaluation.swaps import Swaps, swaps_between
from fairness_core.measure.confusion import Confusion
from fairness_core.measure.counts import Counts, Rule
from fairness_core.models.scorers import FitFacts
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.explore.frontier import result as frontier
from fairness_core.questions.explore.frontier.axes import goal_metric
from fairness_core.scenario import Metric, Option, Payoffs, Preset

_QUANTILES = 120
_ROWS_THAT_TAKE_TIME = 10_000  # below it, a progress bar would cost more than the work
_EVEN_STEPS = 100


@dataclass(frozen=True, eq=False)
class PathPoint:
    """The results for one lambda, at every threshold that a slider can reach."""

    penalty: float
    fit: FitFacts
    group_auc: float  # from `GroupInference`, against no penalty
    changed: float  # from `share_changed`
    auc: Floats
    overall_auc: float
    thresholds: Floats  # ascending: round scores, and wherever the applicants are
    bin_edges: Ints  # the positions in `thresholds` of the histogram's edges
    results: Confusion


@dataclass(frozen=True, eq=False)
class Sliders:
    """The panel's data that stays the same while lambda and the thresholds move."""

    start: Evaluation
    path: list[PathPoint]  # one for each lambda on the slider
    presets: list[Preset]
    roc: Confusion  # with no penalty


@dataclass(frozen=True, eq=False)
class Position:
    """An option, and its policy's thresholds and results at every lambda."""

    evaluation: Evaluation
    by_penalty: dict[float, tuple[Rule, Confusion]]
    baseline: Confusion
    starts_at_baseline: bool  # whether it is the baseline with both sliders at their start
    typed_point: PathPoint | None  # for a lambda that is not one of the slider's
    # By metric, how far the count at lambda 0 exceeds what is expected on new applicants.
    optimism: dict[Metric, float]


class AtRisk(NamedTuple):
    """The results of the option, the baseline and the frontier's start, at one denied risk."""

    risk: float
    option: Confusion
    baseline: Confusion
    start: Confusion


@dataclass(frozen=True, eq=False)
class Assumptions:
    """How the current option depends on the outcomes that the denied lack."""

    swaps: dict[float, Swaps | None]  # against the baseline, at every lambda
    by_risk: list[AtRisk]
    for_profit: Payoffs | None


def sliders(start: Evaluation) -> Sliders:
    """Work out the results at every lambda and threshold that the panel's sliders can reach."""
    return _sliders(start.study, start.option)


@cached(size=4)
def _sliders(study: Study, option: Option) -> Sliders:
    """Score the model at each lambda, and list the presets that the data allows."""
    start = Evaluation(study, option)
    penalties, path = start.penalties(), []
    group_aucs = frontier.measure(
        start, frontier.penalized(start) or frontier.no_fix(start)
    ).group_auc
    for done, penalty in enumerate(penalties):
        progress("Scoring each model", done / len(penalties))
        path.append(_path_point(start.but(penalty=penalty), group_aucs[done]))
    counts, (low, high) = start.counts(), _score_range(start)
    has_outcomes, by_group = bool(path[0].results.known.any()), not study.cohort.is_estimated
    offered: dict[Preset, bool] = {
        "start": True,
        "half": 0 <= low <= high <= 1 and start.study.cutoff_rule != "half",
        "accurate": by_group and has_outcomes,
        "equal-rates": by_group,
        "equal-opportunity": by_group and has_outcomes,
    }
    return Sliders(
        start,
        path,
        [preset for preset, applies in offered.items() if applies],
        counts.at(counts.quantiles(_QUANTILES)[:, None]),
    )


def _exactly(evaluation: Evaluation) -> tuple[Rule, Confusion]:
    """Return an option's exact thresholds and result, with nothing interpolated for privacy."""
    return _decided(evaluation.study, evaluation.option)


@cached(size=128)
def _decided(study: Study, option: Option) -> tuple[Rule, Confusion]:
    """Return an option's thresholds and result.

    It is cached, so that a baseline on another model is not scored again at each move.
    """
    evaluation = Evaluation(study, option)
    return evaluation.rule(), evaluation.result()


def position(
    analysis: Analysis, decide: Callable[[Evaluation], tuple[Rule, Confusion]] = _exactly
) -> Position:
    """Apply the current policy at every lambda, with the thresholds and results of `decide`."""
    evaluation = analysis.current
    standard, by_penalty = evaluation.penalties(), {}
    penalties = sorted({*standard, evaluation.penalty})
    for done, penalty in enumerate(penalties):
        if len(evaluation.study.judged().rows) > _ROWS_THAT_TAKE_TIME:
            progress("Applying the thresholds", done / len(penalties))
        by_penalty[penalty] = decide(evaluation.but(penalty=penalty))
    start, typed = evaluation.unpenalized(), None
    if evaluation.penalty not in standard:
        typed = _path_point(
            evaluation, GroupInference(start).auc(start.but(penalty=evaluation.penalty))
        )
    study, baseline = analysis.study, analysis.baseline
    is_baseline = start == baseline and not study.retunes_the_lender
    optimism = _optimism(evaluation.but(penalty=0), analysis.scenario.payoffs)
    return Position(evaluation, by_penalty, decide(baseline)[1], is_baseline, typed, optimism)


def _optimism(evaluation: Evaluation, payoffs: Payoffs) -> dict[Metric, float]:
    """Return how far an option's accuracy and profit, as counted, exceed what is expected."""
    if not evaluation.is_counted_apart:
        return {}
    counted, expected = _judged(evaluation.study, evaluation.option)
    return {
        "accuracy": (counted.accuracy - expected.accuracy).item(),
        "profit": (counted.profit(payoffs) - expected.profit(payoffs)).item(),
    }


@cached(size=64)
def _judged(study: Study, option: Option) -> Judged:
    return judge_all([Evaluation(study, option)])


def assumptions(analysis: Analysis) -> Assumptions | None:
    """Measure the current option at every denied risk, or return None if none applies."""
    study, current, baseline = analysis.study, analysis.current, analysis.baseline
    if not study.denied_risks:
        return None
    swaps = {
        penalty: _swaps(study, baseline.option, current.option.but(penalty=penalty))
        for penalty in {*current.penalties(), current.penalty}
    }
    sides = current, baseline, current.unpenalized()
    by_risk = [AtRisk(risk, *(side.result(risk) for side in sides)) for risk in study.denied_risks]
    is_for_profit = goal_metric(study, analysis.scenario.target) == "profit"
    return Assumptions(swaps, by_risk, analysis.scenario.payoffs if is_for_profit else None)


@cached(size=128)
def _swaps(study: Study, baseline: Option, option: Option) -> Swaps | None:
    return swaps_between(Evaluation(study, baseline), Evaluation(study, option))


def _path_point(evaluation: Evaluation, group_auc: float) -> PathPoint:
    """Count the results of one lambda's scores at each of the slider's thresholds."""
    counts, (even, thresholds) = evaluation.counts(), slider_thresholds(evaluation)
    return PathPoint(
        evaluation.penalty,
        evaluation.scorer.facts(evaluation.penalty),
        group_auc,
        share_changed(evaluation),
        counts.auc(),
        counts.overall_auc(),
        thresholds,
        np.searchsorted(thresholds, even[::2]),
        counts.at(thresholds[:, None]),
    )


def slider_thresholds(evaluation: Evaluation) -> tuple[Floats, Floats]:
    """Return the round thresholds on a slider, and then all of its thresholds."""
    even = _even_steps(*_score_range(evaluation))
    return even, np.union1d(even, _rounded_quantiles(evaluation.counts()))


def _score_range(evaluation: Evaluation) -> tuple[float, float]:
    """Return the lowest and highest score that the threshold sliders cover."""
    if fixed_range := evaluation.study.score_source.fixed_range:
        return fixed_range
    evaluation = evaluation.unpenalized()  # so that the sliders keep their scale as lambda moves
    ends = [*evaluation.counts().extremes, *evaluation.counts(training=True).extremes]
    return (0.0, 1.0) if min(ends) >= 0 and 0.5 < max(ends) <= 1 else (min(ends), max(ends))


def _even_steps(low: float, high: float) -> Floats:
    """Return round numbers from `low` to `high`, in an even number of steps to pair into bins."""
    rough = (high - low or abs(high) or 1) / _EVEN_STEPS
    unit = 10.0 ** math.floor(math.log10(rough))
    step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= rough * 0.999)
    first, last = math.floor(low / step / 2), math.ceil(high / step / 2)
    steps = np.arange(2 * first, 2 * max(last, first + 1) + 1) * step
    return np.array([float(f"{value:.12g}") for value in steps])


def _rounded_quantiles(counts: Counts) -> Floats:
    """Return quantiles of the scores, with no more digits than it takes to tell them apart."""
    quantiles = counts.quantiles(_QUANTILES)
    spacing = np.quantile(np.diff(quantiles), 0.25) if len(quantiles) > 1 else 1.0
    return quantiles.round(max(math.ceil(-math.log10(spacing)), 0))
