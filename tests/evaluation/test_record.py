"""The record, the baseline and an option are three things, in every interface."""

import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from fairness_core import audit
from fairness_core.base.errors import InputError
from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.files.table import Table
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.audit.disparity.findings import audit_findings
from fairness_core.questions.audit.disparity.result import audit_for_findings
from fairness_core.questions.audit.missing.result import find_missing
from fairness_core.questions.audit.overview.result import overview
from fairness_core.questions.compare.fixes.result import compare_fixes
from fairness_core.questions.deeper.stakeholders.result import bargain
from fairness_core.questions.explore.panel.feed import Feed
from fairness_core.questions.explore.panel.result import position
from fairness_core.render import wording
from fairness_core.render.display import Display
from fairness_core.render.parts import Text, in_one_column
from fairness_core.reporting.document import build_document
from fairness_core.reporting.exports import decisions_csv
from fairness_core.scenario import File, Payoffs, Pin, Review, Roles, Scenario
from tests.helpers import BOOK, DECISION, OUTCOME, SCORE, analyze, sheets

ROLES = Roles(
    protected={"columns": ["race"]},
    outcome={"column": "repaid", "favorable": ["yes"]},
    score={"column": "credit_score", "cutoff": 660},
)
WITH_DECISION = {"decision": {"column": "decision", "approved": ["Approved"]}}


def book(roles=ROLES, loans=BOOK, **settings):
    source = File(name="book", digest="")
    return Analysis(Table.from_frame(loans), Scenario(source=source, roles=roles, **settings))


def words(section):
    parts = in_one_column(section.parts)
    return [getattr(part, "words", part) for part in parts if isinstance(part, str | Text)]


def tables(analysis, review=None):
    sections = build_document(analysis, review or Review()).sections
    parts = (part for section in sections for part in in_one_column(section.parts))
    return {part.title: part.frame for part in parts if isinstance(part, Display)}


def counted(approved, by):
    return {name: (decisions.sum(), len(decisions)) for name, decisions in approved.groupby(by)}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (
            f"--protected age --cut 62 --protected sex {SCORE}",
            {"62 and over × Female": (68, 259), "under 62 × Male": (2587, 3830)},
        ),
        (f"--protected race {SCORE}", {"Black": (625, 1238), "White": (3294, 4783)}),
        (
            f"--protected age --cut age=62 {DECISION} {SCORE}",
            {"62 and over": (183, 522), "under 62": (4726, 7096)},
        ),
        (f"--protected race {DECISION}", {"Black": (604, 1214), "White": (3228, 4682)}),
    ],
)
def test_the_shared_books_counts(fairlend, shared, tmp_path, options, expected):
    file = shared / "data/cases/lender_q1.csv"
    assert fairlend.counts(file, options).items() >= expected.items()
    fairlend.run(
        "report",
        file,
        f"{options} {OUTCOME} --features income --test-size 0.3 -o {tmp_path}/r.xlsx",
    )
    rows = sheets(tmp_path / "r.xlsx")["Groups"][1:]
    assert {
        row[0].removeprefix("age "): (row[2], row[1]) for row in rows
    }.items() >= expected.items()


@pytest.mark.parametrize("roles", [ROLES, ROLES.but(**WITH_DECISION), ROLES.but(score=None)])
def test_no_fix_changes_the_findings_or_the_baseline(roles):
    start = book(roles, split={"test_size": 0.3})
    findings, expected = words(build_document(start, Review()).sections[0])[:3], tables(start)
    for option in compare_fixes(start).best["option"]:
        tried = Analysis(start.table, start.scenario.with_option(option).but(show_training=True))
        assert words(build_document(tried, Review()).sections[0])[:3] == findings
        found = tables(tried)
        pd.testing.assert_frame_equal(found["Groups"], expected["Groups"])
        pd.testing.assert_frame_equal(found["Options"][:1], expected["Options"])


