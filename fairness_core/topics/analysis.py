"""A scenario applied to a table: where the pages, the lessons and the library start from."""

from collections.abc import Sequence

import pandas as pd

from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.evaluation.study import Study
from fairness_core.files.table import Table
from fairness_core.measure.disparity import group_table
from fairness_core.scenario import Scenario
from fairness_core.topics import frontier
from fairness_core.topics.cutoff import require_cutoff


class Analysis:
    """Cheap to make: whatever is slow is kept with the table, and shared between scenarios."""

    def __init__(self, table: Table, scenario: Scenario) -> None:
        self.table, self.scenario = table, scenario
        self.study = Study.of(table, scenario.study, scenario.show_training)
        self.current = Evaluation(self.study, scenario.option)

    @property
    def baseline(self) -> Evaluation:
        """The lender's score at the lender's cutoff, or else a model trained here with no fix."""
        require_cutoff(self.study)
        return Evaluation(self.study, self.scenario.baseline_option)

    @property
    def features(self) -> tuple[str, ...] | None:
        """The baseline's, as `Option.features` holds them."""
        return self.scenario.baseline_option.features

    def but(self, **changes: object) -> "Analysis":
        return Analysis(self.table, self.scenario.but(**changes))

    def group_table(self) -> pd.DataFrame:
        """The current option's results on the judged rows; docs/api.md lists the columns."""
        study, cohort = self.study, self.study.cohort
        result = self.current.result()
        return group_table(result, cohort.groups, cohort.reference, study.compared, study.screening)

    def penalty_frontier(self, penalties: Sequence[float] | None = None) -> pd.DataFrame:
        """Each lambda's model under the cutoff rule. The objective is on the training rows."""
        return frontier.penalty_table(self.current, self.scenario.payoffs, penalties)

    def threshold_frontier(
        self, max_gaps: Sequence[float] | None = None, for_profit: bool = False
    ) -> pd.DataFrame:
        """The best thresholds by group on the unpenalized scores, for each gap in training."""
        return frontier.thresholds_table(self.current, self.scenario.payoffs, max_gaps, for_profit)
