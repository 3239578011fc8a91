"""Estimated groups, as a signed weight for each applicant and group.

Regress a result on the probabilities and on the group shares of the applicant's area, with no
intercept. A group's mean is its coefficient plus its mean of the area's terms. That is linear in
the result, so the weights behind it serve for any result. An applicant's weights add up to 1, and
a group's to its expected size. The shares and the probabilities are first tilted to suit the
applicants. docs/estimated-groups.md has the assumptions.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from fairness_core.base.arrays import Applicants, Bools, Floats, Ints, quotient
from fairness_core.measure.confusion import OUTCOMES
from fairness_core.measure.tilt import AreaPrior, Tilt, fit_tilt, row_blocks, tilted

LIKELY = 0.8  # the probability at which the usual shortcut assigns an applicant to a group
# A group is estimable if its effective size is this many members, and this share of its size.
# Below that share, the smallest flaw in the probabilities is magnified past any use.
FEWEST, _LEAST_SHARE = 10, 0.03
# Where the probabilities leave most members in doubt, a few large weights decide a small group.
_PLAIN_SHARE, _FEWEST_UNCERTAIN = 0.5, 100
_JITTER = 1e-9  # what the probabilities cannot tell apart then gets an effective size near 0


class _Replicates(NamedTuple):
    """The regression again, for each deviation of the groups' multipliers by a standard error."""

    factors: Floats  # on the multipliers, by replicate and group
    mixes: Floats  # by replicate, group and term; times a row's terms, they give its weights


@dataclass(frozen=True, eq=False)
class Membership:
    """Each row's probability of being in each estimated group, and the weights that follow.

    Arrays end in the row, and each row stands for its `applicants`.
    """

    probabilities: Floats  # by group
    place: Floats  # by term; none without a ZIP code
    prior: AreaPrior | None  # behind the probabilities, unless they came ready-made
    applicants: Floats
    weights: Floats  # by group
    effective: Floats  # by group, how many known members would give as precise a mean
    estimable: Bools
    replicates: _Replicates
    is_selected: bool = False  # whether the weights are those of a larger book

    @classmethod
    def fitted(
        cls, probabilities: Floats, prior: AreaPrior, weight: Applicants | None
    ) -> "Membership":
        """Tilt the probabilities, and the `prior` that they came from, to suit these rows."""
        applicants = _applicants(probabilities.shape[1], weight)
        tilt = fit_tilt(probabilities, prior, applicants)
        prior = replace(prior, shares=tilted(prior.shares, tilt.multipliers))
        place = place_terms(prior.shares, prior.area)
        return cls._of(tilted(probabilities, tilt.multipliers), place, prior, applicants, tilt)

    @classmethod
    def ready_made(
        cls, probabilities: Floats, place: Floats, weight: Applicants | None
    ) -> "Membership":
        """Take the probabilities as they are. With no prior to go by, their tilt stays unknown."""
        groups, rows = probabilities.shape
        return cls._of(probabilities, place, None, _applicants(rows, weight), Tilt.unknown(groups))

    @classmethod
    def _of(
        cls,
        probabilities: Floats,
        place: Floats,
        prior: AreaPrior | None,
        applicants: Floats,
        tilt: Tilt,
    ) -> "Membership":
        """Solve for the weights and their replicates, from probabilities already tilted."""
        sizes, factors = probabilities @ applicants, tilt.deviations()
        terms, groups = np.vstack([probabilities, place]), len(probabilities)
        every = np.vstack([np.ones(groups), factors])
        products = np.zeros((len(every), len(terms), len(terms)))
        for rows in row_blocks(len(applicants)):
            block_terms = _tilted_terms(probabilities[:, rows], place[:, rows], every, bool(prior))
            products += (block_terms * applicants[rows]) @ block_terms.mT
        mixes = _mixes(products, groups)
        # A replicate keeps each group's size, so that only its rates move.
        scales = np.nan_to_num(quotient(sizes, products[1:, :groups, :groups].sum(axis=1)))
        weights, replicates = mixes[0] @ terms, _Replicates(factors, mixes[1:] * scales[..., None])
        effective = _effective(sizes, weights, applicants)
        estimable = _is_estimable(effective, sizes)
        return cls(
            probabilities, place, prior, applicants, weights, effective, estimable, replicates
        )

    def take(self, rows: Ints, weight: Applicants | None) -> "Membership":
        """Keep these rows with the same weights, so that parts add up to the whole."""
        applicants = _applicants(len(rows), weight)
        return replace(
            self,
            probabilities=self.probabilities.take(rows, axis=1),
            place=self.place.take(rows, axis=1),
            prior=self.prior and self.prior.take(rows),
            applicants=applicants,
            weights=self.weights.take(rows, axis=1),
            effective=self.effective * (applicants.sum() / self.applicants.sum()),
        )

    def selected(self, rows: Ints, weight: Applicants | None) -> "Membership":
        """Return the membership of rows that a result chose, such as the loans that were made.

        The probabilities suit all applicants and not these, since the result may follow race. So
        they are fitted afresh. Ready-made ones cannot be, and keep the weights of the whole book.
        """
        if self.prior:
            return self.among(rows, weight)
        subset = self.take(rows, weight)
        effective = _effective(subset.sizes, subset.weights, subset.applicants)
        estimable = self.estimable & _is_estimable(effective, subset.sizes)
        return replace(subset, effective=effective, estimable=estimable, is_selected=True)

    def among(self, rows: Ints, weight: Applicants | None) -> "Membership":
        """Fit and weight these rows afresh, since their areas and their mix may be their own."""
        probabilities = self.probabilities.take(rows, axis=1)
        if self.prior:
            return Membership.fitted(probabilities, self.prior.take(rows), weight)
        if self.is_selected:
            return self.selected(rows, weight)
        return Membership.ready_made(probabilities, self.place.take(rows, axis=1), weight)

    def replicate_weights(self, rows: Ints | slice) -> Floats:
        """Return a block of rows' weights under each deviation of the tilt, by replicate and group.

        The changes that they make to an estimate, squared and summed, are the variance that the
        tilt adds to it.
        """
        factors, mixes = self.replicates
        probabilities, place = self.probabilities[:, rows], self.place[:, rows]
        return mixes @ _tilted_terms(probabilities, place, factors, bool(self.prior))

    @property
    def is_ready_made(self) -> bool:
        """Whether the probabilities came from the file, and so are not fitted to its applicants."""
        return self.prior is None

    @property
    def sizes(self) -> Floats:
        """The expected number in each group."""
        return (self.weights @ self.applicants).clip(0)

    @property
    def effective_size(self) -> Floats:
        """The effective size, or 0 where it would be mostly guesswork to judge the group."""
        is_plain = self.effective >= _PLAIN_SHARE * self.sizes
        return self.effective * (
            self.estimable & (is_plain | (self.effective >= _FEWEST_UNCERTAIN))
        )

    @property
    def known(self) -> Floats:
        """1 for each estimable group and NaN for the rest, to multiply results by."""
        return np.where(self.estimable, 1, np.nan)

    def means(self, values: Floats | Bools) -> tuple[Floats, Floats]:
        """Estimate each group's mean of these values, and the covariance of the means.

        The covariance includes not knowing who is in which group, or how often each group applies.
        """
        sizes, totals = self.sizes * self.known, self.applicants * values
        means = quotient(self.weights @ totals, sizes)
        centers = np.nan_to_num(means)
        influence = self.weights * (values - centers[:, None])
        shifts = np.zeros((len(self.replicates.factors), len(means)))
        for rows in row_blocks(len(values)):
            weights = self.replicate_weights(rows)
            shifts += weights @ totals[rows] - centers * (weights @ self.applicants[rows])
        products = (influence * self.applicants) @ influence.T + shifts.T @ shifts
        return means, quotient(products, np.outer(sizes, sizes))

    @property
    def _is_likely(self) -> Bools:
        return self.probabilities >= LIKELY - 1e-9

    def likely_sizes(self) -> Floats:
        """Count the applicants whose probability of being in each group is `LIKELY` or more."""
        return self._is_likely @ self.applicants

    def usual_means(self, values: Floats | Bools) -> tuple[Floats, Floats]:
        """Return each group's mean by the two usual shortcuts.

        The first weights by the probabilities. The second counts only those at `LIKELY` or more.
        """
        both = self.probabilities, self._is_likely
        weighted, likely = (
            quotient(weights @ (self.applicants * values), weights @ self.applicants)
            for weights in both
        )
        return weighted, likely


