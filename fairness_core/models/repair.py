"""The scale on which a correction is added to the lender's score."""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from fairness_core.base.arrays import Floats, Ints

SHARPNESS = 6.0  # a smoothed decision is the logistic function of this times the margin
_NEARLY = 1e-9
_LEAST_SLOPE = 0.01  # so that recalibrating keeps the order
_MIDDLE = (0.01, 0.99)


@dataclass(frozen=True)
class Repair:
    """The scale on which the lender's score is corrected.

    Margins and corrections are in standard deviations of the score, and higher is better. A
    probability is corrected in its log-odds, and then recalibrated by a `slope` and a `shift`.
    """

    cutoff: float
    unit: float  # the standard deviation, negative when lower scores are better
    is_probability: bool
    slope: float = 1.0
    shift: float = 0.0

    @classmethod
    def learn(
        cls, scores: Floats, weight: Ints | None, cutoff: float, lower_is_better: bool
    ) -> "Repair":
        """Measure the scores' standard deviation, in log-odds if they are probabilities."""
        is_probability = are_probabilities(scores)
        values = on_scale(scores, is_probability)
        values = values.clip(*np.quantile(values, _MIDDLE))  # a few far cells must not set the unit
        variance = np.average((values - np.average(values, weights=weight)) ** 2, weights=weight)
        unit = float(np.sqrt(variance)) or 1.0
        return cls(cutoff, -unit if lower_is_better else unit, is_probability)

    def margins(self, scores: Floats) -> Floats:
        cutoff = on_scale(np.array(self.cutoff), self.is_probability)
        return (on_scale(scores, self.is_probability) - cutoff) / self.unit

    def corrected(self, scores: Floats, corrections: Floats) -> Floats:
        moved = self._moved(scores, corrections)
        return (
            scipy.special.expit(self.slope * moved + self.shift) if self.is_probability else moved
        )

    def before_recalibration(self, threshold: float) -> float:
        """Return the corrected probability that is recalibrated to this one."""
        if not 0 < threshold < 1:
            return threshold
        return float(
            scipy.special.expit((scipy.special.logit(threshold) - self.shift) / self.slope)
        )

    def _moved(self, scores: Floats, corrections: Floats) -> Floats:
        return on_scale(scores, self.is_probability) + self.unit * corrections

    def recalibrated(self, scores: Floats, corrections: Floats, weight: Floats) -> "Repair":
        """Fit the slope and shift with which corrected probabilities best predict the lender's.

        This is Platt's scaling. It changes no ranking, and keeps the mean probability as it was.
        """
        moved, weight = self._moved(scores, corrections), weight / weight.sum()
        terms = np.array([moved, np.ones(len(moved))])

        def loss(line: Floats) -> tuple[float, Floats]:
            log_odds = line @ terms
            misses = scipy.special.expit(log_odds) - scores
            return weight @ (np.logaddexp(0, log_odds) - scores * log_odds), terms @ (
                weight * misses
            )

        bounds = [(_LEAST_SLOPE, None), (None, None)]
        slope, shift = scipy.optimize.minimize(loss, [1.0, 0.0], jac=True, bounds=bounds).x
        return replace(self, slope=round(float(slope), 6), shift=round(float(shift), 6))


def are_probabilities(scores: Floats) -> bool:
    return bool(((scores >= 0) & (scores <= 1)).all())


def on_scale(scores: Floats, is_probability: bool) -> Floats:
    """Return probabilities as log-odds, and any other scores as they are."""
    return scipy.special.logit(scores.clip(_NEARLY, 1 - _NEARLY)) if is_probability else scores
