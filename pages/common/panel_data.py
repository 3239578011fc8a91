"""What the live panel is sent. Its script only looks up, adds and divides these counts."""

import json
from typing import Any

import numpy as np

from fairness_core import wording
from fairness_core.analysis import Analysis
from fairness_core.arrays import defined
from fairness_core.charts import theme
from fairness_core.charts.options import explore_series, tradeoff_figure
from fairness_core.charts.tradeoffs import roc_figure
from fairness_core.measure.confusion import TRIVIAL_SHARE, Confusion
from fairness_core.measure.counts import Steps
from fairness_core.scenario import Policy, Scenario
from fairness_core.scorers import Scorer
from fairness_core.slider_stops import QUANTILES, score_range, slider_stops
from fairness_core.tables.results import steps_in_words
from fairness_core.work import progress, remembered

_ROWS_THAT_TAKE_TIME = 10_000  # below it, a progress bar would cost more than the work
_MARGIN = {"l": 56, "r": 10, "t": 6, "b": 42, "autoexpand": False}  # the overlay relies on these


def curves(analysis: Analysis) -> bytes:
    """Everything that stays the same while lambda and the thresholds move."""
    return _curves(analysis.scorer, analysis.scenario.on_data("model"))


@remembered(size=4)
def _curves(scorer: Scorer, scenario: Scenario) -> bytes:
    analysis = Analysis(scorer.study.table, scenario)
    cohort, penalties, stops = analysis.cohort, scorer.stops(), []
    for done, penalty in enumerate(penalties):
        progress("Scoring each model", done / len(penalties))
        stops.append(_stop(analysis, penalty))
    band, start = scenario.screening, analysis.result()
    words = wording.words_for(scenario)
    groups = [
        {"name": name, "title": title, "color": theme.color(at), "symbol": theme.symbol(at)}
        | {"compared": bool(analysis.compared[at]), "total": start.total[at].tolist()}
        for at, (name, title) in enumerate(zip(cohort.groups, cohort.titles, strict=True))
    ]
    presets = [name for name in wording.THRESHOLD_PRESETS if name != "custom"]
    low, high = score_range(analysis)
    if analysis.starts_at_half or not 0 <= low <= high <= 1:
        presets.remove("half")
    if not start.known.any():
        presets = [name for name in presets if name not in ("accurate", "equal-opportunity")]
    everything = {
        "fit": str(hash(scenario)),
        "groups": groups,
        "reference": cohort.reference,
        "lowerIsBetter": cohort.lower_is_better,
        "takesPenalty": scorer.takes_penalty,
        "criterion": scenario.model.criterion,
        "band": [band.low, band.high],
        "trivialShare": TRIVIAL_SHARE,
        "stops": stops,
        "presets": [{"key": name, **wording.THRESHOLD_PRESETS[name]._asdict()} for name in presets],
        "words": words._asdict() | wording.SENTENCES | {"caution": wording.PER_GROUP_CAUTION},
        "charts": _charts(analysis) if analysis.study.has_both_outcomes else None,
    }
    return json.dumps(everything, separators=(",", ":"), allow_nan=False).encode()


def position(analysis: Analysis) -> dict[str, Any]:
    """The lambda and the policy in force, with that policy's exact counts at every lambda."""
    scenario, standard = analysis.scenario, analysis.scorer.stops()
    penalties, results = sorted({*standard, analysis.penalty}), []
    for done, penalty in enumerate(penalties):
        if len(analysis.judged.rows) > _ROWS_THAT_TAKE_TIME:
            progress("Applying the thresholds", done / len(penalties))
        results.append(_in_force(analysis, penalty))
    return {
        "fit": str(hash(scenario.on_data("model"))),
        "penalty": analysis.penalty,
        "preset": scenario.policy.preset,
        "inForce": results,
        "extraStop": None if analysis.penalty in standard else _stop(analysis, analysis.penalty),
        "payoffs": scenario.payoffs.model_dump(),
        "footnote": analysis.judged_on(with_chance=True),
    }


def _in_force(analysis: Analysis, penalty: float) -> dict[str, Any]:
    rule, result = analysis.rule(penalty), analysis.result(penalty)
    return {
        "penalty": penalty,
        "steps": [_steps(steps) for steps in rule],
        "mixed": [steps_in_words(steps) if len(steps) > 1 else "" for steps in rule],
        **_tallies(result),
    }


def _steps(steps: Steps) -> list[dict[str, float | None]]:
    return [{"threshold": defined(at), "probability": chance} for at, chance in steps]


def _tallies(result: Confusion) -> dict[str, Any]:
    is_whole = (result.approved == result.approved.round()).all()
    approved = result.approved.astype(int) if is_whole else result.approved
    return {
        "approved": approved.tolist(),
        "lent": None if result.lent is None else result.lent.tolist(),
    }


def _stop(analysis: Analysis, penalty: float) -> dict[str, Any]:
    counts, fit = analysis.counts(penalty), analysis.scorer.fit(penalty)
    thresholds, bin_edges = slider_stops(analysis, penalty)
    return {
        "penalty": penalty,
        "thresholds": thresholds.tolist(),
        "bins": bin_edges.tolist(),
        "auc": [defined(area) for area in counts.auc()],
        "remark": wording.fit_remark(fit.flat, fit.converged) if fit else "",
        **_tallies(counts.at(thresholds[:, None])),
    }


def _charts(analysis: Analysis) -> dict[str, Any]:
    counts, series = analysis.counts(0), explore_series(analysis)
    shared, own, *path = (one.points for one in series)
    moves = [
        [(0.0, Policy(preset="custom", shared=at)) for at in shared["threshold"]],
        [(0.0, analysis.policy_for(rule)) for rule in own["rule"]],
        *([(penalty, Policy()) for penalty in points["lambda"]] for points in path),
    ]
    figures = {
        "roc": roc_figure(
            counts.at(counts.quantiles(QUANTILES)[:, None]),
            analysis.cohort.titles,
            np.ones_like(analysis.compared),
            "dash",
        ),
        "frontier": tradeoff_figure(analysis, series),
    }
    for figure in figures.values():
        figure.update_layout(margin=_MARGIN, height=None)
        figure.update_xaxes(automargin=False).update_yaxes(automargin=False)
    return {
        **{name: json.loads(figure.to_json()) for name, figure in figures.items()},
        "config": theme.CONFIG,
        "series": [{"name": one.name, "color": one.color, "symbol": one.symbol} for one in series],
        "moves": [
            [{"penalty": penalty, "policy": policy.model_dump()} for penalty, policy in each]
            for each in moves
        ],
    }
