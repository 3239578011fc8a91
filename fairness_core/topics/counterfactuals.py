"""What the model would decide had things been otherwise: another group, or other values."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairness_core.base.arrays import Floats, Ints
from fairness_core.base.errors import InputError
from fairness_core.data.simulator import Population, group_names
from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.files.values import Categories, Feature
from fairness_core.measure.counts import approval_chances
from fairness_core.models.scorers import TrainedScorer
from fairness_core.scenario import Simulation

REPLAYED_APPLICANTS = 100_000

Value = str | float | None


def trained_scorer(evaluation: Evaluation) -> TrainedScorer:
    if evaluation.study.roles.score:
        raise InputError(
            "This needs a model that can score new values. Train one in place of the score.",
            "score",
        )
    return evaluation.model


def _with_values(feature: Feature, values: list[Value]) -> Feature:
    if isinstance(feature, Categories):
        code = {label: at for at, label in enumerate(feature.labels)}
        return replace(feature, codes=np.array([code.get(str(value), -1) for value in values]))
    return replace(feature, values=np.array(values, float))


@dataclass(frozen=True, eq=False)
class Replay:
    source: Simulation
    features: list[str]
    legitimate: list[str]
    flips: pd.DataFrame  # a row for each group, replayed as each other
    is_sampled: bool  # whether there were more than REPLAYED_APPLICANTS


def replay_in_other_groups(evaluation: Evaluation, legitimate: Collection[str]) -> Replay:
    """Each simulated applicant as a member of each other group, with the same luck.

    After Kilbertus et al. (2017), a `legitimate` feature keeps its actual value, so the flips that
    remain come only through paths that the user does not accept.
    """
    source, cohort = evaluation.study.settings.source, evaluation.study.cohort
    if not isinstance(source, Simulation) or not set(cohort.groups) <= set(group_names(source)):
        raise InputError(
            "Replaying an applicant in another group needs a causal model, and only the simulator "
            "has a known one. For real data, the nearest thing is a like-for-like audit."
        )
    scorer, rule, judged = (
        trained_scorer(evaluation),
        evaluation.rule(),
        evaluation.study.judged().rows,
    )
    rows = judged[:: -(-len(judged) // REPLAYED_APPLICANTS)]
    actual, own = [feature.take(rows) for feature in scorer.features], cohort.group[rows]
    people = Population.draw(source).only(np.arange(source.size)[cohort.rows][rows])

    def approvals(features: list[Feature], group: Ints) -> Floats:
        scores = scorer.predict(evaluation.penalty, features, np.arange(len(rows)))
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
    table = pd.DataFrame(flips, columns=columns).sort_values("group", kind="stable")
    names = [feature.name for feature in actual]
    accepted = [name for name in legitimate if name in names]
    return Replay(source, names, accepted, table, len(rows) < len(judged))


@dataclass(frozen=True, eq=False)
class Explanation:
    evaluation: Evaluation
    group: int
    score: float
    approved: float  # a chance, under a randomized rule
    drivers: pd.DataFrame  # for each feature, the log-odds that it adds over a typical value


def explain(evaluation: Evaluation, group: int, values: Mapping[str, Value]) -> Explanation:
    scorer, names = trained_scorer(evaluation), list(values)
    # Row 0 is the applicant. In row k, feature k is replaced by its typical value.
    features = [
        _with_values(
            one,
            [one.typical() if name == one.name else values[one.name] for name in [None, *names]],
        )
        for one in scorer.features
    ]
    rows = np.arange(len(names) + 1)
    log_odds = scorer.log_odds(evaluation.penalty, features, rows)
    score = scorer.predict(evaluation.penalty, features, rows[:1])
    chance = approval_chances(evaluation.rule(), np.array([group]), score, lower_is_better=False)
    drivers = pd.DataFrame({"feature": names, "effect": log_odds[0] - log_odds[1:]})
    return Explanation(
        evaluation,
        group,
        float(score[0]),
        float(chance[0]),
        drivers.sort_values("effect", key=abs, ascending=False),
    )
