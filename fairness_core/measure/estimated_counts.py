"""Counts for estimated groups, in which every group holds every score, with its own weights."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from fairness_core.base.arrays import Applicants, Floats
from fairness_core.measure.confusion import EstimationNoise
from fairness_core.measure.counts import Cell, Counts


@dataclass(frozen=True, eq=False)
class EstimatedCounts(Counts):
    """Counts in which each applicant has a signed weight in every estimated group.

    Signed weights cannot be searched, so questions about all applicants go to `everyone`, which is
    counted plainly.
    """

    everyone: Counts = field(kw_only=True)

    @classmethod
    def by_weights(
        cls,
        scores: Floats,
        outcomes: Sequence[slice],
        weights: Floats,
        noise: EstimationNoise,
        *,
        weight: Applicants | None,
        lent: Floats | None,
        lower_is_better: bool,
    ) -> "EstimatedCounts":
        """Count rows that `outcomes` slices by outcome, with `weights` by group and row."""
        direction, by_outcome = -1 if lower_is_better else 1, []
        for rows in outcomes:
            order = np.argsort(direction * scores[rows]) + rows.start
            ascending = direction * scores[order]
            applicants, amounts = (
                None if values is None else values[order] for values in (weight, lent)
            )
            by_outcome.append(
                [
                    Cell.in_order(ascending, applicants, amounts),
                    *(
                        Cell.in_order(
                            ascending,
                            in_group if applicants is None else in_group * applicants,
                            None if amounts is None else in_group * amounts,
                        )
                        for in_group in weights.take(order, axis=1)
                    ),
                ]
            )
        everyone, *groups = zip(*by_outcome, strict=True)
        return cls(tuple(groups), direction, noise, everyone=Counts((everyone,), direction))

    def pooled_with(self, others: Sequence[Counts]) -> "EstimatedCounts":
        pooled = super().pooled_with(others)
        return EstimatedCounts(
            pooled.cells,
            self.direction,
            EstimationNoise.summed([fold.noise for fold in (self, *others)]),
            pooled.on_record,
            everyone=self.everyone.pooled_with([fold.ungrouped() for fold in others]),
        )

    def ungrouped(self) -> Counts:
        return self.everyone

    def quantiles(self, steps: int) -> Floats:
        return self.everyone.quantiles(steps)

    def threshold_approving(self, share: float, group: int | None = None) -> float:
        assert group is None
        return self.everyone.threshold_approving(share)

    def auc(self) -> Floats:
        assert self.noise
        return np.where(self.noise.estimable, super().auc().clip(0, 1), np.nan)
