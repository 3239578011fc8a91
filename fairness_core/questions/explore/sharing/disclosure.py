"""What may a file that leaves the user's hands say about the applicants in it?

For each set of scores and each group, a few positions are exact, a band of applicants apart. All
else in a shared page or a report's charts is interpolated from them. Built-in data needs no bands.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from fairness_core.base.arrays import Bools, Floats, Ints
from fairness_core.base.caching import cached
from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.measure.bands import Bands, Knot, Trace
from fairness_core.measure.confusion import FAVORABLE, OUTCOMES, UNKNOWN, Confusion
from fairness_core.measure.counts import Counts, Rule
from fairness_core.questions.explore.panel.result import slider_thresholds
from fairness_core.scenario import Policy

# The best threshold falls between a favorable applicant and an unfavorable one. Rounding its
# approvals to a multiple of three leaves open who either of them is.
_RANK_STEP = 3
_DECIMALS = 2  # of an interpolated count
_TRACED_STEPS = 20_000  # over all the groups

_Lottery = list[tuple[float, float]]  # a group's (rank, probability) at each of its thresholds


@dataclass(frozen=True, eq=False)
class Disclosed(Confusion):
    """A result as a shared file gives it, with a mark on each group whose counts are estimates."""

    is_approximate: Bools = field(kw_only=True)  # like `approvals` in shape


class Grid(NamedTuple):
    """The results at each threshold that a slider can reach."""

    thresholds: Floats
    results: Disclosed


class Disclosure:
    """Gives the results of options, exactly where that shows no applicant's outcome.

    The `stated` options and each lambda's starting threshold keep their exact approvals. Their
    outcomes are exact too, unless they are within a band of an end or of one that comes earlier.
    On scores that no stated option uses, no outcome is exact, since a small step in lambda can take
    a single applicant across a threshold.
    """

    def __init__(self, stated: Sequence[Evaluation]) -> None:
        self.stated = list(stated)
        self.is_needed = not stated[0].study.table.origin.is_built_in
        self._by_scores: dict[Hashable, _BandedScores] = {}

    def grid(self, evaluation: Evaluation) -> Grid:
        """Return the results along the thresholds of this option's scores."""
        return self._banded(evaluation).grid

    def decide(self, evaluation: Evaluation) -> tuple[Rule, Disclosed]:
        """Return an option's thresholds and its result."""
        banded, policy = self._banded(evaluation), evaluation.option.policy
        if policy in banded.stated:
            return evaluation.rule(), banded.stated[policy]
        is_stated = policy.rules and any(policy == other.option.policy for other in self.stated)
        if is_stated or not policy.is_by_group:
            rule = evaluation.rule()
        elif policy.rules and evaluation.penalty:  # a frontier's point, found with no penalty
            rule = self._unpenalized_rule(evaluation.but(penalty=0))
        else:
            return banded.searched(evaluation)
        return rule, banded.under(rule)

    @cached()
    def _unpenalized_rule(self, evaluation: Evaluation) -> Rule:
        """Return the thresholds with no penalty, cached because each lambda asks for them."""
        return self.decide(evaluation)[0]

    def _banded(self, evaluation: Evaluation) -> "_BandedScores":
        """Return the bands on this option's scores, working them out on first use."""
        if (scores := scores_of(evaluation)) not in self._by_scores:
            stated = [other for other in self.stated if scores_of(other) == scores]
            start = evaluation.but(policy=Policy())
            self._by_scores[scores] = _BandedScores(start, stated, self.stated[0])
        return self._by_scores[scores]


def scores_of(evaluation: Evaluation) -> Hashable:
    """Return a key that is equal for options with the same scores.

    With no penalty the criterion does not affect the scores, so the key ignores it.
    """
    study, model, penalty = evaluation.study, evaluation.option.model, evaluation.penalty
    if evaluation.uses_recorded_scores:
        return study
    features = frozenset(study.dataset.feature_names(evaluation.option.features))
    return study, model if penalty else model.but(criterion="demographic-parity"), features, penalty


