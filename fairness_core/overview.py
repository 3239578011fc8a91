"""Several attributes against several outcomes, and what is missing for whom."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairness_core.analysis import Analysis
from fairness_core.arrays import quotient
from fairness_core.auditing import Audit, audit_cohort
from fairness_core.data import guessing, vocabulary
from fairness_core.data.cohort import FAVORABLE, OUTCOMES, UNKNOWN, Cohort, build_cohort
from fairness_core.data.columns import Categories, Feature
from fairness_core.data.table import Table
from fairness_core.errors import InputError
from fairness_core.like_for_like import MISSING
from fairness_core.scenario import Attribute, Outcome, Roles, Screening
from fairness_core.study import Study
from fairness_core.work import remembered

_SUGGESTED_ATTRIBUTES = 4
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


def chosen_attributes(analysis: Analysis) -> list[Attribute]:
    """The attribute in force, then the user's choice or one column for each protected class."""
    own, others = analysis.scenario.roles.protected, analysis.scenario.audit.attributes
    if others is None:
        by_class = {_class_of(analysis.table, own): own}
        for attribute in guessing.protected_attributes(analysis.table):
            by_class.setdefault(_class_of(analysis.table, attribute), attribute)
        others = tuple(by_class.values())[:_SUGGESTED_ATTRIBUTES]
    others = tuple(one for one in others if all(map(analysis.table.find, one.columns)))
    return [own, *(one for one in others if one.columns != own.columns)]


def chosen_outcomes(analysis: Analysis) -> list[Outcome]:
    """The outcome and decision in force, then the user's choice or the layout's."""
    roles, others = analysis.scenario.roles, analysis.scenario.audit.outcomes
    own = [roles.outcome] if roles.outcome else []
    if roles.decision:
        own.append(roles.decision.as_outcome)
    if others is None:
        known = guessing.layout_outcomes(analysis.table)
        others = tuple(one for one in known if not one.column.endswith("_name"))
    others = tuple(one for one in others if analysis.table.find(one.column))
    return [*own, *(one for one in others if one.column not in {each.column for each in own})]


def _class_of(table: Table, attribute: Attribute) -> vocabulary.ProtectedClass | None:
    name = table.resolve(attribute.columns[0])
    return vocabulary.protected_class(name, guessing.first_values(table, name))


def laws_covering(table: Table, attribute: Attribute) -> list[str]:
    """A sentence for each protected class that the attribute's columns are recognized as."""
    parts = [Attribute(columns=[name]) for name in attribute.columns]
    kinds = dict.fromkeys(filter(None, (_class_of(table, part) for part in parts)))
    return [
        f"In US lending, {kind.name} is covered by {' and '.join(kind.laws)}." for kind in kinds
    ]


def pairs(analysis: Analysis) -> list[Pair]:
    scenario = analysis.scenario
    attributes, outcomes = tuple(chosen_attributes(analysis)), tuple(chosen_outcomes(analysis))
    return audit_pairs(analysis.table, scenario.roles, attributes, outcomes, scenario.screening)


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
