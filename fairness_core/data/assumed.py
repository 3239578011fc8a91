"""Outcomes that are assumed for applicants who have none, such as those whom the lender denied.

Such an applicant is divided in two: a part that repays and a part that defaults, weighted by the
chance of each. Everything that counts or learns from outcomes then covers all the applicants.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fairness_core.base.arrays import Bools, Floats, Ints
from fairness_core.base.caching import cached
from fairness_core.data.cohort import Cohort
from fairness_core.data.samples import Sample
from fairness_core.measure.confusion import FAVORABLE, OUTCOMES, UNFAVORABLE, UNKNOWN

# Chances are multiples of this, which floats add exactly. So counts of approvals stay whole.
_GRAIN = 2.0**-20


@dataclass(frozen=True, eq=False)
class DefaultOdds:
    """The odds of default that a model of the loans on record gives each row of the file."""

    odds: Floats  # a row that is not in use has those of the typical one
    is_denied: Bools
    features: list[str]  # of that model

    def chances(self, file_rows: Ints, denied_risk: float | Floats) -> Floats:
        """Return these rows' chances of default, with the denied's odds times `denied_risk`."""
        odds = self.odds[file_rows] * np.where(self.is_denied[file_rows], denied_risk, 1)
        return np.round(odds / (1 + odds) / _GRAIN) * _GRAIN


class Completed(NamedTuple):
    """A sample in which everyone has an outcome, and where its rows were in the one on record."""

    sample: Sample
    positions: Ints


@dataclass(frozen=True, eq=False)
class AssumedOutcomes:
    """A cohort's missing outcomes, filled in at one denied risk."""

    cohort: Cohort
    default_odds: DefaultOdds
    denied_risk: float

    @cached(size=16)
    def completed(self, sample: Sample) -> Completed:
        """Divide each of a sample's rows that has no outcome between the two outcomes."""
        outcome = sample.cell % OUTCOMES
        at, assumed, share = self._divided(outcome, self.cohort.file_rows[sample.rows])
        cell = sample.cell[at] - outcome[at] + assumed
        order = np.argsort(cell, kind="stable")
        bounds, at = np.searchsorted(cell[order], np.arange(len(sample.bounds))), at[order]
        weight = sample.applicants[at] * share[order]
        return Completed(Sample.of_rows(self.cohort, sample.rows[at], bounds, weight), at)

    def completed_cohort(self, cohort: Cohort) -> tuple[Cohort, Ints]:
        """Do the same for some applicants of this file, and return each new row's old position."""
        at, assumed, share = self._divided(cohort.outcome, cohort.file_rows)
        return cohort.subset(at, cohort.applicants[at] * share).with_outcomes(assumed), at

    def _divided(self, outcome: Ints, file_rows: Ints) -> tuple[Ints, Ints, Floats]:
        """Return each part's row, its outcome, and its share of that row."""
        whole, divided = np.flatnonzero(outcome != UNKNOWN), np.flatnonzero(outcome == UNKNOWN)
        defaults = self.default_odds.chances(file_rows[divided], self.denied_risk)
        assumed = np.repeat(np.array([UNFAVORABLE, FAVORABLE], outcome.dtype), len(divided))
        return (
            np.concatenate([whole, divided, divided]),
            np.concatenate([outcome[whole], assumed]),
            np.concatenate([np.ones(len(whole)), defaults, 1 - defaults]),
        )
