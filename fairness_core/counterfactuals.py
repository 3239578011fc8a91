"""What the model would decide had things been otherwise: another group, or other values."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairness_core.analysis import Analysis
from fairness_core.arrays import Floats, Ints
from fairness_core.data.simulator import Population, group_names
from fairness_core.data.values import Categories, Feature
from fairness_core.errors import InputError
from fairness_core.measure.counts import approval_chances
from fairness_core.scenario import Simulation
from fairness_core.scorers import TrainedScorer

REPLAYED_APPLICANTS = 100_000

Value = str | float | None


def trained_scorer(analysis: Analysis) -> TrainedScorer:
    if not isinstance(scorer := analysis.scorer, TrainedScorer):
        raise InputError(
            "This needs a model that can score new values. On the Data page, choose to train one."
        )
    return scorer


def _with_values(feature: Feature, values: list[Value]) -> Feature:
    if isinstance(feature, Categories):
        code = {label: at for at, label in enumerate(feature.labels)}
        return replace(feature, codes=np.array([code.get(str(value), -1) for value in values]))
    return replace(feature, values=np.array(values, float))


def replay_in_other_groups(analysis: Analysis, legitimate: Collection[str]) -> pd.DataFrame:
    """Each simulated applicant as a member of each other group, with the same luck.

    After Kilbertus et al. (2017), a `legitimate` feature keeps its actual value, so the flips that
    remain come only through paths that the user does not accept.
    """
    source, cohort = analysis.scenario.source, analysis.cohort
    if not isinstance(source, Simulation) or not set(cohort.groups) <= set(group_names(source)):
        raise InputError(
            "Replaying an applicant in another group needs a causal model, and only the simulator "
            "has a known one. For real data, the nearest thing is Audit's like-for-like view."
        )
    scorer, rule, rows = trained_scorer(analysis), analysis.rule(), analysis.judged.rows
    rows = rows[:: -(-len(rows) // REPLAYED_APPLICANTS)]
    actual, own = [feature.take(rows) for feature in scorer.features], cohort.group[rows]
    people = Population.draw(source).only(np.arange(source.size)[cohort.rows][rows])

    def approvals(features: list[Feature], group: Ints) -> Floats:
        scores = scorer.predict(analysis.penalty, features, np.arange(len(rows)))
        return approval_chances(rule, group, scores, lower_is_better=False)

    before, flips = approvals(actual, own), []
    for other, name in enumerate(cohort.groups):
        records = people.records(np.full(len(rows), group_names(source).index(name)))
        changed = [_with_values(feature, records[feature.name].to_list()) for feature in actual]
        held = [
            old if old.name in legitimate else new for old, new in zip(actual, changed, strict=True)
        ]
        total, remaining = (
            approvals(one, np.full(len(rows), other)) - before for one in (changed, held)
        )
        for group in sorted(set(np.unique(own).tolist()) - {other}):
            mine = own == group
            flips.append(
                {
                    "group": cohort.titles[group],
                    "replayed_as": cohort.titles[other],
                    "n": mine.sum(),
                    "gained": total[mine].clip(min=0).sum(),
                    "lost": abs(total[mine].clip(max=0).sum()),
                    "flipped": np.abs(total[mine]).mean(),
                    "remaining": np.abs(remaining[mine]).mean(),
                }
            )
    columns = ["group", "replayed_as", "n", "gained", "lost", "flipped", "remaining"]
    return pd.DataFrame(flips, columns=columns).sort_values("group", kind="stable")


@dataclass(frozen=True, eq=False)
class Explanation:
    score: float
    approved: float  # a chance, under a randomized rule
    drivers: pd.DataFrame  # for each feature, the log-odds that it adds over a typical value


def explain(analysis: Analysis, group: int, values: Mapping[str, Value]) -> Explanation:
    scorer, names = trained_scorer(analysis), list(values)
    # Row 0 is the applicant. In row k, feature k is replaced by its typical value.
    features = [
        _with_values(
            one,
            [one.typical() if name == one.name else values[one.name] for name in [None, *names]],
        )
        for one in scorer.features
    ]
    rows = np.arange(len(names) + 1)
    margins = scorer.margins(analysis.penalty, features, rows)
    score = scorer.predict(analysis.penalty, features, rows[:1])
    chance = approval_chances(analysis.rule(), np.array([group]), score, lower_is_better=False)
    drivers = pd.DataFrame({"feature": names, "effect": margins[0] - margins[1:]})
    return Explanation(
        float(score[0]), float(chance[0]), drivers.sort_values("effect", key=abs, ascending=False)
    )
