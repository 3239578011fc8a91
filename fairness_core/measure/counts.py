"""Applicants by group, outcome and score. After this, no cost grows with the number of rows.

Thresholds go in and come out on the user's scale. An infinite one approves nobody.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest

import numpy as np
from numpy.typing import ArrayLike

from fairness_core.base.arrays import Bools, Floats, Ints, defined, quotient
from fairness_core.base.caching import cached
from fairness_core.base.parallel import in_parallel
from fairness_core.measure.confusion import (
    FAVORABLE,
    OUTCOMES,
    UNFAVORABLE,
    Confusion,
    EstimationNoise,
    net_payoff,
)
from fairness_core.scenario import Payoffs

EXACT_ROWS = 100_000
# Above EXACT_ROWS, searches try about this many thresholds for each outcome of a group. The best of
# them is within 0.0002 in accuracy of the best of all.
THINNED_STEPS = 2**14

Steps = tuple[tuple[float, float], ...]  # (threshold, probability); one pair for a fixed rule
Rule = tuple[Steps, ...]  # by group


def fixed_rule(thresholds: Sequence[float] | Floats) -> Rule:
    """Return the rule that gives each group one threshold, with no randomizing."""
    return tuple(((float(threshold), 1.0),) for threshold in thresholds)


def steps_fields(steps: Steps) -> list[dict[str, float | None]]:
    """Return a group's steps as JSON and settings hold them, where None approves nobody."""
    return [{"threshold": defined(threshold), "probability": chance} for threshold, chance in steps]


def passes(scores: Floats, thresholds: Floats | float, lower_is_better: bool) -> Bools:
    return scores <= thresholds if lower_is_better else scores >= thresholds


def approval_chances(rule: Rule, group: Ints, scores: Floats, lower_is_better: bool) -> Floats:
    """Return each row's chance of approval, which is 0 or 1 unless the rule is randomized."""
    chances = np.zeros(len(scores))
    for steps in zip_longest(*rule, fillvalue=(0.0, 0.0)):
        thresholds, probabilities = np.transpose(steps)
        chances += passes(scores, thresholds[group], lower_is_better) * probabilities[group]
    return chances


