"""Every position that the live panel can be sent to, for a page that has no server to ask."""

from dataclasses import dataclass

import numpy as np

from fairness_core.base.errors import InputError
from fairness_core.base.progress import as_one_step
from fairness_core.measure.bands import FEWEST_IN_A_BAND
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.audit.disparity.result import require_results
from fairness_core.questions.cutoff import require_cutoff
from fairness_core.questions.explore.frontier.axes import axes_for, frontier_for
from fairness_core.questions.explore.frontier.result import Frontier
from fairness_core.questions.explore.panel.result import Position, Sliders, sliders
from fairness_core.questions.explore.sharing.disclosed import (
    disclosed_frontier,
    disclosed_position,
    disclosed_sliders,
)
from fairness_core.questions.explore.sharing.disclosure import Disclosure
from fairness_core.scenario import Axes, Policy


@dataclass(frozen=True, eq=False)
class Shared:
    """Everything that a shared page needs to run the live panel with no server."""

    analysis: Analysis
    groups: list[int]  # those with enough rows that their counts describe nobody in particular
    sliders: Sliders
    frontier: Frontier | None
    axes: Axes
    positions: dict[Policy, Position]


def share(analysis: Analysis, disclosure: Disclosure | None = None) -> Shared:
    """Work out every position of the panel, for the groups that are large enough to show.

    A panel that is part of a report takes the report's `disclosure`.
    """
    study, scenario, start = analysis.study, analysis.scenario, analysis.current.unpenalized()
    require_results(study.roles)
    require_cutoff(study)
    disclosure = disclosure or Disclosure([analysis.current, analysis.baseline])
    sizes = study.judged().sizes.sum(axis=1)
    # An estimated group's counts are of everyone, so even a rare one's give nobody away.
    is_shown = study.compared | study.cohort.is_estimated
    if disclosure.is_needed:
        is_shown &= (sizes.sum() if study.cohort.is_estimated else sizes) >= FEWEST_IN_A_BAND
    if not is_shown[study.cohort.reference]:
        raise InputError(
            "The reference group has too few applicants for its counts to be shared.",
            "min_group_size",
        )
    slider_data, axes, frontier = (
        disclosed_sliders(disclosure, sliders(start)),
        axes_for(analysis),
        None,
    )
    if axes.merit == "profit" and study.roles.amount:  # the amounts stay behind
        axes = axes.but(merit="accuracy")
    policies = [scenario.policy, *(Policy(preset=preset) for preset in slider_data.presets)]
    if study.has_a_frontier:
        frontier = frontier_for(analysis, start)
        frontier = disclosed_frontier(disclosure, frontier, is_shown)
        policies += [option.policy for option in frontier.points["option"]]
    positions = {}
    for done, policy in enumerate(distinct := dict.fromkeys(policies)):
        with as_one_step("Working out every position", done / len(distinct)):
            positions[policy] = disclosed_position(disclosure, analysis.but(policy=policy))
    return Shared(
        analysis, np.flatnonzero(is_shown).tolist(), slider_data, frontier, axes, positions
    )