def test_no_fix_is_the_lenders_own_cutoff():
    fixes = compare_fixes(book())
    assert (
        Evaluation(fixes.frontier.start.study, fixes.best["option"]["none"]).rule()
        == (((660, 1),),) * 2
    )


def test_a_cutoff_is_asked_for_with_the_one_that_fits_the_decisions(fairlend, write, tmp_path):
    file, both = write(BOOK.to_csv(index=False)), BOOK.dropna().query("decision != 'Withdrawn'")
    fit = ((both["credit_score"] >= 660) == (both["decision"] == "Approved")).mean()
    options = f"--protected race --score credit_score {DECISION}"
    message = fairlend.refusal("report", file, f"{options} -o {tmp_path}/r.html")
    assert f"A cutoff of 660 would match {fit:.1%} of the recorded decisions" in message
    assert "--threshold" in message
    assert "Only the decisions are audited" in fairlend.run("audit", file, options)[1]
    with pytest.raises(InputError, match="Give its cutoff"):
        compare_fixes(book(ROLES.with_setting("score.cutoff", None)))


def test_a_decision_and_a_score_give_the_record_the_baseline_and_the_overrides(fairlend, write):
    found = fairlend.json(
        "audit", write(BOOK.to_csv(index=False)), f"--protected race {DECISION} {SCORE}"
    )
    decided, scored = BOOK.query("decision != 'Withdrawn'"), BOOK.dropna()
    for result, subject, approved in (
        (found, "decisions", decided["decision"] == "Approved"),
        (found["beside"], "baseline", scored["credit_score"] >= 660),
    ):
        counts = {row["group"]: (row["approved"], row["n"]) for row in result["groups"]}
        assert (result["subject"], counts) == (subject, counted(approved, BOOK["race"]))
    for row in found["overrides"]:
        own = decided.dropna()[lambda rows, row=row: rows["race"] == row["group"]]
        table = pd.crosstab(own["credit_score"] >= 660, own["decision"])
        assert (row["approved_below"], row["below"]) == (
            table["Approved"][False],
            table.loc[False].sum(),
        )
        assert (row["denied_above"], row["above"]) == (
            table["Declined"][True],
            table.loc[True].sum(),
        )


def test_denied_names_the_denials_and_leaves_the_rest_out(fairlend, write):
    file = write("g,d / A,yes / A,no / A,maybe / A,Withdrawn / B,yes")
    roles = "--protected g --decision d --approved yes"
    assert fairlend.counts(file, roles)["A"] == (1, 3)
    assert fairlend.counts(file, f"{roles} --denied no")["A"] == (1, 2)
    assert fairlend.counts(file, f"{roles} --denied no --denied withdrawn")["A"] == (1, 3)


@pytest.mark.parametrize("role", [WITH_DECISION | {"score": None}, {}])
def test_outcomes_of_approved_loans_alone_give_no_error_rates(role):
    approved = BOOK["decision"] == "Approved" if role else BOOK["credit_score"] >= 660
    loans = BOOK.assign(repaid=BOOK["repaid"].where(approved))
    table = audit(Table.from_frame(loans), ROLES.but(**role)).table()
    assert table[["tpr", "fpr", "accuracy"]].isna().all(axis=None)
    assert table["precision"].tolist() == approx(
        (loans["repaid"].dropna() == "yes").groupby(loans["race"]).mean().tolist()
    )
    assert "have no outcome" in wording.outcome_caution(book(ROLES.but(**role), loans).study)


@pytest.mark.parametrize("kind", ["logistic", "boosted"])
def test_a_stand_in_at_no_denied_risk_fits_the_known_outcomes_and_lends_as_much_as_the_lender(kind):
    decided = BOOK.query("decision != 'Withdrawn'")
    approved = decided["decision"] == "Approved"
    roles = ROLES.but(score=None, features=["credit_score"], **WITH_DECISION)
    loans = decided.assign(repaid=decided["repaid"].where(approved))
    baseline = book(roles, loans, model={"kind": kind}, denied_risk=1).baseline
    scores = baseline.scorer.score_rows(0, np.flatnonzero(approved))
    assert scores.mean() == approx((loans["repaid"].dropna() == "yes").mean(), abs=0.02)
    assert baseline.result().overall_rate == approx(approved.mean(), abs=0.05)