@dataclass(frozen=True, eq=False)
class Cell:
    """The scores of one group and outcome, ascending, with sums from each position to the end."""

    scores: Floats
    applicants: Floats | None  # None when each score is one applicant
    lent: Floats | None

    @classmethod
    def of(cls, scores: Floats, weight: Ints | Floats | None, lent: Floats | None) -> "Cell":
        """Build a cell from unsorted rows. It takes ownership of `scores`, and may sort them."""
        if weight is None and lent is None:
            scores.sort()
            return cls(scores, None, None)
        order = np.argsort(scores)
        sorted_weight = None if weight is None else weight[order]
        return cls.in_order(scores[order], sorted_weight, None if lent is None else lent[order])

    @classmethod
    def in_order(cls, scores: Floats, weight: Ints | Floats | None, lent: Floats | None) -> "Cell":
        """Build a cell from rows whose scores already ascend."""

        def from_each(values: Ints | Floats | None) -> Floats | None:
            return None if values is None else np.append(np.cumsum(values[::-1])[::-1], 0.0)

        return cls(scores, from_each(weight), from_each(lent))

    @classmethod
    def pooled(cls, cells: "Sequence[Cell]") -> "Cell":
        """Merge several cells' applicants into one cell."""
        is_weighted = any(cell.applicants is not None for cell in cells)
        amounts = [-np.diff(cell.lent) for cell in cells if cell.lent is not None]
        return cls.of(
            np.concatenate([cell.scores for cell in cells]),
            np.concatenate([cell.weights() for cell in cells]) if is_weighted else None,
            np.concatenate(amounts) if amounts else None,
        )

    def weights(self) -> Floats:
        """Return the number of applicants that each score stands for."""
        return np.ones(len(self.scores)) if self.applicants is None else -np.diff(self.applicants)

    def applicants_from(self, positions: ArrayLike) -> Floats:
        """Count the applicants at or after each of these positions in the scores."""
        if self.applicants is None:
            return np.subtract(len(self.scores), positions, dtype=float)
        return self.applicants[np.asarray(positions)]

    def quantiles(self, steps: int) -> Floats:
        """Return scores at even steps through the applicants. One that many share can repeat."""
        if self.applicants is None:
            return self.scores[:: max(len(self.scores) // steps, 1)]
        if len(self.scores) <= steps:
            return self.scores
        remaining = np.linspace(self.applicants[0], 0, steps, endpoint=False)
        return self.scores[np.searchsorted(-self.applicants, -remaining, "right") - 1]


@dataclass(frozen=True, eq=False)
class Curve:
    """One group's results at each threshold worth trying, from approving nobody to everyone."""

    thresholds: Floats
    approved: Floats  # (threshold, outcome)
    lent: Floats | None

    @cached_property
    def total(self) -> Floats:
        return self.approved[-1]

    def rate_among(self, outcomes: tuple[int, ...]) -> Floats:
        approved = sum(self.approved[:, outcome] for outcome in outcomes)
        return quotient(approved, self.total[list(outcomes)].sum())

    def net_payoff(self, payoffs: Payoffs, by_amount: bool) -> Floats:
        """Return the payoff at each threshold, per applicant or else by the amounts lent."""
        return net_payoff(
            self.lent if by_amount and self.lent is not None else self.approved, payoffs
        )


@dataclass(frozen=True, eq=False)
class Counts:
    """Sorted scores by group and outcome, from which any threshold's result can be looked up."""

    cells: tuple[tuple[Cell, ...], ...]  # by group, then outcome
    direction: int  # -1 when lower scores are better; the cells hold score x direction
    noise: EstimationNoise | None = None
    on_record: "Counts | None" = None  # where outcomes are assumed, the counts without them

    @classmethod
    def of(
        cls,
        scores: Floats,
        cells: Sequence[slice],
        *,
        weight: Ints | Floats | None = None,
        lent: Floats | None = None,
        lower_is_better: bool = False,
    ) -> "Counts":
        """Count rows that `cells` slices by group, then outcome. `scores` is changed in place."""
        if lower_is_better:
            np.negative(scores, out=scores)

        def count(cell: slice) -> Cell:
            own_weight = None if weight is None else weight[cell]
            return Cell.of(scores[cell], own_weight, None if lent is None else lent[cell])

        counted = in_parallel(count, cells, len(scores))
        by_group = [tuple(counted[at : at + OUTCOMES]) for at in range(0, len(counted), OUTCOMES)]
        return cls(tuple(by_group), -1 if lower_is_better else 1)

    def pooled_with(self, others: "Sequence[Counts]") -> "Counts":
        """Merge these counts with those of other folds."""
        by_group = zip(*(part.cells for part in (self, *others)), strict=True)
        recorded = [part.on_record for part in others if part.on_record]
        on_record = self.on_record and self.on_record.pooled_with(recorded)
        return Counts(tuple(map(_pooled, by_group)), self.direction, None, on_record)

    def ungrouped(self) -> "Counts":
        """Return the counts with everyone in one group."""
        return Counts((_pooled(self.cells),), self.direction)

    @cached_property
    def total(self) -> Floats:
        return np.array([[cell.applicants_from(0) for cell in cells] for cells in self.cells])

    @property
    def rows(self) -> int:
        return sum(len(cell.scores) for cells in self.cells for cell in cells)

    def at(self, thresholds: ArrayLike) -> Confusion:
        """Return the result of fixed thresholds. The last axis has one per group or one for all."""
        thresholds = np.atleast_1d(np.asarray(thresholds, float))
        thresholds = np.broadcast_to(thresholds, (*thresholds.shape[:-1], len(self.cells)))
        approved, lent = zip(
            *(self._approved(group, thresholds[..., group]) for group in range(len(self.cells))),
            strict=True,
        )
        amounts = None if lent[0] is None else np.stack(lent, axis=-2)
        on_record = self.on_record.at(thresholds) if self.on_record else None
        return Confusion(np.stack(approved, axis=-2), self.total, amounts, self.noise, on_record)

    def under(self, rules: Sequence[Rule]) -> Confusion:
        """Return the expected result of each rule, along the first axis."""
        most = max(len(steps) for rule in rules for steps in rule)
        padded = [
            [[*steps, *[(0.0, 0.0)] * (most - len(steps))] for steps in rule] for rule in rules
        ]
        thresholds, chances = np.array(padded).transpose(3, 2, 0, 1)
        return _mixed(self.at(thresholds), chances)

    def decide(self, rule: Rule) -> Confusion:
        return self.under([rule])[0]

    def _approved(self, group: int, thresholds: Floats) -> tuple[Floats, Floats | None]:
        """Return a group's approvals and amounts lent at each threshold, by outcome."""
        turned = thresholds * self.direction
        starts = [(cell, cell.scores.searchsorted(turned)) for cell in self.cells[group]]
        approved = np.empty((*turned.shape, OUTCOMES))
        for outcome, (cell, at) in enumerate(starts):
            approved[..., outcome] = cell.applicants_from(at)
        amounts = [cell.lent[at] for cell, at in starts if cell.lent is not None]
        return approved, np.stack(amounts, axis=-1) if amounts else None

    @cached(size=2)
    def curves(self, exact: bool = False) -> list[Curve]:
        """Return every group's curve. Past `EXACT_ROWS` thresholds are thinned, unless `exact`."""
        thin = not exact and self.rows > EXACT_ROWS

        def curve(group: int) -> Curve:
            cells = self.cells[group]
            scores = _thinned(cells) if thin else np.concatenate([cell.scores for cell in cells])
            # Ascending keys search fastest, so the order is turned round afterwards.
            thresholds = np.append(np.unique(scores), np.inf) * self.direction
            approved, lent = self._approved(group, thresholds)
            return Curve(thresholds[::-1], approved[::-1], None if lent is None else lent[::-1])

        return in_parallel(curve, range(len(self.cells)), self.rows)

    def quantiles(self, steps: int) -> Floats:
        """Return distinct scores at about even steps through all the applicants, ascending."""
        picks = [cell.quantiles(steps) for cells in self.cells for cell in cells]
        scores = np.unique(np.concatenate(picks)) * self.direction
        shares = self.at(scores[:, None]).overall_rate
        _, first = np.unique(np.floor(shares * steps), return_index=True)
        return np.sort(scores[first])

    def threshold_approving(self, share: float, group: int | None = None) -> float:
        """Find the threshold that comes nearest to approving `share` of a group, or of everyone."""
        groups = range(len(self.cells)) if group is None else [group]
        cells = [cell for at in groups for cell in self.cells[at] if len(cell.scores)]
        wanted = share * sum(cell.applicants_from(0) for cell in cells)

        def approvals(scores: Floats) -> Floats:
            by_cell = [cell.applicants_from(np.searchsorted(cell.scores, scores)) for cell in cells]
            return np.sum(by_cell, axis=0)

        # Trying every score would be slow, so try 64 in each cell and zoom in on the best stretch.
        nearby = []
        for cell in cells:
            scores = cell.scores
            while len(scores) > 64:
                step = -(-len(scores) // 64)
                last_over = max(int((approvals(scores[::step]) >= wanted).sum()) - 1, 0)
                scores = scores[last_over * step : (last_over + 1) * step + 1]
            nearby.append(scores)
        scores = np.append(np.unique(np.concatenate(nearby)), np.inf)
        return float(scores[np.abs(approvals(scores) - wanted).argmin()] * self.direction)

    def best_threshold(self, payoffs: Payoffs, by_amount: bool = False) -> float:
        """Find the single threshold for everyone that has the highest payoff."""
        (curve,) = self.ungrouped().curves()
        return float(curve.thresholds[curve.net_payoff(payoffs, by_amount).argmax()])

    def score_totals(self, thresholds: Floats) -> Floats:
        """Sum the scores of the approved whose outcome is known, by threshold and group.

        The last axis of `thresholds` has one for each group, or one for all.
        """

        def totals(cell: Cell, turned: Floats) -> Floats:
            from_each = np.append(np.cumsum((cell.weights() * cell.scores)[::-1])[::-1], 0)
            return from_each[np.searchsorted(cell.scores, turned)]

        turned = np.broadcast_to(thresholds * self.direction, (len(thresholds), len(self.cells)))
        by_group = [
            totals(cells[FAVORABLE], group_thresholds)
            + totals(cells[UNFAVORABLE], group_thresholds)
            for cells, group_thresholds in zip(self.cells, turned.T, strict=True)
        ]
        return np.column_stack(by_group) * self.direction

    @property
    def extremes(self) -> tuple[float, float]:
        """The lowest and the highest score."""
        ends = [cell.scores[[0, -1]] for cells in self.cells for cell in cells if len(cell.scores)]
        scores = np.concatenate(ends) * self.direction
        return float(scores.min()), float(scores.max())

    @cached()
    def auc(self) -> Floats:
        """Return each group's chance that a favorable applicant outscores an unfavorable one."""

        def area(cells: tuple[Cell, ...]) -> float:
            good, bad = cells[FAVORABLE], cells[UNFAVORABLE]
            above = good.applicants_from(np.searchsorted(good.scores, bad.scores, "right"))
            level = good.applicants_from(np.searchsorted(good.scores, bad.scores, "left"))
            pairs = good.applicants_from(0) * bad.applicants_from(0)
            return float(quotient((bad.weights() * (above + level)).sum() / 2, pairs))

        return np.array(in_parallel(area, self.cells, self.rows))

    @cached()
    def overall_auc(self) -> float:
        return float(self.ungrouped().auc()[0])


def _mixed(by_step: Confusion, chances: Floats) -> Confusion:
    """Add up the results at each step of some rules, each times the chance that it is used."""
    return replace(
        by_step,
        approved=(by_step.approved * chances[..., None]).sum(axis=0),
        lent=None if by_step.lent is None else (by_step.lent * chances[..., None]).sum(axis=0),
        on_record=by_step.on_record and _mixed(by_step.on_record, chances),
    )


def _pooled(parts: Sequence[tuple[Cell, ...]]) -> tuple[Cell, ...]:
    return tuple(map(Cell.pooled, zip(*parts, strict=True)))


def _thinned(cells: Sequence[Cell]) -> Floats:
    """Pick the scores to try as thresholds in a group that has too many to try them all."""
    picks = [cell.quantiles(THINNED_STEPS) for cell in cells]
    # Rates jump at a score that many applicants share, so the next score above it is kept too.
    ties = np.concatenate(
        [_tied_scores(cell, scores) for cell, scores in zip(cells, picks, strict=True)]
    )
    for cell in cells:
        following = np.searchsorted(cell.scores, ties, "right")
        picks.append(cell.scores[following[following < len(cell.scores)]])
    return np.concatenate(picks)


def _tied_scores(cell: Cell, picks: Floats) -> Floats:
    """Return those of the picked scores that many applicants may share."""
    if len(picks) == len(cell.scores):  # with weights, any one score can stand for many applicants
        return picks
    return np.unique(picks[1:][picks[1:] == picks[:-1]])
