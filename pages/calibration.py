"""Calibration: does a score mean the same for everyone, and why the criteria cannot all hold."""

import streamlit as st

from fairness_core import scorecard, wording
from fairness_core.charts.calibration import MOST_OVERLAID, impossibility_figure, reliability_figure
from fairness_core.measure.calibration import reliability
from fairness_core.scenario import Toy
from fairness_core.tables import calibration as tables
from fairness_core.teaching import impossibility
from pages.common import state, text, widgets

_THEOREM = """
Suppose that two groups have **different base rates** and that prediction is **not perfect**. Then:

- **For decisions** (Chouldechova 2017): equal precision, equal TPR and equal FPR cannot all hold,
  as long as the approved include both outcomes. The identity below ties them to the base rate.
- **For scores** (Kleinberg, Mullainathan and Raghavan 2017): a score cannot be calibrated in each
  group and also have the same mean in both groups among those who repay, and among those who
  do not.
- Demographic parity and equalized odds hold together only if decisions ignore the outcome.

Calibration belongs to a score, and precision to a decision. A calibrated score with one threshold
usually gives unequal precision.
"""
_NO_PROBABILITY = "This score is not a probability, so compare the curves with each other."


def measured() -> None:
    analysis = state.analysis()
    analysis.study.require_scores()
    analysis.study.require_both_outcomes()
    titles, result = analysis.cohort.titles, analysis.result()
    bins = reliability(analysis.counts(analysis.penalty)).table(titles)
    text.say(
        "Of the applicants given a score, what share had the favorable outcome? If the score is "
        "calibrated, each curve follows the diagonal."
    )
    is_few = len(titles) <= MOST_OVERLAID
    chart, numbers = st.columns([3, 2], gap="large") if is_few else (st.container(), st.container())
    with chart:
        figure = reliability_figure(bins, analysis.compared)
        widgets.chart(figure, "Observed rate against score, by group")
        text.aside(
            "Bars are 95% intervals, and the smallest bins are not drawn.",
            _NO_PROBABILITY if bins["predicted"].isna().any() else "",
        )
    with numbers:
        widgets.table(tables.calibration_display(analysis))
    with st.expander("The bins behind the curves"):
        widgets.table(tables.bins_display(bins))

    st.header("Which criteria hold now?", anchor=False)
    widgets.table(tables.scorecard_display(scorecard.scorecard(analysis)))
    text.aside(
        f"A criterion holds when its gap is at most {wording.points(scorecard.NEAR_ENOUGH)}.",
        analysis.judged_on(),
        wording.TRIVIAL_CAUTION if result.trivial else "",
    )

    st.header("Why they conflict", anchor=False)
    st.markdown(_THEOREM)
    widgets.table(tables.identity_display(scorecard.identity_table(result, titles)))
    widgets.outcome_caution(analysis.scenario)


def hands_on() -> None:
    scenario = state.scenario()
    toy = scenario.toy

    def jump(label: str, to: Toy) -> None:
        st.button(label, on_click=state.adopt, args=(scenario.but(toy=to),))

    text.say(
        "Two made-up groups, scored by their true chance of repaying and approved at 0.5. You may "
        "shift group B's scores. Can you bring all three dots to zero?"
    )
    controls, chart = st.columns([2, 3], gap="large")
    with controls:
        st.slider("Shift in B's scores", -6.0, 6.0, step=0.05, **state.setting("toy.shift"))
        st.slider("Base rate of A", 0.05, 0.95, step=0.05, **state.setting("toy.base_rate_a"))
        st.slider("Base rate of B", 0.05, 0.95, step=0.05, **state.setting("toy.base_rate_b"))
        st.slider("Model quality (AUC)", 0.55, 1.0, step=0.01, **state.setting("toy.auc"))
    with chart:
        figure = impossibility_figure(impossibility.gaps_by_shift(toy), toy.shift)
        widgets.chart(figure, "Each criterion's gap as group B's scores are shifted")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Meet:", width="content")
        for key in "calibration", "odds", "parity":
            jump(
                scorecard.QUESTIONS[key][0], toy.but(shift=impossibility.shift_that_meets(toy, key))
            )
        st.markdown("Escape by:", width="content")
        jump("Equal base rates", toy.but(base_rate_b=toy.base_rate_a, shift=0))
        jump("A perfect model", toy.but(auc=1, shift=0))
    widgets.table(tables.scorecard_display(impossibility.scorecard(toy), "Made-up groups"))
    identity = scorecard.identity_table(impossibility.result(toy), impossibility.TITLES)
    widgets.table(tables.identity_display(identity))


st.title("Does a score mean the same for everyone?", anchor=False)
widgets.tabs({"On this data": measured, "Try to have them all": hands_on})
