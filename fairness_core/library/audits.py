"""The calls that audit a record. The roles are keywords, or else one `Roles`."""

from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fairness_core.base.errors import InputError
from fairness_core.data.first_look import first_values
from fairness_core.files.table import Table
from fairness_core.library.follow_up import follow_up, pairs_asked_for
from fairness_core.library.keywords import (
    AuditKeywords,
    Data,
    RoleKeywords,
    naming_keywords,
    read_keywords,
)
from fairness_core.library.results import (
    AuditResult,
)
from fairness_core.present.audit import DENIAL_REASONS
from fairness_core.present.disparity import present_audit
from fairness_core.present.pairs import present_pairs
from fairness_core.scenario import Roles, Screening
from fairness_core.scenario.settings import as_several
from fairness_core.topics.analysis import Analysis
from fairness_core.topics.cutoff import require_cutoff
from fairness_core.topics.disparity import audit_for_findings, study_to_audit


@naming_keywords()
def audit(
    data: Data | None = None,
    roles: Roles | None = None,
    *,
    y_true: ArrayLike | None = None,
    y_pred: ArrayLike | None = None,
    sensitive_features: ArrayLike | None = None,
    screening: Screening | None = None,
    **keywords: Unpack[AuditKeywords],
) -> AuditResult:
    """Compare the groups on the decisions, or else on the score at its cutoff, or else on outcomes.

    It uses every row.

    Parameters
    ----------
    data : a pandas or Polars frame, a dict of columns, a file's path or a `Table`
        Not needed if every role is given as an array.
    roles : Roles, optional
        In place of the keywords.
    y_true, y_pred, sensitive_features : arrays, optional
        Fairlearn's names for `outcome`, `decision` and `protected`. With them, 1 is favorable
        unless `favorable` says otherwise.
    screening : Screening, optional
        In place of `band` and `min_group_size`.
    **keywords
        The roles, named like the options of `fairlend audit`: `protected`, `outcome`, `favorable`,
        `decision`, `approved`, `score`, `threshold` and so on. Each column is a name or an array.
        `control`, `price`, `by`, `also` and `fail_below` ask the questions that follow, and each
        adds to the result's `tables`.

    Examples
    --------
    >>> from fairness_core import simulate
    >>> result = audit(simulate(), protected="group", outcome="repaid", favorable="yes")
    >>> result.table()["finding"].tolist()
    ['reference', 'flagged']
    >>> result = audit(y_true=[1, 0, 1, 1], y_pred=[1, 0, 1, 1], sensitive_features=[*"FFMM"])
    >>> result.table()["rate"].tolist()
    [0.5, 1.0]
    """
    given = _in_our_names(y_true, y_pred, sensitive_features, dict(keywords))
    table, scenario, options = read_keywords(data, roles, given, AuditKeywords)
    scenario = scenario.but(screening=screening or scenario.screening)
    if y_pred is not None and "approved" not in keywords:
        _require_two_decisions(table, scenario.roles)
    study = study_to_audit(table, scenario.roles, scenario.screening)
    if not scenario.roles.decision:
        require_cutoff(study)
    found = audit_for_findings(study) if scenario.roles.has_results else None
    more = follow_up(table, scenario, options, found)
    return AuditResult(
        found.table() if found else more.tables["price"],
        lambda: [*(present_audit(found) if found else []), *more.parts()],
        more.tables,
        not more.gate or more.gate.passes,
    )


def _in_our_names(y_true: Any, y_pred: Any, groups: Any, given: dict[str, Any]) -> dict[str, Any]:
    groups = pd.DataFrame(groups) if isinstance(groups, dict) else groups
    theirs = {"outcome": y_true, "decision": y_pred, "protected": groups}
    theirs = {role: values for role, values in theirs.items() if values is not None}
    if both := theirs.keys() & given.keys():
        raise InputError(f"{min(both)}= was given under Fairlearn's name too. Leave out one.")
    labels = (np.ravel(one)[:1].tolist() for one in (y_true, y_pred) if one is not None)
    is_worded = any(isinstance(label, str) for first in labels for label in first)
    if is_worded and not given.keys() & {"favorable", "approved"}:
        raise InputError("The labels are words. Say which one is the good one.", "favorable")
    favorable = given.get("favorable", 1)
    if y_true is not None and not any(name.startswith("favorable") for name in given):
        theirs["favorable"] = favorable
    return theirs | ({} if y_pred is None else {"approved": favorable}) | given


def _require_two_decisions(table: Table, roles: Roles) -> None:
    assert roles.decision
    if len(first_values(table, roles.decision.column)) > 2:
        raise InputError(
            "y_pred has more than two values. Give scores as score= with a threshold=, or say "
            "which values are approved=."
        )


@naming_keywords()
def pairs(
    data: Data,
    roles: Roles | None = None,
    *,
    same: Sequence[str] = (),
    more_is_better: Sequence[str] = (),
    less_is_better: Sequence[str] = (),
    id: str | None = None,
    **keywords: Unpack[RoleKeywords],
) -> AuditResult:
    """List denied applicants beside approved reference applicants who looked no better.

    The result's table has a row for each pair, with the applicants' own values.

    Parameters
    ----------
    data, roles, **keywords
        As for `audit`, with a recorded decision.
    same : columns' names
        Both files must have the same value in each.
    more_is_better, less_is_better : columns' names
        The factors to rank them on; at least one.
    id : a column's name, optional
        By default one named like a loan's ID, or else the row's number.

    Examples
    --------
    >>> loans = {"sex": [*"FMM"], "approved": [0, 1, 1], "income": [50, 40, 60]}
    >>> roles = dict(protected="sex", decision="approved", approved=1)
    >>> found = pairs(loans, **roles, more_is_better="income")
    >>> found.table()[["denied_id", "approved_id"]].to_numpy().tolist()
    [[1, 2]]
    """
    own = {"more_is_better": more_is_better, "less_is_better": less_is_better, "id": id}
    table, scenario, _ = read_keywords(
        data, roles, keywords, RoleKeywords, same=as_several(same), **own
    )
    found = pairs_asked_for(analysis := Analysis(table, scenario))
    return AuditResult(
        found.table().to_pandas(),
        lambda: [*present_pairs(found), *DENIAL_REASONS.parts(analysis)],
        {"counts": found.groups},
    )
