"""Sources that need no file from the user: the simulator and the bundled examples."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from fairness_core.base.progress import progress
from fairness_core.data.simulator import Population, roles_of
from fairness_core.files.reading import open_table
from fairness_core.files.table import Origin, Table
from fairness_core.inspection.guessing import guess_roles
from fairness_core.scenario import (
    Attribute,
    Example,
    Model,
    Outcome,
    Reading,
    Roles,
    Scenario,
    Simulation,
    Split,
)

_FOLDER = Path(__file__).parent / "bundled"
_ONLY_COUNTS = (
    "These are published two-way counts, which do not say how one borrower's values go together, "
    "so they support the audit's group tables and no model. Download the 2008 National File A "
    "from FHFA's Public Use Database, and open fnma_sf2008a_loans.txt on the Data page."
)


@dataclass(frozen=True)
class Bundled:
    """An example file that ships with the package, with its description and its credit."""

    title: str
    file: str
    about: str
    credit: str
    layout: str | None = None


EXAMPLES = {
    "textbook": Bundled(
        "Textbook loans",
        "textbook_loans.csv",
        "2,000 simulated applicants. The groups differ in who repays, but not in their features.",
        'Regenerated from the recipe in the textbook chapter "Fairness in Machine Learning".',
    ),
    "german-credit": Bundled(
        "German credit",
        "german.data",
        "1,000 consumer loans marked good or bad, audited by age.",
        "Statlog German Credit, Hans Hofmann, UCI Machine Learning Repository, CC BY 4.0.",
    ),
    "fannie-mae-2008": Bundled(
        "Fannie Mae 2008",
        "fannie_mae_2008_counts.csv",
        "Counts of the 2.6 million mortgages bought in 2008, by race or sex and by income or "
        "loan-to-value. Two-way tables, so for the audit only.",
        "Federal Housing Finance Agency, National File A, as tabulated in the Georgia Tech "
        'CS 6603 project "AI Fairness in Housing Lending".',
        layout="fhfa-file-a-2008",
    ),
}


def open_builtin(source: Simulation | Example) -> Table:
    """The table of simulated or bundled loans that a scenario names.

    Parameters
    ----------
    source : a scenario's `source`

    Examples
    --------
    >>> "credit_score" in open_builtin(Scenario().source).names
    True
    """
    if isinstance(source, Simulation):
        progress("Simulating the applicants", 0.1)
        digest = hashlib.sha256(source.model_dump_json().encode()).hexdigest
        origin = Origin("Simulated loans", digest, Reading(decimal="."), is_built_in=True)
        return Table(Population.draw(source).records().lazy(), origin)
    example = EXAMPLES[source.name]
    table = open_table(_FOLDER / example.file, Reading(layout=example.layout), example.title)
    origin = replace(table.origin, is_built_in=True)
    if source.name == "fannie-mae-2008":
        origin = replace(origin, two_way_counts=True, no_rows=_ONLY_COUNTS)
    return replace(table, origin=origin)


def starting_scenario(source: Simulation | Example) -> Scenario:
    """Return the roles and settings with which a simulation or an example first opens."""
    if isinstance(source, Simulation):
        return Scenario(source=source, roles=roles_of(source))
    if source.name == "textbook":
        outcome = Outcome(column="y", favorable=("1",))
        roles = Roles(protected=Attribute(columns=("group",)), outcome=outcome)
        return Scenario(
            source=source,
            roles=roles,
            split=Split(test_size=0),
            model=Model(ridge=0),
            cutoff_rule="half",
        )
    roles = guess_roles(open_builtin(source))
    if source.name == "fannie-mae-2008":
        roles = roles.but(weight="mortgages", protected=roles.protected.but(reference="Asian"))
    return Scenario(source=source, roles=roles)


BuiltinCache = Callable[[Simulation | Example], Table]
_RECENT_BUILTINS = lru_cache(32)(open_builtin)
_builtin_cache: ContextVar[BuiltinCache] = ContextVar("builtin cache", default=_RECENT_BUILTINS)


def shared_builtin(source: Simulation | Example) -> Table:
    """Return the same table to everyone who asks, and with it every model fitted on it."""
    return _builtin_cache.get()(source)


@contextmanager
def sharing_builtins(cache: BuiltinCache) -> Iterator[None]:
    """Have `shared_builtin` use this cache, so that a server can hold lessons to its budget."""
    token = _builtin_cache.set(cache)
    try:
        yield
    finally:
        _builtin_cache.reset(token)
