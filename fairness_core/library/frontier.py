"""`frontier`: what a smaller gap costs."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fairness_core.base.arrays import defined
from fairness_core.base.spelling import named
from fairness_core.evaluation.swaps import swaps_between
from fairness_core.library.calling import takes
from fairness_core.library.facts import cohort_facts, preamble
from fairness_core.library.opening import open_scenario
from fairness_core.library.requests import FrontierRequest
from fairness_core.library.results import Result
from fairness_core.library.scenarios import require_fix_options
from fairness_core.measure.counts import Rule, steps_fields
from fairness_core.questions.analysis import Analysis, both_frontiers
from fairness_core.questions.compare.alternatives.result import Alternatives, search_alternatives
from fairness_core.questions.compare.alternatives.words import (
    named_candidates,
    present_alternatives,
)
from fairness_core.questions.cutoff import lacks_cutoff
from fairness_core.questions.data.composition.result import Composition, composition
from fairness_core.questions.data.composition.words import (
    attribute_caution,
    leak_caution,
    left_out_of_the_model,
)
from fairness_core.questions.explore.frontier.axes import axes_for, goal_metric
from fairness_core.questions.explore.frontier.result import (
    frontier_of,
    no_fix,
    penalized,
    thresholds_by_group,
)
from fairness_core.questions.explore.frontier.words import (
    frontier_tables,
    tradeoff_figure,
    unmet_gaps_note,
)
from fairness_core.render import wording
from fairness_core.render.json_facts import records
from fairness_core.render.parts import Chart, Parts, lines
from fairness_core.render.swap_words import swap_in_words
from fairness_core.scenario import Payoffs


@takes(FrontierRequest)
def frontier(request: FrontierRequest) -> Result:
    """Trace accuracy against the gap, by the penalty and by thresholds for each group.

    With a `score` and its `threshold`, the penalty repairs that score. Otherwise it trains a model.

    Examples
    --------
    >>> from fairness_core import simulate
    >>> roles = dict(protected="group", outcome="repaid", favorable="yes")
    >>> points = frontier(simulate(), **roles, penalties=[0, 1], max_gaps=[0.05]).table()
    >>> points["method"].tolist(), bool(points["gap"].is_monotonic_decreasing)
    (['penalty', 'penalty', 'thresholds'], True)
    """
    if request.gain is None and request.cutoff != "most-profitable":
        because = f"without {named('gain')} and {named('loss')} there is no profit"
        request.refuse_ignored({"amount"}, because)
    table, scenario = open_scenario(request)
    if lacks_cutoff(scenario.roles) and not request.given & {"cutoff", "gain"}:
        scenario = scenario.but(cutoff_rule="most-accurate")  # there is no share to keep
    require_fix_options(analysis := Analysis(table, scenario), request)
    by_penalty, by_group = both_frontiers(analysis, request.penalties, request.max_gaps)
    notes = [
        *analysis.study.score_source.notes(scenario.roles.features),
        attribute_caution(analysis.current.but(penalty=1)),
        leak_caution(analysis.current),
        unmet_gaps_note(request.max_gaps, by_group),
    ]
    columns, search = composition(analysis, with_repair=True), search_alternatives(analysis)
    traced = _Traced(analysis, by_penalty, by_group, search, columns, notes, request.candidates)
    both = pd.concat({"penalty": by_penalty, "thresholds": by_group}, names=["method"])
    return Result(both.reset_index("method").reset_index(drop=True), traced.parts, traced.facts)


@dataclass(frozen=True, eq=False)
class _Traced:
    analysis: Analysis
    by_penalty: pd.DataFrame
    by_group: pd.DataFrame
    search: Alternatives | None
    columns: Composition
    notes: list[str]
    with_candidates: bool

    @property
    def too_few_rows(self) -> list[str]:
        study = self.analysis.study
        return [name for at, name in enumerate(study.cohort.groups) if not study.compared[at]]

    @property
    def payoffs(self) -> Payoffs | None:
        return self.analysis.scenario.asked_payoffs

    def facts(self) -> dict[str, Any]:
        study, model = self.analysis.study, self.analysis.scenario.model

        def by_group(rule: Rule) -> dict[str, list[dict[str, float | None]]]:
            return dict(zip(study.cohort.groups, map(steps_fields, rule), strict=True))

        facts = cohort_facts(study.cohort, self.notes) | {
            "left_out": left_out_of_the_model(self.columns),
            "criterion": model.criterion,
            "model": model.kind if len(self.by_penalty) else None,
            "cutoff": study.cutoff_rule,
            "denied_risk": study.settings.denied_risk if study.denied_risks else None,
            "payoffs": self.payoffs and self.payoffs.model_dump(),
            "folds": len(study.dataset.folds()[1:]),
            "features": self.columns.features,
            "too_few_rows": self.too_few_rows,
            "penalty": records(self.by_penalty),
            "thresholds": [
                point
                | {"rule": by_group(point["rule"])}
                | {"fold_rules": list(map(by_group, point["fold_rules"]))}
                for point in records(self.by_group)
            ],
        }
        return facts | ({"search": _search_facts(self.search)} if self.search else {})

    def parts(self) -> Parts:
        study = self.analysis.study
        method = lines(
            *preamble(study.table, study.roles, study.cohort, self.notes), *self._method()
        )
        chart = [Chart(self._figure, "The frontier")] if study.has_a_frontier else []
        tables = frontier_tables(self.by_penalty, self.by_group, study)
        if self.search is None:
            return [method, *chart, self._swap(), *tables]
        if self.with_candidates:
            return [*present_alternatives(self.search), method, *chart, *tables]
        more = f"Add {named('candidates')} to see the frontier and every candidate."
        return [*present_alternatives(self.search, with_candidates=False), method, *chart, more]

    def _swap(self) -> str:
        """Describe the swap at the lambda with the smallest gap, if the denied have no outcome."""
        analysis, gaps = self.analysis, self.by_penalty.get("gap")
        if gaps is None or gaps.isna().all() or not analysis.study.denied_risks:
            return ""
        furthest = analysis.current.but(penalty=self.by_penalty["lambda"][gaps.idxmin()])
        is_for_profit = goal_metric(analysis.study, analysis.scenario.target) == "profit"
        swaps = swaps_between(analysis.current, furthest)
        swap = swap_in_words(swaps, analysis.study, self.payoffs if is_for_profit else None)
        return swap and f"The gap is smallest at lambda {furthest.penalty:g}. {swap}"

    def _method(self) -> list[str]:
        study, scenario, features = (
            self.analysis.study,
            self.analysis.scenario,
            self.columns.features,
        )
        model, small = wording.MODEL_NAMES[scenario.model.kind].lower(), self.too_few_rows
        scores = f"a stand-in model, trained here ({model})"
        if study.roles.score:
            corrected = f", which lambda corrects by {model}" if len(self.by_penalty) else ""
            scores = f"the score{corrected}"
        cutoffs = wording.like_for_like(study)
        if scenario.policy.shared is not None:
            cutoffs = f"every lambda is cut at {scenario.policy.shared:g}."
        gap = wording.CRITERIA[scenario.model.criterion].meaning
        left_out = left_out_of_the_model(self.columns).items()
        return [
            f"What-ifs on: {scores}",
            f"Gap: {gap}. {wording.judged_on(study)}",
            f"Cutoffs: {cutoffs}",
            wording.profit_basis(self.payoffs, study.roles),
            wording.outcome_caution(study),
            f"Features: {', '.join(features)}" if features else "",
            *(f"Not a feature: {name} {reason}" for name, reason in left_out),
            f"Too few rows to enter the gap: {', '.join(small)}" if small else "",
        ]

    def _figure(self) -> go.Figure:
        start, scenario = self.analysis.current, self.analysis.scenario
        goal = scenario.payoffs if scenario.target.for_profit else None
        methods = [no_fix(start)]
        if len(self.by_penalty):
            methods.append(penalized(start, self.by_penalty["lambda"].tolist()))
        if len(self.by_group):
            methods.append(thresholds_by_group(start, self.by_group["max_gap"].tolist(), goal))
        drawn = frontier_of(start, methods, self.payoffs)
        return tradeoff_figure(drawn, axes_for(self.analysis))


def _search_facts(search: Alternatives) -> dict[str, Any]:
    numbers = ["gap", "di", "approval_rate", "accuracy", "auc", "profit", "loss", "group_auc"]
    judged = None
    if search.judged is not None:
        shown = search.judged[[*numbers, *search.judged.filter(regex="_change|break_even|^loss_")]]
        judged = dict(zip(("baseline", "chosen"), records(shown), strict=True))
    return {
        "found": search.verdict == "found",
        "verdict": search.verdict,
        "rows_needed": defined(np.ceil(search.rows_needed)),
        "judged": judged,
        "periods": records(search.periods),
        "calibration": records(search.calibration),
        "candidates": records(named_candidates(search)[["name", *numbers, "chosen"]]),
    }
