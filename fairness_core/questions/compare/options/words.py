"""A review's options, side by side against the baseline."""

import numpy as np
import pandas as pd

from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.questions.compare.fixes.changed_feature import most_changed_feature
from fairness_core.questions.compare.fixes.words import (
    changed_feature_in_words,
    cost_in_words,
    inference_in_words,
)
from fairness_core.questions.compare.options.result import ReviewedOptions, attribute_use
from fairness_core.questions.explore.frontier.words import about_the_bands, tradeoff_figure
from fairness_core.render import wording
from fairness_core.render.charts import theme
from fairness_core.render.charts.tradeoffs import Series
from fairness_core.render.display import Display, Field
from fairness_core.render.fields import (
    APPROVED,
    GAPS,
    GROUP_AUC,
    NOTE,
    PROFIT,
    WORST_DI,
    WORST_SPD,
    accuracy_field,
    change_fields,
    changes_display,
    with_warnings,
)
from fairness_core.render.parts import Chart, Parts, SideBySide, aside
from fairness_core.render.swap_words import swap_in_words, with_ranges
from fairness_core.render.wording import in_series, joined

_NAME = Field("name", "Option")
_SYMBOLS = ("square", "diamond", "triangle-up", "pentagon", "cross", "x")


def present_options(options: ReviewedOptions, about_the_chart: str = "") -> Parts:
    """Show a review's options side by side, on the frontier, and against the baseline."""
    first, table = options.evaluations[0], options.table
    study = first.study
    numbers = [_NAME, APPROVED, accuracy_field(study.roles), PROFIT, *GAPS]
    numbers += [Field("furthest", "Furthest from the reference"), WORST_DI, WORST_SPD, NOTE]
    lacking = options.lacking_a_score
    charts: Parts = []
    changes: Parts = []
    costs: Parts = []
    if options.frontier:
        figure = tradeoff_figure(options.frontier, options.axes, _marks(table))
        caption = joined(
            "Higher and further left is better. Hollow points approve or deny nearly everyone.",
            about_the_bands(study),
            wording.penalty_model(first),
            about_the_chart,
        )
        charts.append(Chart(figure, "The options on the frontier", caption))
    if options.has_baseline and len(table) > 1:
        costs.append(
            Display(
                "Options against the baseline",
                with_ranges(table[1:]),
                [_NAME, *change_fields(study), GROUP_AUC],
            )
        )
        costs.append(
            aside(
                "Under each change is its paired 95% interval.",
                inference_in_words(table["furthest"][0], study),
            )
        )
        changes.append("Who gains or loses approvals, against the baseline:")
        changes.append(changes_display(table[1:], _NAME, study.cohort.titles))
    return [
        Display("Options", with_warnings(table), numbers),
        aside(
            f"The baseline is {wording.no_fix_name(study)}, and the others are what-ifs."
            if options.has_baseline
            else "These are what-ifs. There is no baseline until the lender's cutoff is given.",
            wording.judged_with_chance(first),
            f"The {lacking:,} applicants who lack one of the scores are left out."
            if lacking
            else "",
            wording.profit_basis(options.payoffs, study.roles),
            "DI and SPD are those of the group furthest from the reference.",
            wording.outcome_caution(study),
        ),
        _descriptions(options),
        *costs,
        *([SideBySide(charts, changes)] if charts else changes),
    ]


def _descriptions(options: ReviewedOptions) -> Display:
    """Tabulate what each option does, and where it uses the protected attribute."""
    frame = options.table.assign(
        settings=[
            wording.capitalized(
                _score_clause(evaluation, options) + wording.option_settings(evaluation)
            )
            + _features_clause(evaluation, options)
            for evaluation in options.evaluations
        ],
        uses_attribute=[_attribute_use(evaluation) for evaluation in options.evaluations],
    )
    fields = [
        _NAME,
        Field("settings", "What it does"),
        Field("uses_attribute", "Uses the attribute"),
        Field("remark", "Note", optional=True),
    ]
    return Display("What each option does", frame, fields)


