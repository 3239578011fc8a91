"""Individual fairness (Dwork et al. 2012): are similar applicants treated alike?"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from fairness_core.base.arrays import Floats, Ints, quotient
from fairness_core.base.caching import cached
from fairness_core.base.errors import InputError
from fairness_core.base.progress import progress
from fairness_core.data.cohort import Cohort
from fairness_core.evaluation.study import Study
from fairness_core.files.sheet_rows import SheetRows, sheet_rows
from fairness_core.files.values import Categories, Feature
from fairness_core.inspection.feature_choice import load_features
from fairness_core.inspection.odd_values import odd_values
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.audit import audit_choices
from fairness_core.questions.audit.disparity.result import Audit
from fairness_core.scenario import Subject

SAMPLED_APPLICANTS = 10_000
NEIGHBORS = 5
_PAIRS_SHOWN = 10


@dataclass(frozen=True, eq=False)
class Neighborhood:
    """A seeded sample of the applicants, one a row, and the nearest neighbors of each."""

    cohort: Cohort
    approved: Floats
    features: list[Feature]
    points: Floats
    neighbors: Ints
    distances: Floats
    audit: Audit  # what was sampled
    sheet: SheetRows
    lenders_score: Feature | None

    def consistency(self) -> pd.DataFrame:
        """Tabulate how often a neighbor gets the same decision, by group and for everyone."""
        agreement = 1 - np.abs(self.approved[:, None] - self.approved[self.neighbors]).mean(axis=1)
        everyone = np.zeros(len(agreement), np.int8)
        size, agreed = (self.cohort.tally(everyone, 1, values)[0] for values in (None, agreement))
        size, agreed = np.append(size, size.sum()), np.append(agreed, agreed.sum())
        names = [*self.cohort.titles, "Everyone"]
        return pd.DataFrame({"group": names, "n": size, "consistency": quotient(agreed, size)})

    def violations(self, bound: float) -> tuple[pd.DataFrame, float]:
        """Find the neighbors whose scores differ by more than `bound` times their distance.

        Return the pairs that exceed it most, and the share of all pairs that exceed it.
        """
        assert self.cohort.score is not None
        scores = self.cohort.score
        if scores.min() < 0 or scores.max() > 1:
            scores = (scores - scores.min()) / (np.ptp(scores) or 1)
        first = np.repeat(np.arange(len(scores)), self.neighbors.shape[1])
        pairs = self._pairs(first, self.neighbors.ravel(), self.distances.ravel())
        pairs["difference"] = np.abs(scores[pairs["first"]] - scores[pairs["second"]])
        pairs["excess"] = pairs["difference"] - bound * pairs["distance"]
        over = pairs[pairs["excess"] > 1e-12]
        return over.nlargest(_PAIRS_SHOWN, "excess"), len(over) / len(pairs)

    @cached()
    def look_alikes(self) -> pd.DataFrame:
        """Return the closest pairs of a denied applicant and an approved one from another group."""
        group = self.cohort.require_recorded("Look-alikes").codes
        is_approved, pairs = self.approved >= 0.5, []
        for denied_group in np.unique(group):
            denied = np.flatnonzero((group == denied_group) & ~is_approved)
            others = np.flatnonzero((group != denied_group) & is_approved)
            if len(denied) and len(others):
                distances, nearest = _neighbor_search(self.points[others], 1).kneighbors(
                    self.points[denied]
                )
                pairs.append(self._pairs(denied, others[nearest[:, 0]], distances[:, 0]))
        return pd.concat(pairs).nsmallest(_PAIRS_SHOWN, "distance") if pairs else pd.DataFrame()

    def _pairs(self, first: Ints, second: Ints, distances: Floats) -> pd.DataFrame:
        """Tabulate pairs of applicants, keeping each pair of the file's rows only once."""
        rows = np.sort(self.cohort.file_rows[np.column_stack([first, second])], axis=1)
        _, kept = np.unique(rows, axis=0, return_index=True)
        return (
            pd.DataFrame({"first": first, "second": second, "distance": distances})
            .iloc[kept]
            .reset_index(drop=True)
        )

    def row_name(self, at: int) -> str:
        return self.sheet.name(self.cohort.file_rows[at])


@cached(size=2)
def neighborhood(audit: Audit, study: Study, names: tuple[str, ...]) -> Neighborhood:
    """Sample the applicants, and find each one's nearest neighbors on the named features.

    Distance counts a number in standard deviations, and a different category as 1.
    """
    if not names or audit.cohort.size < 2:
        raise InputError("Choose at least one feature that makes two applicants similar.")
    progress("Finding each applicant's neighbors", 0.4)
    rows = _sample_applicants(audit.cohort)
    cohort, score = audit.cohort.subset(rows, None), study.roles.score
    features = load_features(study.table, study.roles.outcome, cohort, list(names))
    points = np.column_stack([_coordinates(feature) for feature in features])
    distances, neighbors = _neighbor_search(points, min(NEIGHBORS, len(rows) - 1)).kneighbors()
    return Neighborhood(
        cohort,
        audit.approved[rows].astype(float),
        features,
        points,
        neighbors,
        distances,
        audit,
        sheet_rows(study.table),
        study.table.column(score.column).numbers().take(cohort.rows) if score else None,
    )


def _sample_applicants(cohort: Cohort) -> Ints:
    """Return the rows of a seeded sample of the applicants.

    They are in random order, so that ties among neighbors do not favor an applicant's own group.
    """
    drawn = np.random.default_rng(0).choice(
        cohort.size, min(cohort.size, SAMPLED_APPLICANTS), replace=False
    )
    return (
        drawn
        if cohort.weight is None
        else np.searchsorted(np.cumsum(cohort.weight), drawn, "right")
    )


def _coordinates(feature: Feature) -> Floats:
    """Turn a feature into columns for measuring distance: standardized, or one per category."""
    if isinstance(feature, Categories):
        return (feature.codes[:, None] == np.unique(feature.codes)) / np.sqrt(2)
    values = odd_values(feature.values).blanked(feature.values)
    blank = np.isnan(values)
    if blank.all():
        return np.zeros((len(blank), 1))
    standard = (values - np.nanmean(values)) / (np.nanstd(values) or 1)
    return np.column_stack([np.nan_to_num(standard), blank] if blank.any() else [standard])


def _neighbor_search(points: Floats, count: int) -> Any:
    from sklearn.neighbors import NearestNeighbors  # slow to import

    return NearestNeighbors(n_neighbors=count).fit(points)


def matched_on(analysis: Analysis) -> list[str]:
    """Return what can make two applicants similar: the lender's score, and the features."""
    study, score = analysis.study, analysis.study.roles.score
    features = study.dataset.feature_names(analysis.current.option.features)
    return list(dict.fromkeys([*([study.table.resolve(score.column)] if score else []), *features]))


def decision_subjects(analysis: Analysis) -> list[Subject]:
    """Return the audit's subjects that are decisions, which repayment is not.

    The recorded decisions come first.
    """
    is_decision = analysis.scenario.roles.outcome_is_the_decision
    return [
        subject
        for subject in audit_choices.subjects(analysis)
        if subject != "outcomes" or is_decision
    ]


def applicant_at(study: Study, row_number: int, file: str | None) -> int:
    """Return the position in the cohort of the row that a spreadsheet shows under this number."""
    sheet, rows = sheet_rows(study.table), study.cohort.file_rows
    at = sheet.nearest(row_number, file, rows)
    if (nearest := sheet.numbers[rows[at]]) != row_number:
        raise InputError(f"Row {row_number:,} is not among the rows in use. Try {nearest:,}.")
    return at
