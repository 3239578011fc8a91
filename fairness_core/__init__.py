"""The core of Fair Lending Lab: every number that the dashboard and the command line show."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.2.0"

__all__ = [
    "Analysis", "Attribute", "Decision", "FairClassifier", "InputError", "Outcome", "Reading",
    "Result", "Review", "Roles", "Scenario", "Score", "Screening", "Table", "audit", "compare",
    "count_table", "dashboard", "drivers", "fairness_scorer", "frontier", "guess_roles",
    "open_builtin", "open_table", "pairs", "repair", "simulate",
]  # fmt: skip

# Names are imported on first use, so that `fairlend --help` does not wait for NumPy and SciPy.
_HOMES = (
    "base.errors", "scenario", "files.table", "files.reading", "files.counted", "data.guessing",
    "data.examples", "topics.analysis", "library.samples", "library.audits", "library.modeling",
    "library.dashboard", "library.estimator",
)  # fmt: skip

if TYPE_CHECKING:
    from fairness_core.base.errors import InputError
    from fairness_core.data.examples import open_builtin
    from fairness_core.data.guessing import guess_roles
    from fairness_core.files.counted import count_table
    from fairness_core.files.reading import open_table
    from fairness_core.files.table import Table
    from fairness_core.library.audits import audit, pairs
    from fairness_core.library.dashboard import dashboard
    from fairness_core.library.estimator import FairClassifier, fairness_scorer
    from fairness_core.library.modeling import compare, drivers, frontier, repair
    from fairness_core.library.results import Result
    from fairness_core.library.samples import simulate
    from fairness_core.scenario import (
        Attribute,
        Decision,
        Outcome,
        Reading,
        Review,
        Roles,
        Scenario,
        Score,
        Screening,
    )
    from fairness_core.topics.analysis import Analysis
else:  # hidden from type checkers, which would take any misspelled name for one of these

    def __getattr__(name: str) -> object:
        for home in _HOMES if name in __all__ else ():
            if callable(found := getattr(import_module(f"{__name__}.{home}"), name, None)):
                return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
