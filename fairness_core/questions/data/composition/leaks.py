"""Is the fitted model too good to be true, and which feature is the likely cause?"""

from typing import NamedTuple

import numpy as np

from fairness_core.base.caching import cached
from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.evaluation.study import Study
from fairness_core.measure.confusion import FAVORABLE, UNKNOWN
from fairness_core.measure.ranking import auc
from fairness_core.scenario import Option

_HIGHEST_CREDIBLE_AUC = 0.97
_HIGHEST_FOR_DECISIONS = 0.99  # a lender's rules are far easier to learn than who will repay
_FEWEST_OF_EACH, _ROWS = 20, 2_000


class SuspectedLeak(NamedTuple):
    feature: str
    auc: float  # of the whole model, on the judged rows


def suspected_leak(evaluation: Evaluation) -> SuspectedLeak | None:
    """Return the feature that a near-perfect model depends on most, or None if it is not one."""
    study = evaluation.study
    if not (study.score_source.trains_a_model and study.dataset.has_both_outcomes):
        return None
    return _suspected_leak(study, evaluation.unpenalized().option)


@cached(size=8)
def _suspected_leak(study: Study, option: Option) -> SuspectedLeak | None:
    """If the model's AUC is not credible, find the feature whose removal lowers it most."""
    evaluation, judged, target = Evaluation(study, option), study.judged(), study.roles.target
    of_decisions = target is not None and target.kind == "decision"
    highest = _HIGHEST_FOR_DECISIONS if of_decisions else _HIGHEST_CREDIBLE_AUC
    counts = evaluation.counts()
    model_auc = (counts.on_record or counts).overall_auc()
    is_enough = judged.sizes.sum(axis=0)[:UNKNOWN].min() >= _FEWEST_OF_EACH
    if not (is_enough and model_auc > highest):
        return None
    rows = judged.rows[study.cohort.outcome[judged.rows] != UNKNOWN]
    rows = rows[:: -(-len(rows) // _ROWS)]
    model, favorable = evaluation.model, study.cohort.outcome[rows] == FAVORABLE
    contributions = model.fitted(0.0).sum.contributions(model.features, rows)
    totals, weight = contributions.sum(axis=1), study.cohort.applicants[rows]
    without_each = [
        auc(totals - contribution, favorable, weight) for contribution in contributions.T
    ]
    return SuspectedLeak(model.features[int(np.argmin(without_each))].name, model_auc)
