"""What the live panel is sent. Its script only looks up, adds and divides these counts."""

import json
from typing import Any

from fairness_core.base.arrays import defined
from fairness_core.base.errors import listed
from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.evaluation.study import Study
from fairness_core.evaluation.summaries import SAME_SHARE
from fairness_core.measure.confusion import TRIVIAL_SHARE, Confusion
from fairness_core.measure.counts import steps_fields
from fairness_core.present import wording
from fairness_core.present.charts import theme
from fairness_core.present.charts.tradeoffs import roc_figure
from fairness_core.present.findings import finding_in_brief
from fairness_core.present.frontier import method_series, tradeoff_figure
from fairness_core.present.wording import Term, joined
from fairness_core.scenario import Axes, Payoffs, Preset
from fairness_core.topics.axes import merits
from fairness_core.topics.composition import Composition
from fairness_core.topics.disparity import Audit
from fairness_core.topics.frontier import Frontier
from fairness_core.topics.sliders import Position, Sliders, Stop

_MARGIN = {"l": 56, "r": 10, "t": 6, "b": 42, "autoexpand": False}  # the overlay relies on these

_ONE_THRESHOLD = (
    "One threshold applies to everyone: thresholds by group need each applicant's actual group. "
    "Counts by group are estimates."
)
_SHORT_MODEL_NAMES = {"logistic": "Logistic", "scorecard": "Scorecard", "boosted": "Trees"}

_PRESETS: dict[Preset, Term] = {
    "start": Term(
        "Starting threshold",
        "Each applicant has a score, and one threshold decides who is approved.",
    ),
    "half": Term("0.5", "Approve whoever is more likely than not to have the favorable outcome."),
    "accurate": Term(
        "Best for each group",
        "Each group's best threshold under the cutoff rule, whatever the gap.",
    ),
    "equal-rates": Term(
        "Equal approval rates", "Every group gets the overall approval rate on the training rows."
    ),
    "equal-opportunity": Term(
        "Equal opportunity",
        "The best under the cutoff rule with a TPR gap of at most 1 point on the training rows.",
    ),
}


# Templates for the one sentence that says what a result means.
_SENTENCES = {
    "baseline": "Baseline.",
    "option": "What-if.",
    "comparison": "The approval rate is {groupRate} in 100 for {group} and "
    "{referenceRate} in 100 for {reference}{finding}{among}.",
    "flagged": ", a ratio outside the screening band of {low} to {high}",
    "not flagged": ", a ratio inside the screening band of {low} to {high}",
    "undefined": "",
    "among": "; among {favorable}, these two differ by {tprGap} points",
    "otherShare": "It approves {now} in 100 overall against {before}, so it is not like for like.",
    "approvesAll": "Nearly everyone is approved, so any parity here is trivial.",
    "deniesAll": "Nearly everyone is denied, so any parity here is trivial.",
    "noComparison": "There is nothing to compare: the reference and one other group each need "
    "enough rows.",
}


def curves_json(sliders: Sliders, frontier: Frontier | None, axes: Axes, identity: str) -> bytes:
    """The script uses a position only with the curves that have its `identity`."""
    start, study = sliders.start, sliders.start.study
    cohort, totals = study.cohort, sliders.stops[0].results.total
    groups = [
        {"name": name, "title": title, "color": theme.color(at), "symbol": theme.symbol(at)}
        | {"compared": bool(study.compared[at]), "total": totals[at].tolist()}
        | {"isDefined": bool(cohort.estimable[at])}
        for at, (name, title) in enumerate(zip(cohort.groups, cohort.titles, strict=True))
    ]
    words = wording.words_for(study.roles)._asdict() | {
        "caution": _ONE_THRESHOLD if cohort.membership else wording.PER_GROUP_CAUTION,
        "penalty": _penalty_invitation(start),
    }
    presets = _PRESETS | {"start": _starting_threshold(start)}
    everything = {
        "fit": identity,
        "groups": groups,
        "reference": cohort.reference,
        "lowerIsBetter": cohort.lower_is_better,
        "isEstimated": bool(cohort.membership),
        "takesPenalty": start.takes_penalty,
        "criterion": start.criterion,
        "band": [study.screening.low, study.screening.high],
        "trivialShare": TRIVIAL_SHARE,
        "sameShare": SAME_SHARE if study.cutoff_rule == "same-approvals" else 1,
        "startingShare": float(start.result().overall_rate),
        "stops": list(map(_stop, sliders.stops)),
        "choices": _choices(start, axes),
        "presets": [{"key": key, **presets[key]._asdict()} for key in sliders.presets],
        "words": words | _SENTENCES,
        "charts": frontier and _charts(frontier, axes, sliders.roc),
    }
    return json.dumps(everything, separators=(",", ":"), allow_nan=False).encode()


