"""Reweighing, the comparison of methods, and the stakeholders' choices."""

import warnings
from itertools import product

import numpy as np
import pandas as pd
import pytest
from fairlearn.postprocessing import ThresholdOptimizer
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from fairness_core import Analysis, Scenario
from fairness_core.data.simulator import PRESETS
from fairness_core.evaluation.evaluation import Evaluation, judge_all
from fairness_core.evaluation.summaries import summary_against_first
from fairness_core.measure import intervals
from fairness_core.measure.confusion import ACCURACY, Confusion
from fairness_core.mitigate.bargaining import Game
from fairness_core.mitigate.reweighing import cell_weights
from fairness_core.questions.audit.audit_choices import audit_of
from fairness_core.questions.compare.fixes.result import compare_fixes
from fairness_core.questions.compare.reweighing.result import reweighing_stages
from fairness_core.questions.compare.reweighing.words import conclusion
from fairness_core.questions.deeper.stakeholders.result import bargain
from fairness_core.questions.deeper.stakeholders.words import present_choices, price_of_the_rule
from fairness_core.questions.explore.frontier.words import METHOD_LOOKS
from fairness_core.scenario import Model, Option, Payoffs, Stakes, Target
from tests.helpers import analyze, builtin, random_cohort, random_loans, replay, search


def test_weights_for_three_groups():
    analysis = analyze({"g": list("AAAABBCCCC"), "y": [1, 1, 1, 0, 1, 0, 1, 0, 0, 0]})
    weights = cell_weights(analysis.study.dataset.folds()[0].training.sizes)[:, [1, 0]]
    assert weights == approx(np.array([[2 / 3, 2], [1, 1], [2, 2 / 3]]))


def test_an_empty_cell_cannot_be_reweighed_to_parity():
    stages = reweighing_stages(analyze({"g": list("RRPP"), "y": [1, 0, 0, 0], "x": [1.0, 2, 4, 3]}))
    assert conclusion(stages).startswith("Weights cannot reach parity: g P")


def test_the_reweighed_model_matches_scikit_learn():
    loans = pd.DataFrame(random_loans(2))
    share = {
        keys: loans.groupby(list(keys))["x0"].transform("size") / len(loans)
        for keys in ("g", "y", "gy")
    }
    x = StandardScaler().fit_transform(loans[["x0", "x1", "x2"]])
    peer = LogisticRegression(tol=1e-12).fit(x, loans["y"], share["g"] * share["y"] / share["gy"])
    ours = analyze(loans, model=Model(reweigh=True)).current.scorer.score_rows(
        0, np.arange(len(loans))
    )
    assert ours == approx(peer.predict_proba(x)[:, 1], abs=1e-6)


@pytest.mark.parametrize(
    ("preset", "verdict"),
    [
        ("Two groups, unequal base rates", "No."),
        ("Biased labels", "Yes"),
        ("Equal base rates", "There is no more"),
    ],
)
def test_the_conclusion_on_reweighing_follows_the_numbers(preset, verdict):
    stages = reweighing_stages(builtin(PRESETS[preset]))
    assert conclusion(stages).startswith(verdict)
    assert stages.stages["di"][1] == approx(1)


class Recorded(BaseEstimator):
    def fit(self, x, y):
        self.fitted_ = True
        return self

    def predict(self, x):
        return x[:, 0]


@pytest.mark.parametrize("seed", range(3))
def test_equalized_odds_is_never_worse_than_fairlearn(seed):
    cohort = random_cohort(seed, 2000, 2 + seed)
    x, groups = cohort.score[:, None], {"sensitive_features": cohort.grouping.codes}
    peer = ThresholdOptimizer(
        estimator=Recorded(), constraints="equalized_odds", predict_method="predict"
    )
    chances = peer.fit(x, cohort.outcome, **groups)._pmf_predict(x, **groups)[:, 1]
    (rule,) = search(cohort).best("equalized-odds", [0], ACCURACY)
    ours, theirs = (cohort.confusion(decisions) for decisions in (replay(cohort, rule), chances))
    assert ours.gap("equalized-odds", np.ones(2 + seed, bool)) < 1e-8
    assert ours.accuracy >= theirs.accuracy - 1e-9


