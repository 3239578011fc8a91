"""What each command can be asked. A request has only the groups of options that it uses.

This module imports nothing heavy, so that `fairlend --help` is immediate.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, TypeAlias

from fairness_core.base import limits
from fairness_core.base.errors import InputError
from fairness_core.base.options import FilePath, Flag, Numbers, Options, PythonOnly, Text, Whole
from fairness_core.base.spelling import named
from fairness_core.library.option_groups import (
    BandOptions,
    ChallengerOptions,
    CountingOptions,
    FeatureOptions,
    FixOptions,
    GateOptions,
    GroupSizeOptions,
    JudgingOptions,
    ModelOptions,
    PenaltyOptions,
    ReadingOptions,
    RoleOptions,
    SearchOptions,
    SplitOptions,
    ThresholdOptions,
)
from fairness_core.questions.audit.pairs import MatchingOptions
from fairness_core.questions.registry import QuestionOptions

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl
    from numpy.typing import ArrayLike

    from fairness_core.files.table import Table
    from fairness_core.scenario import Roles, Screening

Data: TypeAlias = (
    "pd.DataFrame | pl.DataFrame | pl.LazyFrame | Mapping[str, ArrayLike] | Table | str "
    "| PathLike[str]"
)

# An option on the left means nothing without the one on the right.
_NEEDS = {
    "any_direction": "accept_loss",
    "candidates": "accept_loss",
    "surname": "zip",
    "approved": "decision",
    "denied": "decision",
    "lower_is_better": "score",
    "score_decimals": "score",
    "challenger_threshold": "challenger",
    "challenger_lower_is_better": "challenger",
    "against_rest": "by",
    "market": "by",
    "period": "by",
    "fail_on": "fail_below",
    "gain": "loss",
    "loss": "gain",
}


@dataclass
class DataRequest(RoleOptions, ReadingOptions):
    """A request about some loans."""

    data: "PythonOnly[Data]" = PythonOnly(
        "It is not needed if every role is given as an array.",
        "a pandas or Polars frame, a dict of columns, a file's path or a Table",
    )
    roles: "PythonOnly[Roles]" = PythonOnly("In place of the keywords for the roles.", "Roles")

    def __post_init__(self) -> None:
        from fairness_core.library.given_arrays import move_arrays_into_data

        move_arrays_into_data(self)
        is_saved = "scenario" in self.given or self.roles  # either may hold what is needed
        for option, needed in _NEEDS.items():
            if option in self.given and needed not in self.given and not is_saved:
                typed = named(option, getattr(self, option))
                raise InputError(f"{typed} needs {named(needed)} as well.")


@dataclass(kw_only=True)
class StudyRequest(DataRequest, ThresholdOptions, GroupSizeOptions):
    """A request about groups that are compared."""


@dataclass(kw_only=True)
class FitRequest(StudyRequest, FeatureOptions, ModelOptions, SplitOptions):
    """A request that may train a model."""


@dataclass(kw_only=True)
class InspectRequest(DataRequest, FeatureOptions):
    pass


@dataclass(kw_only=True)
class AuditRequest(FitRequest, BandOptions, QuestionOptions, GateOptions, CountingOptions):
    drivers: Flag = Flag("Divide each gap in mean score among the features.")
    y_true: "PythonOnly[ArrayLike]" = PythonOnly("Fairlearn's name for {outcome}.", "array")
    y_pred: "PythonOnly[ArrayLike]" = PythonOnly(
        "Fairlearn's name for {decision}. With these names, 1 is favorable unless {favorable} says "
        "otherwise.",
        "array",
    )
    sensitive_features: "PythonOnly[ArrayLike]" = PythonOnly(
        "Fairlearn's name for {protected}.", "array"
    )
    screening: "PythonOnly[Screening]" = PythonOnly(
        "In place of {band} and {min_group_size}.", "Screening"
    )

    def __post_init__(self) -> None:
        from fairness_core.library.given_arrays import adopt_fairlearns_names

        adopt_fairlearns_names(self)
        super().__post_init__()


@dataclass(kw_only=True)
class PairsRequest(DataRequest, ThresholdOptions, MatchingOptions):
    output: FilePath = FilePath("A .csv or .xlsx file to write. It holds applicants' rows.")


@dataclass(kw_only=True)
class CompareRequest(StudyRequest, JudgingOptions, ChallengerOptions):
    pass


@dataclass(kw_only=True)
class DriversRequest(FitRequest):
    group: Text = Text("The group to rank the features for. By default the one furthest behind.")


@dataclass(kw_only=True)
class FrontierRequest(FitRequest, FixOptions, JudgingOptions, SearchOptions, CountingOptions):
    penalties: Numbers = Numbers(
        "A lambda to fit. By default about 25, up to where the gap closes.", "L", 0, 1e6
    )
    max_gaps: Numbers = Numbers("A gap that thresholds by group may leave.", "E", 0, 1)
    candidates: Flag = Flag("After a search, also print the frontier and every candidate.")


@dataclass(kw_only=True)
class RepairRequest(FitRequest, FixOptions, JudgingOptions, PenaltyOptions):
    pass


@dataclass(kw_only=True)
class ReviewRequest(
    FitRequest, BandOptions, FixOptions, JudgingOptions, PenaltyOptions, CountingOptions
):
    """A request for a file that is made from roles, or from a saved review."""

    scenario: FilePath = FilePath("A saved review, in place of the roles.")


@dataclass(kw_only=True)
class ReportRequest(ReviewRequest, SearchOptions, QuestionOptions, ChallengerOptions):
    output: FilePath = FilePath(
        "The file to write: a report (.html), a workbook (.xlsx), each applicant's score and "
        "decision (.csv), a package of the model (.zip), or the review (.json)."
    )
    apply_to: FilePath = FilePath("Decide this file's applicants, into a .csv file.")
    only_model: Flag = Flag("Write the model: a table (.csv) or trees (.txt).")


@dataclass(kw_only=True)
class LessonOptions(Options):
    lessons: FilePath = FilePath("A folder of your own lesson files.")


@dataclass(kw_only=True)
class ShareRequest(ReviewRequest, LessonOptions):
    output: FilePath = FilePath("The .html file to write.")
    course: Flag = Flag("Write the lessons, in place of Explore.")


@dataclass(kw_only=True)
class HomeworkRequest(Options):
    students: Whole = Whole("How many sheets to write.", "N", 1, limits.STUDENTS)
    seed: Whole = Whole("The first sheet's seed. By default 1.", "N", 0, 10**9)
    output: FilePath = FilePath("The .html file to write. The key is written beside it.")


@dataclass(kw_only=True)
class DashboardRequest(FitRequest, BandOptions, FixOptions):
    browser: PythonOnly[bool] = PythonOnly(
        "Whether to open a browser's tab, as by default.", "bool"
    )
    block: PythonOnly[bool] = PythonOnly(
        "Whether to wait for Ctrl+C. By default a script waits, and a notebook does not.", "bool"
    )


@dataclass(kw_only=True)
class ServerOptions(LessonOptions):
    port: Whole = Whole("By default 8501, or the next one that is free.", "N", 1, 65_535)
    host: Text = Text("Serve other computers on this address; alone, on all of them.", "[ADDRESS]")
    public: Flag = Flag("Ask no visitor for a key, as for a public demo.")
    no_browser: Flag = Flag("Do not open a browser.")


@dataclass(kw_only=True)
class ServeRequest(ServerOptions, FitRequest, BandOptions, FixOptions, CountingOptions):
    pass
