"""The search for a less discriminatory alternative: its verdict, and every candidate."""

import numpy as np
import pandas as pd

from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.evaluation.study import Study
from fairness_core.questions.compare.alternatives.result import Alternatives
from fairness_core.questions.compare.fixes.changed_feature import most_changed_feature
from fairness_core.questions.compare.fixes.words import (
    changed_feature_in_words,
    cost_in_words,
    inference_in_words,
)
from fairness_core.render import wording
from fairness_core.render.display import POINTS, SIGNED_POINTS, Display, Field
from fairness_core.render.fields import (
    APPROVED,
    AUC,
    GROUP_AUC,
    NOTE,
    PROFIT,
    SIZE,
    WORST_DI,
    accuracy_field,
    change_fields,
    with_warnings,
)
from fairness_core.render.parts import Folded, Parts, Text, aside
from fairness_core.render.swap_words import swap_in_words, with_ranges
from fairness_core.render.wording import in_series, joined
from fairness_core.scenario import Option

_NAME = Field("name", "Candidate")
_MOST_TIMES_THE_ROWS = 100
_REVERSING = "None was allowed to make a feature count against its evident direction."
_OWN_ROWS = "Everything else is judged on the rows that it was fitted to, so its figures differ."


def named_candidates(search: Alternatives) -> pd.DataFrame:
    """Return the table of candidates, each with a `name` made from its model and settings."""
    frame, score = search.candidates, search.baseline.study.roles.score

    def name(option: Option) -> str:
        model = wording.MODEL_NAMES[option.model.kind]
        settings = {
            f"{score.column} corrected by {model.lower()}" if score else model: True,
            f"from {in_series(list(option.features or ()))}": option.features != usual.features,
            f"without {in_series(list(option.model.dropped))}": option.model.dropped,
            "reweighed": option.model.reweigh,
            f"lambda {option.penalty:g}": option.penalty or not option.model.has_fix,
        }
        return ", ".join(wording.those_that_apply(settings))

    usual, *others = frame["option"]
    return frame.assign(name=["Baseline", *map(name, others)])


def search_verdict(search: Alternatives, with_figures: bool = True) -> str:
    """Say whether an alternative was found, and what the best candidate gains and costs."""
    return joined(*_verdict_paragraphs(search, with_figures))


def _verdict_paragraphs(search: Alternatives, with_figures: bool = True) -> list[str]:
    baseline, frame = search.baseline, named_candidates(search)
    study, gap = baseline.study, wording.CRITERIA[baseline.criterion].meaning
    tried, reversing = len(frame) - 1, _REVERSING * bool(directions_kept(search))
    if search.judged is None:
        none = f"Of {tried} candidates, none narrows the {gap} within {_accepted(search)}."
        return [joined("None found.", none, reversing)]
    (_, before), (_, after) = search.judged.iterrows()
    name = frame["name"][frame["chosen"]].iloc[0]
    openings = {
        "found": f"Found: {name}. It was chosen from {tried} candidates.",
        "inconclusive": f"Inconclusive. The most promising of {tried} candidates is {name}.",
    }
    effect = joined(
        f"On {study.judged().sizes.sum():,.0f} applicants who played no part in the search, it "
        f"takes the {gap} from {wording.points(before['gap'])} to {wording.points(after['gap'])}, "
        f"and {cost_in_words(after, search.metric, study)}.",
        wording.profit_basis(search.for_profit, study.roles),
    )
    changed = most_changed_feature(baseline, Evaluation(study, after["option"]))
    opening = f"None found. The most promising of {tried} candidates was {name}."
    return [
        joined(
            openings.get(search.verdict, opening),
            changed_feature_in_words(changed) * (search.verdict in openings),
        ),
        swap_in_words(after.get("swaps"), study, search.for_profit) * with_figures,
        joined(effect, verdict_reason(search), _over_time(search.periods)) * with_figures,
    ]


def verdict_reason(search: Alternatives) -> str:
    """Say how the chosen candidate's loss, or else its gap, settles the verdict."""
    study = search.baseline.study
    limit = _accepted(search)
    limit += f" at a denied risk of {study.settings.denied_risk:g}" * bool(study.denied_risks)
    reasons = {
        "found": f"With 95% confidence, its cost is within {limit}.",
        "inconclusive": f"These rows cannot show whether its cost is within {limit}. "
        + _rows_to_settle(search),
        "loss too large": f"Its cost is shown to be more than {limit}.",
        "gap not confirmed": "Its gap is no narrower than chance could make it.",
    }
    return reasons[search.verdict]


def _accepted(search: Alternatives) -> str:
    share = search.target.accepted_loss or 0
    amount = f"{100 * share:g}%" if search.metric == "profit" else wording.points(share)
    metric = wording.metric_name(search.metric, search.baseline.study.roles).lower()
    return f"a loss of {amount} of {metric}"


