"""Every fix side by side."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fairness_core.base.arrays import Floats
from fairness_core.evaluation.evaluation import Evaluation, judge_all
from fairness_core.evaluation.study import Study
from fairness_core.measure.confusion import EVERYONE, NEGATIVES, POSITIVES
from fairness_core.questions import law
from fairness_core.questions.compare.fixes.changed_feature import ChangedFeature
from fairness_core.questions.compare.fixes.charts import pairwise_figure
from fairness_core.questions.compare.fixes.result import Fixes
from fairness_core.questions.data.composition.words import leak_caution
from fairness_core.questions.explore.frontier.words import (
    METHOD_LOOKS,
    about_the_bands,
    scales,
    tradeoff_figure,
)
from fairness_core.render import wording
from fairness_core.render.charts import theme
from fairness_core.render.charts.tradeoffs import Scale, Series, frontier_figure
from fairness_core.render.display import POINTS, Display, Field
from fairness_core.render.fields import (
    APPROVED,
    GAPS,
    GROUP_AUC,
    NOTE,
    PROFIT,
    accuracy_field,
    change_fields,
    changes_display,
    with_warnings,
)
from fairness_core.render.parts import Chart, Parts, Text, aside
from fairness_core.render.swap_words import (
    range_in_a_sentence,
    swap_in_words,
    with_ranges,
)
from fairness_core.render.wording import in_series, joined
from fairness_core.scenario import Axes, Metric

_RATES = {EVERYONE: "approval rate", POSITIVES: "TPR", NEGATIVES: "FPR"}
_IN_A_SENTENCE = {
    "reweighing": "reweighing",
    "penalty": "the penalty",
    "thresholds": "thresholds by group",
    "dropping": "dropping proxies",
}
_METHOD = Field("method", "Method")
_RANDOMIZED = "Each applicant's threshold is drawn by lot, so rates are expected values."
_NOT_FOR_ESTIMATES = (
    "Thresholds by group and reweighing are not tried, since they need each applicant's actual "
    "group."
)


def fixes_figure(fixes: Fixes, axes: Axes) -> go.Figure:
    """Draw every fix on one frontier, with the target shaded if the axis shows the gap."""
    target = [theme.band(0, 100 * fixes.target.max_gap)] if axes.disparity == "gap" else []
    return tradeoff_figure(fixes.frontier, axes).update_layout(shapes=target, height=400)


def fixes_chart(fixes: Fixes, axes: Axes) -> Chart:
    """Return the frontier of every fix, with its title and caption."""
    start = fixes.frontier.start
    caption = joined(
        "Up and to the left is better. The larger points are each method's best at the target. "
        "Any bars are 95% intervals, and hollow points are trivial. Click any point to adopt it.",
        about_the_bands(start.study),
        wording.like_for_like(start.study),
        wording.judged_with_chance(start),
    )
    return Chart(fixes_figure(fixes, axes), "Every fix on one frontier", caption)


def cheapest_fix(fixes: Fixes) -> str:
    """Say which fix meets the target at the least cost, and whether the data can tell."""
    best, target = best_in_words(fixes), wording.points(fixes.target.max_gap)
    gap = wording.CRITERIA[fixes.frontier.start.criterion].meaning
    if not best["out_of_reach"]["none"] and not best["missed_target"]["none"]:
        if np.isnan(best["gap"]["none"]):
            return f"The {gap} is undefined here, so no fix can be judged by it."
        return f"With no fix, the {gap} is already within the target of {target}."
    slipped = [
        f"{_IN_A_SENTENCE[method]} ({wording.points(best['gap'][method])})"
        for method in best.index[best["missed_target"]]
        if method in _IN_A_SENTENCE and method not in fixes.meeting_target
    ]
    overfitted = (
        f"The target is met in training, but not on other applicants, by {in_series(slipped)}."
        if slipped
        else ""
    )
    if not fixes.meeting_target:
        return joined(f"No fix here holds the {gap} to the target of {target}.", overfitted)
    first, *others = fixes.meeting_target
    level = [_IN_A_SENTENCE[method] for method in fixes.level_with_cheapest]
    blind = next((method for method in others if first == "thresholds"), None)
    return joined(
        f"For a target of {target}, the cheapest fix is {_at_its_cost(fixes, first)}.",
        _swap(fixes, first),
        f"Its lead over {in_series(level)} is within noise." if level else "",
        "The cheapest that keeps the attribute out of the decision is "
        f"{_at_its_cost(fixes, blind)}."
        if blind
        else "",
        overfitted,
    )


def _swap(fixes: Fixes, method: str) -> str:
    for_profit = fixes.frontier.payoffs if fixes.metric == "profit" else None
    return swap_in_words(
        fixes.best.loc[method].get("swaps"), fixes.frontier.start.study, for_profit
    )


def _at_its_cost(fixes: Fixes, method: str) -> str:
    """Name a method's best fix, with the gap that it leaves and what it costs."""
    row, study = best_in_words(fixes).loc[method], fixes.frontier.start.study
    setting = f" ({row['setting']})" if method in ("penalty", "dropping") else ""
    cost = cost_in_words(row, fixes.metric, study)
    gap = wording.points(row["gap"])
    gap += " (over the target, by no more than chance could add)" * bool(row["missed_target"])
    return f"{_IN_A_SENTENCE[method]}{setting}, which leaves a gap of {gap} and {cost}"


