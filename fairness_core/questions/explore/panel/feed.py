"""What the live panel is sent. Its script only looks up, adds and divides these counts."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from fairness_core.base.arrays import defined, quotient
from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.evaluation.study import Study
from fairness_core.evaluation.summaries import SAME_SHARE
from fairness_core.measure.confusion import TRIVIAL_SHARE, Confusion
from fairness_core.measure.counts import steps_fields
from fairness_core.questions.explore.frontier.axes import metrics
from fairness_core.questions.explore.frontier.result import Frontier
from fairness_core.questions.explore.frontier.words import method_series, scales, tradeoff_figure
from fairness_core.questions.explore.panel import words as panel_words
from fairness_core.questions.explore.panel.result import Assumptions, PathPoint, Position, Sliders
from fairness_core.questions.explore.sharing.disclosure import Disclosed
from fairness_core.render import wording
from fairness_core.render.charts import theme
from fairness_core.render.charts.tradeoffs import roc_figure
from fairness_core.render.swap_words import swap_in_words
from fairness_core.scenario import Axes, Payoffs

_MARGIN = {"l": 56, "r": 18, "t": 8, "b": 36, "autoexpand": False}  # the overlay relies on these
_SHORT_MODEL_NAMES = {"logistic": "Logistic", "scorecard": "Scorecard", "boosted": "Trees"}


@dataclass(frozen=True)
class Feed:
    """Turns the panel's results into the JSON that its script reads.

    The script uses a position only with the curves that have the same `identity`.
    """

    identity: str
    groups: list[int]  # the groups that the script may be told about
    with_amounts: bool = True

    def curves(self, sliders: Sliders, frontier: Frontier | None, axes: Axes) -> dict[str, Any]:
        """Return what stays the same as the sliders move: groups, counts, words and charts."""
        start, study = sliders.start, sliders.start.study
        cohort, totals, presets = (
            study.cohort,
            sliders.path[0].results.total,
            panel_words.preset_terms(start),
        )
        on_record = (sliders.roc.on_record or sliders.roc).total
        groups = [
            {
                "name": cohort.groups[group],
                "title": cohort.titles[group],
                "people": wording.people(cohort.titles[group]),
                "color": theme.color(group),
                "symbol": theme.symbol(group),
                "compared": bool(study.compared[group]),
                "isDefined": bool(cohort.grouping.estimable[group]),
                "total": totals[group].tolist(),
                "recorded": on_record[group].tolist(),
            }
            for group in self.groups
        ]
        approved = start.result().approvals[self.groups].sum()
        return {
            "fit": self.identity,
            "groups": groups,
            "reference": self.groups.index(cohort.reference),
            "lowerIsBetter": cohort.lower_is_better,
            "isEstimated": cohort.is_estimated,
            "takesPenalty": start.takes_penalty,
            "criterion": start.criterion,
            "band": [study.screening.low, study.screening.high],
            "trivialShare": TRIVIAL_SHARE,
            "sameShare": SAME_SHARE if study.cutoff_rule == "same-approvals" else 1,
            "startingShare": defined(float(quotient(approved, totals[self.groups].sum()))),
            "stops": list(map(self._path_point, sliders.path)),
            "choices": _choices(start, axes),
            "presets": [{"key": key, **presets[key]._asdict()} for key in sliders.presets],
            "words": panel_words.panel_words(start, len(cohort.groups) - len(self.groups)),
            "tour": panel_words.tour_steps(start, frontier is not None),
            "charts": frontier and self._charts(frontier, axes, sliders.roc),
        }

    def position(self, position: Position, payoffs: Payoffs | None) -> dict[str, Any]:
        """Return an option's thresholds and counts at every lambda, with the baseline's counts."""
        evaluation, roles = position.evaluation, position.evaluation.study.roles
        by_fold = [fold.rule() for fold in evaluation.every_fold()[1:]]
        has_profit = roles.has_repayment and (self.with_amounts or not roles.amount)
        return {
            "fit": self.identity,
            "penalty": evaluation.penalty,
            "preset": evaluation.option.policy.preset,
            "inForce": [
                {
                    "penalty": penalty,
                    "steps": [steps_fields(rule[group]) for group in self.groups],
                    "mixed": [
                        wording.steps_in_words(rule[group]) if len(rule[group]) > 1 else ""
                        for group in self.groups
                    ],
                    **self._tallies(result),
                }
                for penalty, (rule, result) in position.by_penalty.items()
            ],
            # So that a group that is not dragged keeps each fold's own thresholds.
            "byFold": [[steps_fields(rule[group]) for rule in by_fold] for group in self.groups],
            "folds": evaluation.study.dataset.checksum() if by_fold else None,
            "extraStop": position.typed_point and self._path_point(position.typed_point),
            "payoffs": payoffs.model_dump() if payoffs and has_profit else None,
            "optimism": {metric: defined(over) for metric, over in position.optimism.items()},
            "baseline": self._tallies(position.baseline),
            "startsAtBaseline": position.starts_at_baseline,
            "footnote": wording.judged_with_chance(evaluation),
        }

    def assumptions(self, found: Assumptions, study: Study, payoffs: Payoffs) -> dict[str, Any]:
        """Return each lambda's swap in words, and the current counts at each denied risk."""
        stated = study.denied_risks.index(study.settings.denied_risk)
        origin = found.by_risk[stated].start
        return {
            "stated": stated,
            "swaps": [
                swap_in_words(found.swaps[penalty], study, found.for_profit)
                for penalty in sorted(found.swaps)
            ],
            "byRisk": [
                {
                    "risk": risk,
                    "total": option.total[self.groups].tolist(),
                    **self._tallies(option),
                    "baseline": self._tallies(baseline),
                    "startShift": {
                        "accuracy": float(start.accuracy - origin.accuracy),
                        "profit": float(start.profit(payoffs) - origin.profit(payoffs)),
                    },
                }
                for risk, option, baseline, start in found.by_risk
            ],
        }

    def _tallies(self, result: Confusion) -> dict[str, Any]:
        """Return the shown groups' approvals and amounts lent, marking any approximations."""
        lent = result.lent if self.with_amounts else None
        tallies = {
            "approved": self._approvals(result),
            "lent": None if lent is None else lent[..., self.groups, :].tolist(),
        }
        if result.on_record:
            tallies["recorded"] = self._approvals(result.on_record)
        if isinstance(result, Disclosed):
            tallies["approximate"] = result.is_approximate[..., self.groups].astype(int).tolist()
        return tallies

    def _approvals(self, result: Confusion) -> list[Any]:
        approved = result.approved[..., self.groups, :].round(6)
        # JSON writes an integer with no decimals, which keeps the page small.
        is_whole = approved == approved.round()
        return np.where(is_whole, approved.astype(int).astype(object), approved).tolist()

    def _path_point(self, point: PathPoint) -> dict[str, Any]:
        """Return one lambda's thresholds, counts, AUCs and notes."""
        return {
            "penalty": point.penalty,
            "thresholds": point.thresholds.tolist(),
            "bins": point.bin_edges.tolist(),
            "auc": [defined(point.auc[group]) for group in self.groups],
            "overallAuc": defined(point.overall_auc),
            "remark": panel_words.fit_remark(point.fit.flat, point.fit.converged),
            "note": panel_words.penalty_note(point),
            **self._tallies(point.results),
        }

    def _charts(self, frontier: Frontier, axes: Axes, roc: Confusion) -> dict[str, Any]:
        """Return the ROC and frontier figures, and the option behind each point of the frontier."""
        study, series = frontier.start.study, method_series(frontier)
        drawn = np.isin(range(len(study.compared)), self.groups) & (
            study.compared | (not study.cohort.is_estimated)
        )
        figures = {
            "roc": roc_figure(roc, study.cohort.titles, drawn, "dash"),
            "frontier": tradeoff_figure(frontier, axes),
        }
        _, y = scales(frontier.start, axes)
        is_of_changes = y.shifts(frontier.points) is not None
        for figure in figures.values():
            figure.update_layout(margin=_MARGIN, height=None)
            figure.update_xaxes(automargin=False).update_yaxes(automargin=False)
        # These charts are too low for long titles.
        figures["roc"].update_yaxes(title_text="TPR", tickvals=[0, 0.5, 1])
        figures["roc"].update_xaxes(tickvals=[0, 0.5, 1])
        if y.title.endswith(in_points := " (points)"):
            figures["frontier"].update_yaxes(
                title_text=y.title.removesuffix(in_points), ticksuffix=" pts"
            )
        return {
            **{name: json.loads(figure.to_json()) for name, figure in figures.items()},
            "axes": axes.model_dump(),
            # Where the chart is of changes, they are from this, and each risk shifts them.
            "origin": defined(frontier.points[axes.merit][0]) if is_of_changes else None,
            "shifts": [np.asarray(y.shifts(curve.points)).T.tolist() for curve in series]
            if is_of_changes
            else None,
            "config": theme.CONFIG,
            "series": [
                {"name": curve.name, "color": curve.color, "symbol": curve.symbol}
                for curve in series
            ],
            "moves": [
                [
                    option.model_dump(include={"penalty", "policy"})
                    for option in curve.points["option"]
                ]
                for curve in series
            ],
        }


def _choices(start: Evaluation, axes: Axes) -> dict[str, Any]:
    """Return each menu's current value and its entries, keyed by the path of its setting."""
    study = start.study
    menus = {
        "model.kind": (start.option.model.kind, _SHORT_MODEL_NAMES),
        "model.criterion": (
            start.criterion,
            {
                key: f"{criterion.plainly} ({key.replace('-', ' ')})"
                for key, criterion in wording.CRITERIA.items()
            },
        ),
        "axes.merit": (
            axes.merit,
            {metric: wording.metric_name(metric, study.roles) for metric in metrics(study)},
        ),
        "axes.disparity": (axes.disparity, wording.DISPARITIES),
        "cutoff_rule": (
            study.cutoff_rule,
            {rule: wording.CUTOFF_RULES[rule].name for rule in study.cutoff_rules},
        ),
    }
    return {path: {"value": value, "names": names} for path, (value, names) in menus.items()}
