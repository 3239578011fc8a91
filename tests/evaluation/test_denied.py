"""The cost of a fix on a book in which the denied have no outcome."""

import io

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from fairness_core import Analysis, Review, Table, compare, frontier, simulate
from fairness_core.data.examples import starting_scenario
from fairness_core.data.simulator import WITH_A_LENDER
from fairness_core.evaluation.summaries import changes_from
from fairness_core.questions.audit.audit_choices import audit_of
from fairness_core.questions.deeper.stakeholders.result import bargain
from fairness_core.render import wording
from fairness_core.render.swap_words import swap_in_words
from fairness_core.reporting.exports import decisions_csv
from fairness_core.scenario import File, Payoffs
from fairness_core.scenario.study import DENIED_RISKS
from tests.helpers import builtin

FEATURES = ["credit_score", "income", "debt_to_income"]
ROLES = {
    "protected": "group",
    "favorable": "yes",
    "decision": "decision",
    "approved": "approved",
    "score": "lender_score",
    "threshold": 0.6,
    "features": FEATURES,
}
BOOK = simulate(3000, lender=True, truth=True)


def lender(loans=BOOK, roles=(), **settings):
    scenario = starting_scenario(WITH_A_LENDER).but(source=File(name="book", digest=""))
    fields = {"roles": scenario.roles.but(**dict(roles)), "split": {"test_size": 0.3}}
    return Analysis(Table.from_frame(loans), scenario.but(**fields | settings))


def scores_file(analysis):
    """The judged rows of the scores file, each with its chance of repayment."""
    rows = pd.read_csv(io.BytesIO(decisions_csv(analysis, Review()))).query("held_out > 0")
    repaid = rows["outcome"].map({"favorable": 1, "unfavorable": 0})
    return rows.assign(repays=repaid.fillna(1 - rows["assumed_chance_of_default"]))


def test_a_simulated_lender_sees_only_its_own_loans():
    is_approved = BOOK["decision"] == "approved"
    assert BOOK["repaid"].notna().equals(is_approved) and 0.4 < is_approved.mean() < 0.8
    assert BOOK["repaid"][is_approved].equals(BOOK["truly_repaid"][is_approved])
    assert "truly_repaid" not in simulate(200, lender=True)
    assert "truly_repaid" not in lender().study.assumed.default_odds.features


def test_the_denied_get_a_models_odds_times_the_denied_risk():
    loans = BOOK[["group", "lender_score", "decision", "repaid", "income"]].copy()
    running = loans.index[loans["decision"] == "approved"][:50]
    loans.loc[running, "repaid"] = None
    rows = pd.read_csv(io.BytesIO(decisions_csv(lender(loans, denied_risk=3), Review())))
    score = loans["lender_score"].clip(1e-9, 1 - 1e-9)
    terms = np.c_[np.log(score / (1 - score)), loans["income"] / 1e4]
    learned = loans["repaid"].notna() & (rows["held_out"] == 0)
    model = LogisticRegression(C=1e6, tol=1e-8).fit(
        terms[learned], loans["repaid"][learned] == "no"
    )
    odds = np.exp(model.decision_function(terms)) * np.where(loans["decision"] == "denied", 3, 1)
    expected = pd.Series(odds / (1 + odds)).where(loans["repaid"].isna())
    assert rows["assumed_chance_of_default"].tolist() == approx(
        expected.tolist(), abs=0.02, nan_ok=True
    )


@pytest.mark.parametrize("roles", [{}, {"score": None}, {"amount": "loan_amount"}])
def test_every_figure_is_over_all_applicants_and_follows_from_the_scores_file(roles):
    analysis = lender(roles=roles, penalty=0.3)
    rows, result = scores_file(analysis), analysis.current.result()
    repays, approved = rows["repays"], rows["approved"]
    assert result.accuracy == approx(np.mean(approved * repays + (1 - approved) * (1 - repays)))
    profit = approved * (3 * repays - 5 * (1 - repays)) * rows.get("amount", 1)
    assert result.profit(Payoffs(gain=3, loss=5)) == approx(profit.sum())
    by_group = [
        (part * approved).groupby(rows["group"]).sum() / part.groupby(rows["group"]).sum()
        for part in (repays, 1 - repays)
    ]
    for table in analysis.group_table(), audit_of(analysis, "option").table():
        assert table[["tpr", "fpr"]].to_numpy() == approx(np.transpose(by_group))
        assert table["approved"].tolist() == approved.groupby(rows["group"]).sum().tolist()
    both = np.repeat([1, 0], len(rows)), np.tile(rows["score"], 2)
    area = roc_auc_score(*both, sample_weight=np.r_[repays, 1 - repays])
    assert analysis.current.counts().overall_auc() == approx(area)


