"""Estimated groups, as a signed weight for each applicant and group.

Regress a result on the probabilities and on the group shares of the applicant's area, with no
intercept. A group's mean is its coefficient plus its mean of the area's terms. That is linear in
the result, so the weights behind it serve for any result. An applicant's weights add up to 1, and
a group's to its expected size. docs/estimated-groups.md has the assumptions.
"""

from dataclasses import dataclass, replace

import numpy as np

from fairness_core.base.arrays import Bools, Floats, Ints, quotient
from fairness_core.measure.confusion import OUTCOMES

LIKELY = 0.8  # the probability at which the usual shortcut assigns an applicant to a group
# A group is estimable if its estimate is worth this many known members, and this share of its own.
# Below that share, the smallest flaw in the probabilities is magnified past any use.
FEWEST, _LEAST_SHARE = 10, 0.03
# Where the probabilities leave most members in doubt, a few large weights decide a small group.
_PLAIN_SHARE, _FEWEST_BLURRED = 0.5, 100
_JITTER = 1e-9  # what the probabilities cannot tell apart then gets an effective size near 0


@dataclass(frozen=True, eq=False)
class Membership:
    """Arrays end in the row, and each row stands for its `applicants`."""

    probabilities: Floats  # by group
    place: Floats  # by term; none without a ZIP code
    applicants: Floats
    weights: Floats  # by group
    effective: Floats  # by group, how many known members would give as precise a mean
    estimable: Bools

    @classmethod
    def of(cls, probabilities: Floats, place: Floats, weight: Ints | None) -> "Membership":
        terms = np.vstack([probabilities, place])
        applicants = np.ones(terms.shape[1]) if weight is None else weight.astype(float)
        products = (terms if weight is None else terms * applicants) @ terms.T
        groups, sizes = len(probabilities), probabilities @ applicants
        totals = np.hstack([np.diag(sizes), products[:groups, groups:]])
        mix = np.linalg.solve(products + _JITTER * np.eye(len(terms)), totals.T).T
        effective = np.nan_to_num(quotient(sizes**2, (mix * totals).sum(axis=1))).round(4)
        estimable = _is_estimable(effective, sizes)
        return cls(probabilities, place, applicants, mix @ terms, effective, estimable)

    def take(self, rows: Ints, weight: Ints | None) -> "Membership":
        """With the same weights, so that parts add up to the whole."""
        applicants = np.ones(len(rows)) if weight is None else weight.astype(float)
        return replace(
            self,
            probabilities=self.probabilities.take(rows, axis=1),
            place=self.place.take(rows, axis=1),
            applicants=applicants,
            weights=self.weights.take(rows, axis=1),
            effective=self.effective * (applicants.sum() / self.applicants.sum()),
        )

    def selected(self, rows: Ints, weight: Ints | None) -> "Membership":
        """Rows that a result chose, such as the loans that were made.

        The probabilities suit all applicants and not these, since the result may follow race. So
        the weights stay those of the whole book.
        """
        own = self.take(rows, weight)
        sizes = (own.weights @ own.applicants).clip(0)
        effective = np.nan_to_num(quotient(sizes**2, own.weights**2 @ own.applicants)).round(4)
        estimable = self.estimable & _is_estimable(effective, sizes)
        return replace(own, effective=effective, estimable=estimable)

    def among(self, rows: Ints, weight: Ints | None) -> "Membership":
        """With weights of their own, as rows that may come from other areas need."""
        return Membership.of(self.probabilities[:, rows], self.place[:, rows], weight)

    @property
    def worth_as_known(self) -> Floats:
        """The effective size, or 0 where it would be mostly guesswork to judge the group."""
        is_plain = self.effective >= _PLAIN_SHARE * (self.weights @ self.applicants)
        return self.effective * (self.estimable & (is_plain | (self.effective >= _FEWEST_BLURRED)))

    @property
    def known(self) -> Floats:
        """1 for each estimable group and NaN for the rest, to multiply results by."""
        return np.where(self.estimable, 1, np.nan)

    def means(self, values: Floats | Bools) -> tuple[Floats, Floats]:
        """Each group's mean, and their covariance, which includes not knowing who is in which."""
        sizes = self.weights @ self.applicants
        means = quotient(self.weights @ (self.applicants * values), sizes * self.known)
        influence = self.weights * (values - np.nan_to_num(means)[:, None])
        products = (influence * self.applicants) @ influence.T
        return means, quotient(products, np.outer(sizes * self.known, sizes * self.known))

    @property
    def _is_likely(self) -> Bools:
        return self.probabilities >= LIKELY - 1e-9

    def likely_sizes(self) -> Floats:
        return self._is_likely @ self.applicants

    def usual_means(self, values: Floats | Bools) -> tuple[Floats, Floats]:
        """Weighting by the probabilities, and counting only those at `LIKELY` or more."""
        both = self.probabilities, self._is_likely
        weighted, likely = (
            quotient(one @ (self.applicants * values), one @ self.applicants) for one in both
        )
        return weighted, likely


def _is_estimable(effective: Floats, sizes: Floats) -> Bools:
    return effective >= np.maximum(FEWEST, _LEAST_SHARE * sizes)


def errors_against(covariance: Floats, reference: int, ratios: Floats | float = 1.0) -> Floats:
    """The standard error of each group's mean less `ratios` times the reference's."""
    own, shared = np.diagonal(covariance, axis1=-2, axis2=-1), covariance[..., reference]
    return np.sqrt((own - 2 * ratios * shared + ratios**2 * own[..., [reference]]).clip(0))


def products_by_outcome(weights: Floats, applicants: Floats, outcome: Ints) -> Floats:
    """As `Blur.products`."""
    each = (np.flatnonzero((outcome == one) & (applicants > 0)) for one in range(OUTCOMES))
    parts = ((weights.take(rows, axis=1), applicants[rows]) for rows in each)
    return np.array([(own * times) @ own.T for own, times in parts])