@pytest.mark.parametrize(
    ("model", "for_profit"),
    [
        (Model(), False),
        (Model(criterion="equalized-odds"), True),
        (Model(kind="boosted", criterion="equal-opportunity"), False),
    ],
)
def test_every_point_replayed_on_the_rows_gives_its_numbers(model, for_profit):
    loans = pd.DataFrame(random_loans(1, rows=1200)).assign(amount=np.arange(1200) % 7 + 1.0)
    target = Target(max_gap=0.08, for_profit=for_profit)
    analysis = analyze(loans, roles={"amount": "amount"}, test_size=0.3, model=model, target=target)
    advertised = compare_fixes(analysis).frontier.points
    assert set(advertised["method"]) == set(METHOD_LOOKS)
    for point in advertised.itertuples():
        adopted = Scenario.from_link(analysis.scenario.with_option(point.option).to_link())
        adopted = Analysis(analysis.table, adopted)
        rows = audit_of(adopted, "option").cohort
        approved, y = replay(rows, adopted.current.rule()), rows.outcome
        among = {"approval_gap": y >= 0, "tpr_gap": y == 1, "fpr_gap": y == 0}
        for name, mask in among.items():
            rates = [approved[mask & (rows.grouping.codes == group)].mean() for group in range(3)]
            assert getattr(point, name) == approx(np.ptp(rates), abs=1e-9)
        assert point.accuracy == approx(np.mean(np.where(y, approved, 1 - approved)))
        profit = approved @ (np.where(y, 0.1, -0.2) * rows.amount)
        assert point.profit == approx(profit if for_profit else np.nan, nan_ok=True)
        assert point.gap_low - 1e-9 <= point.gap <= point.gap_high + 1e-9


def test_the_table_says_what_is_out_of_reach_or_trivial():
    fixes = compare_fixes(builtin(Scenario().source).but(target=Target(max_gap=0.001)))
    best = fixes.best
    assert best["out_of_reach"][["none", "reweighing", "thresholds"]].tolist() == [
        True,
        True,
        False,
    ]
    assert best.loc["shared", "trivial"]


@pytest.mark.parametrize(
    ("thresholds", "levels_down"),
    [
        ({"R": 0.8, "P": 0.5}, True),  # R loses two loans, and P gains none
        ({"R": 0.5, "P": 0.2}, False),  # P gains two
        ({"R": 0.7, "P": 0.3}, False),  # R loses one, and P gains one
        ({"R": 0.5, "P": 0.9}, False),  # fewer loans, and a wider gap
    ],
)
def test_leveling_down_is_a_narrower_gap_from_which_nobody_gains(thresholds, levels_down):
    scores = [0.9, 0.7, 0.6, 0.1, 0.6, 0.3, 0.2, 0.1]  # at 0.5, three of R and one of P
    analysis = analyze({"g": list("RRRRPPPP"), "y": [1, 0] * 4, "s": scores})
    rules = [{"group": group, "steps": [{"threshold": at}]} for group, at in thresholds.items()]
    options = [Option(policy={"shared": 0.5}), Option(policy={"rules": rules})]
    judged = judge_all([Evaluation(analysis.study, option) for option in options])
    table = summary_against_first(analysis.current, judged, Payoffs())
    assert table["levels_down"].tolist() == [False, levels_down]


def test_the_interval_on_a_gap_covers_zero_when_rates_are_equal():
    approved = np.random.default_rng(0).binomial(300, 0.6, (2000, 2, 1)) * np.array([0, 1.0, 0])
    results = Confusion(approved, np.array([[0, 300.0, 0]] * 2))
    low, _ = intervals.gap_intervals(results, "demographic-parity", np.ones(2, bool))
    assert np.mean(low == 0) == approx(0.95, abs=0.015)