def test_the_swap_its_break_even_and_its_range_follow_from_the_scores_file():
    analysis = lender(penalty=1.3)
    (change,) = changes_from(analysis.baseline, [analysis.current], None).to_dict("records")
    rows = scores_file(analysis)
    moved, is_unknown = rows["approved"] - rows["baseline_approved"], rows["outcome"].isna()

    def cost_if(repays):
        return np.mean(moved * (2 * repays - 1))

    assert change["accuracy_change"] == approx(cost_if(rows["repays"]))
    at_break_even = rows["repays"].mask(is_unknown & (moved > 0), 1 - change["break_even"])
    assert cost_if(at_break_even) == approx(0, abs=1e-12)
    odds = (1 - rows["repays"]) / rows["repays"] / 2
    by_risk = [
        cost_if(rows["repays"].mask(is_unknown, 1 / (1 + odds * risk))) for risk in DENIED_RISKS
    ]
    assert change["accuracy_change_range"] == approx([min(by_risk), max(by_risk)], abs=1e-5)

    replaced = rows[(moved < 0) & ~is_unknown]
    words = swap_in_words(change["swaps"], analysis.study)
    assert words.startswith(f"This approves {(is_unknown & (moved > 0)).sum()} people ")
    assert (
        f"of {len(replaced)} loans, of which {1 - replaced['repays'].mean():.0%} defaulted" in words
    )


def test_the_range_is_what_the_same_decisions_cost_at_each_risk():
    def points(**more):
        found = frontier(BOOK, **ROLES, outcome="repaid", penalties=[1.3], max_gaps=[0.1], **more)
        return found.to_dict()["penalty"][0]

    worst, stated, best = (points(denied_risk=risk) for risk in (8, 2, 1))
    ends = [worst["accuracy_change"], best["accuracy_change"]]
    assert stated["accuracy_change_range"] == approx(ends)
    assert worst["gap"] == stated["gap"] == best["gap"]
    assert stated["profit"] is stated["profit_change_range"] is None


def test_the_case_file_costs_what_its_true_outcomes_say(shared):
    roles = ROLES | {"protected": "race", "score": "model_score", "threshold": 0.768}
    roles |= {"approved": "Approved", "features": ["fico", "dti", "income", "cash_flow"]}
    file = shared / "data/cases-0.2/booked_only.csv.gz"
    estimated, true = (
        frontier(file, **roles, outcome=outcome, penalties=[0.2, 0.5], max_gaps=[0.1]).table()
        for outcome in ("repaid", "truly_repaid")
    )
    assert estimated["gap"][:2].tolist() == approx(true["gap"][:2].tolist())
    for (low, high), truth in zip(
        estimated["accuracy_change_range"], true["accuracy_change"], strict=True
    ):
        assert low - 0.002 <= truth <= high + 0.002
    assert (estimated["accuracy_change"] - true["accuracy_change"]).abs().mean() < 0.015


@pytest.mark.parametrize("kind", ["logistic", "scorecard", "boosted"])
def test_a_stand_in_does_not_learn_that_everyone_repays(kind):
    analysis = lender(roles={"score": None}, model={"kind": kind})
    denied = np.flatnonzero(BOOK["decision"] == "denied")
    predicted = analysis.baseline.scorer.score_rows(0, denied).mean()
    on_record = (BOOK["repaid"].dropna() == "yes").mean()
    assert predicted == approx((BOOK["truly_repaid"][denied] == "yes").mean(), abs=0.12)
    assert predicted < on_record - 0.3


def test_the_lender_does_not_approve_the_denied_for_free():
    def loans_at(risk):
        return bargain(lender(denied_risk=risk)).choices["loans"][0]

    assert loans_at(8) < loans_at(0.25) < 0.9 * 0.3 * len(BOOK)


def test_a_challenger_has_a_break_even_and_an_auc_over_everyone():
    roles = {name: ROLES[name] for name in ROLES if name != "features"}
    found, riskier = (
        compare(BOOK, **roles, outcome="repaid", challenger="credit_score", denied_risk=risk)
        for risk in (2, 8)
    )
    assert 0 < found.to_dict()["break_even"] < 1 and "It costs no accuracy if" in str(found)
    assert found.auc < riskier.auc


def test_an_audit_of_the_record_assumes_nothing():
    tables = [audit_of(lender(denied_risk=risk), "decisions").table() for risk in (1, 8)]
    pd.testing.assert_frame_equal(*tables)
    assert tables[0]["tpr"].isna().all()


def test_a_file_of_booked_loans_says_that_it_can_only_tighten():
    booked = lender(BOOK.dropna(), {"decision": None})
    assert "tightening among past borrowers" in wording.outcome_caution(booked.study)
    assert "break_even" not in booked.penalty_frontier([0.3])
    assert not wording.outcome_caution(builtin(WITH_A_LENDER.but(has_lender=False)).study)
