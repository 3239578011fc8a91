"""A table under one choice of roles and one split: everything that no model setting changes."""

import numpy as np

from fairness_core.arrays import Bools
from fairness_core.data.cohort import FAVORABLE, UNFAVORABLE, Cohort
from fairness_core.data.feature_choice import Verdict, judge_columns, load_features
from fairness_core.data.samples import Sample, split_cohort
from fairness_core.data.selection import build_cohort
from fairness_core.data.table import Table
from fairness_core.data.values import Feature
from fairness_core.errors import InputError
from fairness_core.scenario import Roles, Split
from fairness_core.work import Memo, progress, remembered

TRAIN, TEST = 0, 1  # positions in `Study.samples`
_ROWS_REMEMBERED = 4_000_000


def memo_size(rows: int) -> int:
    """Many results for small data, which a class shares, and few where each one is large."""
    return int(np.clip(_ROWS_REMEMBERED // max(rows, 1), 2, 48))


class Study:
    def __init__(self, table: Table, roles: Roles, split: Split, min_group_size: int) -> None:
        self.table, self.roles, self.split = table, roles, split
        self.min_group_size = min_group_size
        progress("Sorting the rows into groups", 0.1)
        self.cohort: Cohort = build_cohort(table, roles)
        # No model depends on the reference group, so changing it refits nothing.
        self.fit_key = roles.with_setting("protected.reference", None), split, min_group_size
        alike = (one.scorers for one in _studies(table).results() if one.fit_key == self.fit_key)
        self.scorers: Memo = next(alike, Memo(1 + memo_size(len(self.cohort.group))))

    @staticmethod
    def of(table: Table, roles: Roles, split: Split, min_group_size: int) -> "Study":
        """The study for these settings, kept for as long as the table is."""
        studies = _studies(table)
        study = studies.get(
            (roles, split, min_group_size), lambda: Study(table, roles, split, min_group_size)
        )
        studies.size = memo_size(len(table.column(roles.protected.columns[0]).codes))
        return study

    @remembered()
    def samples(self) -> tuple[Sample, Sample]:
        """The training rows and the held-out rows."""
        train, test = split_cohort(self.cohort, self.split)
        if not len(test.rows):
            raise InputError(
                f"{self.cohort.size:,} rows are too few to hold any out. "
                "Set the held-out share (--test-size) to 0."
            )
        return train, test

    @property
    def compared(self) -> Bools:
        """The groups with enough training rows to enter a penalty, a constraint or a gap."""
        return self.samples()[TRAIN].sizes.sum(axis=1) >= self.min_group_size

    @property
    def trains_a_model(self) -> bool:
        return self.cohort.score is None and not self.table.origin.no_rows

    @property
    def has_both_outcomes(self) -> bool:
        """Whether the training rows and the held-out rows each hold both."""
        return all(
            one.sizes[:, [UNFAVORABLE, FAVORABLE]].any(axis=0).all() for one in self.samples()
        )

    def notes(self) -> list[str]:
        """What was odd in the columns in use, the features included."""
        try:
            features = self.features() if self.trains_a_model else []
        except InputError as error:
            return [*self.cohort.notes, str(error)]
        return [*self.cohort.notes, *(note for feature in features for note in feature.notes)]

    @remembered()
    def verdicts(self) -> list[Verdict]:
        return judge_columns(self.table, self.roles, self.cohort)

    @property
    def feature_names(self) -> list[str]:
        if self.roles.features is not None:
            return list(dict.fromkeys(map(self.table.resolve, self.roles.features)))
        return [verdict.column for verdict in self.verdicts() if verdict.usable]

    def require_rows(self) -> None:
        if self.table.origin.no_rows:
            raise InputError(self.table.origin.no_rows)

    @remembered()
    def features(self) -> list[Feature]:
        self.require_rows()
        if not self.feature_names:
            raise InputError(
                "No column is left to train a model on. Choose features (--features), or a score "
                "or decision column."
            )
        return load_features(self.table, self.roles, self.cohort, self.feature_names)

    def require_scores(self) -> None:
        if self.roles.decision:
            raise InputError(
                "A recorded decision has no score or threshold to work with. The Audit page "
                "covers it. For this page, choose a score or train a model on the Data page."
            )
        if not self.roles.score:
            self.require_rows()

    def require_both_outcomes(self) -> None:
        sizes, held_out = (sample.sizes.sum(axis=0) for sample in self.samples())
        if not (sizes[FAVORABLE] and sizes[UNFAVORABLE]):
            raise InputError(
                "This needs favorable and unfavorable outcomes to learn from, and the rows in use "
                "do not have both. Choose an outcome and check which values are favorable."
            )
        if not (held_out[FAVORABLE] or held_out[UNFAVORABLE]):
            raise InputError(
                "No held-out row has an outcome. Set the held-out share (--test-size) to 0."
            )


@remembered()
def _studies(_table: Table) -> Memo:
    return Memo(2)