def cost_in_words(row: pd.Series, metric: Metric, study: Study) -> str:
    """Say what an option gains or costs, from its row of `changes_from` the baseline."""
    change, low, high = (row[f"{metric}_change{end}"] for end in ("", "_low", "_high"))
    name = wording.metric_name(metric, study.roles).lower()
    if row.get("too_close"):
        return f"changes too few decisions for its {name} to be shown"
    amount = f"{abs(change):,.0f} in" if metric == "profit" else f"{wording.points(abs(change))} of"
    noise = ", a change that is within noise" if low <= 0 <= high else ""
    ends = range_in_a_sentence(row.get(f"{metric}_change_range"), metric, study)
    return f"{'gains' if change > 0 else 'costs'} {amount} {name}{ends}{noise}"


def best_in_words(fixes: Fixes) -> pd.DataFrame:
    """Return `Fixes.best` with each method, its setting and its use of the attribute in words."""
    best = fixes.best
    looks = [METHOD_LOOKS[method] for method in best["method"]]
    return best.assign(
        method=[look.name for look in looks],
        uses_attribute=[look.uses_attribute for look in looks],
        setting=[
            look.setting(setting) for look, setting in zip(looks, best["setting"], strict=True)
        ],
    )


def fixes_warnings(fixes: Fixes) -> Parts:
    """Warn if the gap is within noise, or if a feature may leak the outcome."""
    applicants = fixes.frontier.start.study.judged().sizes.sum()
    warning = (
        f"With only {applicants:,.0f} applicants to judge on, the gap with no fix is within what "
        "chance could give, and a fix can seem to widen it by luck."
    )
    cautions = warning if fixes.is_within_noise else "", leak_caution(fixes.frontier.start)
    return [Text(caution, "warning") for caution in cautions if caution]


def present_fixes(fixes: Fixes) -> Parts:
    """Show each method's best fix at the target gap, and what it costs against no fix."""
    study, best = fixes.frontier.start.study, with_warnings(best_in_words(fixes)).drop("shared")
    fields = [
        _METHOD,
        Field("setting", "Setting"),
        APPROVED,
        accuracy_field(study.roles),
        PROFIT,
        *GAPS,
        Field("train_gap", "Gap in training", POINTS, help="What the setting was chosen on"),
        NOTE,
    ]
    costs = [
        _METHOD,
        *change_fields(study),
        Field("uses_attribute", "Uses the attribute"),
        GROUP_AUC,
    ]
    return [
        Display("Fixes at the target gap", best, fields),
        aside(
            f"No fix is the baseline: {wording.no_fix_name(study)}. The others are what-ifs. Each "
            "setting is the method's best with the gap held to "
            f"{wording.points(fixes.target.max_gap)} on the training rows.",
            wording.like_for_like(study),
            wording.penalty_model(fixes.frontier.start),
            wording.profit_basis(fixes.frontier.payoffs, study.roles),
            wording.outcome_caution(study),
        ),
        Text("What each costs, and how it works", "heading"),
        Display("Each fix against no fix", with_ranges(best[1:]), costs),
        aside(
            "Under each change is its 95% interval, from the same applicants with and without the "
            "fix.",
            inference_in_words(best["furthest"]["none"], study),
            _NOT_FOR_ESTIMATES if study.cohort.is_estimated else law.PER_GROUP_CAUTION,
        ),
    ]


