"""A study: a dataset, its reference group, and the rows that options are judged on."""

from functools import cached_property

from fairness_core.base.arrays import Bools
from fairness_core.base.caching import cached_by_rows
from fairness_core.data.assumed import AssumedOutcomes
from fairness_core.data.dataset import Dataset
from fairness_core.data.samples import Sample
from fairness_core.evaluation.score_source import LendersScore, ScoreSource, StandInModel
from fairness_core.files.table import Table
from fairness_core.measure.confusion import FAVORABLE, UNFAVORABLE
from fairness_core.scenario import CutoffRule, Example, Payoffs, Simulation, StudySettings
from fairness_core.scenario.study import DENIED_RISKS, USUAL_TEST_SIZE


class Study:
    """A dataset with the settings under which options are judged on it.

    Results are cached on it, so whatever they depend on is either here or in their key.
    """

    def __init__(self, dataset: Dataset, settings: StudySettings, on_training: bool) -> None:
        self.dataset, self.settings, self.on_training = dataset, settings, on_training
        self.table, self.roles, self.screening = dataset.table, settings.roles, settings.screening
        self.cohort = dataset.cohort.against(self.roles.protected.reference)
        score, risk = self.roles.score, settings.denied_risk
        self.score_source: ScoreSource = (
            LendersScore(dataset, risk, score)
            if score
            else StandInModel(dataset, risk, self.is_made_up)
        )

    @staticmethod
    def of(table: Table, settings: StudySettings, on_training: bool = False) -> "Study":
        """Return the cached study for a table and its settings.

        Features belong to an option, so settings that differ only in them share one study.
        """
        settings = settings.with_setting("roles.features", None)
        if settings.cutoff_rule != "most-profitable":  # then they bear on no threshold
            settings = settings.but(payoffs=Payoffs())
        return _study(Dataset.of(table, settings), settings, on_training)

    def with_setting(self, path: str, value: object) -> "Study":
        """Return the study with one setting changed, named by a path like "split.test_size"."""
        return Study.of(self.table, self.settings.with_setting(path, value), self.on_training)

    def with_roles(self, **changes: object) -> "Study":
        return self.with_setting("roles", self.roles.but(**changes))

    @property
    def compared(self) -> Bools:
        """Whether each group has enough rows to be judged."""
        return self.dataset.compared()

    @property
    def has_a_frontier(self) -> bool:
        """Whether there are outcomes to judge by, and two groups to have a gap between."""
        return self.dataset.has_both_outcomes and bool(self.compared.sum() > 1)

    def judged(self) -> Sample:
        """Return the rows that results describe: held out, unless the study is `on_training`."""
        training, held_out = self.dataset.folds()[0]
        return training if self.on_training else held_out

    def holding_out(self) -> "Study":
        """Return this study with one set of held-out rows in place of any cross-fitting."""
        if not self.dataset.is_cross_fitted:
            return self
        return self.with_setting("split.test_size", USUAL_TEST_SIZE)

    @property
    def assumed(self) -> AssumedOutcomes | None:
        """The outcomes that are assumed for applicants who have none."""
        return self.score_source.assumed

    @cached_property
    def denied_risks(self) -> tuple[float, ...]:
        """The risks that a range covers, ascending, or none if no denial lacks an outcome."""
        if not (self.assumed and self.assumed.default_odds.is_denied.any()):
            return ()
        return tuple(sorted({*DENIED_RISKS, self.settings.denied_risk}))

    @property
    def is_cross_validated(self) -> bool:
        """Whether its figures are pooled from folds, and so estimate how one rule would do."""
        return self.dataset.is_cross_fitted and not self.on_training

    @property
    def cutoff_rule(self) -> CutoffRule:
        """The rule that sets thresholds: the chosen one, or "same-approvals" if unsupported."""
        chosen = self.settings.cutoff_rule
        return chosen if chosen in self.cutoff_rules else "same-approvals"

    @property
    def retunes_the_lender(self) -> bool:
        """Whether fixes are measured against the lender's score at a cutoff that is not its own."""
        return isinstance(self.score_source, LendersScore) and self.cutoff_rule != "same-approvals"

    @cached_property
    def cutoff_rules(self) -> list[CutoffRule]:
        """The rules for setting a threshold that this data and its scores support."""
        has_outcomes = bool(self.dataset.training.sizes[:, [UNFAVORABLE, FAVORABLE]].any())
        supported: dict[CutoffRule, bool] = {
            "same-approvals": True,
            "most-accurate": has_outcomes,
            "most-profitable": has_outcomes and self.roles.has_repayment,
            "half": True,
        }
        return [rule for rule in self.score_source.cutoff_rules if supported[rule]]

    @property
    def is_made_up(self) -> bool:
        """Whether the data is simulated and has no score, so that there is no lender to copy.

        The baseline's share of approvals is then what a plain model approves at 0.5.
        """
        source = self.settings.source
        is_simulated = isinstance(source, Simulation) or source == Example(name="textbook")
        return is_simulated and self.table.origin.is_built_in and not self.roles.score


@cached_by_rows(lambda study: study.cohort.row_count, budget=4_000_000, fewest=2, most=16)
def _study(dataset: Dataset, settings: StudySettings, on_training: bool) -> Study:
    return Study(dataset, settings, on_training)
