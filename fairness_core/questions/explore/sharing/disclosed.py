"""Results as a shared page or a report may give them, revealing no applicant's outcome."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from fairness_core.base.arrays import Bools, Floats
from fairness_core.base.caching import cached
from fairness_core.evaluation.applicants import paired
from fairness_core.evaluation.evaluation import Evaluation, Judged, judge_all
from fairness_core.evaluation.study import Study
from fairness_core.evaluation.summaries import changes_from, summary
from fairness_core.measure.bands import FEWEST_IN_A_BAND
from fairness_core.measure.calibration import bin_edges, reliability_between
from fairness_core.measure.confusion import Confusion
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.audit.audit_choices import chosen_subject
from fairness_core.questions.compare.alternatives.result import Alternatives
from fairness_core.questions.compare.fixes.result import Fixes
from fairness_core.questions.compare.options.result import ReviewedOptions, recommendable
from fairness_core.questions.deeper.calibration.result import Calibration, check_calibration
from fairness_core.questions.explore.frontier.result import Frontier
from fairness_core.questions.explore.panel.result import PathPoint, Position, Sliders, position
from fairness_core.questions.explore.sharing.disclosure import Disclosure, scores_of
from fairness_core.questions.privacy import fewest_shown, handful
from fairness_core.scenario import Payoffs, Policy, Review
from fairness_core.scenario.review import BASELINE

_AUC_DIGITS = 3  # as it is shown; all of them would count the pairs of applicants that swap places


def report_disclosure(analysis: Analysis, review: Review) -> Disclosure:
    """Return a report's `Disclosure`, which states the panel's opening option and then the rest.

    The baseline comes first wherever the report's tables must give it exactly.
    """
    study, options = analysis.study, recommendable(analysis, review)
    opening = options.get(review.recommended or "", analysis.current)
    stated, baseline = [opening, analysis.current, *options.values()], options.get(BASELINE)
    if baseline and (
        baseline.uses_recorded_scores
        or chosen_subject(analysis) == "baseline"
        or any(_is_too_close(option, [baseline]) for option in stated)
    ):
        stated.insert(0, baseline)
    if baseline and study.retunes_the_lender:  # the findings are not retuned
        at_cutoff = Policy(preset="custom", shared=study.score_source.stated_cutoff)
        stated.insert(0, baseline.but(policy=at_cutoff))
    return _disclosure(study, tuple(stated))


@cached()
def _disclosure(_study: Study, stated: tuple[Evaluation, ...]) -> Disclosure:
    """Return a cached `Disclosure`, so that a report's charts and panel work out bands once."""
    return Disclosure(stated)


def is_interpolated(disclosure: Disclosure, option: Evaluation) -> bool:
    """Say whether an option's outcomes are interpolated in any group that is compared."""
    return disclosure.is_needed and bool(
        disclosure.decide(option)[1].is_approximate[option.study.compared].any()
    )


def disclosed_sliders(disclosure: Disclosure, sliders: Sliders) -> Sliders:
    """Return the sliders' data with its counts interpolated wherever privacy needs it."""
    if not disclosure.is_needed:
        return sliders
    path = [_disclosed_point(disclosure, sliders.start, point) for point in sliders.path]
    return replace(sliders, path=path, roc=path[0].results)


def _disclosed_point(disclosure: Disclosure, start: Evaluation, point: PathPoint) -> PathPoint:
    """Return one lambda's results with its counts interpolated and its AUCs rounded."""
    thresholds, results = disclosure.grid(start.but(penalty=point.penalty))
    return replace(
        point,
        auc=np.array([round(area, _AUC_DIGITS) for area in point.auc.tolist()]),
        overall_auc=round(point.overall_auc, _AUC_DIGITS),
        thresholds=thresholds,
        bin_edges=np.searchsorted(thresholds, point.thresholds[point.bin_edges]),
        results=results,
    )


def disclosed_position(disclosure: Disclosure, analysis: Analysis) -> Position:
    """Return the current policy's results at every lambda, interpolated where privacy needs it."""
    if not disclosure.is_needed:
        return position(analysis)
    decided = position(analysis, disclosure.decide)
    typed = decided.typed_point and _disclosed_point(
        disclosure, analysis.current, decided.typed_point
    )
    return replace(decided, typed_point=typed)


def disclosed_frontier(
    disclosure: Disclosure, frontier: Frontier, only: Bools | None = None
) -> Frontier:
    """Work a frontier's figures out again from the results that may be disclosed.

    With `only`, the points leave out the other groups' applicants.
    """
    start, points = frontier.start, frontier.points
    evaluations = [Evaluation(start.study, option) for option in points["option"]]
    if disclosure.is_needed:
        results: list[Confusion] = [disclosure.decide(point)[1] for point in evaluations]
        points = points.round({"auc": _AUC_DIGITS})
    else:
        results = [point.result() for point in evaluations]
    given, exact = Confusion.joined(results), judge_all(evaluations)
    # What cross-validation takes off thresholds that were searched for is of no one applicant.
    approved = given.approved + exact.expected.approved - exact.results.approved
    lent = None if given.lent is None else given.lent + _lent(exact.expected) - _lent(exact.results)
    judged = Judged(given, replace(given, approved=approved, lent=lent))
    numbers = summary(start, judged, frontier.payoffs, only)
    changes = {
        f"{name}_change": numbers[name] - numbers[name][0] for name in ("accuracy", "profit")
    }
    return replace(frontier, points=points.assign(**numbers, **changes))


def _lent(results: Confusion) -> Floats:
    assert results.lent is not None
    return results.lent