def inference_in_words(group: str, study: Study) -> str:
    """Explain the AUC that shows how far a fix infers the group. Return "" if there is no group."""
    reference = study.cohort.titles[study.cohort.reference]
    return group and (
        "A fix that never sees the attribute can still work by inferring it: the AUC is how well "
        f"its change in score tells {group} from {reference}, from 0.5, not at all, to 1."
    )


def changed_feature_in_words(changed: ChangedFeature | None) -> str:
    if changed is None:
        return ""
    moved = {1: "gain", -1: "lose"}.get(changed.direction)
    how = f": applicants with more of it {moved} ground" if moved else ""
    return f"It works mainly through {changed.feature}{how}."


def present_lending(fixes: Fixes) -> Parts:
    """Show how moving the one cutoff narrows a gap by changing how much is lent."""
    start, points, best = fixes.frontier.start, fixes.frontier.points, fixes.best
    moved, baseline, look = best.loc["shared"], best.loc["none"], METHOD_LOOKS["shared"]
    series = [
        Series(
            look.name,
            cutoffs := points[points["method"] == "shared"].drop(columns="chosen"),
            list(map(look.setting, cutoffs["setting"])),
            *look[3:],
        ),
        Series(
            "No fix", points[:1].drop(columns="chosen"), ["the baseline"], *METHOD_LOOKS["none"][3:]
        ),
    ]
    gap, _ = scales(start, Axes())
    figure = frontier_figure(
        series,
        Scale("approval_rate", "Applicants approved", ".1%", ".0%"),
        replace(gap, ideal=None),
    )
    outcome = (
        "cannot meet the target"
        if moved["out_of_reach"]
        else (
            f"meets the target by approving {moved['approval_rate']:.0%} of applicants in place of "
            f"{baseline['approval_rate']:.0%}, which "
            f"{cost_in_words(moved, fixes.metric, start.study)}"
        )
    )
    return [
        joined(
            "Any gap closes if nearly everyone is approved, or nearly no one, so this is not "
            f"counted as a fix. Here, moving the one cutoff {outcome}.",
            wording.TRIVIAL_CAUTION if moved["trivial"] else "",
        ),
        Chart(figure.update_layout(height=280), "The gap against the share approved"),
    ]


def present_changes(fixes: Fixes) -> Parts:
    """Show how each fix changes each group's number of approvals."""
    titles = fixes.frontier.start.study.cohort.titles
    return [
        aside("The change in each group's approvals, against no fix."),
        changes_display(best_in_words(fixes).drop(["none", "shared"]), _METHOD, titles),
    ]


def option_in_brief(evaluation: Evaluation) -> str:
    """Describe the current option's settings, accuracy and gap, with any cautions."""
    study, rule = evaluation.study, evaluation.rule()
    result, expected = (side[0] for side in judge_all([evaluation]))
    gap = wording.points(float(result.gap(evaluation.criterion, study.compared)))
    accuracy = wording.number(float(expected.accuracy), ".1%")
    return joined(
        f"The current option: {wording.option_settings(evaluation)}. "
        f"{wording.words_for(study.roles).accuracy} {accuracy}, gap {gap}.",
        wording.TRIVIAL_CAUTION if result.trivial else "",
        _RANDOMIZED if any(len(steps) > 1 for steps in rule) else "",
    )


def present_pairwise(study: Study, rates: Mapping[tuple[int, ...], Floats]) -> Parts:
    """Chart the gap between each pair of groups, for each rate from `pairwise_rates`."""
    titles = [study.cohort.titles[group] for group in np.flatnonzero(study.compared)]
    return [
        Chart(
            pairwise_figure(values, titles),
            f"Pairwise gaps in {_RATES[among]}",
            f"Under the current option: each row's {_RATES[among]} minus each column's, in points.",
        )
        for among, values in rates.items()
    ]
