"""One call for each question. The roles are keywords, or else one `Roles`."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Unpack

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fairness_core.base.errors import InputError, listed, quoted
from fairness_core.data.examples import open_builtin
from fairness_core.data.first_look import first_values
from fairness_core.data.simulator import TRUE_OUTCOME
from fairness_core.files.cells import label_key
from fairness_core.files.table import Table
from fairness_core.library.follow_up import follow_up, pairs_asked_for
from fairness_core.library.keywords import (
    AuditKeywords,
    Column,
    Data,
    FixKeywords,
    ModelKeywords,
    RoleKeywords,
    naming_keywords,
    read_keywords,
)
from fairness_core.library.results import (
    AuditResult,
    Comparison,
    DriversResult,
    RepairedScore,
    Result,
)
from fairness_core.library.settings import require_fix_options
from fairness_core.present.audit import DENIAL_REASONS
from fairness_core.present.disparity import present_audit
from fairness_core.present.drivers import present_drivers
from fairness_core.present.formula import present_formula
from fairness_core.present.frontier import present_frontiers
from fairness_core.present.pairs import present_pairs
from fairness_core.present.parts import Parts
from fairness_core.present.swaps import present_swaps
from fairness_core.scenario import Review, Roles, Screening, Simulation
from fairness_core.scenario.settings import as_several
from fairness_core.topics.analysis import Analysis, both_frontiers
from fairness_core.topics.axes import axes_for
from fairness_core.topics.contenders import compare_columns, compare_contenders
from fairness_core.topics.cutoff import require_cutoff
from fairness_core.topics.disparity import audit_for_findings, study_to_audit
from fairness_core.topics.drivers import find_drivers
from fairness_core.topics.formula import write_out
from fairness_core.topics.frontier import frontier_of, no_fix, penalized, thresholds_by_group
from fairness_core.topics.proxies import compared_others

_OF_A_MODEL = {"model", "more_is_better", "less_is_better", "ridge"}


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
def frontier(
    data: Data | None = None,
    roles: Roles | None = None,
    *,
    penalties: ArrayLike | None = None,
    max_gaps: ArrayLike | None = None,
    **keywords: Unpack[FixKeywords],
) -> Result:
    """Trace accuracy against the gap, by the penalty and by thresholds for each group.

    With a `score` and its `threshold`, the penalty repairs that score. Otherwise it trains a model.

    Parameters
    ----------
    data, roles
        As for `audit`.
    penalties : array, optional
        The lambdas to fit. By default about 25, up to where the gap closes.
    max_gaps : array, optional
        The gaps that thresholds by group may leave.
    **keywords
        Those of `audit`, and of `fairlend frontier`: `features`, `model`, `criterion`, `cutoff`,
        `gain`, `loss`, `test_size`, `seed` and so on.

    Examples
    --------
    >>> roles = dict(protected="group", outcome="repaid", favorable="yes")
    >>> points = frontier(simulate(), **roles, penalties=[0, 1], max_gaps=[0.05]).table()
    >>> points["method"].tolist(), bool(points["gap"].is_monotonic_decreasing)
    (['penalty', 'penalty', 'thresholds'], True)
    """
    analysis = _analysis(data, roles, keywords)
    start, scenario = analysis.baseline, analysis.scenario
    by_penalty, by_group = both_frontiers(analysis, penalties, max_gaps)
    tables = {"penalty": by_penalty, "thresholds": by_group}
    frame = pd.concat(tables, names=["method"]).reset_index("method").reset_index(drop=True)

    def parts() -> Parts:
        gaps = by_group["max_gap"].tolist() if len(by_group) else []
        methods = [
            no_fix(start),
            penalized(start, by_penalty["lambda"].tolist()) if len(by_penalty) else [],
            thresholds_by_group(
                start, gaps, scenario.payoffs if scenario.target.for_profit else None
            )
            if gaps
            else [],
        ]
        drawn = frontier_of(start, methods, scenario.payoffs)
        return present_frontiers(drawn, axes_for(analysis), by_penalty, by_group)

    return Result(frame, parts)


@naming_keywords()
def drivers(
    data: Data | None = None,
    roles: Roles | None = None,
    *,
    group: str | None = None,
    **keywords: Unpack[ModelKeywords],
) -> DriversResult:
    """Divide each group's difference in mean score from the reference among the features.

    A `score` is explained through a stand-in, whose `fidelity` the result has. With none, it is a
    model trained here that is explained.

    Parameters
    ----------
    data, roles
        As for `audit`.
    group : str, optional
        The group to chart, and to rank the features for. By default the one furthest behind.
    **keywords
        Those of `audit`, and `features`, `model`, `test_size` and `seed`.

    Examples
    --------
    >>> loans = simulate()
    >>> score = 2 * loans["credit_score"] + loans["income"] / 1000
    >>> result = drivers(loans, protected="group", score=score)
    >>> round(result.fidelity, 3), result.table()["feature"][0]
    (1.0, 'credit_score')
    """
    table, scenario, _ = read_keywords(data, roles, keywords, ModelKeywords)
    if scenario.roles.score and (unused := keywords.keys() & _OF_A_MODEL):
        raise InputError(
            f"Leave out {min(unused)}=: a score is explained, and no model is trained."
        )
    if group is not None:
        study = Analysis(table, scenario).study
        others = [study.cohort.groups[at] for at in compared_others(study)]
        if (name := study.cohort.spellings.get(label_key(str(group)), group)) not in others:
            raise InputError(
                f"group= must be one of {listed(others)}, and is {quoted(str(group))}."
            )
        scenario = scenario.with_setting("models.group", name)
    found = find_drivers(Analysis(table, scenario))
    return DriversResult(
        found.table(), partial(present_drivers, found), found.attribution.model.fidelity
    )


@naming_keywords()
def compare(
    data: Data | None = None,
    roles: Roles | None = None,
    *,
    challenger: Column,
    challenger_threshold: float | None = None,
    challenger_lower_is_better: bool | None = None,
    **keywords: Unpack[RoleKeywords],
) -> Comparison:
    """Set another score against the lender's score or decisions: who is swapped in, and who out.

    Parameters
    ----------
    data, roles, **keywords
        As for `audit`. The champion is the `score` at its `threshold`, or else the `decision`.
    challenger : a column's name, or an array
    challenger_threshold : float, optional
        By default the challenger approves the same share as the champion.
    challenger_lower_is_better : bool, optional
        By default it runs the same way as the champion.

    Examples
    --------
    >>> loans = {"sex": [*"FFMM"], "old": [1, 2, 3, 4], "new": [1, 3, 2, 4]}
    >>> result = compare(loans, protected="sex", score="old", threshold=3, challenger="new")
    >>> result.table()[["group", "both", "swapped_in", "swapped_out", "neither"]]
      group  both  swapped_in  swapped_out  neither
    0     F     0           1            0        1
    1     M     1           0            1        0
    """
    table, scenario, _ = read_keywords(
        data,
        roles,
        keywords,
        RoleKeywords,
        challenger=challenger,
        challenger_threshold=challenger_threshold,
        challenger_lower_is_better=challenger_lower_is_better,
    )
    found = compare_columns(Analysis(table, scenario))
    parts = partial(present_swaps, found)
    return Comparison(found.table(), parts, *found.aucs, found.auc_change, found.challenger.cutoff)


@naming_keywords()
def repair(
    data: Data | None = None,
    roles: Roles | None = None,
    *,
    penalty: float,
    **keywords: Unpack[FixKeywords],
) -> RepairedScore:
    """Learn the smallest correction to a score that narrows the gap, from the features alone.

    The result's `scores` applies it to any applicants, and its `threshold` is their new cutoff.

    Parameters
    ----------
    data, roles, **keywords
        As for `frontier`, with a `score` and its `threshold`.
    penalty : float
        Lambda, above 0. `frontier` shows what each one gives.

    Examples
    --------
    >>> loans = simulate()
    >>> roles = dict(protected="group", score="credit_score", threshold=660)
    >>> repaired = repair(loans, **roles, penalty=1)
    >>> repaired.scores(loans.head(3)).shape
    (3,)
    """
    analysis = _analysis(data, roles, keywords, penalty=penalty)
    current, score = analysis.current, analysis.scenario.roles.score
    if score is None:
        raise InputError("A repair needs a score. To train a model, use FairClassifier.", "score")
    require_cutoff(analysis.study)
    if not penalty:
        raise InputError("At a penalty of 0 the score is left as it is. Give a larger one.")
    analysis.study.dataset.features(analysis.features)  # which says why, if there are none
    found = compare_contenders(analysis, Review(scenario=analysis.scenario))
    assert found is not None
    return RepairedScore(
        found.table(),
        lambda: [*present_swaps(found), *present_formula(write_out(current))],
        current.shared_threshold(),
        current.model.fitted(current.penalty),
        score.column,
        analysis.table.origin.reading.markers(),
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


def _analysis(
    data: Data | None, roles: Roles | None, keywords: FixKeywords, **own: Any
) -> Analysis:
    table, scenario, options = read_keywords(data, roles, keywords, FixKeywords, **own)
    require_fix_options(analysis := Analysis(table, scenario), options)
    return analysis


def simulate(size: int = 5_000, seed: int = 1) -> pd.DataFrame:
    """Made-up applicants in groups A and B, as the dashboard opens with.

    Parameters
    ----------
    size : int
        How many, from 100.
    seed : int

    Examples
    --------
    >>> len(simulate(200))
    200
    """
    table = open_builtin(Simulation(size=size, seed=seed))
    return table.frame.drop(TRUE_OUTCOME, strict=False).collect().to_pandas()