@given(st.integers(0, 10**6), st.integers(2, 3), st.sampled_from(["di", "gap"]), st.floats(0, 1))
def test_each_partys_choice_matches_brute_force(seed, groups, kind, limit):
    rng, menu = np.random.default_rng(seed), 7
    rate = np.sort(rng.random((groups, menu)), axis=1)
    rate[:, 0], rate[:, -1] = 0, 1
    profit, utility = (rng.normal(0.3, 1, (2, groups, menu)) * (rate > 0)).cumsum(axis=2)
    game = Game(rate, profit, utility, size=rng.integers(1, 9, groups) * 1.0)
    boxes = game.at_least_di(limit, 0) if kind == "di" else game.within_gap(limit)

    def parts(choices):
        return [part[np.arange(groups), choices] for part in (rate, profit, utility)]

    def is_allowed(r):
        if kind == "gap":
            return np.ptp(r, axis=-1) <= limit + 1e-12
        return (r[..., 0] > 0) & (
            np.minimum(r, r[..., :1]) >= limit * np.maximum(r, r[..., :1]) - 1e-12
        ).all(axis=-1)

    def even(p, value):
        return np.where(p.sum(-1) >= 0, value, -np.inf)

    goals = [
        (game.lender(boxes), lambda p, u: p.sum(-1)),
        (game.utilitarian(boxes), lambda p, u: p.sum(-1) + u @ game.size),
        (game.favorite(boxes, 1), lambda p, u: even(p, u[..., 1])),
        (game.rawlsian(boxes), lambda p, u: even(p, u.min(-1))),
        (
            game.nash(boxes),
            lambda p, u: np.where(
                (p.sum(-1) > 0) & (u > 0).all(-1), p.sum(-1) * u.prod(-1), -np.inf
            ),
        ),
    ]
    every = np.array(list(product(range(menu), repeat=groups)))
    r, p, u = parts(every)
    for choice, goal in goals:
        best = goal(p, u)[is_allowed(r)].max()
        if choice is None:
            assert best == -np.inf
        else:
            assert is_allowed(parts(choice)[0])
            assert goal(*parts(choice)[1:]) == approx(best, abs=1e-6)

    payoffs = np.column_stack([p.sum(-1), u])
    beaten = ((payoffs[:, None] >= payoffs).all(-1) & (payoffs[:, None] > payoffs).any(-1)).any(
        axis=0
    )
    assert set(map(tuple, every[~beaten])) == set(
        product(*map(game.pareto_positions, range(groups)))
    )


def test_the_price_of_the_rule_on_a_case_worked_by_hand():
    loans = {"g": list("RRPP"), "y": [1, 1, 0, 0], "s": [0.9, 0.8, 0.4, 0.3]}
    stakes = Stakes(rule="max-gap", max_gap=0.5)
    found = bargain(analyze(loans, payoffs=Payoffs(gain=100, loss=30), stakes=stakes))
    assert price_of_the_rule(found) == (
        "The regulator's rule costs the lender 30 (15.0% of its best profit), which is within "
        "noise. It changes the number of loans by +1: +1 for g P."
    )


@pytest.mark.parametrize("reference", "RP")
def test_the_minimum_ratio_protects_the_worse_off_whichever_is_the_reference(reference):
    loans = {"g": list("RRRRPPPP"), "y": [1, 1, 1, 1, 1, 1, 0, 0], "s": [0.9, 0.8, 0.7, 0.6] * 2}
    roles = {"protected": {"columns": ["g"], "reference": reference}}
    stakes = {"payoffs": Payoffs(gain=100, loss=30), "stakes": Stakes(min_di=0.75)}
    choices = bargain(analyze(loans, roles=roles, **stakes)).choices
    assert choices[["rate 0", "rate 1", "profit"]][:2].to_numpy().tolist() == [
        [0.5, 1, 600],
        [0.75, 1, 570],
    ]


def test_fifty_groups_put_no_warning_in_the_log():
    analysis = analyze(random_loans(0, rows=3000, groups=50))
    with warnings.catch_warnings(action="error"):
        assert len(present_choices(bargain(analysis))[0].frame) > 50
