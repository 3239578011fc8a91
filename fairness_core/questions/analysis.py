"""A scenario applied to a table: where the pages, the lessons and the library start from."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fairness_core.base.errors import InputError, quoted
from fairness_core.evaluation.applicants import judged_applicants
from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.evaluation.study import Study
from fairness_core.files.table import Table
from fairness_core.measure.disparity import group_table
from fairness_core.questions import privacy
from fairness_core.questions.cutoff import require_cutoff
from fairness_core.questions.explore.frontier import result as frontier
from fairness_core.questions.registry import QuestionOptions
from fairness_core.scenario import Scenario

_QUESTIONS_OPTIONS = QuestionOptions.declared().keys()


class Analysis:
    """A scenario applied to a table. It is cheap to make, since fits are kept with the table.

    Parameters
    ----------
    table : Table
    scenario : Scenario

    Examples
    --------
    >>> from fairness_core import open_builtin
    >>> analysis = Analysis(open_builtin(Scenario().source), Scenario())
    >>> analysis.but(penalty=1).group_table()["group"].tolist()
    ['A', 'B']
    """

    fewest_shown = 0  # applicants behind a figure; only an analysis `for_a_report` has a limit

    def __init__(self, table: Table, scenario: Scenario) -> None:
        if unknown := (scenario.audit.model_extra or {}).keys() - _QUESTIONS_OPTIONS:
            raise InputError(f"The audit has no setting called {quoted(min(unknown))}.")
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
        """The baseline's choice of features, in the form that `Option.features` holds them."""
        return self.scenario.baseline_option.features

    def but(self, **changes: object) -> "Analysis":
        """Return an analysis of the same table, with these fields of the scenario changed."""
        changed = Analysis(self.table, self.scenario.but(**changes))
        changed.fewest_shown = self.fewest_shown
        return changed

    def for_a_report(self) -> "Analysis":
        """Return the analysis that a report describes, whose answers single out no applicant."""
        reported = self.but(show_training=False)
        reported.fewest_shown = privacy.fewest_shown(self.study)
        return reported

    def group_table(self) -> pd.DataFrame:
        """Return the current option's results by group, on the judged rows.

        docs/api.md lists the columns.
        """
        study, cohort = self.study, self.study.cohort
        result, covariance = self.current.result(), None
        if cohort.is_estimated:
            judged, approved = judged_applicants(self.current)
            covariance = judged.grouping.covariance(approved)
        return group_table(
            result, cohort.groups, cohort.reference, study.compared, study.screening, covariance
        )

    def penalty_frontier(self, penalties: ArrayLike | None = None) -> pd.DataFrame:
        """Return the results of each lambda's model under the cutoff rule.

        The objective is measured on the training rows.
        """
        return frontier.penalty_table(self.current, self.scenario.payoffs, _listed(penalties))

    def threshold_frontier(
        self, max_gaps: ArrayLike | None = None, for_profit: bool = False
    ) -> pd.DataFrame:
        """Return the best thresholds by group for each limit on the gap in the training rows.

        The thresholds apply to the unpenalized scores.
        """
        return frontier.thresholds_table(
            self.current, self.scenario.payoffs, _listed(max_gaps), for_profit
        )


def both_frontiers(
    analysis: Analysis, penalties: ArrayLike | None, max_gaps: ArrayLike | None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the penalty frontier and the frontier of thresholds by group.

    Either is empty where the data cannot give it. Profit is left out unless it is the goal.
    """
    study, for_profit = analysis.study, analysis.scenario.target.for_profit
    by_penalty, by_group = analysis.penalty_frontier(penalties), pd.DataFrame()
    allows_group_thresholds = study.dataset.has_both_outcomes and not study.cohort.is_estimated
    if by_penalty.empty or allows_group_thresholds or _listed(max_gaps):
        by_group = analysis.threshold_frontier(max_gaps, for_profit)
    if not (for_profit or study.cutoff_rule == "most-profitable"):
        for frame in by_penalty, by_group:
            frame[["profit", *frame.filter(like="profit_")]] = np.nan
    return by_penalty, by_group


def _listed(numbers: ArrayLike | None) -> list[float]:
    return [] if numbers is None else np.ravel(numbers).tolist()
