"""How well is a fix's cost estimated, when outcomes that are known are hidden for the denied?

A made-up lender scores each file and approves two thirds of it. Its officers decide by that score,
or else by a better one, which also uses columns that are then left out of the file. The real files
come from FAIRLEND_SHARED.
"""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.measuring import Run, heading, row
from fairness_core import (
    Analysis,
    Attribute,
    Decision,
    Outcome,
    Roles,
    Scenario,
    Score,
    Table,
    simulate,
)
from fairness_core.evaluation.applicants import judged_applicants
from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.evaluation.summaries import changes_from
from fairness_core.measure.confusion import UNKNOWN
from fairness_core.questions.explore.frontier.result import trace_frontier
from fairness_core.scenario import File

_APPROVED, _PAST_LOANS, _BOOKS = 2 / 3, 0.25, 3


class Source(NamedTuple):
    name: str
    features: pd.DataFrame
    group: pd.Series
    repaid: pd.Series
    unrecorded: list[str]  # the features that only officers see


def sources(seed: int) -> Iterator[Source]:
    made_up = simulate(30_000, seed + 2)
    features = made_up[["credit_score", "income", "debt_to_income", "years_employed"]]
    yield Source("Simulated", features, made_up["group"], made_up["repaid"] == "yes", ["income"])
    if not (shared := os.environ.get("FAIRLEND_SHARED")):
        return
    folder = Path(shared, "data/classics")
    cards = pd.read_csv(folder / "taiwan_two_headers.csv", header=1)
    features = cards.drop(columns=["ID", "SEX", "MARRIAGE", "AGE", "default"])
    yield Source("Taiwan", features, cards["AGE"] < 26, cards["default"] == 0, ["PAY_0"])
    adult = pd.read_csv(folder / "adult.data", header=None, skipinitialspace=True).add_prefix("c")
    features = adult[["c0", "c1", "c4", "c6", "c10", "c11", "c12"]]
    yield Source("Adult", features, adult["c9"], adult["c14"] == ">50K", ["c4"])
    boston = pd.read_csv(folder / "boston_1990.csv")
    features = boston.drop(columns=["rownames", "deny", "afam", "single"])
    yield Source("Boston", features, boston["afam"], boston["deny"] == "no", ["chist", "phist"])
    german = pd.read_csv(folder / "german.data", sep=" ", header=None).add_prefix("c")
    features = german.drop(columns=["c8", "c12", "c19", "c20"])
    yield Source("German", features, german["c12"] < 26, german["c20"] == 1, ["c2", "c5"])


def lenders_book(source: Source, with_officers: bool, seed: int) -> tuple[Analysis, np.ndarray]:
    """Return a lender's file with the denied's outcomes hidden, and every row's true outcome."""
    is_past = np.random.default_rng(seed).random(len(source.repaid)) < _PAST_LOANS

    def scores(features: pd.DataFrame) -> np.ndarray:
        terms, model = (
            pd.get_dummies(features),
            make_pipeline(StandardScaler(), LogisticRegression(C=0.05)),
        )
        return model.fit(terms[is_past], source.repaid[is_past]).predict_proba(terms[~is_past])[
            :, 1
        ]

    recorded = source.features.drop(columns=source.unrecorded)
    score = scores(recorded)
    judgment = scores(source.features) if with_officers else score
    is_approved, repaid = judgment >= np.quantile(judgment, 1 - _APPROVED), source.repaid[~is_past]
    loans = recorded[~is_past].assign(
        group=source.group,
        pd=score,
        decision=is_approved,
        repaid=repaid.astype(float).where(is_approved),
    )
    roles = Roles(
        protected=Attribute(columns="group"),
        outcome=Outcome(column="repaid", favorable=1),
        decision=Decision(column="decision", approved=True),
        score=Score(column="pd", cutoff=np.quantile(score, 1 - _APPROVED), lower_is_better=False),
    )
    scenario = Scenario(source=File(name=source.name, digest=""), roles=roles, split={"seed": seed})
    return Analysis(Table.from_frame(loans), scenario), repaid.to_numpy()


def misses(analysis: Analysis, repaid: np.ndarray) -> Iterator[dict[str, float]]:
    """Yield how each estimate misses, for each method's fixes that halve and close the gap."""
    baseline = analysis.baseline
    points, (cohort, before) = (
        trace_frontier(baseline, None).points,
        judged_applicants(baseline, True),
    )
    worth, is_known = np.where(repaid[cohort.file_rows], 1, -1), cohort.outcome != UNKNOWN
    for _, reached in points[1:].groupby("method"):
        for left in 0.5, 0:
            fix = Evaluation(
                baseline.study,
                reached["option"][(reached["gap"] - left * points["gap"][0]).abs().idxmin()],
            )
            gained = (judged_applicants(fix, True)[1] - before) * worth
            change = changes_from(baseline, [fix], None).iloc[0]
            (low, high), truth = change["accuracy_change_range"], gained.mean()
            noise = change["accuracy_change_high"] - change["accuracy_change"]
            yield {
                "on record": gained[is_known].mean() - truth,
                "assumed": change["accuracy_change"] - truth,
                "in range": low <= truth <= high,
                "within noise": low - noise <= truth <= high + noise,
            }


def run(options: Run) -> None:
    heading(
        "File",
        "Officers see more",
        "Fixes",
        "Mean miss, rows with an outcome",
        "Mean miss, denied risk of 2",
        "Largest",
        "Truth in the range",
        "Or within noise of it",
    )
    found = {
        (source.name, "yes" if with_officers else "no"): pd.DataFrame(
            miss
            for book in range(_BOOKS)
            for miss in misses(*lenders_book(source, with_officers, _BOOKS * options.seed + book))
        )
        for source in sources(options.seed)
        for with_officers in (False, True)
    }
    for names, cases in [*found.items(), (("All", ""), pd.concat(found.values()))]:
        points = 100 * cases[["on record", "assumed"]].abs()
        figures = (f"{size:.1f}" for size in (*points.mean(), points["assumed"].max()))
        held = (f"{cases[name].mean():.0%}" for name in ("in range", "within noise"))
        row(*names, len(cases), *figures, *held)