def disclosed_calibration(disclosure: Disclosure, evaluation: Evaluation) -> Calibration:
    """Check calibration, leaving out any bin or group that is too small to disclose.

    Each group's bins end at its own knots, since other edges would cut their bands.
    """
    calibration = check_calibration(evaluation)
    if not disclosure.is_needed:
        return calibration
    counts, (thresholds, results) = evaluation.counts(), disclosure.grid(evaluation)
    nobody, inner = np.inf * counts.direction, bin_edges(counts)[1:-1]

    def edges(is_approximate: Bools) -> Floats:
        knots = np.append(thresholds[~is_approximate], nobody)
        return np.r_[nobody, knots[np.abs(knots[:, None] - inner).argmin(axis=0)], -nobody]

    by_group = np.column_stack([edges(in_group) for in_group in results.is_approximate.T])
    bins = reliability_between(counts, by_group).table(evaluation.study.cohort.titles)
    precision = disclosure.decide(evaluation)[1].precision
    groups = calibration.groups.assign(precision=precision)
    groups.loc[groups["n"] < FEWEST_IN_A_BAND, ["auc", "error", "precision"]] = np.nan
    # How many of a tiny group have an outcome is how many of it were approved.
    groups.loc[evaluation.study.cohort.sizes < fewest_shown(evaluation.study), "n"] = np.nan
    if not evaluation.study.cohort.is_estimated:  # an estimated bin's size is not a count
        bins = bins[bins["n"] >= FEWEST_IN_A_BAND]
    return replace(calibration, groups=groups, bins=bins, roc=results)


def disclosed_options(disclosure: Disclosure, options: ReviewedOptions) -> ReviewedOptions:
    """Withhold the outcomes of each option that is too close to one that is stated before it."""
    if not disclosure.is_needed:
        return options
    order = list(dict.fromkeys([*disclosure.stated, *options.evaluations]))
    too_close = [
        name != BASELINE and _is_too_close(option, order[: order.index(option)])
        for name, option in zip(options.table["name"], options.evaluations, strict=True)
    ]
    table = _without_a_handful(options.table, options.evaluations, options.payoffs)
    return replace(options, table=_withheld(table, too_close, options.evaluations[0]))


def disclosed_fixes(disclosure: Disclosure, fixes: Fixes) -> Fixes:
    """Withhold the outcomes of each method's best that is too close to a stated option."""
    if not disclosure.is_needed:
        return fixes
    start = fixes.frontier.start
    chosen = [Evaluation(start.study, option) for option in fixes.best["option"]]
    too_close = [
        method != "none" and _is_too_close(option, disclosure.stated)
        for method, option in zip(fixes.best.index, chosen, strict=True)
    ]
    best = _without_a_handful(fixes.best, chosen, fixes.frontier.payoffs)
    return replace(fixes, best=_withheld(best, too_close, start))


def disclosed_search(search: Alternatives) -> Alternatives:
    """Leave a handful of applicants out of the overall figures on which a search is judged."""
    if search.judged is None:
        return search
    judged = [Evaluation(search.baseline.study, option) for option in search.judged["option"]]
    return replace(search, judged=_without_a_handful(search.judged, judged, search.payoffs))


def _without_a_handful(
    table: pd.DataFrame, options: Sequence[Evaluation], payoffs: Payoffs | None
) -> pd.DataFrame:
    """Work the overall figures out again, over the groups that are shown."""
    study = options[0].study
    if (left_out := handful(study.cohort, fewest_shown(study))) is None:
        return table
    judged = judge_all(options)
    if not judged.results.only(~left_out).total.any():  # the handful is everyone who is judged
        overall_keys = ("approval_rate", "accuracy", "profit", "gap_change")
        return table.assign(**{key: np.nan for key in table if key.startswith(overall_keys)})
    overall = summary(options[0], judged, payoffs, ~left_out)
    changes = changes_from(options[0], options, payoffs, ~left_out)
    figures = overall[["approval_rate", "accuracy", "profit"]].join(changes)
    return table.assign(**figures.set_axis(table.index))


def _is_too_close(option: Evaluation, others: Sequence[Evaluation]) -> bool:
    """Say whether overall figures would give the outcomes of less than a band of applicants.

    That happens if the option approves or denies only a few, or differs by only a few from one of
    the `others` on the same scores.
    """
    result, scores = option.result(), scores_of(option)
    approvals, everyone = result.approvals.sum(), result.size.sum()
    changed = [approvals, everyone - approvals]
    for other in (other for other in others if scores_of(other) == scores):
        net = np.abs(result.approved - other.result().approved).sum()
        if 0 < net < FEWEST_IN_A_BAND:  # lotteries and folds can change many more than the net
            pair = paired(other, option, as_expected=False)
            changed.append(np.average(pair.after != pair.before, weights=pair.weight) * everyone)
    is_few = [0 < round(count, 6) < FEWEST_IN_A_BAND for count in changed]
    return bool(result.known.any() and any(is_few))


def _withheld(table: pd.DataFrame, too_close: list[bool], start: Evaluation) -> pd.DataFrame:
    """Blank every figure that depends on outcomes, in the rows that are `too_close`."""
    of_outcomes = ("accuracy", "profit", "tpr_gap", "fpr_gap", "break_even", "swaps")
    names = of_outcomes if start.criterion == "demographic-parity" else (*of_outcomes, "gap")
    table = table.assign(too_close=too_close)
    is_withheld = table.columns.str.startswith(names) & ~table.columns.str.endswith("_shifts")
    table.loc[too_close, is_withheld] = np.nan
    return table
