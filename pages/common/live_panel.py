"""The live panel: a component that redraws in the browser while a slider is being dragged.

It is mounted as two elements. The large one changes only with the fit, so Streamlit does not send
it again; the small one carries the position, and is all that a released slider costs.
"""

from functools import cache
from pathlib import Path
from typing import Any

import plotly
import streamlit as st

from fairness_core.base.caching import cached
from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.evaluation.study import Study
from fairness_core.present.panel import curves_json, position_fields
from fairness_core.scenario import Axes, Option, Payoffs, Scenario
from fairness_core.topics.analysis import Analysis
from fairness_core.topics.axes import axes_for, goal_merit
from fairness_core.topics.frontier import trace_frontier
from fairness_core.topics.sliders import position, sliders
from pages.common import state

PLOTLY_URL = f"/fairlend/plotly-{plotly.__version__}.min.js"

_FOLDER = Path(__file__).with_name("panel")
_POSITION, _LAST_MOVE = "panel position", "last panel move"


@cache
def _asset(*names: str) -> str:
    return "\n".join((_FOLDER / name).read_text(encoding="utf-8") for name in names)


def curves(analysis: Analysis) -> tuple[bytes, str]:
    """What stays the same while the sliders move, and a name for it."""
    scenario, study = analysis.scenario, analysis.study
    for_profit = goal_merit(study, scenario.target) == "profit"
    key = analysis.current.at_rest().option, axes_for(analysis), scenario.payoffs, for_profit
    return _curves(study, *key)


@cached(size=8)
def _curves(
    study: Study, option: Option, axes: Axes, payoffs: Payoffs, for_profit: bool
) -> tuple[bytes, str]:
    start, identity = (
        Evaluation(study, option),
        str(hash((study.settings, study.on_training, option, axes, payoffs, for_profit))),
    )
    stops = sliders(start)
    frontier = (
        trace_frontier(start, payoffs, for_profit) if study.dataset.has_both_outcomes else None
    )
    return curves_json(stops, frontier, axes, identity), identity


def show(analysis: Analysis) -> None:
    fixed, identity = curves(analysis)
    moving = position_fields(position(analysis), analysis.scenario.payoffs, identity)
    script = _asset("numbers.js", "charts.js", "view.js", "controls.js")
    panel = st.components.v2.component(
        "live_panel",
        html=_asset("panel.html"),
        css=_asset("panel.css"),
        js=script,
        isolate_styles=False,  # a shadow DOM breaks Plotly
    )
    courier = st.components.v2.component("live_panel_courier", js=_asset("courier.js"))
    panel(key="panel", data=fixed)
    extras = {"answers": st.session_state.get(_LAST_MOVE, 0), "plotlyUrl": PLOTLY_URL}
    courier(key=_POSITION, data=moving | extras, on_move_change=_receive_move)


def _receive_move() -> None:
    if move := st.session_state[_POSITION].get("move"):
        st.session_state[_LAST_MOVE] = move.get("number")
        state.attempt(lambda: _moved(state.scenario(), move))


def _moved(scenario: Scenario, move: dict[str, Any]) -> Scenario:
    scenario = scenario.but(
        penalty=move.get("penalty"), policy=move.get("policy") or scenario.policy
    )
    for path, value in (move.get("choices") or {}).items():
        is_of_the_model = path == "model.kind"
        scenario = (
            scenario.trying(path, value) if is_of_the_model else scenario.with_setting(path, value)
        )
    return scenario