def test_there_is_no_profit_without_repayment():
    past = {"column": "decision", "favorable": ["Approved"], "kind": "decision"}
    analysis = book(ROLES.but(outcome=past, score=None), target={"for_profit": True})
    assert compare_fixes(analysis).best["profit"].isna().all()
    assert Feed("", [0, 1]).position(position(analysis), Payoffs())["payoffs"] is None
    with pytest.raises(InputError, match="which loans were repaid"):
        bargain(analysis)


def test_payoffs_suit_the_unit():
    assert (Scenario().payoffs.gain, book(ROLES.but(amount="income")).scenario.payoffs.gain) == (
        1000,
        0.1,
    )


def test_the_findings_lead_with_the_largest_shortfall_and_judge_each_flag_on_its_own():
    cells = {"White": (8000, 10000), "Large": (3100, 5000), "Tiny": (6, 10)}
    rows = [(g, y, n) for g, (hits, of) in cells.items() for y, n in ((1, hits), (0, of - hits))]
    loans = pd.DataFrame(rows, columns=["g", "y", "n"])
    roles = {"weight": "n", "outcome": {"column": "y", "favorable": [1], "kind": "decision"}}
    lead, size, other = audit_findings(audit_for_findings(analyze(loans, roles=roles).study))
    assert lead == (
        "The lender approved 62.0% of Large applicants, against 80.0% of White applicants. "
        "That is flagged for review."
    )
    assert "900 fewer approvals" in size
    assert size.endswith("is unlikely to be chance (adjusted p < 0.001).")
    assert other.startswith("Also flagged are Tiny applicants, at 60.0%")
    assert "could be chance" in other


def test_a_score_keeps_the_missing_groups_and_its_place_in_the_overview():
    loans = BOOK.assign(race=BOOK["race"].where(BOOK.index % 5 > 0))
    analysis, unknown = book(loans=loans), loans[loans["race"].isna()].dropna(subset="credit_score")
    assert find_missing(analysis).audit.cohort.ungrouped == (
        (unknown["credit_score"] >= 660).sum(),
        len(unknown),
    )
    first = overview(analysis).pairs[0]
    assert (
        first.audit.table()["di"].tolist()
        == audit_for_findings(analysis.study).table()["di"].tolist()
    )


@pytest.mark.parametrize(
    "roles", [ROLES.but(score=None, outcome=None, **WITH_DECISION), ROLES.but(outcome=None)]
)
def test_every_kind_of_report_keeps_the_recommendation(roles):
    analysis = book(roles)
    pin = Pin(name="Even", scenario=analysis.scenario.but(policy={"preset": "equal-rates"}))
    review = Review(pins=[pin], recommended="Even", reason="Because.")
    first_page = words(build_document(analysis, review).sections[0])
    assert "Recommended: Even. Because." in first_page
    assert "would narrow the approval gap" in " ".join(first_page)


def test_an_outcome_that_says_nothing_of_repayment_is_not_called_that(fairlend, write):
    path = write(BOOK.rename(columns={"repaid": "high_cost"}).to_csv(index=False))
    roles = "--protected race --outcome high_cost --favorable no"
    assert not re.search("repa(y|id)", fairlend.run("audit", path, roles)[1])
    assert fairlend.json("frontier", path, f"{roles} --gain 1 --loss 2")["penalty"][0]["profit"]


def scored(book, **cutoff):
    outcome, score = (
        {"column": "repaid", "favorable": ["yes"]},
        {"column": "credit_score", **cutoff},
    )
    return analyze(
        book, roles={"protected": {"columns": ["race"]}, "outcome": outcome, "score": score}
    )


def test_no_decisions_are_exported_at_an_invented_cutoff():
    with pytest.raises(InputError, match="Give its cutoff"):
        decisions_csv(scored(BOOK), Review())
