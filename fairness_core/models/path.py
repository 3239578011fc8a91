"""A penalized linear model along a path of lambdas.

The problem is not convex, so each fit starts between its neighbors on the path and must beat every
other fit on it, and the constant model, at its own lambda.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from fairness_core.base.arrays import Floats
from fairness_core.base.caching import cached
from fairness_core.base.progress import progress
from fairness_core.models.blas import one_blas_thread
from fairness_core.models.objective import Point
from fairness_core.models.solver import Solver

PATH_LENGTH = 25
_CLOSED_GAP = 1e-7
_UNSEEN_GAP = 1e-4  # between two fits this close, a third would show nothing new
_NEGLIGIBLE_SHARE = 0.01  # of the unpenalized gap; closing this last part can flatten the model
LARGEST_PENALTY = 64.0
_FLAT_LOG_ODDS = 1e-4


@dataclass(frozen=True, eq=False)
class Fit:
    """The model that was fitted at one lambda."""

    penalty: float
    point: Point
    converged: bool

    @property
    def objective(self) -> float:
        return float(self.point.value(self.penalty))

    @property
    def flat(self) -> bool:
        """Whether every applicant gets the same score."""
        return not self.point.coefficients[1:].any()


Fits = dict[float, Fit]


class PenaltyPath:
    """A linear model's fits at any lambda, each started from its neighbors on a path.

    A fit depends only on its lambda, never on which others were asked for before it.
    """

    def __init__(
        self,
        solver: Solver,
        length: int = PATH_LENGTH,
        given: Callable[[], list[float]] | None = None,
    ) -> None:
        """Set up a path of about `length` lambdas, or else of those that `given` lists."""
        self.solver, self._length, self._given = solver, length, given

    @cached(size=256)
    def fit(self, penalty: float) -> Fit:
        """Return the fit at this lambda, whether or not it is on the path."""
        if penalty == 0:
            return Fit(0.0, self.solver.unpenalized, self.solver.converged)
        fits = self.fits()
        with one_blas_thread():
            # A start far from the answer can end in a worse optimum.
            while penalty > 2 * max(fits) > 0:
                fits = {**fits, 2 * max(fits): self._fit_among(2 * max(fits), fits)}
            return fits.get(penalty) or self._fit_among(penalty, fits)

    @cached()
    def fits(self) -> Fits:
        """Fit the path: round lambdas, placed where the model changes, until the gap closes."""
        fits = {0.0: self.fit(0)}
        with one_blas_thread():
            while (penalty := self._next_penalty(fits)) is not None:
                progress("Fitting models along lambda", len(fits) / self._length)
                fits = _up_to_closure({**fits, penalty: self._fit_among(penalty, fits)})
            # A later fit may have found a better optimum.
            for penalty, fit in list(fits.items())[1:]:
                if self._is_beaten(fit.point, penalty, fits):
                    fits[penalty] = self._fit_among(penalty, fits)
        return _up_to_closure(fits)

    def _next_penalty(self, fits: Fits) -> float | None:
        """Choose the next lambda to fit, or return None if the path is complete."""
        last = max(fits)
        if self._given:
            later = (penalty for penalty in self._given() if last < penalty <= _closure(fits))
            return next(later, None)
        if last < min(_closure(fits), LARGEST_PENALTY):
            return max(2 * last, 1.0)
        # Add a lambda between the neighbors that differ most, in lambda times the gap P.
        bends = {
            middle: (high - low) * (fits[low].point.gap - fits[high].point.gap)
            for low, high in pairwise(fits)
            if low < (middle := _round_between(low, high)) < high
            and fits[low].point.gap - fits[high].point.gap > _UNSEEN_GAP
        }
        if len(fits) >= self._length or not bends:
            return None
        return max(bends, key=lambda middle: bends[middle])

    def _fit_among(self, penalty: float, fits: Fits) -> Fit:
        """Fit at one lambda, from between the known `fits`, and again from any that does better."""
        last, solver = fits[max(fits)], self.solver
        if penalty > last.penalty and last.point.gap <= _CLOSED_GAP:
            # A closed gap costs nothing, however large lambda makes its rounding error.
            return Fit(penalty, replace(last.point, means=0 * last.point.means), last.converged)
        nearest = fits[min(fits, key=lambda known: abs(known - penalty))]
        point, converged = solver.minimize(penalty, _interpolated(penalty, fits), nearest.point)
        if self._is_beaten(point, penalty, fits):
            best = self._best_known(penalty, fits)
            point, converged = solver.minimize(penalty, best.coefficients, best)
        is_flat = solver.distance(point, solver.constant) < _FLAT_LOG_ODDS
        return Fit(penalty, solver.constant if is_flat else point, converged)

    def _best_known(self, penalty: float, fits: Fits) -> Point:
        points = [self.solver.constant, *(fit.point for fit in fits.values())]
        return min(points, key=lambda point: point.value(penalty))

    def _is_beaten(self, point: Point, penalty: float, fits: Fits) -> bool:
        best = self._best_known(penalty, fits)
        return best.value(penalty) < point.value(penalty) - min(100 * self.solver.tolerance, 1e-6)


def _interpolated(penalty: float, fits: Fits) -> Floats:
    path = np.array([fit.point.coefficients for fit in fits.values()])
    return np.array([np.interp(penalty, list(fits), term) for term in path.T])


def _closure(fits: Fits) -> float:
    """Return the first lambda at which the gap is as good as closed, or else infinity."""
    enough = max(_NEGLIGIBLE_SHARE * fits[0].point.gap, _CLOSED_GAP)
    return min(
        (penalty for penalty, fit in fits.items() if fit.point.gap <= enough), default=np.inf
    )


def _up_to_closure(fits: Fits) -> Fits:
    return {penalty: fits[penalty] for penalty in sorted(fits) if penalty <= _closure(fits)}


def _round_between(low: float, high: float) -> float:
    """Return a number near the middle with as few digits as will do, and at most three."""
    middle = (low + high) / 2
    near = (float(f"{middle:.{digits}g}") for digits in (1, 2, 3))
    return next((rounded for rounded in near if abs(rounded - middle) <= (high - low) / 5), low)