def place_terms(shares: Floats, area: Ints) -> Floats:
    """Return the regression's terms for each row's area, by term and row.

    They are the area's group shares, with the first replaced by whether the area is unknown.
    """
    terms = shares.copy()
    terms[0] = np.arange(terms.shape[1]) == terms.shape[1] - 1
    return terms.take(area, axis=1)


def _applicants(rows: int, weight: Applicants | None) -> Floats:
    return np.ones(rows) if weight is None else weight.astype(float)


def _tilted_terms(
    probabilities: Floats, place: Floats, factors: Floats, tilts_place: bool
) -> Floats:
    """Return the regression's terms after each further tilt, by tilt, term and row."""
    groups = len(probabilities)
    terms = np.empty((len(factors), groups + len(place), probabilities.shape[1]))
    terms[:, :groups], terms[:, groups:] = tilted(probabilities, factors), place
    if tilts_place:
        shares = np.vstack([1 - place[1:].sum(axis=0), place[1:]])
        terms[:, groups + 1 :] = tilted(shares, factors)[:, 1:]
    return terms


def _mixes(products: Floats, groups: int) -> Floats:
    """Solve regressions for each group's total, from the sums of products of their terms."""
    totals = products[..., :groups].copy()
    # The probabilities are the first terms and add up to 1, so this puts the sizes on a diagonal.
    totals[:, :groups] = totals[:, :groups].sum(axis=1, keepdims=True) * np.eye(groups)
    return np.linalg.solve(products + _JITTER * np.eye(products.shape[1]), totals).astype(float).mT


def _effective(sizes: Floats, weights: Floats, applicants: Floats) -> Floats:
    return np.nan_to_num(quotient(sizes**2, weights**2 @ applicants)).round(4)


def _is_estimable(effective: Floats, sizes: Floats) -> Bools:
    return effective >= np.maximum(FEWEST, _LEAST_SHARE * sizes)


def errors_against(covariance: Floats, reference: int, ratios: Floats | float = 1.0) -> Floats:
    """Return the standard error of each group's mean less `ratios` times the reference's."""
    variances, shared = np.diagonal(covariance, axis1=-2, axis2=-1), covariance[..., reference]
    return np.sqrt(
        (variances - 2 * ratios * shared + ratios**2 * variances[..., [reference]]).clip(0)
    )


def products_by_outcome(weights: Floats, applicants: Floats, outcome: Ints) -> Floats:
    """Sum the product of each two groups' weights over the applicants with each outcome."""
    rows_by_outcome = (
        np.flatnonzero((outcome == code) & (applicants > 0)) for code in range(OUTCOMES)
    )
    parts = ((weights.take(rows, axis=1), applicants[rows]) for rows in rows_by_outcome)
    return np.array([(row_weights * times) @ row_weights.T for row_weights, times in parts])