def position_fields(position: Position, payoffs: Payoffs, identity: str) -> dict[str, Any]:
    evaluation = position.evaluation
    by_fold = [one.rule() for one in evaluation.every_fold()[1:]]
    return {
        "fit": identity,
        "penalty": evaluation.penalty,
        "preset": evaluation.option.policy.preset,
        "inForce": [
            {
                "penalty": penalty,
                "steps": list(map(steps_fields, rule)),
                "mixed": [wording.steps_in_words(one) if len(one) > 1 else "" for one in rule],
                **_tallies(result),
            }
            for penalty, (rule, result) in position.by_penalty.items()
        ],
        # So that a group that is not dragged keeps each fold's own thresholds.
        "byFold": [list(map(steps_fields, own)) for own in zip(*by_fold, strict=True)],
        "folds": evaluation.study.dataset.checksum() if by_fold else None,
        "extraStop": position.typed_stop and _stop(position.typed_stop),
        "payoffs": payoffs.model_dump() if evaluation.study.roles.has_repayment else None,
        "startsAtBaseline": position.starts_at_baseline,
        "footnote": wording.judged_with_chance(evaluation),
    }


def _starting_threshold(start: Evaluation) -> Term:
    score = start.study.roles.score
    if not score or start.study.retunes_the_lender:
        return _PRESETS["start"]
    if not start.takes_penalty:
        return Term(
            "The lender's cutoff", f"The baseline: {wording.baseline_name(start.study.roles)}."
        )
    return Term(
        "As many as the lender",
        f"The lender's cutoff of {score.cutoff:.12g} at lambda 0, and otherwise the one that "
        "approves as many.",
    )


def _choices(start: Evaluation, axes: Axes) -> dict[str, Any]:
    """By the path of its setting, each menu's value and its entries."""
    study = start.study
    menus = {
        "model.kind": (start.option.model.kind, _SHORT_MODEL_NAMES),
        "axes.merit": (
            axes.merit,
            {one: wording.merit_name(one, study.roles) for one in merits(study)},
        ),
        "axes.disparity": (axes.disparity, wording.DISPARITIES),
        "cutoff_rule": (
            study.cutoff_rule,
            {one: wording.CUTOFF_RULES[one].name for one in study.cutoff_rules},
        ),
    }
    return {path: {"value": value, "names": names} for path, (value, names) in menus.items()}


def _penalty_invitation(start: Evaluation) -> str:
    if not (score := start.study.roles.score):
        return "Drag it: the model is trained to close the gap."
    if start.takes_penalty:
        return f"Drag it: {score.column} gets the smallest correction that narrows the gap."
    return f"Correcting {score.column} needs features. Choose some on the Data page."


def _penalty_note(stop: Stop) -> str:
    facts = {
        f"Alone, it changes {stop.changed:.1%} of decisions.": stop.changed > 0,
        f"Its change in score infers the group: AUC {stop.group_auc:.2f}.": stop.group_auc > 0,
    }
    return joined(*wording.those_that_apply(facts))


def _tallies(result: Confusion) -> dict[str, Any]:
    is_whole = (result.approved == result.approved.round()).all()
    approved = result.approved.astype(int) if is_whole else result.approved.round(6)
    return {
        "approved": approved.tolist(),
        "lent": None if result.lent is None else result.lent.tolist(),
    }


def _stop(stop: Stop) -> dict[str, Any]:
    return {
        "penalty": stop.penalty,
        "thresholds": stop.thresholds.tolist(),
        "bins": stop.bin_edges.tolist(),
        "auc": [defined(area) for area in stop.auc],
        "overallAuc": defined(stop.overall_auc),
        "remark": _fit_remark(stop.fit.flat, stop.fit.converged),
        "note": _penalty_note(stop),
        **_tallies(stop.results),
    }


def _fit_remark(flat: bool, converged: bool) -> str:
    if flat:
        return "At this lambda the model is a constant: every applicant gets the same score."
    if not converged:
        return "The fit did not converge. The features may separate the outcomes: raise the ridge."
    return ""


def _charts(frontier: Frontier, axes: Axes, roc: Confusion) -> dict[str, Any]:
    study, series = frontier.start.study, method_series(frontier)
    figures = {
        "roc": roc_figure(
            roc, study.cohort.titles, study.compared | (not study.cohort.membership), "dash"
        ),
        "frontier": tradeoff_figure(frontier, axes),
    }
    for figure in figures.values():
        figure.update_layout(margin=_MARGIN, height=None)
        figure.update_xaxes(automargin=False).update_yaxes(automargin=False)
    return {
        **{name: json.loads(figure.to_json()) for name, figure in figures.items()},
        "axes": axes.model_dump(),
        "config": theme.CONFIG,
        "series": [{"name": one.name, "color": one.color, "symbol": one.symbol} for one in series],
        "moves": [
            [option.model_dump(include={"penalty", "policy"}) for option in one.points["option"]]
            for one in series
        ],
    }


def whose_numbers(study: Study, findings: Audit) -> str:
    """What the panel is not, and the lender's own figure. Made-up data has no lender."""
    if study.is_made_up:
        return ""
    if study.roles.score:
        return joined(finding_in_brief(findings), "Nothing that you move here changes that.")
    stand_in = "The figures below are a stand-in model's, and not the lender's."
    return joined(stand_in, finding_in_brief(findings))


def correction_features(found: Composition) -> str:
    score = found.study.roles.score
    if not (score and found.features):
        return ""
    return (
        f"Lambda corrects {score.column} from {listed(found.features, 12)}. "
        "Choose these features on the Data page."
    )