class _BandedScores:
    """Every group's bands on one set of scores. It keeps no scores, which can be large."""

    def __init__(
        self, start: Evaluation, stated: Sequence[Evaluation], foremost: Evaluation
    ) -> None:
        counts, (even, thresholds) = start.counts(), slider_thresholds(start)
        self._nobody, self._sign = counts.at(np.inf * counts.direction), -counts.direction
        step = even[1] - even[0]
        self._digits = 1 - int(np.floor(np.log10(step) + 1e-9))
        self._limits = np.sort(self._sign * (thresholds[[0, -1]] + [-step, step]))

        exact = self._knots(counts, self._sign * np.array([-np.inf, np.inf]))
        ranked: list[list[Knot]] = [[] for _ in exact]
        by_policy: dict[Policy, tuple[Confusion, list[_Lottery], Bools]] = {}
        for evaluation in dict.fromkeys([*stated, start]):
            result, compared = evaluation.result(), evaluation.study.compared
            knots = self._knots_of(evaluation, result)
            is_exact = np.array(list(map(_are_safe, knots, exact, ranked, compared)))
            # A report gives overall figures, from which the exact groups could be taken to leave
            # the other. So it is all or none, but for the option that the file gives by group.
            is_exact &= evaluation == foremost or (bool(stated) and is_exact[compared].all())
            for group, group_knots in enumerate(knots):
                (exact if is_exact[group] else ranked)[group] += [knot for knot, _ in group_knots]
            lotteries = [
                [(knot.rank, chance) for knot, chance in group_knots] for group_knots in knots
            ]
            by_policy.setdefault(evaluation.option.policy, (result, lotteries, is_exact))

        preferred, spare = (
            self._knots(counts, tried[_coarse_to_fine(len(tried))])
            for tried in (even, np.setdiff1d(thresholds, even))
        )
        traces = [None] * len(exact) if stated else _traces(counts)
        self._bands = list(map(Bands.of, exact, ranked, preferred, spare, traces))
        self.stated = {
            policy: self._disclosed(
                np.where(is_exact[:, None], _columns(result), self._estimates(lotteries)), ~is_exact
            )
            for policy, (result, lotteries, is_exact) in by_policy.items()
        }
        # The thresholds that are not round come from applicants' scores, so only knots are kept.
        in_use = [
            self._sign * knot.leniency for bands in self._bands for knot in bands.by_threshold
        ]
        self.grid = self._grid(counts, thresholds[np.isin(thresholds, [*even, *in_use])])

    def under(self, rule: Rule) -> Disclosed:
        """Estimate the result of thresholds that the file gives."""
        return self._approximate(
            [
                [
                    (float(bands.rank_at(self._sign * threshold)), chance)
                    for threshold, chance in steps
                ]
                for bands, steps in zip(self._bands, rule, strict=True)
            ]
        )

    def searched(self, evaluation: Evaluation) -> tuple[Rule, Disclosed]:
        """Estimate the thresholds and result of a rule that a search found.

        The rule's own thresholds are applicants' scores, so they cannot be given. It keeps about
        its approvals, so that it closes the gap as it should, and gets the thresholds that would
        approve as many according to the bands.
        """
        result, lotteries = evaluation.result(), []
        step = 1 if evaluation.option.policy.preset == "equal-rates" else _RANK_STEP
        for group, steps in enumerate(evaluation.rule()):
            ranks, (thresholds, chances) = result.approvals[[group]], np.transpose(steps)
            if len(steps) > 1:
                ranks = evaluation.counts().at(thresholds[:, None]).approvals[:, group]
                chances = np.diff(chances.cumsum().round(2), prepend=0).round(2)
            ranks = np.minimum(step * np.round(ranks / step), result.size[group])
            lotteries.append(list(zip(ranks.tolist(), chances.tolist(), strict=True)))
        rule = tuple(
            tuple(
                (round(self._sign * bands.leniency_at(rank), self._digits), chance)
                for rank, chance in lottery
            )
            for bands, lottery in zip(self._bands, lotteries, strict=True)
        )
        return rule, self._approximate(lotteries)

    def _knots(self, counts: Counts, thresholds: Floats) -> list[list[Knot]]:
        """Return each group's knots at these thresholds."""
        results = counts.at(thresholds[:, None])
        leniencies = np.clip(self._sign * thresholds, *self._limits).tolist()
        by_group = zip(_ranks(results).T, _columns(results).swapaxes(0, 1), strict=True)
        return [
            list(map(Knot, ranks.tolist(), leniencies, map(tuple, columns.tolist())))
            for ranks, columns in by_group
        ]

    def _knots_of(
        self, evaluation: Evaluation, result: Confusion
    ) -> list[list[tuple[Knot, float]]]:
        """Return each group's knots under an option, with their probabilities.

        A lottery has several, since its expected counts can be solved for those at each threshold.
        """
        by_fold, by_group = [fold.rule() for fold in evaluation.counted_folds()], []
        for group, steps in enumerate(evaluation.rule()):
            thresholds, chances = np.transpose(steps)
            if len(steps) > 1 and all(rule[group] == steps for rule in by_fold):
                knots = self._knots(evaluation.counts(), thresholds)[group]
                by_group.append(list(zip(knots, chances, strict=True)))
            else:
                leniency = np.clip(self._sign * thresholds[chances.argmax()], *self._limits)
                knot = Knot(_ranks(result)[group], leniency, tuple(_columns(result)[group]))
                by_group.append([(knot, 1.0)])
        return by_group

    def _grid(self, counts: Counts, thresholds: Floats) -> Grid:
        """Return the results at these thresholds, interpolated except at the exact knots."""
        columns, is_exact = [], []
        for bands, knots in zip(self._bands, self._knots(counts, thresholds), strict=True):
            is_exact.append(np.array([knot in bands.exact for knot in knots]))
            estimates = bands.by_outcome.at(bands.rank_at(self._sign * thresholds)).round(_DECIMALS)
            actual = [knot.counts for knot in knots]
            columns.append(np.where(is_exact[-1][:, None], actual, estimates))
        results = self._disclosed(np.stack(columns, axis=1), ~np.transpose(is_exact))
        return Grid(thresholds, results)

    def _estimates(self, lotteries: Sequence[_Lottery]) -> Floats:
        """Interpolate each group's expected counts from the ranks and chances in its lottery."""
        return np.array(
            [
                sum(chance * bands.by_outcome.at(rank) for rank, chance in lottery)
                for bands, lottery in zip(self._bands, lotteries, strict=True)
            ]
        )

    def _approximate(self, lotteries: Sequence[_Lottery]) -> Disclosed:
        """Return these lotteries' interpolated result, with every group marked approximate."""
        columns = self._estimates(lotteries).round(_DECIMALS)
        return self._disclosed(columns, np.ones(len(columns), bool))

    def _disclosed(self, columns: Floats, is_approximate: Bools) -> Disclosed:
        """Turn counts laid out as in `_columns` back into a result."""
        nobody, (approved, others) = self._nobody, np.split(columns, [OUTCOMES], axis=-1)
        on_record = nobody.on_record and replace(nobody.on_record, approved=approved, lent=None)
        if on_record:
            unknown, others = approved[..., UNKNOWN], others[..., 1:]
            repay = columns[..., OUTCOMES].clip(*np.sort([0 * unknown, unknown], axis=0))
            approved = approved + np.stack([unknown - repay, repay, -unknown], axis=-1)
        lent = others if others.size else None
        return Disclosed(
            approved, nobody.total, lent, nobody.noise, on_record, is_approximate=is_approximate
        )


