"""Does reweighing survive training? DI and SPD in the data, and in the decisions."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairness_core.analysis import Analysis
from fairness_core.data.cohort import FAVORABLE, OUTCOMES
from fairness_core.errors import InputError
from fairness_core.measure.confusion import Confusion
from fairness_core.measure.intervals import gap_by_chance
from fairness_core.mitigate.reweighing import cell_weights
from fairness_core.scenario import Scenario
from fairness_core.study import TRAIN, Study
from fairness_core.wording import in_series
from fairness_core.work import remembered

STAGES = (
    "Original data",
    "Reweighted data",
    "Model trained on the original",
    "Model trained on the reweighted",
)
_SURVIVES, _PARTLY = 0.75, 0.25  # shares of the model's gap that reweighing removes


@dataclass(frozen=True, eq=False)
class Stages:
    table: pd.DataFrame  # a row for each stage and compared group
    conclusion: str


def reweighing_stages(analysis: Analysis) -> Stages:
    """Outcomes on every row, reweighted ones on the training rows, then two models' decisions."""
    roles = analysis.scenario.roles.but(score=None, decision=None)
    base = analysis.unmitigated().but(roles=roles)
    return _stages(base.study, base.scenario.on_data("model"))


@remembered(size=4)
def _stages(study: Study, scenario: Scenario) -> Stages:
    base, cohort = Analysis(study.table, scenario), study.cohort
    sizes = study.samples()[TRAIN].sizes
    weighted = np.nan_to_num(sizes * cell_weights(sizes))
    results = [
        base.audit_of_outcomes().result(),
        Confusion(weighted * (np.arange(OUTCOMES) == FAVORABLE), weighted),
    ]
    try:
        results += [base.result(), base.but(model=scenario.model.but(reweigh=True)).result()]
        conclusion = _conclusion(base, results[0], *results[2:])
    except InputError as error:
        conclusion = str(error)
    if lacking := [
        cohort.titles[at] for at in np.flatnonzero((sizes[:, :2] == 0).any(axis=1) & base.compared)
    ]:
        conclusion = (
            f"Weights cannot reach parity: {in_series(lacking)} has only one outcome in the "
            f"training rows. {conclusion}"
        )
    rows = [
        {
            "stage": stage,
            "index": group,
            "group": cohort.titles[group],
            "di": result.disparate_impact(cohort.reference)[group],
            "spd": result.parity_difference(cohort.reference)[group],
        }
        for stage, result in zip(STAGES, results, strict=False)
        for group in cohort.others
        if base.compared[group]
    ]
    return Stages(pd.DataFrame(rows, columns=["stage", "index", "group", "di", "spd"]), conclusion)


def _conclusion(base: Analysis, records: Confusion, plain: Confusion, reweighed: Confusion) -> str:
    reference, titles = base.cohort.reference, base.cohort.titles
    if (group := records.most_affected(reference, base.compared)) is None:
        return "No group has enough rows to be compared with the reference."
    before, after = (abs(one.parity_difference(reference)[group]) for one in (plain, reweighed))
    pair = np.isin(np.arange(len(titles)), (group, reference))
    change = (
        f"the model's approval gap between {titles[group]} and {titles[reference]} goes from "
        f"{100 * before:.1f} to {100 * after:.1f} points."
    )
    if reweighed.trivial:
        return f"The reweighted model treats nearly everyone alike, which is trivial: {change}"
    if before <= gap_by_chance(plain, "demographic-parity", pair):
        return f"There is no more than a chance gap for reweighing to close: {change}"
    removed = 1 - after / before
    if removed >= _SURVIVES:
        return f"Yes, it survives. With reweighing, {change}"
    if removed >= _PARTLY:
        return f"Partly. With reweighing, {change}"
    return (
        f"No. The weights even out the labels, but {change} The model never sees the group, and "
        "goes on ranking applicants by features that differ between the groups."
    )
