"""The scenario: one frozen, validated value that holds every choice."""

from typing import TYPE_CHECKING, Any, Literal, Self

from fairness_core.scenario.formats import packed, unpacked, up_to_date
from fairness_core.scenario.goals import Payoffs, Stakes, Target
from fairness_core.scenario.inputs import QuestionInputs
from fairness_core.scenario.option import Model, Option, Penalty, Policy
from fairness_core.scenario.page_state import PageState
from fairness_core.scenario.sources import File
from fairness_core.scenario.study import USUAL_TEST_SIZE, StudySettings


class Scenario(PageState, QuestionInputs, StudySettings):
    """A study, the option being tried on it, the goals, what is asked, and the state of the pages.

    Parameters
    ----------
    roles : Roles
    model : dict, optional
        Its `kind`, `criterion` and `ridge`, and the features that are `rising` or `falling`.
    penalty : float
        Lambda.
    cutoff_rule : "same-approvals", "most-accurate", "most-profitable" or "half"
    denied_risk : float
        What the odds of default are multiplied by, for a denied applicant with no outcome.
    split, screening, payoffs : dict, optional
        Such as {"test_size": 0.3, "seed": 0}, a `Screening` and {"gain": 1000, "loss": 2000}.

    Examples
    --------
    >>> Scenario.from_link(Scenario(penalty=2).to_link()).penalty
    2.0
    """

    version: Literal[3] = 3
    model: Model = Model()
    penalty: Penalty = 0.0
    policy: Policy = Policy()
    # Set only while the option is on another model or other features than the baseline is.
    baseline: Option | None = None
    stakes: Stakes = Stakes()
    target: Target = Target()

    if TYPE_CHECKING:  # what is accepted is wider than what is kept

        def __init__(self, **settings: Any) -> None: ...

    @property
    def study(self) -> StudySettings:
        """The study's settings.

        A search needs rows that played no part in it. So while there is one, rows are held out for
        every page alike, and the rule that is handed over is the one that was judged.
        """
        study = StudySettings(**{name: getattr(self, name) for name in StudySettings.model_fields})
        if self.target.accepted_loss is None or self.split.test_size is not None:
            return study
        return study.with_setting("split.test_size", USUAL_TEST_SIZE)

    @property
    def asked_payoffs(self) -> Payoffs | None:
        """The payoffs, or None if the user has not asked for a profit on their own data."""
        is_asked = (
            self.target.for_profit
            or self.cutoff_rule == "most-profitable"
            or self.axes.merit == "profit"
            or self.payoffs != Payoffs.usual(bool(self.roles.amount))
        )
        return self.payoffs if is_asked or not isinstance(self.source, File) else None

    @property
    def option(self) -> Option:
        return Option(
            model=self.model, features=self.roles.features, penalty=self.penalty, policy=self.policy
        )

    @property
    def baseline_option(self) -> Option:
        """The option that fixes are measured against.

        It takes the current criterion, which at lambda 0 changes no score.
        """
        baseline = (self.baseline or self.option).without_fixes()
        return baseline.with_setting("model.criterion", self.model.criterion)

    def with_option(self, option: Option) -> Self:
        """Return a copy with `option` in force.

        The baseline stays as it is, even if `option` has another model or other features.
        """
        fields = dict(option)
        roles, baseline = self.roles.but(features=fields.pop("features")), self.baseline_option
        changed = self.but(roles=roles, baseline=baseline, **fields)
        is_implied = changed.baseline_option == option.without_fixes()
        return changed.but(baseline=None) if is_implied else changed

    def with_baseline(self, path: str, value: object) -> Self:
        """Change the baseline's model or features. An option that was built on it follows."""
        option = self.option if self.baseline else self.option.with_setting(path, value)
        return self.but(baseline=self.baseline_option.with_setting(path, value)).with_option(option)

    def trying(self, path: str, value: object) -> Self:
        """Return a copy with one setting of the option's model changed, as a what-if.

        With a lender's score the baseline changes too, since that score is the same under any
        model.
        """
        changed = self.with_baseline(path, value) if self.roles.score else self
        return changed.with_option(changed.option.with_setting(path, value))

    def to_link(self) -> str:
        """Pack the scenario into text for a link.

        Defaults are included, so that a link outlives a change of default.
        """
        return packed(self.model_dump_json())

    @classmethod
    def from_link(cls, link: str) -> Self:
        return cls(**up_to_date(unpacked(link)))