def _are_safe(
    lottery: list[tuple[Knot, float]], exact: list[Knot], ranked: list[Knot], is_compared: bool
) -> bool:
    """Say whether a group's knots are each a band away from the others, old and new."""
    knots = [knot for knot, _ in lottery]
    given = {knot.counts for knot in exact}
    if all(knot.counts in given for knot in knots):  # another name for the same decisions
        return True
    others = [*exact, *ranked, *knots]
    return all(knot.is_safe_beside(other, is_compared) for knot in knots for other in others)


def _traces(counts: Counts) -> Sequence[Trace]:
    """Return each group's counts at finely spaced thresholds, from nobody to everyone."""
    scores = counts.quantiles(_TRACED_STEPS // len(counts.total))
    thresholds = np.r_[-np.inf, scores, np.inf][:: -counts.direction]
    results = counts.at(thresholds[:, None])
    return list(map(Trace, _ranks(results).T, _columns(results).swapaxes(0, 1)))


def _ranks(result: Confusion) -> Floats:
    """Return each group's rank, which is the number of its applicants who are approved.

    An estimated group's approvals can fall as the threshold does, so its rank is everyone's
    approvals.
    """
    approvals = result.approvals
    if result.noise:
        approvals = np.broadcast_to(approvals.sum(axis=-1, keepdims=True), approvals.shape)
    return approvals.round(6)


def _columns(result: Confusion) -> Floats:
    """Return the counts as a knot holds them. Rounding makes sums in any order equal.

    Those on record come first, since it is their outcomes that a band must hide. Then come any who
    are assumed to repay, and any amounts lent.
    """
    parts = [(result.on_record or result).approved]
    if result.on_record:
        parts.append((result.approved - result.on_record.approved)[..., [FAVORABLE]])
    parts += [] if result.lent is None else [result.lent]
    return np.concatenate(parts, axis=-1).round(6)


def _coarse_to_fine(count: int) -> Ints:
    """Order positions by halving, so that knots depend little on where any one applicant is.

    >>> _coarse_to_fine(7).tolist()
    [3, 1, 5, 0, 2, 4, 6]
    """
    places = np.arange(1, count + 1)
    return np.argsort(-(places & -places), kind="stable")
