"""What is the model, written out?"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import scipy

from fairness_core.base.errors import InputError
from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.files.values import Categories
from fairness_core.models.boosting import BoostedScorer
from fairness_core.models.linear import LogisticScorer, ScorecardScorer
from fairness_core.models.repair import Repair


@dataclass(frozen=True, eq=False)
class Coefficients:
    """A linear model, written out as terms to add up.

    Their sum is the log-odds or, with a `repair`, the correction in the score's own units.
    """

    evaluation: Evaluation
    table: pd.DataFrame  # as `Encoding.table`
    repair: Repair | None


@dataclass(frozen=True, eq=False)
class Scorecard:
    """A model written out as whole points for each value of each feature."""

    evaluation: Evaluation
    table: pd.DataFrame  # the `points` for each `value` of each `feature`; its worst gets 0
    even_odds: int  # the total at which both outcomes are equally likely
    to_double: float  # the points that double the odds

    def total_needed(self, threshold: float) -> float:
        """Return the fewest points whose score reaches a threshold."""
        log_odds = scipy.special.logit(
            np.clip(threshold - 6e-10, 0, 1)
        )  # scores are rounded to 9 decimals
        return float(np.ceil(self.even_odds + log_odds * self.to_double / np.log(2)))


@dataclass(frozen=True, eq=False)
class Trees:
    """A boosted model, written out as a file that LightGBM can load."""

    evaluation: Evaluation
    count: int
    text: Callable[[], str]  # in LightGBM's own format
    categories: list[str]  # the features that are not numbers
    repair: Repair | None


Formula = Coefficients | Scorecard | Trees


def write_out(evaluation: Evaluation) -> Formula:
    """Write an option's model out as coefficients, a scorecard or trees."""
    scorer, penalty = evaluation.scorer, evaluation.penalty
    if isinstance(scorer, BoostedScorer):
        count, text = scorer.tree_count(penalty), partial(scorer.text, penalty)
        names = [feature.name for feature in scorer.features if isinstance(feature, Categories)]
        return Trees(evaluation, count, text, names, scorer.repair(penalty))
    if not isinstance(scorer, LogisticScorer):
        raise InputError(
            "At lambda 0 this is the lender's own score, so there is no model to show."
        )
    table = scorer.table(penalty)
    if repair := scorer.repair(penalty):
        return Coefficients(evaluation, table.assign(adds=table["adds"] * repair.unit), repair)
    if not isinstance(scorer, ScorecardScorer):
        return Coefficients(evaluation, table, None)
    point = scorer.point(penalty)
    points = (table.pop("adds") / point).round().astype(int)
    worst = points.groupby(table["feature"])
    card = table.assign(points=points - worst.transform("min"))[1:]
    return Scorecard(evaluation, card, -int(worst.min().sum()), np.log(2) / point)
