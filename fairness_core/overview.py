"""Several attributes against several outcomes, and what is missing for whom."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairness_core.analysis import Analysis
from fairness_core.arrays import quotient
from fairness_core.audit_choices import chosen_attributes, chosen_outcomes
from fairness_core.auditing import Audit, audit_cohort
from fairness_core.data.cohort import FAVORABLE, OUTCOMES, UNKNOWN, Cohort
from fairness_core.data.selection import build_cohort
from fairness_core.data.table import Table
from fairness_core.data.values import Categories, Feature
from fairness_core.errors import InputError
from fairness_core.like_for_like import MISSING
from fairness_core.scenario import Attribute, Outcome, Roles, Screening
from fairness_core.study import Study
from fairness_core.work import remembered

_MOST_CATEGORIES = 20


@dataclass(frozen=True, eq=False)
class Pair:
    """One attribute against one outcome: an audit and a frequency table, or why there is none."""

    attribute: Attribute
    outcome: Outcome
    audit: Audit | None = None
    frequencies: pd.DataFrame | None = None  # groups by the outcome's own categories
    problem: str = ""

    @property
    def title(self) -> str:
        return f"{self.outcome.column} by {self.attribute.name}"


def pairs(analysis: Analysis) -> list[Pair]:
    scenario = analysis.scenario
    attributes, outcomes = tuple(chosen_attributes(analysis)), tuple(chosen_outcomes(analysis))
    return audit_pairs(analysis.table, scenario.roles, attributes, outcomes, scenario.screening)


def frequencies(analysis: Analysis) -> pd.DataFrame:
    """The groups in force, by the outcome's own categories."""
    analysis.audit_of_outcomes()  # refuses, with the reason, where there would be no table
    return pairs(analysis)[0].frequencies


@remembered(size=8)
def audit_pairs(
    table: Table,
    base: Roles,
    attributes: tuple[Attribute, ...],
    outcomes: tuple[Outcome, ...],
    screening: Screening,
) -> list[Pair]:
    """Every pair, under `base`'s weights and filters, from one scan of the table."""
    every = [
        Roles(protected=attribute, outcome=outcome, weight=base.weight, filters=base.filters)
        for attribute in attributes
        for outcome in outcomes
    ]
    if not every:
        return []
    counts = table.collapsed(tuple(name for roles in every for name in roles.columns))
    return [_pair(counts, roles, screening) for roles in every]


def _pair(table: Table, roles: Roles, screening: Screening) -> Pair:
    assert roles.outcome is not None
    try:
        audit = audit_cohort(build_cohort(table, roles), screening)
    except InputError as error:
        return Pair(roles.protected, roles.outcome, problem=str(error))
    everyone = build_cohort(table, roles, keep_unknown=True)
    values = table.column(roles.outcome.column).categories() if roles.outcome.favorable else None
    if values is None or len(values.labels) > _MOST_CATEGORIES:
        codes = np.where(everyone.outcome == UNKNOWN, -1, 1 - everyone.outcome)
        values = Categories("", codes, (roles.outcome.meaning, "otherwise"))
    else:
        values = values.take(everyone.rows)
    tally = everyone.tally(values.codes, len(values.labels))
    frame = pd.DataFrame(tally.T, everyone.titles, [*values.labels, MISSING])
    return Pair(roles.protected, roles.outcome, audit, frame.loc[:, tally.any(axis=1)])


@remembered()
def missing_outcomes(study: Study) -> pd.DataFrame:
    """By group, the share with no outcome, and how far DI could move if those were known."""
    roles = study.roles.but(decision=None, score=None)
    cohort = build_cohort(study.table, roles, keep_unknown=True)
    tally = cohort.tally(cohort.outcome, OUTCOMES)
    size, reference = tally.sum(axis=0), study.cohort.groups[study.cohort.reference]
    lowest, highest = tally[FAVORABLE] / size, (tally[FAVORABLE] + tally[UNKNOWN]) / size
    rate, at = quotient(tally[FAVORABLE], size - tally[UNKNOWN]), cohort.groups.index(reference)
    is_other = np.where(np.arange(len(size)) == at, np.nan, 1)
    return pd.DataFrame(
        {
            "group": cohort.titles,
            "n": size,
            "missing": tally[UNKNOWN],
            "share": tally[UNKNOWN] / size,
            "di": quotient(rate, rate[at]),
            "di_lowest": quotient(lowest, highest[at]) * is_other,
            "di_highest": quotient(highest, lowest[at]) * is_other,
        }
    )


def missing_features(cohort: Cohort, features: list[Feature]) -> pd.DataFrame:
    """For each feature that has blanks, their share in each group."""
    shares = {}
    for feature in features:
        blank = feature.codes < 0 if isinstance(feature, Categories) else np.isnan(feature.values)
        if blank.any():
            tally = cohort.tally(-blank.astype(np.int8), 1)
            shares[feature.name] = tally[1] / tally.sum(axis=0)
    return pd.DataFrame.from_dict(shares, orient="index", columns=cohort.titles)
