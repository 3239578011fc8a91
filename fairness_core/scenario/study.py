"""What is studied: the data, its roles, its split, and when a group is flagged."""

from datetime import date
from typing import Annotated

from pydantic import Field

from fairness_core.base import limits
from fairness_core.base.choices import CutoffRule
from fairness_core.scenario.attribute import Attribute
from fairness_core.scenario.goals import Payoffs
from fairness_core.scenario.roles import Outcome, Roles
from fairness_core.scenario.settings import Seed, Settings
from fairness_core.scenario.sources import Simulation, Source

FOLDS, CROSS_FITTED_BELOW, USUAL_TEST_SIZE = 5, 10_000, 0.3
DENIED_RISKS = (1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0)  # the stops of its slider, and of its range


class LaterApplicants(Settings):
    """A column of dates, and the first day whose applicants are held out."""

    column: str
    since: date


class Split(Settings):
    """How the rows are divided for training and testing.

    With no `test_size`, small data is cross-fitted, and large data holds out the usual share. With
    `test_from`, the rows from that date on are held out, in place of any share.
    """

    test_size: Annotated[float, Field(ge=0, le=0.9)] | None = None
    seed: Seed = 0
    test_from: LaterApplicants | None = None


class Screening(Settings):
    """When a group is flagged, and when it is too small to judge.

    Parameters
    ----------
    low, high : float
        A DI outside them is flagged.
    min_group_size : int

    Examples
    --------
    >>> Screening(low=0.9).high
    1.25
    """

    low: Annotated[float, Field(gt=0, le=1)] = 0.8
    high: Annotated[float, Field(ge=1, le=100)] = 1.25
    min_group_size: Annotated[int, Field(ge=1, le=limits.APPLICANTS)] = 30


class StudySettings(Settings):
    """What stays the same while options are tried."""

    source: Annotated[Source, Field(discriminator="kind")] = Simulation()
    roles: Roles = Roles(
        protected=Attribute(columns=("group",)),
        outcome=Outcome(column="repaid", favorable=("yes",)),
    )
    split: Split = Split()
    screening: Screening = Screening()
    cutoff_rule: CutoffRule = "same-approvals"
    # What the odds of default are multiplied by, for a denied applicant with no outcome.
    denied_risk: Annotated[float, Field(ge=0.1, le=100)] = 2.0
    payoffs: Payoffs = Field(
        default_factory=lambda fields: Payoffs.usual(bool(fields["roles"].amount))
    )