def _score_clause(evaluation: Evaluation, options: ReviewedOptions) -> str:
    """Name the score that an option uses, or return "" if the first option uses the same."""
    score, usual = (option.study.roles.score for option in (evaluation, options.evaluations[0]))
    if not (score and usual) or score.column == usual.column:
        return ""
    return f"uses {score.column} in place of {usual.column}; "


def _features_clause(evaluation: Evaluation, options: ReviewedOptions) -> str:
    """List an option's features, or return "" if it has none or just those of the first option."""
    dataset, chosen = evaluation.study.dataset, evaluation.option.features
    is_trained = evaluation.study.score_source.trains_a_model
    is_usual = is_trained and chosen == options.evaluations[0].option.features
    if is_usual or not evaluation.uses_features:
        return ""
    return f"; its features are {in_series(dataset.feature_names(chosen))}"


def _marks(table: pd.DataFrame) -> list[Series]:
    """Return a marker for each option, to be drawn on the frontier. The first is a star."""
    symbols = ["star", *(_SYMBOLS[at % len(_SYMBOLS)] for at in range(len(table) - 1))]
    return [
        Series(row["name"], pd.DataFrame([row]), [row["name"]], theme.WARNING, symbol, size=14)
        for row, symbol in zip(table.to_dict("records"), symbols, strict=True)
    ][::-1]  # the last is drawn on top


def option_in_words(options: ReviewedOptions, at: int) -> str:
    """Say what the option at this position would change, against the baseline."""
    base, row, evaluation = options.table.iloc[0], options.table.iloc[at], options.evaluations[at]
    study, gap = evaluation.study, wording.CRITERIA[options.evaluations[0].criterion].meaning
    verb = {-1: "narrow", 1: "widen"}.get(np.sign(round(row["gap"] - base["gap"], 3)), "take")
    cost = ""
    if not np.isnan(row[f"{options.metric}_change"]):
        cost = f", and it {cost_in_words(row, options.metric, study)}"
    for_profit = options.payoffs if options.metric == "profit" else None
    return joined(
        f"{row['name']} ({option_method(options, at)}) would {verb} the {gap} from "
        f"{wording.points(base['gap'])} to {wording.points(row['gap'])}{cost}.",
        swap_in_words(row.get("swaps"), study, for_profit),
        f"Approvals: {approvals_in_words(options, at)}.",
        changed_feature_in_words(most_changed_feature(options.evaluations[0], evaluation)),
        option_cautions(options, at),
    )


def option_cautions(options: ReviewedOptions, at: int) -> str:
    """Return an option's warnings, and say so if it uses the attribute in the decision."""
    warning = with_warnings(options.table)["note"].iloc[at]
    is_by_group = attribute_use(options.evaluations[at]).in_the_decision
    return joined(
        warning and f"{wording.capitalized(warning)}.",
        "It uses the protected attribute in the decision." if is_by_group else "",
    )


def approvals_in_words(options: ReviewedOptions, at: int) -> str:
    """Say how many approvals each group would gain or lose, the largest gain first."""
    titles, row = options.evaluations[at].study.cohort.titles, options.table.iloc[at]
    changes = pd.Series({title: row[f"change {group}"] for group, title in enumerate(titles)})
    changes = changes.dropna().round().sort_values(ascending=False, kind="stable")
    loans = [
        f"{abs(n):,.0f} {'more' if n > 0 else 'fewer'} for {title}"
        for title, n in changes.items()
        if n
    ]
    return in_series(loans) or "no change"


def option_method(options: ReviewedOptions, at: int) -> str:
    """Say how an option works: what it changes, and whether its thresholds are by group."""
    evaluation = options.evaluations[at]
    thresholds = "thresholds by group" if len(set(evaluation.rule())) > 1 else "one threshold"
    changes = "; ".join([*wording.option_changes(evaluation), thresholds])
    return _score_clause(evaluation, options) + changes


def _attribute_use(evaluation: Evaluation) -> str:
    use = attribute_use(evaluation)
    places = {"in training": use.in_training, "in the decision": use.in_the_decision}
    return " and ".join(wording.those_that_apply(places)) or "nowhere"
