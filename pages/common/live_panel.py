"""The live panel: a component that redraws in the browser while a slider is being dragged."""

from typing import Any

from fairness_core.base.caching import cached
from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.evaluation.study import Study
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.explore.frontier.axes import axes_for, goal_metric
from fairness_core.questions.explore.frontier.result import trace_frontier
from fairness_core.questions.explore.panel.feed import Feed
from fairness_core.questions.explore.panel.result import assumptions, position, sliders
from fairness_core.render.web import PANEL_SCRIPTS, as_json
from fairness_core.scenario import Axes, Option, Payoffs, Scenario
from pages.common import bridge, sources, state


def warm_up() -> None:
    """Work out the default scenario's panel, so that the first visitor does not wait for it."""
    curves(sources.analysis_for(Scenario()))


def curves(analysis: Analysis) -> tuple[bytes, Feed]:
    """Return the panel's fixed data as JSON, and the feed that encodes the sliders' positions."""
    scenario, study = analysis.scenario, analysis.study
    for_profit = goal_metric(study, scenario.target) == "profit"
    key = (
        analysis.current.unpenalized().option,
        axes_for(analysis),
        scenario.asked_payoffs,
        for_profit,
    )
    return _curves(study, *key)


@cached(size=8)
def _curves(
    study: Study, option: Option, axes: Axes, payoffs: Payoffs | None, for_profit: bool
) -> tuple[bytes, Feed]:
    """Work out the results at every slider position, and the frontier, and encode them."""
    start, identity = (
        Evaluation(study, option),
        str(hash((study.settings, study.on_training, option, axes, payoffs, for_profit))),
    )
    slider_data = sliders(start)
    frontier = trace_frontier(start, payoffs, for_profit) if study.has_a_frontier else None
    feed = Feed(identity, list(range(len(study.cohort.groups))))
    return as_json(feed.curves(slider_data, frontier, axes)).encode(), feed


def show(analysis: Analysis) -> None:
    """Draw the live panel, and apply each move made in it to the scenario."""
    fixed, feed = curves(analysis)
    moving = feed.position(position(analysis), analysis.scenario.asked_payoffs)
    if assumed := assumptions(analysis):
        moving["assumed"] = feed.assumptions(assumed, analysis.study, analysis.scenario.payoffs)
    bridge.mount("live_panel", "panel", PANEL_SCRIPTS, "panel", fixed)
    bridge.sync("panel", moving, lambda move: state.attempt(lambda: _moved(state.scenario(), move)))


def _moved(scenario: Scenario, move: dict[str, Any]) -> Scenario:
    """Return the scenario with the lambda, thresholds and choices of a move in the panel."""
    scenario = scenario.but(
        penalty=move.get("penalty"), policy=move.get("policy") or scenario.policy
    )
    for path, value in (move.get("choices") or {}).items():
        is_of_the_model = path == "model.kind"
        scenario = (
            scenario.trying(path, value) if is_of_the_model else scenario.with_setting(path, value)
        )
    return scenario
