"""What a frontier maximizes and plots: the user's choice where the data allows it."""

from fairness_core.evaluation.cutoffs import goal_of
from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.evaluation.study import Study
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.explore.frontier.result import Frontier, trace_frontier
from fairness_core.scenario import Axes, Metric, Payoffs, Target


def goal_metric(study: Study, target: Target) -> Metric:
    """Return the metric that fixes maximize: profit or accuracy.

    It is what the cutoff rule maximizes, if it maximizes anything, or else what the user asked for.
    """
    goal = goal_of(study, Payoffs() if target.for_profit and study.roles.has_repayment else None)
    return "profit" if goal.by_amount else "accuracy"


def metrics(study: Study) -> list[Metric]:
    """Return the metrics that a frontier can plot. Profit needs repayment outcomes."""
    return ["accuracy", "auc", "profit"] if study.roles.has_repayment else ["accuracy", "auc"]


def axes_for(analysis: Analysis) -> Axes:
    """Return the user's axes, with the goal's metric in place of one that the data cannot give."""
    axes, study = analysis.scenario.axes, analysis.study
    is_usable = axes.merit in metrics(study)
    return axes if is_usable else axes.but(merit=goal_metric(study, analysis.scenario.target))


def frontier_for(analysis: Analysis, start: Evaluation) -> Frontier:
    """Trace the frontier from `start`, with the scenario's payoffs and goal."""
    for_profit = goal_metric(analysis.study, analysis.scenario.target) == "profit"
    return trace_frontier(start, analysis.scenario.asked_payoffs, for_profit)
