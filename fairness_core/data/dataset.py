"""A table's applicants, split and features: what every model fitted on them has in common."""

import zlib
from functools import cached_property

import numpy as np

from fairness_core.base.arrays import Bools
from fairness_core.base.caching import cached, cached_by_rows
from fairness_core.base.errors import InputError, quoted
from fairness_core.base.progress import progress
from fairness_core.data.cohort import Cohort
from fairness_core.data.samples import Fold, Sample, split_sample
from fairness_core.data.selection import build_cohort
from fairness_core.files.table import Table
from fairness_core.files.values import Feature
from fairness_core.inspection.column_kinds import dates_in
from fairness_core.inspection.feature_choice import ColumnCheck, check_features, load_features
from fairness_core.measure.confusion import FAVORABLE, UNFAVORABLE
from fairness_core.scenario import Roles, Split, StudySettings
from fairness_core.scenario.study import LaterApplicants


class Dataset:
    """A table's cohort, with its folds and features, each worked out on first use."""

    def __init__(
        self,
        table: Table,
        roles: Roles,
        split: Split,
        min_group_size: int,
        within: Sample | None = None,
    ) -> None:
        self.table, self.roles, self.split = table, roles, split
        self.min_group_size = min_group_size
        progress("Sorting the rows into groups", 0.1)
        self.cohort: Cohort = build_cohort(table, roles)
        self._within = within

    @staticmethod
    def of(table: Table, settings: StudySettings) -> "Dataset":
        """Return the dataset for these settings, which is cached with the table.

        Studies share it if they differ in nothing that a fit uses.
        """
        roles = settings.roles.but(outcome=settings.roles.target, features=None)
        roles = roles.with_setting("protected.reference", None)
        return _dataset(table, roles, settings.split, settings.screening.min_group_size)

    @cached()
    def whole(self) -> Sample:
        """Return all of the dataset's rows as one sample, before any are held out."""
        return Sample.of(self.cohort) if self._within is None else self._within

    @cached()
    def folds(self) -> list[Fold]:
        """Return the fold whose model is shown, followed by any cross-fitted folds."""
        if self.split.test_from:
            return [self._fold_by_date(self.split.test_from)]
        folds = split_sample(self.cohort, self.whole(), self.split)
        if not folds or not all(len(fold.training.rows) for fold in folds):
            raise InputError(
                f"{self.cohort.size:,} rows are too few to hold any out. "
                "Set the held-out share to 0.",
                "test_size",
            )
        return folds

    def _fold_by_date(self, later: LaterApplicants) -> Fold:
        """Hold out the applicants from a date on. Those with no date only train."""
        whole, days = self.whole(), dates_in(self.table, self.table.resolve(later.column))
        is_later = days[self.cohort.file_rows[whole.rows]] >= np.datetime64(later.since)
        if is_later.all() or not is_later.any():
            raise InputError(
                f"{'Every' if is_later.any() else 'No'} row in use has {quoted(later.column)} on "
                f"or after {later.since}. Choose a date with applicants on both sides.",
                "test_from",
            )
        applicants = whole.applicants.astype(int)
        return Fold(*(whole.part(self.cohort, applicants * side) for side in (~is_later, is_later)))

    @property
    def is_cross_fitted(self) -> bool:
        return len(self.folds()) > 1

    @property
    def training(self) -> Sample:
        """The rows behind the model and the thresholds that are shown."""
        return self.folds()[0].training

    @cached()
    def checksum(self) -> int:
        """Return a number that tells these folds from those of another seed or other data."""
        rows = np.concatenate([fold.held_out.rows for fold in self.folds()])
        return zlib.crc32(np.append(rows, self.cohort.outcome[rows]).astype("<i8").tobytes())

    @cached()
    def within_training(self) -> "Dataset":
        """Return the training rows alone, split again, to choose among options on them."""
        split = Split(seed=(self.split.seed + 1) % 2**32)
        return Dataset(self.table, self.roles, split, self.min_group_size, self.training)

    @cached()
    def compared(self) -> Bools:
        """Mark the groups with enough rows to be judged, and to enter a penalty or a gap."""
        return self.cohort.grouping.effective_sizes >= self.min_group_size

    @cached_property
    def has_both_outcomes(self) -> bool:
        """Whether the split leaves enough known outcomes to train a model and judge it.

        The training rows need both outcomes. The held-out rows, and every fold's training rows,
        need at least one.
        """
        training, held_out = (
            sample.sizes[:, [UNFAVORABLE, FAVORABLE]] for sample in self.folds()[0]
        )
        by_fold = (fold.training.sizes[:, [UNFAVORABLE, FAVORABLE]].any() for fold in self.folds())
        return bool(training.any(axis=0).all() and held_out.any() and all(by_fold))

    @cached()
    def column_checks(self) -> list[ColumnCheck]:
        """Check which columns can serve as a model's features."""
        return check_features(self.table, self.roles, self.cohort)

    def feature_names(self, chosen: tuple[str, ...] | None) -> list[str]:
        """Return the `chosen` columns' names, or with None all that pass the checks."""
        if chosen is not None:
            return list(dict.fromkeys(map(self.table.resolve, chosen)))
        return [check.column for check in self.column_checks() if check.usable]

    def has_features(self, chosen: tuple[str, ...] | None) -> bool:
        return not self.table.origin.no_rows and bool(self.feature_names(chosen))

    @cached(size=2)
    def features(self, chosen: tuple[str, ...] | None) -> list[Feature]:
        """Load the `chosen` features, or with None all that pass the checks."""
        self.require_rows()
        if not (names := self.feature_names(chosen)):
            raise InputError(
                "No column is left to train a model on. Choose features, or a score column.",
                "features",
            )
        return load_features(self.table, self.roles.outcome, self.cohort, names)

    def require_rows(self) -> None:
        """Refuse a table that holds only summary counts, and no applicants' own rows."""
        if self.table.origin.no_rows:
            raise InputError(self.table.origin.no_rows)

    def require_repayment(self) -> None:
        """Refuse data whose outcome does not say which loans were repaid."""
        if not self.roles.has_repayment:
            raise InputError(
                "Profit needs an outcome that says which loans were repaid, and here there is "
                + (f"only {quoted(self.roles.outcome.column)}." if self.roles.outcome else "none."),
                "outcome_kind",
            )

    def require_both_outcomes(self) -> None:
        """Refuse data with too few favorable or unfavorable outcomes to train a model."""
        if not self.whole().sizes[:, [UNFAVORABLE, FAVORABLE]].any(axis=0).all():
            raise InputError(
                "This needs favorable and unfavorable outcomes to learn from, and the rows in use "
                "do not have both. Choose an outcome and check which values are favorable.",
                "outcome",
            )
        if not self.has_both_outcomes:
            raise InputError(
                "Too few rows have each outcome for some to be held out. Set the held-out share to "
                "0.",
                "test_size",
            )


@cached_by_rows(lambda dataset: dataset.cohort.row_count, budget=4_000_000, fewest=2, most=48)
def _dataset(table: Table, roles: Roles, split: Split, min_group_size: int) -> Dataset:
    return Dataset(table, roles, split, min_group_size)