def _rows_to_settle(search: Alternatives) -> str:
    size, needed = search.baseline.study.cohort.size, search.rows_needed
    if not needed <= _MOST_TIMES_THE_ROWS * size:
        return "It is so near that limit that no likely number of applicants would settle it."
    return (
        f"A file of about {max(float(f'{needed:.2g}'), size + 1):,.0f} applicants would settle it, "
        f"and this one has {size:,}."
    )


def _over_time(periods: pd.DataFrame) -> str:
    if len(periods) < 2 or not (measured := periods["gap_change"].notna().sum()):
        return ""
    return (
        f"The gap is narrower in {(periods['gap_change'] < 0).sum()} of the {measured} later "
        "periods that have enough applicants."
    )


def directions_kept(search: Alternatives) -> str:
    """Name the directions that the candidates keep to, or return "" if there are none."""
    models = [option.model for option in search.candidates["option"][1:]]
    rising, falling = (
        in_series(list(dict.fromkeys(name for model in models for name in getattr(model, way))))
        for way in ("rising", "falling")
    )
    kept = {f"more {rising} never hurts": rising, f"more {falling} never helps": falling}
    ways = ", and ".join(wording.those_that_apply(kept))
    part = "correction" if search.baseline.study.roles.score else "candidate"
    return ways and f"In every {part}, {ways}."


def present_alternatives(search: Alternatives, with_candidates: bool = True) -> Parts:
    """Show the search's verdict, the chosen candidate's figures, and every candidate tried."""
    study, frame = search.baseline.study, with_warnings(named_candidates(search))
    frame["note"] = np.where(frame["chosen"], "chosen", frame["note"])
    numbers = [
        Field("gap", "Gap", POINTS),
        WORST_DI,
        APPROVED,
        accuracy_field(study.roles),
        AUC,
        PROFIT,
        GROUP_AUC,
    ]
    verdict, *reasons = _verdict_paragraphs(search)
    parts: Parts = [Text(verdict, "info"), *reasons]
    if search.judged is not None:
        judged = search.judged.assign(name=["Baseline", frame["name"][frame["chosen"]].iloc[0]])
        effect = with_ranges(judged[1:])
        parts += [
            Display("The alternative, judged", judged, [_NAME, *numbers]),
            Display("The alternative's effect", effect, [_NAME, *change_fields(study)]),
        ]
    parts.append(
        aside(
            f"The baseline is {wording.no_fix_name(study)}.",
            wording.like_for_like(study),
            "No candidate uses the attribute in the decision.",
            directions_kept(search),
            wording.judged_on(study),
            _OWN_ROWS * search.has_own_rows,
            wording.profit_basis(search.payoffs, study.roles),
            wording.outcome_caution(study),
            inference_in_words(
                (frame if search.judged is None else search.judged)["furthest"][0], study
            ),
        )
    )
    parts += [*_periods(search), *present_calibration_table(search.calibration, study)]
    choice = aside(
        f"These figures are from the {search.choosing:,} training applicants that the choice was "
        "made on, so the best of them are partly luck. The one chosen has the smallest gap of "
        "those whose loss the held-out rows are likely to show to be acceptable, if any is."
    )
    every = Display("Every candidate", frame, [_NAME, *numbers, NOTE])
    return [*parts, Folded("Every candidate", [choice, every])] if with_candidates else parts


def _periods(search: Alternatives) -> Parts:
    if search.periods.empty:
        return []
    metric = wording.metric_name(search.metric, search.baseline.study.roles).lower()
    spec = "+,.0f" if search.for_profit else SIGNED_POINTS
    fields = [
        Field("period", "Period"),
        SIZE,
        Field("baseline_gap", "Baseline's gap", POINTS),
        Field("gap", "Alternative's gap", POINTS),
        Field("gap_change", "Change in the gap", SIGNED_POINTS, SIGNED_POINTS),
        Field("change", f"Change in {metric}", spec, spec),
    ]
    return [
        Text("Does the gain hold, period by period?", "heading"),
        Display("The alternative, by period", search.periods, fields),
        aside("Each period's gap is over the groups that have enough applicants in it."),
    ]


def present_calibration_table(table: pd.DataFrame, study: Study) -> Parts:
    """Show a `calibration_table`, or nothing if it is empty."""
    if table.empty:
        return []
    bad = wording.words_for(study.roles).unfavorable
    fields = [
        Field("part", "Group or segment"),
        SIZE,
        Field("baseline_predicted", "The baseline predicts", ".1%"),
        Field("predicted", "This option predicts", ".1%"),
        Field("actual", "Actual", ".1%", ".1%"),
    ]
    return [
        Text("Are its probabilities still true?", "heading"),
        Display("Predicted and actual", table, fields),
        aside(
            f"These are shares of {bad}, among the judged applicants who have an outcome and are "
            "in a group that is large enough. A score that narrows a gap does so by predicting "
            "more alike for the groups, so it can be right overall and still off within each."
        ),
    ]
