"""The core of Fair Lending Lab: every number that the dashboard and the command line show."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Imported on first use, so that `fairlend --help` does not wait for NumPy and SciPy.
_HOMES = {
    "Analysis": "analysis",
    "audit": "auditing",
    "InputError": "errors",
    "open_table": "data.reading",
    "open_builtin": "data.examples",
    "count_table": "data.counted",
    "guess_roles": "data.guessing",
    "Table": "data.table",
    "Scenario": "scenario",
    "Roles": "scenario",
    "Attribute": "scenario",
    "Outcome": "scenario",
    "Score": "scenario",
    "Decision": "scenario",
    "Review": "review",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
