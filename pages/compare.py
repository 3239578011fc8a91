"""Compare fixes: every method on one frontier, and whether reweighing survives training."""

import streamlit as st

from fairness_core import overview, wording
from fairness_core.analysis import Analysis
from fairness_core.charts.matrix import pairwise_figure
from fairness_core.charts.options import by_method, fixes_figure
from fairness_core.charts.tradeoffs import stages_figure
from fairness_core.comparison import METHODS, Comparison, Option
from fairness_core.measure.confusion import EQUALIZED, EVERYONE, NEGATIVES, POSITIVES
from fairness_core.reweighing_stages import reweighing_stages
from fairness_core.scenario import Roles
from fairness_core.tables.display import Field
from fairness_core.tables.options import changes_display, fixes_display, stages_display
from fairness_core.tables.results import rule_in_words
from pages.common import state, text, widgets

_MODELS = {"logistic": "Logistic regression", "boosted": "Boosted trees (no penalty)"}
_RATES = {EVERYONE: "approval rate", POSITIVES: "TPR", NEGATIVES: "FPR"}
_RANDOMIZED = "Each applicant's threshold is drawn by lot, so rates are expected values."


def adopt(option: Option) -> None:
    state.attempt(lambda: option.applied_to(state.scenario()))


def frontier(analysis: Analysis) -> None:
    scenario = analysis.scenario
    analysis.study.require_scores()
    with st.container(horizontal=True):
        widgets.criterion(width=320)
        target = state.setting_in_points("target.max_gap")
        st.number_input("Target gap, in points", 0.0, 100.0, step=1.0, format="%g", **target)
        goals = {False: wording.words_for(scenario).accuracy, True: "Profit"}
        widgets.one_of("Maximize", goals, "target.for_profit")
        if analysis.study.trains_a_model:
            widgets.one_of("Model", _MODELS, "model.kind")

    comparison = Comparison(analysis)
    traces = by_method(comparison)
    if warning := comparison.noise_warning():
        text.notice(warning, "warning")

    def adopt_clicked() -> None:
        for point in st.session_state["fixes"].selection.points[:1]:
            adopt(traces[point["curve_number"]][point["point_index"]])

    alt = "Accuracy against the gap for every method, with 95% intervals"
    widgets.chart(
        fixes_figure(comparison), alt, key="fixes", on_select=adopt_clicked, selection_mode="points"
    )
    text.aside(
        "Up and to the left is better. The larger points are each method's best at the target, "
        "with 95% intervals. Hollow points are trivial. Click any point to adopt it.",
        comparison.base.judged_on(with_chance=True),
    )

    st.header("Each method's best at the target", anchor=False)
    chosen = comparison.best_of_each()
    described = comparison.describe(chosen)
    widgets.table(fixes_display(analysis, described))
    widgets.adopt_one_of({METHODS[one.method].name: one.applied_to(scenario) for one in chosen})
    in_force_note(analysis)
    text.aside(f"Settings are chosen on the training rows. {wording.PER_GROUP_CAUTION}")

    st.header("Who gains and who pays", anchor=False)
    st.caption("The change in each group's approvals, against no fix.")
    widgets.table(changes_display(described[1:], Field("method", "Method"), analysis.cohort.titles))
    if analysis.compared.sum() >= 3:
        pairwise(analysis)


def in_force_note(analysis: Analysis) -> None:
    result, rule = analysis.summary(analysis.result()).iloc[0], analysis.rule()
    thresholds = rule_in_words(rule, analysis.cohort.titles)
    accuracy, gap = wording.number(result["accuracy"], ".1%"), wording.points(result["gap"])
    sentences = {
        f"In force: lambda {analysis.penalty:g}, with thresholds of {thresholds}.": True,
        f"{wording.words_for(analysis.scenario).accuracy} {accuracy}, gap {gap}.": True,
        wording.TRIVIAL_CAUTION: result["trivial"],
        _RANDOMIZED: any(len(steps) > 1 for steps in rule),
    }
    text.notice(" ".join(wording.those_that_apply(sentences)))


def pairwise(analysis: Analysis) -> None:
    st.header("Every pair of groups", anchor=False)
    compared = analysis.compared
    titles = [title for title, large in zip(analysis.cohort.titles, compared, strict=True) if large]
    for outcomes in EQUALIZED[analysis.scenario.model.criterion]:
        st.caption(f"In force: each row's {_RATES[outcomes]} minus each column's, in points.")
        rates = analysis.result().rate_among(outcomes)[compared]
        widgets.chart(pairwise_figure(rates, titles), f"Pairwise gaps in {_RATES[outcomes]}")


def reweighing(analysis: Analysis) -> None:
    text.say(
        "Reweighing gives each row a weight that makes the outcome independent of the group. "
        "That evens out the data. The question is whether a model trained on it decides evenly."
    )
    roles, pairs = analysis.scenario.roles, overview.pairs(analysis)
    if len(pairs) > 1 and not st.toggle(f"Run it for all {len(pairs)} pairs chosen on Audit"):
        pairs = pairs[:1]
    for at, pair in enumerate(pairs):
        text.heading(f"{pair.outcome.meaning}, by {pair.attribute.name}")
        with widgets.explained():
            own = roles.but(protected=pair.attribute, outcome=pair.outcome)
            other = Roles(
                protected=pair.attribute,
                outcome=pair.outcome,
                weight=roles.weight,
                filters=roles.filters,
            )
            stages = reweighing_stages(analysis.but(roles=other if at else own))
            text.notice(stages.conclusion)
            figure = stages_figure(stages.table, analysis.scenario.screening)
            widgets.chart(figure, "DI at each stage of reweighing", key=f"stages {at}")
            with st.expander("As a table", len(stages.table) <= 8, key=f"stages table {at}"):
                widgets.table(stages_display(stages.table), str(at))
    text.aside(
        "The original data is every row, and the reweighted data is the training rows. Both models "
        "are judged on the same rows, each at its starting threshold."
    )


st.title("Which fix costs least?", anchor=False)
in_force = state.analysis()
widgets.tabs(
    {
        "All methods": lambda: frontier(in_force),
        "Does reweighing survive training?": lambda: reweighing(in_force),
    }
)
widgets.data_notes(in_force.table, in_force.cohort)
